"""Waits for a job, showing its progress if it takes a moment."""

from collections.abc import Callable, Hashable
from concurrent import futures
from typing import Any, TypeVar

import streamlit as st

from geotext.service import jobs
from geotext.service.study import Study
from geotext.ui import gate

_Result = TypeVar("_Result")
_PATIENCE_S = 0.4
_LARGE = 50_000


def _stop(job: jobs.Job[Any], key: Hashable) -> None:
    job.cancel(gate.visitor())
    st.session_state["stopped"].add(key)


def wait(label: str, key: Hashable, work: Callable[[], _Result]) -> _Result:
    """The work goes on if the reader leaves or reloads, and is picked up again by its key."""
    stopped: set[Hashable] = st.session_state.setdefault("stopped", set())
    slot, access = st.empty(), gate.visitor()
    key = (access.role, access.detail, key)  # what one role's job gives is not for another
    if key not in stopped:
        job = jobs.start(key, work)
        if not futures.wait([job.future], _PATIENCE_S).done:
            with slot.container(border=True):
                bar = st.progress(0.0, label)
                if access.is_owner:
                    st.button("Stop", key=f"stop {hash(key)}", on_click=_stop, args=(job, key))
            while not futures.wait([job.future], 0.1).done:
                bar.progress(job.done, f"{job.step or label}…")
            slot.empty()
        if not isinstance(job.future.exception(), futures.CancelledError):
            return job.future.result()
    with slot.container(border=True):
        st.write(f"{label}: stopped.")
        st.button("Start again", key=f"again {hash(key)}", on_click=stopped.discard, args=(key,))
    return st.stop()


def for_words(study: Study) -> None:
    """Before anything that looks a phrase up, since kept results show without the texts being read."""
    wait("Reading the texts", (study.identity, "stream"), lambda: study.stream)


def for_download(study: Study, label: str, work: Callable[[], object]) -> bool:
    """Whether to offer it yet. A download shows no progress, so in a large corpus its work is asked for first."""
    if len(study.corpus) < _LARGE:
        return True
    asked: set[Hashable] = st.session_state.setdefault("downloads", set())
    if (key := (study.identity, label, study.access.detail)) not in asked:
        st.button(f"Prepare {label} for download", type="tertiary", on_click=asked.add, args=(key,))
        return False
    wait(f"Preparing {label}", key, work)
    return True
