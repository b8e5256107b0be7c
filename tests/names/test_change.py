import numpy as np
import pandas as pd
import pytest

import geotext
from benchmarks.change import halves
from geotext.errors import UnsuitableCorpusError


def changed(table):
    return table[table["change"] != "none"].set_index("term")["change"].to_dict()


def test_a_renaming_is_found_and_a_boom_is_not(saltmere):
    table = geotext.compare(saltmere, at="2025-01-01")
    assert changed(table) == {"Gasworks": "gone", "Lantern Quarter": "new"}
    boom = table.set_index("term").loc["Copper Quay"]
    assert boom["claimants_after"] > 1.5 * boom["claimants_before"]


def test_random_halves_of_the_hosts_do_not_differ(saltmere):
    shares = [(geotext.compare(*halves(saltmere.corpus, seed))["change"] != "none").mean() for seed in range(3)]
    assert np.mean(shares) <= 0.05


def test_growth_and_a_move(saltmere):
    first, second = halves(saltmere.corpus, 0)
    table = second.to_frame()
    swap = {"Fenwick": "Old Wharf", "Old Wharf": "Fenwick", "Pennycross": "Samphire Bay"}
    text = table["text"].str.replace("|".join(swap), lambda match: swap[match[0]], regex=True)
    result = changed(geotext.compare(first, geotext.read(table.assign(text=text))))
    assert result == {"Fenwick": "moved", "Old Wharf": "moved", "Pennycross": "gone", "Samphire Bay": "grown"}


def test_a_corpus_against_itself(saltmere):
    table = geotext.compare(saltmere, saltmere)
    assert not changed(table)
    assert table["carried_over"].iloc[0] == 1


def test_two_cities_are_refused(saltmere):
    with pytest.raises(UnsuitableCorpusError, match="different places"):
        geotext.compare(saltmere, geotext.load("example-tarnholm"))


def test_the_largest_differences_from_the_official_lines_lead(saltmere):
    areas = geotext.against_official(saltmere).head(2)
    assert dict(zip(areas["area"], areas["top_name"], strict=True)) == {
        "Saint Aldric": "Marrowgate",
        "Northern Ward": "Hollin Green",
    }
    row = geotext.against_official(saltmere, by_name=True).set_index("term").loc["Fenwick"]
    assert 1 / row["overlap"] == pytest.approx(1 / (1 - row["spill_share"]) + 1 / (1 - row["unclaimed_share"]) - 1)


def test_wording_is_carried_over_by_its_writer_and_not_by_its_place(saltmere):
    places = saltmere.corpus.to_frame().head(200)
    guests = [places.assign(author=f"{n}-" + places["id"], time=pd.Timestamp(2024 + n % 2, 6, 1)) for n in range(4)]
    assert set(geotext.compare(pd.concat(guests), at="2025-01-01")["carried_over"]) == {0}
