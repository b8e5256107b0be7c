"""`geotext label` and `label_points` return the user's own rows, with what each position is called."""

import geopandas as gpd
import numpy as np
import pandas as pd
import pytest
import shapely

import geotext

ANSWERS = ["name", "share", "second_name", "second_share"]


@pytest.fixture(scope="module")
def rows(saltmere):
    points = geotext.find_names(saltmere, shape="point").set_index("term").geometry[["Fenwick", "Ropery"]]
    return pd.DataFrame(
        {
            "id": ["007", "9007199254740993", "3", "4"],
            "name": ["=1+1", "Café", "At sea", "Nowhere"],
            "lat": [*points.y, -30.0, None],
            "lon": [*points.x, -20.0, None],
        }
    )


def test_rows_come_back_whole_and_in_order(rows, run, tmp_path):
    rows.to_csv(tmp_path / "in.csv", index=False)
    outcome = run("label", "example-saltmere", tmp_path / "in.csv", "--out", tmp_path / "out.csv")
    assert (
        "2 of 4 rows have a name. That leaves 1 where too few texts agree on one and 1 with no position."
        in outcome.output
    )
    table = pd.read_csv(tmp_path / "out.csv", dtype=str, keep_default_na=False)
    assert list(table) == ["id", "name (file)", "lat", "lon", *ANSWERS]
    assert table["id"].tolist() == rows["id"].tolist()
    assert table["name (file)"][0] == "'=1+1"
    assert table["name"].tolist() == ["Fenwick", "Ropery", "", ""]
    assert (table.loc[2:, ANSWERS] == "").all(axis=None)


@pytest.mark.parametrize("suffix", [".geojson", ".gpkg", ".csv"])
def test_a_layer_in_any_crs_keeps_its_positions(rows, run, tmp_path, suffix):
    layer = gpd.GeoDataFrame(rows[["id"]], geometry=gpd.points_from_xy(rows["lon"], rows["lat"]), crs=4326).head(2)
    layer.to_crs(32727).to_file(tmp_path / "in.gpkg")
    assert (
        run("label", "example-saltmere", tmp_path / "in.gpkg", "--out", out := tmp_path / f"out{suffix}").error is None
    )
    assert geotext.label_points(geotext.load("example-saltmere"), tmp_path / "in.gpkg")["name"].tolist() == [
        "Fenwick",
        "Ropery",
    ]
    if suffix == ".csv":
        assert pd.read_csv(out)["geometry"].str.startswith("POINT").all()
    else:
        assert shapely.distance(gpd.read_file(out).to_crs(4326).geometry.array, layer.geometry.array).max() < 1e-6


def test_projected_columns_need_their_crs(rows, run, tmp_path):
    points = gpd.GeoSeries.from_xy(rows["lon"], rows["lat"], crs=4326).head(2).to_crs(32727)
    pd.DataFrame({"x": points.x, "y": points.y}).to_csv(tmp_path / "in.csv", index=False)
    command = ["label", "example-saltmere", tmp_path / "in.csv", "--out", tmp_path / "out.csv"]
    assert "CRS" in run(*command).error
    assert run(*command, "--points-crs", "EPSG:32727").error is None
    assert pd.read_csv(tmp_path / "out.csv")["name"].tolist() == ["Fenwick", "Ropery"]


def test_the_points_are_not_overwritten(rows, run, tmp_path):
    rows.to_csv(file := tmp_path / "in.csv", index=False)
    assert "would overwrite" in run("label", "example-saltmere", file, "--out", file).error


def test_a_frame_keeps_its_index_and_types(rows, saltmere):
    given = rows.set_axis([9, 9, 2, 1])
    labelled = geotext.label_points(saltmere, given)
    pd.testing.assert_frame_equal(labelled.iloc[:, :4], given.rename(columns={"name": "name (file)"}))
    assert geotext.label_points(saltmere, given.head(0)).empty


def test_names_agree_with_the_map_and_come_most_claimed_first(saltmere):
    positions = saltmere.corpus.documents[["latitude", "longitude"]].dropna()
    labelled = geotext.label_points(saltmere, positions)
    assert not (labelled["second_share"] > labelled["share"]).any()
    assert (labelled["second_name"] != "").any()
    points = gpd.GeoDataFrame(
        labelled, geometry=gpd.points_from_xy(labelled["longitude"], labelled["latitude"]), crs=4326
    )
    joined = points.sjoin(geotext.find_names(saltmere, shape="exclusive")[["term", "geometry"]])
    assert np.mean((joined["term"] == joined["name"]) | (joined["term"] == joined["second_name"])) > 0.99


@pytest.mark.parametrize("suffix", [".parquet", ".gpkg", ".geojson"])
def test_columns_keep_their_types(rows, run, tmp_path, suffix):
    own = {"count": pd.array([3, None], "Int64"), "rent": [1.5, 2.0], "open": [True, False], "zip": ["02134", "20001"]}
    layer = gpd.GeoDataFrame(own, geometry=gpd.points_from_xy(rows["lon"][:2], rows["lat"][:2]), crs=4326)
    source, out = tmp_path / f"in{suffix}", tmp_path / f"out{suffix}"
    (layer.to_parquet if suffix == ".parquet" else layer.to_file)(source)
    assert run("label", "example-saltmere", source, "--out", out).error is None
    read = gpd.read_parquet if suffix == ".parquet" else gpd.read_file
    assert read(out)[list(own)].to_json() == read(source)[list(own)].to_json()


def test_exchanged_coordinates_are_refused(rows, saltmere):
    with pytest.raises(geotext.GeotextError, match="exchanged"):
        geotext.label_points(saltmere, rows[["lon", "lat"]].to_numpy(float))
