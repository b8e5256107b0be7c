"""The pieces that several pages use to show names."""

from contextlib import nullcontext
from functools import partial

import numpy as np
import pandas as pd
import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from geotext.names import export
from geotext.names.mapping.name_map import NameMap
from geotext.names.status import OUTLINED
from geotext.names.thresholds import MIN_MAP_SCORE
from geotext.service.analyses import documents, names, shortfall
from geotext.service.analyses.names import NameEvidence
from geotext.service.results import Results
from geotext.ui.widgets import downloads, maps, tables, text
from geotext.ui.widgets.progress import prepared_download, wait_for
from geotext.views import city_map, layers, name_maps, qgis, term_maps, wording
from geotext.views.layers import Layer
from geotext.views.palette import BLUE

SCORE = tables.bar_column("Score", "The chance that a published list of neighbourhoods would have this name.")
AUTHORS = tables.number_column("Authors", "%d", "How many people use the name, in any of its spellings.")


def candidates(results: Results) -> pd.DataFrame:
    """Return the default method's candidates, showing progress while they are found."""
    return wait_for("Finding names", results, names.candidates)


def name_map(results: Results, threshold: float = MIN_MAP_SCORE) -> NameMap:
    """Return the map of names, showing progress while it is drawn."""
    return wait_for("Finding names", results, names.city_map, threshold)


def city_layers(results: Results, drawn: NameMap) -> list[Layer]:
    """Return a map of names with the landmarks, framed to show all of it."""
    space, backdrop = results.get(documents.projection), results.get(documents.backdrop)
    return [city_map.whole_city(backdrop, space, drawn), *city_map.city(space, drawn, results.get(names.landmarks))]


def show_city_map(
    results: Results,
    threshold: float = MIN_MAP_SCORE,
    *,
    key: str,
    height: int,
    zoom_to: tuple[float, float] | None = None,
    notices: DeltaGenerator | None = None,
) -> tuple[float, float] | None:
    """Show the map of names with a ring round one spot, and return the spot: `zoom_to`, or else the last clicked."""
    space, radius_m = results.get(documents.projection), results.get(names.spot_radius_m)
    with notices or nullcontext():
        drawn = city_layers(results, name_map(results, threshold))
        if notice := wait_for("Finding names", results, shortfall.notice):
            text.notice(notice)
    spot = zoom_to or maps.chosen_spot(results, key)
    if spot:
        drawn.append(term_maps.spot(space, spot, radius_m))
    if zoom_to:
        ring = space.circle(space.project(*np.array(zoom_to)[:, None])[0], radius_m)
        drawn.append(layers.focus(space.shape_in_degrees(ring).bounds, margin=1.2))
    maps.show(results, drawn, key=key, height=height, clicks=True)
    return spot


def offer_figure(results: Results, threshold: float = MIN_MAP_SCORE) -> None:
    """Offer the map of names as a figure."""
    drawn = name_map(results, threshold)
    title, notice = wording.map_title(results.view.name), results.get(shortfall.notice)
    downloads.figure(
        results,
        "names",
        title,
        lambda: city_layers(results, drawn),
        notice=notice,
        map_options={"min_score": threshold},
    )


def offer_layer(results: Results, threshold: float = MIN_MAP_SCORE) -> None:
    """Offer the names that are on the map or accepted, with their footprints."""
    fetch = prepared_download("the neighbourhoods", results, names.layer, min_score=threshold)
    if fetch is None:
        return

    def layer_of(shape: export.Shape) -> pd.DataFrame:
        return results.get(names.layer, shape=shape, min_score=threshold)

    extras = partial(qgis.extras, layer_of)
    with st.container(horizontal=True):
        downloads.table(
            "neighbourhoods",
            lambda: export.on_the_map(fetch()),
            downloads.LAYER_FORMATS,
            extras=extras,
            command=("names", {"min_score": None if threshold == MIN_MAP_SCORE else threshold}),
        )
        downloads.table(
            "exclusive-areas", lambda: export.on_the_map(layer_of("exclusive")), (".geojson",), label="Areas as shown,"
        )


def show_names_at(
    results: Results,
    spot: tuple[float, float],
    threshold: float = MIN_MAP_SCORE,
    *,
    title: str = "At the spot you clicked",
) -> None:
    """Show the share of the authors around a spot who claim each name."""
    found = wait_for("Finding names", results, names.used_at, *spot, threshold)
    st.subheader(title, anchor=False)
    if not found.authors:
        text.caption("Too few people write from here to say what it is called.")
    elif found.shares.empty:
        text.caption(f"{found.authors} authors write from around here, but they agree on no name.")
    else:
        text.caption(f"Of the {found.authors:,} authors around it, the share who say that they are in:")
        text.shares((row.term, row.claim_share, "") for row in found.shares.head(6).itertuples())


def context_labels(results: Results, *, without: str = "") -> Layer:
    """Return the surest names and the landmarks as labels to steer by, less the name with the key `without`."""
    wait_for("Drawing the map", results, names.context_labels)
    return _context_layer(results, without)


def _context_layer(results: Results, without: str) -> Layer:
    labelled, landmarks = results.get(names.context_labels), results.get(names.context_landmarks)
    return city_map.context(results.get(documents.projection), labelled, landmarks, without=without)


def footprint_layers(results: Results, evidence: NameEvidence) -> list[Layer]:
    """Return the map of one name among the labels of the others, showing progress while those are placed."""
    wait_for("Drawing the map", results, names.context_labels)
    return footprint_among_others(results, evidence)


def footprint_among_others(results: Results, evidence: NameEvidence) -> list[Layer]:
    """Return `footprint_layers` without showing anything, for work behind the page."""
    drawn = name_maps.footprint(results.get(documents.projection), evidence)
    return [*drawn, _context_layer(results, evidence.row["key"])]


def describe(evidence: NameEvidence) -> None:
    """Show a name as a heading, with its counts, its status and the reasons for its score."""
    row = evidence.row
    text.heading(row["term"])
    text.lead(wording.name_summary(row, evidence.area_km2))
    facts = [f"Score {row['model_score']:.2f}", f"suggested kind: {row['kind']}", row["status"]]
    if evidence.correction is not None and row["status"] != OUTLINED:
        facts.append("placed by a reviewer" if evidence.correction else "its area was withdrawn by a reviewer")
    if row["variants"]:
        facts.append(f"also written {row['variants'].replace('|', ', ')}")
    text.caption(" · ".join(facts))
    text.caption(" ".join([row["reasons"], wording.footprint_basis(evidence.footprint) if evidence.footprint else ""]))
    if row["note"]:
        text.notice(f"Note: {row['note']}")


def show_sentences(sentences: pd.DataFrame, *, height: int) -> None:
    """Show a name's sentences in a box that scrolls."""
    with st.container(height=height):
        text.sentences(sentences, BLUE)
