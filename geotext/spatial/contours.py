"""Polygons from surfaces."""

import contourpy
import numpy as np
import shapely

from geotext.arrays import Floats
from geotext.spatial.density import Grid


def region(grid: Grid, surface: Floats, level: float) -> shapely.Geometry:
    """Where the surface is above the level, as valid polygons, with the pinholes of sampling noise filled."""
    generator = contourpy.contour_generator(grid.x, grid.y, surface, fill_type="OuterOffset")
    polygons = []
    for points, offsets in zip(*generator.filled(level, np.inf), strict=True):
        shell, *holes = (shapely.Polygon(ring) for ring in np.split(points, offsets[1:-1]))
        polygons.append(
            shapely.Polygon(shell.exterior, [hole.exterior for hole in holes if hole.area > 0.05 * shell.area])
        )
    return shapely.make_valid(shapely.MultiPolygon(polygons), method="structure", keep_collapsed=False)
