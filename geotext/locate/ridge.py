"""Ridge regression from texts onto sites, in time that is linear in the texts."""

from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from geotext.arrays import Floats, Ints, kernel, rows_of
from geotext.paging import row_blocks
from geotext.parallel import map_parts

_BLOCK = 64  # sites at a time, whose weights then fit in the processor's cache
_PASSES, _PASSES_IF_MANY, _MANY_TEXTS = 5, 3, 30_000
_FAR_TEXTS, _LEAST_CHANCE = 8_000, 1 / 16


def fit(
    texts: sparse.csr_array, site: Ints, nearness: Floats, penalty: Floats, *, passes: int = 0, packed: bool = False
) -> NDArray[Any]:
    """Return the weights, as terms by sites, that predict 1 at each text's `site` and 0 at the others.

    They minimise the sum of the squared weights, plus each text's squared error divided by its `penalty`. If `packed`,
    they take half the memory, and are read with `unpack`.

    Of many texts, each block of sites reads those near it and a weighted sample of the rest, which all say "not here".
    `nearness` is that of each two sites, from 0 to 1, and is a text's least chance to be read.
    """
    count, site_count = len(site), len(nearness)
    passes = passes or (_PASSES_IF_MANY if count > _MANY_TEXTS else _PASSES)
    squares = np.concatenate([texts[rows].power(2).sum(axis=1) for rows in row_blocks(texts)])
    entries = (*rows_of(texts, slice(0, count)), texts.data.astype(np.float32, copy=False))
    weights = np.empty((texts.shape[1], site_count), np.uint16 if packed else np.float32)
    least_chance = min(max(_FAR_TEXTS / count, _LEAST_CHANCE), 1)

    def solve_block(first: int) -> None:
        random = np.random.default_rng(first)
        chance = np.maximum(nearness[first : first + _BLOCK].max(axis=0), least_chance)[site]
        read = np.flatnonzero(random.random(count) < chance)
        order = np.concatenate([random.permutation(len(read)) for _ in range(passes)])
        own_penalty = penalty[read] * chance[read]
        block, dual, step = _aligned_zeros(len(weights)), _aligned_zeros(len(read)), 1 / (squares[read] + own_penalty)
        _dual_coordinate_descent(*entries, read, site[read] - first, own_penalty, step, order, block, dual)
        # Packed as bfloat16, which is the upper half of each number, rounded.
        kept = (block.view(np.uint32) + np.uint32(0x8000)) >> 16 if packed else block
        weights[:, first : first + _BLOCK] = kept[:, : site_count - first]

    map_parts(solve_block, range(0, site_count, _BLOCK))
    return weights


def unpack(weights: Ints) -> Floats:
    """Return packed weights as numbers, which are right to two or three figures."""
    return (weights.astype(np.uint32) << 16).view(np.float32)


def _aligned_zeros(rows: int) -> Floats:
    """Return rows of a block's width, each of which starts a line of the processor's cache."""
    room = np.zeros((rows + 1) * _BLOCK, np.float32)
    return room[-room.ctypes.data % 64 // 4 :][: rows * _BLOCK].reshape(rows, _BLOCK)


@kernel
def _dual_coordinate_descent(
    indptr: Ints,
    terms: Ints,
    values: Floats,
    read: Ints,
    site: Ints,
    penalty: Floats,
    step: Floats,
    order: Ints,
    weights: Floats,
    dual: Floats,
) -> None:
    """Fill in the weights of one block of sites, from the rows that are `read`. Each step fits one text exactly."""
    change = np.empty(_BLOCK, np.float32)
    for text in order:
        first, stop = indptr[read[text]], indptr[read[text] + 1]
        text_dual, shrink = dual[text], np.float32(penalty[text])
        for k in range(_BLOCK):
            change[k] = np.float32(site[text] == k) - shrink * text_dual[k]
        for at in range(first, stop):
            row, value = weights[terms[at]], values[at]
            for k in range(len(change)):
                change[k] -= value * row[k]
        for k in range(_BLOCK):
            change[k] *= np.float32(step[text])
            text_dual[k] += change[k]
        for at in range(first, stop):
            row, value = weights[terms[at]], values[at]
            for k in range(len(change)):
                row[k] += value * change[k]
