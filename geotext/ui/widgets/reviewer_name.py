"""The name under which a tab's visitor decides."""

import streamlit as st

from geotext.service import recording
from geotext.service.access import Access
from geotext.ui.server import gate
from geotext.ui.widgets import text

_NAME = "reviewer"


def current(access: Access) -> str:
    """Return the name on the visitor's link, or the one that the owner has typed."""
    if not access.is_owner:
        return recording.default_name(access)
    typed: str = st.session_state.setdefault("typed name", st.query_params.get(_NAME, ""))
    return typed.strip() or recording.default_name(access)


def address_parameters(access: Access) -> dict[str, list[str]]:
    """Return what the address must hold for a reload to keep the visitor's typed name and their link."""
    name, link = current(access), gate.chosen_link()
    return {
        _NAME: [] if name == recording.default_name(access) else [name],
        gate.LINK_PARAMETER: [link] if link else [],
    }


def ask(access: Access) -> None:
    """Show the visitor's name, in a box if they are the owner and so may change it."""
    if not access.is_owner:
        with st.container(width="content"):
            text.caption(f"Reviewing as {access.name}")
        return
    st.text_input(
        "Your name",
        current(access),
        key="your name",
        on_change=lambda: st.session_state.update({"typed name": st.session_state["your name"]}),
        icon=":material/person:",
        placeholder=recording.default_name(access),
        label_visibility="collapsed",
        width=170,
    )
