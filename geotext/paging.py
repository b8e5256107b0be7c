"""Arrays and tables that move to a temporary file once they are large, and are then mapped into memory."""

import mmap
import tempfile
import threading
import weakref
from collections.abc import Callable, Iterable, Iterator
from itertools import chain
from typing import IO, Any, cast

import numpy as np
import pandas as pd
import pyarrow as pa
from numpy.typing import DTypeLike, NDArray
from scipy import sparse

from geotext.arrays import Bools, Ints, shards, to_indptr
from geotext.errors import WorkspaceError

HELD_BYTES = 32_000_000
HELD_ROWS = 2_000_000
BATCH_ROWS = 500_000
_BLOCK_ENTRIES = 2_000_000
_mappings: weakref.WeakSet[mmap.mmap] = weakref.WeakSet()
_lock = threading.Lock()


def mapped(file: IO[bytes], access: int = mmap.ACCESS_WRITE) -> mmap.mmap:
    """Return a file's bytes, which take up memory only from when they are read until the next `release`."""
    mapping = mmap.mmap(file.fileno(), 0, access=access)
    with _lock:
        _mappings.add(mapping)
    return mapping


def release() -> None:
    """Give back the memory of all that is mapped. Whatever is used again is read again, as a rule from the cache."""
    if hasattr(mmap, "MADV_DONTNEED"):
        with _lock:
            for mapping in _mappings:
                mapping.madvise(mmap.MADV_DONTNEED)


def trim() -> None:
    """`release`, and give back the freed memory that the allocator holds too. This is for after long work."""
    release()
    pa.default_memory_pool().release_unused()


def no_room(error: OSError) -> WorkspaceError:
    """Return the error for a temporary file that could not be written."""
    return WorkspaceError(f"There is no room for temporary files in {tempfile.gettempdir()} ({error}).")


class GrowingArray:
    """A one-dimensional array that is written a piece at a time. With `on_disk`, even a small one is not held."""

    def __init__(self, dtype: DTypeLike, *, on_disk: bool = False) -> None:
        self._dtype, self._held_bytes = np.dtype(dtype), 1 if on_disk else HELD_BYTES
        self._file = tempfile.SpooledTemporaryFile(self._held_bytes)  # noqa: SIM115
        weakref.finalize(self, self._file.close)

    def __len__(self) -> int:
        return self._file.tell() // self._dtype.itemsize

    def extend(self, values: NDArray[Any]) -> None:
        """Add some values at the end."""
        try:
            if values.nbytes > self._held_bytes:
                self._file.rollover()  # or they would first be copied in memory
            self._file.write(np.ascontiguousarray(values, self._dtype).view(np.uint8).data)
            self._file.flush()
        except OSError as error:
            raise no_room(error) from None

    def finish(self) -> NDArray[Any]:
        """Return the array. Nothing more may be added."""
        if self._file.tell() > self._held_bytes:
            return np.frombuffer(mapped(self._file), self._dtype)
        self._file.seek(0)
        return np.frombuffer(bytearray(self._file.read()), self._dtype)


def paged[Array: NDArray[Any]](values: Array) -> Array:
    """Return a one-dimensional array as it is or, if it is large, a copy that is mapped from a temporary file."""
    if values.nbytes <= HELD_BYTES:
        return values
    copy = GrowingArray(values.dtype)
    copy.extend(values)
    release()
    return cast(Array, copy.finish())


def by_batch(function: Callable[..., NDArray[Any]], *arrays: NDArray[Any]) -> NDArray[Any]:
    """Return `function(*arrays)`, which must work row by row. Long arrays go through in batches, to spare memory."""
    if np.size(arrays[0]) <= HELD_ROWS:
        return function(*arrays)
    firsts = range(0, len(arrays[0]), BATCH_ROWS)
    parts = (function(*(array[first : first + BATCH_ROWS] for array in arrays)) for first in firsts)
    result = GrowingArray((head := next(parts)).dtype)
    for part in chain([head], parts):
        result.extend(part.ravel())
        release()
    return result.finish().reshape(-1, *head.shape[1:])


def stack_rows(blocks: Iterable[sparse.csr_array], columns: int, dtype: DTypeLike) -> sparse.csr_array:
    """Return sparse matrices one below another, holding only one of them at a time."""
    indices, values, lengths = GrowingArray(np.int32), GrowingArray(dtype), [np.empty(0, np.int64)]
    for block in blocks:
        indices.extend(block.indices)
        values.extend(block.data)
        lengths.append(np.diff(block.indptr))
        release()
    indptr = to_indptr(np.concatenate(lengths))
    if indptr[-1] < 2**31:
        indptr = indptr.astype(np.int32)  # or scipy would widen the column indices to match
    return sparse.csr_array((values.finish(), indices.finish(), indptr), shape=(len(indptr) - 1, columns))


