"""Smooths a series by local regression."""

import numpy as np

from geotext.arrays import Floats


def loess(x: Floats, y: Floats, span: float, degree: int = 2) -> Floats:
    """Return Cleveland's local regression at each x, with tricube weights over the nearest `span` of the points."""
    neighbours = min(max(int(span * len(x)), degree + 5), len(x))
    offset = x[None, :] - x[:, None]
    nearest = np.argsort(np.abs(offset), axis=1, kind="stable")[:, :neighbours]
    offset = np.take_along_axis(offset, nearest, axis=1)
    offset = offset / np.maximum(np.abs(offset[:, -1:]), 1e-12)
    root_weight = (1 - np.abs(offset) ** 3) ** 1.5
    design = root_weight[..., None] * offset[..., None] ** np.arange(degree + 1)
    return np.asarray((np.linalg.pinv(design)[:, 0] * root_weight * y[nearest]).sum(axis=1))
