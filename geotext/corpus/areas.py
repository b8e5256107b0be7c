"""Geometry of areas in degrees: mending polygons, and testing what lies in or near them."""

from collections.abc import Mapping

import geopandas as gpd
import numpy as np
import pandas as pd
import shapely
from shapely import affinity

from geotext import earth
from geotext.arrays import Bools, Floats

BUFFER_M = 1_000  # McKenzie et al. keep listings this far outside the city, for neighbourhoods on its edge


def polygonal[Shapes: (np.ndarray, shapely.Geometry)](shapes: Shapes) -> Shapes:
    """Return each shape made valid, without its points and lines."""
    result: Shapes = shapely.make_valid(shapely.buffer(shapes, 0), method="structure", keep_collapsed=False)
    return result


def without_lines(shape: shapely.Geometry) -> shapely.Geometry:
    """Return the result of an overlay without any lines or points, where two shapes only touched.

    GEOS fails if such a mixture meets an empty shape in a later overlay.
    """
    return polygonal(shape) if isinstance(shape, shapely.GeometryCollection) else shape


def dissolve_by_name(names: gpd.GeoDataFrame) -> gpd.GeoDataFrame:
    """Return a name list's polygons, dissolved to a row per `name`."""
    polygons = names.loc[shapely.area(names.geometry.to_numpy()) > 0, ["name", "geometry"]]
    return polygons.dissolve("name", sort=False).reset_index()


def columns_by_name(names: gpd.GeoDataFrame) -> pd.DataFrame:
    """Return a name list's other columns, indexed by `name`, with a value wherever a name's rows have only one."""
    by_name = pd.DataFrame(names.drop(columns="geometry")).groupby("name", sort=False)
    return by_name.first().where(by_name.nunique() <= 1)


def with_own_columns[Table: pd.DataFrame](table: Table, columns: pd.DataFrame) -> Table:
    """Return a table joined by its `area` to the user's columns. One whose name is taken gains " (file)"."""
    if columns.empty:
        return table
    taken = {header.casefold() for header in table}
    renamed = columns.rename(columns=lambda header: f"{header} (file)" if header.casefold() in taken else header)
    joined: Table = table.join(renamed, on="area")
    return joined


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
