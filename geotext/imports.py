"""Imports slow libraries a little faster."""

import gc
from collections.abc import Iterator
from contextlib import contextmanager


@contextmanager
def without_garbage_collection() -> Iterator[None]:
    """Pause the collector, which would go through the growing heap again and again, and then exempt what was made."""
    gc.disable()
    try:
        yield
    finally:
        gc.freeze()
        gc.enable()
