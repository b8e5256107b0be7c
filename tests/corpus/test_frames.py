"""The same documents give the same corpus, however their frame is laid out; and a corpus can be copied."""

import copy
import pickle
from dataclasses import replace

import geopandas as gpd
import numpy as np
import pandas as pd
import pytest
import shapely
from shapely import affinity

from geotext.corpus.inputs import as_corpus
from geotext.errors import AmbiguousInputError, InputError
from geotext.text.indexed import IndexedCorpus
from geotext.workspace import corpora
from geotext.workspace.database import Workspace

ROWS = 30
UTM, FEET = 26918, 2248
LEVELS = pd.MultiIndex.from_arrays([["a", "b"] * (ROWS // 2), range(ROWS)])
COPIERS = pytest.mark.parametrize(
    "copied", [copy.deepcopy, lambda value: pickle.loads(pickle.dumps(value))], ids=["deepcopy", "pickle"]
)


def table():
    random = np.random.default_rng(0)
    return pd.DataFrame(
        {
            "text": [f"Quiet loft number {number} in Fenwick" for number in range(ROWS)],
            "lat": random.normal(38.9, 0.01, ROWS),
            "lon": random.normal(-77, 0.01, ROWS),
            "author": 2**60 + np.arange(ROWS) // 2,
            "date": pd.date_range("2024-01-01", periods=ROWS).astype("str"),
        }
    )


def layer(crs=UTM):
    frame = table()
    points = gpd.points_from_xy(frame.pop("lon"), frame.pop("lat"), crs=4326)
    return gpd.GeoDataFrame(frame, geometry=points).to_crs(crs)


def dates():
    return pd.to_datetime(table()["date"])


FRAMES = {
    "a DataFrame": table,
    "degrees": lambda: layer(4326),
    "metres": layer,
    "feet": lambda: layer(FEET),
    "degrees with no CRS": lambda: layer(4326).set_crs(None, allow_override=True),
    "geometry under another name": lambda: layer().rename_geometry("shape"),
    "a second geometry": lambda: layer().rename_geometry("shape").assign(geometry=layer().translate(5_000)),
    "geometry in a plain DataFrame": lambda: pd.DataFrame(layer()),
    "stale coordinates": lambda: layer().assign(lat=10.0, lon=11.0),
    "a reversed index": lambda: layer().set_axis(range(ROWS, 0, -1)),
    "a duplicated index": lambda: layer().set_axis([7] * ROWS),
    "a MultiIndex": lambda: layer().set_axis(LEVELS),
    "a level named like a column": lambda: layer().set_axis(LEVELS.set_names(["kind", "text"])),
    "two levels of one name": lambda: layer().set_axis(LEVELS.set_names(["kind", "kind"])),
    "columns in the index": lambda: layer().set_index(["author", "date"]),
    "integer column names": lambda: layer().rename(columns={"text": 1, "geometry": 0}).set_geometry(0),
    "datetimes": lambda: layer().assign(date=dates()),
    "datetimes in a zone": lambda: layer().assign(date=dates().dt.tz_localize("UTC").dt.tz_convert("Asia/Tokyo")),
    "categories": lambda: table().assign(date=dates()).astype("category"),
    "nullable types": lambda: table().convert_dtypes(),
    "Arrow types": lambda: table().convert_dtypes(dtype_backend="pyarrow"),
    "objects": lambda: table().astype(object),
    "a sparse column": lambda: table().assign(price=pd.arrays.SparseArray([0.0, 1.5] * (ROWS // 2))),
}


@pytest.mark.parametrize("make", FRAMES.values(), ids=FRAMES)
def test_every_layout_gives_the_same_corpus_and_is_left_unchanged(make):
    frame = make()
    expected, indexed = IndexedCorpus.of(table()), IndexedCorpus.of(frame)
    pd.testing.assert_frame_equal(as_corpus(frame).to_frame(), expected.corpus.to_frame(), rtol=0, atol=1e-9)
    np.testing.assert_allclose(indexed.space.xy, expected.space.xy, rtol=0, atol=1e-3)
    assert indexed.author_ids.tolist() == expected.author_ids.tolist()
    assert indexed.stream.words == expected.stream.words
    pd.testing.assert_frame_equal(frame, make())
    assert getattr(frame, "crs", None) == getattr(make(), "crs", None)


def test_missing_values_of_every_type_are_empty():
    frame = table().head(2)
    frame["author"] = pd.array([2**60 + 1, None], dtype="Int64")
    frame["date"] = pd.to_datetime(["2024-01-01", None])
    frame["label"] = pd.Categorical(["fire", None])
    documents = as_corpus(frame).documents
    assert documents["author"].tolist() == [str(2**60 + 1), ""]
    assert documents["label"].tolist() == ["fire", ""]
    assert documents["time"].isna().tolist() == [False, True]


def test_the_active_geometry_is_no_attribute_and_displaces_none():
    corpus = as_corpus(layer().rename_geometry("shape").assign(geometry="flat"))
    assert corpus.attributes.iloc[0].to_dict() == {"geometry (file)": "flat"}
    assert list(as_corpus(FRAMES["integer column names"]()).attributes) == []


@pytest.mark.parametrize("crs", [4326, UTM, FEET])
def test_a_polygon_stands_for_the_same_point_on_it_in_any_crs(crs):
    horseshoe = shapely.box(0, 0, 0.03, 0.02) - shapely.box(0.01, 0.004, 0.018, 0.02)
    shapes = [affinity.translate(horseshoe, point.x, point.y) for point in layer(4326).geometry]
    polygons = layer(4326).set_geometry(shapes, crs=4326)
    frame = polygons.to_crs(crs)
    positions = as_corpus(frame).documents[["longitude", "latitude"]]
    np.testing.assert_allclose(positions, polygons.representative_point().get_coordinates(), rtol=0, atol=1e-9)
    pd.testing.assert_frame_equal(frame, polygons.to_crs(crs))


def test_a_projected_polygon_across_the_antimeridian_stays_there():
    square = gpd.GeoSeries.from_xy([180], [-17], crs=4326).to_crs(32760).buffer(500, cap_style="square")
    longitude = as_corpus(gpd.GeoDataFrame({"text": ["A hut"]}, geometry=square)).documents["longitude"]
    assert abs(longitude[0]) == pytest.approx(180, abs=0.01)


@pytest.mark.parametrize("points", [layer().geometry, shapely.points(np.linspace((0, 1), (300, 170), ROWS))])
def test_a_layer_with_no_crs_is_refused_unless_it_is_in_degrees(points):
    frame = gpd.GeoDataFrame(table()[["text"]], geometry=list(points))
    with pytest.raises(AmbiguousInputError, match=r"has no CRS.*set_crs"):
        as_corpus(frame)


def test_a_crs_that_is_not_tied_to_the_earth_is_refused():
    with pytest.raises(InputError, match="cannot be converted to latitude and longitude"):
        as_corpus(layer().set_crs('LOCAL_CS["site",UNIT["metre",1]]', allow_override=True))


@COPIERS
@pytest.mark.parametrize("kind", ["in memory", "spilled", "stored"])
def test_a_corpus_can_be_copied_wherever_its_texts_are(kind, copied, tmp_path):
    corpus = as_corpus(table()).with_boundary(shapely.box(-78, 38, -76, 40))
    if kind == "spilled":
        corpus = replace(corpus, texts=corpus.texts.spilled())
    if kind == "stored":
        workspace = Workspace.at(tmp_path)
        corpora.save(workspace, "city", corpus, replace=False)
        corpus = corpora.load(workspace, corpora.entries(workspace)["city"])
    for original in (corpus, corpus.take(np.arange(ROWS) % 3 == 0), corpus.take(np.zeros(ROWS, bool))):
        twin = copied(original)
        pd.testing.assert_frame_equal(twin.to_frame(), original.to_frame())
        assert twin.boundary == original.boundary


@COPIERS
def test_an_index_can_be_copied_before_and_after_tokenising(copied):
    indexed = IndexedCorpus.of(layer())
    assert copied(indexed).stream.words == indexed.stream.words
    for original in (indexed, indexed.take(np.arange(ROWS) < 9)):
        assert copied(original).stream.find("in fenwick").tolist() == original.stream.find("in fenwick").tolist()
        assert copied(original.stream).word.tolist() == original.stream.word.tolist()


@COPIERS
def test_a_copied_space_keeps_its_projection_and_scale(copied):
    space = IndexedCorpus.of(layer()).space
    assert copied(space).nearest(space.xy, 2).tolist() == space.nearest(space.xy, 2).tolist()
    for original in (space, space.without_documents()):
        assert copied(original).scale_m == space.scale_m
        np.testing.assert_array_equal(copied(original).to_lonlat(space.xy), space.to_lonlat(space.xy))
