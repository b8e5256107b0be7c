"""Terms on the map."""

from collections.abc import Sequence

import numpy as np
import shapely

from geotext.service.analyses.terms import Distribution
from geotext.spatial.space import Space
from geotext.spatial.surface import Surface
from geotext.terms.density import SHARE_OF_AUTHORS
from geotext.views import layers, wording
from geotext.views.layers import Layer, Style
from geotext.views.palette import ALL_TEXTS, INK

_MANY_POINTS = 1500

RING = Style(line=INK, width=1.5, dashed=True)


def distributions(space: Space, groups: Sequence[tuple[str, str, Distribution]]) -> list[Layer]:
    """Return groups of documents, each with its label and colour, as points with the rarest on top or as densities."""
    dotted = [(label, colour, group.points) for label, colour, group in groups if group.points is not None]
    if not dotted:
        smoothed = [(label, colour, group.surface) for label, colour, group in groups if group.surface]
        return surfaces(space, smoothed, groups[0][2].bandwidth_m) if smoothed else []
    drawn = []
    for _, colour, points in sorted(dotted, key=lambda group: -len(group[2])):
        radius, opacity = (2.6, 0.7) if len(points) < _MANY_POINTS else (1.5, 0.55)
        drawn.append(layers.points(points, colour, radius=radius, opacity=opacity))
    return [*drawn, layers.legend([*((colour, label) for label, colour, _ in dotted), (ALL_TEXTS, "all other texts")])]


def surfaces(space: Space, drawn: Sequence[tuple[str, str, Surface]], bandwidth_m: float) -> list[Layer]:
    """Return the contour bands and legend of some surfaces, each with its label and colour."""
    if not drawn:
        return []
    # Several terms show only their strongest bands, the widest term underneath, or they would hide one another.
    first = 0 if len(drawn) == 1 else 2
    unit = drawn[0][2].meaning
    bands: list[tuple[shapely.Geometry, Style, str]] = []
    rows: list[tuple[Style | None, str]] = [(None, f"{unit}, smoothed over {wording.distance(bandwidth_m)}")]
    for text, colour, surface in sorted(drawn, key=lambda term: -term[2].regions[first].area):
        figures = [
            f"{level * 100:.3g}%" if unit == SHARE_OF_AUTHORS else f"{level:,g}" for level in surface.levels[first:]
        ]
        shapes, key = layers.nested(
            [space.shape_in_degrees(region.simplify(bandwidth_m / 40)) for region in surface.regions[first:]],
            colour,
            [f"{text}: over {figure}" for figure in figures],
        )
        bands += shapes
        rows += key
    return [layers.shapes(bands), layers.legend(rows)]


def spot(space: Space, clicked: tuple[float, float], radius_m: float) -> Layer:
    """Return a ring around a latitude and longitude."""
    xy = space.project(*np.array(clicked)[:, None])[0]
    ring = space.shape_in_degrees(space.circle(xy, radius_m))
    return layers.shapes([(ring, RING, "")], z=500)
