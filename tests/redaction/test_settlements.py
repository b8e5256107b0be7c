"""What a viewer gets of a corpus with two towns, and a distant hamlet from which three people write."""

import numpy as np
import pandas as pd
import pytest

import geotext
from geotext.service.access import Access, Role
from geotext.service.analyses import documents, terms
from geotext.service.results import Results

from .planted import rows

HAMLET = (10.3, -30.2)
OUTPOST = (46.16, -33.57)  # one author, south-west of everyone else in the second town


@pytest.fixture(scope="module")
def corpus(towns):
    hamlet = rows("We are in Fenwick, by the oysterbeds.", 150, authors=3, at=HAMLET, spread=0.004)
    outpost = rows("We are in Fenwick.", 1, authors=1, at=OUTPOST, spread=0)
    return geotext.read(pd.concat([*towns, hamlet, outpost], ignore_index=True)[list(towns[0])], text="text")


@pytest.fixture
def owner(corpus, catalogue):
    catalogue.store("towns", corpus)
    return Results(catalogue.open("towns"))


@pytest.fixture
def viewer(owner):
    return Results(owner.view, Access(Role.VIEWER, "towns"))


def test_no_grid_of_a_surface_locates_a_hamlet_or_an_outermost_author(owner, viewer):
    space = owner.get(documents.projection)
    hamlet, outpost = (space.project(*np.array(at)[:, None]) for at in (HAMLET, OUTPOST))

    def nearest_m(results, xy):
        surface = results.get(terms.surface, "Fenwick")
        return min(space.distance_m(grid.nodes, xy).min() for grid, _ in surface.rasters)

    assert max(nearest_m(owner, hamlet), nearest_m(owner, outpost)) < 200
    assert nearest_m(viewer, hamlet) > 100_000
    assert nearest_m(viewer, outpost) > 1000
