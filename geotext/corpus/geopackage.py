"""Writes layers and their styles to a GeoPackage, which may hold the user's own layers too."""

import re
import sqlite3
import tempfile
from collections.abc import Iterator, Mapping, Sequence
from contextlib import closing
from dataclasses import dataclass
from itertools import count
from pathlib import Path

import geopandas as gpd
import pyogrio
from pyogrio.errors import DataLayerError, DataSourceError

from geotext.corpus.header_detection import unique_names
from geotext.errors import InputError

type Record = Mapping[str, str]  # of the run that made a table
_FID, _GEOMETRY = "fid", "geom"
_REGISTRIES = {"gpkg_contents", "gpkg_extensions", "gpkg_geometry_columns", "gpkg_ogr_contents"}
_STYLES = "layer_styles"
_CREATE_STYLES = f"""CREATE TABLE {_STYLES} (
    id INTEGER PRIMARY KEY AUTOINCREMENT NOT NULL, f_table_catalog TEXT(256), f_table_schema TEXT(256),
    f_table_name TEXT(256), f_geometry_column TEXT(256), styleName TEXT(30), styleQML TEXT, styleSLD TEXT,
    useAsDefault BOOLEAN, description TEXT, owner TEXT(30), ui TEXT(30), update_time DATETIME)"""
_ADD_STYLE = f"""INSERT INTO {_STYLES}
    (f_table_catalog, f_table_schema, f_table_name, f_geometry_column, styleName, styleQML, useAsDefault)
    SELECT '', '', :layer, :geometry, 'geotext', :style,
        NOT EXISTS (SELECT 1 FROM {_STYLES} WHERE f_table_name = :layer AND useAsDefault)"""


@dataclass(frozen=True, eq=False)
class Companion:
    """A layer that goes with a table, is named after it with a `suffix`, and has a QGIS `style`."""

    suffix: str
    frame: gpd.GeoDataFrame
    style: str


@dataclass(frozen=True)
class Extras:
    """The QGIS `style` of a table's own layer, and its `companions`."""

    style: str = ""
    companions: Sequence[Companion] = ()


def to_bytes(frame: gpd.GeoDataFrame, layer: str, extras: Extras, record: Record | None = None) -> bytes:
    """Return a new GeoPackage of a table and its extras."""
    with tempfile.TemporaryDirectory() as folder:
        _write(frame, path := Path(folder, "new.gpkg"), layer, extras, record)
        return path.read_bytes()


def update(frame: gpd.GeoDataFrame, path: Path, extras: Extras, record: Record | None = None) -> str:
    """Add a layer to an existing file, or replace the one that geotext wrote there before, and return its name.

    The work is done on a copy. SQLite's backup moves it in one transaction, so a GIS may have the file open.
    """
    try:
        with (
            tempfile.TemporaryDirectory(dir=path.parent, prefix=".geotext-") as folder,
            closing(sqlite3.connect(path)) as original,
        ):
            draft = Path(folder, "draft.gpkg")
            layer = _layer_name(original, path.stem, _field_names(frame))
            with closing(sqlite3.connect(draft)) as copy:
                original.backup(copy)
                _drop_companions(copy, layer)
            _write(frame, draft, layer, extras, record)
            with closing(sqlite3.connect(draft)) as copy:
                copy.backup(original, progress=_fail_if_locked)
    except (sqlite3.Error, OSError) as error:
        raise InputError(
            f"Cannot add a layer to {path} ({error}), so it is unchanged. Close it in other programs, "
            "or choose another name."
        ) from None
    return layer


def is_companion(path: Path, layer: str) -> bool:
    """Return whether geotext wrote a layer of a file beside some other."""
    metadata = pyogrio.read_info(path, layer=layer)["layer_metadata"] or {}
    return bool(re.match(r"Written by geotext, with \d+ fields, beside ", metadata.get("DESCRIPTION", "")))


def _write(frame: gpd.GeoDataFrame, path: Path, layer: str, extras: Extras, record: Record | None) -> None:
    _write_layer(frame, path, layer, record=record)
    styles = {layer: extras.style}
    for companion in extras.companions:
        with closing(sqlite3.connect(path)) as database:
            name = next(own for own in _names(f"{layer}_{companion.suffix}") if own.casefold() not in _tables(database))
        _write_layer(companion.frame, path, name, beside=layer)
        styles[name] = companion.style
    with closing(sqlite3.connect(path)) as database, database:
        _set_styles(database, styles)


