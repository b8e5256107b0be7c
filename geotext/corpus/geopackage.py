"""Writes a layer to a GeoPackage, which may hold the user's own layers too."""

import io
import sqlite3
import tempfile
from contextlib import closing
from itertools import count
from pathlib import Path

import geopandas as gpd
from pyogrio.errors import DataLayerError, DataSourceError

from geotext.corpus.header_detection import distinct
from geotext.errors import InputError

_FID, _GEOMETRY = "fid", "geom"


def write_layer(frame: gpd.GeoDataFrame, target: Path | io.BytesIO, layer: str) -> None:
    try:
        frame.set_axis(_field_names(frame), axis=1).to_file(
            target, driver="GPKG", layer=layer, index=False, DESCRIPTION=_signature(len(frame.columns) - 1)
        )
    except (DataLayerError, DataSourceError) as error:
        raise InputError(f"This table cannot be written as .gpkg ({error}). Use .csv or .parquet.") from None


def update(frame: gpd.GeoDataFrame, path: Path) -> str:
    """Add the layer to an existing file, or replace the one that geotext wrote there before. Returns its name.

    The work is done on a copy. SQLite's backup moves it in one transaction, so a GIS may have the file open.
    """
    try:
        with (
            tempfile.TemporaryDirectory(dir=path.parent, prefix=".geotext-") as folder,
            closing(sqlite3.connect(path)) as original,
        ):
            draft = Path(folder, "draft.gpkg")
            layer = _own_layer(original, path.stem, _field_names(frame))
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


def _signature(fields: int) -> str:
    """A layer's description. With the number of its fields, it shows whether the user has added one."""
    return f"Written by geotext, with {fields} fields"


def _fail_if_locked(status: int, _remaining: int, _total: int) -> None:
    """A backup would otherwise wait for ever."""
    if status in (sqlite3.SQLITE_BUSY, sqlite3.SQLITE_LOCKED):
        raise sqlite3.OperationalError("it is locked")


def _field_names(frame: gpd.GeoDataFrame) -> list[str]:
    """The columns' names, made distinct from one another and from the format's own, which ignores case."""
    geometry = frame.active_geometry_name
    fields = distinct([_FID, _GEOMETRY, geometry, *frame.columns.drop(geometry)], ignore_case=True)[3:]
    fields.insert(frame.columns.get_loc(geometry), geometry)
    return fields


def _own_layer(database: sqlite3.Connection, stem: str, fields: list[str]) -> str:
    """The file's own name, unless a layer of the user's has it."""
    descriptions = dict(database.execute("SELECT table_name, description FROM gpkg_contents"))
    tables = {name.casefold(): name for (name,) in database.execute("SELECT name FROM sqlite_master")}

    def is_ours(table: str) -> bool:
        columns = {name for (name,) in database.execute("SELECT name FROM pragma_table_info(?)", (table,))}
        columns -= {_FID, _GEOMETRY}
        # Version 0.2.0 wrote no description, and never more than the one layer.
        unsigned = list(descriptions) == [table] and not descriptions[table] and columns == set(fields) - {"geometry"}
        return descriptions.get(table) == _signature(len(columns)) or unsigned

    for number in count():
        name = f"{stem}_geotext{number if number > 1 else ''}" if number else stem
        if name.casefold() not in tables or is_ours(name := tables[name.casefold()]):
            break
    return name
