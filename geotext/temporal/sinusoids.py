"""Fits f(t) = C + α sin(ωt + φ) at its global weighted least-squares optimum, within bounds on C and ω.

At a given ω the model is linear, so the search is in one dimension: a grid finer than any peak, in two matrix
products for all series at once, and then a refinement of every peak that could be the highest. Time is the column's
number, and a gap is a weight of 0.
"""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from geotext.arrays import Floats, kernel

_OVERSAMPLING = 8
_MAX_HELD_COLUMNS = 1_000  # whose grid takes 64 MB
_CANDIDATE_SHARE = 0.9  # at that oversampling, no peak's top is a tenth higher than its best node


@dataclass(frozen=True, eq=False)
class SinusoidFit:
    """C, α, ω and φ of each series, and the weighted sum of squares that the fit saves over the mean."""

    c: Floats
    amplitude: Floats
    omega: Floats
    phase: Floats
    explained: Floats

    def wave(self, columns: int) -> Floats:
        """Return α sin(ωt + φ), without C, by series and column."""
        return np.asarray(
            self.amplitude[:, None] * np.sin(self.omega[:, None] * np.arange(columns) + self.phase[:, None])
        )


def fit(values: Floats, weights: Floats, c_bounds: Floats, omega_bounds: tuple[float, float]) -> SinusoidFit:
    """Return each series' best sinusoid.

    `values` and `weights` have a row per series, and `c_bounds` a row of the least and greatest C.
    """
    columns = values.shape[1]
    omegas, once, twice = (_held_grid if columns <= _MAX_HELD_COLUMNS else _grid)(columns, *omega_bounds)
    weighted, mean = centred(values, weights)
    bounds = c_bounds - mean[:, None]
    omega = _best_omegas(weighted, weights, bounds, omegas, weights @ once, weights @ twice, weighted @ once)
    return _to_fit(_solve_each(weighted, weights, bounds, omega), mean, omega)


def _grid(columns: int, lowest: float, highest: float) -> tuple[Floats, Floats, Floats]:
    """Return the values of ω to try, the cosines and sines of ωt, and those of 2ωt."""
    omegas = np.linspace(lowest, highest, int((highest - lowest) * columns / (2 * np.pi) * _OVERSAMPLING) + 3)
    angles = np.outer(np.arange(columns), omegas)
    return omegas, np.hstack([np.cos(angles), np.sin(angles)]), np.hstack([np.cos(2 * angles), np.sin(2 * angles)])


_held_grid = lru_cache(1)(_grid)  # every shard of words has the same one, which takes longer to make than to use


def fit_at(values: Floats, weights: Floats, c_bounds: Floats, omega: Floats) -> SinusoidFit:
    """Return each series' best sinusoid at its own given ω."""
    weighted, mean = centred(values, weights)
    return _to_fit(_solve_each(weighted, weights, c_bounds - mean[:, None], omega), mean, omega)


def _to_fit(solved: Floats, mean: Floats, omega: Floats) -> SinusoidFit:
    explained, c, cosine, sine = solved.T
    return SinusoidFit(c + mean, np.hypot(cosine, sine), omega, np.arctan2(cosine, sine), explained)


@kernel
def centred(values: Floats, weights: Floats) -> tuple[Floats, Floats]:
    """Return each value less its series' weighted mean, times its weight; and the means."""
    weighted, means = np.zeros(values.shape), np.zeros(len(values))
    for row in range(len(values)):
        total = weight = 0.0
        for t in range(values.shape[1]):
            if weights[row, t] > 0:
                total += weights[row, t] * values[row, t]
                weight += weights[row, t]
        means[row] = total / weight
        for t in range(values.shape[1]):
            if weights[row, t] > 0:
                weighted[row, t] = weights[row, t] * (values[row, t] - means[row])
    return weighted, means


