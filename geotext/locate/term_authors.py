"""Where each term's authors are, and how close together."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy import sparse

from geotext.arrays import Bools, Floats, Ints, kernel, rows_of, shards, to_indptr, values_of
from geotext.locate.candidate_sites import CandidateSites
from geotext.parallel import map_parts

_PAIRS_AT_ONCE = 5e7


@dataclass(frozen=True, eq=False)
class TermAuthors:
    """`by_site` is a matrix of terms by sites: how many authors first use the term there."""

    sites: CandidateSites
    by_site: sparse.csr_array

    @classmethod
    def of(cls, sites: CandidateSites, terms: int, term: Ints, site: Ints) -> TermAuthors:
        """Return the counts of some first uses, which are sorted by term."""
        indptr = to_indptr(np.bincount(term, minlength=terms)).astype(np.int32)
        by_site = sparse.csr_array((np.ones(len(term), np.float32), site.astype(np.int32), indptr), (terms, len(sites)))
        by_site.sum_duplicates()
        return cls(sites, by_site)

    @cached_property
    def count(self) -> Floats:
        """By term: how many authors use it."""
        return np.asarray(self.by_site.sum(axis=1))

    @cached_property
    def concentration(self) -> Floats:
        """By term: how close together its authors are. It is 0 if like any two authors, and 1 if all at one site."""
        share, nearness = self.sites.share, np.mean(self.sites.kernels, axis=0)
        expected = share @ nearness @ share
        observed = mean_nearness(self.by_site, nearness)
        return np.asarray(np.clip((observed - expected) / np.maximum(1 - expected, 1e-6), 0, 1))


def mean_nearness(by_site: sparse.csr_array, nearness: Floats) -> Floats:
    """Return, for each term, the mean nearness of two different authors who use it, given that of each two sites."""

    def of_some(rows: slice) -> Floats:
        return _mean_nearness(*rows_of(by_site, rows), values_of(by_site, rows), nearness)

    return np.concatenate(map_parts(of_some, shards(np.diff(by_site.indptr).astype(float) ** 2, _PAIRS_AT_ONCE)))


@kernel
def is_first_use(term: Ints, author: Ints) -> Bools:
    """Return a mask of each author's first use of each term, given uses that are sorted by term."""
    is_first = np.empty(len(term), np.bool_)
    last_term = np.full(author.max() + 1 if len(author) else 0, -1, np.int32)
    for use in range(len(term)):
        is_first[use] = last_term[author[use]] != term[use]
        last_term[author[use]] = term[use]
    return is_first


@kernel
def _mean_nearness(indptr: Ints, site: Ints, authors: Floats, nearness: Floats) -> Floats:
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
