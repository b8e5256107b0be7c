"""A corpus's text, in blocks that are read only when needed, so that no process has to hold it all."""

import tempfile
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, partial
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from geotext.arrays import Bools, Ints, shards, to_indptr
from geotext.errors import WorkspaceError
from geotext.paging import no_room

BLOCK_BYTES = 250_000  # small, since a few dozen excerpts each cost a block
HELD_BYTES = 100_000_000  # past this much in memory, gathered texts move to a temporary file
PARTITION_BYTES = (1_000_000, 16_000_000)  # the least and the most


def join_fields(texts: pd.DataFrame) -> pd.Series:
    """Return each row's fields as one text, with a line break between those that are not empty."""
    fields = [pa.chunked_array(column).cast(pa.large_string()) for _, column in texts.items()]
    joined = fields[0]
    for other in fields[1:]:
        both = pc.and_(pc.not_equal(joined, ""), pc.not_equal(other, ""))
        joined = pc.binary_join_element_wise(joined, other, pc.if_else(both, "\n", "").cast(pa.large_string()))
    return pd.Series(joined, dtype="str")


@dataclass(frozen=True, eq=False)
class _Block:
    """A run of documents: `read` returns a table of about `size` bytes, of which `rows` are in use."""

    read: Callable[[], pa.Table]
    size: int
    rows: Ints


@dataclass(frozen=True, eq=False)
class Texts:
    """A table of text with a row per document and a column per field, held in memory or in a Parquet file.

    A block that lacks a field is empty there.
    """

    fields: tuple[str, ...]
    blocks: Sequence[_Block]

    @classmethod
    def of(cls, frame: pd.DataFrame) -> Texts:
        """Return a DataFrame's columns as texts held in memory."""
        fields = tuple(map(str, frame))
        columns = [pa.chunked_array(column.astype("str")).cast(pa.large_string()) for _, column in frame.items()]
        table = pa.table(columns, fields)
        sizes = np.sum([pc.binary_length(column).fill_null(0).to_numpy() + 8 for column in columns], axis=0)
        blocks = []
        for rows in shards(sizes, BLOCK_BYTES):
            count = rows.stop - rows.start
            blocks.append(_Block(partial(table.slice, rows.start, count), sizes[rows].sum(), _all_rows(count)))
        return cls(fields, blocks)

    @classmethod
    def from_parquet(cls, file: pa.NativeFile, if_damaged: str) -> Texts:
        """Return texts that are read from a Parquet file when needed, a row group at a time.

        The file is held open, so the texts outlive its removal. If a checksum shows later damage, reading raises a
        WorkspaceError with the message `if_damaged`.
        """
        metadata = pq.read_metadata(file)

        def read(group: int) -> pa.Table:
            try:
                parquet = pq.ParquetFile(file, metadata=metadata, page_checksum_verification=True)
                return parquet.read_row_group(group, use_threads=False)
            except (OSError, pa.ArrowException) as error:
                raise WorkspaceError(f"{if_damaged} ({error})") from None

        blocks = []
        for number in range(metadata.num_row_groups):
            group = metadata.row_group(number)
            blocks.append(_Block(partial(read, number), group.total_byte_size, _all_rows(group.num_rows)))
        return cls(tuple(metadata.schema.names), blocks)

    @classmethod
    def stack(cls, parts: Iterable[Texts]) -> Texts:
        """Return the parts one below another, with the fields of them all."""
        parts = list(parts)
        fields = dict.fromkeys(field for part in parts for field in part.fields)
        return cls(tuple(fields), [block for part in parts for block in part.blocks])

    @classmethod
    def gather(cls, parts: Iterable[Texts]) -> Texts:
        """Return the parts as `stack` does, but move them out of memory as they come, once they are large."""
        spilled, held = [], list[Texts]()
        for part in parts:
            if sum(texts.size for texts in held) > HELD_BYTES:
                spilled.append(cls.stack(held).spilled())
                held = []
            held.append(part)
        return cls.stack([*spilled, *held])

    def __len__(self) -> int:
        return int(self._indptr[-1])

    def __reduce__(self) -> tuple[Any, ...]:
        """Pickle the texts themselves, since an open file cannot be."""
        return Texts.of, (self.frame(),)

    @cached_property
    def _indptr(self) -> Ints:
        return to_indptr(np.array([len(block.rows) for block in self.blocks], np.int64))

    @property
    def size(self) -> int:
        """The approximate number of bytes in the blocks, including rows that are no longer in use."""
        return sum(block.size for block in self.blocks)

    @cached_property
    def _schema(self) -> pa.Schema:
        return pa.schema([(field, pa.large_string()) for field in self.fields])

    def _table(self, block: _Block) -> pa.Table:
        table = block.read()
        if len(table) != len(block.rows):
            table = table.take(block.rows)
        columns = [table[f] if f in table.column_names else pa.repeat("", len(table)) for f in self.fields]
        return pa.table(columns, schema=self._schema)

    def frame(self) -> pd.DataFrame:
        """Return all the texts as a DataFrame."""
        return pa.concat_tables([self._schema.empty_table(), *map(self._table, self.blocks)]).to_pandas()

    def take(self, keep: Bools) -> Texts:
        """Return the documents that a mask marks, without reading any."""
        kept = zip(self.blocks, np.split(keep, self._indptr[1:]), strict=False)
        return replace(self, blocks=[replace(block, rows=block.rows[mask]) for block, mask in kept if mask.any()])

    def rows(self, rows: Ints | slice) -> pd.DataFrame:
        """Return some documents as a DataFrame, in the order asked for and numbered from 0."""
        numbers = np.arange(*rows.indices(len(self))) if isinstance(rows, slice) else _all_rows(len(self))[rows]
        wanted, order = np.unique(numbers, return_inverse=True)
        bounds = np.searchsorted(wanted, self._indptr)
        blocks = [
            replace(self.blocks[n], rows=self.blocks[n].rows[wanted[bounds[n] : bounds[n + 1]] - self._indptr[n]])
            for n in np.flatnonzero(np.diff(bounds)).tolist()
        ]
        frame = replace(self, blocks=blocks).frame()
        return frame if np.array_equal(order, _all_rows(len(frame))) else frame.iloc[order].reset_index(drop=True)

    def partitions(self) -> list[Texts]:
        """Return consecutive runs of documents: enough to keep the workers busy, each small enough to hold."""
        budget = float(np.clip(self.size / 32, *PARTITION_BYTES))
        runs = shards(np.array([block.size for block in self.blocks]), budget)
        return [replace(self, blocks=self.blocks[run]) for run in runs]

    def to_parquet(self, file: Any) -> None:
        """Write the texts to a path or an open file, a row group per block."""
        options = {"use_dictionary": False, "write_statistics": False, "write_page_checksum": True}
        with pq.ParquetWriter(file, self._schema, **options) as writer:
            for block in self.blocks:
                writer.write_table(self._table(block))

    def spilled(self) -> Texts:
        """Return the same texts moved out of memory to a temporary file, which is deleted when they are."""
        try:
            file = tempfile.TemporaryFile()  # noqa: SIM115
            self.to_parquet(file)
        except OSError as error:
            raise no_room(error) from None
        return Texts.from_parquet(pa.PythonFile(file, "r"), "A temporary file cannot be read.")


def _all_rows(count: int) -> Ints:
    return np.arange(count, dtype=np.int32)
