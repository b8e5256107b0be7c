"""The best-known landmarks, stations and streets, placed by the texts that mention them, for readers to steer by."""

from collections.abc import Iterator, Sequence

import numpy as np
import pandas as pd
import shapely

from geotext.arrays import Bools, Floats, Ints
from geotext.names.detection.kinds import OTHER_PLACES
from geotext.names.mapping.gazetteer import Gazetteer
from geotext.names.mapping.local_claims import authors_near
from geotext.names.mapping.pools import Pool
from geotext.names.spelling.string_similarity import GENERIC, KIND_WORDS, PREPOSITIONS, QUALIFIERS, core_words
from geotext.names.thresholds import MIN_MAP_SCORE
from geotext.spatial.anonymity import MIN_AUTHORS_SHOWN, KAnonymity
from geotext.spatial.density import Grid, default_bandwidth_m
from geotext.spatial.space import Space
from geotext.text.languages import zipf_frequency

_COLUMNS = ["key", "term", "variants", "kind", "authors", "settlement", "point"]
_MAX_CANDIDATES = 400
_BANDWIDTHS = 1.5  # times the usual one
_REACH = 2  # bandwidths
_PRIOR_AUTHORS = 5
_MIN_LIFT = 2.5
# Of the mentions. A place beyond the city is most mentioned at its thin edge, so more is asked there.
_MIN_SHARE_NEAR, _MIN_SHARE_AT_EDGE = 0.12, 0.27
_ORDINARY_ZIPF = 4.1
_SAME_PLACE_M = 800
_ORDINARY = KIND_WORDS | GENERIC | QUALIFIERS


def find_landmarks(gazetteer: Gazetteer, anonymity: KAnonymity) -> pd.DataFrame:
    """Return the places other than neighbourhoods that the texts can locate, the best known first.

    Each is put where its mentions are both many and a large share. It needs five authors at five positions around
    there, and must be mentioned much more there than elsewhere. The point is that of the texts, so it can be some
    hundred metres from the place itself.

    Returns
    -------
    A row for each in each `settlement`: its `key`, `term`, `variants` and `kind`, the `authors` who mention it, and its
    `point` on the corpus's plane.

    Examples
    --------
    >>> import geotext
    >>> from geotext.names.finding import find_gazetteer
    >>> gazetteer = find_gazetteer(geotext.load("example-saltmere"))
    >>> find_landmarks(gazetteer, gazetteer.indexed.anonymity).set_index("term").at["Mercer Street", "kind"]
    'street'
    """
    names = gazetteer.names
    names = names[names["kind"].isin(OTHER_PLACES) & names["score"].between(0, MIN_MAP_SCORE, inclusive="left")]
    names = names[(names["authors"] >= MIN_AUTHORS_SHOWN) & _is_proper(names, gazetteer.indexed.languages)]
    names = names.sort_values("authors", ascending=False, kind="stable").head(_MAX_CANDIDATES)
    rows = []
    for pool in gazetteer.pools.leading:
        for name, point, near, prominence in _locate(gazetteer, pool, names.index.to_numpy()):
            if anonymity.is_safe(near) and gazetteer.indexed.anonymity.is_safe(near):
                rows.append((-prominence, name, pool.settlement, point))
    found = pd.DataFrame(rows, columns=["rank", "name", "settlement", "point"]).sort_values(["rank", "name"])
    found = found.astype({"name": int, "settlement": int}).join(names, on="name")[_COLUMNS]
    return found[~_is_repeated(found, gazetteer.indexed.space)].reset_index(drop=True)


