"""Groups documents that share an author or nearly the same text, and holds out whole groups for testing."""

import numpy as np
import pandas as pd
from scipy import sparse
from scipy.sparse import csgraph

from geotext.arrays import Bools, Ints, kernel
from geotext.text.stream import TokenStream

# MinHash over pairs of words. Texts that share 90% of them meet in some band 999 times in 1,000; at 50%, 1 in 20.
_BANDS, _ROWS = 12, 8
_MIN_TEXTS_TO_PART = 50


def duplicate_groups(stream: TokenStream, author_ids: Ints) -> Ints:
    """Return a group number per document. A shared author or a near-identical text joins two documents' groups."""
    multipliers = np.random.default_rng(0).integers(0, 2**31, _BANDS * _ROWS, np.uint32) * np.uint32(2) + np.uint32(1)
    bands = _minhash_bands(stream.word, np.ascontiguousarray(stream.indptr[:: stream.fields]), multipliers)
    # Each document is linked to the first that has its author, and to the first with its hash in each band.
    firsts = []
    for labels in (author_ids, *bands):
        numbers = pd.factorize(labels)[0]
        firsts.append(np.flatnonzero(~pd.Series(numbers).duplicated())[numbers])
    count = len(author_ids)
    ends = (np.tile(np.arange(count), len(firsts)), np.concatenate(firsts))
    links = sparse.coo_array((np.ones(len(ends[0]), bool), ends), shape=(count, count))
    return np.asarray(csgraph.connected_components(links, directed=False)[1])


def separable_groups(stream: TokenStream, author_ids: Ints) -> Ints:
    """Return the `duplicate_groups`, so that some can be held out.

    Shared templates can chain most authors into one group. If that holds many different texts, it is parted by author.
    """
    groups = duplicate_groups(stream, author_ids)
    is_chained = np.bincount(groups)[groups] > len(groups) / 2
    if not is_chained.any():
        return groups
    different_texts = np.unique(duplicate_groups(stream, np.arange(len(groups)))[is_chained])
    if len(different_texts) < _MIN_TEXTS_TO_PART:
        return groups
    return np.asarray(pd.factorize(np.where(is_chained, -1 - author_ids, groups))[0])


def hold_out(family: Ints, count: float, *, seed: int = 0) -> Bools:
    """Return a mask of whole groups, chosen at random, with about `count` documents in all.

    A group that would be more than a quarter of them is never chosen.
    """
    sizes = np.bincount(family)
    order = np.random.default_rng(seed).permutation(len(sizes))
    order = order[sizes[order] <= max(count / 4, 1)]
    return np.isin(family, order[np.cumsum(sizes[order]) <= count])


@kernel
def _minhash_bands(word: Ints, indptr: Ints, multipliers: Ints) -> Ints:
    """Return each document's MinHash signature over its pairs of words, as a row of hashes per band."""
    bands = np.zeros((_BANDS, len(indptr) - 1), np.int64)
    least = np.empty(len(multipliers), np.uint32)
    for document in range(len(indptr) - 1):
        least[:] = 0xFFFFFFFF
        previous = -1
        for token in range(indptr[document], indptr[document + 1]):
            mixed = ((previous + 2) * 0x3779B97F4A7C15 + word[token]) * 0x2545F4914F6CDD1D
            pair = np.uint32(mixed >> 32 & 0xFFFFFFFF)
            previous = word[token]
            for k in range(len(least)):
                least[k] = min(least[k], np.uint32(pair * multipliers[k]))
        for k in range(len(least)):
            bands[k // _ROWS, document] = bands[k // _ROWS, document] * 0x3779B97F4A7C15 + least[k]
    return bands
