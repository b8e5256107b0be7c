import pickle
import subprocess
import sys

import geopandas as gpd
import numpy as np
import pandas as pd
import pytest
from pyproj import Geod
from sklearn.base import clone
from sklearn.exceptions import NotFittedError
from sklearn.model_selection import GridSearchCV, GroupKFold, KFold, cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer

from geotext.errors import InputError, UnsuitableCorpusError
from geotext.locate.estimator import TextLocator

METHODS = ["default", "lda", "rcs", "dcs"]
DEGREES = ["latitude", "longitude"]
ASKED = ["A sunny loft in Copper Quay", "A quiet cottage with a garden and a piano", ""]


@pytest.fixture(scope="module")
def listings(saltmere):
    return saltmere.mapped.to_frame()[["text", *DEGREES, "author"]].sample(frac=1, random_state=0)


@pytest.fixture(scope="module")
def few(listings):
    return listings.head(300)


@pytest.fixture(scope="module")
def fitted(few):
    return TextLocator().fit(few["text"], few[DEGREES].to_numpy())


def points(table, crs=3857):
    return gpd.GeoSeries.from_xy(table["longitude"], table["latitude"], crs=4326).to_crs(crs)


@pytest.mark.parametrize("form", [list, np.array, pd.Series.to_frame, lambda texts: texts.to_numpy()[:, None]])
def test_every_form_of_texts_gives_the_same(form, few, fitted):
    locator = TextLocator().fit(form(few["text"]), few[DEGREES])
    assert np.array_equal(locator.predict(form(pd.Series(ASKED, name="text"))), fitted.predict(ASKED))


@pytest.mark.parametrize(
    "form",
    [
        lambda table: table[DEGREES].to_numpy().tolist(),
        lambda table: table[DEGREES[::-1]].set_axis(["Lng", "Lat"], axis=1),
        lambda table: pd.DataFrame(table[DEGREES].to_numpy()),
        points,
        lambda table: points(table).array,
        lambda table: points(table, 4326).to_frame("place"),
    ],
)
def test_every_form_of_positions_gives_the_same(form, few, fitted):
    assert TextLocator().fit(few["text"], form(few)).predict(ASKED) == pytest.approx(fitted.predict(ASKED), abs=1e-4)


def test_every_text_column_is_read(few):
    table = pd.DataFrame({"title": "A home", "remarks": few["text"]})
    locator = TextLocator().fit(table, few[DEGREES])
    asked = pd.DataFrame({"remarks": ["Copper Quay", "Fenwick"], "title": "A home"}, index=[7, 3])
    located = locator.locate(asked)
    assert list(located) == ["id", *DEGREES, "radius80_m", "telling", "remarks", "title"]
    assert list(located.index) == [7, 3]
    assert located["latitude"].is_unique


def test_data_with_positions_needs_no_y(few, fitted):
    expected = TextLocator().fit(few["text"], few[DEGREES], authors=few["author"]).predict(ASKED)
    assert not np.array_equal(expected, fitted.predict(ASKED))
    assert np.array_equal(TextLocator().fit(few).predict(ASKED), expected)
    layer = gpd.GeoDataFrame(few[["text", "author"]], geometry=points(few))
    assert TextLocator().fit(layer).predict(ASKED) == pytest.approx(expected, abs=1e-4)


def test_every_method_matches_the_command_and_pickles(listings, run, tmp_path, small_fits):
    source, asked, out = (tmp_path / name for name in ("listings.csv", "asked.csv", "out.csv"))
    listings.head(1200).to_csv(source, index=False)
    pd.DataFrame({"text": ASKED[:2]}).to_csv(asked, index=False)
    locators = [TextLocator(method).fit(source) for method in METHODS]
    for locator in locators:
        assert not run("locate", source, asked, "--method", locator.method, "--out", out).error
        columns = [*DEGREES, "radius80_m"]
        assert locator.locate(asked)[columns].equals(pd.read_csv(out)[columns])
    script = (
        "import pickle, sys; locators, texts = pickle.load(sys.stdin.buffer);"
        "pickle.dump([locator.predict(texts) for locator in locators], sys.stdout.buffer)"
    )
    answers = subprocess.check_output([sys.executable, "-c", script], input=pickle.dumps((locators, ASKED)))
    assert np.array_equal(pickle.loads(answers), [locator.predict(ASKED) for locator in locators])


