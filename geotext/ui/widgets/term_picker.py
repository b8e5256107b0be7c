"""Choosing a few terms, each of which keeps its colour."""

from collections.abc import Sequence

import streamlit as st

from geotext.views import palette


def pick_terms(suggestions: Sequence[str], *, key: str) -> list[str]:
    """Show a box for up to three terms, typed or chosen, and return them."""
    return st.multiselect(
        "Terms",
        suggestions,
        max_selections=len(palette.TERMS),
        accept_new_options=True,
        select_all=False,
        placeholder="Type a word or phrase; compare up to three",
        key=key,
        bind="query-params",
        label_visibility="collapsed",
    )


def colours_of(terms: Sequence[str]) -> dict[str, str]:
    """Return each term's colour, which it keeps while others come and go."""
    colours = {term: colour for term, colour in st.session_state.get("colours", {}).items() if term in terms}
    for term in terms:
        colours.setdefault(term, next((colour for colour in palette.TERMS if colour not in colours.values()), ""))
    st.session_state["colours"] = colours
    return colours
