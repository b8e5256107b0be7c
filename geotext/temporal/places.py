"""The places that a geotagger chooses among: from a column, from polygons, or from a grid."""

import numpy as np
import pandas as pd
import shapely

from geotext.arrays import Ints
from geotext.spatial.density import round_figure
from geotext.spatial.space import Space


def from_column(values: pd.Series) -> Ints:
    """A number per document, or -1 for none."""
    return np.asarray(pd.factorize(values.replace("", None))[0])


def from_polygons(space: Space, polygons: pd.Series) -> Ints:
    """Where polygons overlap, the smallest wins."""
    place = np.full(len(space), -1)
    shapes = [space.project_shape(shape) for shape in polygons if shape is not None]
    for number, shape in enumerate(sorted(shapes, key=lambda shape: -shape.area)):
        place[shapely.contains_xy(shape, *space.xy.T)] = number
    return place


def default_cell_m(space: Space) -> float:
    return round_figure(space.scale_m / (2 if space.planar else 8))


def from_grid(space: Space, cell_m: float) -> Ints:
    column, row = np.floor(space.xy / cell_m).T
    return np.asarray(pd.factorize(column + 1j * row)[0])
