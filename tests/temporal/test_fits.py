import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import optimize, stats

from benchmarks.scipy_fit import fit_with_scipy, sinusoid
from geotext.temporal import paper, periodicity, sinusoids
from geotext.temporal.least_squares import levenberg_marquardt
from geotext.temporal.smoothing import loess

OMEGAS = (0.06, np.pi / 2)
T = np.arange(160.0)


@settings(max_examples=30)
@given(st.integers(0, 10_000), st.floats(0, 5), st.floats(0, 0.8))
def test_the_fit_is_never_worse_than_scipys(seed, amplitude, gap):
    random = np.random.default_rng(seed)
    y = sinusoid(T, 10, amplitude, random.uniform(0.02, 2), 1) + random.normal(size=len(T)) + T * random.normal(0, 0.02)
    weights = random.uniform(0.2, 1, len(T)) * ((T + seed) % len(T) >= gap * len(T))
    bounds = periodicity.c_bounds(y[None], weights[None])
    fit = sinusoids.fit(np.where(weights, y, np.nan)[None], weights[None], bounds, OMEGAS)
    ours = (weights * (y - fit.c - fit.wave(len(T))[0]) ** 2).sum()
    assert y[weights > 0].min() <= fit.c[0] <= y[weights > 0].max()
    assert ours == pytest.approx((weights * (y - np.average(y, weights=weights)) ** 2).sum() - fit.explained[0])

    seen, limits = weights > 0, np.array([bounds[0], [-99, 99], OMEGAS, [-999, 999]]).T
    for start in ([fit.c[0], fit.amplitude[0], fit.omega[0], fit.phase[0]], [10, 1, random.uniform(*OMEGAS), 1]):
        found = optimize.curve_fit(
            sinusoid, T[seen], y[seen], np.clip(start, *limits), weights[seen] ** -0.5, bounds=limits, maxfev=9999
        )[0]
        assert ours <= (weights * (y - sinusoid(T, *found)) ** 2).sum() * (1 + 1e-7)


@pytest.mark.parametrize("noise", ["white", "overlapping", "wandering", "burst"])
def test_noise_is_seldom_periodic(noise):
    white = np.random.default_rng(1).normal(size=(1500, len(T) + 6))
    walk = np.cumsum(white, axis=1)
    burst = white[:, 6:] - 6 * (np.abs(T - 70) < 5)
    values = {
        "white": white[:, 6:],
        "overlapping": walk[:, 6:] - walk[:, :-6],
        "wandering": walk[:, 6:],
        "burst": burst,
    }[noise]
    assert (periodicity.find_cycles(values.copy(), np.ones(values.shape), OMEGAS).p_value < 0.05).mean() < 0.07


def test_a_second_cycle_is_added_only_if_it_is_there():
    one = sinusoid(T, 10, 3, 0.3, 1) + np.random.default_rng(0).normal(0, 0.5, len(T))
    cycles = periodicity.find_cycles(np.array([one, one + sinusoid(T, 0, 1.5, 0.83, 2)]), np.ones((2, len(T))), OMEGAS)
    assert cycles.sinusoids[0].omega == pytest.approx(0.3, rel=0.01)
    assert cycles.sinusoids[1].amplitude == pytest.approx([0, 1.5], abs=0.2)
    assert cycles.sinusoids[1].omega[1] == pytest.approx(0.83, rel=0.01)


def test_a_short_festival_has_its_own_period_not_a_harmonics():
    values = 10 - 8 * (T % 40 < 2) + np.random.default_rng(0).normal(0, 0.3, (30, len(T)))
    assert 2 * np.pi / periodicity.find_cycles(values, np.ones(values.shape), OMEGAS).sinusoids[
        0
    ].omega == pytest.approx(40, rel=0.05)


def test_the_papers_fit_is_scipys_from_the_same_start():
    values = sinusoid(T, 3, 2.5, 0.236, 1.3) + np.random.default_rng(0).normal(0, 3, (1, len(T)))
    values[0, 50:70] = np.nan
    row, seen = paper.fit_sinusoids(values).iloc[0], ~np.isnan(values[0])
    found, covariance = optimize.curve_fit(sinusoid, T[seen], values[0, seen], paper.starting_values(values)[0])
    assert [row["c_m"], row["amplitude_m"], 2 * np.pi / row["period_days"]] == pytest.approx(
        np.abs(found[:3]), rel=1e-3
    )
    assert np.log(row["p_value"]) == pytest.approx(
        np.log(2 * stats.t.sf(found[0] / covariance[0, 0] ** 0.5, seen.sum() - 4)), rel=1e-2
    )


def test_levenberg_marquardt_agrees_with_least_squares():
    random = np.random.default_rng(0)
    truth = random.uniform([2, 1, 0.1, 0], [20, 5, 1.5, 6], (40, 4))
    values = np.array([sinusoid(T, *row) for row in truth]) + random.normal(0, 1, (len(truth), len(T)))
    values[random.random(values.shape) < 0.2] = np.nan
    start = truth + random.normal(0, [1, 0.3, 0.002, 0.2], truth.shape)
    assert levenberg_marquardt(values, start) == pytest.approx(fit_with_scipy(values, start), rel=1e-4, abs=1e-4)


def test_loess_keeps_a_parabola_and_damps_noise():
    x, noise = np.sort(np.random.default_rng(0).uniform(0, 9, 400)), np.random.default_rng(1).normal(size=400)
    assert loess(x, (x - 4) ** 2, paper.LOESS_SPAN) == pytest.approx((x - 4) ** 2, abs=1e-8)
    assert loess(x, noise, paper.LOESS_SPAN).std() < 0.5
