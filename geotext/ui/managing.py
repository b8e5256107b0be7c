"""The Load page's list of stored corpora."""

import streamlit as st

from geotext.corpus.model import DOUBTS
from geotext.service import documents
from geotext.service.library import Library
from geotext.service.study import Study
from geotext.ui import context, loading, tables, text


def show() -> None:
    shelf = context.library()
    stored = shelf.catalogue().query("not invented")
    if said := st.session_state.pop("removed", None):
        text.notice(said)
    if unlisted := shelf.describe_unlisted():
        text.notice(unlisted, problem=True)
    if stored.empty:
        return
    st.subheader("Stored corpora", anchor=False)
    left, right = st.columns([1, 1], gap="large")
    with left:
        tables.show(
            stored,
            {"title": "Name", "documents": "Texts", "imported": "Loaded", "decisions": "Decisions"},
            csv="corpora",
        )
    with right, context.explained():
        name = st.selectbox(
            "Manage",
            stored.index,
            None,
            placeholder="Choose a corpus to export, change the boundary or name lists of, or remove",
            label_visibility="collapsed",
        )
        if name is None:
            return
        with st.popover("Remove"):
            st.write(
                "This deletes its texts, results and links from the workspace. Its decisions are kept, "
                "for any corpus that takes its name."
            )
            if st.button("Remove it", type="primary"):
                kept = shelf.remove(name)
                st.session_state["removed"] = f"Removed {name}." + f" Its {kept} decisions are kept." * bool(kept)
                st.session_state.pop("corpus", None)
                st.rerun()
        study = shelf.open(name)
        loading.remarks(study, key="stored")
        tables.downloads("documents", lambda: documents.export(study), (".csv", ".gpkg"), label="Documents,")
        with context.explained():
            _name_lists(shelf, study)
        _boundary(shelf, study)


def _name_lists(shelf: Library, study: Study) -> None:
    name, titles = study.name, list(study.corpus.references)
    keep = st.multiselect(
        "Name lists", titles, titles, key=f"lists {name} {titles}", placeholder="None yet", select_all=False
    )
    added = st.file_uploader(
        "Add name lists: polygons, points or plain names",
        accept_multiple_files=True,
        key=f"add {shelf.entry(name).folder}",
    )
    if st.button("Save the lists", disabled=not added and keep == titles):
        shelf.change_lists(name, add=loading.uploads(added), drop=[title for title in titles if title not in keep])
        st.rerun()


def _boundary(shelf: Library, study: Study) -> None:
    has_one = study.corpus.boundary is not None
    file = st.file_uploader(
        "Replace the boundary" if has_one else "Add a boundary",
        key=f"boundary {shelf.entry(study.name).folder}",
        help="Texts more than 1 km outside it leave the maps, and stay in the corpus.",
    )
    with st.container(horizontal=True):
        saving = st.button("Save the boundary", disabled=file is None)
        removing = st.button("Remove the boundary", disabled=not has_one)
    if outside := documents.summary(study).set_aside.get(DOUBTS["outside"]):
        text.quiet(f"To bring back the {outside:,} rows that the boundary set aside on loading, load the file again.")
    if saving or removing:
        shelf.change_boundary(study.name, loading.uploads([file])[0] if saving and file else None)
        st.rerun()
