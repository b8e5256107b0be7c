"""Opens any supported file as a DataFrame of text, with a geometry column if the format has one."""

import datetime as dt
import gzip
import hashlib
import io
import json
import math
import os
import zipfile
import zlib
from collections.abc import Callable, Hashable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from pathlib import Path, PurePosixPath

import geopandas as gpd
import pandas as pd
import pyarrow as pa
import pyogrio
import python_calamine
from pyproj.exceptions import CRSError

from geotext.corpus import delimited, formats, gdal_files, header_detection, json_files, limits, parquet_files
from geotext.corpus.batched import stack
from geotext.corpus.options import Columns, ReadOptions, Source, Upload
from geotext.errors import AmbiguousInputError, InputError

_JSON = {".json", ".jsonl", ".ndjson", ".geojson", ".geojsonl", ".js", ".topojson"}
_WORKBOOKS = {".xlsx", ".xlsm", ".xls", ".ods"}
PARQUET = {".parquet", ".geoparquet", ".pq"}
SUFFIXES = {
    *delimited.TABLE_SUFFIXES,
    ".txt",
    ".kmz",
    ".gz",
    ".zip",
    *formats.GDAL_SUFFIXES,
    *_JSON,
    *_WORKBOOKS,
    *PARQUET,
}
INPUTS = "inputs"  # in the `attrs` of a source's first table: the name and SHA-256 of its file and any sidecars
LAYER, LAYERS = "layer", "layers"  # in a table's `attrs`: the sheet or layer that it is, and all that the file has
_DAMAGED_FILE_ERRORS = (
    EOFError,
    gzip.BadGzipFile,
    zlib.error,
    zipfile.BadZipFile,
    pa.ArrowException,
    python_calamine.CalamineError,
    pyogrio.errors.DataSourceError,
    pyogrio.errors.DataLayerError,
    CRSError,
    OSError,
)
type _Convert = Callable[[pd.DataFrame], pd.DataFrame]


def source_name(source: Source) -> str:
    """Return what messages call a source: its file's name, or "table" for a DataFrame."""
    if isinstance(source, pd.DataFrame):
        return "table"
    if not isinstance(source, Upload | str | os.PathLike):
        raise TypeError(f"Expected a DataFrame, a GeoDataFrame or a path, not {type(source).__name__}.")
    return PurePosixPath(source.name).name if isinstance(source, Upload) else Path(source).name


def read(source: Source, options: ReadOptions, *, may_be_empty: bool = False) -> list[tuple[str, pd.DataFrame]]:
    """Return the name and table of each file in the source: one, unless it is an archive of several.

    The index holds the file's own row numbers: those that a spreadsheet shows, or else the records' from 1.
    """
    name = source_name(source)
    with explaining_damage(name):
        files = {} if isinstance(source, pd.DataFrame) else load(source)
        found = [(name, as_text(source))] if isinstance(source, pd.DataFrame) else list(_open(files, options))
    tables = [(name, _number_from_one(table) if table.index[0] == 0 else table) for name, table in found if len(table)]
    if tables:
        tables[0][1].attrs[INPUTS] = [(file, hashlib.sha256(data).hexdigest()) for file, data in files.items()]
        return tables
    if may_be_empty:
        return found
    raise InputError(f"{name} has no rows.")


@contextmanager
def explaining_damage(name: str) -> Iterator[None]:
    """Return a context in which any library's complaint about a file becomes an InputError."""
    try:
        yield
    except _DAMAGED_FILE_ERRORS as error:
        raise InputError(f"{name} is incomplete or damaged ({error}). Download or save it again.") from None


def read_typed(source: str | Path | Upload, options: ReadOptions) -> pd.DataFrame | None:
    """Return a file's columns in their own types, without any geometry. None if its format is one of plain text."""
    files = load(source)
    name, data = next(iter(files.items()))
    suffix = PurePosixPath(name).suffix.lower()
    if suffix == ".geojson":
        with suppress(ValueError, KeyError, TypeError):
            properties = [feature["properties"] or {} for feature in json.loads(data)["features"]]
            return pd.DataFrame(properties, dtype=object).apply(lambda column: pd.array(column.tolist()))
    if suffix not in (*PARQUET, ".gpkg", ".shp", ".fgb", ".zip"):
        return None
    frame = pd.concat([table for _, table in _open(files, options, convert=lambda frame: frame)], ignore_index=True)
    return pd.DataFrame(frame.select_dtypes(exclude="geometry"))


