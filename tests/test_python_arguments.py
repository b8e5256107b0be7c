"""Arguments in the forms that users of pandas, geopandas and scikit-learn have at hand."""

import pickle

import geopandas as gpd
import numpy as np
import pandas as pd
import pyproj
import pytest
import shapely

import geotext
from geotext import Narrowing
from geotext.review import retraining

ROOMS = Narrowing(column="room_type", values=("Private room",))


@pytest.fixture(scope="module")
def frame(saltmere):
    return saltmere.corpus.to_frame().tail(600).reset_index(drop=True)


@pytest.fixture(scope="module")
def listings(frame):
    """In Inside Airbnb's layout, with all that tells the place in the overview."""
    return frame[["id", "latitude", "longitude"]].assign(
        name="A bright and quiet flat",
        description="It has a bed and a kitchen.",
        neighborhood_overview=frame["text"],
        host_id=frame["author"],
        room_type="Private room",
    )


@pytest.mark.parametrize("dropped", [[], ["id"], ["room_type"], ["id", "host_id", "room_type"]])
def test_listings_keep_their_text_when_their_coordinates_become_a_geometry(listings, dropped):
    points = gpd.points_from_xy(listings["longitude"], listings["latitude"], crs=4326)
    layer = gpd.GeoDataFrame(listings.drop(columns=["latitude", "longitude", *dropped]), geometry=points)
    assert geotext.read(layer).columns["text"] == ["name", "description", "neighborhood_overview"]


def test_a_locator_reads_the_columns_that_it_was_fitted_on(frame):
    table = frame[["latitude", "longitude", "author"]].assign(blurb=frame["text"])
    locator = geotext.TextLocator().fit(table)
    asked = table[["blurb"]].head(20)
    assert (locator.predict(asked.assign(description="Nothing to see here")) == locator.predict(asked["blurb"])).all()


def test_a_classifier_that_read_its_labels_is_scored_against_them_as_numbers():
    posts = pd.DataFrame({"text": ["a crash on the road", "a cake in the oven"] * 15, "label": [1, 0] * 15})
    posts["text"] += [f" number {row}" for row in posts.index]
    assert geotext.PostClassifier().fit(posts).score(posts["text"], posts["label"]) == 1


def test_numpy_numbers_are_settings_like_any_other(frame):
    expected = geotext.term_statistics(frame, min_count=100, border=True)
    pd.testing.assert_frame_equal(geotext.term_statistics(frame, min_count=np.int64(100), border=np.True_), expected)


@pytest.mark.parametrize("crs", [28992, "28992", "EPSG:28992", pyproj.CRS(28992)])
def test_a_crs_is_given_in_any_usual_form(crs):
    corpus = geotext.read(pd.DataFrame({"text": ["A tower"], "x": [155_000], "y": [463_000]}), crs=crs)
    assert corpus.documents.loc[0, ["latitude", "longitude"]].tolist() == pytest.approx([52.155, 5.387], abs=1e-3)


def test_an_area_is_a_polygon_or_a_layer_in_any_crs(frame):
    middle = shapely.Point(frame["longitude"].median(), frame["latitude"].median()).buffer(0.01)
    layer, corpus = gpd.GeoSeries([middle], crs=4326).to_crs(3857), geotext.read(frame)
    forms = (middle, layer, layer.to_frame("geometry"))
    (inside,) = {len(corpus.narrow(Narrowing(area=area))) for area in forms}
    (near,) = {len(geotext.read(frame, boundary=area)) for area in forms}
    assert 0 < inside < near < len(frame)
    with pytest.raises(geotext.GeotextError, match="not in longitude and latitude"):
        Narrowing(area=layer.iloc[0])


def test_equal_filters_are_equal_however_they_were_written():
    assert {Narrowing(column="room_type", values=given) for given in ("Private room", ["Private room"])} == {ROOMS}
    assert Narrowing(author=np.int64(7)) == Narrowing(author="7")
    assert Narrowing(since="2025-01-01T01:00+01:00") == Narrowing(since=pd.Timestamp("2025-01-01"))


@pytest.mark.parametrize("conditions", [{"values": ("Private room",)}, {"column": "room_type"}, {"since": "last year"}])
def test_a_filter_that_cannot_be_meant_is_refused(conditions):
    with pytest.raises(geotext.GeotextError):
        Narrowing(**conditions)


def test_texts_to_locate_come_in_any_container(frame):
    asked = frame.head(3)
    expected = geotext.locate_texts(frame, asked["text"].tolist())["latitude"].tolist()
    for texts in (asked["text"].array, asked["text"].to_numpy(), pd.Index(asked["text"]), geotext.read(asked)):
        assert geotext.locate_texts(frame, texts)["latitude"].tolist() == expected


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda data: geotext.locate_texts(data, "A flat in Fenwick"), "single text in a list"),
        (lambda data: geotext.find_names("example-saltmere"), "geotext.load"),
        (lambda data: geotext.against_official(data, reference="absent.geojson"), "Cannot open absent.geojson"),
        (lambda data: geotext.classify_texts([], ["A fire"]), "at least one"),
        (lambda data: geotext.compare(data, at="last year"), "not a date"),
    ],
)
def test_a_mistake_is_named(frame, call, message):
    with pytest.raises(geotext.GeotextError, match=message):
        call(frame)


def test_a_loaded_corpus_pickles_and_cannot_be_altered_by_a_caller():
    rooms = geotext.load("example-saltmere").narrow(ROOMS)
    assert len(pickle.loads(pickle.dumps(rooms)).corpus) == len(rooms.corpus)
    documents = geotext.load("example-saltmere").corpus.documents
    documents["author"] = "one"
    assert geotext.load("example-saltmere").corpus.documents["author"].nunique() > 100


def test_given_official_areas_do_not_teach_a_retrained_model(frame, saltmere, catalogue, run, tmp_path, monkeypatch):
    catalogue.store("city", geotext.read(frame))
    (file := tmp_path / "decisions.csv").write_text("action,term\naccept,Fenwick\nretrain,lists\n")
    assert run("annotations", "import", "city", file).error is None
    taught_by, retrain = [], retraining.retrain_on_log
    monkeypatch.setattr(
        retraining, "retrain_on_log", lambda *given: taught_by.append(len(given[-1])) or retrain(*given)
    )
    areas = next(iter(saltmere.corpus.references.values()))
    assert len(geotext.against_official(geotext.load("city"), reference=areas))
    assert taught_by == [0]


def test_nothing_of_a_frame_is_kept_in_the_workspace_after_a_comparison(frame, catalogue):
    catalogue.store("city", geotext.read(frame.iloc[::2]))
    geotext.compare(geotext.load("city"), frame.iloc[1::2])
    kept = set(catalogue.workspace.path.glob("kept/*/*"))
    geotext.compare(geotext.load("city"), frame.iloc[1::2])
    assert set(catalogue.workspace.path.glob("kept/*/*")) == kept
