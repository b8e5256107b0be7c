"""Fits the footprints' few parameters to outlines that people drew or published."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, replace

import geopandas as gpd
import numpy as np
import pandas as pd
import shapely
from scipy import optimize, special

from benchmarks import real_data, score
from geotext.arrays import Floats, Ints
from geotext.names.mapping.footprint_model import FootprintModel
from geotext.names.mapping.gazetteer import Gazetteer
from geotext.names.mapping.places import Place, PlaceEstimator

DRAWN_CITY = "new-york"  # the only one with residents' drawings, so it is divided among the folds
_NODES = 300  # sampled from each name's grid
_MAX_SQUARED_DISTANCE = 13
_SHARPNESS = 3
_RIDGE = 3e-4
_FIRST_GUESS = (0, -1, 0, 0, 4)  # the ellipse at two standard deviations


@dataclass(frozen=True, eq=False)
class Outlined:
    """A name's `support` in a `corpus`, with its `outlines` by some publishers, or by residents if `is_drawn`."""

    corpus: str
    fold: int
    is_drawn: bool
    estimator: PlaceEstimator
    support: tuple[Ints, Floats]
    outlines: list[shapely.Geometry]


def strip_of(gazetteer: Gazetteer, name: int, folds: int) -> int:
    """Return which of some strips of the city, from south to north and with as many texts each, a name is used in."""
    north = gazetteer.indexed.space.xy[:, 1]
    documents, _ = gazetteer.claims_of(name)
    return min(int(np.mean(north < np.median(north[documents])) * folds), folds - 1) if len(documents) else 0


def outlined_names(corpus: str, gazetteer: Gazetteer, fold: int, folds: int) -> Iterator[Outlined]:
    """Yield the much used names that have an outline. A corpus with several planes gives none."""
    if len(gazetteer.pools.each) > 1:
        return
    space, names, folder = gazetteer.indexed.space, gazetteer.names, real_data.folder(corpus)
    names = names.head(score.MAX_FOOTPRINT_RANK).query("documents >= @score.MIN_FOOTPRINT_DOCUMENTS")
    row_of = {score.same(key): row for row, keys in reversed(list(names["keys"].items())) for key in keys}
    for is_drawn, pattern in ((False, "reference/*.geojson"), (True, "drawn.geojson")):
        if not (paths := sorted(folder.glob(pattern))):
            continue
        areas = pd.concat(map(gpd.read_file, paths)).dropna(subset=["name", "geometry"])
        areas = areas[shapely.area(areas.geometry.array) > 0]
        for row, own in areas.groupby(areas["name"].map(score.same).map(row_of).to_numpy()):
            name = int(row)
            own_fold = strip_of(gazetteer, name, folds) if corpus == DRAWN_CITY else fold
            outlines = [space.project_shape(shape).buffer(0) for shape in own.geometry.make_valid()]
            yield Outlined(
                corpus, own_fold, is_drawn, gazetteer.estimator.by_pool[0], gazetteer.claims_of(name), outlines
            )


def fit(examples: Collection[Outlined]) -> FootprintModel:
    """Return the model whose footprints overlap the outlines most, and that expects the overlap that they have."""
    edge = FootprintModel(_fit_edge(list(examples)), (0, 0, 0, 0))
    places, overlaps = zip(*measured(examples, edge), strict=True)
    x, y = np.array([[*place.evidence, 1] for place in places]), np.array(overlaps)
    return replace(edge, overlap=tuple(optimize.least_squares(lambda b: special.expit(x @ b) - y, np.zeros(4)).x))


def measured(examples: Collection[Outlined], model: FootprintModel) -> Iterator[tuple[Place, float]]:
    """Yield each place that a model draws, and its overlap with the outline that fits it best."""
    estimators = {own: replace(own, model=model) for own in {example.estimator for example in examples}}
    for example in examples:
        if place := estimators[example.estimator].place(*example.support):
            overlaps = ((place.outer & own).area / (place.outer | own).area for own in example.outlines)
            yield place, max(overlaps)


def _weights(examples: Sequence[Outlined]) -> Floats:
    """A city counts by the root of its names, and residents' drawings as much as all the published lines."""
    table = pd.DataFrame([(own.corpus, own.is_drawn) for own in examples], columns=["corpus", "is_drawn"])
    weights = table.groupby(["corpus", "is_drawn"])["corpus"].transform("size").clip(lower=15) ** -0.5
    return np.asarray(weights / weights.groupby(table["is_drawn"]).transform("sum") / table["is_drawn"].nunique())


def _fit_edge(examples: Sequence[Outlined]) -> tuple[float, ...]:
    """Maximise the mean intersection over union, with each edge softened so that it has a gradient."""
    rows, is_inside, areas, weights = [], [], [], []
    for example, weight in zip(examples, _weights(examples), strict=True):
        if (local := example.estimator.local_claims(*example.support)) is None:
            continue
        features = local.features().reshape(4, -1).T
        near = np.flatnonzero(features[:, 1] < _MAX_SQUARED_DISTANCE)
        sample = np.random.default_rng(0).permutation(near)[:_NODES]
        x = np.column_stack([features[sample], np.ones(len(sample))])
        inside = np.array([shapely.contains_xy(own, *local.grid.nodes[sample].T) for own in example.outlines])
        area = shapely.area(example.outlines) / local.grid.cell_m**2 * len(sample) / len(near)
        area, guess = np.maximum(area, inside.sum(axis=1)), x @ _FIRST_GUESS > 0
        shared = (inside & guess).sum(axis=1)
        best = np.argmax(shared / (area + guess.sum() - shared))
        rows.append(x)
        is_inside.append(inside[best])
        areas.append(area[best])
        weights.append(weight)
    name = np.repeat(np.arange(len(rows)), list(map(len, rows)))
    x, y, weight = np.vstack(rows), np.concatenate(is_inside), np.array(weights)

    def loss(edge: Floats) -> tuple[float, Floats]:
        soft = special.expit(_SHARPNESS * x @ edge)
        intersection = np.bincount(name, soft * y)
        union = np.bincount(name, soft) + areas - intersection
        slope = np.where(y, (weight / union)[name], -(weight * intersection / union**2)[name])
        penalised = np.append(edge[:-1], 0)
        gradient = 2 * _RIDGE * penalised - _SHARPNESS * x.T @ (slope * soft * (1 - soft))
        return _RIDGE * penalised @ penalised - weight @ (intersection / union), gradient

    return tuple(optimize.minimize(loss, _FIRST_GUESS, jac=True, method="L-BFGS-B").x)
