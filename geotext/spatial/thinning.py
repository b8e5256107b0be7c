"""Simplifies shapes until a map can carry them."""

import numpy as np
import shapely


def thin(shapes: np.ndarray, *, tolerance: float, max_points: int) -> np.ndarray:
    """Return the shapes simplified to `max_points` in all. Those that are too small to matter become None.

    The `tolerance` is raised until they fit.

    >>> lake, pond = thin(shapely.buffer(shapely.Point(0, 0), [1, 1e-4], quad_segs=100), tolerance=1e-4, max_points=50)
    >>> len(lake.exterior.coords) <= 50, pond
    (True, None)
    """
    shapes, length = shapes.copy(), shapely.length(shapes)
    while True:
        shapes[length < 8 * tolerance] = None
        shapes = shapely.simplify(shapes, tolerance, preserve_topology=False)
        shapes[shapely.is_empty(shapes)] = None
        if shapely.get_num_coordinates(shapes).sum() <= max_points:
            return shapes
        tolerance *= 1.4
