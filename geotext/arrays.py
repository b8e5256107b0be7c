"""Array types, the decorator of every numba kernel, and small array functions."""

from collections.abc import Callable
from itertools import pairwise
from typing import Any, cast

import numba
import numpy as np
from numpy.typing import NDArray
from scipy import sparse

Floats = NDArray[np.floating[Any]]
Ints = NDArray[np.integer[Any]]
Bools = NDArray[np.bool_]


def kernel[Function: Callable[..., Any]](function: Function) -> Function:
    """Return the function compiled by numba on first use, with the compiled code cached on disk.

    Kernels release the GIL and threads share them out. numba's own parallel mode aborts the process when two
    dashboard sessions enter it at once, unless an extra threading library is installed.
    """
    compiler = numba.njit(cache=True, nogil=True, error_model="numpy")
    return cast(Function, compiler(function))


def to_indptr(lengths: Ints) -> Ints:
    """Return the offsets of consecutive rows of these lengths, like a CSR matrix's `indptr`."""
    return np.concatenate([[0], np.cumsum(lengths, dtype=np.int64)])


def row_ids(indptr: Ints) -> Ints:
    """Return the row that each item belongs to, given the rows' offsets."""
    return np.repeat(np.arange(len(indptr) - 1, dtype=np.int32), np.diff(indptr))


def expand_ranges(starts: Ints, lengths: Ints) -> tuple[Ints, Ints]:
    """Return, for each number in some ranges, its range and the number itself.

    >>> expand_ranges(np.array([7, 0, 2]), np.array([2, 0, 1]))[1].tolist()
    [7, 8, 2]
    """
    indptr = to_indptr(lengths)
    row = row_ids(indptr)
    return row, (starts - indptr[:-1])[row] + np.arange(len(row))


def rows_of(matrix: sparse.csr_array, rows: slice) -> tuple[Ints, Ints]:
    """Return the `indptr` and `indices` of some consecutive rows of a sparse matrix."""
    indptr = matrix.indptr[rows.start : rows.stop + 1].astype(np.int64)
    return indptr - indptr[0], matrix.indices[indptr[0] : indptr[-1]].astype(np.int32, copy=False)


def values_of(matrix: sparse.csr_array, rows: slice) -> NDArray[Any]:
    """Return the values that go with `rows_of`."""
    return np.asarray(matrix.data[matrix.indptr[rows.start] : matrix.indptr[rows.stop]])


@kernel
def count_by(group: Ints, marks: Bools, groups: int) -> Ints:
    """Return how many items of each group are marked. Unlike `np.bincount`, it makes no wider copy of its input."""
    counts = np.zeros(groups, np.int32)
    for item in range(len(group)):
        counts[group[item]] += marks[item]
    return counts


def renumber_by_size(labels: Ints) -> Ints:
    """Return labels from 0 up, numbered again so that the commonest is 0. Those of equal size keep their order."""
    by_size = np.argsort(-np.bincount(labels), kind="stable")
    return np.asarray(np.argsort(by_size)[labels], np.int32)


def weighted_quantile(values: Floats, weights: Floats, share: float = 0.5) -> float:
    """Return the least value that has `share` of the weight at or below it: by default, the weighted median.

    If there is no weight at all, or `share` is not positive, that is the least of the values.

    >>> weighted_quantile(np.array([1.0, 2.0, 9.0]), np.array([1.0, 1.0, 3.0]))
    9.0
    """
    order = np.argsort(values)
    below = np.cumsum(weights[order], dtype=float)
    if share <= 0 or not below[-1]:
        return float(values.min())
    return float(values[order[np.searchsorted(below / below[-1], share)]])


def shards(costs: Ints | Floats, budget: float) -> list[slice]:
    """Return consecutive slices of items that cost about `budget` each; one empty slice if there are no items."""
    spent = np.cumsum(costs[:-1], dtype=float)
    starts = np.unique(np.searchsorted(spent, budget * np.arange(1, spent.max(initial=0) // budget + 1))) + 1
    return [slice(start, stop) for start, stop in pairwise([0, *starts.tolist(), len(costs)])]
