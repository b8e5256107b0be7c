import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import shapely
from hypothesis import given
from hypothesis import strategies as st
from pyproj import Geod
from scipy import sparse, stats
from scipy.spatial import KDTree
from scipy.spatial.distance import pdist, squareform

from geotext import earth
from geotext.spatial import pattern_kernels
from geotext.spatial.predictors import PAPER, PREDICTORS, RipleySettings, measure, predictors
from geotext.spatial.space import Space
from geotext.terms.statistics import count_terms

SPATSTAT = json.loads(Path(__file__).with_name("spatstat.json").read_text())
WINDOW = shapely.Polygon(zip(SPATSTAT["window"]["x"], SPATSTAT["window"]["y"], strict=True))


def everything(space):
    return sparse.csr_array(np.ones((1, len(space))))


def describe(space, settings=PAPER, **options):
    return predictors(space, everything(space), ["term"], settings, **options).iloc[0]


@pytest.mark.parametrize("border", [False, True])
@pytest.mark.parametrize("name", SPATSTAT["patterns"])
def test_equal_to_spatstat(name, border):
    known, settings = SPATSTAT["patterns"][name], RipleySettings(border=border)
    space = Space(np.column_stack([known["x"], known["y"]]))
    curve = np.array(known["l_border" if border else "l_uncorrected"], float)
    np.testing.assert_allclose(
        measure(space, everything(space), ["term"], settings, window=WINDOW)[1][0], curve, rtol=1e-6
    )
    defined = curve[np.isfinite(curve)]
    expected = [
        *(
            len(space),
            known["standard_distance"],
            *known["nn_mean"],
            *known["nn_median"],
            known["pair_mean"],
            known["pair_median"],
        ),
        *pd.DataFrame(curve[1:].reshape(10, 10)).mean(axis=1),
        *(
            stats.kurtosis(defined, fisher=False),
            stats.skew(defined),
            known["hull_area"],
            len(space) / known["hull_area"] * 1e6,
        ),
    ]
    assert len(expected) == len(PREDICTORS) == 24
    np.testing.assert_allclose(describe(space, settings, window=WINDOW), expected, rtol=1e-6)


def assert_like_brute_force(space, pairs):
    nearest = np.sort(squareform(pairs), axis=1)[:, 1:4]
    got, curve = (part[0] for part in measure(space, everything(space), ["term"]))
    np.testing.assert_allclose(
        got[2:10],
        [*nearest.mean(axis=0), *np.median(nearest, axis=0), pairs.mean(), np.median(pairs)],
        rtol=1e-7,
        atol=1e-5,
    )
    shares = (pairs <= PAPER.radii_m[:, None]).mean(axis=1)
    np.testing.assert_allclose(curve, np.sqrt(space.area_m2(space.window) * shares / np.pi))


@given(
    st.lists(st.tuples(st.integers(0, 12), st.integers(0, 12)), min_size=4, max_size=40),
    st.sampled_from([0.01, 50, 350, 40_000]),
)
def test_lattices_with_ties_and_repeats_equal_brute_force(points, spacing_m):
    xy = np.array(points) * float(spacing_m)
    assert_like_brute_force(Space(xy), pdist(xy))
    assert describe(Space(xy))["hull_area_m2"] == pytest.approx(shapely.MultiPoint(xy).convex_hull.area, abs=1e-9)


@given(st.integers(0, 1000))
def test_the_world_is_measured_in_great_circles(seed):
    random = np.random.default_rng(seed)
    latitude, longitude = random.uniform(-80, 80, 20), random.uniform(-180, 180, 20)
    latitude, longitude = np.r_[latitude, latitude + 0.01], np.r_[longitude, longitude]
    a, b = np.triu_indices(40, 1)
    pairs = Geod(a=earth.RADIUS_M, f=0).inv(longitude[a], latitude[a], longitude[b], latitude[b])[2]
    assert_like_brute_force(Space.of(latitude, longitude), pairs)


@given(st.floats(-85, 85), st.sampled_from([-77, 0, 179.99, -180]))
def test_a_city_is_measured_in_true_metres_anywhere(latitude, longitude):
    geod = Geod(ellps="WGS84")
    east, north, _ = geod.fwd([longitude] * 4, [latitude] * 4, [0, 90, 180, 270], [6000] * 4)
    row = describe(Space.of(np.array(north), np.array(east)))
    assert row["standard_distance_m"] == pytest.approx(6000, rel=1e-4)
    assert row["hull_area_m2"] == pytest.approx(72e6, rel=1e-4)


@pytest.mark.parametrize("size", [1_500, 5_000])
@pytest.mark.parametrize("clusters", [1, 30])
def test_the_estimate_for_frequent_terms(size, clusters):
    random = np.random.default_rng(size)
    xy = random.uniform(0, 12_000, (clusters, 2))[random.integers(0, clusters, size)] + random.normal(
        0, 3000 / clusters**0.5, (size, 2)
    )
    estimate, exact = describe(Space(xy)), describe(Space(xy), RipleySettings(exact_up_to=size))
    error = (estimate / exact - 1).abs()
    assert 0 < error[["pair_mean_m", "pair_median_m"]].max() < 0.003
    assert error.filter(regex=r"l\d").max() < 0.03
    assert error.filter(regex="nn|hull|standard").max() == 0


def test_too_few_points_give_no_figure():
    row = describe(Space(np.array([[0.0, 0], [3, 4]])))
    assert row["nn1_mean_m"] == 5
    assert row[["nn2_mean_m", "hull_density_per_km2"]].isna().all()


def test_results_depend_on_neither_the_workers_nor_the_other_terms(saltmere, monkeypatch):
    index, tables = count_terms(saltmere.indexed), []
    for workers in "14":
        monkeypatch.setenv("GEOTEXT_WORKERS", workers)
        tables.append(predictors(saltmere.space, index.matrix, index.terms["key"]))
    pd.testing.assert_frame_equal(*tables, check_exact=True)
    row = index.terms["documents"].idxmax()
    assert index.terms.at[row, "documents"] > PAPER.exact_up_to
    alone = predictors(saltmere.space, index.matrix[[row]], [index.terms.at[row, "key"]])
    np.testing.assert_allclose(alone.iloc[0], tables[0].loc[row], rtol=1e-12)


@pytest.mark.parametrize("count", [1_201, 5_000])
@pytest.mark.parametrize("reach", [0.1, 80])
def test_neighbours_by_strips_and_the_hull_equal_the_libraries(count, reach):
    random = np.random.default_rng(count)
    degrees = (random.uniform(-1, 1, (2, count)) ** 5 * reach).round(3)  # crowded, with ties
    space = Space.of(degrees[0], 2 * degrees[1])
    expected = space.along_surface_m(KDTree(space.points).query(space.points, [2, 3, 4])[0].T)
    np.testing.assert_allclose(
        np.sort(pattern_kernels.neighbours(space.points[space.south_to_north], space.radius_m)), np.sort(expected)
    )
    assert space.window.equals(shapely.MultiPoint(space.xy).convex_hull)
