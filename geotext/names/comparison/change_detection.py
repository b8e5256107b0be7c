"""A permutation test of whether naming changed between two periods, as against who wrote and how much."""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd
from scipy import sparse

from geotext.arrays import Bools, Floats, Ints, shards, to_indptr, weighted_quantile
from geotext.names.detection.claims import CLAIM_THRESHOLD
from geotext.names.mapping.footprints import Footprint
from geotext.names.mapping.gazetteer import Gazetteer
from geotext.names.mapping.places import denominator_weights
from geotext.parallel import map_lazily, map_parts
from geotext.progress import report
from geotext.significance import FALSE_DISCOVERY_RATE, q_values
from geotext.spatial.population import author_weights
from geotext.spatial.space import Space
from geotext.text.indexed import IndexedCorpus

SIDES = ("before", "after")
PERMUTATIONS = 10_000
_PERMUTATIONS_AT_ONCE, _AUTHORS_AT_ONCE = 500, 1_000  # whose coins then fit in the processor's cache
_TOKENS_AT_ONCE = 2_000_000
_AUTHORS_PER_BLOCK = 24
_ABSENT_RATIO = 0.1  # a name is new or gone if its share in one period is at most this times that in the other
_MAX_MOVED_RATIO = 1.5  # a name whose share changed by this factor has grown or shrunk, even if it also shifted


@dataclass(frozen=True, eq=False)
class _NameClaims:
    """One name's claims by document, beside those that its blocks would lead one to expect."""

    observed: Floats  # the document's weighted claim to this name
    total: Floats  # the weight that the document has to give to any name
    block_share: Floats  # observed over total in its block, in both periods together

    @property
    def expected(self) -> Floats:
        return self.total * self.block_share

    def standardised_share(self, period: Bools) -> float:
        """Return the share that a period's rates would give, were the authors placed as in both periods together."""
        expected = self.expected[period].sum()
        if not expected:
            return np.nan
        pooled_share = np.average(self.block_share, weights=self.expected)
        return min(float(pooled_share * self.observed[period].sum() / expected), 1.0)


def detect_changes(gazetteer: Gazetteer, later: Bools, threshold: float) -> pd.DataFrame:
    """Return a row per name with how it changed between two periods, surest change first.

    The map is cut into blocks of up to 24 authors, and each claim is measured against its own block, so more texts in
    one place is no change. The permutation test deals authors to the periods at random, at their own block's odds; an
    author of both periods is swapped or not. One statistic asks whether the share of claims changed, and another
    whether they shifted in any direction. The p-value is twice the smaller of the two, and the q-value is Benjamini
    and Hochberg's.

    Parameters
    ----------
    gazetteer
        The names found in both periods together.
    later
        A mask of the documents that are "after".
    threshold
        The score from which a name is compared.

    Returns
    -------
    `term`; `change` (new, gone, grown, shrunk, moved or none); `share_before`, `claimants_before`,
    `documents_before`, `area_before_km2` and the footprint `before`, on the corpus's plane; the same for `after`;
    `shift_m` between the footprints' centroids; `p_value` and `q_value`.

    Examples
    --------
    >>> import geotext
    >>> from geotext.names.finding import find_gazetteer
    >>> gazetteer = find_gazetteer(geotext.load("example-saltmere"))
    >>> later = (gazetteer.indexed.corpus.documents["time"] >= "2025-01-01").to_numpy()
    >>> table = detect_changes(gazetteer, later, 0.25).set_index("term")
    >>> table.loc[["Gasworks", "Lantern Quarter", "Fenwick"], "change"].tolist()
    ['gone', 'new', 'none']
    """
    indexed, space = gazetteer.indexed, gazetteer.indexed.space
    author_period = pd.factorize(indexed.author_ids * 2 + later)[0]  # an author of both periods counts in each
    weights = author_weights(author_period)
    periods = (~later, later)
    estimators = [replace(gazetteer.estimator, weights=weights * period) for period in periods]
    weights = weights * np.maximum(gazetteer.pools.source_weights, 1e-9)
    any_name = denominator_weights(weights, gazetteer.estimator.claiming)
    block = _kd_blocks(space.xy, weights, gazetteer.pools.settlements.labels)

    rows, statistics = [], []
    for name in gazetteer.names.index[gazetteer.names["score"] >= threshold]:
        documents, claim = gazetteer.claims_of(name)
        support = gazetteer.support_of(name)
        footprints = [estimator.footprint(*support, gazetteer.pools_of(name)) for estimator in estimators]
        if not any(footprints) or not claim.any():
            continue
        observed = np.zeros(len(indexed))
        observed[documents] = claim * weights[documents]
        total = np.maximum(any_name, observed)
        claims = _NameClaims(observed, total, (np.bincount(block, observed) / np.bincount(block, total))[block])
        for values in _test_statistics(claims, documents, space.xy, block, gazetteer.pools.settlements.labels):
            statistics.append(sparse.csr_array(np.bincount(author_period, values)[None]))

        row = {"term": gazetteer.names.at[name, "term"]}
        for side, period, footprint in zip(SIDES, periods, footprints, strict=True):
            claiming = documents[period[documents] & (claim >= CLAIM_THRESHOLD)]
            row[f"share_{side}"] = claims.standardised_share(period)
            row[f"claimants_{side}"] = len(np.unique(author_period[claiming]))
            row[f"documents_{side}"] = int(period[documents].sum())
            row[f"area_{side}_km2"] = space.area_m2(footprint.outer) / 1e6 if footprint else 0.0
            row[side] = footprint.outer if footprint else None
        row["shift_m"] = _shift_m(space, *footprints)
        rows.append(row)
    if not rows:
        return pd.DataFrame(columns=["term", *SIDES]).assign(change="none", p_value=np.nan, q_value=np.nan)

    first = np.unique(author_period, return_index=True)[1]
    growth, p_share, p_shift = _permutation_test(
        sparse.vstack(statistics, format="csr"), indexed.author_ids[first], later[first], block[first]
    )
    table = _classify(pd.DataFrame(rows), growth, p_share, p_shift)
    return table.sort_values(["p_value", "claimants_after"], ascending=[True, False], ignore_index=True)


