"""Pairs a name in another script with its Latin form, where the two do not sound alike: 銅鑼灣 and Causeway Bay."""

import numpy as np
import pandas as pd
from scipy import sparse

from geotext.arrays import Bools, Floats, Ints
from geotext.text.indexed import IndexedCorpus

_NEIGHBOURS = 30
_MIN_SHARED_AUTHORS = 3
_MIN_PLACE_SIMILARITY = 0.6
_MIN_TEXT_SIMILARITY = 0.1


def pair_scripts(
    indexed: IndexedCorpus, mentions: pd.DataFrame, latin: Bools, other: Bools, score: Floats
) -> list[tuple[int, int]]:
    """Return pairs of a `latin` and an `other` name that are each the other's best match.

    Two names match as far as the same texts claim them, as bilingual ones do, and they are claimed in the same place.
    `mentions` has a row per `name` and `document`, with the `probability` of a claim.
    """
    if not latin.any() or not other.any():
        return []
    mentions = mentions[(latin | other)[mentions["name"]]]
    name, document = mentions["name"].to_numpy(), mentions["document"].to_numpy()
    claim = mentions["probability"].to_numpy() ** 2
    shape = (len(score), len(indexed))
    claims = sparse.csr_array((claim * np.sqrt(indexed.weights[document]), (name, document)), shape=shape)
    rows, columns = np.flatnonzero(latin), np.flatnonzero(other)
    # Only a text that has both scripts can show that two names go together, or that they do not.
    is_bilingual = (claims[rows].sum(axis=0) > 0) & (claims[columns].sum(axis=0) > 0)
    in_texts = _cosines(claims[:, is_bilingual], rows, columns)
    in_place = _cosines(claims @ _neighbours(indexed, np.unique(document)), rows, columns)
    authors = sparse.csr_array((np.ones(len(name), bool), (name, indexed.author_ids[document])), shape=shape)
    shared_authors = (authors[rows].astype(np.int32) @ authors[columns].T).toarray()
    # Of two names for one spot, such as a district and its night market, like goes with like.
    match = in_texts * in_place * np.outer(score[rows], score[columns]) ** 0.25
    is_possible = (
        (shared_authors >= _MIN_SHARED_AUTHORS)
        & (in_place >= _MIN_PLACE_SIMILARITY)
        & (in_texts >= _MIN_TEXT_SIMILARITY)
    )
    is_best = (match == match.max(axis=0)) & (match == match.max(axis=1, keepdims=True))
    return [(int(rows[row]), int(columns[column])) for row, column in np.argwhere(is_possible & is_best)]


def _neighbours(indexed: IndexedCorpus, documents: Ints) -> sparse.csr_array:
    """Return a square matrix in which each of these documents marks those nearest to it."""
    nearest = indexed.space.nearest(indexed.space.xy[documents], _NEIGHBOURS)
    cells = (np.repeat(documents, nearest.shape[1]), nearest.ravel())
    return sparse.csr_array((np.ones(nearest.size), cells), shape=(len(indexed), len(indexed)))


def _cosines(vectors: sparse.csr_array, rows: Ints, columns: Ints) -> Floats:
    lengths = np.sqrt(vectors.power(2).sum(axis=1)) + 1e-12
    return np.asarray((vectors[rows] @ vectors[columns].T).toarray() / np.outer(lengths[rows], lengths[columns]))
