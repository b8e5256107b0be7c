"""The Locate page's tab of the paper's topics, regions, directions and words."""

from typing import Any

import numpy as np
import streamlit as st

from geotext.errors import UnsuitableCorpusError
from geotext.locate.methods import KINDS
from geotext.service.analyses import documents, topics
from geotext.service.results import Results
from geotext.ui import address
from geotext.ui.widgets import downloads, maps, name_widgets, tables, text
from geotext.ui.widgets.progress import wait_for
from geotext.views import locate_views

_MEANINGS = {
    "topics": ("A topic is a set of words that are used together.", "How much texts here are about it", ""),
    "regions": (
        "A region is a group of texts that are alike.",
        "How many of its texts are here",
        "its most typical text",
    ),
    "directions": (
        "A direction is a quality that a text can have more or less of.",
        "How like its strongest text those here are",
        "its strongest text",
    ),
    "words": ("These are the frequent words, less the names of places.", "How many authors here use it", ""),
}


def show(results: Results) -> None:
    """Show the tab."""
    controls = st.container(horizontal=True, vertical_alignment="center")
    pick: dict[str, Any] = {"required": True, "bind": "query-params", "label_visibility": "collapsed"}
    kind = controls.segmented_control("Kind", KINDS, default="topics", format_func=str.capitalize, key="kind", **pick)
    idw = kind == "topics" and controls.toggle("Keep local peaks (IDW)", key="idw", bind="query-params")
    table = wait_for(f"Finding the {kind}", results, topics.table, kind)
    if table.empty:
        raise UnsuitableCorpusError("None of them rests on enough people to be shown.")
    meaning, legend, marked = _MEANINGS[kind or "topics"]
    text.lead(f"{table['geo_indicative'].sum():,} of {len(table):,} {kind} belong to some part of the map. {meaning}")
    row = tables.row_in_address(table, "words", "item")
    readable = bool(marked) and results.offers(documents.openings)
    left, right = st.columns([1, 1], gap="large")
    with left:
        surface = results.get(topics.surface, kind, row.name, idw=idw)
        point = (results.get(documents.positions, np.array([row["document"]])), marked) if readable else None
        drawn = locate_views.signature_map(results.get(documents.projection), surface, legend, point)
        labels = name_widgets.context_labels(results)
        maps.show(results, [*drawn, labels], key="topics", height=560)
        downloads.surfaces(results, "surface", lambda: {row["words"]: surface}, column="words")
    with right:
        tied = "is tied to a part of the map." if row["geo_indicative"] else "is not clearly tied to any place."
        text.lead(tied, subject=row["words"])
        if readable:
            text.quotes([(results.get(documents.openings, np.array([row["document"]]))[0], marked.capitalize())])
        columns = {
            "words": st.column_config.TextColumn("Words", width=230),
            "geo_indicative": st.column_config.CheckboxColumn("Local", help="By a test that allows 5% of false finds."),
            "moran_i": tables.number_column("Clustering", "%.2f", "Moran's I: near 1 if neighbouring cells are alike."),
            "entropy": tables.number_column("Spread", "%.2f", "Shannon entropy: low if a few cells hold most of it."),
            "prototype_from_hot_spot_m": tables.number_column(
                "Off centre", "%,.0f m", "From its typical text to its hot spot."
            ),
            "accuracy": tables.percent_column("Accuracy", "How well the direction tells which texts have its words."),
        }
        tables.pick(
            table,
            columns,
            key=f"table of {kind}",
            on_pick=lambda picked: address.select(item=picked["words"]),
            height=min(330 if readable else 460, 35 + 33 * len(table)),
        )
        downloads.table(kind, lambda: table.drop(columns="document", errors="ignore"))
        text.caption(results.get(topics.tagger_note))
