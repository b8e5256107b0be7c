"""Sends the partitions of text and shards of terms to a Dask cluster."""

import pickle
import warnings
from collections import deque
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from functools import partial
from importlib.util import find_spec
from typing import Any

from geotext import parallel
from geotext.errors import ClusterError
from geotext.workspace.result_store import code_version

_PATIENCE_S = 30
_TASKS_PER_THREAD = 3
_BYTES_PER_THREAD = 100_000_000  # past this, as with the commonest words, each has one task at a time


@contextmanager
def connected(address: str) -> Iterator[None]:
    """Return a context in which analyses use a cluster. Workers need geotext, but none of the client's files."""
    if find_spec("distributed") is None:
        raise ClusterError("A cluster needs the extra named dask: pip install '.[dask]' in geotext's folder.")
    from distributed import Client

    with ExitStack() as stack:
        try:
            client = stack.enter_context(Client(address, timeout=_PATIENCE_S, set_as_default=False))
        except (OSError, ValueError) as error:
            raise ClusterError(f"No Dask scheduler answers at {address} ({error}).") from None
        try:
            client.wait_for_workers(1, timeout=_PATIENCE_S)
        except TimeoutError:
            raise ClusterError(f"The scheduler at {address} has no workers. Start one: dask worker {address}") from None
        stack.enter_context(parallel.using(partial(_run, client)))
        yield


def _run(client: Any, function: Callable[..., Any], calls: Iterator[tuple[Any, ...]]) -> Iterator[Any]:
    """Yield each call's result from the cluster, in order. Only a few are submitted at a time, to spare memory."""
    from distributed import KilledWorker
    from distributed.client import FutureCancelledError

    def submit(called: Any, arguments: bytes) -> Any:
        with warnings.catch_warnings(action="ignore"):  # of large tasks; but scattered data would die with its worker
            return client.submit(_checked, code_version(), called, arguments, pure=False)

    def result(future: Any) -> Any:
        while True:
            with suppress(TimeoutError):
                return future.result(_PATIENCE_S)
            with suppress(TimeoutError):
                client.wait_for_workers(1, timeout=_PATIENCE_S)
                continue
            raise ClusterError("The cluster has lost all its workers. Nothing was changed.")

    try:
        shared = submit(_same, pickle.dumps((function,)))  # sent once, since it may hold a vocabulary
        threads, running, sizes = max(sum(client.nthreads().values()), 1), deque[Any](), deque[int]()
        for arguments in map(pickle.dumps, calls):
            running.append(submit(shared, arguments))
            sizes.append(len(arguments))
            del arguments
            while len(running) >= threads * (1 if sum(sizes) > threads * _BYTES_PER_THREAD else _TASKS_PER_THREAD):
                sizes.popleft()
                yield result(running.popleft())
        while running:
            yield result(running.popleft())
    except (KilledWorker, FutureCancelledError, OSError, ImportError) as error:
        raise ClusterError(f"The cluster failed ({error}). Check its workers' logs. Nothing was changed.") from None


def _checked(version: str, function: Callable[..., Any], arguments: bytes) -> Any:
    if version != code_version():
        raise ClusterError("A worker has another version of geotext. Install the same one everywhere.")
    return function(*pickle.loads(arguments))


def _same(value: Any) -> Any:
    return value
