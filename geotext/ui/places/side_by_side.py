"""The Places page's two areas side by side."""

import streamlit as st

from geotext.errors import UnsuitableCorpusError
from geotext.places.portraits import most_telling
from geotext.service.analyses import places
from geotext.service.analyses.places import AreaQuery
from geotext.service.results import Results
from geotext.ui import address
from geotext.ui.places import area_picker, evidence
from geotext.ui.widgets import choices, downloads, maps, tables, text
from geotext.ui.widgets.progress import wait_for
from geotext.views import place_views, place_wording


def show(results: Results, query: AreaQuery) -> None:
    """Show the tab."""
    found = wait_for("Describing each area", results, places.describe, query)
    shapes, names = results.get(places.shapes, query.areas_only), found.areas["area"].tolist()
    if len(names) < 2:
        raise UnsuitableCorpusError("It takes two areas to set side by side, and there is only one.")
    if clicked := area_picker.clicked_area(results, shapes, "pair"):
        address.select(versus=clicked, said=None)
    with st.container(horizontal=True):
        first = choices.from_address("This area", names, "place", default=most_telling(found.areas), clears=["said"])
        others, usual = [name for name in names if name != first], most_telling(found.areas, shapes, apart_from=first)
        second = choices.from_address("Against, or click the map", others, "versus", default=usual, clears=["said"])
    pair = wait_for("Comparing", results, places.pair, query, first, second)
    text.lead(place_wording.pair(pair))
    left, right = st.columns([3, 2], gap="large")
    with left:
        tables.chart(place_views.pair(pair))
        shared = " An author with texts in both counts for the smaller." if pair.shared else ""
        text.caption(
            f"Each dot is a word. One on the dotted line is as common among the {pair.authors[0]:,} authors of {first} "
            f"as among the {pair.authors[1]:,} of {second}.{shared}"
        )
        downloads.table("side-by-side", pair.terms.copy)
    with right:
        maps.show(
            results, place_views.two_areas(shapes, found.areas, first, second), key="pair", height=430, clicks=True
        )
        differing = pair.terms[pair.terms["said_more_in"] != ""]
        if len(differing):
            shown = differing.assign(
                **{side: differing[f"{side}_share"].map(place_wording.share) for side in ("first", "second")}
            )
            columns = {"term": "Word", "first": "This area", "second": "The other", "said_more_in": "More in"}
            evidence.pick_term(shown, columns, key=f"pair {first} {second}", most_rows=6)
            evidence.show_sentences(results, query, differing)
