"""The 24 spatial statistics of McKenzie et al. (2018), section 4.1, for many terms at once."""

import zlib
from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np
import pandas as pd
import shapely
from scipy import sparse

from geotext.arrays import Floats, Ints, kernel, rows_of, shards
from geotext.parallel import distribute
from geotext.spatial import pattern_kernels
from geotext.spatial.locality import SHARD_USES
from geotext.spatial.space import Space

EXACT_UP_TO = 1_000
BINS = 10
STEPS_PER_BIN = 10
_MEASURED = (
    "count",
    "standard_distance_m",
    *(f"nn{rank}_{average}_m" for average in ("mean", "median") for rank in (1, 2, 3)),
    "pair_mean_m",
    "pair_median_m",
    "hull_area_m2",
)
_L_BINS = tuple(f"l{number}_m" for number in range(1, BINS + 1))
PREDICTORS = (*_MEASURED[:-1], *_L_BINS, "l_kurtosis", "l_skewness", "hull_area_m2", "hull_density_per_km2")


@dataclass(frozen=True, kw_only=True)
class RipleySettings:
    """Settings for Ripley's L and the other statistics of pairs.

    `bin_m` is the width of L's ten bins, the paper's 500 m. `border` turns on the border correction. A pattern of more
    than `exact_up_to` points is estimated from a sample of as many pairs as that many points have.
    """

    bin_m: float = 500.0
    border: bool = False
    exact_up_to: int = EXACT_UP_TO

    @property
    def radii_m(self) -> Floats:
        """The radii at which L is computed: ten to a bin, from 0."""
        return np.arange(BINS * STEPS_PER_BIN + 1) * (self.bin_m / STEPS_PER_BIN)


PAPER = RipleySettings()


def predictors(
    space: Space,
    members: sparse.csr_array,
    keys: Sequence[str],
    settings: RipleySettings = PAPER,
    *,
    window: shapely.Geometry | None = None,
) -> pd.DataFrame:
    """Return a row of `PREDICTORS` per term. Each row of `members` marks a term's documents; `keys` are seeds.

    L(r) = sqrt(K(r) / pi), where K(r) is the window's area times the share of pairs within r. Its bins are means
    over 500 m, and its kurtosis (3 for a normal curve) and skewness are those of its values from 0 to 5 km.
    A statistic is NaN where a term has too few documents for it.
    """
    measured, curves = measure(space, members, keys, settings, window=window)
    table = pd.DataFrame(measured, columns=_MEASURED).astype({"count": int})
    known = np.isfinite(curves)
    with np.errstate(invalid="ignore", divide="ignore"):
        sums = np.where(known, curves, 0)[:, 1:].reshape(-1, BINS, STEPS_PER_BIN).sum(axis=2)
        counts = known[:, 1:].reshape(-1, BINS, STEPS_PER_BIN).sum(axis=2)
        table[list(_L_BINS)] = sums / counts
        size = known.sum(axis=1)
        centred = np.where(known, curves - (np.nansum(curves, axis=1) / size)[:, None], 0)
        squared = centred * centred
        variance = squared.sum(axis=1) / size
        variance[variance < 1e-12] = np.nan
        table["l_kurtosis"] = (squared * squared).sum(axis=1) / size / variance**2
        table["l_skewness"] = (squared * centred).sum(axis=1) / size / variance**1.5
    table["hull_density_per_km2"] = table["count"] / table["hull_area_m2"].where(table["hull_area_m2"] > 0) * 1e6
    return table[list(PREDICTORS)]


