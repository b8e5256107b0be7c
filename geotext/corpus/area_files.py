"""Reads boundaries and lists of place names from files."""

from pathlib import PurePosixPath

import geopandas as gpd
import numpy as np
import pandas as pd
import shapely

from geotext.corpus import columns as guessing
from geotext.corpus import delimited, positions, tables
from geotext.corpus.areas import polygonal
from geotext.corpus.column_names import NAMES, normalise_header
from geotext.corpus.options import Boundary, Columns, ReadOptions, Source
from geotext.errors import InputError


def read_boundary(source: Boundary) -> shapely.Geometry:
    """Return the union of a file's or a layer's polygons, in longitude and latitude."""
    if isinstance(source, shapely.Geometry):
        source = gpd.GeoSeries([source])
    if isinstance(source, gpd.GeoSeries):
        source = source.to_frame("geometry")
    name = tables.source_name(source)
    polygons = polygonal(_read_features(source).geometry.to_numpy())
    boundary = shapely.union_all(polygons)
    if boundary.is_empty:
        raise InputError(f"{name} holds no polygon, so it cannot be a boundary.")
    return boundary


def read_names(source: Source) -> gpd.GeoDataFrame:
    """Return a list of place names: `name`, the file's numeric columns, and a polygon, a point or no geometry."""
    file = tables.source_name(source)
    if not isinstance(source, pd.DataFrame) and file.lower().endswith(".txt"):
        lines = delimited.decode(file, tables.load(source)[file], None).splitlines()
        source = pd.DataFrame({"name": [line for line in lines if normalise_header(line) not in NAMES["area"]]})
    features = _read_features(source)
    first = features.columns[0]
    if len(features.columns) == 2 and features.geometry.isna().all() and not _is_name_header(first):
        # A bare column has no header: its first line is a name too.
        features = gpd.GeoDataFrame(
            {"name": [first, *features[first]]}, geometry=[None] * (len(features) + 1), crs=4326
        )
    text = features.select_dtypes("str").apply(lambda column: column.str.strip())
    numbers = text.apply(_parse_amounts).astype(float)
    wordy = [column for column in text if (numbers[column].isna() & (text[column] != "")).mean() > 0.5]
    headed_as_names = [column for name in NAMES["area"] for column in wordy if normalise_header(column) == name]
    headed_as_names += [column for column in wordy if _is_name_header(column)]
    # The first whose values are mostly distinct, or else the first.
    column = max(headed_as_names or wordy, key=lambda column: text[column].nunique() > len(text) / 2, default=None)
    if column is None:
        raise InputError(f"{file} has no column of names.")
    numeric = [c for c in text if c not in wordy and numbers[c].notna().any() and c not in ("name", "geometry")]
    names = gpd.GeoDataFrame(numbers[numeric].assign(name=text[column]), geometry=features.geometry)
    return names.loc[names["name"] != "", ["name", *numeric, "geometry"]].reset_index(drop=True)


def _parse_amounts(column: pd.Series) -> pd.Series:
    """Return amounts such as $31,000 and 31.000,5 as numbers. Commas mark thousands if all in the column could."""
    bare = column.str.replace("[\\s\xa0\u202f$€£%]", "", regex=True)
    if bare[bare.str.contains(",")].str.fullmatch(r"-?[1-9]\d{0,2}(,\d{3})+(\.\d+)?").all():
        return pd.to_numeric(bare.str.replace(",", ""), errors="coerce")
    return pd.to_numeric(bare.str.replace(r"\.(\d{3})", r"\1", regex=True).str.replace(",", "."), errors="coerce")


def _is_name_header(header: str) -> bool:
    """Return whether a header is one that a column of names would have."""
    words = normalise_header(header).removesuffix("s")
    return words in (*NAMES["area"], "text", "1") or bool({*NAMES["name"]} & {*words.split("_")})


def list_name(source: Source) -> str:
    """Return a name list's default title: its file's name without the suffixes."""
    return PurePosixPath(tables.source_name(source).removesuffix(".gz")).stem


def _read_features(source: Source) -> gpd.GeoDataFrame:
    """Return a file's rows with valid, two-dimensional geometry in degrees, or None where a row has none."""
    options = ReadOptions(columns=Columns(text=()))
    frames = []
    for name, numbered in tables.read(source, options):
        table = numbered.reset_index(drop=True)
        if isinstance(table, gpd.GeoDataFrame):
            geometry = table.geometry
        else:
            roles = guessing.resolve(name, table, options.columns)
            if roles.position and table[roles.position].str.match(positions.SHAPE).any():
                geometry = positions.shapes(table[roles.position])
            elif place := positions.read(name, table, roles, options):
                geometry = gpd.GeoSeries.from_xy(place[1], place[0]).where(np.isfinite(place[0] + place[1]))
            else:
                geometry = gpd.GeoSeries([None] * len(table))
            table = table.drop(columns=[c for c in (roles.lat, roles.lon, roles.position) if c])
        geometry = geometry.to_crs(4326) if geometry.crs else geometry.set_crs(4326)
        if np.nan_to_num(np.abs(geometry.bounds.to_numpy())).max() > 360:
            raise InputError(f"The coordinates in {name} are not degrees, and it names no CRS. Save it with its CRS.")
        shapes = positions.make_valid(geometry.to_numpy())
        shapes = np.where(shapely.area(shapes) > 0, polygonal(shapes), shapes)
        shapes[shapely.is_empty(shapes)] = None
        frames.append(gpd.GeoDataFrame(table.select_dtypes("str"), geometry=shapes, crs=4326))
    return tables.stack(frames)
