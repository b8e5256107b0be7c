"""The one job runner: long work goes on behind the page, is shared by all who ask for it, and can be stopped."""

import threading
from collections.abc import Callable, Hashable
from concurrent.futures import CancelledError, Future
from typing import Any

from geotext.progress import listening
from geotext.service.access import Access, Role

_running: dict[Hashable, Job[Any]] = {}
_lock = threading.Lock()


class Job[Result]:
    """`step` and `done` say how far it is. `future` gives the result, or raises what the work raised."""

    def __init__(self) -> None:
        self.future: Future[Result] = Future()
        self.step = ""
        self.done = 0.0
        self._stopping = False

    def cancel(self, access: Access) -> None:
        """Stop the work at its next report of progress, after which `future` raises CancelledError."""
        access.require(Role.OWNER, "stop work that others may be waiting for")
        self._stopping = True

    def _on_progress(self, step: str | None, done: float) -> None:
        if self._stopping:
            raise CancelledError
        self.step, self.done = step or self.step, done

    def _run(self, key: Hashable, work: Callable[[], Result]) -> None:
        try:
            try:
                with listening(self._on_progress):
                    result = work()
            finally:
                with _lock:
                    del _running[key]
            self.future.set_result(result)
        except BaseException as error:
            self.future.set_exception(error)


def start[Result](key: Hashable, work: Callable[[], Result]) -> Job[Result]:
    """Return the running job of this key, or a new one."""
    with _lock:
        if key not in _running:
            _running[key] = job = Job[Result]()
            threading.Thread(target=job._run, args=(key, work), daemon=True).start()
        return _running[key]
