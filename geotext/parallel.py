"""Runs one function over partitions of text or shards of terms: in threads, or on a cluster."""

import os
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from contextvars import ContextVar
from itertools import pairwise
from typing import Any, TypeVar

import numpy as np

from geotext.arrays import Floats, Ints
from geotext.progress import report

_Part = TypeVar("_Part")
_Result = TypeVar("_Result")
# From a function and the arguments of each call to the results, in order.
Cluster = Callable[[Callable[..., Any], Iterator[tuple[Any, ...]]], Iterator[Any]]
_cluster: ContextVar[Cluster | None] = ContextVar("cluster", default=None)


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
    try:
        return _gather(pool.map(function, parts), len(parts))
    finally:
        pool.shutdown(cancel_futures=True)


def distribute(
    function: Callable[..., _Result], parts: Sequence[_Part], arguments: Callable[[_Part], tuple[Any, ...]]
) -> list[_Result]:
    """As `map_parts`, but on the cluster if there is one. Only `function` and each part's `arguments` travel."""
    if (cluster := _cluster.get()) and len(parts) > 1:
        return _gather(cluster(function, map(arguments, parts)), len(parts))
    return map_parts(lambda part: function(*arguments(part)), parts)


@contextmanager
def using(cluster: Cluster) -> Iterator[None]:
    token = _cluster.set(cluster)
    try:
        yield
    finally:
        _cluster.reset(token)


def _gather(results: Iterator[_Result], count: int) -> list[_Result]:
    gathered = []
    for result in results:
        gathered.append(result)
        report(done=len(gathered) / count)
    return gathered


def shards(costs: Ints | Floats, budget: float) -> list[slice]:
    """Consecutive runs of items that cost about `budget` each; one empty run if there are no items."""
    starts = np.flatnonzero(np.diff(np.floor((np.cumsum(costs) - costs).astype(float) / budget))) + 1
    return [slice(a, b) for a, b in pairwise([0, *starts.tolist(), len(costs)])]
