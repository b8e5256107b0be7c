"""Terms on the map."""

from collections.abc import Sequence

import numpy as np
import shapely

from geotext.arrays import Floats
from geotext.service.terms import Surface
from geotext.spatial.space import Space
from geotext.views import layers, wording
from geotext.views.layers import Layer, Style
from geotext.views.palette import INK


def uses(terms: Sequence[tuple[str, str, Floats]]) -> list[Layer]:
    """Each term is its text, colour and positions. The rarest is drawn on top."""
    drawn = [
        layers.points(
            degrees, colour, radius=2.6 if len(degrees) < 1500 else 1.5, opacity=0.7 if len(degrees) < 1500 else 0.55
        )
        for _, colour, degrees in sorted(terms, key=lambda term: -len(term[2]))
    ]
    return [*drawn, layers.legend([*((colour, text) for text, colour, _ in terms), ("#c4c8cb", "all other texts")])]


def surfaces(
    space: Space, terms: Sequence[tuple[str, str, Surface]], bandwidth_m: float, *, relative: bool
) -> list[Layer]:
    # Several terms show only their strongest bands, the widest term underneath, or they would hide one another.
    first = 0 if len(terms) == 1 else 2
    unit = "Share of local authors" if relative else "Texts per km²"
    bands: list[tuple[shapely.Geometry, Style, str]] = []
    rows: list[tuple[Style | None, str]] = [(None, f"{unit}, smoothed over {wording.length(bandwidth_m)}")]
    for text, colour, surface in sorted(terms, key=lambda term: -term[2].regions[first].area):
        figures = [f"{level * 100:.3g}%" if relative else f"{level:,g}" for level in surface.levels[first:]]
        shapes, key = layers.nested(
            [space.shape_in_degrees(region) for region in surface.regions[first:]],
            colour,
            [f"{text}: over {figure}" for figure in figures],
        )
        bands += shapes
        rows += key
    return [layers.shapes(bands), layers.legend(rows)]


def spot(space: Space, clicked: tuple[float, float], radius_m: float) -> Layer:
    """A ring around a latitude and longitude."""
    xy = space.project(*np.array(clicked)[:, None])[0]
    ring = space.shape_in_degrees(space.circle(xy, radius_m))
    return layers.shapes([(ring, Style(line=INK, width=1.5, dashed=True), "")], z=500)
