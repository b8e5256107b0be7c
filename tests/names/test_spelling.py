import geopandas as gpd
import pandas as pd
import pytest

from geotext.names.comparison import name_lists
from geotext.names.spelling import string_similarity
from geotext.text.stream import keys


def alike(first, second):
    a, b = map(string_similarity.core_words, keys([first, second]))
    return string_similarity.misspelt(a, b) or string_similarity.abbreviates(a, b) or string_similarity.translated(a, b)


@pytest.mark.parametrize(
    "pair",
    [
        ("Capital Hill", "Capitol Hill"),
        ("Cap Hill", "Capitol Hill"),
        ("LES", "Lower East Side"),
        ("Mt. Baker", "Mount Baker"),
        ("16th St Heights", "16th Street Heights"),
        ("Pointe St-Charles", "Pointe Saint Charles"),
        ("Old Montreal", "Vieux-Montréal"),
        ("centre-ville", "downtown"),
    ],
)
def test_could_be_one_name(pair):
    assert alike(*pair)


@pytest.mark.parametrize(
    "pair",
    [
        ("Eastlake", "Westlake"),
        ("14th Street", "16th Street"),
        ("U Street", "O Street"),
        ("Hill East", "Hill West"),
        ("Upper East Side", "Upper West Side"),
        ("Northampton", "Southampton"),
    ],
)
def test_could_not(pair):
    assert not alike(*pair)


@pytest.fixture
def names():
    sources = [["Dupont Circle", "Columbia Heights, Shaw"], ["DUPONT CIRCLE", "Shaw", "Foxhall"], ["Columbia Hts"]]
    return name_lists.combine(
        {str(i): gpd.GeoDataFrame({"name": some}, geometry=[None] * len(some)) for i, some in enumerate(sources)}
    )


def test_common_names_are_those_of_a_majority(names):
    assert dict(zip(names["name"], names["common"], strict=True)) == {
        "Columbia Hts": True,
        "Dupont Circle": True,
        "Foxhall": False,
        "Shaw": True,
    }


def test_matching(names):
    documents = {
        "dupont circle": 80,
        "dupont": 100,
        "to dupont": 20,
        "colombia heights": 5,
        "columbia heights": 50,
        "columbia": 400,
        "shawl": 9,
    }
    terms = pd.DataFrame({"key": documents.keys(), "documents": documents.values()})
    for containing, expected in ((True, [1, 1, 1, 0, 0, -1, -1]), (False, [1, 1, -1, 0, 0, -1, -1])):
        assert name_lists.match(terms, names, containing=containing).tolist() == expected
