"""Where most of a corpus's documents are: the first view of a map, and the area in which people write."""

import numpy as np
import shapely

from geotext.arrays import Floats
from geotext.spatial.contours import contour_polygons
from geotext.spatial.density import Grid, default_bandwidth_m, kde
from geotext.spatial.space import Space

Bounds = tuple[float, float, float, float]
_MARGIN_DEGREES = 0.002
_MIN_AUTHORS_NEAR = 0.8


def central_bounds(degrees: Floats) -> Bounds:
    """Return the west, south, east and north of some points, without any that are far beyond all the rest."""
    distance = np.hypot(*(degrees - np.median(degrees, axis=0)).T)
    bulk = degrees[distance <= 2.2 * np.quantile(distance, 0.95)]
    (west, south), (east, north) = np.quantile(bulk, [0.001, 0.999], axis=0).tolist()
    return west - _MARGIN_DEGREES, south - _MARGIN_DEGREES, east + _MARGIN_DEGREES, north + _MARGIN_DEGREES


def populated_area(space: Space, weights: Floats) -> shapely.Geometry:
    """Return the part of the plane that has about one author or more nearby, given each document's weight."""
    bandwidth_m = 0.6 * default_bandwidth_m(space)
    grid = Grid.around(space, margin_m=3 * bandwidth_m, cell_m=bandwidth_m / 2)
    authors_near = kde(grid, space.xy, bandwidth_m, weights) * (2 * np.pi * bandwidth_m**2)
    return contour_polygons(grid, authors_near, _MIN_AUTHORS_NEAR)
