"""An outline that a reviewer drew or uploaded, as the text that the log keeps: WKT in longitude and latitude."""

from functools import lru_cache

import numpy as np
import shapely

from geotext import earth
from geotext.corpus.areas import polygonal
from geotext.errors import InputError
from geotext.spatial.thinning import thin

MAX_CHARACTERS = 30_000  # a spreadsheet's cell holds 32,767
_MAX_POINTS = 1_000
_GRID_DEGREES = 1e-5  # about a metre
_MIN_AREA_DEGREES = 1e-8


def to_value(shape: shapely.Geometry) -> str:
    """Return a shape in degrees as a decision's value: valid, rounded to a metre, and simplified if it is very fine.

    >>> to_value(shapely.box(4.9, 52.3, 4.912345678, 52.31))
    'POLYGON ((4.9 52.3, 4.9 52.31, 4.91235 52.31, 4.91235 52.3, 4.9 52.3))'
    """
    shape = _mended(shape)
    if shapely.get_num_coordinates(shape) > _MAX_POINTS:
        parts = thin(shapely.get_parts(shape), tolerance=_GRID_DEGREES, max_points=_MAX_POINTS)
        shape = _mended(shapely.geometrycollections(parts))
    return str(shapely.to_wkt(shapely.set_precision(shape, _GRID_DEGREES).normalize(), rounding_precision=5))


@lru_cache(maxsize=2_000)
def from_value(value: str) -> shapely.Geometry:
    """Return the polygons that a decision's value describes, or raise InputError."""
    try:
        shape = shapely.from_wkt(value)
    except shapely.errors.ShapelyError, NotImplementedError:
        raise InputError("An outline must be a polygon in WKT, such as POLYGON ((longitude latitude, …)).") from None
    return _mended(shape)


def _mended(shape: shapely.Geometry) -> shapely.Geometry:
    """Return a shape's polygons, valid and in one piece across the antimeridian. Lines that cross keep both lobes."""
    degrees = shapely.get_coordinates(shape)
    if not (np.abs(degrees) <= [540, 90]).all():
        raise InputError("An outline must be in degrees of longitude and latitude, in that order.")
    if len(degrees):
        meridian = float(earth.wrap(degrees[0, 0]))
        shape = shapely.transform(shape, lambda xy: np.column_stack([earth.wrap(xy[:, 0], meridian), xy[:, 1]]))
        shape = polygonal(shapely.make_valid(shape, method="structure", keep_collapsed=False))
    if shape.area < _MIN_AREA_DEGREES:
        raise InputError("An outline needs three corners or more, with some ground between them.")
    return shape
