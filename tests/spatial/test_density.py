import numpy as np
import pytest
import shapely
from hypothesis import given
from hypothesis import strategies as st
from KDEpy import FFTKDE
from scipy import sparse

from geotext.spatial.contours import contour_polygons
from geotext.spatial.density import Grid, kde
from geotext.spatial.locality import locality
from geotext.spatial.population import Population
from geotext.spatial.space import Space


@pytest.fixture
def cloud():
    xy = np.random.default_rng(0).normal(0, 900, (300, 2))
    grid = Grid.around(Space(xy), margin_m=1500, cell_m=25)
    return xy, grid, np.stack(np.meshgrid(grid.x, grid.y, indexing="ij"), axis=-1).reshape(-1, 2)


def test_equal_to_kdepy(cloud):
    xy, grid, nodes = cloud
    theirs = FFTKDE(bw=1).fit(xy / 300).evaluate(nodes / 300).reshape(grid.columns, grid.rows).T * len(xy) / 300**2
    np.testing.assert_allclose(kde(grid, xy, 300), theirs, atol=1e-3 * theirs.max())


def test_equal_to_the_plain_sum(cloud):
    xy, grid, nodes = cloud
    weights, some = np.arange(len(xy)) % 3.0, nodes[::37]
    plain = np.exp(-((some[:, None] - xy) ** 2).sum(axis=2) / (2 * 300**2)) @ weights / (2 * np.pi * 300**2)
    np.testing.assert_allclose(kde(grid, xy, 300, weights)[grid.nearest(some)], plain, atol=2e-3 * plain.max())


@given(st.floats(5, 800), st.floats(20, 200))
def test_mass_is_conserved(bandwidth_m, cell_m):
    xy = np.random.default_rng(1).uniform(0, 3000, (50, 2))
    grid = Grid.around(Space(xy), margin_m=5 * bandwidth_m + 2 * cell_m, cell_m=cell_m)
    assert kde(grid, xy, bandwidth_m).sum() * grid.cell_m**2 == pytest.approx(50)


def test_at_world_extent_a_kernel_has_its_true_size_at_any_latitude():
    space = Space.of(np.array([0.0, 60.0]), np.array([0.0, 30.0]))
    grid = Grid.around(space, margin_m=2e6, cell_m=25_000)
    for point in space.xy:
        half = contour_polygons(grid, kde(grid, point[None], 150_000), 0.5 / (2 * np.pi * 150_000**2))
        assert space.area_m2(half) == pytest.approx(2 * np.log(2) * np.pi * 150_000**2, rel=0.02)


def test_locality_is_against_the_corpus_and_counts_an_author_once():
    random = np.random.default_rng(0)
    xy = np.vstack([random.normal(0, 500, (800, 2)), random.normal(5000, 300, (200, 2))])
    author_ids = np.r_[np.arange(950), np.full(50, 950)].astype(np.int32)
    rows = np.arange(1000)
    members = sparse.csr_array(np.array([(rows >= 800) & (rows < 900), rows % 10 == 0, rows >= 950]))
    local, everywhere, one_host = locality(Population(Space(xy), author_ids), members).itertuples()
    assert local.locality > 0.6
    assert everywhere.locality < 0.05
    assert (one_host.authors, one_host.locality) == (1, 0)
    inside = np.hypot(*(xy - xy[local.centre]).T) <= local.radius_m
    assert local.share == pytest.approx(inside[800:900].mean())
    assert local.corpus_share == pytest.approx(inside[:951].mean(), abs=0.01)


@pytest.mark.parametrize(
    "shape",
    [shapely.Point(130, 40).buffer(95), shapely.box(-50, 20, 100, 900), shapely.box(900, 0, 950, 9), shapely.Polygon()],
)
def test_the_nodes_in_a_shape_are_those_that_it_contains(shape):
    grid = Grid(0, 0, 10, 30, 20)
    assert grid.nodes_in(shape).ravel().tolist() == shapely.contains_xy(shape, *grid.nodes.T).tolist()
