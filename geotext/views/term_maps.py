"""Terms on the map."""

from collections.abc import Sequence

import numpy as np
import shapely

from geotext.arrays import Ints
from geotext.service import documents, terms
from geotext.service.study import Study
from geotext.service.surfaces import Surface
from geotext.spatial.space import Space
from geotext.views import layers, wording
from geotext.views.layers import Layer, Style
from geotext.views.palette import INK


def of_documents(study: Study, groups: Sequence[tuple[str, str, Ints]]) -> list[Layer]:
    """Each group is its text, colour and documents. They are points, with the rarest on top, or else densities."""
    if not study.access.detail:
        bandwidth_m = terms.bandwidths_m(study)[1]
        found = [(text, colour, terms.density(study, own, bandwidth_m)) for text, colour, own in groups if len(own)]
        return surfaces(study.space, found, bandwidth_m)
    drawn = [
        layers.points(
            documents.positions(study, own),
            colour,
            radius=2.6 if len(own) < 1500 else 1.5,
            opacity=0.7 if len(own) < 1500 else 0.55,
        )
        for _, colour, own in sorted(groups, key=lambda group: -len(group[2]))
    ]
    return [*drawn, layers.legend([*((colour, text) for text, colour, _ in groups), ("#c4c8cb", "all other texts")])]


def surfaces(space: Space, drawn: Sequence[tuple[str, str, Surface]], bandwidth_m: float) -> list[Layer]:
    if not drawn:
        return []
    # Several terms show only their strongest bands, the widest term underneath, or they would hide one another.
    first, unit = 0 if len(drawn) == 1 else 2, drawn[0][2].meaning
    bands: list[tuple[shapely.Geometry, Style, str]] = []
    rows: list[tuple[Style | None, str]] = [(None, f"{unit}, smoothed over {wording.length(bandwidth_m)}")]
    for text, colour, surface in sorted(drawn, key=lambda term: -term[2].regions[first].area):
        figures = [f"{level * 100:.3g}%" if unit == terms.SHARE else f"{level:,g}" for level in surface.levels[first:]]
        shapes, key = layers.nested(
            [space.shape_in_degrees(region.simplify(bandwidth_m / 40)) for region in surface.regions[first:]],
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
