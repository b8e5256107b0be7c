"""A thread-safe store of recently used values."""

import threading
from collections import OrderedDict
from collections.abc import Callable, Hashable
from dataclasses import dataclass, field
from typing import Any, cast


@dataclass
class _Slot:
    lock: threading.Lock = field(default_factory=threading.Lock)
    filled: bool = False
    value: Any = None


class LruCache:
    """Holds the `size` values that were used last. Each is computed once, however many threads ask for it at once."""

    def __init__(self, size: int) -> None:
        self._size = size
        self._slots: OrderedDict[Hashable, _Slot] = OrderedDict()
        self._lock = threading.Lock()

    def get[Value](self, key: Hashable, compute: Callable[[], Value]) -> Value:
        """Return the value of a key, computing it if it is not held."""
        with self._lock:
            slot = self._slots.setdefault(key, _Slot())
            self._slots.move_to_end(key)
            if len(self._slots) > self._size:
                self._slots.popitem(last=False)
        with slot.lock:
            if not slot.filled:
                slot.value = compute()
                slot.filled = True
        return cast(Value, slot.value)
