"""Learns from the words around a term whether a text is there ("in the heart of") or not ("ten minutes from")."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy import sparse
from scipy.sparse.linalg import lsqr

from geotext.arrays import Floats, Ints, kernel, rows_of
from geotext.locate.term_authors import TermAuthors, mean_nearness
from geotext.text.scanner import PAUSE, SENTENCE
from geotext.text.stream import TokenStream

_WORDS = 400
_OTHER, _OUTSIDE, _NUMBER, _NAME = range(_WORDS, _WORDS + 4)
_KINDS = _WORDS + 4
# The words at these offsets from a term's first and last word. Those in one slot share their coefficients.
_SLOT_BEFORE = {-1: 0, -2: 1, **dict.fromkeys(range(-8, -2), 2)}
_SLOT_AFTER = {1: 3, 2: 4, **dict.fromkeys(range(3, 6), 5)}
_PLACE_IN_TEXT = 6 * _KINDS
_FEATURES = _PLACE_IN_TEXT + 20
_DAMPING = 4
_GAIN = 2.5
_MIN_CLUE_CONCENTRATION = 0.08
_MIN_CLUE_AUTHORS = 6
_MAX_CLUES = 200_000


@dataclass(frozen=True, eq=False)
class ContextWeights:
    """A linear model of how well a use of a term tells its text's position, from the common `words` around it."""

    words: pd.Index
    coefficients: Floats

    @classmethod
    def fit(
        cls, stream: TokenStream, authors: TermAuthors, lengths: Ints, term: Ints, token: Ints, site: Ints
    ) -> ContextWeights:
        """Return the ridge regression of how much nearer than usual a first use lies to its term's other users."""
        counts = np.bincount(stream.word[~stream.capital], minlength=len(stream.words))
        words = pd.Index(np.array(stream.words, object)[np.argsort(-counts, kind="stable")[:_WORDS]], dtype="str")
        is_clue = (authors.concentration >= _MIN_CLUE_CONCENTRATION) & (authors.count >= _MIN_CLUE_AUTHORS)
        clues = np.flatnonzero(is_clue[term])
        if not len(clues):
            return cls(words, np.zeros(_FEATURES))
        term, first, site = (column[clues[:: len(clues) // _MAX_CLUES + 1]] for column in (term, token, site))
        excess = _excess_nearness(authors, term, site)
        last, weight = first + lengths[term] - 1, authors.concentration[term] / lengths[term]
        contexts = _Contexts.of(stream, words)
        columns = np.column_stack([*contexts.before(first), *contexts.after(last)])
        root, width = np.sqrt(weight), columns.shape[1]
        entries = (np.repeat(np.arange(len(first)), width), columns.ravel())
        design = sparse.csr_array((np.repeat(root, width), entries), shape=(len(first), _FEATURES))
        return cls(words, lsqr(design, np.clip(excess, -1, 2) * root, damp=_DAMPING, iter_lim=30)[0])

    def factors(self, stream: TokenStream, first: Ints, length: Ints) -> Floats:
        """Return what to multiply each use by, given its first token and its number of tokens."""
        contexts, tokens = _Contexts.of(stream, self.words), np.arange(len(stream), dtype=np.int32)
        coefficients = (_GAIN * self.coefficients).astype(np.float32)
        # By token and not by use, since a token begins and ends several.
        before, after = np.zeros((2, len(stream)), np.float32)
        for total, features in ((before, contexts.before(tokens)), (after, contexts.after(tokens))):
            for feature in features:
                total += coefficients[feature]
        return np.asarray(np.exp(before[first] + after[first + length - 1]))


def _excess_nearness(authors: TermAuthors, term: Ints, site: Ints) -> Floats:
    """Return each use's nearness to its term's other authors, over the term's mean, less 1."""
    terms, row = np.unique(term, return_inverse=True)
    by_site, nearness = authors.by_site[terms], np.mean(authors.sites.kernels[1:3], axis=0)
    to_all = _summed_nearness(*rows_of(by_site, slice(0, len(terms))), by_site.data, nearness, row, site)
    usual = mean_nearness(by_site, nearness)[row] * (authors.count[term] - 1)
    return np.asarray(np.maximum(to_all - 1, 0) / (usual + 1e-6) - 1)  # less the use itself


@kernel
def _summed_nearness(indptr: Ints, sites: Ints, authors: Floats, nearness: Floats, term: Ints, site: Ints) -> Floats:
    sums = np.zeros(len(term))
    for use in range(len(term)):
        for at in range(indptr[term[use]], indptr[term[use] + 1]):
            sums[use] += authors[at] * nearness[site[use], sites[at]]
    return sums


@dataclass(frozen=True, eq=False)
class _Contexts:
    """Each token's `kind`, which is its common word if it has one, and the number of its `sentence`."""

    stream: TokenStream
    kind: Ints
    sentence: Ints

    @classmethod
    def of(cls, stream: TokenStream, words: pd.Index) -> _Contexts:
        rest = [_NUMBER if word[:1].isdigit() else _OTHER for word in stream.words]
        common = words.get_indexer(stream.words)
        kind = np.where(common >= 0, common, rest).astype(np.int16)[stream.word]
        kind[(kind == _OTHER) & stream.capital] = _NAME
        return cls(stream, kind, np.cumsum(stream.gap >= SENTENCE, dtype=np.int32))

    def before(self, first: Ints) -> Iterator[Ints]:
        """Yield each feature of the words before some tokens, and of where in its text each token is."""
        yield from self._neighbours(first, _SLOT_BEFORE)
        stream = self.stream
        start = stream.indptr[:: stream.fields][stream.document[first]]
        yield _PLACE_IN_TEXT + np.minimum(np.log2(1 + first - start).astype(int), 11)
        yield _PLACE_IN_TEXT + 12 + stream.capital[first] + 2 * (stream.gap[first] == PAUSE)
        yield _PLACE_IN_TEXT + 16 + np.minimum(self.sentence[first] - self.sentence[start], 3)

    def after(self, last: Ints) -> Iterator[Ints]:
        """Yield each feature of the words after some tokens."""
        return self._neighbours(last, _SLOT_AFTER)

    def _neighbours(self, tokens: Ints, slots: dict[int, int]) -> Iterator[Ints]:
        for offset, slot in slots.items():
            yield _kinds_at(self.kind, self.sentence, tokens.astype(np.int32, copy=False), offset, slot * _KINDS)


@kernel
def _kinds_at(kind: Ints, sentence: Ints, tokens: Ints, offset: int, first_feature: int) -> Ints:
    """Return the feature of the word at an offset from each token, which may lie outside its sentence."""
    features = np.empty(len(tokens), np.int64)
    for number, token in enumerate(tokens):
        at = token + offset
        is_inside = 0 <= at < len(kind) and sentence[at] == sentence[token]
        features[number] = first_feature + (kind[at] if is_inside else _OUTSIDE)
    return features
