"""Contours a surface into polygons, and joins them."""

from collections.abc import Sequence

import contourpy
import numpy as np
import shapely

from geotext.arrays import Floats
from geotext.spatial.density import Grid

_MIN_HOLE_SHARE = 0.05


def contour_polygons(grid: Grid, surface: Floats, level: float, *, below: float = np.inf) -> shapely.Geometry:
    """Return valid polygons of where the surface is above a level, and `below` another. Small holes are filled."""
    generator = contourpy.contour_generator(grid.x, grid.y, surface, fill_type="OuterOffset")
    polygons = []
    for points, offsets in zip(*generator.filled(level, below), strict=True):
        shell, *holes = (shapely.Polygon(ring) for ring in np.split(points, offsets[1:-1]))
        large_holes = [hole.exterior for hole in holes if hole.area > _MIN_HOLE_SHARE * shell.area]
        polygons.append(shapely.Polygon(shell.exterior, large_holes))
    return shapely.make_valid(shapely.MultiPolygon(polygons), method="structure", keep_collapsed=False)


def union(shapes: Sequence[shapely.Geometry]) -> shapely.Geometry:
    """Return the union of some shapes. One alone is returned as it is."""
    return shapes[0] if len(shapes) == 1 else shapely.union_all(shapes)


def label_point(shape: shapely.Geometry) -> shapely.Point:
    """Return where a shape's label goes: the middle of its largest part, or another point in it if that is outside."""
    largest = max(shapely.get_parts(shape), key=shapely.area)
    return largest.centroid if largest.contains(largest.centroid) else largest.point_on_surface()
