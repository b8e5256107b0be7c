"""The Places map shows the area that is described."""

import numpy as np
import pandas as pd
import pytest
import shapely

from geotext.service.analyses.documents import Backdrop
from geotext.views import place_views

CITY, TOWN = (4.4, 51.88, 4.6, 51.96), (6.5, 53.2, 6.6, 53.3)
AREAS = {
    "Centre": (4.47, 51.91, 4.49, 51.93),
    "Beach": (4.1, 51.97, 4.14, 52.0),
    "Elsewhere": (6.52, 53.22, 6.54, 53.24),
}


@pytest.mark.parametrize(
    ("area", "expected"), [("Centre", CITY), ("Beach", (4.1, 51.88, 4.6, 52.0)), ("Elsewhere", TOWN)]
)
def test_the_map_widens_or_moves_only_if_it_must(area, expected):
    shapes = pd.DataFrame({"area": list(AREAS), "shape": [shapely.box(*bounds) for bounds in AREAS.values()]})
    backdrop = Backdrop(CITY, np.empty((0, 2)), None, None, None, {0: CITY, 1: TOWN})
    (south, west), (north, east) = place_views.keeping_in_view(backdrop, shapes, area).spec["bounds"]
    assert (west, south, east, north) == pytest.approx(expected, abs=0.03)
    assert shapely.box(west, south, east, north).contains(shapely.box(*AREAS[area]))
