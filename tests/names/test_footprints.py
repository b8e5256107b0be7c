"""Footprints on a planted grid of districts, where the right outline of each is known."""

import numpy as np
import pandas as pd
import pytest
import shapely
from hypothesis import given, settings
from hypothesis import strategies as st

import geotext
from geotext.corpus.name_files import read_own_names
from geotext.names.mapping import name_map
from geotext.names.mapping.places import Place, clip
from geotext.names.own_names import own_gazetteer
from geotext.spatial.density import Grid
from geotext.spatial.space import Space
from geotext.text.indexed import IndexedCorpus

DISTRICTS = ["Ashgrove", "Birchmoor", "Cedarholm", "Dunwick", "Elmstead", "Fernlea", "Gorsefield", "Hazelby", "Ivyton"]
SIDE = 0.01  # degrees, on the equator


def square(name):
    row, column = divmod(DISTRICTS.index(name), 3)
    return shapely.box(10 + column * SIDE, row * SIDE, 10 + (column + 1) * SIDE, (row + 1) * SIDE)


def town(seed=0, size=2_700):
    north, east = 3 * np.random.default_rng(seed).random((2, size))
    names = np.array(DISTRICTS)[3 * north.astype(int) + east.astype(int)]
    return texts(names, north * SIDE, 10 + east * SIDE)


def texts(names, latitude, longitude):
    return pd.DataFrame({"latitude": latitude, "longitude": longitude, "text": [f"A flat in {name}" for name in names]})


def found(*tables, more=(), shape="outer"):
    table = pd.concat(tables, ignore_index=True)
    table["author"] = table.index.astype(str)
    return geotext.find_names(table, names=[*DISTRICTS, *more], shape=shape).set_index("term")


def overlap(a, b):
    return (a & b).area / (a | b).area


def test_each_footprint_fits_its_district():
    layer = found(town())
    assert min(overlap(layer.geometry[name], square(name)) for name in DISTRICTS) > 0.7
    assert set(layer["shape_source"]) == {"estimated"}


def test_a_name_that_is_borrowed_next_door_does_not_take_that_ground():
    table = town()
    beside = square("Elmstead").buffer(0.4 * SIDE) - square("Elmstead")
    is_beside = shapely.contains_xy(beside, table["longitude"], table["latitude"])
    table.loc[is_beside & (table.index % 4 == 0), "text"] = "A flat in Elmstead"
    assert (found(table).geometry["Elmstead"] & beside).area < 0.25 * beside.area


def test_a_footprint_ends_at_empty_ground():
    table = town()
    is_water = (table["longitude"] > 10 + 2.5 * SIDE) | (table["longitude"] < 10 + 0.5 * SIDE)
    west, _, east, _ = found(table[~is_water]).total_bounds
    assert west > 10 + 0.35 * SIDE and east < 10 + 2.65 * SIDE


@pytest.mark.parametrize(("authors", "positions"), [(18, 1), (2, 2)])
def test_too_few_authors_or_positions_make_a_point(authors, positions):
    hamlet = texts(["Juniper"] * authors, 0.04 + 0.001 * (np.arange(authors) % positions), 10.04)
    row = found(town(), hamlet, more=["Juniper"]).loc["Juniper"]
    assert (row["shape_source"], row["geometry"]) == ("point", None)
    point = found(town(), hamlet, more=["Juniper"], shape="point").geometry["Juniper"]
    assert point.distance(shapely.Point(10.04, 0.04)) < 0.0011


def test_a_few_claims_in_the_country_stay_small_and_promise_less():
    hamlet = texts(["Juniper"] * 5, 0.06 + 0.0005 * np.arange(5), 10.06 + 0.0005 * np.array([0, 2, 1, 3, 0]))
    layer = found(town(), hamlet, more=["Juniper"])
    assert 0 < layer.at["Juniper", "area_km2"] < 0.5
    assert layer.at["Juniper", "expected_overlap"] < layer.loc[DISTRICTS, "expected_overlap"].min() - 0.1


@settings(max_examples=6)
@given(st.integers(0, 1_000), st.integers(150, 900))
def test_exclusive_areas_never_overlap_and_hold_their_labels(seed, size):
    table = town(seed, size)
    table.loc[table.index % 3 == 0, "text"] += " in Midtown"
    gazetteer = own_gazetteer(IndexedCorpus.of(table).by_place(), read_own_names([*DISTRICTS, "Midtown"]))
    drawn = name_map.draw(gazetteer, 0.25)
    areas = drawn.exclusive()
    assert shapely.union_all(areas).area == pytest.approx(shapely.area(areas).sum())
    assert shapely.contains(areas, drawn.label_points()[areas.index]).all()


def test_munich_gives_little_ground_to_thin_names_and_its_parts_areas_of_their_own(real_data):
    munich = geotext.read(real_data / "cities/munich/listings.csv.gz")
    layer = geotext.find_names(munich)
    assert layer.loc[layer["claimants"] <= 5, "area_km2"].sum() < 0.1 * layer["area_km2"].sum()
    areas = geotext.find_names(munich, shape="exclusive").set_index("term").geometry.dropna()
    assert {"Glockenbachviertel", "Schwabing", "Schwabing-West"} <= set(areas.index)
    assert shapely.union_all(areas.array).area == pytest.approx(shapely.area(areas.array).sum(), rel=1e-4)


def test_a_zone_that_is_only_a_sliver_and_a_line_is_empty():
    grid, space = Grid(0, 0, 50, 41, 41), Space(np.zeros((1, 2)))
    strip_and_line = shapely.GeometryCollection([shapely.box(0, 0, 5, 900), shapely.LineString([(50, 0), (90, 0)])])
    place = Place(grid, 300, np.zeros((41, 41)), strip_and_line, strip_and_line, strip_and_line, 9, 0.5)
    assert name_map._zones({0: place}, space)[0].is_empty


def test_a_boundary_that_was_cut_to_a_polygon_and_a_line_can_clip_an_empty_shape():
    cut = shapely.GeometryCollection([shapely.box(4, 52, 4.1, 52.1), shapely.LineString([(4.2, 52), (4.3, 52)])])
    space = Space.of(np.array([52.05]), np.array([4.05]), cut)
    assert clip(shapely.Polygon(), space).is_empty
    assert space.boundary.area == pytest.approx(76e6, rel=0.01)
