"""Fits C + α sin(ωt + φ) to many series by unbounded least squares, each from its own starting values."""

import numpy as np

from geotext.arrays import Floats, kernel

MAX_STEPS = 500
_PARAMETERS = 4


@kernel
def levenberg_marquardt(values: Floats, start: Floats) -> Floats:
    """Return a row per series of C, α, ω, φ and the standard error of C, at the local optimum reached from `start`.

    `values` has a row per series, with NaN in its gaps, and t is the column's number. `start` has a row of C, α, ω
    and φ for each.

    This stands in for `scipy.optimize.least_squares`, which calls back into Python at every step. With two series for
    each frequent word, users would wait for that: docs/time.md has the figures.
    """
    fitted = np.empty((len(values), _PARAMETERS + 1))
    normal = np.empty((_PARAMETERS, _PARAMETERS + 1))
    trial_normal = np.empty((_PARAMETERS, _PARAMETERS + 1))
    for row in range(len(values)):
        parameters = start[row].copy()
        damping = 1e-3
        squares = _fill_normal_equations(values[row], parameters, normal)
        for _ in range(MAX_STEPS):
            trial = parameters + _solve_damped(normal, damping)
            improvement = squares - _fill_normal_equations(values[row], trial, trial_normal)
            if improvement > 0:
                parameters = trial
                squares -= improvement
                damping /= 10
                normal, trial_normal = trial_normal, normal
            else:
                damping *= 10
            if 0 < improvement < 1e-8 * squares or damping > 1e10:
                break
        # The variance of C needs the first entry of the inverse of J'J, so solve for the first unit vector.
        for i in range(_PARAMETERS):
            fitted[row, i] = parameters[i]
            normal[i, _PARAMETERS] = 1.0 if i == 0 else 0.0
        degrees_of_freedom = np.isfinite(values[row]).sum() - _PARAMETERS
        fitted[row, _PARAMETERS] = np.sqrt(_solve_damped(normal, 0.0)[0] * squares / degrees_of_freedom)
    return fitted


@kernel
def _fill_normal_equations(y: Floats, parameters: Floats, normal: Floats) -> float:
    """Fill `normal` with J'J beside J'r, for the Jacobian J and the residuals r, and return the sum of r²."""
    c, amplitude, omega, phase = parameters[0], parameters[1], parameters[2], parameters[3]
    normal[:] = 0
    squares = 0.0
    step_cos, step_sin = np.cos(omega), np.sin(omega)
    cosine, sine = np.cos(phase), np.sin(phase)
    for t in range(len(y)):
        if not np.isnan(y[t]):
            residual = y[t] - c - amplitude * sine
            row = (1.0, sine, amplitude * t * cosine, amplitude * cosine, residual)
            squares += residual**2
            for i in range(_PARAMETERS):
                for j in range(_PARAMETERS + 1):
                    normal[i, j] += row[i] * row[j]
        # Rotating by ω is far cheaper than a sine and a cosine for each t.
        cosine, sine = cosine * step_cos - sine * step_sin, sine * step_cos + cosine * step_sin
    return squares


@kernel
def _solve_damped(normal: Floats, damping: float) -> Floats:
    """Solve the damped normal equations by Gauss-Jordan elimination. Singular ones give infinities, not an error."""
    rows = normal.copy()
    for i in range(_PARAMETERS):
        rows[i, i] *= 1 + damping
    for i in range(_PARAMETERS):
        for other in range(_PARAMETERS):
            factor = rows[other, i] / rows[i, i] if other != i else 0.0
            for j in range(_PARAMETERS + 1):
                rows[other, j] -= factor * rows[i, j]
    return np.array([rows[i, _PARAMETERS] / rows[i, i] for i in range(_PARAMETERS)])
