"""A test of association that allows for spatial autocorrelation, by comparing only neighbours."""

import numpy as np
from scipy import sparse, special

from geotext.arrays import Floats, Ints

_SWEEPS = 20


def compact_blocks(points: Floats, size: int) -> Ints:
    """Return a block number for each point, from halving them along their longer side until `size` or fewer are left.

    >>> compact_blocks(np.array([[0.0, 0], [9, 0], [1, 0], [8, 0]]), 2).tolist()
    [0, 1, 0, 1]
    """
    block, pending, count = np.zeros(len(points), int), [np.arange(len(points))], 0
    while pending:
        rows = pending.pop()
        if len(rows) <= size:
            block[rows] = count
            count += 1
            continue
        own = points[rows]
        ordered = rows[np.argsort(own[:, np.ptp(own, axis=0).argmax()], kind="stable")]
        pending += [ordered[len(rows) // 2 :], ordered[: len(rows) // 2]]
    return block


def blocked_test(marks: sparse.csr_array, values: Floats, block: Ints, stratum: Ints) -> tuple[Floats, Floats]:
    """Return the z-score and two-sided p-value of each column of `marks` against `values`. Both have a row per case.

    Two variables that each vary smoothly over a city will correlate by chance. So the values lose the mean of their
    block and of their stratum, and each block gives one covariance. The sum of those is set against the larger of two
    variances: that from permuting the marks within blocks, and the sum of the squared covariances. By the second, a
    few blocks can never make a finding, however strong it is in them.
    """
    residual = _without_means(values, block, stratum)
    cases, sizes = np.arange(len(block)), np.bincount(block)
    covariances = sparse.csr_array((residual, (block, cases))) @ marks
    counts = (sparse.csr_array((np.ones(len(block)), (block, cases))) @ marks).tocoo()
    spread = np.bincount(block, residual**2) / np.maximum(sizes - 1, 1)
    permuted = counts.data * (1 - counts.data / sizes[counts.row]) * spread[counts.row]
    variance = np.maximum(np.bincount(counts.col, permuted, marks.shape[1]), covariances.power(2).sum(axis=0))
    z = np.where(variance > 1e-12, covariances.sum(axis=0) / np.sqrt(np.maximum(variance, 1e-12)), 0)
    return z, 2 * special.ndtr(-np.abs(z))


def _without_means(values: Floats, block: Ints, stratum: Ints) -> Floats:
    """Return what is left of the values after fitting a mean for each stratum and each block."""
    for _ in range(_SWEEPS):
        for group in (stratum, block):
            values = values - (np.bincount(group, values) / np.maximum(np.bincount(group), 1))[group]
    return values
