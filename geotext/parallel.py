"""Runs one function over partitions of text or shards of terms."""

import os
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from itertools import pairwise
from typing import TypeVar

import numpy as np

from geotext.arrays import Floats, Ints
from geotext.progress import report

_Part = TypeVar("_Part")
_Result = TypeVar("_Result")


def map_parts(function: Callable[[_Part], _Result], parts: Sequence[_Part]) -> list[_Result]:
    """The results in the parts' order. Parts never depend on the number of workers, so neither does the output."""
    if len(parts) == 1:
        return [function(parts[0])]
    pool = ThreadPoolExecutor(int(os.environ.get("GEOTEXT_WORKERS") or os.cpu_count() or 1))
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
