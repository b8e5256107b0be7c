"""The Places page's portrait of one area."""

import pandas as pd
import streamlit as st

from geotext.places.portraits import Portraits, most_telling
from geotext.service.analyses import documents, places
from geotext.service.analyses.places import AreaQuery
from geotext.service.results import Results
from geotext.ui import address
from geotext.ui.places import area_picker, evidence
from geotext.ui.widgets import choices, downloads, layout, maps, tables, text
from geotext.ui.widgets.progress import wait_for
from geotext.views import place_views, place_wording, wording

_MAX_LISTED = 6
_METHOD = (
    "Each author counts once, and is compared with authors elsewhere who write in the same language and at about the "
    "same length. Copied passages, and words after “not”, do not count. Of the words shown, one in twenty at most is "
    "expected to be there by chance."
)


def show(results: Results, query: AreaQuery) -> None:
    """Show the tab."""
    found = wait_for("Describing each area", results, places.describe, query)
    shapes = results.get(places.shapes, query.areas_only)
    if clicked := area_picker.clicked_area(results, shapes, "portrait"):
        address.select(place=clicked, said=None)
    left, right = st.columns([1, 1], gap="large")
    with left:
        name = choices.from_address(
            "Area, or click the map",
            found.areas["area"].tolist(),
            "place",
            default=most_telling(found.areas),
            clears=["said"],
            width=320,
        )
        alike = _of(found.alike, name)
        drawn = place_views.areas(shapes, found.areas, [name], alike["other"].tolist())
        drawn.insert(0, place_views.keeping_in_view(results.get(documents.backdrop), shapes, name))
        maps.show(results, drawn, key="portrait", height=540, clicks=True)
        text.caption(f"{place_wording.coverage(found)} {_METHOD}")
        _downloads(results, query, found)
    with right:
        words = _of(found.words, name)
        with layout.answer():
            text.lead(place_wording.portrait(_of(found.areas, name).iloc[0], words), subject=name)
        if len(words):
            _words(results, query, name, words)
        _lists(results, query, found, name)


def _of(table: pd.DataFrame, name: str) -> pd.DataFrame:
    return table[table["area"] == name]


def _words(results: Results, query: AreaQuery, name: str, words: pd.DataFrame) -> None:
    ranges = [f"{low:.0%} to {high:.0%}" for low, high in zip(words["share_low"], words["share_high"], strict=True)]
    columns = {
        "term": "Said more here",
        "share": tables.share_bar_column("Of authors here", words["share"].max()),
        "range": st.column_config.TextColumn(
            "Likely range", help="Where the true share lies, nineteen times in twenty."
        ),
        "elsewhere": "Elsewhere",
        "also": "Also as",
    }
    shown = words.assign(
        range=ranges,
        elsewhere=words["share_elsewhere"].map(place_wording.share),
        also=words["variants"].str.replace("|", ", "),
    )
    evidence.pick_term(shown, columns, key=f"words of {name}", most_rows=8)
    evidence.show_sentences(results, query, words, name)


def _lists(results: Results, query: AreaQuery, found: Portraits, name: str) -> None:
    less = [
        f"{row.term} ({place_wording.share(row.share)}, against {place_wording.share(row.share_elsewhere)})"
        for row in _of(found.less, name).itertuples()
    ]
    alike = [f"{row.other} ({', '.join(row.terms.split('|')[:3])})" for row in _of(found.alike, name).itertuples()]
    called = []
    with layout.explain_errors():
        used = _of(results.get(places.names_used, query.areas_only), name).dropna(subset="claim_share")
        called = [f"{row.name} ({wording.percent(row.claim_share)})" for row in used.itertuples()]
    lists = {
        "Said less here": less,
        "Landmarks nearby": _of(found.landmarks, name)["term"].tolist(),
        "People say they are in": called,
        "Described most alike": alike,
    }
    text.facts((title, " · ".join(items[:_MAX_LISTED])) for title, items in lists.items() if items)


def _downloads(results: Results, query: AreaQuery, found: Portraits) -> None:
    with st.container(horizontal=True):
        downloads.table("portraits", found.words.copy, label="Every portrait,")
        downloads.table("said-less", found.less.copy, label="Said less,")
        downloads.table("landmarks", found.landmarks.copy, label="Landmarks,")
        downloads.table(
            "areas", lambda: results.get(places.with_geometry, query, found.areas), (".gpkg",), label="Areas,"
        )
