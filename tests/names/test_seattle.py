"""Behaviour on a real city. The shipped model was trained on it, so nothing here is a measure of accuracy."""

import pytest
import shapely

import geotext
from geotext.api.reading import StoredCorpus
from geotext.service.view import View


@pytest.fixture(scope="module")
def seattle(real_data):
    folder = real_data / "cities/seattle"
    return StoredCorpus(
        View.of(geotext.read(folder / "listings.csv.gz", references=folder / "reference/inside-airbnb.geojson"))
    )


@pytest.fixture(scope="module")
def found(seattle):
    return geotext.find_names(seattle, min_score=0).set_index("term")


def test_downtown_stays_downtown(found):
    assert found.at["Downtown", "area_km2"] < 12
    assert found.geometry["Downtown"].contains(shapely.Point(-122.337, 47.609))


def test_another_city_gets_no_footprint(seattle):
    gazetteer = seattle.reviewed_names()
    (bellevue,) = gazetteer.names.index[gazetteer.names["key"] == "bellevue"]
    assert gazetteer.footprint(bellevue) is None


def test_spellings_fold_and_neighbours_stay_apart(found):
    assert {"Cap Hill", "Capital Hill"} <= set(found.at["Capitol Hill", "variants"].split("|"))
    assert {"Queen Anne", "Lower Queen Anne", "Madison Park", "Madison Valley", "Eastlake", "Westlake"} <= set(
        found.index
    )
    assert "Anne" not in found.index
    assert found.at["Admiral", "part_of"] == "West Seattle"


def test_adams_is_found_to_be_ballard(seattle):
    areas = geotext.against_official(seattle).head(5).set_index("area")
    assert areas.loc["Adams", ["says_official", "top_name"]].tolist() == [0, "Ballard"]
    assert areas.at["Adams", "says_top"] > 0.85


def test_a_boom_in_south_lake_union_is_not_a_change_of_name(seattle, real_data):
    changes = geotext.compare(geotext.read(real_data / "cities/seattle/listings-2016.csv.gz"), seattle)
    assert changes.set_index("term").at["South Lake Union", "change"] == "none"
    assert 0.02 < changes["carried_over"].iloc[0] < 0.5
