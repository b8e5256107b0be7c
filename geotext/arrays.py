"""Array types, and the decorator of every numba kernel."""

from collections.abc import Callable
from typing import Any, TypeVar, cast

import numba
import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.floating[Any]]
Ints = NDArray[np.integer[Any]]
Bools = NDArray[np.bool_]

_Function = TypeVar("_Function", bound=Callable[..., Any])


def kernel(function: _Function) -> _Function:
    """Compile on first use and keep the result on disk.

    Kernels release the GIL and threads share them out. numba's own parallel mode aborts the process when two
    dashboard sessions enter it at once, unless an extra threading library is installed.
    """
    compiler = numba.njit(cache=True, nogil=True, error_model="numpy")
    return cast(_Function, compiler(function))


def to_indptr(lengths: Ints) -> Ints:
    """Where each run starts, and where the last one ends, when runs of these lengths lie end to end."""
    return np.concatenate([[0], np.cumsum(lengths, dtype=np.int64)])


def row_ids(indptr: Ints) -> Ints:
    """The run that each item belongs to: the inverse of `to_indptr`."""
    return np.repeat(np.arange(len(indptr) - 1, dtype=np.int32), np.diff(indptr))


def weighted_quantile(values: Floats, weights: Floats, share: float = 0.5) -> float:
    order = np.argsort(values)
    cumulative = np.cumsum(weights[order])
    return float(values[order[np.searchsorted(cumulative, cumulative[-1] * share)]])
