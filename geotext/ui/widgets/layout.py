"""Tabs, and parts of a page that may fail without stopping the rest."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from geotext.errors import GeotextError, UnsuitableCorpusError
from geotext.service.results import Results
from geotext.ui import availability
from geotext.ui.server import gate
from geotext.ui.widgets import text


@contextmanager
def explain_errors() -> Iterator[None]:
    """If the corpus cannot serve this part of a page, say what it needs and let the rest go on."""
    try:
        yield
    except GeotextError as error:
        text.notice(message(error))


def message(error: GeotextError) -> str:
    """Return what to tell this visitor of an error. Only the owner is advised to change the corpus."""
    return error.need if isinstance(error, UnsuitableCorpusError) and not gate.visitor().is_owner else error.on_page


def answer() -> DeltaGenerator:
    """Return the container for the answer to a tap on a map, which phone.js brings into view."""
    return st.container(key="answer")


def tabs(results: Results, contents: Mapping[str, Callable[[Results], None]]) -> None:
    """Show tabs by their titles. Only the open one is worked out.

    A visitor gets those that have something for them, and any that the address asks for, which then says why not.
    """
    page, asked = st.session_state.get("last page", ""), st.query_params.get("tab")
    shown = [title for title in contents if title == asked or availability.has_tab(results, page, title)]
    contents = {title: contents[title] for title in shown or list(contents)[:1]}
    opened = st.tabs(list(contents), key="tab", on_change="rerun", bind="query-params")
    for tab, show in zip(opened, contents.values(), strict=True):
        if tab.open:
            with tab, explain_errors():
                show(results)