def _number_from_one(table: pd.DataFrame) -> pd.DataFrame:
    return table.set_axis(pd.RangeIndex(1, len(table) + 1))


def load(source: str | Path | Upload) -> dict[str, bytes]:
    """Return a file's bytes by its name, together with its sidecar files if it is a shapefile."""
    if isinstance(source, Upload):
        limits.check_bytes(source.name, len(source.data))
        return {source_name(source): source.data}
    path = Path(source).expanduser()
    sidecars = [path.with_suffix(s) for s in gdal_files.SIDECARS] if path.suffix.lower() == ".shp" else []
    try:
        limits.check_bytes(path.name, path.stat().st_size)
        return {file.name: file.read_bytes() for file in [path, *filter(Path.exists, sidecars)]}
    except OSError as error:
        raise InputError(f"Cannot open {path}: {error.strerror}.") from None


def _open(
    files: dict[str, bytes], options: ReadOptions, depth: int = 0, convert: _Convert | None = None
) -> Iterator[tuple[str, pd.DataFrame]]:
    """Yield each file's name and table, by its suffix and content. Typed columns become text, or as `convert` says."""
    convert = convert or as_text
    for folder in sorted({folder for name in files if (folder := _geodatabase(name))}):
        parts = {PurePosixPath(name).name: data for name, data in files.items() if _geodatabase(name) == folder}
        yield folder, _read_with_gdal(folder, gdal_files.GEODATABASE, parts, options, convert)
    for name, data in files.items():
        path = PurePosixPath(name)
        suffix = path.suffix.lower()
        if (suffix in gdal_files.SIDECARS and len(files) > 1) or _geodatabase(name):
            continue
        if not data.strip():
            yield name, pd.DataFrame()
        elif suffix in _WORKBOOKS:
            yield name, _read_workbook(name, data, options)
        elif data.startswith((b"\x1f\x8b", b"PK\x03\x04", b"PK\x05\x06")):
            if depth == limits.ARCHIVE_NESTING:
                raise InputError(f"{name} is packed inside two other archives, which is the limit. Unpack it first.")
            yield from _open(_unpack(name, data), options, depth + 1, convert)
        elif suffix == ".gz":  # some browsers unpack a download and keep its name
            yield from _open({str(path.with_suffix("")): data}, options, depth, convert)
        elif suffix in PARQUET:
            yield name, convert(parquet_files.read(name, data))
        elif suffix in formats.GDAL_SUFFIXES:
            yield name, _read_with_gdal(name, suffix, _with_sidecars(path, files), options, convert)
        else:
            yield name, _read_text(name, data, options, convert)


def _geodatabase(member: str) -> str | None:
    """Return the folder of the file geodatabase that an archive's member is a part of, or None."""
    path = PurePosixPath(member)
    return str(path.parent) if path.parent.suffix.lower() == gdal_files.GEODATABASE else None


def _with_sidecars(path: PurePosixPath, files: dict[str, bytes]) -> dict[str, bytes]:
    """Return the bytes of a file and of its sidecar files, by suffix."""
    parts = {}
    for name, data in files.items():
        other = PurePosixPath(name)
        if other.stem == path.stem and other.suffix.lower() in (path.suffix.lower(), *gdal_files.SIDECARS):
            parts[other.suffix.lower()] = data
    return parts


