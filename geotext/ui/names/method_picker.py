"""The choice between the default method and the paper's."""

import streamlit as st

from geotext.service.analyses import names

METHODS: dict[names.Method, str] = {"default": "geotext's method", "paper": "The paper's forest"}


def pick_method() -> names.Method:
    """Show the two methods, and return the chosen one."""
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
