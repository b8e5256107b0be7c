"""Waits for a job, showing its progress if it takes a moment."""

from collections.abc import Callable, Hashable
from concurrent import futures
from typing import Any, TypeVar

import streamlit as st

from geotext.service import jobs
from geotext.ui import gate

_Result = TypeVar("_Result")
_PATIENCE_S = 0.4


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
                if access.owns:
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