def _test_statistics(claims: _NameClaims, documents: Ints, xy: Floats, block: Ints, settlement: Ints) -> list[Floats]:
    """Return by document the claims beyond those expected, and the same times its offset east and times that north."""
    offset = np.zeros_like(xy)
    # Offsets are from the name's centre in each settlement, or growth in one of two cities would pass for a move.
    for number in np.unique(settlement[documents[claims.observed[documents] > 0]]):
        here, used = settlement == number, documents[settlement[documents] == number]
        weights = claims.observed[used]
        centre = np.array([weighted_quantile(axis, weights) for axis in xy[used].T])
        own = xy[here] - centre
        # They are capped, so that a few far claims cannot make a move.
        reach_m = 2 * weighted_quantile(np.hypot(*(xy[used] - centre).T), weights, 0.75) + 1
        own *= np.minimum(1, reach_m / (np.hypot(*own.T) + 1e-9))[:, None]
        variance = (claims.expected * (1 - claims.block_share))[here]
        offset[here] = own - np.average(own, axis=0, weights=variance + 1e-12)
    in_claimed_block = np.isin(block, block[claims.observed > 0])
    residual = (claims.observed - claims.expected) * in_claimed_block
    return [residual, residual * offset[:, 0], residual * offset[:, 1]]


def _shift_m(space: Space, before: Footprint | None, after: Footprint | None) -> float:
    """Return the distance between a name's centroids, in the settlement with most claimants that has it both times."""
    earlier = {place.settlement: place for place in before.places} if before else {}
    for place in after.places if after else ():
        if place.settlement in earlier:
            centroids = (np.array(own.outer.centroid.coords) for own in (earlier[place.settlement], place))
            return float(space.distance_m(*centroids)[0])
    return np.nan


def _classify(table: pd.DataFrame, growth: Floats, p_share: Floats, p_shift: Floats) -> pd.DataFrame:
    """Return the table with `change`, `p_value` and `q_value`."""

    p_value = np.minimum(2 * np.minimum(p_share, p_shift), 1)
    table = table.assign(p_value=p_value, q_value=q_values(np.asarray(p_value), len(p_value)))
    before, after = table["share_before"], table["share_after"]
    # The first of these that holds is the change.
    kinds = {
        "none": table["q_value"] > FALSE_DISCOVERY_RATE,
        "new": before <= _ABSENT_RATIO * after,
        "gone": after <= _ABSENT_RATIO * before,
        # Spreading to one side shifts the middle too, but that is growth.
        "moved": (p_shift <= p_share) & (np.maximum(before, after) < _MAX_MOVED_RATIO * np.minimum(before, after)),
        "grown": growth > 0,
    }
    table.insert(1, "change", np.select(list(kinds.values()), list(kinds), "shrunk"))
    return table


