import numpy as np
import pandas as pd
import pytest
import shapely

import geotext
from geotext import Narrowing


@pytest.fixture
def town():
    random = np.random.default_rng(0)
    return pd.DataFrame(
        {
            "text": "a pothole",
            "lat": random.normal(42.3, 0.02, 900),
            "lon": random.normal(-71.1, 0.02, 900),
            "user": range(900),
        }
    )


def test_far_off_points_stay_in_the_corpus_and_change_no_statistic(town):
    strays = pd.DataFrame({"text": "a pothole", "lat": [48.8, 40.7], "lon": [2.3, -74.0], "user": [0, 1]})
    corpus = geotext.read(pd.concat([town, strays]))
    assert len(corpus) == 902
    pd.testing.assert_frame_equal(geotext.term_statistics(corpus), geotext.term_statistics(geotext.read(town)))
    assert len(geotext.read(pd.concat([town, strays]), trust_positions=True).mapped()) == 902


def test_a_second_city_is_not_a_stray(town):
    assert len(geotext.read(pd.concat([town, town.head(80).assign(lat=town["lat"] + 5)])).mapped()) == 980


def test_a_default_position_is_no_hot_spot(town):
    town.loc[:299, ["lat", "lon"]] = 42.36, -71.058
    corpus = geotext.read(town)
    assert (len(corpus), len(corpus.mapped())) == (900, 600)


@pytest.mark.parametrize("column", ["listing_id", "user"])
def test_a_much_reviewed_listing_or_a_hotel_is_a_real_position(town, column):
    town[column] = range(900)
    town.loc[:299, ["lat", "lon", column]] = 42.36, -71.058, 0
    assert len(geotext.read(town).mapped()) == 900


def test_narrowing(town):
    corpus = geotext.read(town.assign(kind=["a", "b", "c"] * 300))
    assert len(corpus.narrow(Narrowing(column="kind", values=("a", "b")))) == 600
    assert len(corpus.narrow(Narrowing(author="7"))) == 1
    assert len(corpus.narrow(Narrowing(area=shapely.box(-72, 42.3, -70, 43)))) == (town["lat"] >= 42.3).sum()


def test_anonymous_copies_are_one_voice_and_none_is_deleted():
    corpus = geotext.read(pd.DataFrame({"text": ["same", "same", "other", "same"], "author": ["", "", "", "x"]}))
    assert corpus.author_ids.tolist() == [0, 0, 1, 2]
