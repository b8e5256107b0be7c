"""Finding the separate settlements of a corpus from its positions."""

import numpy as np
import pandas as pd
import pytest
import shapely
from hypothesis import given
from hypothesis import strategies as st
from pyproj import Geod

import geotext
from geotext.corpus.position_clusters import label_settlements
from geotext.spatial.density import Grid
from geotext.spatial.settlements import Settlements
from geotext.spatial.space import Space

GLOBE = Geod(ellps="WGS84")


def away(centre, bearing, km):
    longitude, latitude, _ = GLOBE.fwd(centre[1], centre[0], bearing, km * 1000)
    return latitude, longitude


def town(centre, size, radius_km=4, seed=0):
    """Positions within a radius, thickest in the middle."""
    random = np.random.default_rng(seed)
    start = np.tile(np.array(centre, float)[:, None], size)
    return np.column_stack(away(start, random.uniform(0, 360, size), random.uniform(0, radius_km, size)))


def sizes(*towns):
    return np.bincount(label_settlements(*np.vstack(towns).T)).tolist()


def settlements_of(*towns):
    degrees = pd.DataFrame(np.vstack(towns), columns=["latitude", "longitude"])
    return Settlements.of(Space.of(*degrees.to_numpy().T), degrees)


@given(
    st.tuples(st.floats(-65, 65), st.floats(-180, 180)),
    st.lists(st.tuples(st.integers(60, 1500), st.floats(0.5, 8)), min_size=1, max_size=5),
    st.sampled_from([60, 300, 2500]),
    st.integers(0, 1000),
)
def test_planted_towns_are_found_wherever_they_are_and_in_any_order(start, towns, apart_km, seed):
    planted = [
        town(away(start, 90, number * apart_km), size, radius_km, seed + number)
        for number, (size, radius_km) in enumerate(towns)
    ]
    truth = np.repeat(np.arange(len(towns)), [size for size, _ in towns])
    order = np.random.default_rng(seed).permutation(len(truth))
    labels = label_settlements(*np.vstack(planted)[order].T)
    assert len(set(zip(labels, truth[order], strict=True))) == len(set(labels)) == len(towns)
    assert np.bincount(labels).tolist() == sorted((size for size, _ in towns), reverse=True)


def test_a_few_strays_between_two_towns_do_not_join_them():
    here = (52.4, 4.9)
    strays = np.array([away(here, 200, km) for km in range(10, 100, 10)])
    assert len(sizes(town(here, 900), town(away(here, 200, 100), 300), strays)) == 2


def test_a_village_beyond_a_sprawling_region_is_its_outskirts_but_one_beyond_a_compact_city_is_not():
    here = (48.4, -123.4)
    village = town(away(here, 270, 75), 100, 1)
    assert sizes(town(here, 2500), town(here, 1000, 50), village) == [3600]
    assert sizes(town(here, 3500), village) == [3500, 100]


def test_towns_in_a_scatter_over_the_world_are_not_parted():
    scatter = np.random.default_rng(0).uniform([-50, -180], [60, 180], (3000, 2))
    assert sizes(town((52.4, 4.9), 900), town((38.9, -77), 900), scatter) == [4800]


def test_many_texts_at_a_few_positions_are_no_settlement():
    assert sizes(town((52.4, 4.9), 900), np.repeat(town((38.9, -77), 10), 50, axis=0)) == [1400]


def test_a_stray_on_another_continent_is_in_no_settlement():
    found = settlements_of(town((52.4, 4.9), 300), town((38.9, -77), 200), [(-33.9, 151.2)])
    assert found.labels[-1] == -1
    assert [(len(own.space), own.space.planar) for own in found.each] == [(300, True), (200, True)]


def test_shapes_and_surfaces_keep_their_place_on_the_corpus_plane():
    centre = (59.3, 18.1)
    found = settlements_of(town((1.3, 103.8), 300), town(centre, 200))
    north = found.each[1]
    xy = north.whole.project(*np.array(away(centre, 60, 2))[:, None])
    own_xy = north.space.project(*np.array(away(centre, 60, 2))[:, None])
    disc = shapely.Point(own_xy[0]).buffer(500)
    assert north.whole.area_m2(north.shape_on_whole(disc)) == pytest.approx(disc.area, rel=0.01)
    assert found.number_at(xy[0]) == 1

    grid = Grid.around(north.space, margin_m=0, cell_m=50)
    cone = -np.hypot(*(grid.nodes - own_xy).T).reshape(grid.rows, grid.columns) + 1e5
    moved, (values,) = north.surfaces_on_whole(grid, cone)
    assert north.whole.distance_m(moved.nodes[[values.argmax()]], xy)[0] < 75


@pytest.mark.parametrize(
    ("second", "size", "far"),
    [((42.65, -73.76), 80, 0), ((42.65, -73.76), 20, 20), ((40.7, 74.0), 80, 80), ((-74.0, 40.7), 80, 80)],
    ids=["a small town", "too few for a town", "a lost sign", "swapped axes"],
)
def test_a_real_town_is_kept_however_small_its_share(second, size, far):
    frame = pd.DataFrame(np.vstack([town((40.7, -74.0), 4000), town(second, size)]), columns=["lat", "lon"])
    doubt = geotext.read(frame.assign(text="A loft by the park")).documents["doubt"]
    assert (doubt == "far").sum() == far


def test_a_stray_is_far_from_either_of_two_towns():
    frame = pd.DataFrame(np.vstack([town((38.9, -77), 300), town((47.6, -122.3), 300), [(41.9, -87.6)]]))
    doubt = geotext.read(frame.set_axis(["lat", "lon"], axis=1).assign(text="A loft by the park")).documents["doubt"]
    assert doubt[doubt == "far"].index.tolist() == [600]
