"""A GeoPackage of names has a layer for each shape, styled for QGIS, and spares what the user has added."""

import sqlite3
from contextlib import closing
from xml.etree import ElementTree

import geopandas as gpd
import pyogrio
import pytest
import shapely

import geotext

LAYERS = ["names", "names_exclusive", "names_core", "names_labels"]


@pytest.fixture
def package(run, tmp_path):
    path = tmp_path / "names.gpkg"
    assert run("names", "example-saltmere", "--out", path).error is None
    return path


def layers(path):
    return [name for name, geometry in pyogrio.list_layers(path) if geometry]


def sql(path, statement):
    with closing(sqlite3.connect(path)) as database, database:
        return database.execute(statement).fetchall()


def test_each_shape_is_a_layer_with_a_style(package):
    assert layers(package) == LAYERS
    for layer, shape in zip(LAYERS, ("outer", "exclusive", "core", "point"), strict=True):
        written = gpd.read_file(package, layer=layer)
        expected = geotext.find_names(geotext.load("example-saltmere"), shape=shape)
        assert written.geom_equals(expected.geometry.dropna(), align=False).all()
    styles = dict(sql(package, "SELECT f_table_name, styleQML FROM layer_styles WHERE useAsDefault"))
    assert list(styles) == LAYERS
    assert ElementTree.fromstring(styles["names_labels"]).find(".//text-style").get("fieldName") == "term"


def test_writing_again_replaces_only_what_geotext_wrote(package, run):
    gpd.GeoSeries([shapely.Point(0, 0)], crs=4326).to_file(package, layer="names_outer")
    sql(package, "ALTER TABLE names_core ADD COLUMN mine TEXT")
    sql(package, "UPDATE layer_styles SET styleName = 'mine' WHERE f_table_name = 'names_labels'")
    assert run("names", "example-saltmere", "--shape", "exclusive", "--out", package).error is None
    ours = {"names", "names_outer_geotext", "names_core_geotext", "names_labels"}
    assert set(layers(package)) == ours | {"names_outer", "names_core"}
    assert len(gpd.read_file(package, layer="names_outer")) == 1
    defaults = sql(package, "SELECT styleName FROM layer_styles WHERE f_table_name = 'names_labels' AND useAsDefault")
    assert defaults == [("mine",)]


def test_another_result_leaves_no_stale_layers(package, run):
    assert run("names", "example-saltmere", "--method", "paper", "--out", package).error is None
    assert layers(package) == ["names"]
    assert sql(package, "SELECT * FROM layer_styles") == []


def test_it_is_still_read_as_one_list(package, towns):
    (names,) = geotext.read(towns[0], references=package).references.values()
    assert len(names) == len(gpd.read_file(package, layer="names"))