def row_blocks(matrix: sparse.csr_array) -> list[slice]:
    """Return consecutive slices of a matrix's rows, each small enough to hold."""
    return shards(np.diff(matrix.indptr), _BLOCK_ENTRIES)


def take_rows(matrix: sparse.csr_array, keep: Bools) -> sparse.csr_array:
    """Return the rows that a mask marks, without holding them all."""
    return stack_rows((matrix[rows][keep[rows]] for rows in row_blocks(matrix)), matrix.shape[1], matrix.dtype)


def stack_tables(tables: Iterable[pa.Table]) -> pd.DataFrame:
    """Return one or more tables with the same columns as one DataFrame, whose text and numbers stay in files."""
    tables = iter(tables)
    first = next(tables)
    # Arrow would join the pieces of such a column in memory.
    numbers = {
        field.name: GrowingArray(field.type.to_pandas_dtype(), on_disk=True)
        for field in first.schema
        if _is_plain(field.type)
    }
    written = GrowingArray(np.uint8)
    written.extend(np.frombuffer(first.drop_columns(list(numbers)).schema.serialize(), np.uint8))
    for table in chain([first], tables):
        table = table.cast(first.schema)
        for name, column in numbers.items():
            column.extend(table[name].to_numpy())
        for batch in table.drop_columns(list(numbers)).to_batches():
            written.extend(np.frombuffer(batch.serialize(), np.uint8))
        release()
    others = pa.ipc.open_stream(pa.py_buffer(written.finish())).read_all().to_pandas(split_blocks=True)
    columns = {name: numbers[name].finish() if name in numbers else others[name] for name in first.column_names}
    trim()
    return pd.DataFrame(columns, copy=False)


def _is_plain(kind: pa.DataType) -> bool:
    """Return whether numpy has this type, and a way to mark a missing value in it."""
    return bool(pa.types.is_float64(kind) or (pa.types.is_timestamp(kind) and kind.tz is None))


def take(frame: pd.DataFrame, keep: Bools) -> pd.DataFrame:
    """Return the rows that a mask marks, numbered from 0, without holding the text of a large table."""
    if len(frame) <= HELD_ROWS or not len(frame.columns):
        return frame[keep].reset_index(drop=True)
    masks = np.split(keep, range(BATCH_ROWS, len(keep), BATCH_ROWS))
    return stack_frames(batch[mask] for batch, mask in zip(batches(frame), masks, strict=True))


def batches(frame: pd.DataFrame) -> Iterator[pd.DataFrame]:
    """Yield a table's rows, some at a time, releasing the memory of each batch after its turn."""
    for first in range(0, len(frame), BATCH_ROWS):
        yield frame.iloc[first : first + BATCH_ROWS]
        release()


def stack_frames(frames: Iterable[pd.DataFrame]) -> pd.DataFrame:
    """Return what `stack_tables` does for DataFrames."""
    return stack_tables(pa.Table.from_pandas(frame, preserve_index=False) for frame in frames)


def factorize(strings: pa.ChunkedArray) -> tuple[Ints, pa.Array]:
    """Return a number for each string, from 0 in the order in which they first come, and the distinct strings."""
    encoded = strings.dictionary_encode().chunks
    codes = np.concatenate([np.empty(0, np.int32), *(chunk.indices.to_numpy() for chunk in encoded)])
    release()
    return codes, encoded[-1].dictionary if encoded else pa.array([], strings.type)


def factorize_column(column: pd.Series) -> Ints:
    """Return the numbers of `factorize` for a column of text, without one table of all the strings of a long one."""
    if len(column) <= HELD_ROWS:
        return factorize(pa.chunked_array(column))[0]
    # Equal strings have equal hashes, so each of these groups can be numbered by itself.
    groups = len(column) // HELD_ROWS + 1
    hashes = (pd.util.hash_pandas_object(own, index=False, categorize=False) for own in batches(column))
    group = np.concatenate([(own.to_numpy() % groups).astype(np.uint16) for own in hashes])
    first_row = np.empty(len(column), np.int32)
    for number in range(groups):
        rows = np.flatnonzero(is_in := group == number)
        codes = factorize(pa.chunked_array(column).filter(is_in))[0]
        first_row[rows] = rows[np.unique(codes, return_index=True)[1]][codes]
    is_first = first_row == np.arange(len(column), dtype=np.int32)
    return np.asarray((np.cumsum(is_first, dtype=np.int32) - np.int32(1))[first_row])
