"""A surface on a grid with its contour regions, and shapes of the plane as GIS layers."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

import geopandas as gpd
import numpy as np
import pandas as pd
import shapely
from scipy import ndimage

from geotext.arrays import Floats, Ints
from geotext.corpus import rasters
from geotext.corpus.areas import split_at_antimeridian
from geotext.spatial.anonymity import KAnonymity
from geotext.spatial.contours import contour_polygons
from geotext.spatial.density import Grid
from geotext.spatial.space import Space

_MARGIN_CELLS = 9  # three bandwidths


@dataclass(frozen=True, eq=False)
class Surface:
    """`values` on a `grid` of the space's plane, and nested `regions`, each where they pass one of `levels`.

    `meaning` says what the values measure, for a legend.
    """

    meaning: str
    grid: Grid
    values: Floats
    levels: list[float]
    regions: list[shapely.Geometry]

    @classmethod
    def of(cls, meaning: str, grid: Grid, values: Floats, levels: list[float]) -> "Surface":
        """Return the surface with its regions contoured at the levels."""
        return cls(meaning, grid, values, levels, [contour_polygons(grid, values, level) for level in levels])

    def anonymised(self, anonymity: KAnonymity, documents: Ints) -> "Surface":
        """Return only the parts of the surface in which enough of the documents behind it lie together."""
        regions = [anonymity.safe_parts(shape, documents) for shape in self.regions]
        inside = shapely.contains_xy(regions[0], *self.grid.nodes.T).reshape(self.values.shape)
        return replace(self, regions=regions, values=np.where(inside, self.values, np.nan))

    def resampled_over(self, corners: Floats) -> "Surface":
        """Return the surface on a grid of the same cells, laid over a box given by its south-west and north-east."""
        cell_m = self.grid.cell_m
        low, high = np.round(corners / cell_m) + np.array([[-_MARGIN_CELLS], [_MARGIN_CELLS]])
        west, south = (low * cell_m).tolist()
        columns, rows = (high - low + 1).astype(int).tolist()
        grid = replace(self.grid, west=west, south=south, columns=columns, rows=rows)
        values = ndimage.map_coordinates(self.values, self.grid.place(grid.nodes)[::-1], order=1)
        return replace(self, grid=grid, values=values.reshape(rows, columns))

    def to_frame(self, space: Space) -> gpd.GeoDataFrame:
        """Return a row per region that is not empty: the `measure`, the level that it is `over`, and its polygons."""
        shapes = to_geoseries(space, pd.Series(self.regions))
        table = gpd.GeoDataFrame({"measure": self.meaning, "over": self.levels}, geometry=shapes, crs=4326)
        return table[[not shape.is_empty for shape in self.regions]]


def to_layer(space: Space, surfaces: Mapping[str, Surface], column: str) -> gpd.GeoDataFrame:
    """Return the regions of several surfaces as one layer. Its first `column` has each surface's key."""
    frames = {label: surface.to_frame(space) for label, surface in surfaces.items()}
    return pd.concat(frames, names=[column]).reset_index(column).reset_index(drop=True)


def to_geotiff(space: Space, surfaces: Mapping[str, Surface]) -> bytes:
    """Return a GeoTIFF with a band for each surface, described by its key and its meaning. They share one grid."""
    grid = next(iter(surfaces.values())).grid
    bands = {f"{label}: {surface.meaning}": surface.values for label, surface in surfaces.items()}
    return rasters.to_bytes(bands, (grid.west, grid.south), grid.cell_m, space.crs)


def to_geoseries(space: Space, shapes: pd.Series) -> gpd.GeoSeries:
    """Return shapes of the space's plane in longitude and latitude, split at the antimeridian as files need."""
    converted = [split_at_antimeridian(space.shape_in_degrees(shape)) for shape in shapes]
    return gpd.GeoSeries(converted, index=shapes.index, crs=4326)
