"""Where phrases occur in a corpus, and the words around each occurrence."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy import sparse

from geotext.arrays import Bools, Floats, Ints, kernel, row_ids, to_indptr
from geotext.text.indexed import IndexedCorpus
from geotext.text.scanner import PAUSE


@dataclass(frozen=True, eq=False)
class Occurrences:
    """The uses of some phrases in a corpus, sorted by phrase and then in reading order.

    A *use* is one occurrence: the tokens from `start` to `stop`, which spell the phrase numbered `phrase`. A *mention*
    is all the uses of one phrase in one document.
    """

    indexed: IndexedCorpus
    n_phrases: int
    phrase: Ints
    start: Ints
    stop: Ints

    @classmethod
    def of(cls, indexed: IndexedCorpus, tokens: Ints, indptr: Ints, lengths: Ints) -> Occurrences:
        """Return the uses that start at `tokens`, which `indptr` divides among phrases of `lengths` words."""
        phrase = row_ids(indptr)
        return cls(indexed, len(lengths), phrase, tokens, (tokens + lengths[phrase]).astype(np.int32))

    def take(self, keep: Bools) -> Occurrences:
        """Return the marked uses. The phrases keep their numbers."""
        return Occurrences(self.indexed, self.n_phrases, self.phrase[keep], self.start[keep], self.stop[keep])

    def select_phrases(self, phrases: Bools) -> Occurrences:
        """Return the uses of the marked phrases, which are numbered anew."""
        kept = self.take(phrases[self.phrase])
        return Occurrences(
            self.indexed, int(phrases.sum()), (np.cumsum(phrases) - 1)[kept.phrase], kept.start, kept.stop
        )

    @cached_property
    def document(self) -> Ints:
        """Each use's document."""
        return self.indexed.stream.document[self.start]

    @cached_property
    def mention_ids(self) -> Ints:
        """Each use's mention, numbered from 0."""
        new = (np.diff(self.phrase, prepend=-1) != 0) | (np.diff(self.document, prepend=-1) != 0)
        return np.asarray(np.cumsum(new) - 1)

    @cached_property
    def first_of_mention(self) -> Ints:
        """Each mention's first use."""
        return np.flatnonzero(np.diff(self.mention_ids, prepend=-1))

    @cached_property
    def _indptr(self) -> Ints:
        return np.searchsorted(self.phrase, np.arange(self.n_phrases + 1, dtype=self.phrase.dtype))

    @cached_property
    def weight(self) -> Floats:
        """Each use's weight, such that one author's uses of a phrase add up to one."""
        return _author_shares(self._indptr, self.indexed.author_ids[self.document].astype(np.int32, copy=False))

    @cached_property
    def authors(self) -> Floats:
        """Each phrase's number of authors."""
        return self.total(1.0)

    @cached_property
    def document_matrix(self) -> sparse.csr_array:
        """A sparse matrix of phrases by documents, with a 1 for each mention."""
        first = self.first_of_mention
        indptr = to_indptr(np.bincount(self.phrase[first], minlength=self.n_phrases))
        shape = (self.n_phrases, len(self.indexed.author_ids))
        return sparse.csr_array((np.ones(len(first), np.int8), self.document[first], indptr), shape=shape)

    def total(self, values: Floats | Bools | float) -> Floats:
        """Return each phrase's sum of the values of its uses, with each author counted once."""
        used = np.flatnonzero(np.diff(self._indptr))
        totals = np.zeros(self.n_phrases)
        totals[used] = np.add.reduceat(self.weight * values, self._indptr[used])
        return totals

    def mean(self, values: Floats | Bools, where: Bools | Floats | None = None) -> Floats:
        """Return each phrase's mean of the values of its uses, with each author counted once.

        `where` picks or weights the uses. A phrase that it leaves with none gets NaN.
        """
        with np.errstate(invalid="ignore", divide="ignore"):
            if where is None:
                return self.total(values) / self.authors
            return self.total(values * where) / self.total(where)

    def token_before(self, steps: int = 1, *, across: int = PAUSE) -> Ints:
        """Return the token `steps` places before each use, or -1 if a gap of `across` or more lies between."""
        gap = self.indexed.stream.gap
        joined = np.all([gap[np.maximum(self.start - step, 0)] < across for step in range(steps)], axis=0)
        return np.where(joined, self.start - steps, -1)

    def token_after(self, steps: int = 1, *, across: int = PAUSE) -> Ints:
        """Return the token `steps` places after each use, or -1 if a gap of `across` or more lies between."""
        gap = self.indexed.stream.gap
        joined = np.all([gap.take(self.stop + step, mode="wrap") < across for step in range(steps)], axis=0)
        return np.where(joined, self.stop + steps - 1, -1)

    def word_before(self, steps: int = 1, *, across: int = PAUSE) -> Ints:
        """Return the word of `token_before`, or -1 if there is none."""
        return self._words(self.token_before(steps, across=across))

    def word_after(self, steps: int = 1, *, across: int = PAUSE) -> Ints:
        """Return the word of `token_after`, or -1 if there is none."""
        return self._words(self.token_after(steps, across=across))

    def _words(self, tokens: Ints) -> Ints:
        return np.where(tokens >= 0, self.indexed.stream.word[tokens], -1)


@kernel
def _author_shares(indptr: Ints, author: Ints) -> Floats:
    """Return, for each use, one over the number of its author's uses of the phrase."""
    shares = np.empty(len(author))
    most = 0
    for number in author:
        most = max(most, number)
    uses = np.zeros(most + 1, np.int32)
    for phrase in range(len(indptr) - 1):
        own = range(indptr[phrase], indptr[phrase + 1])
        for use in own:
            uses[author[use]] += 1
        for use in own:
            shares[use] = 1 / uses[author[use]]
        for use in own:
            uses[author[use]] = 0
    return shares
