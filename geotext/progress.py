"""Progress reports from long work, and cancelling it."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar

Listener = Callable[[str | None, float], None]
_listener: ContextVar[Listener | None] = ContextVar("listener", default=None)


def report(step: str | None = None, done: float = 0.0) -> None:
    """Announce a new step, or the share done of the current one. A listener cancels the work by raising."""
    if listener := _listener.get():
        listener(step, done)


@contextmanager
def listening(listener: Listener) -> Iterator[None]:
    """Send the progress reports made within the block to this listener."""
    token = _listener.set(listener)
    try:
        yield
    finally:
        _listener.reset(token)
