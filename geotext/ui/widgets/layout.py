"""Tabs, and parts of a page that may fail without stopping the rest."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager

import streamlit as st

from geotext.errors import GeotextError
from geotext.service.results import Results
from geotext.ui.widgets import text


@contextmanager
def explain_errors() -> Iterator[None]:
    """If the corpus cannot serve this part of a page, say what it needs and let the rest go on."""
    try:
        yield
    except GeotextError as error:
        text.notice(error.on_page)


def tabs(results: Results, contents: Mapping[str, Callable[[Results], None]]) -> None:
    """Show tabs by their titles. Only the open one is worked out."""
    opened = st.tabs(list(contents), key="tab", on_change="rerun", bind="query-params")
    for tab, show in zip(opened, contents.values(), strict=True):
        if tab.open:
            with tab, explain_errors():
                show(results)
