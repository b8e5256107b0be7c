"""Reads the layers of the formats that GDAL knows, from bytes that have been checked to be in them."""

import re
import tempfile
import warnings
from collections.abc import Mapping
from pathlib import Path

import geopandas as gpd
import pandas as pd
import pyarrow as pa
import pyogrio

from geotext.corpus import delimited, formats, geopackage, limits
from geotext.corpus.options import ReadOptions
from geotext.errors import InputError

SIDECARS = (".shx", ".dbf", ".prj", ".cpg")
GEODATABASE, TOPOJSON = ".gdb", ".topojson"
_UNSTATED_CODE_PAGES = (0, 0x57)  # in a .dbf file's header: none, and "the system's own"
_GPX_POINT_LAYERS = ("route_points", "track_points")


def read_layers(
    name: str, suffix: str, parts: Mapping[str, bytes], options: ReadOptions
) -> dict[str, gpd.GeoDataFrame]:
    """Return each layer that has geometry, by its title.

    `parts` are the file and its sidecars by suffix, or a geodatabase's files by name.
    """
    if suffix in formats.GDAL_SUFFIXES and formats.gdal_suffix(parts[suffix]) != suffix:
        raise InputError(f"{name} is not a {suffix} file, whatever its name says.")
    settings = _settings(name, suffix, parts, options)
    layers = {}
    with tempfile.TemporaryDirectory() as folder, warnings.catch_warnings(action="ignore"):
        path = Path(folder, f"layer{suffix}")
        for part, content in parts.items():
            file = path / part if suffix == GEODATABASE else path.with_suffix(part)
            file.parent.mkdir(exist_ok=True)
            file.write_bytes(content)
        opened = f"TopoJSON:{path}" if suffix == TOPOJSON else path
        for layer, kind in pyogrio.list_layers(opened):
            is_spare = suffix == ".gpkg" and layer != options.layer and geopackage.is_companion(path, layer)
            if kind is not None and not is_spare:
                _, table = pyogrio.read_arrow(opened, layer=layer, **settings)
                limits.check_shape(name, table.num_rows, table.num_columns)
                try:
                    table.validate(full=True)
                except pa.ArrowInvalid as error:
                    raise delimited.wrong_encoding(name, options.encoding or "UTF-8", error) from None
                layers[layer] = gpd.GeoDataFrame.from_arrow(table, to_pandas_kwargs={"types_mapper": pd.ArrowDtype})
    return _written_gpx_layers(layers) if suffix == ".gpx" and options.layer is None else layers


def _settings(name: str, suffix: str, parts: Mapping[str, bytes], options: ReadOptions) -> dict[str, str | None]:
    if suffix != ".shp":
        return {}
    if not {".shx", ".dbf"} <= parts.keys():
        raise InputError(f"{name} is incomplete without its .shx and .dbf files. Zip them together and load the zip.")
    encoding, table = options.encoding, parts[".dbf"]
    if encoding is None and ".cpg" not in parts and len(table) > 32 and table[29] in _UNSTATED_CODE_PAGES:
        records = table[int.from_bytes(table[8:10], "little") :]
        encoding = delimited.detect_encoding(re.sub(rb"[\0-\x20]+", b" ", records))
    # Without ADJUST_TYPE, a shapefile's 19-digit ids are read as floats and rounded.
    return {"encoding": encoding, "ADJUST_TYPE": "YES"}


def _written_gpx_layers(layers: dict[str, gpd.GeoDataFrame]) -> dict[str, gpd.GeoDataFrame]:
    """Return the waypoints if there are any, and else the routes and tracks, which are seldom what people write on."""
    if len(layers["waypoints"]):
        return {"waypoints": layers["waypoints"]}
    return {title: layer for title, layer in layers.items() if title not in _GPX_POINT_LAYERS}
