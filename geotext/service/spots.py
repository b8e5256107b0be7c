"""What is said at one spot, and which spot a phrase stands for."""

import numpy as np
import pandas as pd
from scipy import sparse, special

from geotext.earth import RADIUS_M
from geotext.names.mapping.gazetteer import MIN_MAP_SCORE
from geotext.service import names, terms
from geotext.service.study import Study
from geotext.spatial.anonymity import MIN_AUTHORS_SHOWN
from geotext.spatial.density import default_bandwidth_m, round_figure
from geotext.spatial.locality import author_weights
from geotext.text import phrase_filters
from geotext.text.matching import PhraseMatcher

_SPOT_AUTHORS, _SPOT_TEXTS = 40, 10_000


def reach_m(study: Study) -> float:
    """How far around a point `used_at` looks."""
    return 2 * default_bandwidth_m(study.space)


def used_at(
    study: Study, latitude: float, longitude: float, threshold: float = MIN_MAP_SCORE
) -> tuple[pd.DataFrame, int]:
    """The names used around a point, and the number of authors there: 0 if they are too few to go by."""
    if not study.access.detail:  # or many clicks would trace where each author comes into reach
        step = float(np.degrees(reach_m(study) / 4 / RADIUS_M))
        latitude, longitude = round(latitude / step) * step, round(longitude / step) * step
    xy = study.space.project(np.array([latitude]), np.array([longitude]))
    shares, authors = names.gazetteer(study).at(xy[0], reach_m(study), threshold)
    around = study.space.within(xy[0], reach_m(study))[0]
    return (
        (shares, authors)
        if authors >= 3 and (study.access.detail or study.anonymity.is_safe(around))
        else (shares[:0], 0)
    )


def where_used(study: Study, text: str) -> tuple[float, float] | None:
    """The latitude and longitude in the thick of a phrase's uses, such as a street's."""
    term = terms.look_up(study, text)
    if term.circle is None:
        return None
    bandwidth_m = 2 * default_bandwidth_m(study.space)
    many, usual = (terms.surface(study, term, bandwidth_m, relative=relative) for relative in (False, True))
    # By numbers alone it would lean towards the crowded side, and by share alone towards the empty one.
    strength = many.values * usual.values
    if np.isnan(strength).all():
        return None
    longitude, latitude = study.space.to_lonlat(many.grid.nodes[[np.nanargmax(strength)]])[0]
    return float(latitude), float(longitude)


def typical_at(study: Study, latitude: float, longitude: float, most: int = 12) -> tuple[pd.DataFrame, float]:
    """The terms most over-represented around a point, with their `share` of authors there and `corpus_share`.

    Also gives the radius, which widens from the usual bandwidth until it holds enough authors.
    """
    return study.recent(
        ("spot", latitude, longitude, most, study.access.detail), lambda: _typical_at(study, latitude, longitude, most)
    )


def _typical_at(study: Study, latitude: float, longitude: float, most: int) -> tuple[pd.DataFrame, float]:
    indexed, known, detail = study.indexed, terms.catalogue(study), study.access.detail
    xy = indexed.space.project(np.array([latitude]), np.array([longitude]))
    distance_m = indexed.space.distance_m(indexed.space.xy, xy)
    nearest = np.argpartition(distance_m, min(_SPOT_TEXTS, len(distance_m) - 1))[:_SPOT_TEXTS]
    nearest = nearest[np.argsort(distance_m[nearest])]
    enough = min(int(np.searchsorted(np.cumsum(indexed.weights[nearest]), _SPOT_AUTHORS)), len(nearest) - 1)
    radius_m = float(max(default_bandwidth_m(indexed.space), distance_m[nearest[enough]]))
    if not detail:  # or three clicks would give away the farthest author's position
        radius_m = round_figure(1.25 * radius_m)
    around = np.flatnonzero(distance_m <= radius_m)
    around = around[:: len(around) // _SPOT_TEXTS + 1]
    weights, texts = author_weights(indexed.author_ids[around]), indexed.stream.take(around).compact()
    term, token = study.once(("phrasebook", detail), lambda: PhraseMatcher(known["key"].tolist())).uses(texts)
    members = sparse.csr_array((np.ones(len(term), bool), (term, texts.document[token])), (len(known), len(around)))
    here, overall = members @ weights, known["author_share"].to_numpy()
    share = np.minimum(here / weights.sum(), 1)
    surprise = special.rel_entr(share, overall) + special.rel_entr(1 - share, np.maximum(1 - overall, 1e-9))
    table = known[["key", "term"]].assign(share=share, corpus_share=overall, surprise=surprise)[
        (share > overall) & (here >= (2.5 if detail else MIN_AUTHORS_SHOWN))
    ]
    return phrase_filters.drop_overlapping(table.sort_values("surprise", ascending=False), most), radius_m
