"""The paper's sinusoid fit by scipy, which the benchmark and the tests compare with `levenberg_marquardt`."""

import numpy as np
from scipy import optimize

from geotext.arrays import Floats
from geotext.temporal.least_squares import MAX_STEPS


def sinusoid(t: Floats, c: float, amplitude: float, omega: float, phase: float) -> Floats:
    """Return C + α sin(ωt + φ)."""
    return c + amplitude * np.sin(omega * t + phase)


def fit_with_scipy(values: Floats, start: Floats) -> Floats:
    """Return what `levenberg_marquardt` does, by `least_squares` at its fastest: MINPACK, with the exact Jacobian."""
    fitted = np.empty((len(values), 5))
    for row, series in enumerate(values):
        t = np.flatnonzero(np.isfinite(series))
        found = optimize.least_squares(
            _residuals, start[row], _jacobian, method="lm", x_scale="jac", max_nfev=MAX_STEPS, args=(t, series[t])
        )
        covariance = np.linalg.pinv(found.jac.T @ found.jac) * 2 * found.cost / (len(t) - 4)
        fitted[row] = [*found.x, np.sqrt(abs(covariance[0, 0]))]
    return fitted


def _residuals(parameters: Floats, t: Floats, y: Floats) -> Floats:
    return sinusoid(t, *parameters) - y


def _jacobian(parameters: Floats, t: Floats, y: Floats) -> Floats:
    _, amplitude, omega, phase = parameters
    angle = omega * t + phase
    slope = amplitude * np.cos(angle)
    return np.column_stack([np.ones(len(t)), np.sin(angle), t * slope, slope])