def test_place_names_can_be_given(listings, small_fits):
    some = listings.head(1200)
    locator = clone(TextLocator("lda", place_names=["Copper Quay", "COPPER quay", "!"])).fit(some)
    assert locator.place_names_ == ["copper quay"]
    assert np.array_equal(locator.predict(["A garden in Copper Quay"]), locator.predict(["A garden in"]))
    assert TextLocator("lda", place_names=[]).fit(some).place_names_ == []
    assert "fenwick" in TextLocator("lda").fit(some["text"], some[DEGREES]).place_names_


def test_the_score_is_minus_the_median_error(listings, fitted):
    test = listings.tail(100)
    latitude, longitude = fitted.predict(test["text"]).T
    error_m = Geod(ellps="sphere").inv(longitude, latitude, test["longitude"], test["latitude"])[2]
    score = fitted.score(test["text"], test[DEGREES])
    assert score == pytest.approx(-np.median(error_m), rel=1e-4)
    assert fitted.score(test) == pytest.approx(score)
    assert fitted.score(test["text"], points(test)) == pytest.approx(score)


def test_cross_validation(few, saltmere):
    options = {"groups": few["author"], "cv": GroupKFold(2), "error_score": "raise"}
    with_y = cross_val_score(
        TextLocator(), few["text"], points(few), params={"authors": few["author"]}, n_jobs=2, **options
    )
    assert cross_val_score(TextLocator(), few, **options) == pytest.approx(with_y, abs=5)
    assert (with_y > -saltmere.space.scale_m).all()


def test_a_pipeline_in_a_grid_search(listings, small_fits):
    some = listings.head(1600)
    pipeline = make_pipeline(FunctionTransformer(np.char.lower), TextLocator(place_names=["Fenwick"]))
    search = GridSearchCV(pipeline, {"textlocator__method": ["lda", "default"]}, cv=KFold(2), error_score="raise")
    search.fit(some["text"].to_numpy(str), some[DEGREES], textlocator__authors=some["author"])
    assert search.best_params_ == {"textlocator__method": "default"}
    assert search.predict(ASKED).shape == (3, 2)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"y": [[50, 4]]}, "2 texts, but y has 1"),
        ({"y": [50, 4]}, "two columns"),
        ({"y": [[50, 4], [None, 4]]}, "missing, first in row 1"),
        ({"y": gpd.GeoSeries.from_wkt(["POINT (4 50)", "POINT EMPTY"], crs=4326)}, "missing, first in row 1"),
        ({"y": gpd.GeoSeries.from_wkt([None, "POINT (4 50)"], crs=3857)}, "missing, first in row 0"),
        ({"y": [[50, 4], [0, 0]]}, "stands for no position"),
        ({"y": [[-122, 47], [-122, 47]]}, "off the globe"),
        ({"y": [[50, 4], [50, np.inf]]}, "off the globe"),
        ({"y": ["north", "south"]}, "must hold numbers"),
        ({"y": pd.DataFrame({"a": [50, 50], "b": [4, 4]})}, "columns named latitude and longitude"),
        ({"y": None}, "y is missing"),
        ({"y": None, "authors": ["Ann", "Bo"]}, "together with y"),
        ({"authors": ["Ann"]}, "one entry each"),
        ({"X": [[50, 4], [51, 4]]}, "must hold texts"),
        ({"X": 5}, "must be a list"),
        ({"X": [], "y": []}, "no texts"),
    ],
)
def test_mistakes_are_explained(arguments, message):
    with pytest.raises(InputError, match=message):
        TextLocator().fit(**{"X": ["a loft", "a barn"], "y": [[50, 4], [51, 4]]} | arguments)


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize("count", [1, 12])
def test_too_few_texts(method, count, few):
    with pytest.raises(UnsuitableCorpusError, match="need"):
        TextLocator(method).fit(few["text"][:count], few[DEGREES][:count])


def test_settings_are_checked_when_fitting(few, fitted):
    with pytest.raises(InputError, match="The method must be"):
        TextLocator("nearest").fit(few)
    with pytest.raises(InputError, match="a list of names"):
        TextLocator("lda", place_names="Fenwick").fit(few)
    with pytest.raises(NotFittedError):
        clone(fitted).predict(ASKED)
