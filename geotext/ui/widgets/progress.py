"""Waits for long work, showing its progress if it takes a moment."""

from collections.abc import Callable, Hashable
from concurrent import futures
from dataclasses import replace
from typing import Any, Concatenate

import streamlit as st

from geotext.service import jobs
from geotext.service.analyses import documents
from geotext.service.results import Results
from geotext.service.view import View
from geotext.ui.server import gate

_PATIENCE_S = 0.4
_LARGE_CORPUS = 50_000


def wait_for[**Arguments, Value](
    label: str,
    results: Results,
    analysis: Callable[Concatenate[View, Arguments], Value],
    /,
    *args: Arguments.args,
    **kwargs: Arguments.kwargs,
) -> Value:
    """Return `results.get` of an analysis. Visitors with the same rights who ask for the same thing share one job."""
    return run_job(label, _job_key(results, analysis, args, kwargs), lambda: results.get(analysis, *args, **kwargs))


def is_slow(results: Results, analysis: Callable[..., object], /, *args: Hashable) -> bool:
    """Start the job that `wait_for` would, and return whether it is still going after a moment."""
    key = _job_key(results, analysis, args, {})
    if hash(key) in st.session_state.get("stopped jobs", ()):
        return False
    job = jobs.start(key, lambda: results.get(analysis, *args))
    return not futures.wait([job.future], _PATIENCE_S).done


def _job_key(results: Results, analysis: object, args: tuple[object, ...], kwargs: dict[str, object]) -> Hashable:
    return results.view, replace(results.access, name="", link=""), analysis, args, tuple(kwargs.items())


def wait_for_texts(results: Results) -> None:
    """Wait until the texts have been read, before anything that looks a phrase up."""
    wait_for("Reading the texts", results, documents.prepare_tokens)


def run_job[Value](label: str, key: Hashable, work: Callable[[], Value]) -> Value:
    """Return the result of some work, which goes on if the reader leaves or reloads, and is found again by its key."""
    stopped: set[int] = st.session_state.setdefault("stopped jobs", set())
    slot, job_id = st.empty(), hash(key)
    if job_id not in stopped:
        job = jobs.start(key, work)
        if not futures.wait([job.future], _PATIENCE_S).done:
            with slot.container(border=True):
                bar = st.progress(0.0, label)
                if gate.visitor().is_owner:
                    st.button("Stop", key=f"stop {job_id}", on_click=_stop, args=(job, job_id))
            while not futures.wait([job.future], 0.1).done:
                bar.progress(job.done, f"{job.step or label}…")
            slot.empty()
        if not isinstance(job.future.exception(), futures.CancelledError):
            return job.future.result()
    with slot.container(border=True):
        st.write(f"{label}: stopped.")
        st.button("Start again", key=f"again {job_id}", on_click=stopped.discard, args=(job_id,))
    return st.stop()


def prepared_download[**Arguments, Value](
    label: str,
    results: Results,
    analysis: Callable[Concatenate[View, Arguments], Value],
    /,
    *args: Arguments.args,
    **kwargs: Arguments.kwargs,
) -> Callable[[], Value] | None:
    """Return a function that gives an analysis for a download, or None until the reader has asked for it.

    A download shows no progress, so in a large corpus its work is asked for, and done, before it is offered.
    """
    if results.get(documents.summary).documents >= _LARGE_CORPUS:
        asked: set[tuple[str, str]] = st.session_state.setdefault("prepared downloads", set())
        key = (results.view.documents_digest, label)
        if key not in asked:
            st.button(f"Prepare {label} for download", type="tertiary", on_click=asked.add, args=(key,))
            return None
        wait_for(f"Preparing {label}", results, analysis, *args, **kwargs)
    return lambda: results.get(analysis, *args, **kwargs)


def _stop(job: jobs.Job[Any], job_id: int) -> None:
    job.cancel(gate.visitor())
    st.session_state["stopped jobs"].add(job_id)
