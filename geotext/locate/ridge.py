"""Ridge regression from texts onto sites, in time that is linear in the texts."""

import numpy as np
from scipy import sparse

from geotext.arrays import Floats, Ints, kernel
from geotext.parallel import map_parts

_BLOCK = 64  # sites at a time, whose weights then fit in the processor's cache
_PASSES = 5


def fit(texts: sparse.csr_array, site: Ints, site_count: int, penalty: Floats, *, passes: int = _PASSES) -> Floats:
    """Return the weights, as terms by sites, that predict 1 at each text's `site` and 0 at the others.

    They minimise the sum of the squared weights, plus each text's squared error divided by its `penalty`.
    """
    weights = np.empty((texts.shape[1], site_count), np.float32)
    random = np.random.default_rng(0)
    order = np.concatenate([random.permutation(len(site)) for _ in range(passes)])
    step = 1 / (texts.multiply(texts).sum(axis=1) + penalty)
    indptr = texts.indptr.astype(np.int64)
    terms = texts.indices.astype(np.int32)
    values = texts.data.astype(np.float32)

    def solve_block(first: int) -> None:
        block = _dual_coordinate_descent(indptr, terms, values, site - first, penalty, step, order, len(weights))
        weights[:, first : first + _BLOCK] = block[:, : site_count - first]

    map_parts(solve_block, range(0, site_count, _BLOCK))
    return weights


@kernel
def _dual_coordinate_descent(
    indptr: Ints, terms: Ints, values: Floats, site: Ints, penalty: Floats, step: Floats, order: Ints, term_count: int
) -> Floats:
    """Return the weights of one block of sites. Each step of the descent fits one text exactly."""
    weights = np.zeros((term_count, _BLOCK), np.float32)
    dual = np.zeros((len(site), _BLOCK), np.float32)
    change = np.empty(_BLOCK, np.float32)
    for text in order:
        text_dual = dual[text]
        for k in range(_BLOCK):
            change[k] = (site[text] == k) - penalty[text] * text_dual[k]
        for at in range(indptr[text], indptr[text + 1]):
            row, value = weights[terms[at]], values[at]
            for k in range(len(change)):
                change[k] -= value * row[k]
        for k in range(_BLOCK):
            change[k] *= step[text]
            text_dual[k] += change[k]
        for at in range(indptr[text], indptr[text + 1]):
            row, value = weights[terms[at]], values[at]
            for k in range(len(change)):
                row[k] += value * change[k]
    return weights
