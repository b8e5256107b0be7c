"""Whether naming changed between two periods, as against who and how much was advertised."""

from dataclasses import replace

import numpy as np
import pandas as pd
from scipy import sparse

from geotext.arrays import Bools, Floats, Ints, weighted_quantile
from geotext.names.mapping.gazetteer import Gazetteer
from geotext.progress import report
from geotext.spatial.locality import author_weights
from geotext.text.indexed import IndexedCorpus

SIDES = ("before", "after")
SHUFFLES = 10_000
FALSE_DISCOVERY_RATE = 0.05
_AUTHORS_PER_BLOCK = 24
_ALL_BUT_ABSENT = 0.1
_MARKEDLY = 1.5


def detect_changes(gazetteer: Gazetteer, later: Bools, threshold: float) -> pd.DataFrame:
    """A row per name of a gazetteer that was made from both periods together, surest change first.

    Each claim is measured against the block that it comes from, so more texts in one place is no change. The null
    deals authors to the periods at random, at their own block's odds; an author of both periods is swapped or not.
    One statistic asks whether the share of claims changed, and another whether they shifted in any direction.
    """
    indexed, space = gazetteer.indexed, gazetteer.indexed.space
    unit = pd.factorize(indexed.author_ids * 2 + later)[0]
    weights = author_weights(unit)
    periods = [replace(gazetteer.estimator, weights=weights * (later == side)) for side in (False, True)]
    say, block = periods[0].say + periods[1].say, _blocks(space.xy, weights)
    rows, statistics = [], []
    for name in gazetteer.names.index[gazetteer.names["score"] >= threshold]:
        documents, claim = gazetteer.claims_of(name)
        support = gazetteer.support_of(name)
        prints = [estimator.footprint(*support) for estimator in periods]
        if not any(prints) or not claim.any():
            continue
        own = np.zeros(len(unit))
        own[documents] = claim * weights[documents]
        total = np.maximum(say, own)
        expected = (np.bincount(block, own) / np.bincount(block, total))[block]
        local = np.isin(block, block[own > 0])
        centre = np.array([weighted_quantile(axis, own[documents]) for axis in space.xy[documents].T])
        offset = space.xy - centre
        reach = 2 * weighted_quantile(np.hypot(*offset[documents].T), own[documents], 0.75) + 1
        offset *= np.minimum(1, reach / (np.hypot(*offset.T) + 1e-9))[:, None]
        offset -= np.average(offset, axis=0, weights=total * expected * (1 - expected) + 1e-12)
        residual = (own - total * expected) * local
        statistics += [sparse.csr_array(np.bincount(unit, residual * by)[None]) for by in (1, *offset.T)]
        row = {"term": gazetteer.names.at[name, "term"]}
        for side, when in ((False, "before"), (True, "after")):
            period, footprint = later == side, prints[side]
            # The share that this period's rates would give, were the authors placed as in both periods together.
            observed, due = own[period].sum(), (total * expected)[period].sum()
            row[f"share_{when}"] = (
                min(np.average(expected, weights=total * expected) * observed / due, 1) if due else np.nan
            )
            row[f"claimants_{when}"] = len(np.unique(unit[documents[period[documents] & (claim >= 0.5)]]))
            row[f"documents_{when}"] = int(period[documents].sum())
            row[f"area_{when}_km2"] = space.area_m2(footprint.outer) / 1e6 if footprint else 0.0
            row[when] = footprint.outer if footprint else None
        middles = [np.array(footprint.outer.centroid.coords) for footprint in prints if footprint]
        rows.append(row | {"shift_m": space.distance_m(*middles)[0] if len(middles) == 2 else np.nan})
    table = pd.DataFrame(rows, columns=list(rows[0]) if rows else ["term", "before", "after"])
    if not rows:
        return table.assign(change="none", p_value=np.nan, q_value=np.nan)
    first = np.unique(unit, return_index=True)[1]
    growth, p_share, p_shift = _shuffle(
        sparse.vstack(statistics, format="csr"), indexed.author_ids[first], later[first], block[first]
    )
    from scipy.stats import false_discovery_control  # slow to import, and only needed here

    table["p_value"] = np.minimum(2 * np.minimum(p_share, p_shift), 1)
    table["q_value"] = false_discovery_control(table["p_value"])
    before, after = table["share_before"], table["share_after"]
    kinds = {
        "none": table["q_value"] > FALSE_DISCOVERY_RATE,
        "new": before <= _ALL_BUT_ABSENT * after,
        "gone": after <= _ALL_BUT_ABSENT * before,
        # Spreading to one side shifts the middle too, but that is growth.
        "moved": (p_shift <= p_share) & (np.maximum(before, after) < _MARKEDLY * np.minimum(before, after)),
        "grown": growth > 0,
    }
    table.insert(1, "change", np.select(list(kinds.values()), list(kinds), "shrunk"))
    return table.sort_values(["p_value", "claimants_after"], ascending=[True, False], ignore_index=True)


def carried_over(indexed: IndexedCorpus, later: Bools) -> float:
    """The share of the later period's words that are in sentences which their author had already written."""
    stream = indexed.stream
    starts = np.flatnonzero(np.diff(indexed.sentence, prepend=-1))
    place = np.arange(len(stream)) - starts[indexed.sentence]
    digest = np.add.reduceat(pd.util.hash_array(stream.word.astype(np.int64) << 24 | place), starts)
    document = stream.document[starts]
    digest += pd.util.hash_array(indexed.author_ids[document])
    is_later, words = later[document], np.diff(starts, append=len(stream))
    return float((words * is_later * np.isin(digest, digest[~is_later])).sum() / max(words[is_later].sum(), 1))


def _blocks(xy: Floats, weights: Floats) -> Ints:
    """Halves the map again and again, until each block has few authors."""
    block, waiting, count = np.zeros(len(xy), np.int64), [np.arange(len(xy))], 0
    while waiting:
        rows = waiting.pop()
        along = xy[rows, np.ptp(xy[rows], axis=0).argmax()]
        low = along < weighted_quantile(along, weights[rows])
        if weights[rows].sum() > _AUTHORS_PER_BLOCK and low.any():
            waiting += [rows[low], rows[~low]]
        else:
            block[rows], count = count, count + 1
    return block


def _shuffle(statistics: sparse.csr_array, author: Ints, later: Bools, block: Ints) -> tuple[Floats, Floats, Floats]:
    """Per name: the excess of claims in the later period, its p-value, and that of their shift.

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
    random, batch = np.random.default_rng(0), 500
    null = []
    for done in range(0, SHUFFLES, batch):
        report(done=done / SHUFFLES)
        null.append(by_author @ (random.random((len(chance), batch), np.float32) < chance[:, None]).astype(np.float32))
    values = np.column_stack([by_author @ real, *null]) - (by_author @ chance)[:, None]
    z = (values / (values[:, 1:].std(axis=1, keepdims=True) + 1e-9)).reshape(-1, 3, SHUFFLES + 1)
    share, shift = z[:, 0] ** 2, z[:, 1] ** 2 + z[:, 2] ** 2
    p_share, p_shift = ((size >= size[:, :1] * (1 - 1e-6)).mean(axis=1) for size in (share, shift))
    return z[:, 0, 0], p_share, p_shift