@kernel
def _solve(
    w: float, c: float, s: float, c2: float, s2: float, yc: float, ys: float, low: float, high: float
) -> tuple[float, float, float, float]:
    """Return the sum of squares explained, C, and the coefficients of cos ωt and sin ωt, for a centred y.

    The arguments are the weighted sums of 1, of cos and sin of ωt and of 2ωt, and of y cos and y sin; then the bounds
    of C. The problem is convex, so a C beyond its bounds is best at the nearer one.
    """
    cc, ss, cs = (w + c2) / 2 + 1e-12 * w, (w - c2) / 2 + 1e-12 * w, s2 / 2
    inverse = 1 / (cc * ss - cs * cs)
    u, v = (ss * c - cs * s) * inverse, (cc * s - cs * c) * inverse
    intercept = min(max(-(u * yc + v * ys) / max(w - u * c - v * s, 1e-12 * w), low), high)
    rc, rs = yc - intercept * c, ys - intercept * s
    a, b = (ss * rc - cs * rs) * inverse, (cc * rs - cs * rc) * inverse
    return a * rc + b * rs - w * intercept * intercept, intercept, a, b


@kernel
def solve_at(
    weighted: Floats, weights: Floats, omega: float, low: float, high: float
) -> tuple[float, float, float, float]:
    """Return the sum of squares explained, C, and the coefficients of cos ωt and sin ωt, for one `centred` series."""
    step_cos, step_sin = np.cos(omega), np.sin(omega)
    cosine, sine = 1.0, 0.0
    w = c = s = cc = cs = yc = ys = 0.0
    for t in range(len(weights)):
        wc = weights[t] * cosine
        w += weights[t]
        c += wc
        s += weights[t] * sine
        cc += wc * cosine
        cs += wc * sine
        yc += weighted[t] * cosine
        ys += weighted[t] * sine
        # Rotating by ω is far cheaper than a sine and a cosine for each t.
        cosine, sine = cosine * step_cos - sine * step_sin, sine * step_cos + cosine * step_sin
    return _solve(w, c, s, 2 * cc - w, 2 * cs, yc, ys, low, high)


@kernel
def _solve_each(weighted: Floats, weights: Floats, bounds: Floats, omega: Floats) -> Floats:
    solved = np.empty((len(omega), 4))
    for row in range(len(omega)):
        solved[row] = solve_at(weighted[row], weights[row], omega[row], bounds[row, 0], bounds[row, 1])
    return solved


@kernel
def _best_omegas(
    weighted: Floats, weights: Floats, bounds: Floats, omegas: Floats, once: Floats, twice: Floats, moments: Floats
) -> Floats:
    """Return each series' best ω, from the sums that `_solve` needs at each of `omegas`, the cosines' first."""
    n = len(omegas)
    best = np.full(len(weights), omegas[0])
    explained = np.empty(n)
    for row in range(len(best)):
        w = weights[row].sum()
        low, high = bounds[row, 0], bounds[row, 1]
        for k in range(n):
            explained[k] = _solve(
                w,
                once[row, k],
                once[row, n + k],
                twice[row, k],
                twice[row, n + k],
                moments[row, k],
                moments[row, n + k],
                low,
                high,
            )[0]
        top = 0.0
        threshold = _CANDIDATE_SHARE * explained.max()
        for k in range(n):
            if (
                explained[k] >= max(threshold, explained[max(k - 1, 0)], explained[min(k + 1, n - 1)])
                and explained[k] > 0
            ):
                omega, height = _refine_peak(weighted[row], weights[row], low, high, omegas, explained, k)
                if height > top:
                    best[row], top = omega, height
    return best


@kernel
def _refine_peak(
    weighted: Floats, weights: Floats, low: float, high: float, omegas: Floats, explained: Floats, k: int
) -> tuple[float, float]:
    """Return the ω and the height of the peak at node k, by parabolas through a bracket a ≤ b ≤ c that narrows."""
    before, after = max(k - 1, 0), min(k + 1, len(omegas) - 1)
    a, b, c = omegas[before], omegas[k], omegas[after]
    fa, fb, fc = explained[before], explained[k], explained[after]
    tolerance = 1e-6 * (omegas[1] - omegas[0])
    for _ in range(60):
        if b in (a, c):  # at a bound: the top is here unless the peak rises just inside
            x = b + (tolerance if b == a else -tolerance)
        else:
            p, q = (b - a) * (fb - fc), (b - c) * (fb - fa)
            x = b - ((b - a) * p - (b - c) * q) / (2 * (p - q))
            if not a < x < c or abs(x - b) < tolerance / 2:
                break
        fx = solve_at(weighted, weights, x, low, high)[0]
        if fx > fb:
            if x < b:
                c, fc = b, fb
            else:
                a, fa = b, fb
            b, fb = x, fx
        elif b in (a, c):
            break
        elif x < b:
            a, fa = x, fx
        else:
            c, fc = x, fx
    return b, fb
