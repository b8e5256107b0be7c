"""Reads the texts that a locator learns from, a part at a time, into counts that add up and a matrix on disk."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from scipy import sparse

from geotext import paging
from geotext.arrays import Bools, Floats, Ints, shards
from geotext.locate.candidate_sites import CandidateSites
from geotext.locate.context_weights import ContextWeights
from geotext.locate.term_authors import TermAuthors, is_first_use
from geotext.locate.term_matrices import TermMatrices
from geotext.parallel import map_lazily
from geotext.text.matching import PhraseMatcher
from geotext.text.stream import TokenStream

PART_TOKENS = 600_000
_CONTEXT_TOKENS = 1_500_000


@dataclass(frozen=True, eq=False)
class TermCounts:
    """Totals by term over each author's first use: the `authors`, the `capitals`, and the log of the `context`."""

    authors: TermAuthors
    capitals: Floats
    context: Floats

    def __add__(self, other: TermCounts) -> TermCounts:
        authors = TermAuthors(self.authors.sites, self.authors.by_site + other.authors.by_site)
        return TermCounts(authors, self.capitals + other.capitals, self.context + other.context)


@dataclass(frozen=True, eq=False)
class TrainingTexts:
    """A corpus's tokens, each document's `site` and author, and the terms to look for."""

    stream: TokenStream
    sites: CandidateSites
    site: Ints
    author_ids: Ints
    terms: PhraseMatcher

    def fit_context(self, among: Bools) -> ContextWeights:
        """Return the weights of the words around a term. They are few, so part of a large corpus is enough."""
        documents = self._parts(among, _CONTEXT_TOKENS)[0]
        stream = self.stream.take(documents).compact()
        term, token = self.terms.uses(stream)
        is_first, site = self._first_uses(documents[stream.document[token]], term)
        authors = TermAuthors.of(self.sites, len(self.terms.lengths), term[is_first], site)
        return ContextWeights.fit(stream, authors, self.terms.lengths, term[is_first], token[is_first], site)

    def read(self, among: Bools, context: ContextWeights) -> tuple[TermCounts, sparse.csr_array, Ints]:
        """Return the counts of the marked documents, their matrix of `TermMatrices.all_uses`, and its rows' numbers.

        The mask must hold all of an author's documents or none.
        """
        parts, totals = self._parts(among, PART_TOKENS), list[TermCounts]()

        def matrices() -> Iterator[sparse.csr_array]:
            for counts, matrix in map_lazily(lambda documents: self._read_part(documents, context), parts):
                totals.append(counts)
                # Like sizes are added first, since an addition costs as much as the larger of the two holds.
                while len(totals) > 1 and totals[-2].authors.by_site.nnz < 3 * totals[-1].authors.by_site.nnz:
                    totals.append(totals.pop() + totals.pop())
                yield matrix

        texts = paging.stack_rows(matrices(), len(self.terms.lengths), np.float32)
        return sum(totals[-2::-1], totals[-1]), texts, np.concatenate(parts)

    def _parts(self, among: Bools, tokens: int) -> list[Ints]:
        """Divide the marked documents among parts at random, keeping each author's together."""
        documents = np.flatnonzero(among)
        turn = np.random.default_rng(0).permutation(self.author_ids.max() + 1)[self.author_ids[documents]]
        sizes = np.bincount(turn, np.diff(self.stream.indptr[:: self.stream.fields])[documents])
        parts = (documents[(turn >= run.start) & (turn < run.stop)] for run in shards(sizes, tokens))
        return [part for part in parts if len(part)]

    def _first_uses(self, document: Ints, term: Ints) -> tuple[Bools, Ints]:
        is_first = is_first_use(term, self.author_ids[document].astype(np.int32))
        return is_first, self.site[document[is_first]]

    def _read_part(self, documents: Ints, context: ContextWeights) -> tuple[TermCounts, sparse.csr_array]:
        stream, lengths = self.stream.take(documents).compact(), self.terms.lengths
        term, token = self.terms.uses(stream)
        factors = context.factors(stream, token, lengths.astype(np.int32)[term])
        matrix = TermMatrices.all_uses_of(stream, term, token, factors, len(lengths))
        is_first, site = self._first_uses(documents[stream.document[token]], term)
        term = term[is_first]
        counts = TermCounts(
            TermAuthors.of(self.sites, len(lengths), term, site),
            np.bincount(term, stream.capital[token[is_first]], len(lengths)),
            np.bincount(term, np.log(factors[is_first]), len(lengths)),
        )
        return counts, matrix
