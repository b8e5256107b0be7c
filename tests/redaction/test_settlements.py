"""What a viewer gets of a corpus with two towns, and a distant hamlet from which three people write."""

import numpy as np
import pandas as pd
import pytest
import shapely

import geotext
from geotext.service.access import Access, Role
from geotext.service.analyses import documents, names, terms
from geotext.service.results import Results

from .planted import Detector, rows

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


def test_a_settlement_of_few_authors_has_no_button_and_no_ground(owner, viewer):
    whole, shown = (results.get(documents.backdrop) for results in (owner, viewer))
    assert (list(whole.settlements), list(shown.settlements)) == ([0, 1, 2], [0, 1])
    assert not shown.populated.intersects(shapely.Point(HAMLET[::-1]).buffer(1))
    hundredths = np.array(list(shown.settlements.values())) * 100
    assert hundredths == pytest.approx(hundredths.round())


def test_each_place_of_a_name_needs_five_authors_of_its_own(owner, viewer):
    detector = Detector(documents.indexed(owner.view))
    shown = viewer.get(names.evidence, "fenwick")
    assert {place.settlement for place in shown.footprint.places} == {0, 1}
    assert detector.thin_parts(shown.footprint.outer, detector.using("Fenwick")) == []
    assert set(viewer.get(names.city_map).places["settlement"]) == {0, 1}
    for result in (shown, viewer.get(names.city_map), viewer.get(names.context_labels)):
        assert detector.find(result) == {}


def test_no_grid_of_a_surface_locates_a_hamlet_or_an_outermost_author(owner, viewer):
    space = owner.get(documents.projection)
    hamlet, outpost = (space.project(*np.array(at)[:, None]) for at in (HAMLET, OUTPOST))

    def nearest_m(results, xy):
        surface = results.get(terms.surface, "Fenwick")
        return min(space.distance_m(grid.nodes, xy).min() for grid, _ in surface.rasters)

    assert max(nearest_m(owner, hamlet), nearest_m(owner, outpost)) < 200
    assert nearest_m(viewer, hamlet) > 100_000
    assert nearest_m(viewer, outpost) > 1000
