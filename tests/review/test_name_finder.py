"""NameFinder behaves as a geopandas or scikit-learn user expects."""

import pickle

import geopandas as gpd
import numpy as np
import pandas as pd
import pytest
from sklearn.base import clone
from sklearn.exceptions import NotFittedError
from sklearn.model_selection import GridSearchCV, KFold, cross_val_score

import geotext
from geotext.names.estimator import NameFinder

HALVES = KFold(2, shuffle=True, random_state=0)


@pytest.fixture(scope="module")
def frame(saltmere):
    return saltmere.mapped.to_frame()[["text", "author", "latitude", "longitude"]]


@pytest.fixture(scope="module")
def points(frame):
    geometry = gpd.points_from_xy(frame["longitude"], frame["latitude"], crs=4326)
    return gpd.GeoDataFrame(frame[["text", "author"]], geometry=geometry).to_crs(3857)


@pytest.fixture(scope="module")
def finder(points):
    return NameFinder().fit(points)


def middle_of(finder, term):
    point = finder.names_.set_index("term").geometry[term].centroid
    return [point.y, point.x]


def test_a_corpus_gives_the_names_of_find_names(saltmere):
    fitted = clone(NameFinder(threshold=0.4)).fit(saltmere.corpus)
    pd.testing.assert_frame_equal(fitted.names_, geotext.find_names(saltmere, min_score=0.4))


def test_every_form_of_positions_gives_the_same_names(finder, frame, points, saltmere, tmp_path):
    degrees = frame[["latitude", "longitude"]]
    expected = finder.predict(degrees).tolist()
    assert {"Fenwick", "Ropery", ""} <= set(expected)
    degrees.to_csv(tmp_path / "points.csv", index=False)
    points.to_file(tmp_path / "points.gpkg")
    for given in (
        points,
        points.geometry.rename("shape").to_crs(4326),
        points.rename_geometry("shape"),
        frame.rename(columns={"latitude": "Lat", "longitude": "Lng"}).set_axis(frame.index[::-1]),
        degrees.set_axis(["y", "x"], axis=1),
        degrees.astype("str"),
        degrees.to_numpy(),
        degrees.to_numpy().tolist(),
        tmp_path / "points.csv",
        str(tmp_path / "points.gpkg"),
        saltmere.mapped,
        saltmere.indexed,
    ):
        assert finder.predict(given).tolist() == expected


def test_a_row_without_a_position_keeps_its_place(finder, tmp_path):
    rows = pd.DataFrame([[None, None], middle_of(finder, "Fenwick"), [0, 0]], columns=["lat", "lon"], dtype=float)
    rows.assign(text=["a", "", "c"]).to_csv(tmp_path / "rows.csv", index=False)
    shapes = gpd.GeoSeries.from_xy(rows["lon"], rows["lat"], crs=4326).to_crs(3857)
    for given in (rows, rows.astype("Float64"), rows.to_numpy(), shapes, tmp_path / "rows.csv"):
        assert finder.predict(given).tolist() == ["", "Fenwick", ""]
    assert finder.predict(gpd.GeoSeries([None], crs=4326)).tolist() == [""]
    for nothing in (rows.head(0), shapes.head(0), np.empty((0, 2)), []):
        assert finder.predict(nothing).tolist() == []


@pytest.mark.parametrize(
    ("given", "message"),
    [
        (pd.DataFrame({"text": ["A loft"]}), "latitude and longitude"),
        ([-31.4, -21.7], r"shape \(2,\)"),
        (np.zeros((2, 3)), r"shape \(2, 3\)"),
        (pd.Series(["A loft"]), "not this Series"),
        ([[4_300_000, 320_000]], "has its CRS set"),
        ([[-122.3, 47.6]], "Latitude comes first"),
        ("absent.csv", "Cannot open"),
    ],
)
def test_what_is_no_position_is_refused(finder, given, message):
    with pytest.raises(geotext.GeotextError, match=message):
        finder.predict(given)


def test_misuse_is_refused(finder, points):
    with pytest.raises(NotFittedError):
        NameFinder().predict(points)
    with pytest.raises(geotext.GeotextError, match="from 0 to 1"):
        NameFinder(threshold=25).fit(points)
    with pytest.raises(geotext.GeotextError, match="one name for each"):
        finder.score(points, ["Fenwick"])
    with pytest.raises(geotext.GeotextError, match="None of these texts"):
        finder.score(points.head(3).assign(text="A quiet loft"))


def test_score_counts_any_spelling_of_the_right_name(finder):
    rows = [*[middle_of(finder, "Tanner Hill")] * 4, [48.1, 11.5], [48.1, 11.5]]
    assert finder.score(rows, ["Tanner Hill", "the TANNERHILL", "Tan Hill", "Fenwick", None, "Fenwick"]) == 4 / 6


def test_score_without_y_counts_claims_and_not_mentions(finder):
    texts = ["It is in Fenwick", "It is in Ropery", "It is near Ropery", "It is quiet"]
    latitude, longitude = middle_of(finder, "Fenwick")
    assert finder.score(pd.DataFrame({"text": texts, "lat": latitude, "lon": longitude})) == 0.5


def test_a_pickle_predicts_the_same_and_holds_no_document(finder, points):
    pickled = pickle.dumps(finder)
    copy = pickle.loads(pickled)
    assert copy.predict(points).tolist() == finder.predict(points).tolist()
    assert copy.score(points) == finder.score(points)
    assert len(finder.space_) == 0
    assert not any(text[-40:].encode() in pickled for text in points["text"] if len(text) > 40)


def test_y_is_never_read_as_text(finder, points):
    answers = np.where(points.geometry.x > points.geometry.x.quantile(0.9), "In Zorbington", "")
    fitted = NameFinder().fit(points.assign(title=answers), answers)
    pd.testing.assert_frame_equal(fitted.names_, finder.names_)


def test_model_selection(finder, points):
    assert cross_val_score(NameFinder(), points, finder.predict(points), cv=HALVES, error_score="raise").min() > 0.6
    search = GridSearchCV(NameFinder(), {"threshold": [0.25, 1.0]}, cv=HALVES, refit=False, error_score="raise")
    assert search.fit(points).best_params_ == {"threshold": 0.25}
    assert search.best_score_ > 0.6


def test_a_corpus_with_no_likely_name_predicts_none(points, monkeypatch):
    monkeypatch.setattr("geotext.names.estimator.MIN_MAP_SCORE", 1.0)
    fitted = NameFinder(threshold=1.0).fit(points)
    assert fitted.names_.empty
    assert set(fitted.predict(points)) == {""}
    assert fitted.score(points, [""] * len(points)) == 1
    with pytest.raises(geotext.GeotextError, match="None of these texts"):
        fitted.score(points)