def _unpack(name: str, data: bytes) -> dict[str, bytes]:
    """Return the readable files in a gzip or zip archive, by name."""
    if data.startswith(b"\x1f\x8b"):
        # Seeking measures it without holding it.
        size = gzip.GzipFile(fileobj=io.BytesIO(data)).seek(limits.unpacked_limit(len(data)) + 1)
        limits.check_bytes(name, size, len(data))
        return {name.removesuffix(".gz").removesuffix(".GZ"): gzip.decompress(data)}
    archive = _open_zip(name, data)
    wanted = {
        member: path
        for member in archive.namelist()
        if ((path := PurePosixPath(member)).suffix.lower() in (*SUFFIXES, *gdal_files.SIDECARS) or _geodatabase(member))
        and not any(part.startswith((".", "__MACOSX")) for part in path.parts)
    }
    # Beside real tables, a .txt is a licence or a read-me.
    members = [member for member, path in wanted.items() if path.suffix.lower() != ".txt"] or list(wanted)
    if not members:
        raise InputError(f"{name} holds no file in a format that geotext reads.")
    try:
        return {member: archive.read(member) for member in sorted(members)}
    except RuntimeError as error:
        raise InputError(f"{name} cannot be unpacked ({error}). Unpack it first.") from None


def _open_zip(name: str, data: bytes) -> zipfile.ZipFile:
    archive = zipfile.ZipFile(io.BytesIO(data))
    limits.check_bytes(name, sum(member.file_size for member in archive.infolist()), len(data))
    return archive


def _read_workbook(name: str, data: bytes, options: ReadOptions) -> pd.DataFrame:
    if data.startswith(b"PK"):
        archive = _open_zip(name, data)
        for member in archive.namelist():
            if member.startswith("xl/worksheets/"):
                limits.check_sheet(name, archive.read(member))
    book = python_calamine.CalamineWorkbook.from_filelike(io.BytesIO(data))
    sheets = {}
    for title in book.sheet_names:
        sheet = book.get_sheet_by_name(title, load_merged_cells=False)
        rows = ([_cell(value) for value in row] for row in sheet.to_python())
        # A header row that is given is for the sheet that is read, and may be empty on the others.
        is_meant = options.layer in (None, title) and (options.header_row or 0) <= (sheet.end or (-1,))[0] + 1
        own = options if is_meant else replace(options, header_row=None)
        first_row = sheet.start[0] + 1 if sheet.start else 1
        sheets[title] = header_detection.table(name, rows, own, first_row=first_row)
    return _choose_table(name, sheets, options.layer, "sheet")


def _read_with_gdal(
    name: str, suffix: str, parts: dict[str, bytes], options: ReadOptions, convert: _Convert
) -> pd.DataFrame:
    layers = {title: convert(layer) for title, layer in gdal_files.read_layers(name, suffix, parts, options).items()}
    if suffix == ".kml" and layers:  # its layers are the folders of one collection
        return stack(list(layers.values()))
    return _choose_table(name, layers, options.layer, "layer")


def _read_text(name: str, data: bytes, options: ReadOptions, convert: _Convert) -> pd.DataFrame:
    """Return the table of a file whose suffix does not settle its format."""
    suffix = formats.gdal_suffix(data)
    if suffix not in (None, ".gpkg", ".shp"):
        return _read_with_gdal(name, suffix, {suffix: data}, options, convert)
    formats.refuse_others(name, data)
    if PurePosixPath(name).suffix.lower() not in _JSON and not formats.is_json(data):
        return delimited.read(name, data, options)
    text = delimited.decode(name, data, options.encoding)
    if json_files.is_topojson(text):
        return _read_with_gdal(name, gdal_files.TOPOJSON, {gdal_files.TOPOJSON: text.encode()}, options, convert)
    return json_files.read(name, text, options)


def _choose_table(name: str, tables: dict[str, pd.DataFrame], wanted: str | None, what: str) -> pd.DataFrame:
    """Return the sheet or layer that was asked for, or the only one that looks like data."""
    filled = {title: table for title, table in tables.items() if len(table)}
    likely = [
        title
        for title, table in filled.items()
        if header_detection.has_known_headers(list(table), Columns(), at_least=2)
    ]
    titles = [wanted] if wanted in tables else likely or list(filled)
    if len(titles) > 1 or (wanted is not None and wanted not in tables and len(tables) > 1):
        question = f"{name} has several {what}s: {', '.join(filled)}. Which one is meant?"
        raise AmbiguousInputError(
            question, flags="Name it with --layer.", option="layer", choices={t: t for t in filled}
        )
    if not titles:
        return pd.DataFrame()
    table = tables[titles[0]]
    if len(tables) > 1:
        table.attrs = {LAYER: titles[0], LAYERS: list(filled)}
    return table


