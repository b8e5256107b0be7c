"""Reads boundaries and lists of place names, and tests which positions lie in or near an area."""

from collections.abc import Mapping
from pathlib import PurePosixPath

import geopandas as gpd
import numpy as np
import pandas as pd
import shapely
from shapely import affinity

from geotext import earth
from geotext.arrays import Bools, Floats
from geotext.corpus import columns as guessing
from geotext.corpus import delimited, positions, tables
from geotext.corpus.column_names import NAMES, normalise_header
from geotext.corpus.options import Columns, ReadOptions, Source
from geotext.errors import InputError

BUFFER_M = 1_000  # McKenzie et al. keep listings this far outside the city, for neighbourhoods on its edge


def read_boundary(source: Source) -> shapely.Geometry:
    """Return the union of a file's polygons, in longitude and latitude."""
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


def polygonal(shapes: np.ndarray) -> np.ndarray:
    """Return each shape made valid, without its points and lines."""
    result: np.ndarray = shapely.make_valid(shapely.buffer(shapes, 0), method="structure", keep_collapsed=False)
    return result


def dissolve_by_name(names: gpd.GeoDataFrame) -> gpd.GeoDataFrame:
    """Return a name list's polygons, dissolved to a row per `name`."""
    polygons = names.loc[shapely.area(names.geometry.to_numpy()) > 0, ["name", "geometry"]]
    return polygons.dissolve("name", sort=False).reset_index()


def within(area: shapely.Geometry, latitude: Floats, longitude: Floats, *, buffer_m: float = 0) -> Bools:
    """Return a mask of the positions that lie in the area, or within `buffer_m` of it."""
    shapely.prepare(area)
    inside: Bools = np.any([shapely.intersects_xy(area, longitude + turn, latitude) for turn in (0, 360, -360)], axis=0)
    rest = np.flatnonzero(~inside & np.isfinite(latitude))
    if buffer_m and len(rest):
        outline = shapely.get_coordinates(area)
        crs = earth.local_crs(*earth.centre(outline[:, 1], outline[:, 0]))
        projected = gpd.GeoSeries([shapely.segmentize(area, 0.05)], crs=4326).to_crs(crs).iloc[0]
        shapely.prepare(projected)
        points = gpd.GeoSeries.from_xy(longitude[rest], latitude[rest], crs=4326).to_crs(crs)
        inside[rest] = shapely.dwithin(projected, points.to_numpy(), buffer_m)
    return inside


def near(
    names: gpd.GeoDataFrame, latitude: Floats, longitude: Floats, boundary: shapely.Geometry | None
) -> gpd.GeoDataFrame:
    """Return the entries of a name list that are near the boundary, or else near the positions' convex hull.

    This cuts a whole state's list to the city. Places there without documents stay, since they show the bias, and so
    do entries without geometry.
    """
    if not len(latitude):
        return names
    crs = earth.local_crs(*earth.centre(latitude, longitude))
    if boundary is None:
        points = gpd.GeoSeries.from_xy(longitude, latitude, crs=4326).to_crs(crs)
        area = shapely.multipoints(points.to_numpy()).convex_hull
        reach_m = 2 * BUFFER_M
    else:
        area = gpd.GeoSeries([boundary], crs=4326).to_crs(crs).iloc[0]
        reach_m = BUFFER_M
    keep = names.geometry.isna() | names.geometry.to_crs(crs).dwithin(area, reach_m)
    return names[keep].reset_index(drop=True)


def split_at_antimeridian(shape: shapely.Geometry | None) -> shapely.Geometry | None:
    """Return a valid shape within 180 degrees east and west, from one whose longitudes run past them."""
    if shape is None or shape.is_empty:
        return None
    if shape.area > 0:
        shape = shapely.make_valid(shape, method="structure", keep_collapsed=False)
    if shape.bounds[0] >= -180 and shape.bounds[2] <= 180:
        return shape
    world = shapely.box(-180, -90, 180, 90)
    return shapely.union_all([affinity.translate(shape, turn) & world for turn in (-360, 0, 360)])


def polygon_lists(lists: Mapping[str, gpd.GeoDataFrame]) -> list[str]:
    """Return the titles of the name lists that have polygons."""
    return [title for title, names in lists.items() if names.geom_type.str.contains("Polygon").any()]
