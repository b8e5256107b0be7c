"""Reads Parquet, having made sure that it does not expand past the limits."""

import io
from collections.abc import Iterator
from typing import IO

import geopandas as gpd
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from geotext.corpus import limits
from geotext.result_tables import arrow_file

_BATCH_BYTES = 16_000_000
_MEASURED_ROWS = 20_000


def read(name: str, data: bytes) -> pd.DataFrame:
    """Return a file's table, as a GeoDataFrame if it is GeoParquet."""
    file = open_checked(name, io.BytesIO(data))
    if has_geometry(file):
        types = {"types_mapper": pd.ArrowDtype}
        return gpd.read_parquet(arrow_file(data), to_pandas_kwargs=types, page_checksum_verification=True)
    return _to_frame(file.read())


def batches(file: pq.ParquetFile) -> Iterator[pd.DataFrame]:
    """Yield a file's rows, some at a time."""
    rows = file.metadata.num_rows * _BATCH_BYTES // max(_stated_bytes(file), 1)
    return map(_to_frame, file.iter_batches(min(max(rows, 1), 100_000)))


def has_geometry(file: pq.ParquetFile) -> bool:
    """Return whether a file is GeoParquet."""
    return b"geo" in (file.schema_arrow.metadata or {})


def open_checked(name: str, stream: IO[bytes]) -> pq.ParquetFile:
    """Return an open file, or raise InputError if it holds too much."""
    packed = stream.seek(0, io.SEEK_END)
    options = {"page_checksum_verification": True, "buffer_size": 1_000_000, "pre_buffer": False}
    file = pq.ParquetFile(stream, **options)
    limits.check_shape(name, file.metadata.num_rows, file.metadata.num_columns)
    limits.check_bytes(name, _stated_bytes(file), packed)
    # The size that a file states counts a text once, though its dictionary may repeat it a million times.
    size = sum(file.metadata.num_rows * (column.length or 0) for column in file.schema)
    limits.check_bytes(name, size, packed)
    texts = [column.path for column in file.schema if column.physical_type == "BYTE_ARRAY"]
    for number in range(file.num_row_groups if texts else 0):
        group = file.metadata.row_group(number)
        chunks = map(group.column, range(group.num_columns))
        # These cannot be read as dictionaries, and are expanded a few rows at a time.
        deltas = {own.path_in_schema for own in chunks if any("DELTA" in encoding for encoding in own.encodings)}
        by_dictionary = [path for path in texts if path not in deltas]
        unexpanded = pq.ParquetFile(stream, metadata=file.metadata, read_dictionary=by_dictionary, **options)
        rows = _MEASURED_ROWS if by_dictionary == texts else 100
        for batch in unexpanded.iter_batches(rows, row_groups=[number], columns=texts):
            size += sum(map(_expanded_bytes, batch.columns))
            limits.check_bytes(name, size, packed)
    return file


def _stated_bytes(file: pq.ParquetFile) -> int:
    return sum(file.metadata.row_group(number).total_byte_size for number in range(file.num_row_groups))


def _expanded_bytes(cells: pa.Array) -> int:
    if isinstance(cells, pa.DictionaryArray):
        return int(pc.sum(pc.binary_length(cells.dictionary).take(cells.indices)).as_py() or 0)
    if isinstance(cells, pa.StructArray):
        return sum(map(_expanded_bytes, cells.flatten()))
    return _expanded_bytes(cells.values) if pa.types.is_nested(cells.type) else int(cells.nbytes)


def _to_frame(table: pa.Table | pa.RecordBatch) -> pd.DataFrame:
    """Arrow types, because numpy's would round a column of large ids that has a gap."""
    fields = [own.with_type(pa.large_string()) if own.type == pa.string_view() else own for own in table.schema]
    return table.cast(pa.schema(fields)).to_pandas(types_mapper=pd.ArrowDtype, ignore_metadata=True)
