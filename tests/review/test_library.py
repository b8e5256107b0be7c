"""Review works on frames alone, with no workspace."""

import pandas as pd
import pytest

import geotext
from geotext.names import export
from geotext.names.finding import find_gazetteer, place_name_keys
from geotext.review import decisions, overrides


@pytest.fixture(scope="module")
def gazetteer(saltmere):
    return find_gazetteer(saltmere.corpus)


def test_an_empty_log_changes_nothing(gazetteer, saltmere):
    reviewed = overrides.apply_log(saltmere.corpus, decisions.empty_log())
    pd.testing.assert_frame_equal(reviewed.names, gazetteer.names)
    pd.testing.assert_frame_equal(reviewed.claims, gazetteer.claims)


def test_a_log_gives_the_names_that_the_workspace_shows(city):
    stored = geotext.load(city.name)
    city.decide(
        ("merge", "North Bellcote", "Bellcote"),
        ("accept", "Garrow Station"),
        ("exclude", "", stored.corpus.documents.at[0, "id"]),
        ("retrain", "", "lists"),
        ("reject", "Fenwick"),
    )
    log = city.export().assign(final=False, value=lambda rows: rows["value"].str.removeprefix("id:"))
    table = export.names_table(overrides.apply_log(stored.corpus, log), min_score=0.25)
    pd.testing.assert_frame_equal(table, geotext.find_names(stored, min_score=0.25))


def test_an_object_with_reviewed_names_supplies_them(gazetteer):
    class Reviewed:
        def reviewed_names(self):
            return gazetteer

    assert find_gazetteer(Reviewed()) is gazetteer


def test_place_names_are_found_or_listed(gazetteer, saltmere):
    found = place_name_keys(gazetteer, {})
    assert {"fenwick", "nobe", "garrow station"} <= set(found)
    assert set(found) < set(place_name_keys(gazetteer, saltmere.corpus.references))
