"""Who is at this tab. The address holds it on every page, so that a reload changes nobody's name or role."""

import streamlit as st

from geotext.service import review
from geotext.service.access import Access
from geotext.ui import gate, text

_NAME = "reviewer"


def reviewer(access: Access) -> str:
    """The name on the link. The owner may type any."""
    if not access.is_owner:
        return review.usual_name(access)
    typed: str = st.session_state.setdefault("typed name", st.query_params.get(_NAME, ""))
    return typed.strip() or review.usual_name(access)


def keep_in_address(access: Access) -> None:
    name = reviewer(access)
    kept = {_NAME: name if name != review.usual_name(access) else "", gate.LINK_PARAMETER: gate.chosen_link()}
    for parameter, value in kept.items():
        if not value:
            st.query_params.pop(parameter, None)
        elif st.query_params.get(parameter) != value:
            st.query_params[parameter] = value


def ask_name(access: Access) -> None:
    if not access.is_owner:
        with st.container(width="content"):
            text.quiet(f"Reviewing as {access.name}")
        return
    st.text_input(
        "Your name",
        reviewer(access),
        key="your name",
        on_change=lambda: st.session_state.update({"typed name": st.session_state["your name"]}),
        icon=":material/person:",
        placeholder=review.usual_name(access),
        label_visibility="collapsed",
        width=170,
    )