def measure(
    space: Space,
    members: sparse.csr_array,
    keys: Sequence[str],
    settings: RipleySettings = PAPER,
    *,
    window: shapely.Geometry | None = None,
    pairs_only: bool = False,
) -> tuple[Floats, Floats]:
    """Return two arrays with a row per row of `members`: the statistics other than L, and L at `settings.radii_m`.

    With `pairs_only`, the standard distance, nearest neighbours and hull are skipped and left NaN.
    """
    window = space.window if window is None else window
    edge_m = _distance_to_edge_m(space, window) if settings.border else np.empty(0)
    seeds = np.array([zlib.crc32(key.encode()) for key in keys], np.int64)
    budget = settings.exact_up_to * (settings.exact_up_to - 1) // 2

    def arguments(rows: slice) -> tuple[Space, Ints, Floats, Ints]:
        indptr, documents = rows_of(members, rows)
        # One sort puts every term's documents in order from south to north.
        ranks = np.repeat(np.arange(len(indptr) - 1) << 32, np.diff(indptr)) | space.rank_from_south[documents]
        documents = space.south_to_north[np.sort(ranks) & 0xFFFFFFFF]
        return space.of_documents(documents), indptr, edge_m[documents] if settings.border else edge_m, seeds[rows]

    sizes = np.diff(members.indptr).astype(float)
    costs = np.minimum(sizes**2 / 2, budget) + 100 * sizes
    runs = shards(costs, np.clip(costs.sum() / 200, 5e6, 100 * SHARD_USES))
    run = partial(_shard, float(settings.radii_m[1]), budget, pairs_only)
    measured, shares = zip(*distribute(run, runs, arguments), strict=True)
    return np.concatenate(measured), np.sqrt(space.area_m2(window) * np.concatenate(shares) / np.pi)


def _shard(
    step_m: float, budget: int, pairs_only: bool, uses: Space, indptr: Ints, edge_m: Floats, seeds: Ints
) -> tuple[Floats, Floats]:
    points, equal_area_xy = uses.points, uses.equal_area(uses.xy)
    return _measure_patterns(indptr, points, equal_area_xy, edge_m, seeds, uses.radius_m, step_m, budget, pairs_only)


def _distance_to_edge_m(space: Space, window: shapely.Geometry) -> Floats:
    """Return each document's distance from the window's edge."""
    lines = shapely.shortest_line(shapely.points(space.xy), window.boundary)
    return space.distance_m(space.xy, shapely.get_coordinates(lines)[1::2])


@kernel
def _measure_patterns(
    indptr: Ints,
    points: Floats,
    equal_area_xy: Floats,
    edge_m: Floats,
    seeds: Ints,
    radius_m: float,
    step_m: float,
    budget: int,
    pairs_only: bool,
) -> tuple[Floats, Floats]:
    """Return a row per term of the `_MEASURED` statistics, and of the share of pairs within each radius."""
    terms = len(indptr) - 1
    measured = np.full((terms, len(_MEASURED)), np.nan)
    shares = np.full((terms, BINS * STEPS_PER_BIN + 1), np.nan)
    scratch = np.empty(max(budget, len(points)))
    for term in range(terms):
        first, last = indptr[term], indptr[term + 1]
        pattern, xy, n = points[first:last], equal_area_xy[first:last], last - first
        measured[term, 0] = n
        if n == 0:
            continue
        if not pairs_only:
            measured[term, 1] = pattern_kernels.standard_distance(pattern, radius_m)
            measured[term, 10] = pattern_kernels.hull_area(xy)
            nearest = pattern_kernels.neighbours(pattern, radius_m)
            for rank in range(min(3, n - 1)):
                measured[term, 2 + rank] = nearest[rank].sum() / n
                measured[term, 5 + rank] = pattern_kernels.middle_value(nearest[rank], (n - 1) // 2, n // 2)
        if n == 1:
            continue
        mean, median = pattern_kernels.pairs(
            pattern, radius_m, step_m, seeds[term], scratch[: max(budget, n)], shares[term]
        )
        measured[term, 8], measured[term, 9] = mean, median
        if len(edge_m):
            pattern_kernels.border_shares(
                pattern, edge_m[first:last], radius_m, step_m, max(budget, 500 * n), shares[term]
            )
    return measured, shares
