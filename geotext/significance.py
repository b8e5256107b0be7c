"""The conventional levels of the tests that no paper or method sets for itself, and q-values."""

import numpy as np
from numpy.typing import NDArray

SIGNIFICANCE_LEVEL = 0.05
FALSE_DISCOVERY_RATE = 0.05


def q_values(p_values: NDArray[np.floating], tests: int) -> NDArray[np.floating]:
    """Return Benjamini and Hochberg's q-values for the smallest p-values of some number of tests.

    >>> q_values(np.array([0.001, 0.004, 0.03]), 10).round(3).tolist()
    [0.01, 0.02, 0.1]
    """
    order = np.argsort(p_values, kind="stable")
    raised = p_values[order] * tests / np.arange(1, len(order) + 1)
    q = np.empty(len(order))
    q[order] = np.minimum(np.minimum.accumulate(raised[::-1])[::-1], 1)
    return q
