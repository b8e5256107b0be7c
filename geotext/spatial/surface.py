"""A surface on a grid with its contour regions, and shapes of the plane as GIS layers."""

from collections.abc import Mapping, Sequence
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
from geotext.spatial.contours import contour_polygons, union
from geotext.spatial.density import Grid
from geotext.spatial.space import Space

Raster = tuple[Grid, Floats]
_MARGIN_CELLS = 9  # three bandwidths


@dataclass(frozen=True, eq=False)
class Surface:
    """`values` on a `grid` of the space's plane, and nested `regions`, each where they pass one of `levels`.

    `meaning` says what the values measure, for a legend. In a corpus of several settlements, `others` has a grid and
    values for each further one, and the regions cover them all.
    """

    meaning: str
    grid: Grid
    values: Floats
    levels: list[float]
    regions: list[shapely.Geometry]
    others: tuple[Raster, ...] = ()

    @classmethod
    def of(
        cls, meaning: str, grid: Grid, values: Floats, levels: list[float], others: Sequence[Raster] = ()
    ) -> Surface:
        """Return the surface with its regions contoured at the levels."""
        regions = [union([contour_polygons(*own, level) for own in [(grid, values), *others]]) for level in levels]
        return cls(meaning, grid, values, levels, regions, tuple(others))

    @property
    def rasters(self) -> list[Raster]:
        """The grid and the values of each settlement."""
        return [(self.grid, self.values), *self.others]

    def _with_rasters(self, changed: Sequence[Raster]) -> Surface:
        (grid, values), *others = changed
        return replace(self, grid=grid, values=values, others=tuple(others))

    def anonymised(self, anonymity: KAnonymity, documents: Ints) -> Surface:
        """Return only the parts of the surface in which enough of the documents behind it lie together."""
        regions = [anonymity.safe_parts(shape, documents) for shape in self.regions]
        masked = [(grid, np.where(grid.nodes_in(regions[0]), values, np.nan)) for grid, values in self.rasters]
        return replace(self._with_rasters(masked), regions=regions)

    def resampled_over(self, boxes: Mapping[int, Floats]) -> Surface:
        """Return only the `rasters` of some numbers, each laid over a box given by its south-west and north-east."""
        return self._with_rasters([_resample(*self.rasters[number], box) for number, box in boxes.items()])

    def to_frame(self, space: Space) -> gpd.GeoDataFrame:
        """Return a row per region that is not empty: the `measure`, the level that it is `over`, and its polygons."""
        shapes = to_geoseries(space, pd.Series(self.regions))
        table = gpd.GeoDataFrame({"measure": self.meaning, "over": self.levels}, geometry=shapes, crs=4326)
        return table[[not shape.is_empty for shape in self.regions]]


def _resample(grid: Grid, values: Floats, corners: Floats) -> Raster:
    low, high = np.round(corners / grid.cell_m) + np.array([[-_MARGIN_CELLS], [_MARGIN_CELLS]])
    west, south = (low * grid.cell_m).tolist()
    columns, rows = (high - low + 1).astype(int).tolist()
    target = replace(grid, west=west, south=south, columns=columns, rows=rows)
    offset = grid.place(np.array([[west, south]]))[::-1, 0]
    return target, ndimage.affine_transform(values, np.ones(2), offset, (rows, columns), order=1)


def to_layer(space: Space, surfaces: Mapping[str, Surface], column: str) -> gpd.GeoDataFrame:
    """Return the regions of several surfaces as one layer. Its first `column` has each surface's key."""
    frames = {label: surface.to_frame(space) for label, surface in surfaces.items()}
    return pd.concat(frames, names=[column]).reset_index(column).reset_index(drop=True)


def to_geotiff(space: Space, surfaces: Mapping[str, Surface], record: Mapping[str, str]) -> bytes:
    """Return a GeoTIFF with a band for each surface, described by its key and its meaning. They share their grids.

    It has an image for each settlement in which they have any value.
    """
    descriptions = [f"{label}: {surface.meaning}" for label, surface in surfaces.items()]
    images = []
    for own in zip(*(surface.rasters for surface in surfaces.values()), strict=True):
        (grid, *_), values = zip(*own, strict=True)
        images.append(rasters.Image(dict(zip(descriptions, values, strict=True)), (grid.west, grid.south), grid.cell_m))
    filled = [image for image in images if any((values > 0).any() for values in image.bands.values())]
    return rasters.to_bytes(filled or images[:1], space.crs, record)


def to_geoseries(space: Space, shapes: pd.Series) -> gpd.GeoSeries:
    """Return shapes of the space's plane in longitude and latitude, split at the antimeridian as files need."""
    converted = [split_at_antimeridian(space.shape_in_degrees(shape)) for shape in shapes]
    return gpd.GeoSeries(converted, index=shapes.index, crs=4326)
