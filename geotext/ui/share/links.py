"""The Share page's tab for making and revoking links."""

from dataclasses import replace
from urllib.parse import urlsplit

import pandas as pd
import streamlit as st

from geotext.errors import GeotextError
from geotext.service import links, preparing
from geotext.service.access import Role
from geotext.service.results import Results
from geotext.ui.server import gate
from geotext.ui.widgets import (
    downloads,
    header,
    layout,
    text,
)
from geotext.ui.widgets.progress import wait_for
from geotext.workspace.link_store import Link

_ROLES = {
    Role.VIEWER: "A viewer reads the results and explores them.",
    Role.REVIEWER: "A reviewer also sees excerpts and exact points, and decides on names. Each needs their own link.",
    Role.OWNER: "An owner can do everything that you can, with every corpus.",
}


def show(results: Results) -> None:
    """Show the tab, and work out what any links to this corpus will show."""
    catalogue = header.visitors_catalogue()
    every = links.list_all(catalogue)
    text.lead("A link lets someone into the whole of this corpus from their own browser, until you revoke it.")
    if not gate.is_shared():
        text.notice(
            "The dashboard is open to this machine only. Links work once you start it with: geotext serve --share"
        )
    left, right = st.columns([2, 3], gap="large")
    with left:
        role = st.segmented_control(
            "Role", list(Role), default=Role.VIEWER, required=True, format_func=lambda r: r.name.capitalize()
        )
        text.caption(_ROLES[role])
        name = st.text_input("Who it is for", max_chars=100)
        excerpts = role is Role.VIEWER and st.checkbox("Also show excerpts and exact points")
        # A new link is shown only beside the choices that it was made from, lest it be sent as another.
        choices = (results.view.name, role, name, excerpts)
        if st.session_state.get("new link", (choices,))[0] != choices:
            del st.session_state["new link"]
        if st.button("Make a link", type="primary"):
            try:
                secret = links.create(catalogue, results.view.name, role, name=name, excerpts=excerpts)
                st.session_state["new link"] = (
                    choices,
                    links.by_secret(catalogue.workspace, secret),
                    _address() + links.path(secret),
                )
                st.rerun()
            except GeotextError as error:
                text.notice(str(error), problem=True)
        _, made, address = st.session_state.get("new link", (None, None, ""))
        if made in every:
            text.lead(_described(made), subject=f"For {made.name}:" if made.name else "New link:")
            text.copyable(address)
            text.caption("Copy it now: it is not stored, and cannot be shown again. To try it, open it in another tab.")
    with right:
        if not every:
            text.caption("There are no links yet.")
        for link in reversed(every):
            with st.container(border=True, horizontal=True, vertical_alignment="center"):
                text.lead(f"{_described(link)}, since {link.made[:10]} ({link.id})", subject=link.name)
                st.button("Revoke", key=f"revoke {link.id}", on_click=_revoke, args=(link.id,))
        if every:
            downloads.table("links", lambda: pd.DataFrame(every), narrowed=False)
    if any(link.corpus == results.view.name for link in every):
        with left:
            whole = replace(results, view=results.view.unnarrowed())
            wait_for("Working out what the links will show", whole, preparing.main_results)


def _described(link: Link) -> str:
    if link.role == "owner":
        return "owner of every corpus"
    return f"{link.role} of {link.corpus}" + (", with excerpts" if link.excerpts and link.role == "viewer" else "")


def _revoke(link_id: str) -> None:
    with layout.explain_errors():
        links.revoke(header.visitors_catalogue(), link_id)


def _address() -> str:
    """The server's address as the owner's browser has it, unless that means nothing on another machine."""
    url = urlsplit(st.context.url or "")
    host = f"{gate.network_name()}:{url.port}" if url.hostname in ("localhost", "127.0.0.1") else url.netloc
    return f"{url.scheme}://{host}{url.path.removesuffix('/share')}"
