"""Runs one function over partitions of text or shards of terms: in threads, or on a cluster."""

import os
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from contextvars import ContextVar
from itertools import pairwise
from typing import Any

import numpy as np

from geotext.arrays import Floats, Ints
from geotext.progress import report

# A cluster takes a function and the arguments of each call, and yields the results in order.
Cluster = Callable[[Callable[..., Any], Iterator[tuple[Any, ...]]], Iterator[Any]]
_cluster: ContextVar[Cluster | None] = ContextVar("cluster", default=None)


def workers() -> int:
    """Return the number of threads or processes to use: GEOTEXT_WORKERS, or else one per core."""
    return int(os.environ.get("GEOTEXT_WORKERS") or os.cpu_count() or 1)


def in_processes[Result](work: Iterable[Callable[[], Result]], *, alone: bool = False) -> Iterator[Result]:
    """Call each function in a worker process, and yield the results in order as they come.

    This is for long work in pure Python, which threads would not speed up. `alone` keeps it in this process.
    """
    from joblib import Parallel, delayed

    pool = Parallel(1 if alone else workers(), return_as="generator", batch_size=1)
    yield from pool(delayed(task)() for task in work)


def map_parts[Part, Result](function: Callable[[Part], Result], parts: Sequence[Part]) -> list[Result]:
    """Return `function(part)` for each part, in order, computed in threads.

    Parts never depend on the number of workers, so neither does the output.
    """
    if len(parts) == 1:
        return [function(parts[0])]
    pool = ThreadPoolExecutor(workers())
    try:
        return _gather(pool.map(function, parts), len(parts))
    finally:
        pool.shutdown(cancel_futures=True)


def distribute[Result, Part](
    function: Callable[..., Result], parts: Sequence[Part], arguments: Callable[[Part], tuple[Any, ...]]
) -> list[Result]:
    """Return `function(*arguments(part))` for each part, computed on the cluster if there is one, else in threads.

    Only `function` and each part's arguments are sent to the cluster.
    """
    cluster = _cluster.get()
    if cluster is not None and len(parts) > 1:
        return _gather(cluster(function, map(arguments, parts)), len(parts))
    return map_parts(lambda part: function(*arguments(part)), parts)


@contextmanager
def using(cluster: Cluster) -> Iterator[None]:
    """Make `distribute` use this cluster within the block."""
    token = _cluster.set(cluster)
    try:
        yield
    finally:
        _cluster.reset(token)


def _gather[Result](results: Iterator[Result], count: int) -> list[Result]:
    """Return the results as a list, reporting progress after each."""
    gathered = []
    for result in results:
        gathered.append(result)
        report(done=len(gathered) / count)
    return gathered


def shards(costs: Ints | Floats, budget: float) -> list[slice]:
    """Return consecutive slices of items that cost about `budget` each; one empty slice if there are no items."""
    cost_before = (np.cumsum(costs) - costs).astype(float)
    starts = np.flatnonzero(np.diff(np.floor(cost_before / budget))) + 1
    return [slice(start, stop) for start, stop in pairwise([0, *starts.tolist(), len(costs)])]
