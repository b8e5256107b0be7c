"""Where each author first uses each term, and how close together a term's authors are."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import pandas as pd
from scipy import sparse

from geotext.arrays import Bools, Floats, Ints, kernel, row_ids
from geotext.locate.candidate_sites import CandidateSites
from geotext.text.ngrams import NgramIndex


@dataclass(frozen=True, eq=False)
class FirstUses:
    """The `term`, `token`, `document` and `site` of each author's first use of each term, sorted by term.

    `term_lengths` are in words, and by term.
    """

    sites: CandidateSites
    term_lengths: Ints
    term: Ints
    token: Ints
    document: Ints
    site: Ints

    @classmethod
    def of(cls, index: NgramIndex, sites: CandidateSites, site: Ints, author_ids: Ints) -> FirstUses:
        """Return the first uses of an index's terms, given each document's site and author."""
        term, document = row_ids(index.indptr), index.stream.document[index.tokens]
        is_first = ~pd.Series(term.astype(np.int64) << 32 | author_ids[document]).duplicated().to_numpy()
        document = document[is_first]
        lengths = index.terms["words"].to_numpy()
        return cls(sites, lengths, term[is_first], index.tokens[is_first], document, site.astype(np.int32)[document])

    def within(self, documents: Bools) -> FirstUses:
        """Return those in the marked documents, which must hold all of an author's or none."""
        kept = documents[self.document]
        return replace(
            self, term=self.term[kept], token=self.token[kept], document=self.document[kept], site=self.site[kept]
        )

    @cached_property
    def authors(self) -> sparse.csr_array:
        """Terms by sites: how many authors use the term there."""
        shape = (len(self.term_lengths), len(self.sites))
        return sparse.csr_array((np.ones(len(self.term), np.float32), (self.term, self.site)), shape=shape)

    @cached_property
    def count(self) -> Floats:
        """By term: how many authors use it."""
        return np.asarray(self.authors.sum(axis=1))

    @cached_property
    def concentration(self) -> Floats:
        """By term: how close together its authors are. It is 0 if like any two authors, and 1 if all at one site."""
        authors, share, nearness = self.authors, self.sites.share, np.mean(self.sites.kernels, axis=0)
        expected = share @ nearness @ share
        observed = _mean_nearness(
            authors.indptr.astype(np.int64), authors.indices.astype(np.int32), authors.data, nearness
        )
        return np.asarray(np.clip((observed - expected) / np.maximum(1 - expected, 1e-6), 0, 1))


@kernel
def _mean_nearness(indptr: Ints, site: Ints, authors: Floats, nearness: Floats) -> Floats:
    """Return, for each term, the mean nearness of two different authors who use it."""
    means = np.zeros(len(indptr) - 1)
    for term in range(len(means)):
        total = count = 0.0
        for i in range(indptr[term], indptr[term + 1]):
            row = nearness[site[i]]
            others = 0.0
            for j in range(indptr[term], i):
                others += authors[j] * row[site[j]]
            total += authors[i] * (2 * others + authors[i] - 1)
            count += authors[i]
        means[term] = total / max(count * (count - 1), 1)
    return means
