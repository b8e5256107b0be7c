"""Spreads counts at sites over the sites near them, skipping the many that are too far to matter."""

from dataclasses import dataclass

import numpy as np
from scipy import sparse

from geotext.arrays import Floats, Ints, kernel, rows_of

_BLOCK = 32  # sites; shorter runs would cost more to start than they save


@dataclass(frozen=True, eq=False)
class SiteSmoother:
    """A matrix of `weights` between sites, and the runs of columns outside which each row is zero.

    Neighbouring sites have neighbouring numbers, so a row has few runs. Those of row i have the starts and stops
    `runs[indptr[i]:indptr[i + 1]]`.
    """

    weights: Floats
    runs: Ints
    indptr: Ints

    @classmethod
    def of(cls, weights: Floats) -> SiteSmoother:
        """Return the smoother for a square matrix."""
        count = len(weights)
        is_filled = np.logical_or.reduceat(weights != 0, np.arange(0, count, _BLOCK), axis=1)
        row, edge = np.nonzero(np.diff(is_filled, prepend=False, append=False))
        runs = np.minimum(edge * _BLOCK, count).reshape(-1, 2)
        return cls(np.ascontiguousarray(weights, np.float32), runs, np.searchsorted(row[::2], np.arange(count + 1)))

    def smooth(self, counts: sparse.csr_array) -> Floats:
        """Return `counts @ weights`."""
        smoothed = np.zeros(counts.shape, np.float32)
        entries = (*rows_of(counts, slice(0, len(smoothed))), counts.data.astype(np.float32, copy=False))
        _add_rows(*entries, self.weights, self.runs, self.indptr, smoothed)
        return smoothed


@kernel
def _add_rows(
    indptr: Ints, sites: Ints, counts: Floats, weights: Floats, runs: Ints, run_indptr: Ints, smoothed: Floats
) -> None:
    for row in range(len(smoothed)):
        for entry in range(indptr[row], indptr[row + 1]):
            site, count = sites[entry], counts[entry]
            for run in range(run_indptr[site], run_indptr[site + 1]):
                start, stop = runs[run, 0], runs[run, 1]
                total, weight = smoothed[row, start:stop], weights[site, start:stop]
                for column in range(len(total)):
                    total[column] += count * weight[column]
