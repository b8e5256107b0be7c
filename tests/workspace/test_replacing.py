"""Replacing a corpus, and changing its boundary and name lists."""

import geopandas as gpd
import pandas as pd
import pytest
import shapely

import geotext

NORTH = shapely.box(-78, 38.9, -76, 40)


@pytest.fixture(autouse=True)
def city(run, inputs, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    gpd.GeoDataFrame({"name": ["North"]}, geometry=[NORTH], crs=4326).to_file("north.geojson")
    (tmp_path / "other.txt").write_text("Old Wharf\n")
    geography = ["--boundary", "north.geojson", "--reference", "north.geojson"]
    assert not run("import", inputs / "clean.csv", "--name", "city", *geography).error
    return stored()


def stored():
    return geotext.load("city").corpus


def test_the_boundary_and_lists_are_kept(city, run, inputs):
    said = run("import", inputs / "clean.csv", "--name", "city", "--replace").output
    assert "boundary is kept" in said
    assert "lists are kept: north" in said
    assert stored().boundary.equals(NORTH)
    assert stored().references["north"].equals(city.references["north"])
    assert 0 < len(city) < 40
    pd.testing.assert_frame_equal(stored().documents, city.documents)


def test_new_lists_take_the_place_of_the_old_and_it_is_said(run, inputs):
    said = run("import", inputs / "clean.csv", "--name", "city", "--replace", "--reference", "other.txt").output
    assert "dropped: north" in said
    assert list(stored().references) == ["other"]
    assert stored().boundary.equals(NORTH)


def test_another_place_needs_a_fresh_start(city, run, inputs):
    command = ["import", inputs / "antimeridian.csv", "--name", "city", "--replace"]
    assert "--fresh" in run(*command).error
    assert len(stored()) == len(city)
    assert "boundary is dropped" in run(*command, "--fresh").output
    assert (stored().boundary, stored().references, len(stored())) == (None, {}, 40)


def test_nor_are_lists_kept_for_another_place(run, inputs):
    run("import", inputs / "clean.csv", "--name", "city", "--replace", "--fresh", "--reference", "north.geojson")
    assert "--fresh" in run("import", inputs / "antimeridian.csv", "--name", "city", "--replace").error


def test_old_links_are_named_and_can_be_ended(run, inputs):
    run("links", "add", "city", "--role", "reviewer", "--to", "A resident")
    command = ["import", inputs / "clean.csv", "--name", "city"]
    assert "A resident (reviewer)" in run(*command).error
    assert "A resident (reviewer)" in run(*command, "--replace").output
    assert "revoked" in run(*command, "--replace", "--revoke-links").output
    assert "no links" in run("links", "list").output


def test_the_load_page_keeps_them_too(city, run, view, inputs):
    run("links", "add", "city", "--to", "A colleague")
    page = view("load").upload("Files of geotagged text", inputs / "clean.csv").set("Name this corpus", "city")
    page.set("A corpus has this name already. Replace it, keeping its decisions", True)
    assert "A colleague (viewer)" in page.text
    assert f"outside the boundary: {40 - len(city)} texts" in page.text
    page.click("Load and find its names")
    assert stored() is not city
    assert (stored().boundary.equals(NORTH), list(stored().references), len(stored())) == (True, ["north"], len(city))


def test_manage_adds_and_removes_either_and_loses_no_text(city, run, view, inputs, tmp_path):
    run("import", inputs / "clean.csv", "--name", "city", "--replace", "--fresh")
    page = view("load").set("Manage", "city")
    page.upload("Add a boundary", tmp_path / "north.geojson").click("Save the boundary")
    assert len(stored()) == 40
    assert stored().mapped().documents["id"].tolist() == city.documents["id"].tolist()
    assert "outside the boundary" in page.text
    page.upload("Add name lists: polygons, points or plain names", tmp_path / "other.txt").click("Save the lists")
    assert (stored().boundary.equals(NORTH), list(stored().references)) == (True, ["other"])
    page.click("Remove the boundary").set("Name lists", []).click("Save the lists")
    assert (stored().boundary, stored().references, len(stored().mapped())) == (None, {}, 40)
    assert "outside the boundary" not in page.text
