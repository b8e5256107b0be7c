"""How long work tells whoever runs it where it has got to, and is stopped."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar

Listener = Callable[[str | None, float], None]
_listener: ContextVar[Listener | None] = ContextVar("listener", default=None)


def report(step: str | None = None, done: float = 0.0) -> None:
    """Name a new step, or give the share done of the current one. A listener stops the work by raising."""
    if listener := _listener.get():
        listener(step, done)


@contextmanager
def listening(listener: Listener) -> Iterator[None]:
    token = _listener.set(listener)
    try:
        yield
    finally:
        _listener.reset(token)
