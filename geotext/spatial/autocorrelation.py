"""Moran's I of many variables at once, with a permutation test."""

import numpy as np
import pandas as pd
from scipy import sparse

from geotext.arrays import Floats, Ints, kernel
from geotext.parallel import map_parts

PERMUTATIONS = 999
_BLOCK = 128


def moran(values: Floats, neighbours: sparse.csr_array, *, permutations: int = PERMUTATIONS) -> pd.DataFrame:
    """Return `moran_i` and a one-sided `p_value` for clustering, for each column of `values`, whose rows are places.

    I = n / S0 * sum(w_ij z_i z_j) / sum(z_i ** 2), with each place's weights scaled to add up to one. A variable that
    does not vary has no I, and a p of 1. All variables meet the same permutations.
    """
    rows = neighbours.multiply(1 / np.maximum(neighbours.sum(axis=1), 1e-300)[:, None])
    pairs = sparse.triu(rows + rows.T, 1).tocoo()
    random = np.random.default_rng(0)
    orders = np.array([np.arange(len(values)), *(random.permutation(len(values)) for _ in range(permutations))])
    z = values - values.mean(axis=0)

    def run(first: int) -> Floats:
        block = np.ascontiguousarray(z[:, first : first + _BLOCK], np.float64)
        return _cross_products(block, pairs.row.astype(np.int64), pairs.col.astype(np.int64), pairs.data, orders)

    products = np.hstack(map_parts(run, range(0, max(z.shape[1], 1), _BLOCK)))
    with np.errstate(invalid="ignore", divide="ignore"):
        index = np.where(np.ptp(values, axis=0) > 1e-12, len(z) / rows.sum() * products / (z**2).sum(axis=0), np.nan)
    observed = index[0]
    as_large = ~(index < observed - 1e-12)  # negated, so that NaN counts as being as large
    return pd.DataFrame({"moran_i": observed, "p_value": as_large.mean(axis=0)})


@kernel
def _cross_products(z: Floats, first: Ints, second: Ints, weights: Floats, orders: Ints) -> Floats:
    """Return sum(w_ij z_i z_j) for each order of the places (row) and each variable (column)."""
    sums = np.zeros((len(orders), z.shape[1]))
    for turn, order in enumerate(orders):
        total = sums[turn]
        for pair in range(len(weights)):
            a, b = z[order[first[pair]]], z[order[second[pair]]]
            weight = weights[pair]
            for k in range(len(total)):
                total[k] += weight * a[k] * b[k]
    return sums