def _is_proper(names: pd.DataFrame, languages: Sequence[str]) -> Bools:
    """Return a mask of the names that are more than "metro station", "Yellow" or "stop on Mercer Street"."""
    words = [core_words(key) for key in names["key"]]
    is_everyday = zipf_frequency([key.removesuffix("s") for key in names["key"]], languages) >= _ORDINARY_ZIPF
    is_plain = [_ORDINARY.issuperset(own) or not PREPOSITIONS.isdisjoint(own) or len("".join(own)) < 3 for own in words]
    is_clause = [
        len(own) > 2 and sum(map(str.islower, term.split())) > 1 for own, term in zip(words, names["term"], strict=True)
    ]
    return np.asarray(~(is_everyday | np.array(is_plain, bool) | np.array(is_clause, bool)))


def _is_repeated(landmarks: pd.DataFrame, space: Space) -> Bools:
    """Return a mask of those whose words include, or are among, a better known one's close by: US Capitol, Capitol."""
    words = [set(core_words(key)) for key in landmarks["key"]]
    xy = shapely.get_coordinates(landmarks["point"].to_numpy(object))
    is_repeated = np.zeros(len(words), bool)
    for row, own in enumerate(words):
        near = np.flatnonzero((space.distance_m(xy[:row], xy[[row]]) <= _SAME_PLACE_M) & ~is_repeated[:row])
        is_repeated[row] = any(own <= words[other] or own >= words[other] for other in near)
    return is_repeated


def _locate(gazetteer: Gazetteer, pool: Pool, names: Ints) -> Iterator[tuple[int, shapely.Point, Ints, float]]:
    """Yield each name that has a place in a pool, with its point, the documents near that, and their weight."""
    space = pool.subset.space
    weights = pool.take(gazetteer.estimator.weights) * pool.weights
    bandwidth_m = _BANDWIDTHS * default_bandwidth_m(space)
    grid = _grid(space.xy, bandwidth_m, planar=space.planar)
    everyone = authors_near(grid, bandwidth_m, space.xy, weights)
    thin = np.quantile(everyone[grid.nearest(space.xy)], 0.15)
    for name in names.tolist():
        documents, claim = pool.select(*gazetteer.claims_of(name))
        if len(documents) < MIN_AUTHORS_SHOWN:
            continue
        own = weights[documents] * (1 + claim)
        users = authors_near(grid, bandwidth_m, space.xy[documents], own)
        strength = users**1.1 / (everyone + _PRIOR_AUTHORS)
        top = np.unravel_index(strength.argmax(), strength.shape)
        summit = np.maximum(strength - 0.8 * strength[top], 0)
        xy = np.array([summit.sum(axis=0) @ grid.x, summit.sum(axis=1) @ grid.y]) / max(summit.sum(), 1e-12)
        if strength[grid.nearest(xy[None])][0] < 0.8 * strength[top]:  # it has two summits, as a long street may
            xy = np.array([grid.x[top[1]], grid.y[top[0]]])
        is_near = space.distance_m(space.xy[documents], xy[None]) <= _REACH * bandwidth_m
        lift = (users[top] / max(own.sum(), 1e-9)) / (everyone[top] / weights.sum() + 1e-9)
        needed = _MIN_SHARE_NEAR if everyone[top] >= thin else _MIN_SHARE_AT_EDGE
        if lift >= _MIN_LIFT and own @ is_near >= needed * own.sum():
            point = pool.subset.shape_on_whole(shapely.Point(xy))
            yield name, point, pool.subset.documents[documents[is_near]], float(own @ is_near)


def _grid(xy: Floats, bandwidth_m: float, *, planar: bool) -> Grid:
    """Return a grid over nearly all the texts. Its nodes are at round numbers, and so locate none of them."""
    low, high = np.quantile(xy, [0.002, 0.998], axis=0) + np.array([[-2], [2]]) * bandwidth_m
    cell_m = bandwidth_m / 2 * np.ceil((high - low).max() / bandwidth_m / 100)
    west, south = np.floor(low / cell_m) * cell_m
    columns, rows = np.ceil((high - low) / cell_m).astype(int) + 2
    return Grid(float(west), float(south), float(cell_m), int(columns), int(rows), planar)
