"""A surface, as bands for a map and as files for a GIS."""

from dataclasses import dataclass, replace

import geopandas as gpd
import numpy as np
import pandas as pd
import shapely

from geotext.arrays import Floats, Ints
from geotext.corpus import rasters
from geotext.corpus.areas import split_at_antimeridian
from geotext.service.study import Study
from geotext.spatial.contours import contour_polygons
from geotext.spatial.density import Grid
from geotext.spatial.space import Space


@dataclass(frozen=True, eq=False)
class Surface:
    """`values` on a `grid` of the space's plane, and nested `regions`, each where they pass one of `levels`."""

    meaning: str
    grid: Grid
    values: Floats
    levels: list[float]
    regions: list[shapely.Geometry]

    @classmethod
    def of(cls, meaning: str, grid: Grid, values: Floats, levels: list[float]) -> "Surface":
        return cls(meaning, grid, values, levels, [contour_polygons(grid, values, level) for level in levels])

    def shown(self, study: Study, documents: Ints) -> "Surface":
        """Without detail, only where enough of the documents that it is drawn from lie together."""
        if study.access.detail:
            return self
        regions = [study.anonymity.safe_parts(shape, documents) for shape in self.regions]
        inside = shapely.contains_xy(regions[0], *self.grid.nodes.T).reshape(self.values.shape)
        return replace(self, regions=regions, values=np.where(inside, self.values, np.nan))


def in_degrees(space: Space, shapes: pd.Series) -> gpd.GeoSeries:
    """Shapes of the space's plane as a file needs them."""
    converted = [split_at_antimeridian(space.shape_in_degrees(shape)) for shape in shapes]
    return gpd.GeoSeries(converted, index=shapes.index, crs=4326)


def layer(study: Study, surface: Surface) -> gpd.GeoDataFrame:
    shapes = in_degrees(study.space, pd.Series(surface.regions))
    table = gpd.GeoDataFrame({"measure": surface.meaning, "over": surface.levels}, geometry=shapes, crs=4326)
    return table[[not shape.is_empty for shape in surface.regions]]


def geotiff(study: Study, surface: Surface) -> bytes:
    grid = surface.grid
    return rasters.to_bytes(surface.values, (grid.west, grid.south), grid.cell_m, study.space.crs, surface.meaning)
