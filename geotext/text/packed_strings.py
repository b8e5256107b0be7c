"""A vocabulary as a list or, once it has millions of words, packed to spare memory."""

from collections.abc import Iterator, Sequence
from typing import overload

import pandas as pd
import pyarrow as pa

MAX_LISTED = 1_500_000
_READ_AT_ONCE = 100_000


class PackedStrings(Sequence[str]):
    """Strings that stay in an Arrow array, and become Python's only as they are read."""

    def __init__(self, array: pa.Array | pa.ChunkedArray) -> None:
        self.array = array

    def __len__(self) -> int:
        return len(self.array)

    @overload
    def __getitem__(self, index: int) -> str: ...

    @overload
    def __getitem__(self, index: slice) -> list[str]: ...

    def __getitem__(self, index: int | slice) -> str | list[str]:
        found: str | list[str] = (
            self.array[index].to_pylist() if isinstance(index, slice) else self.array[index].as_py()
        )
        return found

    def __iter__(self) -> Iterator[str]:
        for batch in batches(self):
            yield from batch


def batches(strings: Sequence[str]) -> Iterator[Sequence[str]]:
    """Yield the strings some at a time."""
    for first in range(0, len(strings), _READ_AT_ONCE):
        yield strings[first : first + _READ_AT_ONCE]


def from_arrow(array: pa.Array | pa.ChunkedArray) -> Sequence[str]:
    """Return the strings as a list, which is quicker to read, unless there are too many."""
    return PackedStrings(array) if len(array) > MAX_LISTED else array.to_pylist()


def to_series(strings: Sequence[str]) -> pd.Series:
    """Return the strings as a column, without unpacking any."""
    return pd.Series(strings.array if isinstance(strings, PackedStrings) else strings, dtype="str")
