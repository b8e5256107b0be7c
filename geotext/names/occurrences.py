"""Where phrases occur in a corpus, and the words around each occurrence."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd
from scipy import sparse

from geotext.arrays import Bools, Floats, Ints, row_ids, to_indptr
from geotext.text.indexed import IndexedCorpus
from geotext.text.scanner import PAUSE


@dataclass(frozen=True, eq=False)
class Occurrences:
    """Uses of `count` phrases, phrase by phrase and in reading order. A use is the tokens from `start` to `stop`."""

    indexed: IndexedCorpus
    count: int
    phrase: Ints
    start: Ints
    stop: Ints

    @classmethod
    def of(cls, indexed: IndexedCorpus, tokens: Ints, indptr: Ints, lengths: Ints) -> "Occurrences":
        phrase = row_ids(indptr)
        return cls(indexed, len(lengths), phrase, tokens, (tokens + lengths[phrase]).astype(np.int32))

    def take(self, keep: Bools) -> "Occurrences":
        return Occurrences(self.indexed, self.count, self.phrase[keep], self.start[keep], self.stop[keep])

    def only(self, phrases: Bools) -> "Occurrences":
        """The uses of some phrases, which are numbered anew."""
        kept = self.take(phrases[self.phrase])
        return Occurrences(
            self.indexed, int(phrases.sum()), (np.cumsum(phrases) - 1)[kept.phrase], kept.start, kept.stop
        )

    @cached_property
    def document(self) -> Ints:
        return self.indexed.stream.document[self.start]

    @cached_property
    def mention(self) -> Ints:
        """Numbers the pairs of a phrase and a document."""
        new = (np.diff(self.phrase, prepend=-1) != 0) | (np.diff(self.document, prepend=-1) != 0)
        return np.asarray(np.cumsum(new) - 1)

    @cached_property
    def first_of_mention(self) -> Ints:
        return np.flatnonzero(np.diff(self.mention, prepend=-1))

    @cached_property
    def weight(self) -> Floats:
        """One author's uses of a phrase add up to one."""
        pair = pd.factorize(self.phrase.astype(np.int64) << 32 | self.indexed.author_ids[self.document])[0]
        return np.asarray(1 / np.bincount(pair)[pair])

    @cached_property
    def authors(self) -> Floats:
        return self.total(1.0)

    @cached_property
    def members(self) -> sparse.csr_array:
        """Marks each phrase's (row's) documents."""
        first = self.first_of_mention
        indptr = to_indptr(np.bincount(self.phrase[first], minlength=self.count))
        shape = (self.count, len(self.indexed.author_ids))
        return sparse.csr_array((np.ones(len(first), np.int8), self.document[first], indptr), shape=shape)

    def total(self, values: Floats | Bools | float) -> Floats:
        return np.asarray(np.bincount(self.phrase, self.weight * values, self.count))

    def mean(self, values: Floats | Bools, where: Bools | Floats | None = None) -> Floats:
        """By phrase, over its authors. NaN for a phrase with no use `where` it counts."""
        with np.errstate(invalid="ignore", divide="ignore"):
            return (
                self.total(values) / self.authors if where is None else self.total(values * where) / self.total(where)
            )

    def before(self, steps: int = 1, *, across: int = PAUSE) -> Ints:
        """The word so many places before each use, or -1 if a gap of `across` or more lies between."""
        stream = self.indexed.stream
        joined = np.all([stream.gap[np.maximum(self.start - step, 0)] < across for step in range(steps)], axis=0)
        return np.where(joined, stream.word[np.maximum(self.start - steps, 0)], -1)

    def after(self, steps: int = 1, *, across: int = PAUSE) -> Ints:
        stream, last = self.indexed.stream, self.stop + steps - 1
        joined = np.all([stream.gap[(self.stop + step) % len(stream)] < across for step in range(steps)], axis=0)
        return np.where(joined, stream.word[last % len(stream)], -1)
