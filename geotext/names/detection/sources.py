"""Tells the kinds of text in a corpus apart, such as listings and complaints, by their origin and their words."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from geotext.arrays import Bools, Floats, Ints, renumber_by_size, row_ids
from geotext.corpus.column_names import normalise_header
from geotext.text.indexed import IndexedCorpus

MIN_DOCUMENTS = 100  # a kind of text with fewer is read with the one that it is most like
_SOURCE_HEADERS = {"source", "platform", "site", "website", "dataset", "origin", "provider", "corpus"}
_MAX_COLUMN_VALUES = 30
_MIN_TO_STAND_ALONE = 20
_MIN_LIKENESS = 0.8
_MIN_LIKENESS_WITHIN_ORIGIN = 0.6  # where pieces differ only in leaving some fields empty
_SAMPLED = 1_000  # documents of each piece
_COMPARED_WORDS = 300
_STOP_WORD_ZIPF = 5.9  # every kind of text uses such words


def label_sources(indexed: IndexedCorpus, documents: Ints) -> Ints:
    """Return for each of some documents the number of its kind of text, from 0 for the commonest.

    The documents are cut into pieces by file, by any column such as `source` or `platform`, by which text fields they
    fill and by whether they have an author. Pieces that use the common words alike are joined again, so twelve monthly
    files or two snapshots are one source.

    Parameters
    ----------
    indexed
        The corpus.
    documents
        The row numbers of those to divide, such as one settlement's.

    Examples
    --------
    >>> texts = ["A sunny loft in Fenwick", "A sunny loft in Fenwick", "Rubbish not collected"]
    >>> frame = pd.DataFrame({"text": texts, "site": ["a", "b", "c"], "lat": 38.9, "lon": -77.0})
    >>> indexed = IndexedCorpus.of(pd.concat([frame] * 100, ignore_index=True))
    >>> label_sources(indexed, np.arange(300))[:3].tolist()
    [0, 0, 1]
    """
    origin = _origins(indexed, documents)
    piece = _combinations([origin, *filled_fields(indexed, documents).T])
    sizes = np.bincount(piece)
    if len(sizes) == 1 or len(documents) < 2 * MIN_DOCUMENTS:
        return np.zeros(len(documents), np.int32)
    origin_of_piece = origin[np.unique(piece, return_index=True)[1]]
    return renumber_by_size(_join_alike(_word_counts(indexed, documents, piece), sizes, origin_of_piece)[piece])


def filled_fields(indexed: IndexedCorpus, documents: Ints) -> Bools:
    """Return a row for each of some documents, of whether it has any word in each text field."""
    return np.asarray(np.diff(indexed.stream.indptr).reshape(len(indexed), -1)[documents] > 0)


def _origins(indexed: IndexedCorpus, documents: Ints) -> Ints:
    """Return a number for each document, shared by those of one file and platform that all have an author or none."""
    corpus = indexed.corpus
    signs = [corpus.documents["source"], corpus.documents["author"] != ""]
    signs += [
        column
        for header, column in corpus.attributes.items()
        if _SOURCE_HEADERS & set(normalise_header(header).split("_")) and column.nunique() <= _MAX_COLUMN_VALUES
    ]
    return _combinations([pd.factorize(sign, use_na_sentinel=False)[0][documents] for sign in signs])


def _combinations(columns: Sequence[Ints | Bools]) -> Ints:
    """Return a number for each row, shared by the rows that are equal in every column."""
    number = np.zeros(len(columns[0]), np.int64)
    for column in columns:
        number = pd.factorize(number << 32 | column)[0]
    return number


def _word_counts(indexed: IndexedCorpus, documents: Ints, piece: Ints) -> Floats:
    """Return by piece, field and word the uses of the commonest words, from a sample. The last word is all others."""
    sizes = np.bincount(piece)
    step = sizes // _SAMPLED + 1
    is_sampled = pd.Series(piece).groupby(piece).cumcount().to_numpy() % step[piece] == 0
    sample = indexed.stream.take(documents[is_sampled])
    token_piece = piece[is_sampled][sample.document]
    # A piece counts in full towards which words are common once it is large enough, however short its texts are.
    token_weight = np.minimum(sizes, _SAMPLED) / np.maximum(np.bincount(token_piece, minlength=len(sizes)), 1)
    uses = np.bincount(sample.word, token_weight[token_piece], len(sample.words))
    common = np.argsort(-uses * (indexed.zipf < _STOP_WORD_ZIPF), kind="stable")[:_COMPARED_WORDS]
    column = np.full(len(sample.words), len(common))
    column[common] = np.arange(len(common))
    counts = np.zeros((len(sizes), sample.fields, len(common) + 1))
    np.add.at(counts, (token_piece, row_ids(sample.indptr) % sample.fields, column[sample.word]), 1)
    return np.asarray(counts * step[:, None, None])


def _shared_fields(first: Floats, second: Floats) -> Bools:
    return np.asarray(first.any(axis=1) & second.any(axis=1))


def _likeness(first: Floats, second: Floats) -> float:
    """Return how alike two tables of counts by field and word are: over all fields, or over those that both fill."""
    shared = _shared_fields(first, second)
    return max(_overlap(first, second), _overlap(first[shared], second[shared]))


def _overlap(first: Floats, second: Floats) -> float:
    """Return the Bhattacharyya coefficient of the common words: about 1 for two samples of one kind of text."""
    a, b = first[:, :-1].sum(axis=0), second[:, :-1].sum(axis=0)
    if not a.any() or not b.any():
        return 0.0
    lost_to_sampling = np.count_nonzero(a + b) / 8 * (1 / a.sum() + 1 / b.sum())
    return float(np.sqrt(a * b).sum() / np.sqrt(a.sum() * b.sum()) / max(1 - lost_to_sampling, 0.5))


def _join_alike(counts: Floats, sizes: Ints, origin: Ints) -> Ints:
    """Return each piece's source. From the largest down, a piece joins the source that it is like, or starts one."""
    source = np.zeros(len(sizes), np.int64)
    totals: list[Floats] = []
    origins: list[set[int]] = []
    for piece in np.argsort(-sizes, kind="stable"):
        margins = []
        for total, own in zip(totals, origins, strict=True):
            is_akin = origin[piece] in own and _shared_fields(counts[piece], total).any()
            margins.append(
                _likeness(counts[piece], total) - (_MIN_LIKENESS_WITHIN_ORIGIN if is_akin else _MIN_LIKENESS)
            )
        if totals and (max(margins) >= 0 or sizes[piece] < _MIN_TO_STAND_ALONE):
            source[piece] = np.argmax(margins)
            totals[source[piece]] = totals[source[piece]] + counts[piece]
            origins[source[piece]].add(origin[piece])
        else:
            source[piece] = len(totals)
            totals.append(counts[piece])
            origins.append({origin[piece]})
    large = np.flatnonzero(np.bincount(source, sizes) >= MIN_DOCUMENTS)
    if not len(large):
        return np.zeros(len(sizes), np.int64)
    nearest = [np.argmax([_likeness(total, totals[other]) for other in large]) for total in totals]
    return np.asarray(np.array(nearest)[source])
