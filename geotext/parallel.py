"""Runs one function over partitions of text or shards of terms."""

import os
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from itertools import pairwise
from typing import TypeVar

import numpy as np

from geotext.arrays import Floats, Ints
from geotext.progress import report

_Part = TypeVar("_Part")
_Result = TypeVar("_Result")


def workers() -> int:
    return int(os.environ.get("GEOTEXT_WORKERS") or os.cpu_count() or 1)


def in_processes(work: Iterable[Callable[[], _Result]], *, alone: bool = False) -> Iterator[_Result]:
    """The results in order, as they come. For long work in pure Python, which threads would not speed up."""
    from joblib import Parallel, delayed

    yield from Parallel(1 if alone else workers(), return_as="generator", batch_size=1)(delayed(one)() for one in work)


def map_parts(function: Callable[[_Part], _Result], parts: Sequence[_Part]) -> list[_Result]:
    """The results in the parts' order. Parts never depend on the number of workers, so neither does the output."""
    if len(parts) == 1:
        return [function(parts[0])]
    pool = ThreadPoolExecutor(workers())
    results = []
    try:
        for result in pool.map(function, parts):
            results.append(result)
            report(done=len(results) / len(parts))
    finally:
        pool.shutdown(cancel_futures=True)
    return results


def shards(costs: Ints | Floats, budget: float) -> list[slice]:
    """Consecutive runs of items that cost about `budget` each; one empty run if there are no items."""
    starts = np.flatnonzero(np.diff(np.floor((np.cumsum(costs) - costs).astype(float) / budget))) + 1
    return [slice(a, b) for a, b in pairwise([0, *starts.tolist(), len(costs)])]
