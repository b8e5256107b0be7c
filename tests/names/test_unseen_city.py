"""The shipped model on a real city that it was not trained on."""

import pytest

import geotext
from benchmarks import build_models, score


@pytest.fixture(scope="module")
def figures(real_data, tmp_path_factory):
    folder = real_data / "cities" / build_models.UNSEEN_CITY
    out = tmp_path_factory.mktemp("unseen") / "names.csv"
    geotext.find_names(folder / "listings.csv.gz", min_score=0)[["term", "score", "variants"]].to_csv(out)
    return score.names(out, folder)


def test_listed_names_rank_high(figures):
    assert figures["average_precision"] > 0.78


def test_the_map_has_most_listed_names_and_is_mostly_listed(figures):
    assert figures["map_recall"] > 0.85
    assert figures["map_precision"] >= 0.5


def test_no_corpus_of_that_city_trains_the_model():
    assert build_models.UNSEEN_CITY not in dict(build_models.TRAINING)
