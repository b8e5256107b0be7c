"""Ridge logistic regression from a starting guess, with targets that may lie between 0 and 1."""

import numpy as np
from scipy import optimize, sparse, special

from geotext.arrays import Floats
from geotext.parallel import one_blas_thread


def fit(x: Floats | sparse.csr_array, target: Floats, *, weights: Floats, offset: Floats, ridge: float) -> Floats:
    """Return the coefficients that minimise the weighted log loss of `offset + x @ coefficients`, plus an L2 penalty.

    scikit-learn's logistic regression takes neither an offset nor fractional targets.
    """

    def loss(coefficients: Floats) -> tuple[float, Floats]:
        logit = offset + x @ coefficients
        value = (weights * (np.logaddexp(0, logit) - target * logit)).sum() + ridge / 2 * (coefficients**2).sum()
        return value, x.T @ (weights * (special.expit(logit) - target)) + ridge * coefficients

    with one_blas_thread:
        result = optimize.minimize(loss, np.zeros(x.shape[1]), jac=True, method="L-BFGS-B", options={"maxiter": 60})
    return np.asarray(result.x)
