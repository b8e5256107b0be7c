"""The pieces that several pages use to show names."""

import numpy as np
import pandas as pd
import streamlit as st

from geotext.names.mapping.gazetteer import MIN_MAP_SCORE, Gazetteer
from geotext.names.mapping.name_map import NameMap
from geotext.service import documents, names, spots
from geotext.service.study import Study
from geotext.ui import maps, tables, text
from geotext.ui.waiting import for_download, wait
from geotext.views import layers, name_maps, term_maps, wording
from geotext.views.layers import Layer
from geotext.views.palette import BLUE

SCORE = tables.bar("Score", "The chance that a published list of neighbourhoods would have this name.")


def found(study: Study) -> Gazetteer:
    key = (study.identity, "names", study.decisions, study.access.detail)
    return wait("Finding names", key, lambda: names.gazetteer(study))


def atlas(study: Study, threshold: float = MIN_MAP_SCORE) -> NameMap:
    key = (study.identity, "map", study.decisions, threshold, study.access.detail)
    return wait("Finding names", key, lambda: names.city_map(study, threshold))


def city_map(
    study: Study,
    threshold: float = MIN_MAP_SCORE,
    *,
    key: str,
    height: int = 680,
    spot: tuple[float, float] | None = None,
) -> tuple[float, float] | None:
    """Gives the `spot`, or else the one last clicked."""
    drawn, key = name_maps.city(study.space, atlas(study, threshold)), f"{key} {study.identity}"
    if clicked := spot or maps.last_click(key):
        drawn.append(term_maps.spot(study.space, clicked, spots.reach_m(study)))
    if spot:
        ring = study.space.circle(study.space.project(*np.array(spot)[:, None])[0], spots.reach_m(study))
        drawn.append(layers.focus(study.space.shape_in_degrees(ring).bounds, margin=1.2))
    maps.show(study, drawn, key=key, height=height, clicks=True)
    return clicked


def downloads(study: Study, threshold: float = MIN_MAP_SCORE) -> None:
    def table() -> pd.DataFrame:
        found = names.table(study, min_score=threshold)
        return found[found.geometry.notna() | (found["score"] == 1)]  # those on the map, and those accepted

    if for_download(study, "the neighbourhoods", table):
        tables.downloads("neighbourhoods", table, tables.LAYER_FORMATS)


def used_at(
    study: Study,
    clicked: tuple[float, float],
    threshold: float = MIN_MAP_SCORE,
    *,
    title: str = "At the spot you clicked",
) -> None:
    found(study)
    shares, authors = spots.used_at(study, *clicked, threshold)
    st.subheader(title, anchor=False)
    if not authors:
        text.quiet("Too few people write from here to say what it is called.")
    elif shares.empty:
        text.quiet(f"{authors} authors write from around here, but they agree on no name.")
    else:
        text.quiet(f"Of the {authors:,} authors around it, the share who say that they are in:")
        text.shares((row.term, row.claim_share, "") for row in shares.head(6).itertuples())


def search(study: Study) -> tuple[float, float] | None:
    """Asks for a street or the like, says what people call the area around it, and gives the spot."""
    asked = st.text_input(
        "A street or landmark",
        key="near",
        bind="query-params",
        icon=":material/search:",
        placeholder="Type a street or landmark to see what its area is called",
        label_visibility="collapsed",
    ).strip()
    spot = asked and wait("Looking for it", (study.identity, "near", asked), lambda: spots.where_used(study, asked))
    if spot:
        with st.container(width=520):
            used_at(study, spot, title="Where it is mentioned most")
    elif asked:
        text.notice(f"Too few people mention “{asked}” to say where it is. Try fewer words, or click the map.")
    return spot or None


def footprint_layers(study: Study, gazetteer: Gazetteer, name: int, *, with_band: bool = False) -> list[Layer]:
    used, claim = gazetteer.claims_of(name)
    claims, mentions = (
        documents.positions(study, used[side]) if study.access.detail else np.empty((0, 2))
        for side in (claim >= 0.5, claim < 0.5)
    )
    band = gazetteer.stability(name) if with_band else None
    drawn = name_maps.footprint(study.space, gazetteer.footprint(name), band, claims, mentions)
    signposts = wait("Drawing the map", (gazetteer, "signposts"), lambda: names.signposts(study))
    return [*drawn, name_maps.context(study.space, signposts, without=gazetteer.names.at[name, "key"])]


def describe(study: Study, gazetteer: Gazetteer, name: int) -> None:
    row, footprint = gazetteer.names.loc[name], gazetteer.footprint(name)
    text.heading(row["term"])
    text.lead(wording.claims(row, study.space.area_m2(footprint.outer) / 1e6 if footprint else None))
    facts = [f"Score {row['model_score']:.2f}", f"suggested kind: {row['kind']}", row["status"]]
    if name in gazetteer.corrections:
        facts.append("placed by a reviewer" if gazetteer.corrections[name] else "its area was withdrawn by a reviewer")
    facts += [f"also written {row['variants'].replace('|', ', ')}"] * bool(row["variants"])
    text.quiet(" · ".join(facts))
    text.quiet(row["reasons"])
    if row["note"]:
        text.notice(f"Note: {row['note']}")


def sentences(study: Study, gazetteer: Gazetteer, name: int, *, height: int) -> pd.DataFrame:
    table = names.sentences(study, name, gazetteer)
    with st.container(height=height):
        text.sentences(table, BLUE)
    return table
