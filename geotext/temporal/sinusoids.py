"""f(t) = C + α sin(ωt + φ) at its global weighted least-squares optimum, within bounds on C and ω.

At a given ω the model is linear, so the search is in one dimension: a grid finer than any peak, in two matrix
products for all series at once, and then a refinement of every peak that could be the highest. Time is the column's
number, and a gap is a weight of 0.
"""

from dataclasses import dataclass

import numpy as np

from geotext.arrays import Floats, kernel

_OVERSAMPLING = 8
_RIVAL = 0.9  # at that oversampling, no peak's top is a tenth higher than its best node


@dataclass(frozen=True, eq=False)
class SinusoidFit:
    """A value per series. `explained` is the weighted sum of squares that the fit saves over the mean."""

    c: Floats
    amplitude: Floats
    omega: Floats
    phase: Floats
    explained: Floats

    def wave(self, columns: int) -> Floats:
        return np.asarray(
            self.amplitude[:, None] * np.sin(self.omega[:, None] * np.arange(columns) + self.phase[:, None])
        )


def fit(values: Floats, weights: Floats, c_bounds: Floats, omega_bounds: tuple[float, float]) -> SinusoidFit:
    """`values` and `weights` have a row per series, and `c_bounds` a row of the least and greatest C."""
    columns = values.shape[1]
    omegas = np.linspace(*omega_bounds, int(np.ptp(omega_bounds) * columns / (2 * np.pi) * _OVERSAMPLING) + 3)
    angles = np.outer(np.arange(columns), omegas)
    once, twice = (np.hstack([np.cos(k * angles), np.sin(k * angles)]) for k in (1, 2))
    weighted, mean = centred(values, weights)
    bounds = c_bounds - mean[:, None]
    omega = _search(weighted, weights, bounds, omegas, weights @ once, weights @ twice, weighted @ once)
    return _described(_at(weighted, weights, bounds, omega), mean, omega)


def fit_at(values: Floats, weights: Floats, c_bounds: Floats, omega: Floats) -> SinusoidFit:
    """The best fit of each series at its own given ω."""
    weighted, mean = centred(values, weights)
    return _described(_at(weighted, weights, c_bounds - mean[:, None], omega), mean, omega)


def _described(solved: Floats, mean: Floats, omega: Floats) -> SinusoidFit:
    explained, c, cosine, sine = solved.T
    return SinusoidFit(c + mean, np.hypot(cosine, sine), omega, np.arctan2(cosine, sine), explained)


@kernel
def centred(values: Floats, weights: Floats) -> tuple[Floats, Floats]:
    """Each value less its series' weighted mean, times its weight; and the means."""
    weighted, means = np.zeros(values.shape), np.zeros(len(values))
    for row in range(len(values)):
        total = weight = 0.0
        for t in range(values.shape[1]):
            if weights[row, t] > 0:
                total, weight = total + weights[row, t] * values[row, t], weight + weights[row, t]
        means[row] = total / weight
        for t in range(values.shape[1]):
            if weights[row, t] > 0:
                weighted[row, t] = weights[row, t] * (values[row, t] - means[row])
    return weighted, means


@kernel
def _solve(
    w: float, c: float, s: float, c2: float, s2: float, yc: float, ys: float, low: float, high: float
) -> tuple[float, float, float, float]:
    """From the weighted sums of 1, of cos and sin of ωt and 2ωt, and of y cos and y sin, for a centred y.

    Gives the sum of squares explained, C, and the coefficients of cos and sin. The problem is convex, so a C beyond
    its bounds is best at the nearer one.
    """
    cc, ss, cs = (w + c2) / 2 + 1e-12 * w, (w - c2) / 2 + 1e-12 * w, s2 / 2
    inverse = 1 / (cc * ss - cs * cs)
    u, v = (ss * c - cs * s) * inverse, (cc * s - cs * c) * inverse
    level = min(max(-(u * yc + v * ys) / max(w - u * c - v * s, 1e-12 * w), low), high)
    rc, rs = yc - level * c, ys - level * s
    a, b = (ss * rc - cs * rs) * inverse, (cc * rs - cs * rc) * inverse
    return a * rc + b * rs - w * level * level, level, a, b


@kernel
def solve_at(
    weighted: Floats, weights: Floats, omega: float, low: float, high: float
) -> tuple[float, float, float, float]:
    """`_solve` for one series, as `centred` gives it."""
    turn_c, turn_s, cosine, sine = np.cos(omega), np.sin(omega), 1.0, 0.0
    w = c = s = cc = cs = yc = ys = 0.0
    for t in range(len(weights)):
        wc = weights[t] * cosine
        w, c, s, cc, cs = w + weights[t], c + wc, s + weights[t] * sine, cc + wc * cosine, cs + wc * sine
        yc, ys = yc + weighted[t] * cosine, ys + weighted[t] * sine
        cosine, sine = cosine * turn_c - sine * turn_s, sine * turn_c + cosine * turn_s
    return _solve(w, c, s, 2 * cc - w, 2 * cs, yc, ys, low, high)


@kernel
def _at(weighted: Floats, weights: Floats, bounds: Floats, omega: Floats) -> Floats:
    solved = np.empty((len(omega), 4))
    for row in range(len(omega)):
        solved[row] = solve_at(weighted[row], weights[row], omega[row], bounds[row, 0], bounds[row, 1])
    return solved


@kernel
def _search(
    weighted: Floats, weights: Floats, bounds: Floats, omegas: Floats, once: Floats, twice: Floats, moments: Floats
) -> Floats:
    n = len(omegas)
    best, gain = np.full(len(weights), omegas[0]), np.empty(n)
    for row in range(len(best)):
        w, low, high = weights[row].sum(), bounds[row, 0], bounds[row, 1]
        for k in range(n):
            gain[k] = _solve(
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
        top, rival = 0.0, _RIVAL * gain.max()
        for k in range(n):
            if gain[k] >= max(rival, gain[max(k - 1, 0)], gain[min(k + 1, n - 1)]) and gain[k] > 0:
                omega, height = _climb(weighted[row], weights[row], low, high, omegas, gain, k)
                if height > top:
                    best[row], top = omega, height
    return best


@kernel
def _climb(
    weighted: Floats, weights: Floats, low: float, high: float, omegas: Floats, gain: Floats, k: int
) -> tuple[float, float]:
    """The top of the peak at node k, by parabolas through a bracket that closes on it."""
    before, after = max(k - 1, 0), min(k + 1, len(omegas) - 1)
    a, b, c, fa, fb, fc = omegas[before], omegas[k], omegas[after], gain[before], gain[k], gain[after]
    close = 1e-6 * (omegas[1] - omegas[0])
    for _ in range(60):
        if b in (a, c):  # at a bound: the top is here unless the peak rises just inside
            x = b + (close if b == a else -close)
        else:
            p, q = (b - a) * (fb - fc), (b - c) * (fb - fa)
            x = b - ((b - a) * p - (b - c) * q) / (2 * (p - q))
            if not a < x < c or abs(x - b) < close / 2:
                break
        fx = solve_at(weighted, weights, x, low, high)[0]
        if fx > fb:
            a, fa, c, fc = (a, fa, b, fb) if x < b else (b, fb, c, fc)
            b, fb = x, fx
        elif b in (a, c):
            break
        else:
            a, fa, c, fc = (x, fx, c, fc) if x < b else (a, fa, x, fx)
    return b, fb
