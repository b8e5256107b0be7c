"""The Load page's list of stored corpora."""

import streamlit as st

from geotext.service import documents
from geotext.ui import context, loading, tables, text


def show() -> None:
    shelf = context.library()
    stored = shelf.catalogue().query("not invented")
    if said := st.session_state.pop("removed", None):
        text.notice(said)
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
            placeholder="Choose a corpus to export, add name lists to, or remove",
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
        titles = list(study.corpus.references)
        keep = st.multiselect(
            "Name lists", titles, titles, key=f"lists {name} {titles}", placeholder="None yet", select_all=False
        )
        added = st.file_uploader(
            "Add name lists: polygons, points or plain names", accept_multiple_files=True, key=f"add {name} {titles}"
        )
        if st.button("Save the lists", disabled=not added and keep == titles):
            shelf.change_lists(name, add=loading.uploads(added), drop=[title for title in titles if title not in keep])
            st.rerun()
