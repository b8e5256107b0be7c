"""Runs one function over partitions of text or shards of terms: in threads, or on a cluster."""

import os
import threading
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import CancelledError, Future, ThreadPoolExecutor, wait
from contextlib import ExitStack, contextmanager
from contextvars import ContextVar, copy_context
from typing import Any

from threadpoolctl import threadpool_limits

from geotext import paging
from geotext.progress import listening, report

# A cluster takes a function and the arguments of each call, and yields the results in order.
Cluster = Callable[[Callable[..., Any], Iterator[tuple[Any, ...]]], Iterator[Any]]
_cluster: ContextVar[Cluster | None] = ContextVar("cluster", default=None)
_POLL_S = 0.1
_MAX_RELEASES = 100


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
    return list(_in_threads(function, parts, len(parts)))


@contextmanager
def meanwhile[Result](work: Callable[[], Result]) -> Iterator[Future[Result]]:
    """Do some work in another thread during the block, which waits for it at its end.

    The work reports no progress. It stops at its next step if the block fails or is cancelled.
    """
    has_failed = threading.Event()

    def stop_if_failed(*_: object) -> None:
        if has_failed.is_set():
            raise CancelledError

    def run() -> Result:
        with listening(stop_if_failed):
            return work()

    with ThreadPoolExecutor(1) as pool:
        try:
            yield (future := pool.submit(copy_context().run, run))
            while not wait([future], _POLL_S).done:
                report()
        except BaseException:
            has_failed.set()
            raise


def map_lazily[Part, Result](function: Callable[[Part], Result], parts: Sequence[Part]) -> Iterator[Result]:
    """Yield the results of `map_parts`, while holding only a few of them, and little of any mapped file."""
    return _releasing(_in_threads(function, parts, 2 * workers()), len(parts))


def distribute_lazily[Result, Part](
    function: Callable[..., Result], parts: Sequence[Part], arguments: Callable[[Part], tuple[Any, ...]]
) -> Iterator[Result]:
    """Yield `function(*arguments(part))` for each part, computed on the cluster if there is one, else in threads.

    Only `function` and each part's arguments are sent to the cluster.
    """
    cluster = _cluster.get()
    if cluster is not None and len(parts) > 1:
        return _releasing(_reporting(cluster(function, map(arguments, parts)), len(parts)), len(parts))
    return map_lazily(lambda part: function(*arguments(part)), parts)


def distribute[Result, Part](
    function: Callable[..., Result], parts: Sequence[Part], arguments: Callable[[Part], tuple[Any, ...]]
) -> list[Result]:
    """Return the results of `distribute_lazily` as a list."""
    return list(distribute_lazily(function, parts, arguments))


@contextmanager
def using(cluster: Cluster) -> Iterator[None]:
    """Make `distribute` use this cluster within the block."""
    token = _cluster.set(cluster)
    try:
        yield
    finally:
        _cluster.reset(token)


class _OneBlasThread:
    """Keeps BLAS to one thread while any thread is within the block.

    On the short vectors of an optimiser, its threads mostly wait for one another, and for seconds if a core is busy.
    """

    def __init__(self) -> None:
        self._lock, self._inside, self._limit = threading.Lock(), 0, ExitStack()

    def __enter__(self) -> None:
        with self._lock:
            if not self._inside:
                self._limit.enter_context(threadpool_limits(1, "blas"))
            self._inside += 1

    def __exit__(self, *_: object) -> None:
        with self._lock:
            self._inside -= 1
            if not self._inside:
                self._limit.close()


one_blas_thread = _OneBlasThread()


def _in_threads[Part, Result](
    function: Callable[[Part], Result], parts: Sequence[Part], ahead: int
) -> Iterator[Result]:
    if len(parts) <= 1:
        yield from map(function, parts)
        return
    pool = ThreadPoolExecutor(workers())
    try:
        yield from _reporting(pool.map(function, parts, buffersize=ahead), len(parts))
    finally:
        pool.shutdown(cancel_futures=True)


def _reporting[Result](results: Iterator[Result], count: int) -> Iterator[Result]:
    for done, result in enumerate(results, 1):
        yield result
        report(done=done / count)


def _releasing[Result](results: Iterator[Result], count: int) -> Iterator[Result]:
    """Release only so often, since each part may read all through a mapped array, such as that of the positions."""
    for done, result in enumerate(results, 1):
        yield result
        if count > 1 and done % (count // _MAX_RELEASES + 1) == 0:
            paging.release()
