"""The Locate page's tabs for the paper: what it finds in the corpus, and how well each method does."""

from typing import Any

import numpy as np
import pandas as pd
import streamlit as st

from geotext.errors import UnsuitableCorpusError
from geotext.locate.experiment import KEPT, REMOVED
from geotext.locate.methods import KINDS
from geotext.service import documents, names, signatures
from geotext.service.study import Study
from geotext.ui import exports, maps, tables, text
from geotext.ui.waiting import wait
from geotext.views import locate_views, name_maps, wording
from geotext.views.locate_views import METHOD_NAMES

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
_NAMES = {"With place names": KEPT, "Without place names": REMOVED}


def browse(study: Study) -> None:
    controls = st.container(horizontal=True, vertical_alignment="center")
    pick: dict[str, Any] = {"required": True, "bind": "query-params", "label_visibility": "collapsed"}
    kind = controls.segmented_control("Kind", KINDS, default="topics", format_func=str.capitalize, key="kind", **pick)
    idw = kind == "topics" and controls.toggle("Keep local peaks (IDW)", key="idw", bind="query-params")
    table = wait(f"Finding the {kind}", (study.identity, "signatures", kind), lambda: signatures.table(study, kind))
    if table.empty:
        raise UnsuitableCorpusError("None of them rests on enough people to be shown.")
    meaning, legend, marked = _MEANINGS[kind or "topics"]
    text.lead(f"{table['geo_indicative'].sum():,} of {len(table):,} {kind} belong to some part of the map. {meaning}")
    wanted = table[table["words"] == st.query_params.get("item")]
    row = (wanted if len(wanted) else table).iloc[0]
    readable = marked and study.access.detail
    left, right = st.columns([1, 1], gap="large")
    with left:
        surface = signatures.surface(study, kind, row.name, idw=idw)
        point = (documents.positions(study, np.array([row["document"]])), marked) if readable else None
        drawn = locate_views.signature_map(study.space, surface, legend, point)
        labels = name_maps.context(study.space, names.signposts(study))
        maps.show(study, [*drawn, labels], key=f"signatures {study.identity}", height=560)
        exports.surface(study, "surface", lambda: surface)
    with right:
        tied = "is tied to a part of the map." if row["geo_indicative"] else "is not clearly tied to any place."
        text.lead(tied, subject=row["words"])
        if readable:
            text.quotes([(documents.quote(study, np.array([row["document"]]))["text"][0], marked.capitalize())])
        columns = {
            "words": st.column_config.TextColumn("Words", width=230),
            "geo_indicative": st.column_config.CheckboxColumn("Local", help="By a test that allows 5% of false finds."),
            "moran_i": tables.figure("Clustering", "%.2f", "Moran's I: near 1 if neighbouring cells are alike."),
            "entropy": tables.figure("Spread", "%.2f", "Shannon entropy: low if a few cells hold most of it."),
            "prototype_from_hot_spot_m": tables.figure("Off centre", "%,d m", "From its typical text to its hot spot."),
            "accuracy": tables.share("Accuracy", "How well the direction tells which texts have its words."),
        }
        tables.pick(
            table,
            columns,
            key=f"signatures {kind}",
            on_pick=lambda picked: st.query_params.update(item=picked["words"]),
            height=min(330 if readable else 460, 35 + 33 * len(table)),
        )
        tables.downloads(kind, lambda: table.drop(columns="document", errors="ignore"))
        text.quiet(signatures.tagger_note(study))


def experiment(study: Study) -> None:
    result = wait("Comparing the methods", (study.identity, "locating"), lambda: signatures.experiment(study))
    answer = st.container()
    chosen = st.segmented_control(
        "Place names",
        list(_NAMES),
        default=next(iter(_NAMES)),
        required=True,
        key="names",
        bind="query-params",
        label_visibility="collapsed",
    )
    shown = {
        name: rows[rows["place_names"] == _NAMES[chosen]] for name, rows in result.items() if "place_names" in rows
    }
    with answer:
        text.lead(locate_views.experiment_verdict(shown["summary"]))
    left, right = st.columns(2, gap="large")
    with left:
        tables.chart(locate_views.error_curves(shown["curves"]))
    with right:
        tables.chart(locate_views.answered(shown["answered"]))
    _summary(shown["summary"])
    setup = result["setup"].iloc[0]
    text.quiet(
        f"Each method learns from {setup['training_texts']:,} texts, and is tested on others by other authors. "
        f"Brackets give 95% intervals. {setup['notes']}"
    )
    if "errors" in shown:
        _mistakes(study, shown["errors"])
    tables.download_all({name: table for name, table in result.items() if name != "errors"})


def _summary(summary: pd.DataFrame) -> None:
    def interval(average: str) -> list[str]:
        ends = summary[[f"{average}_m", f"{average}_low_m", f"{average}_high_m"]].map(wording.length)
        return [f"{value} ({low} to {high})" for value, low, high in ends.itertuples(index=False)]

    columns = {
        "method": "Method",
        "median": "Median error",
        "mean": "Mean error",
        "within_1km": tables.share("Within 1 km"),
        "inside_radius80": tables.share("Inside its 80% radius"),
    }
    described = summary.assign(
        method=summary["method"].map(METHOD_NAMES), median=interval("median"), mean=interval("mean")
    )
    tables.show(described, columns)


def _mistakes(study: Study, errors: pd.DataFrame) -> None:
    st.subheader("Where it goes wrong", anchor=False)
    method = st.selectbox(
        "Method",
        errors["method"].unique(),
        format_func=METHOD_NAMES.__getitem__,
        key="method",
        bind="query-params",
        label_visibility="collapsed",
        width=220,
    )
    rows = errors[errors["method"] == method]
    left, right = st.columns([1, 1], gap="large")
    with left:
        degrees = documents.positions(study, rows["document"].to_numpy())
        drawn = locate_views.error_map(degrees, rows["error_m"].to_numpy(), study.space.scale_m)
        maps.show(study, drawn, key=f"errors {study.identity}", height=480)
    with right, st.container(height=480):
        worst = rows.nlargest(15, "error_m")
        quoted = documents.quote(study, worst["document"].to_numpy())["text"]
        text.quotes(zip(quoted, (f"{wording.length(m)} off" for m in worst["error_m"]), strict=True))
