"""The Load page's list of stored corpora: exporting, changing and removing them."""

import streamlit as st

from geotext.corpus.doubts import DOUBTS
from geotext.corpus.options import Upload
from geotext.service.analyses import documents
from geotext.service.catalogue import Catalogue
from geotext.service.results import Results
from geotext.ui import address
from geotext.ui.load import upload
from geotext.ui.widgets import downloads, header, layout, tables, text, uploads


def show() -> None:
    """Show the list, and what can be done with the corpus that is chosen from it."""
    catalogue = header.visitors_catalogue()
    stored = catalogue.table().query("not invented")
    if said := st.session_state.pop("removed", None):
        text.notice(said)
    if unlisted := catalogue.describe_unlisted():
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
    with right, layout.explain_errors():
        name = st.selectbox(
            "Manage",
            stored.index,
            None,
            placeholder="Choose a corpus to export, change or remove",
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
                _remove(catalogue, name)
        results = Results(header.open_corpus(name), catalogue.access)
        upload.show_remarks(results, key="stored")
        downloads.table("documents", lambda: results.get(documents.export), (".csv", ".gpkg"), label="Documents,")
        with layout.explain_errors():
            _name_lists(catalogue, results)
        with layout.explain_errors():
            _context(catalogue, results)
        _boundary(catalogue, results)


def _remove(catalogue: Catalogue, name: str) -> None:
    decisions = catalogue.remove(name)
    st.session_state["removed"] = (
        f"Removed {name}. Its {decisions} decisions are kept." if decisions else f"Removed {name}."
    )
    if address.first(address.read(), "corpus") == name:
        address.switch_corpus(None)
    st.rerun()


def _name_lists(catalogue: Catalogue, results: Results) -> None:
    name, label = results.view.name, "Add name lists: polygons, points or plain names"
    if change := _edit_layers(catalogue, name, "Name lists", "lists", list(results.view.name_lists), label):
        catalogue.change_lists(name, add=change[0], drop=change[1])
        st.rerun()


def _context(catalogue: Catalogue, results: Results) -> None:
    name, label = results.view.name, "Add context layers: water, parks or streets, to draw on every map"
    titles = list(results.get(documents.corpus).context)
    if change := _edit_layers(catalogue, name, "Context layers", "context", titles, label):
        catalogue.change_context(name, add=change[0], drop=change[1])
        st.rerun()


def _edit_layers(
    catalogue: Catalogue, name: str, heading: str, what: str, titles: list[str], label: str
) -> tuple[tuple[Upload, ...], list[str]] | None:
    """Show a corpus's layers of one sort. Once they are saved, return the files to add and the titles to drop."""
    keep = st.multiselect(
        heading, titles, titles, key=f"{what} {name} {titles}", placeholder="None yet", select_all=False
    )
    added = uploads.uploader(label, key=f"add {what} {catalogue.entry(name).folder}", several=True)
    if st.button(f"Save the {what}", disabled=not added and keep == titles):
        return added.files, [title for title in titles if title not in keep]
    return None


def _boundary(catalogue: Catalogue, results: Results) -> None:
    has_one = results.get(documents.corpus).boundary is not None
    file = uploads.uploader(
        "Replace the boundary" if has_one else "Add a boundary",
        key=f"boundary {catalogue.entry(results.view.name).folder}",
        explanation="Texts more than 1 km outside it leave the maps, and stay in the corpus.",
    )
    with st.container(horizontal=True):
        saving = st.button("Save the boundary", disabled=not file)
        removing = st.button("Remove the boundary", disabled=not has_one)
    if outside := results.get(documents.reading_remarks).set_aside.get(DOUBTS["outside"]):
        text.caption(f"To bring back the {outside:,} rows that the boundary set aside on loading, load the file again.")
    if saving or removing:
        catalogue.change_boundary(results.view.name, file.files[0] if saving else None)
        st.rerun()
