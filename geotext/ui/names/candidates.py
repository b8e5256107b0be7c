"""The first tab of the Names page: the ranked candidates, on the map and one at a time."""

import pandas as pd
import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from geotext.errors import UnsuitableCorpusError
from geotext.names import export
from geotext.names.thresholds import MIN_MAP_SCORE
from geotext.service.analyses import documents, names, terms
from geotext.service.results import Results
from geotext.ui import address
from geotext.ui.names.method_picker import pick_method
from geotext.ui.widgets import downloads, layout, maps, name_widgets, tables, text
from geotext.ui.widgets.progress import wait_for, wait_for_texts
from geotext.views import term_maps, wording
from geotext.views.palette import BLUE

_LEVELS = {0.1: "Map even the doubtful names", MIN_MAP_SCORE: "Map the likely names", 0.6: "Map only the sure names"}


def show(results: Results) -> None:
    """Show the tab."""
    with st.container(horizontal=True, vertical_alignment="center"):
        method = pick_method(results)
        controls = st.container(horizontal=True, vertical_alignment="center")
    if method == "paper":
        _papers_phrases(results)
        return
    threshold = controls.selectbox(
        "On the map",
        list(_LEVELS),
        1,
        _LEVELS.__getitem__,
        key="show",
        bind="query-params",
        label_visibility="collapsed",
        width=250,
    )
    candidates = name_widgets.candidates(results)
    asked = st.query_params.get("name", "")
    chosen = results.get(names.evidence, asked)
    if chosen:
        controls.button("Back to the whole city", icon=":material/arrow_back:", on_click=_forget_name)
    elif asked:
        with controls:
            text.caption(wording.missing_name(asked, narrowed=bool(results.view.narrowing)))
    left, right = st.columns([3, 2], gap="large")
    if chosen:
        _one_name(results, chosen, left, right)
        table_height = 250
    else:
        table_height = 380 if _whole_city(results, threshold, left, right) else 540
    with right:
        columns = {
            "term": st.column_config.TextColumn("Name", width=150),
            "score": name_widgets.SCORE,
            "authors": name_widgets.AUTHORS,
            "kind": "Suggested kind",
            "status": "Review",
            "variants": "Also written",
        }
        tables.pick(
            candidates.assign(variants=candidates["variants"].str.replace("|", ", ")),
            columns,
            key="candidates",
            on_pick=lambda row: address.select(name=row["key"]),
            height=table_height,
        )
        name_widgets.offer_layer(results, threshold)


def _forget_name() -> None:
    address.select(name=None)


def _one_name(results: Results, evidence: names.NameEvidence, left: DeltaGenerator, right: DeltaGenerator) -> None:
    key, term = evidence.row["key"], evidence.row["term"]
    with left:
        maps.show(results, name_widgets.footprint_layers(results, evidence), key="name", height=660)
        if surface := results.get(names.membership_surface, key):
            downloads.surfaces(results, "footprint", lambda: {term: surface})
    with right:
        name_widgets.describe(evidence)
        if results.offers(names.sentences):
            name_widgets.show_sentences(results.get(names.sentences, key), height=190)


def _whole_city(results: Results, threshold: float, left: DeltaGenerator, right: DeltaGenerator) -> bool:
    """Show the map of names, and return whether a spot on it has been chosen."""
    with left:
        spot = name_widgets.show_city_map(results, threshold, key="names", height=660)
        name_widgets.offer_figure(results, threshold)
    with right:
        if spot:
            with layout.answer():
                name_widgets.show_names_at(results, spot, threshold)
        else:
            text.lead(
                f"{wording.count(results.get(names.city_map, threshold).size, 'name')} are on the map. "
                "Click a row for its evidence, or the map for the names used there."
            )
    return spot is not None


def _papers_phrases(results: Results) -> None:
    ranked = wait_for("Running the paper's method", results, names.candidates, "paper")
    if ranked.empty:
        raise UnsuitableCorpusError("No phrase is used by enough people to be shown.")
    wait_for_texts(results)
    phrase = tables.row_in_address(ranked, "key", "phrase")["spelling"]
    left, right = st.columns([3, 2], gap="large")
    with left:
        groups = [(phrase, BLUE, results.get(terms.distribution, phrase))]
        maps.show(results, term_maps.distributions(results.get(documents.projection), groups), key="paper", height=660)
    with right:
        text.lead(
            "The paper's forest sees only where a phrase is used, "
            "so landmarks and fragments rank among the names. Click a row to map it."
        )
        columns = {
            "term": "Phrase",
            "score": tables.bar_column("Score", "The share of the 500 trees that vote for it."),
            "documents": "Texts",
            "status": "Review",
        }
        tables.pick(ranked, columns, key="phrases", on_pick=lambda row: address.select(phrase=row["key"]), height=520)
        with st.container(horizontal=True):
            downloads.table("paper-names", lambda: results.get(names.table, "paper"))
            if results.offers(names.paper_layer):
                downloads.table("paper-names", lambda: _papers_layer(results), (".gpkg", ".geojson"))


def _papers_layer(results: Results) -> pd.DataFrame:
    return export.on_the_map(results.get(names.paper_layer, min_score=names.THRESHOLDS["paper"]))
