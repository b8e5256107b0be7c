"""The maps of outlines that reviewers draw."""

from collections.abc import Sequence

import numpy as np
import shapely

from geotext import earth
from geotext.names.mapping.footprints import Footprint
from geotext.spatial.space import Space
from geotext.spatial.thinning import thin
from geotext.views import layers
from geotext.views.layers import Layer, Style
from geotext.views.palette import BLUE, INK, PURPLE

_MAX_FOOTPRINT_CORNERS = 22
_RESULT = Style(fill=PURPLE, opacity=0.25, line=PURPLE, width=2.5)
_OUTLINE = Style(line=BLUE, width=1.1)


def editor(space: Space, subject: str, outline: shapely.Geometry | None, footprint: Footprint | None) -> Layer:
    """Return the tools that draw one ring, beginning with that of any `outline`. A new `subject` begins them anew."""
    corners = []
    if footprint is not None:
        largest = max(shapely.get_parts(footprint.places[0].outer), key=shapely.area)
        shell = shapely.Polygon(largest.exterior)
        (few,) = thin(np.array([shell]), tolerance=shell.length / 1000, max_points=_MAX_FOOTPRINT_CORNERS)
        corners = _corners(space, space.shape_in_degrees(few))
    return Layer("draw", subject=subject, colour=INK, outline=_corners(space, outline), footprint=corners)


def result(space: Space, footprint: Footprint) -> Layer:
    """Return the footprint that a name would have after a reviewer's change."""
    return layers.shapes([(space.shape_in_degrees(footprint.outer), _RESULT, "")], z=410)


def consensus(
    space: Space, footprint: Footprint | None, outlines: Sequence[tuple[shapely.Geometry, str]]
) -> list[Layer]:
    """Return some outlines in degrees, each with who drew it, over the footprint that they give."""
    shapes = [(space.shape_in_degrees(space.project_shape(shape)), _OUTLINE, who) for shape, who in outlines]
    key = [(_OUTLINE, "one reviewer's outline")]
    drawn = [layers.focus(shapely.total_bounds([shape for shape, _, _ in shapes]), margin=0.3)]
    if footprint is not None:
        drawn.append(result(space, footprint))
        key.append((_RESULT, "the footprint on the map"))
    return [*drawn, layers.shapes(shapes, z=420), layers.legend(key)]


def _corners(space: Space, shape: shapely.Geometry | None) -> list[list[float]]:
    if shape is None:
        return []
    longitude, latitude = shapely.get_coordinates(max(shapely.get_parts(shape), key=shapely.area).exterior)[:-1].T
    return list(np.column_stack([earth.wrap(longitude, space.meridian), latitude]).round(5).tolist())
