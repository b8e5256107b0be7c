"""The pieces that several pages use to show names."""

import pandas as pd
import streamlit as st

from geotext.names.atlas import Atlas
from geotext.names.gazetteer import THRESHOLD, Gazetteer
from geotext.service import documents, names
from geotext.service.study import Study
from geotext.ui import maps, tables, text
from geotext.ui.waiting import wait
from geotext.views import name_maps, term_maps, wording
from geotext.views.layers import Layer
from geotext.views.palette import BLUE

SCORE = tables.bar("Score", "The chance that a published list of neighbourhoods would have this name.")


def found(study: Study) -> Gazetteer:
    wait("Finding names", (study.identity, "ranking"), lambda: (names.ranking(study), study.city))
    return names.gazetteer(study)


def atlas(study: Study, threshold: float = THRESHOLD) -> Atlas:
    gazetteer = found(study)
    return wait("Drawing the map", (gazetteer, threshold), lambda: names.city_map(study, threshold))


def city_map(study: Study, threshold: float = THRESHOLD, *, key: str, height: int = 680) -> tuple[float, float] | None:
    drawn, key = name_maps.city(study.space, atlas(study, threshold)), f"{key} {study.identity}"
    if clicked := maps.last_click(key):
        drawn.append(term_maps.spot(study.space, clicked, names.reach_m(study)))
    return maps.show(study, drawn, key=key, height=height, clicks=True)


def used_at(study: Study, clicked: tuple[float, float], threshold: float = THRESHOLD) -> None:
    shares, authors = names.used_at(study, *clicked, threshold)
    st.subheader("At the spot you clicked", anchor=False)
    if authors < 3:
        text.quiet("Too few people write from here to say what it is called.")
    elif shares.empty:
        text.quiet(f"{authors} authors write from around here, but they agree on no name.")
    else:
        text.quiet(f"Of the {authors:,} authors around it, the share who say that they are in:")
        text.shares((row.term, row.claim_share, "") for row in shares.head(6).itertuples())


def footprint_layers(study: Study, name: int, *, with_band: bool = False) -> list[Layer]:
    gazetteer = found(study)
    used, claim = gazetteer.claims_of(name)
    claims, mentions = (documents.positions(study, used[side]) for side in (claim >= 0.5, claim < 0.5))
    band = gazetteer.stability(name) if with_band else None
    drawn = name_maps.footprint(study.space, gazetteer.footprint(name), band, claims, mentions)
    return [*drawn, name_maps.context(study.space, names.signposts(study), without=gazetteer.names.at[name, "key"])]


def describe(study: Study, name: int) -> None:
    gazetteer = found(study)
    row, footprint = gazetteer.names.loc[name], gazetteer.footprint(name)
    text.heading(row["term"])
    where = (
        f"Its footprint covers {study.space.area_m2(footprint.outer) / 1e6:,.1f} km²."
        if footprint
        else "It has no footprint."
    )
    text.lead(
        f"Used by {wording.count(row['authors'], 'author')}, "
        f"of whom {row['claimants']:,} say that they are in it. {where}"
    )
    facts = [f"Score {row['model_score']:.2f}", f"suggested kind: {row['kind']}", row["status"]]
    facts += [f"also written {row['variants'].replace('|', ', ')}"] * bool(row["variants"])
    text.quiet(" · ".join(facts))
    text.quiet(row["reasons"])
    if row["note"]:
        text.notice(f"Note: {row['note']}")


def sentences(study: Study, name: int, *, height: int) -> pd.DataFrame:
    table = names.sentences(study, name)
    with st.container(height=height):
        text.sentences(table, BLUE)
    return table