def carried_over(indexed: IndexedCorpus, later: Bools) -> float:
    """Return the share of the later period's words that are in sentences which their author had already written."""
    stream = indexed.stream
    bounds = to_indptr(words := indexed.sentence_lengths)
    document = stream.documents_of(bounds[:-1])

    def digests(sentences: slice) -> Ints:
        """Return a hash per sentence, of its words in order."""
        starts, tokens = (
            bounds[:-1][sentences] - bounds[sentences.start],
            slice(*bounds[[sentences.start, sentences.stop]]),
        )
        word = stream.word_of_spelling[stream.spelling[tokens]].astype(np.int64)
        position = np.arange(len(word)) - np.repeat(starts, words[sentences])
        return np.add.reduceat(pd.util.hash_array(word << 24 | position), starts)

    digest = np.concatenate(list(map_lazily(digests, shards(words, _TOKENS_AT_ONCE))))
    digest += pd.util.hash_array(indexed.corpus.author_ids[document])  # the writers, even if positions stand for them
    is_later = later[document]
    is_repeated = is_later & np.isin(digest, digest[~is_later])
    return float(words[is_repeated].sum() / max(int(words[is_later].sum()), 1))


def _kd_blocks(xy: Floats, weights: Floats, settlement: Ints) -> Ints:
    """Return each point's block, from halving its settlement at medians, like a k-d tree, down to few authors."""
    block = np.zeros(len(xy), np.int64)
    to_split = [np.flatnonzero(settlement == number) for number in np.unique(settlement)]
    count = 0
    while to_split:
        rows = to_split.pop()
        along = xy[rows, np.ptp(xy[rows], axis=0).argmax()]
        low = along < weighted_quantile(along, weights[rows])
        if weights[rows].sum() > _AUTHORS_PER_BLOCK and low.any():
            to_split += [rows[low], rows[~low]]
        else:
            block[rows] = count
            count += 1
    return block


def _permutation_test(
    statistics: sparse.csr_array, author: Ints, later: Bools, block: Ints
) -> tuple[Floats, Floats, Floats]:
    """Return by name the z-score of its later claims, the p-value of that, and the p-value of their shift.

    `statistics` has three rows a name and a column for each pair of an author and a period.
    """
    report("Shuffling authors between the two periods")
    in_both = np.bincount(author)[author] == 2
    odds = (np.bincount(block, later & ~in_both) / np.maximum(np.bincount(block, ~in_both), 1))[block]
    chance = np.zeros(author.max() + 1, np.float32)
    chance[author] = np.where(in_both, 0.5, odds)
    # One coin per author: it says which period a lone author is in, or which way round an author of both is.
    sign = np.where(in_both & ~later, -1.0, 1.0)
    by_author = (statistics @ sparse.csr_array((sign, (np.arange(len(author)), author)))).astype(np.float32)
    real = np.zeros(len(chance), np.float32)
    real[author[later]] = 1
    null = _shuffled_sums(by_author, chance)
    values = np.column_stack([by_author @ real, null]) - (by_author @ chance)[:, None]
    z = (values / (values[:, 1:].std(axis=1, keepdims=True) + 1e-9)).reshape(-1, 3, PERMUTATIONS + 1)
    return z[:, 0, 0], _p_values(z[:, 0] ** 2), _p_values(z[:, 1] ** 2 + z[:, 2] ** 2)


def _shuffled_sums(by_author: sparse.csr_array, chance: Floats) -> Floats:
    """Return a column per permutation: each row's sum over the authors whose coin, at their `chance`, came up."""
    columns = by_author.tocsc()
    runs = [slice(first, first + _AUTHORS_AT_ONCE) for first in range(0, len(chance), _AUTHORS_AT_ONCE)]
    blocks = [(columns[:, run].tocsr(), chance[run, None]) for run in runs]

    def of_batch(done: int) -> Floats:
        # Each batch takes up one sequence of random numbers where the last left off. A draw makes two coins.
        random = np.random.Generator(np.random.PCG64(0).advance(done * len(chance) // 2))
        sums = np.zeros((by_author.shape[0], _PERMUTATIONS_AT_ONCE), np.float32)
        for block, odds in blocks:
            sums += block @ (random.random((len(odds), _PERMUTATIONS_AT_ONCE), np.float32) < odds).astype(np.float32)
        return sums

    return np.hstack(map_parts(of_batch, range(0, PERMUTATIONS, _PERMUTATIONS_AT_ONCE)))


def _p_values(statistic: Floats) -> Floats:
    """Return for each row the share of its values that reach the first, which is the observed one."""
    return np.asarray((statistic >= statistic[:, :1] * (1 - 1e-6)).mean(axis=1))
