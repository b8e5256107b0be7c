"""Tests words against the corpus itself with its dates shuffled, in which no word has any pattern in time.

Each test allows for how the corpus's dates are distributed, and for where and how often the word is used.
"""

import numpy as np
from scipy import special

from geotext.arrays import Floats, Ints, kernel
from geotext.temporal.spread import CorpusSpread, ThinnedUses

_NEAR = 1 / 8  # of the usual distance between authors, at which two uses are half as near as at one spot
_LAGS = 3
_SHUFFLES, _SHUFFLED_USES = (30, 300), 60_000  # the fewest and the most shuffles, and the uses in them all
_EXTRA_SKEW = 0.25  # since the skew is itself estimated from the shuffles
_PARTNERS = 24


def change_p_values(corpus_spread: CorpusSpread, uses: ThinnedUses, words: Ints) -> tuple[Floats, Floats]:
    """Return, for some words, the p-values that the place has nothing to do with the date, and that the use has not.

    The first is Mantel's test of how near each use is to the next few, with a Pearson type III tail fitted to the
    shuffles, as Mielke proposed. The second is Kuiper's test of the word's dates against the corpus's.
    """
    points, near_m = corpus_spread.timeline.points, _NEAR * corpus_spread.usual_m + 1
    by_place, by_use = np.ones((2, len(words)))
    for row, word in enumerate(words):
        own = uses.documents[uses.indptr[word] : uses.indptr[word + 1]]
        observed, *shuffled = _nearness_in_time(
            points[own] / near_m, int(np.clip(_SHUFFLED_USES // len(own), *_SHUFFLES))
        )
        if (deviation := np.std(shuffled)) > 1e-9:
            skew = max(np.mean(((shuffled - np.mean(shuffled)) / deviation) ** 3), 0) + _EXTRA_SKEW
            shape, z = 4 / skew**2, (observed - np.mean(shuffled)) / deviation
            by_place[row] = special.gammaincc(shape, max(shape + z * np.sqrt(shape), 0))
        by_use[row] = _kuiper_p_value(corpus_spread.timeline.share_before[own])
    return by_place, by_use


def cycle_p_values(corpus_spread: CorpusSpread, uses: ThinnedUses, words: Ints, omega: Floats) -> Floats:
    """Return, for some words, the p-value that their local uses do not keep to one phase of a cycle.

    It is Rayleigh's test against the phases of the corpus's own dates, with each use weighed by its nearness to the
    others. The cycle that gives most counts only as much as the next, so that one event is not enough. `omega` is by
    the step, and since it was searched for, the p-value allows for every frequency.
    """
    timeline = corpus_spread.timeline
    steps, near_m = timeline.days / timeline.step_days, _NEAR * corpus_spread.usual_m + 1
    sample = timeline.sample_days / timeline.step_days
    p_values = np.ones(len(words))
    for row, (word, own_omega) in enumerate(zip(words, omega, strict=True)):
        own = uses.documents[uses.indptr[word] : uses.indptr[word + 1]]
        usual = np.array([np.cos(own_omega * sample), np.sin(own_omega * sample)])
        precision = np.linalg.pinv(np.cov(usual))
        phases = np.column_stack([np.cos(own_omega * steps[own]), np.sin(own_omega * steps[own])]) - usual.mean(axis=1)
        nearness = _nearness_to_others(timeline.points[own] / near_m)
        powers = []
        # The local uses may be more in season, or only a greater share of the word's.
        for weights in (nearness, nearness - nearness.mean()):
            pulls = weights[:, None] * phases
            total = pulls.sum(axis=0)
            turn = np.round((own_omega * steps[own] - np.arctan2(total[1], total[0])) / (2 * np.pi)).astype(int) + 1
            by_turn = np.bincount(turn, pulls @ total, 2)
            second, first = np.maximum(np.sort(by_turn)[-2:], 1e-12)
            capped = np.where(turn == by_turn.argmax(), second / first, 1) * weights
            total = capped @ phases
            powers.append(total @ precision @ total / 2 / max(capped @ capped, 1e-12))
        p_values[row] = -np.expm1(-timeline.windows * np.exp(-max(powers)))
    return p_values


def _kuiper_p_value(uniform: Floats) -> float:
    """Return the chance of sorted values from 0 to 1 being so bunched, by Stephens's approximation."""
    root = np.sqrt(len(uniform))
    gaps = np.arange(len(uniform)) / len(uniform) - uniform
    statistic = (np.ptp(gaps) + 1 / len(uniform)) * (root + 0.155 + 0.24 / root)
    return 1.0 if statistic < 1 else float(min(1, 2 * (4 * statistic**2 - 1) * np.exp(-2 * statistic**2)))


@kernel
def _nearness(points: Floats, a: int, b: int) -> float:
    squared = (
        (points[a, 0] - points[b, 0]) ** 2 + (points[a, 1] - points[b, 1]) ** 2 + (points[a, 2] - points[b, 2]) ** 2
    )
    return float(1 / (1 + np.sqrt(squared)))


@kernel
def _nearness_in_time(points: Floats, shuffles: int) -> Floats:
    """Return the summed nearness of each point to the next few, in their order and then in each of some shuffles."""
    order, sums = np.arange(len(points)), np.zeros(shuffles + 1)
    state = np.uint64(len(points))
    for turn in range(len(sums)):
        for i in range(len(order)):
            for j in range(i + 1, min(i + 1 + _LAGS, len(order))):
                sums[turn] += _nearness(points, order[i], order[j])
        for i in range(len(order) - 1, 0, -1):
            # A generator of its own, so that threads and shards change nothing.
            state = state * np.uint64(6364136223846793005) + np.uint64(1442695040888963407)
            other = np.int64((state >> np.uint64(32)) * np.uint64(i + 1) >> np.uint64(32))
            order[i], order[other] = order[other], order[i]
    return sums


@kernel
def _nearness_to_others(points: Floats) -> Floats:
    """Return each point's mean nearness to some of the others, from all through their order."""
    count = len(points)
    partners = max(min(_PARTNERS, count - 1), 1)
    means = np.zeros(count)
    for i in range(count):
        for k in range(partners):
            offset = 1 + int((k * 0.6180339887 + 0.5) % 1 * (count - 1))
            means[i] += _nearness(points, i, (i + offset) % count) / partners
    return means
