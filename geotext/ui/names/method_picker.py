"""The choice between the default method and the paper's."""

import streamlit as st

from geotext.service.analyses import names
from geotext.service.results import Results
from geotext.ui import availability

METHODS: dict[names.Method, str] = {"default": "geotext's method", "paper": availability.PAPERS_METHOD}


def pick_method(results: Results) -> names.Method:
    """Show the two methods, and return the chosen one. A visitor gets the paper's only once it has been worked out."""
    if not availability.has_tab(results, "names", availability.PAPERS_METHOD):
        return "default"
    return st.segmented_control(
        "Method",
        list(METHODS),
        default="default",
        required=True,
        format_func=METHODS.__getitem__,
        key="method",
        bind="query-params",
        label_visibility="collapsed",
    )
