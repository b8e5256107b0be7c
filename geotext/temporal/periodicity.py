"""Tests whether a series really repeats, and finds its periods.

Overlapping windows, slow wandering and one-off bursts all make neighbouring values alike, so a test that takes them
as independent finds cycles everywhere. None of them makes a narrow peak in the spectrum. So a sinusoid is tested
against the spectrum on either side of its own frequency.
"""

from dataclasses import dataclass, replace

import numpy as np

from geotext.arrays import Bools, Floats, kernel
from geotext.temporal import sinusoids
from geotext.temporal.sinusoids import SinusoidFit, solve_at

MAX_CYCLE_P_VALUE = 0.01
MAX_SINUSOIDS = 3
MIN_CYCLES = 2.1  # a period must fit into the span so many times to be seen to repeat
_HARMONICS = 4


@dataclass(frozen=True, eq=False)
class CycleFits:
    """The sinusoids fitted to some series, and the `p_value` that each series has no cycle.

    The first holds each series' main sinusoid. The others have an amplitude of 0 where the data gives no support.
    """

    sinusoids: list[SinusoidFit]
    p_value: Floats

    def curve(self, columns: int) -> Floats:
        """Return C plus all the sinusoids, by series and column."""
        return np.asarray(self.sinusoids[0].c[:, None] + sum(fit.wave(columns) for fit in self.sinusoids))


def is_calendar_period(days: Floats) -> Bools:
    """Return whether each period is within 5% of a day, a week, a month or a year."""
    return np.asarray(np.isclose(days[:, None], (1, 7, 30.44, 365.25), rtol=0.05).any(axis=1))


def c_bounds(values: Floats, weights: Floats) -> Floats:
    """Return the least and greatest C allowed for each series, so that gaps cannot let C be extrapolated.

    C must be within what was observed, and within half a standard deviation of the mean.
    """
    weighted, mean = sinusoids.centred(values, weights)
    observed = np.where(weights > 0, values, mean[:, None])
    reach = np.sqrt(np.maximum((weighted * (observed - mean[:, None])).sum(axis=1), 0) / weights.sum(axis=1)) / 2
    return np.column_stack(
        [np.maximum(observed.min(axis=1), mean - reach), np.minimum(observed.max(axis=1), mean + reach)]
    )


def find_cycles(
    values: Floats, weights: Floats, omega_bounds: tuple[float, float], *, max_sinusoids: int = MAX_SINUSOIDS
) -> CycleFits:
    """Return each series' best sinusoid and, while the last was significant, further ones fitted to what it leaves."""
    bounds = c_bounds(values, weights)
    best = sinusoids.fit(values, weights, bounds, omega_bounds)
    weighted = sinusoids.centred(values, weights)[0]
    omega, p_value = _test_peaks(weighted, weights, best.omega, *omega_bounds, prefer_fundamental=True)
    fits = [sinusoids.fit_at(values, weights, bounds, omega)]

    rows = np.flatnonzero(p_value < MAX_CYCLE_P_VALUE)
    columns = values.shape[1]
    residual = values - fits[0].wave(columns)
    while len(fits) < max_sinusoids and len(rows):
        found = sinusoids.fit(residual[rows], weights[rows], c_bounds(residual[rows], weights[rows]), omega_bounds)
        weighted = sinusoids.centred(residual[rows], weights[rows])[0]
        _, further_p_value = _test_peaks(weighted, weights[rows], found.omega, *omega_bounds, prefer_fundamental=False)
        supported = further_p_value < MAX_CYCLE_P_VALUE
        found = replace(found, amplitude=found.amplitude * supported)
        fields = np.zeros((5, len(values)))  # the other series have zeros
        fields[:, rows] = [found.c, found.amplitude, found.omega, found.phase, found.explained]
        fits.append(SinusoidFit(*fields))
        residual[rows] -= found.wave(columns)
        rows = rows[supported]
    return CycleFits(fits, p_value)


