"""Ridge regression from texts onto sites, in time that is linear in the texts."""

import numpy as np
from scipy import sparse

from geotext.arrays import Floats, Ints, kernel
from geotext.parallel import map_parts

_BLOCK = 64  # sites at a time, whose weights then fit in the processor's cache
PASSES = 5


def fit(texts: sparse.csr_array, site: Ints, sites: int, penalty: Floats, *, passes: int = PASSES) -> Floats:
    """Terms by sites. Minimises the squared weights plus each text's squared error over its `penalty`."""
    weights = np.empty((texts.shape[1], sites), np.float32)
    random = np.random.default_rng(0)
    order = np.concatenate([random.permutation(len(site)) for _ in range(passes)])
    step = 1 / (texts.multiply(texts).sum(axis=1) + penalty)
    indptr, terms, values = (
        texts.indptr.astype(np.int64),
        texts.indices.astype(np.int32),
        texts.data.astype(np.float32),
    )

    def solve(first: int) -> None:
        block = _descend(indptr, terms, values, site - first, penalty, step, order, len(weights))
        weights[:, first : first + _BLOCK] = block[:, : sites - first]

    map_parts(solve, range(0, sites, _BLOCK))
    return weights


@kernel
def _descend(
    indptr: Ints, terms: Ints, values: Floats, site: Ints, penalty: Floats, step: Floats, order: Ints, size: int
) -> Floats:
    """Coordinate descent on the dual problem: each step fits one text exactly."""
    weights, dual = np.zeros((size, _BLOCK), np.float32), np.zeros((len(site), _BLOCK), np.float32)
    change = np.empty(_BLOCK, np.float32)
    for text in order:
        own = dual[text]
        for k in range(_BLOCK):
            change[k] = (site[text] == k) - penalty[text] * own[k]
        for at in range(indptr[text], indptr[text + 1]):
            row, value = weights[terms[at]], values[at]
            for k in range(len(change)):
                change[k] -= value * row[k]
        for k in range(_BLOCK):
            change[k] *= step[text]
            own[k] += change[k]
        for at in range(indptr[text], indptr[text + 1]):
            row, value = weights[terms[at]], values[at]
            for k in range(len(change)):
                row[k] += value * change[k]
    return weights
