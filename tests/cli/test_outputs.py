"""What a command writes destroys nothing, and follows its format's standard."""

import json
import shutil
import sqlite3
from contextlib import closing

import geopandas as gpd
import pandas as pd
import pyogrio
import pytest
import shapely

AROUND = shapely.box(-78, 38, -76, 40)


@pytest.fixture(autouse=True)
def folder(inputs, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    shutil.copy(inputs / "clean.csv", tmp_path)
    gpd.GeoDataFrame({"name": ["Old Wharf"]}, geometry=[AROUND], crs=4326).to_file("area.geojson")
    return tmp_path


@pytest.mark.parametrize("option", ["--boundary", "--reference", "--within"])
@pytest.mark.parametrize("spelling", ["area.geojson", "~/area.geojson", "symbolic.geojson", "hard.geojson"])
def test_no_input_is_overwritten(run, folder, monkeypatch, option, spelling):
    monkeypatch.setenv("HOME", str(folder))
    (folder / "symbolic.geojson").symlink_to("area.geojson")
    (folder / "hard.geojson").hardlink_to("area.geojson")
    before = (folder / "area.geojson").read_bytes()
    assert "overwrite" in run("export", "clean.csv", option, spelling, "--out", "area.geojson").error
    assert (folder / "area.geojson").read_bytes() == before


def test_nor_are_places_a_folder_of_parquet_or_a_stored_corpus(run, folder, catalogue):
    assert "overwrite" in run("export", "clean.csv", "--places", "./clean.csv", "--out", "clean.csv").error
    pd.read_csv("clean.csv").to_csv("places.csv", index=False)
    assert "overwrite" in run("export", "clean.csv", "--places", "places.csv", "--out", "places.csv").error
    (folder / "parts").mkdir()
    pd.read_csv("clean.csv").to_parquet("parts/0.parquet")
    for name in ("0.parquet", "new.parquet"):
        assert "overwrite" in run("export", "parts", "--out", f"parts/{name}").error
    run("import", "clean.csv", "--name", "city")
    (stored,) = catalogue.workspace.path.glob("corpora/*/documents.parquet")
    assert "stored corpora" in run("export", "city", "--out", stored).error


def test_an_experiment_does_not_write_a_table_over_its_input(run, folder, saltmere):
    saltmere.corpus.to_frame().to_csv("setup.csv", index=False)
    before = (folder / "setup.csv").read_bytes()
    assert "overwrite" in run("evaluate", "time", "setup.csv", "--cell", 2000, "--out", folder).error
    assert (folder / "setup.csv").read_bytes() == before


@pytest.mark.parametrize(("theirs", "ours"), [("roads", "city"), ("City", "city_geotext")])
def test_a_geopackage_keeps_the_users_layers(run, theirs, ours):
    own = gpd.GeoDataFrame({"lanes": [2]}, geometry=[AROUND], crs=4326)
    own.to_file("city.gpkg", layer=theirs)
    for command in (["export"], ["terms"], ["export", "--all-columns"]):
        assert f"layer {ours}" in run(*command, "clean.csv", "--out", "city.gpkg").output
    assert set(pyogrio.list_layers("city.gpkg")[:, 0]) == {theirs, ours}
    assert gpd.read_file("city.gpkg", layer=theirs).equals(own)
    assert len(gpd.read_file("city.gpkg", layer=ours)) == 40


def test_a_geopackage_that_a_gis_has_open_keeps_its_latest_edits(run):
    run("export", "clean.csv", "--out", "city.gpkg")
    with closing(sqlite3.connect("city.gpkg", isolation_level=None)) as gis:
        gis.execute("PRAGMA journal_mode = WAL")
        gis.execute("CREATE TABLE styles AS SELECT 'blue' AS colour")
        assert run("terms", "clean.csv", "--out", "city.gpkg").error is None
        assert gis.execute("SELECT colour FROM styles").fetchall() == [("blue",)]
    assert "locality" in gpd.read_file("city.gpkg", layer="city")


def test_a_file_that_only_has_a_geopackages_name_is_left_alone(run, folder):
    (folder / "city.gpkg").write_text("my notes")
    assert "unchanged" in run("export", "clean.csv", "--out", "city.gpkg").error
    assert (folder / "city.gpkg").read_text() == "my notes"


def test_columns_that_a_geopackage_reserves_or_cannot_tell_apart(run):
    pd.read_csv("clean.csv").assign(fid="a", geom="b", TEXT="c").to_csv("wide.csv", index=False)
    assert run("export", "wide.csv", "--text", "2", "--all-columns", "--out", "wide.gpkg").error is None
    assert {"a", "b", "c"} <= set(gpd.read_file("wide.gpkg").iloc[0].astype(str))


def test_a_replaced_file_keeps_its_permissions_and_a_link_its_target(run, folder):
    (private := folder / "private.csv").touch(0o600)
    (folder / "link.csv").symlink_to(private)
    run("export", "clean.csv", "--out", "link.csv")
    assert len(pd.read_csv(private)) == 40
    assert private.stat().st_mode & 0o777 == 0o600


def test_geojson_follows_rfc_7946(run, folder):
    run("names", "example-saltmere", "--min-score", 0.25, "--out", "names.geojson")
    collection = json.loads((folder / "names.geojson").read_text(encoding="utf-8"))
    shapes = [shapely.geometry.shape(row["geometry"]) for row in collection["features"] if row["geometry"]]
    assert "crs" not in collection
    assert len(shapes) > 10
    assert all(part.exterior.is_ccw and part.is_valid for part in shapely.get_parts(shapes))


def test_a_layer_that_the_user_has_built_on_is_theirs(run):
    run("export", "clean.csv", "--out", "city.gpkg")
    with closing(sqlite3.connect("city.gpkg", isolation_level=None)) as gis:
        gis.execute("ALTER TABLE city ADD COLUMN checked TEXT")
    assert "layer city_geotext" in run("export", "clean.csv", "--out", "city.gpkg").output
    assert "checked" in gpd.read_file("city.gpkg", layer="city")