@kernel
def _power(weighted: Floats, weights: Floats, omega: float) -> float:
    """Return the sum of squares that a sinusoid of this ω explains."""
    return solve_at(weighted, weights, omega, 0.0, 0.0)[0]


@kernel
def _test_peaks(
    weighted: Floats, weights: Floats, omegas: Floats, lowest: float, highest: float, prefer_fundamental: bool
) -> tuple[Floats, Floats]:
    """Return each series' ω and its p-value.

    A short yearly festival may fit a harmonic best. With `prefer_fundamental`, the year's ω is returned instead.
    """
    omegas = omegas.copy()
    p_values = np.ones(len(omegas))
    for row in range(len(omegas)):
        found = omegas[row]
        p_values[row] = _p_value(weighted[row], weights[row], found, lowest, highest)
        if not prefer_fundamental:
            continue
        peak = _power(weighted[row], weights[row], found)
        for divisor in range(2, 7):
            if found / divisor >= lowest and _power(weighted[row], weights[row], found / divisor) > 0.5 * peak:
                p_value = _p_value(weighted[row], weights[row], found / divisor, lowest, highest)
                if p_value < MAX_CYCLE_P_VALUE:
                    omegas[row], p_values[row] = found / divisor, p_value
    return omegas, p_values


@kernel
def _p_value(weighted: Floats, weights: Floats, omega: float, lowest: float, highest: float) -> float:
    """Return the chance of so high a peak at ω, given the spectrum on either side and the range of the search."""
    observed = np.flatnonzero(weights)
    span = observed[-1] - observed[0] + 1
    spacing = 2 * np.pi / span
    cycles = omega / spacing
    peak = _power(weighted, weights, omega)
    if cycles < MIN_CYCLES or len(observed) < 16 or peak <= 0:
        return 1.0
    # The cycle's own harmonics are taken out, so that they do not count as noise.
    residual = weighted.copy()
    for harmonic in range(1, _HARMONICS + 1):
        if harmonic * omega < 0.9 * np.pi:
            _, level, a, b = solve_at(residual, weights, harmonic * omega, 0.0, 0.0)
            for t in observed:
                residual[t] -= weights[t] * (
                    level + a * np.cos(harmonic * omega * t) + b * np.sin(harmonic * omega * t)
                )

    # Where values wander, the spectrum falls away from 0. Neighbours are scaled as in a first-order autoregression.
    autocorrelation: float = (residual[1:] * residual[:-1]).sum() / max((residual * residual).sum(), 1e-300)
    autocorrelation = min(max(autocorrelation, 0.0), 0.98)
    wanted = int(min(max(cycles, 8), 24))
    neighbours = np.empty(wanted)
    count = 0
    for k in range(2, 8 * wanted):
        other = omega + (k // 2) * spacing * (1 if k % 2 else -1)
        off_harmonic = abs(other - round(other / omega) * omega) > 0.6 * spacing
        if count < wanted and 0 < other < np.pi and off_harmonic:
            falloff_there = 1 + autocorrelation**2 - 2 * autocorrelation * np.cos(other)
            falloff_here = 1 + autocorrelation**2 - 2 * autocorrelation * np.cos(omega)
            neighbours[count] = _power(residual, weights, other) * (falloff_there / falloff_here)
            count += 1
    if count < 4:
        return 1.0
    # The two highest may be a second cycle, so they count as the third. Near 0 they are more likely a trend.
    ordered = np.sort(neighbours[:count])
    uncapped = count - 2 if cycles >= 8 else count
    noise = ordered[:uncapped].sum() + (count - uncapped) * ordered[uncapped - 1]
    # Few scattered values hold fewer independent frequencies than their span suggests.
    degrees_of_freedom = min(uncapped, len(observed) / 4)
    ratio = peak / (noise / uncapped + 1e-9 * peak)
    # The search could have ended at any frequency, also between the independent ones.
    comparisons = 3 * max((highest - lowest) / spacing, 1)
    return float(-np.expm1(-comparisons * (1 + ratio / degrees_of_freedom) ** -degrees_of_freedom))
