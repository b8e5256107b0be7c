"""Whether a series really repeats, and with which periods.

Overlapping windows, slow wandering and one-off bursts all make neighbouring values alike, so a test that takes them
as independent finds cycles everywhere. None of them makes a narrow peak in the spectrum. So a sinusoid is tested
against the spectrum on either side of its own frequency.
"""

from dataclasses import dataclass, replace

import numpy as np

from geotext.arrays import Floats, kernel
from geotext.temporal import sinusoids
from geotext.temporal.sinusoids import SinusoidFit, solve_at

SIGNIFICANCE = 0.01
MOST_SINUSOIDS = 3
_HARMONICS = 4


@dataclass(frozen=True, eq=False)
class Cycles:
    """`waves[0]` is each series' main sinusoid. The others have an amplitude of 0 where the data gives no support."""

    waves: list[SinusoidFit]
    p_value: Floats

    def curve(self, columns: int) -> Floats:
        return np.asarray(self.waves[0].c[:, None] + sum(wave.wave(columns) for wave in self.waves))


def c_bounds(values: Floats, weights: Floats) -> Floats:
    """Within what was observed, and within half a deviation of the mean: gaps must not let C be extrapolated."""
    weighted, mean = sinusoids.centred(values, weights)
    observed = np.where(weights > 0, values, mean[:, None])
    reach = np.sqrt(np.maximum((weighted * (observed - mean[:, None])).sum(axis=1), 0) / weights.sum(axis=1)) / 2
    return np.column_stack(
        [np.maximum(observed.min(axis=1), mean - reach), np.minimum(observed.max(axis=1), mean + reach)]
    )


def find(values: Floats, weights: Floats, omega_bounds: tuple[float, float], *, most: int = MOST_SINUSOIDS) -> Cycles:
    bounds = c_bounds(values, weights)
    best = sinusoids.fit(values, weights, bounds, omega_bounds)
    weighted = sinusoids.centred(values, weights)[0]
    omega, p_value = _test(weighted, weights, best.omega, *omega_bounds, True)
    waves = [sinusoids.fit_at(values, weights, bounds, omega)]

    rows, columns = np.flatnonzero(p_value < SIGNIFICANCE), values.shape[1]
    rest = values - waves[0].wave(columns)
    while len(waves) < most and len(rows):
        found = sinusoids.fit(rest[rows], weights[rows], c_bounds(rest[rows], weights[rows]), omega_bounds)
        weighted = sinusoids.centred(rest[rows], weights[rows])[0]
        supported = _test(weighted, weights[rows], found.omega, *omega_bounds, False)[1] < SIGNIFICANCE
        found = replace(found, amplitude=found.amplitude * supported)
        spread = np.zeros((5, len(values)))
        spread[:, rows] = list(vars(found).values())
        waves.append(SinusoidFit(*spread))
        rest[rows] -= found.wave(columns)
        rows = rows[supported]
    return Cycles(waves, p_value)


@kernel
def _power(weighted: Floats, weights: Floats, omega: float) -> float:
    return solve_at(weighted, weights, omega, 0.0, 0.0)[0]


@kernel
def _test(
    weighted: Floats, weights: Floats, omegas: Floats, lowest: float, highest: float, fundamental: bool
) -> tuple[Floats, Floats]:
    """Each ω and its p-value. A short yearly festival may fit a harmonic best; then its `fundamental` is given."""
    omegas, p_values = omegas.copy(), np.ones(len(omegas))
    for row in range(len(omegas)):
        found = omegas[row]
        p_values[row] = _p_value(weighted[row], weights[row], found, lowest, highest)
        peak = _power(weighted[row], weights[row], found)
        for divisor in range(2, 7 if fundamental else 0):
            if found / divisor >= lowest and _power(weighted[row], weights[row], found / divisor) > 0.5 * peak:
                p_value = _p_value(weighted[row], weights[row], found / divisor, lowest, highest)
                if p_value < SIGNIFICANCE:
                    omegas[row], p_values[row] = found / divisor, p_value
    return omegas, p_values


@kernel
def _p_value(weighted: Floats, weights: Floats, omega: float, lowest: float, highest: float) -> float:
    observed = np.flatnonzero(weights)
    span = observed[-1] - observed[0] + 1
    spacing = 2 * np.pi / span
    cycles = omega / spacing
    peak = _power(weighted, weights, omega)
    if cycles < 1.7 or len(observed) < 16 or peak <= 0:
        return 1.0
    rest = weighted.copy()
    for harmonic in range(1, _HARMONICS + 1):
        if harmonic * omega < 0.9 * np.pi:
            _, level, a, b = solve_at(rest, weights, harmonic * omega, 0.0, 0.0)
            for t in observed:
                rest[t] -= weights[t] * (level + a * np.cos(harmonic * omega * t) + b * np.sin(harmonic * omega * t))

    # Where values wander, the spectrum falls away from 0. Neighbours are scaled as in a first-order autoregression.
    memory = min(max((rest[1:] * rest[:-1]).sum() / max((rest * rest).sum(), 1e-300), 0.0), 0.98)
    wanted = int(min(max(cycles, 8), 24))
    around, count = np.empty(wanted), 0
    for k in range(2, 8 * wanted):
        other = omega + (k // 2) * spacing * (1 if k % 2 else -1)
        off_harmonic = abs(other - round(other / omega) * omega) > 0.6 * spacing
        if count < wanted and 0 < other < np.pi and off_harmonic:
            slope = (1 + memory**2 - 2 * memory * np.cos(other)) / (1 + memory**2 - 2 * memory * np.cos(omega))
            around[count] = _power(rest, weights, other) * slope
            count += 1
    if count < 4:
        return 1.0
    # The two highest may be a second cycle, so they count as the third. Near 0 they are more likely a trend.
    ordered = np.sort(around[:count])
    known = count - 2 if cycles >= 8 else count
    noise = ordered[:known].sum() + (count - known) * ordered[known - 1]
    # Few scattered values hold fewer independent frequencies than their span suggests.
    freedom = min(known, len(observed) / 4)
    ratio = peak / (noise / known + 1e-9 * peak)
    # The search could have ended at any frequency, also between the independent ones.
    tries = 3 * max((highest - lowest) / spacing, 1)
    return float(-np.expm1(-tries * (1 + ratio / freedom) ** -freedom))
