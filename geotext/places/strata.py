"""Sorts authors into strata, so that an area's are compared only with others who write as they do."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy import sparse

from geotext.arrays import Ints, row_ids
from geotext.places.columns import as_categories
from geotext.places.usage import TermUsage

_LENGTH_QUANTILES = (0.2, 0.4, 0.6, 0.8, 0.95)


@dataclass(frozen=True, eq=False)
class AuthorRows:
    """Some authors, each by some of their documents: the `author`'s number, the `terms` used, and the `stratum`."""

    author: Ints
    terms: sparse.csr_array
    stratum: Ints


class Strata:
    """The strata of a corpus's authors: by their languages, by how many terms they use, and by any column held.

    `everyone` has a row for each author by all of their documents.
    """

    def __init__(self, usage: TermUsage, hold: str | None = None) -> None:
        indexed = usage.tagged.indexed
        self.usage = usage
        held = np.zeros(len(indexed), int) if hold is None else as_categories(indexed.corpus.column(hold), hold)
        self._held_bits = np.int64(1) << held.astype(np.int64)
        self._edges: Ints | None = None
        self._known = pd.Index([], np.uint64)
        self.everyone = self.rows(usage.tagged.author_ids, np.arange(len(indexed)))

    def __len__(self) -> int:
        """The number of strata. The last is for rows that are like no whole author."""
        return len(self._known) + 1

    def rows(self, row: Ints, documents: Ints) -> AuthorRows:
        """Return rows of authors, where `documents[i]` belongs to `row[i]`. Rows are numbered from 0 with no gap."""
        tagged = self.usage.tagged
        shape = (int(row.max(initial=-1)) + 1, len(tagged.indexed))
        grouping = sparse.csr_array((np.ones(len(row), bool), (row, documents)), shape)
        terms = grouping @ self.usage.matrix
        own, starts, lengths = grouping.indices, grouping.indptr[:-1], np.diff(terms.indptr)
        is_first = self._edges is None
        if self._edges is None:
            self._edges = np.unique(np.quantile(lengths, _LENGTH_QUANTILES, method="lower"))
        traits = {
            "languages": np.bitwise_or.reduceat(tagged.languages.of_document[own], starts),
            "held": np.bitwise_or.reduceat(self._held_bits[own], starts),
            "length": np.searchsorted(self._edges, lengths),
        }
        hashes = pd.util.hash_pandas_object(pd.DataFrame(traits), index=False)
        if is_first:
            self._known = pd.Index(np.unique(hashes))
        return AuthorRows(tagged.author_ids[own[starts]], terms, self._known.get_indexer(hashes) % len(self))

    def within(self, members: sparse.csr_array) -> tuple[AuthorRows, Ints]:
        """Return a row for each author in each area, by their documents there, and the offset of each area's rows."""
        area, authors = row_ids(members.indptr).astype(np.int64), len(self.everyone.author)
        pairs, row = np.unique(area * authors + self.usage.tagged.author_ids[members.indices], return_inverse=True)
        return self.rows(row, members.indices), np.searchsorted(pairs // authors, np.arange(members.shape[0] + 1))
