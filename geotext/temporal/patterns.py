"""The default method: each word's series, its sinusoids, and its pattern."""

from dataclasses import dataclass
from functools import partial

import numpy as np
import pandas as pd
from scipy import sparse

from geotext.arrays import Bools, Floats, Ints, kernel
from geotext.parallel import distribute, shards
from geotext.temporal import periodicity, sinusoids, spread
from geotext.temporal.periodicity import SIGNIFICANCE, Cycles
from geotext.temporal.spread import CorpusSpread, ThinnedUses, level_of, summed_level
from geotext.temporal.timeline import STEPS_PER_WINDOW

MIN_AUTHORS = 20
_LOCAL = float(np.log(0.62))  # a word is local where its authors are under this share of the usual distance apart
_SURE = 5.0  # deviations of chance that a spell must reach, since every window of every word is a chance
_SPARK = 40
_SHARD_USES = 4_000_000
_EVIDENCE = ["local_share", "inside", "outside", "time_outside", "near", "apart", "extent", "peak", "overall"]


@dataclass(frozen=True, eq=False)
class WordPatterns:
    """A row per word in `table`, and by word and window its distance, its number of uses and the fitted distance."""

    table: pd.DataFrame
    distance_m: Floats
    count: Floats
    fitted_m: Floats


def pattern_table(corpus_spread: CorpusSpread, members: sparse.csr_array) -> pd.DataFrame:
    """For each row of `members`, as `Timeline.in_time_order` gives it. `spark` is a coarse copy of the series."""
    parts = shards(np.diff(members.indptr) + 10 * corpus_spread.timeline.windows, _SHARD_USES)
    return pd.concat(
        distribute(partial(_shard, corpus_spread), parts, lambda rows: (members[rows],)), ignore_index=True
    )


def _shard(corpus_spread: CorpusSpread, members: sparse.csr_array) -> pd.DataFrame:
    found = find_patterns(corpus_spread, members)
    return found.table.assign(spark=list(sparks(found.distance_m, found.count)))


