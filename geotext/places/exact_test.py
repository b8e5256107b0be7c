"""Tests whether each area's authors use each term more or less than the other authors of their strata."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy import sparse

from geotext.arrays import Floats, Ints, kernel
from geotext.parallel import map_parts
from geotext.places.strata import AuthorRows

MIN_EXPECTED = 5.0  # authors, below which nothing can be said to be rare in an area
_SCREEN_Z = 2.0  # a smaller difference cannot be a discovery, so it is not worked out exactly
_AREAS_AT_ONCE = 8
_COLUMNS = ["row", "column", "authors", "authors_elsewhere", "total_elsewhere", "share_expected", "p_value"]


@dataclass(frozen=True, eq=False)
class TermTests:
    """The number of `tests` that were made, and a `table` of those that come anywhere near being significant.

    Its `row` is the area's and its `column` the term's. `authors` use it there, and `authors_elsewhere` of the
    `total_elsewhere` who have no text there. `share_expected` is the share among those, weighted to the area's strata.
    """

    table: pd.DataFrame
    tests: int


def compare_use(inside: AuthorRows, offsets: Ints, areas: Ints, everyone: AuthorRows, strata: int) -> TermTests:
    """Return one-sided p-values by the exact Cochran-Mantel-Haenszel test, which is Fisher's test within strata.

    The normal approximation would not do: most terms are expected less than once in an area, and there it finds
    discoveries in noise.

    Parameters
    ----------
    inside, offsets
        The authors of area a are the rows from `offsets[a]` to `offsets[a + 1]`.
    areas
        The areas to test.
    everyone
        The authors to compare them with. Those who are in the area are left out.
    strata
        How many strata there are.
    """
    count = len(everyone.author)
    grouping = sparse.csr_array((np.ones(count, np.int32), (everyone.stratum, np.arange(count))), (strata, count))
    totals = (grouping @ everyone.terms).tocsr()
    sizes = np.bincount(everyone.stratum, minlength=strata)
    row_of_author = np.full(max(everyone.author.max(initial=0), inside.author.max(initial=0)) + 1, -1)
    row_of_author[everyone.author] = np.arange(count)
    overall = np.asarray(totals.sum(axis=0), np.int64)
    log_factorial = np.append(0, np.cumsum(np.log(np.arange(1, count + len(inside.author) + 1))))

    def run(area: int) -> tuple[Floats, int]:
        rows = np.arange(offsets[area], offsets[area + 1])
        left_out = row_of_author[inside.author[rows]]
        left_out = left_out[left_out >= 0]
        present, place = np.unique(inside.stratum[rows], return_inverse=True)
        slot = np.full(strata, len(present))  # the other strata are pooled in a last row
        slot[present] = np.arange(len(present))
        shape = (len(present) + 1, totals.shape[1])
        here = _sum_rows(inside.terms.indptr, inside.terms.indices, rows, place, *shape)
        gone = _sum_rows(
            everyone.terms.indptr, everyone.terms.indices, left_out, slot[everyone.stratum[left_out]], *shape
        )
        others = sizes[present] - np.bincount(everyone.stratum[left_out], minlength=strata)[present]
        there = totals[present].toarray() - gone[:-1]
        found, tests = _test(here[:-1], np.bincount(place), there, others, log_factorial)
        term = found[:, 0].astype(int)
        elsewhere = overall[term] - gone[:, term].sum(axis=0)
        table = np.broadcast_arrays(area, term, found[:, 1], elsewhere, count - len(left_out), *found[:, 2:].T)
        return np.column_stack(table), tests

    batches = [areas[first : first + _AREAS_AT_ONCE] for first in range(0, max(len(areas), 1), _AREAS_AT_ONCE)]
    results = [result for batch in map_parts(lambda batch: list(map(run, batch)), batches) for result in batch]
    table = pd.DataFrame(np.vstack([np.empty((0, len(_COLUMNS))), *(found for found, _ in results)]), columns=_COLUMNS)
    return TermTests(table.astype(dict.fromkeys(_COLUMNS[:5], int)), sum(tests for _, tests in results))


@kernel
def _sum_rows(indptr: Ints, indices: Ints, rows: Ints, group: Ints, groups: int, columns: int) -> Ints:
    """Return the sums, by group, of some rows of a sparse matrix of ones."""
    sums = np.zeros((groups, columns), np.int32)
    for i, row in enumerate(rows):
        for column in indices[indptr[row] : indptr[row + 1]]:
            sums[group[i], column] += 1
    return sums


@kernel
def _test(here: Ints, size: Ints, there: Ints, others: Ints, log_factorial: Floats) -> tuple[Floats, int]:
    """Return rows of term, authors, expected share and p-value, and the number of tests. Arguments go by stratum."""
    terms = here.shape[1]
    used, mean, variance, expected = np.zeros(terms), np.zeros(terms), np.zeros(terms), np.zeros(terms)
    compared = 0
    for stratum in range(len(size)):
        n, m = size[stratum], others[stratum]
        compared += n if m else 0
        spread = n * m / max(n + m - 1, 1)
        for term in range(terms):
            share = (here[stratum, term] + there[stratum, term]) / (n + m)
            used[term] += here[stratum, term]
            mean[term] += n * share
            variance[term] += spread * share * (1 - share)
            expected[term] += n * there[stratum, term] / max(m, 1)
    found = np.empty((terms, 4))
    count = tests = 0
    for term in range(terms):
        if variance[term] <= 0:
            continue
        may_be_rare = mean[term] >= MIN_EXPECTED
        tests += 1 + may_be_rare
        z = (used[term] - mean[term]) / np.sqrt(variance[term])
        if (z > _SCREEN_Z and used[term] >= 3) or (z < -_SCREEN_Z and may_be_rare):
            p = _tail(here[:, term], size, there[:, term], others, z > 0, log_factorial)
            found[count] = float(term), used[term], expected[term] / compared, p
            count += 1
    return found[:count], tests


@kernel
def _tail(here: Ints, size: Ints, there: Ints, others: Ints, upper: bool, log_factorial: Floats) -> float:
    """Return the chance of so many uses or more (or fewer), from the sum of each stratum's hypergeometric count."""
    observed = int(here.sum())
    # The last cell holds every count above the observed one.
    chances = np.zeros(observed + 2)
    chances[0] = 1.0
    top = 0
    for stratum in range(len(size)):
        n, total, users = size[stratum], size[stratum] + others[stratum], here[stratum] + there[stratum]
        if users == 0:
            continue
        scale = log_factorial[users] + log_factorial[total - users] - log_factorial[total]
        scale += log_factorial[n] + log_factorial[total - n]
        summed = np.zeros(len(chances))
        for k in range(max(0, n + users - total), min(n, users) + 1):
            ways = log_factorial[k] + log_factorial[users - k] + log_factorial[n - k]
            chance = np.exp(scale - ways - log_factorial[total - users - n + k])
            if chance > 0:
                for before in range(top + 1):
                    summed[min(before + k, observed + 1)] += chance * chances[before]
        chances = summed
        top = min(top + int(min(n, users)), observed + 1)
    return min(1.0, chances[observed:].sum() if upper else chances[:-1].sum())
