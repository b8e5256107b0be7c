"""Reads a large CSV, JSON Lines or Parquet file in batches. Other formats have to be read whole."""

import gzip
import hashlib
import io
import json
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from dataclasses import replace
from functools import partial
from itertools import islice
from pathlib import Path, PurePosixPath
from typing import IO, cast

import pandas as pd
import pyarrow.parquet as pq

from geotext.corpus import delimited, formats, header_detection, json_files, limits, parquet_files, tables
from geotext.corpus.batched import BatchedTable
from geotext.corpus.options import ReadOptions, Source, Upload
from geotext.progress import report

LARGE_BYTES = 64_000_000
_USUAL_PACKING = 4
_HEAD_BYTES = 1_000_000
_JSON_LINES = (".jsonl", ".ndjson", ".json", ".geojsonl")
type _Opener = Callable[[], IO[bytes]]


def read(source: Source, options: ReadOptions) -> tuple[str, BatchedTable] | None:
    """Return a file's name and table, or None if it is small, or in a format that cannot be read in batches."""
    if isinstance(source, pd.DataFrame):
        return None
    file_name = tables.source_name(source)
    name, (open_file, size) = file_name.removesuffix(".gz"), _locate(source)
    is_packed = name != file_name or PurePosixPath(name).suffix.lower() in tables.PARQUET
    if size * (_USUAL_PACKING if is_packed else 1) <= LARGE_BYTES:
        return None
    limits.check_bytes(file_name, size)
    with tables.explaining_damage(file_name), open_file() as file:
        open_content = open_file
        if file.read(2) == b"\x1f\x8b":
            open_content = partial(_unpacked, open_file)
            with open_content() as content:  # seeking measures it without holding it
                limits.check_bytes(file_name, content.seek(limits.unpacked_limit(size) + 1), size)
        table = _read(name, open_content, options)
        if table is None or table.sample.empty:
            return None
        file.seek(0)
        table.sample.attrs[tables.INPUTS] = [
            (file_name, hashlib.file_digest(cast(io.BytesIO, file), "sha256").hexdigest())
        ]
    return name, table


def _locate(source: str | Path | Upload) -> tuple[_Opener, int]:
    """Return a function that opens a source, and its size. One that is missing is left for `tables` to explain."""
    if isinstance(source, Upload):
        return partial(io.BytesIO, source.data), len(source.data)
    path, size = Path(source).expanduser(), 0
    with suppress(OSError):
        size = path.stat().st_size
    return lambda: path.open("rb"), size


def _unpacked(open_file: _Opener) -> IO[bytes]:
    content = gzip.GzipFile(fileobj=(file := open_file()))
    content.myfileobj = cast(io.FileIO, file)  # which it then closes with itself
    return cast(IO[bytes], content)


def _read(name: str, open_content: _Opener, options: ReadOptions) -> BatchedTable | None:
    suffix = PurePosixPath(name).suffix.lower()
    with open_content() as content:
        head = content.read(_HEAD_BYTES)
        if suffix in tables.PARQUET:
            if parquet_files.has_geometry(pq.ParquetFile(content)):
                return None
            batches = parquet_files.batches(parquet_files.open_checked(name, content))
            return BatchedTable.spooled(_numbered(name, map(tables.as_text, batches)))
    if head.startswith((b"PK", b"\x1f\x8b")) or formats.gdal_suffix(head):
        return None
    formats.refuse_others(name, head)
    is_json_lines = suffix in _JSON_LINES and _is_json_lines(head)
    is_delimited = suffix in (*delimited.TABLE_SUFFIXES, *delimited.LINE_SUFFIXES) and not formats.is_json(head)
    if not (is_json_lines or is_delimited):
        return None
    encoding = options.encoding or _encoding(name, open_content, head)
    if is_json_lines:
        with delimited.decoding(name, open_content, encoding) as lines:
            return BatchedTable.spooled(_numbered(name, json_files.batches(name, lines(), options)))
    options = replace(options, encoding=encoding)
    table = BatchedTable.spooled(_reported(delimited.batches(name, open_content, options)))
    return replace(table, sample=header_detection.without_unused_columns(table.sample))


def _is_json_lines(head: bytes) -> bool:
    first, _, rest = head.lstrip().partition(b"\n")
    with suppress(ValueError, RecursionError):
        return bool(rest.strip()) and isinstance(json.loads(first.decode("utf-8-sig", "replace")), dict)
    return False


def _encoding(name: str, open_content: _Opener, head: bytes) -> str:
    """Plain ASCII says nothing of the encoding, and the first accent may be far into the file."""
    with open_content() as content:
        blocks = iter(lambda: content.read(_HEAD_BYTES) + content.readline(_HEAD_BYTES), b"")
        evidence = b"".join(islice((block for block in blocks if not block.isascii()), 8))
    return delimited.encoding_of(name, evidence or head)


def _numbered(name: str, frames: Iterable[pd.DataFrame]) -> Iterator[pd.DataFrame]:
    """Number the records from 1, and hold them all together to the limits."""
    count, columns = 0, set[str]()
    for frame in _reported(frames):
        columns |= set(frame)
        limits.check_shape(name, count + len(frame), len(columns))
        yield frame.set_axis(pd.RangeIndex(count + 1, (count := count + len(frame)) + 1))


def _reported(frames: Iterable[pd.DataFrame]) -> Iterator[pd.DataFrame]:
    for frame in frames:
        report()  # where a stop takes effect
        yield frame