def sparks(distance_m: Floats, count: Floats) -> Floats:
    """Each series in a few dozen values. A gap repeats the value before it."""
    starts = np.unique(np.arange(_SPARK) * count.shape[1] // _SPARK)
    totals, weights = (np.add.reduceat(part, starts, axis=1) for part in (np.nan_to_num(distance_m) * count, count))
    coarse = pd.DataFrame(totals / np.where(weights > 0, weights, np.nan))
    return np.asarray(coarse.ffill(axis=1).bfill(axis=1), np.float32)


def find_patterns(corpus_spread: CorpusSpread, members: sparse.csr_array) -> WordPatterns:
    timeline = corpus_spread.timeline
    uses = ThinnedUses.of(timeline, members)
    level, count = spread.series(corpus_spread, uses)
    distance_m, weights = corpus_spread.metres(level), count / (count + 10)
    # A window blurs any period under two of its lengths, and a longer one than this would not be seen to repeat.
    highest = np.pi / STEPS_PER_WINDOW
    omega_bounds = (min(1.7 * 2 * np.pi / timeline.windows, highest / 2), highest)
    cycles = periodicity.find(distance_m, weights, omega_bounds)
    evidence = pd.DataFrame(
        _weigh(
            uses.indptr,
            uses.documents,
            timeline.points,
            timeline.step,
            level,
            count,
            corpus_spread.level,
            corpus_spread.author_ids,
            corpus_spread.noise,
            spread.softening_m(timeline),
        ),
        columns=_EVIDENCE,
    )

    # A word that is heard only in its season has no series outside it. Its cycle is in how often it is used.
    local = np.flatnonzero(evidence["local_share"] > 0.5)
    season_omega, season_p = np.zeros(len(level)), np.ones(len(level))
    if len(local):
        season_omega[local], season_p[local] = _seasons(count[local], corpus_spread.author_ids, omega_bounds)

    by_spread = _recurs(corpus_spread, cycles, level, count)
    pattern = _patterns(corpus_spread, evidence, by_spread | (season_p < SIGNIFICANCE))
    by_use = (pattern == "recurring") & ~by_spread
    if by_use.any():
        omega = np.where(by_use, season_omega, cycles.waves[0].omega)
        main = sinusoids.fit_at(distance_m, weights, periodicity.c_bounds(distance_m, weights), omega)
        for wave in cycles.waves[1:]:
            wave.amplitude[by_use] = 0
        cycles = Cycles([main, *cycles.waves[1:]], np.where(by_use, season_p, cycles.p_value))

    main = cycles.waves[0]
    periods = [
        np.where(w.amplitude > 0, 2 * np.pi * timeline.step_days / np.maximum(w.omega, 1e-9), np.nan)
        for w in cycles.waves
    ]
    periods += [np.full(len(level), np.nan)] * periodicity.MOST_SINUSOIDS
    result = {
        "pattern": pattern,
        "c_m": main.c,
        "amplitude_m": main.amplitude,
        "period_days": 2 * np.pi * timeline.step_days / main.omega,
        # The fit counts windows from the middle of the first; the table counts days from the timeline's start.
        "phase": (main.phase - main.omega * STEPS_PER_WINDOW / 2) % (2 * np.pi),
        "p_value": cycles.p_value,
        "authors": uses.authors,
        "second_period_days": periods[1],
        "third_period_days": periods[2],
        "only_in_season": by_use,
        "most_local_on": timeline.dates(timeline.middles_days[evidence["peak"].to_numpy(int)]),
    }
    return WordPatterns(pd.DataFrame(result), distance_m, count, np.maximum(cycles.curve(timeline.windows), 0))


def _seasons(count: Floats, author_ids: Floats, omega_bounds: tuple[float, float]) -> tuple[Floats, Floats]:
    """The cycle in each word's share of the corpus, with a p-value of 1 unless it falls silent out of season."""
    share, weights = (
        count / np.maximum(author_ids, 1),
        np.tile(author_ids / (author_ids + np.median(author_ids) + 1), (len(count), 1)),
    )
    cycles = periodicity.find(np.sqrt(share), weights, omega_bounds, most=1)
    wave = cycles.waves[0]
    off = wave.wave(len(author_ids)) < -0.5 * wave.amplitude[:, None]
    quiet = (count * off).sum(axis=1) / np.maximum(off @ author_ids, 1) < 0.15 * count.sum(axis=1) / author_ids.sum()
    returns = _returns(count, author_ids, wave.omega, wave.phase + np.pi)
    return wave.omega, np.where(quiet & returns, cycles.p_value, 1.0)


def _recurs(corpus_spread: CorpusSpread, cycles: Cycles, level: Floats, count: Floats) -> Bools:
    """A cycle counts if it is significant, if the word is local at its troughs, and if it is so time after time."""
    main, usual_m = cycles.waves[0], corpus_spread.usual_m
    height = np.sin(main.omega[:, None] * np.arange(level.shape[1]) + main.phase[:, None])
    low, high = count * (height < -0.8), count * (height > 0)
    trough, crest = (
        (np.nan_to_num(level) * part).sum(axis=1) / np.maximum(part.sum(axis=1), 1) for part in (low, high)
    )
    trough_m, crest_m = corpus_spread.metres(trough), corpus_spread.metres(crest)
    swings = (trough_m < 0.75 * usual_m) & (crest_m > 1.3 * trough_m) & (crest_m - trough_m > 0.12 * usual_m)
    sure = (crest - trough) * np.sqrt(low.sum(axis=1) / STEPS_PER_WINDOW) > _SURE * corpus_spread.noise
    returns = _returns(
        count * (level < (trough + crest)[:, None] / 2), corpus_spread.author_ids, main.omega, main.phase
    )
    return np.asarray((cycles.p_value < SIGNIFICANCE) & swings & sure & returns)


def _patterns(corpus_spread: CorpusSpread, evidence: pd.DataFrame, recurring: Bools) -> np.ndarray:
    near_m, apart_m = (corpus_spread.metres(evidence[name].to_numpy()) for name in ("near", "apart"))
    share = evidence["local_share"]
    # Any common word has a local week now and then, such as when one street reports one mishap.
    moving = (
        (share > 0.35)
        & (evidence["apart"] - evidence["near"] > np.log(1.8))
        & (apart_m - near_m > 0.12 * corpus_spread.usual_m)
    )
    stands_out = evidence["inside"] < 2 * evidence["outside"].fillna(0) + _LOCAL
    brief = (evidence["extent"] < 0.25) & ((share > 0.5) | ((share > 0.015) & stands_out))
    passing = (share > 0.15) & (evidence["outside"] > evidence["inside"] / 3) & (evidence["time_outside"] > 0.3)
    return np.select(
        [moving, brief, recurring, passing, evidence["overall"] < _LOCAL],
        ["moving", "transient", "recurring", "transient", "permanent"],
        "widespread",
    )


@kernel
def _returns(count: Floats, author_ids: Floats, omega: Floats, phase: Floats) -> Bools:
    """Whether the counted uses come back in most of the sinusoid's troughs that the corpus covers, and in two."""
    returns = np.zeros(len(count), np.bool_)
    for word in range(len(count)):
        turns = (omega[word] * np.arange(len(author_ids)) + phase[word]) / (2 * np.pi) + 2
        uses, everyone = np.zeros(int(turns[-1]) + 1), np.zeros(int(turns[-1]) + 1)
        for window in np.flatnonzero(turns % 1 > 0.5):
            uses[int(turns[window])] += count[word, window]
            everyone[int(turns[window])] += author_ids[window]
        covered = everyone > 0.2 * everyone.sum() / np.count_nonzero(everyone)
        met = np.count_nonzero(covered & (uses > 0.25 * everyone * uses.sum() / everyone.sum()))
        returns[word] = met >= max(2, 0.7 * covered.sum())
    return returns


@kernel
def _weigh(
    indptr: Ints,
    documents: Ints,
    points: Floats,
    step: Ints,
    level: Floats,
    count: Floats,
    corpus_level: Floats,
    author_ids: Floats,
    noise: float,
    softening_m: float,
) -> Floats:
    """The columns of `_EVIDENCE`. All levels are relative to the corpus's.

    A spell is a run of local windows that chance would not give. `inside` and `outside` are the levels in and out
    of spells. Among the uses in spells, `near` is the level of those close in time and `apart` of those far apart,
    and `extent` the least share of the corpus's time that holds four in five. `overall` takes no notice of time.
    """
    evidence, windows = np.zeros((len(level), 9)), level.shape[1]
    elapsed = np.cumsum(author_ids) / author_ids.sum()
    for word in range(len(level)):
        own = documents[indptr[word] : indptr[word + 1]]
        heard = np.flatnonzero(count[word])
        spell, first = np.zeros(windows, np.bool_), 0
        while first < len(heard):
            last, uses, total = first, 0.0, 0.0
            while last < len(heard) and level[word, heard[last]] < _LOCAL:
                uses += count[word, heard[last]]
                total += count[word, heard[last]] * level[word, heard[last]]
                last += 1
            # Each use is in several windows, unless the run is a single one.
            if uses and -total / uses * np.sqrt(uses / min(STEPS_PER_WINDOW, last - first)) > _SURE * noise:
                spell[heard[first:last]] = True
            first = last + 1

        sums, strongest, peak = np.zeros((2, 3)), np.inf, 0
        for window in heard:
            side, n = int(spell[window]), count[word, window]
            sums[side, 0], sums[side, 1] = sums[side, 0] + n, sums[side, 1] + n * level[word, window]
            sums[side, 2] += n / (n + 3)
            if n * level[word, window] < strongest:
                strongest, peak = n * level[word, window], int(window)
        at = np.minimum(step[own], windows - 1)
        usual = np.nanmean(corpus_level[at])
        chosen = own[spell[at] & spell[np.maximum(at - STEPS_PER_WINDOW + 1, 0)]]
        n, near, apart, extent = len(chosen), 0.0, 0.0, 1.0
        if n >= 8:
            for k in range(1, 5):
                near += summed_level(points, chosen, k, n - k, softening_m) / (n - k) / 4
                apart += summed_level(points, chosen, n * (k + 3) // 14, n, softening_m) / n / 4
        when = elapsed[at[spell[at]]]
        if len(when) >= 5:
            most = len(when) * 4 // 5
            extent = (when[most:] - when[: len(when) - most]).min()
        overall = level_of(points, own, softening_m, 20_000) - usual
        evidence[word] = (
            len(when) / len(own),
            sums[1, 1] / sums[1, 0],
            sums[0, 1] / sums[0, 0],
            sums[0, 2] / sums[:, 2].sum(),
            near - usual,
            apart - usual,
            extent,
            float(peak),
            overall if -overall * np.sqrt(len(own)) > 3 * noise else 0.0,
        )
    return evidence
