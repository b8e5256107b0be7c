"""Readers can find themselves on the map: by landmarks from the texts, and by the owner's context layers."""

import json
import re

import geopandas as gpd
import numpy as np
import pytest
import shapely

import geotext
from geotext.names.finding import find_gazetteer
from geotext.names.mapping.landmarks import find_landmarks
from geotext.service.analyses import documents


def entries(report):
    return json.loads(re.search(r'id="data">(.*?)</script>', report.read_text(encoding="utf-8"), re.S)[1])["entries"]


def test_washingtons_report_finds_its_station_and_its_avenue(real_data, run, tmp_path):
    listings = real_data / "cities/washington-dc/listings.csv.gz"
    report = tmp_path / "report.html"
    assert run("report", listings, "--out", report).error is None
    found = {entry["term"]: entry for entry in entries(report) if entry.get("over_city")}
    assert "Petworth" in found["Georgia Ave"]["says"]
    focus, _ = found["Union Station"]["map"][0]
    assert np.abs(np.mean(focus["bounds"], axis=0) - [38.8977, -77.0063]).max() < 0.008


@pytest.mark.parametrize(("authors", "is_shown"), [(4, False), (12, True)])
def test_a_landmark_needs_five_authors_around_it(towns, authors, is_shown):
    table = towns[0].copy()
    nearest = (table[["latitude", "longitude"]] - [-31.4, -21.7]).pow(2).sum(axis=1).nsmallest(12).index
    table.loc[nearest, "text"] += ". A short walk to Pembury Station."
    table.loc[nearest, "author"] = [f"neighbour {number % authors}" for number in range(12)]
    gazetteer = find_gazetteer(table)
    terms = find_landmarks(gazetteer, gazetteer.indexed.anonymity)["term"].tolist()
    assert any("Pembury" in term for term in terms) == is_shown
    assert not {"Station", "Fenwick"} & set(terms)


@pytest.fixture
def files(towns, tmp_path):
    towns[0].to_csv(tmp_path / "texts.csv", index=False)
    river, far_lake = shapely.box(-21.71, -31.42, -21.70, -31.38), shapely.box(5, 5, 6, 6)
    gpd.GeoSeries([river, far_lake], crs=4326).to_crs(3857).to_file(tmp_path / "Water_Bodies.gpkg")
    shapes = [shapely.LineString([(-21.72, -31.4), (-21.68, -31.4)]), shapely.box(-21.69, -31.41, -21.68, -31.40)]
    tagged = {"highway": ["primary", None], "leisure": [None, "park"]}
    gpd.GeoDataFrame(tagged, geometry=shapes, crs=4326).to_file(tmp_path / "export.geojson")
    gpd.GeoSeries([far_lake], crs=4326).to_file(tmp_path / "elsewhere.geojson")
    return tmp_path


def test_context_is_stored_drawn_and_kept_by_a_new_import(files, run, catalogue, view):
    def kinds():
        return [kind for kind, _ in documents.backdrop(catalogue.open("town")).context]

    store = ["import", files / "texts.csv", "--name", "town", "--replace"]
    assert run(*store, "--context", files / "Water_Bodies.gpkg", "--context", files / "export.geojson").error is None
    assert kinds() == ["park", "water", "street"]
    assert len(geotext.load("town").corpus.context["Water_Bodies"]) == 1
    assert "The context layers are kept: Water_Bodies, export." in run(*store).output
    catalogue.change_context("town", drop=["export"])
    assert kinds() == ["water"]
    assert run("report", "town", "--out", files / "report.html").error is None
    assert "#c9dfec" in (files / "report.html").read_text(encoding="utf-8")
    assert "context layers are dropped" in run(*store, "--fresh").output


def test_context_of_another_city_or_without_shapes_is_refused(files, run):
    store = ["import", files / "texts.csv", "--name", "town", "--context"]
    assert "another city" in run(*store, files / "elsewhere.geojson").error
    assert "no lines or polygons" in run(*store, files / "texts.csv").error
