"""Comparing a corpus of several settlements or kinds of text with its past, and with the official lines."""

import numpy as np
import pandas as pd
import pytest

import geotext


def read(*tables, **options):
    return geotext.read(pd.concat(tables, ignore_index=True), text="text", **options)


@pytest.fixture(scope="module")
def halves(towns):
    """For each of two random halves of the authors, its listings in each town."""
    random = np.random.default_rng(0)
    is_first = [town["author"].map({own: random.random() < 0.5 for own in town["author"]}) for town in towns]
    return [[town[first == side] for town, first in zip(towns, is_first, strict=True)] for side in (True, False)]


def test_a_name_that_fades_in_one_of_its_towns_has_not_moved(halves):
    earlier, (first, second) = halves
    renamed = second.assign(text=second["text"].str.replace("Fenwick", "Larkspur"))
    row = geotext.compare(read(*earlier), read(first, renamed)).set_index("term").loc["Fenwick"]
    assert row["change"] == "shrunk"
    assert row["shift_m"] < 500


def test_a_town_that_is_added_to_a_snapshot_changes_no_name(halves):
    earlier, later = halves
    changes = geotext.compare(read(earlier[1]), read(*later))
    assert "Kirkwater" in set(changes["term"])
    assert set(changes["change"]) == {"none"}


def test_complaints_do_not_thin_the_names_of_an_official_area(saltmere, towns, naming_complaints):
    lists = list(saltmere.corpus.references.values())
    alone, together = (
        geotext.against_official(read(towns[0], *added, references=lists)).set_index("area")["claims_top"].dropna()
        for added in ([], [naming_complaints])
    )
    assert len(alone) > 5
    assert together.to_dict() == pytest.approx(alone.to_dict(), abs=0.05)
