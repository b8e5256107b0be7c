"""The Share page: the report, and links."""

from urllib.parse import urlsplit

import pandas as pd
import streamlit as st

from geotext.errors import GeotextError
from geotext.service import documents, forewords, links, preparing
from geotext.service.access import Role
from geotext.service.study import Study
from geotext.ui import context, exports, gate, tables, text
from geotext.ui import names as shown
from geotext.ui.waiting import wait
from geotext.views import name_maps, wording
from geotext.workspace.sharing import Link, ReportMetadata

_ROLES = {
    Role.VIEWER: "A viewer reads the results and explores them.",
    Role.REVIEWER: "A reviewer also sees excerpts and exact points, and decides on names. Each needs their own link.",
    Role.OWNER: "An owner can do everything that you can, with every corpus.",
}


def report(study: Study) -> None:
    study.require(Role.OWNER, "make the report")
    documents.backdrop(study)
    text.lead("One file that opens from disk or an e-mail, on a phone too, with no network and nothing to install.")
    left, right = st.columns([3, 2], gap="large")
    with left:
        stored, keys = forewords.read(study), (f"summary {study.name}", f"credit {study.name}")

        def save() -> None:
            forewords.save(study, ReportMetadata(*(st.session_state[key] for key in keys)))

        st.text_area(
            "Your summary",
            stored.summary,
            170,
            key=keys[0],
            on_change=save,
            placeholder="What should readers take from it?",
        )
        st.text_input(
            "The data's credit", stored.credit, key=keys[1], on_change=save, placeholder=forewords.credit(study)
        )
        excerpts = st.checkbox("Quote a few sentences for each name and word")
        if st.button("Make the report", type="primary"):
            st.session_state.update(report=(study.identity, stored, excerpts), made=(None,))
        if st.session_state.get("report") == (key := (study.identity, stored, excerpts)):
            _download(study, key, excerpts=excerpts)
    with right:
        st.subheader("What it holds", anchor=False)
        text.quiet(
            "The map of names with their footprints and review status, and a search over names and local words. "
            "Results from Compare, Time, Locate and Classify are added if you have opened those views."
        )
        text.quiet(
            "No author, no exact position, nothing that rests on fewer than five authors, "
            "and no text unless you tick the box."
        )
        st.subheader("The map, for a slide or a GIS", anchor=False)
        with context.explained():
            shown.found(study)
            seen = study.as_viewer()
            atlas = shown.atlas(seen)
            exports.figure(seen, "names", wording.title(study.name), lambda: name_maps.city(study.space, atlas))
            shown.downloads(seen)
            text.quiet("These keep the same rule. Your own copies, with every name and position, are on Names.")


def _download(study: Study, key: tuple[object, ...], *, excerpts: bool) -> None:
    from geotext.views.report import page  # slow to import

    # Held in the session until the button is pressed again, which takes in any newer results.
    if st.session_state.get("made", (None,))[0] != key:
        st.session_state["made"] = (key, wait("Making the report", key, lambda: page.build(study, excerpts=excerpts)))
    file = st.session_state["made"][1]
    label = f"Download it ({len(file) / 1e6:.1f} MB)"
    st.download_button(label, file, "report.html", "text/html", on_click="ignore", icon=":material/download:")


def manage_links(study: Study) -> None:
    shelf = context.library()
    every = links.every(shelf)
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
        text.quiet(_ROLES[role])
        name = st.text_input("Who it is for", max_chars=100)
        excerpts = role is Role.VIEWER and st.checkbox("Also show excerpts and exact points")
        # A new link is shown only beside the choices that it was made from, lest it be sent as another.
        choices = (study.name, role, name, excerpts)
        if st.session_state.get("new link", (choices,))[0] != choices:
            del st.session_state["new link"]
        if st.button("Make a link", type="primary"):
            try:
                secret = links.make(shelf, study.name, role, name=name, excerpts=excerpts)
                st.session_state["new link"] = (
                    choices,
                    links.by_secret(shelf.workspace, secret),
                    _address() + links.path(secret),
                )
                st.rerun()
            except GeotextError as error:
                text.notice(str(error), problem=True)
        _, made, address = st.session_state.get("new link", (None, None, ""))
        if made in every:
            text.lead(_described(made), subject=f"For {made.name}:" if made.name else "New link:")
            text.copyable(address)
            text.quiet("Copy it now: it is not stored, and cannot be shown again. To try it, open it in another tab.")
    with right:
        if not every:
            text.quiet("There are no links yet.")
        for link in reversed(every):
            with st.container(border=True, horizontal=True, vertical_alignment="center"):
                text.lead(f"{_described(link)}, since {link.made[:10]} ({link.id})", subject=link.name)
                st.button("Revoke", key=f"revoke {link.id}", on_click=_revoke, args=(link.id,))
        if every:
            tables.downloads("links", lambda: pd.DataFrame(every))
    if any(link.corpus == study.name for link in every):
        with left:
            wait(
                "Working out what the links will show",
                (study.identity, "views"),
                lambda: preparing.main_views(shelf.open(study.name)),
            )


def _described(link: Link) -> str:
    if link.role == "owner":
        return "owner of every corpus"
    return f"{link.role} of {link.corpus}" + (", with excerpts" if link.excerpts and link.role == "viewer" else "")


def _revoke(link_id: str) -> None:
    with context.explained():
        links.revoke(context.library(), link_id)


def _address() -> str:
    """As the owner's browser has it, unless that means nothing on another machine."""
    url = urlsplit(st.context.url or "")
    host = f"{gate.network_name()}:{url.port}" if url.hostname in ("localhost", "127.0.0.1") else url.netloc
    return f"{url.scheme}://{host}{url.path.removesuffix('/share')}"