def as_text(frame: pd.DataFrame) -> pd.DataFrame:
    """Return typed columns as text, so that one piece of code decides what every format's columns mean."""
    geometry = frame.active_geometry_name if isinstance(frame, gpd.GeoDataFrame) else None
    columns = _named_index_levels(frame) + [(name, column) for name, column in frame.items() if name != geometry]
    names = [name for name, _ in columns]
    if geometry is not None:
        # The shapes are always called "geometry" from here on, and must not displace a column of that name.
        names = ["geometry (file)" if name == "geometry" else name for name in names]
    cells: dict[str, pd.Series] = {}
    for name, (_, column) in zip(header_detection.unique_names(names), columns, strict=True):
        cells |= _column_as_text(name, column.reset_index(drop=True))
    text = pd.DataFrame(cells, index=pd.RangeIndex(len(frame)))
    return text if geometry is None else gpd.GeoDataFrame(text, geometry=frame.geometry.array)


def _named_index_levels(frame: pd.DataFrame) -> list[tuple[Hashable, pd.Series]]:
    """Return the levels of the index that count as columns: those with a name that no column has."""
    return [
        (name, pd.Series(frame.index.get_level_values(level)))
        for level, name in enumerate(frame.index.names)
        if name and name not in frame
    ]


def _column_as_text(name: str, column: pd.Series) -> dict[str, pd.Series]:
    """Return a column as text, by name. A column of dicts becomes one column per key."""
    if isinstance(column.dtype, pd.SparseDtype):
        column = column.sparse.to_dense()
    first = next(iter(column.dropna().head(1)), None)
    is_struct = isinstance(column.dtype, pd.ArrowDtype) and pa.types.is_struct(column.dtype.pyarrow_dtype)
    if isinstance(first, dict) or is_struct:
        records = [json_files.flatten(name, {name: value}) if isinstance(value, dict) else {} for value in column]
        return dict(pd.DataFrame(records, dtype="str").fillna("").items())
    if isinstance(first, str) or pd.api.types.is_integer_dtype(column):
        return {name: column.astype("str").fillna("")}
    if column.dtype.kind in "fM":
        return {name: _numbers_or_times(column)}
    if column.dtype.name == "geometry":
        return {name: _extended_wkt(column)}
    return {name: _cells(column)}


def _extended_wkt(column: pd.Series) -> pd.Series:
    """Return shapes as WKT, led by "SRID=...;" where they are not in degrees, so that their CRS is not lost."""
    wkt = _cells(column)
    crs = column.array.crs
    code = None if crs is None else crs.to_epsg()
    if code in (None, 4326):
        return wkt
    return wkt.mask(wkt != "", f"SRID={code};" + wkt)


def _numbers_or_times(column: pd.Series) -> pd.Series:
    """Return what `_cells` would for a column of floats or datetimes, many times faster."""
    values = pa.array(column)
    if column.dtype.kind == "M":
        text = pd.Series(values.cast(pa.large_string()), dtype="str").fillna("")
        return text.str.replace(" ", "T").str.replace(r"\.0+(\D|$)", r"\1", regex=True)
    text = pd.Series(values.cast(pa.float64()).cast(pa.large_string()), dtype="str").fillna("")
    unusual = text.str.contains("[en]")  # with an exponent, or not a number
    return text.mask(unusual, _cells(column[unusual]))


def _cells(column: pd.Series) -> pd.Series:
    return pd.Series([_cell(value) for value in column.astype(object)], column.index, dtype="str")


def _cell(value: object) -> str:
    if value is None or value is pd.NA or value is pd.NaT:
        return ""
    if isinstance(value, float):
        if math.isnan(value):
            return ""
        return str(int(value)) if value.is_integer() else str(float(value))
    if isinstance(value, bytes):
        return value.hex()
    return value.isoformat() if isinstance(value, dt.date) else str(value)