def _write_layer(
    frame: gpd.GeoDataFrame, path: Path, layer: str, *, beside: str = "", record: Record | None = None
) -> None:
    """Write a GeoDataFrame as a layer, with a description that marks it as geotext's."""
    try:
        frame.set_axis(_field_names(frame), axis=1).to_file(
            path,
            driver="GPKG",
            layer=layer,
            index=False,
            layer_metadata={f"geotext_{key}": value for key, value in (record or {}).items()} or None,
            DESCRIPTION=_description(len(frame.columns) - 1, beside),
        )
    except (DataLayerError, DataSourceError) as error:
        raise InputError(f"This table cannot be written as .gpkg ({error}). Use .csv or .parquet.") from None


def _drop_companions(database: sqlite3.Connection, layer: str) -> None:
    """Drop the companions that a layer was last written with, except any that the user has added a field to."""
    for table, description in database.execute("SELECT table_name, description FROM gpkg_contents").fetchall():
        if description == _description(len(_columns(database, table)), layer):
            for name in (f"rtree_{table}_{_GEOMETRY}", table):
                database.execute(f"DROP TABLE IF EXISTS {_quoted(name)}")
            for registry in _REGISTRIES & _tables(database).keys():
                database.execute(f"DELETE FROM {registry} WHERE table_name = ?", (table,))
            _set_styles(database, {table: ""})
    database.commit()


def _set_styles(database: sqlite3.Connection, styles: Mapping[str, str]) -> None:
    """Replace geotext's style of each layer, in the table where QGIS looks. A style of the user's stays the default."""
    if _STYLES not in _tables(database):
        if not any(styles.values()):
            return
        database.execute(_CREATE_STYLES)
        database.execute("INSERT INTO gpkg_contents (table_name, data_type) VALUES (?, 'attributes')", (_STYLES,))
    for layer, style in styles.items():
        database.execute(f"DELETE FROM {_STYLES} WHERE f_table_name = ? AND styleName = 'geotext'", (layer,))
        if style:
            database.execute(_ADD_STYLE, {"layer": layer, "geometry": _GEOMETRY, "style": style})


def _description(fields: int, beside: str = "") -> str:
    """Return a layer's description. It counts the fields, to show later whether the user has added one."""
    return f"Written by geotext, with {fields} fields" + (f", beside {beside}" if beside else "")


def _fail_if_locked(status: int, _remaining: int, _total: int) -> None:
    """Stop a backup to a locked file, which would otherwise wait for ever."""
    if status in (sqlite3.SQLITE_BUSY, sqlite3.SQLITE_LOCKED):
        raise sqlite3.OperationalError("it is locked")


def _field_names(frame: gpd.GeoDataFrame) -> list[str]:
    """Return the columns' names, made distinct from one another and from the format's own, ignoring case."""
    geometry = frame.active_geometry_name
    fields = unique_names([_FID, _GEOMETRY, geometry, *frame.columns.drop(geometry)], ignore_case=True)[3:]
    fields.insert(frame.columns.get_loc(geometry), geometry)
    return fields


def _layer_name(database: sqlite3.Connection, stem: str, fields: list[str]) -> str:
    """Return the layer to write: the file's own name, with a suffix if a layer of the user's has that."""
    descriptions = dict(database.execute("SELECT table_name, description FROM gpkg_contents"))
    tables = _tables(database)

    def is_ours(table: str) -> bool:
        columns = _columns(database, table)
        # Version 0.2.0 wrote no description, and never more than the one layer.
        unsigned = list(descriptions) == [table] and not descriptions[table] and columns == set(fields) - {"geometry"}
        return descriptions.get(table) == _description(len(columns)) or unsigned

    name = next(own for own in _names(stem) if own.casefold() not in tables or is_ours(tables[own.casefold()]))
    return tables.get(name.casefold(), name)


def _names(stem: str) -> Iterator[str]:
    yield from (stem, f"{stem}_geotext")
    yield from (f"{stem}_geotext{number}" for number in count(2))


def _tables(database: sqlite3.Connection) -> dict[str, str]:
    return {name.casefold(): name for (name,) in database.execute("SELECT name FROM sqlite_master")}


def _columns(database: sqlite3.Connection, table: str) -> set[str]:
    names = {name for (name,) in database.execute("SELECT name FROM pragma_table_info(?)", (table,))}
    return names - {_FID, _GEOMETRY}


def _quoted(identifier: str) -> str:
    return '"' + identifier.replace('"', '""') + '"'
