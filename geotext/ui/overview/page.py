"""The Overview page: the map of names, key counts, and where to go next."""

import pandas as pd
import streamlit as st

from geotext.errors import UnsuitableCorpusError
from geotext.names.thresholds import MIN_MAP_SCORE
from geotext.service.analyses import documents, names, shortfall, terms
from geotext.service.results import Results
from geotext.ui import availability, shell
from geotext.ui.load import upload
from geotext.ui.server import warm_up
from geotext.ui.widgets import layout, maps, name_widgets, progress, tables, text
from geotext.ui.widgets.progress import wait_for
from geotext.views import wording

_MAP_HEIGHT = 680
_NEXT_PAGES = {
    "names": "See the evidence for each name",
    "terms": "Map any word or phrase",
    "review": "Check the names yourself",
    "compare": "Compare with official lines or the past",
    "time": "See which words are local, and when",
    "locate": "Find where a text is from",
    "classify": "Find the posts that report incidents",
    "share": "Send it to someone",
    "load": "Load your own city",
}


def show(results: Results) -> None:
    """Show the page."""
    answer, search = st.container(), st.container()
    left, right = st.columns([7, 3], gap="large")
    areas, searched, spot = pd.DataFrame(), None, None
    with left, layout.explain_errors():
        results.get(documents.backdrop)  # which says so, if there are no positions
        waiting = st.container()
        has_ground = _show_ground_if_names_are_slow(results)
        try:
            with waiting:
                areas = name_widgets.name_map(results).most_used_first()
            if has_ground:
                st.session_state["names were awaited"] = True
                st.rerun()
            with search:
                searched = _search(results)
            spot = name_widgets.show_city_map(
                results, key="overview", height=_MAP_HEIGHT, zoom_to=searched, notices=waiting
            )
        except UnsuitableCorpusError as error:
            with waiting:
                text.notice(layout.message(error))
            if not has_ground:
                maps.show(results, [], key="overview", height=_MAP_HEIGHT)
    with answer:
        text.lead(_headline(results, areas))
    with right:
        if spot and not searched:
            with layout.answer():
                name_widgets.show_names_at(results, spot)
        elif len(areas):
            text.caption("Click the map to see what people call that spot. Zoom in for more names.")
        if len(areas):
            columns = {"term": "Name", "authors": name_widgets.AUTHORS}
            tables.show(areas, columns, height=250 if spot else 330, csv="names")
        for page, label in _NEXT_PAGES.items():
            if shell.is_for(page, results.access.role) and availability.has_page(results, page):
                st.page_link(shell.page(page), label=label)
        if results.offers(documents.reading_remarks):
            upload.show_remarks(results, key="overview")
    warm_up.first_map_is_shown.set()


def _show_ground_if_names_are_slow(results: Results) -> bool:
    """Show where the texts are while their names are being found, and return whether that was needed."""
    if st.session_state.pop("names were awaited", False) or not progress.is_slow(
        results, names.city_map, MIN_MAP_SCORE
    ):
        return False
    maps.show(results, [], key="overview", height=_MAP_HEIGHT)
    return True


def _headline(results: Results, areas: pd.DataFrame) -> str:
    summary = results.get(documents.summary)
    size = wording.corpus_size(summary)
    if summary.period:
        size += " from {:%B %Y} to {:%B %Y}".format(*summary.period)
    if areas.empty:
        shown = "part of the corpus" if summary.scope else "corpus"
        return f"This {shown} has {size}. No neighbourhood name stands out in it."
    leaders = ", ".join(areas["term"].head(3))
    if results.get(shortfall.notice):
        return f"In {size}, geotext finds {wording.count(len(areas), 'possible name')}, led by {leaders}."
    return f"In {size}, people name {wording.count(len(areas), 'neighbourhood')}, led by {leaders}."


def _search(results: Results) -> tuple[float, float] | None:
    """Ask for a street or the like, say what people call the area around it, and return the spot."""
    asked = st.text_input(
        "A street or landmark",
        key="near",
        bind="query-params",
        icon=":material/search:",
        placeholder="Type a street or landmark to see what its area is called",
        label_visibility="collapsed",
    ).strip()
    if not asked:
        return None
    spot = wait_for("Looking for it", results, terms.peak, asked)
    if spot is None:
        if results.view.narrowing:
            text.notice(
                f"Too few people mention “{asked}” in the texts that you have narrowed to. "
                "Show the whole corpus to search the rest."
            )
        else:
            text.notice(f"Too few people mention “{asked}” to say where it is. Try fewer words, or click the map.")
        return None
    with st.container(width=520):
        name_widgets.show_names_at(results, spot, title="Where it is mentioned most")
    return spot
