"""Writes a layer to a GeoPackage, which may hold the user's own layers too."""

import io
import sqlite3
import tempfile
from contextlib import closing
from itertools import count
from pathlib import Path

import geopandas as gpd
from pyogrio.errors import DataLayerError, DataSourceError

from geotext.corpus.header_detection import unique_names
from geotext.errors import InputError

_FID, _GEOMETRY = "fid", "geom"


def write_layer(frame: gpd.GeoDataFrame, target: Path | io.BytesIO, layer: str) -> None:
    """Write a GeoDataFrame as a layer, with a description that marks it as geotext's."""
    try:
        frame.set_axis(_field_names(frame), axis=1).to_file(
            target, driver="GPKG", layer=layer, index=False, DESCRIPTION=_description(len(frame.columns) - 1)
        )
    except (DataLayerError, DataSourceError) as error:
        raise InputError(f"This table cannot be written as .gpkg ({error}). Use .csv or .parquet.") from None


def update(frame: gpd.GeoDataFrame, path: Path) -> str:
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
            write_layer(frame, draft, layer)
            with closing(sqlite3.connect(draft)) as copy:
                copy.backup(original, progress=_fail_if_locked)
    except (sqlite3.Error, OSError) as error:
        raise InputError(
            f"Cannot add a layer to {path} ({error}), so it is unchanged. Close it in other programs, "
            "or choose another name."
        ) from None
    return layer


def _description(fields: int) -> str:
    """Return a layer's description. It counts the fields, to show later whether the user has added one."""
    return f"Written by geotext, with {fields} fields"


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
    tables = {name.casefold(): name for (name,) in database.execute("SELECT name FROM sqlite_master")}

    def is_ours(table: str) -> bool:
        columns = {name for (name,) in database.execute("SELECT name FROM pragma_table_info(?)", (table,))}
        columns -= {_FID, _GEOMETRY}
        # Version 0.2.0 wrote no description, and never more than the one layer.
        unsigned = list(descriptions) == [table] and not descriptions[table] and columns == set(fields) - {"geometry"}
        return descriptions.get(table) == _description(len(columns)) or unsigned

    name = stem
    for number in count(1):
        existing = tables.get(name.casefold())
        if existing is None:
            break
        if is_ours(existing):
            return str(existing)
        name = f"{stem}_geotext" if number == 1 else f"{stem}_geotext{number}"
    return name
