"""The default method: fits sinusoids to each word's series, and names its pattern in time.

A spell is a run of windows in which a word is more local than chance would make it. `spread` defines the log spread.
"""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd
from scipy import sparse

from geotext.arrays import Bools, Floats, Ints, kernel, rows_of, shards
from geotext.parallel import distribute, one_blas_thread
from geotext.significance import FALSE_DISCOVERY_RATE, q_values
from geotext.temporal import periodicity, shuffle_tests, sinusoids, spread
from geotext.temporal.periodicity import MAX_CYCLE_P_VALUE, MIN_CYCLES, CycleFits
from geotext.temporal.spread import CorpusSpread, ThinnedUses, mean_log_distance, sum_log_distances
from geotext.temporal.timeline import STEPS_PER_WINDOW, Timeline

MIN_AUTHORS_PER_WORD = 20
_LOCAL = float(np.log(0.62))  # a word is local where its authors are under this share of the usual distance apart
_MOSTLY_LOCAL = 0.5  # the share of a word's uses that are in spells
_MIN_DEVIATIONS = 5.0  # high, since every window of every word is a chance of a false spell
_MIN_CHANGE = 0.12  # a swing or a move, as a share of the usual distance between authors
_WORTH_TESTING = 0.05  # the p-value of a cycle by the spectrum
_MAX_ODD_CYCLE_P_VALUE = 0.002
_SPARKLINE_VALUES = 40
_SHARD_USES = 1_000_000
_SPELL_COLUMNS = [
    "local_share",  # the share of the uses that are in spells
    "inside",  # the relative log spread in spells
    "outside",  # and out of them
    "time_outside",  # the share of the word's windows that are out of spells, with sparse ones counting for less
    "near",  # the relative log spread of uses in spells that are close in time
    "apart",  # and of those that are far apart in time
    "extent",  # the least share of the corpus's time that holds four in five of the uses in spells
    "peak",  # the most clearly local window
    "overall",  # the relative log spread of all the uses, whatever their time; 0 unless it is clearly local
]


@dataclass(frozen=True, eq=False)
class WordPatterns:
    """A `table` with a row per word and, by word and window, the distance, the uses and the fitted distance."""

    table: pd.DataFrame
    distance_m: Floats
    count: Floats
    fitted_m: Floats


def pattern_table(corpus_spread: CorpusSpread, uses: sparse.csr_array) -> pd.DataFrame:
    """Return the table of `find_patterns` for any number of words, with each one's sparkline as `spark`."""
    timeline = corpus_spread.timeline

    def arguments(rows: slice) -> tuple[CorpusSpread, Ints]:
        indptr, ranks = rows_of(uses, rows)
        return replace(corpus_spread, timeline=timeline.shard(ranks)), indptr

    word_shards = shards(np.diff(uses.indptr) + 10 * timeline.windows, _SHARD_USES)
    table = pd.concat(distribute(_shard_table, word_shards, arguments), ignore_index=True)
    return confirm_patterns(table, len(table))


def confirm_patterns(candidates: pd.DataFrame, words: int) -> pd.DataFrame:
    """Return rows of `find_patterns` with each word's `pattern` and its `q_value`, given how many words were tried.

    A word has the first of its candidate patterns whose test holds the false-discovery rate. Cycles are one family of
    tests, and the other changes another.
    """
    table = candidates.copy()
    cycle_q, change_q = (q_values(table.pop(name).to_numpy(), words) for name in ("cycle_p_value", "change_p_value"))
    change, steady = table.pop("change"), table.pop("steady")
    recurs, changes = cycle_q <= FALSE_DISCOVERY_RATE, change_q <= FALSE_DISCOVERY_RATE
    table["pattern"] = np.select([recurs, changes], ["recurring", change], steady)
    table["only_in_season"] &= recurs
    return table.assign(q_value=np.select([recurs, changes], [cycle_q, change_q], np.nan))


def _shard_table(corpus_spread: CorpusSpread, indptr: Ints) -> pd.DataFrame:
    """Return the table of the words whose uses follow one another in a shard of the timeline."""
    size = indptr[-1]
    uses = sparse.csr_array((np.ones(size, bool), np.arange(size), indptr), shape=(len(indptr) - 1, size))
    with one_blas_thread:  # the shards have the cores already
        found = find_patterns(corpus_spread, uses)
    return found.table.assign(spark=list(_sparklines(found.distance_m, found.count)))


def _sparklines(distance_m: Floats, count: Floats) -> Floats:
    """Return each series in a few dozen values. A gap repeats the value before it."""
    starts = np.unique(np.arange(_SPARKLINE_VALUES) * count.shape[1] // _SPARKLINE_VALUES)
    totals = np.add.reduceat(np.nan_to_num(distance_m) * count, starts, axis=1)
    weights = np.add.reduceat(count, starts, axis=1)
    coarse = pd.DataFrame(totals / np.where(weights > 0, weights, np.nan))
    return np.asarray(coarse.ffill(axis=1).bfill(axis=1), np.float32)


def find_patterns(corpus_spread: CorpusSpread, uses: sparse.csr_array) -> WordPatterns:
    """Return the series, sinusoids and candidate patterns of each row of `uses`, from `Timeline.in_time_order`.

    `confirm_patterns` chooses among the candidates.
    """
    timeline = corpus_spread.timeline
    thinned = ThinnedUses.of(timeline, uses)
    log_spread, count = spread.relative_log_spread(corpus_spread, thinned)
    distance_m = corpus_spread.to_metres(log_spread)
    weights = count / (count + 10)
    # A window blurs any period under two of its lengths, and too long a period would not be seen to repeat.
    highest = np.pi / STEPS_PER_WINDOW
    omega_bounds = (min(MIN_CYCLES * 2 * np.pi / timeline.windows, highest / 2), highest)
    cycles = periodicity.find_cycles(distance_m, weights, omega_bounds)
    spells = pd.DataFrame(
        _measure_spells(
            thinned.indptr,
            thinned.documents,
            timeline.points,
            timeline.step,
            log_spread,
            count,
            corpus_spread.log_spread,
            corpus_spread.author_counts,
            corpus_spread.noise,
            spread.softening_m(timeline),
        ),
        columns=_SPELL_COLUMNS,
    )

    # A word that is used only in its season has no series outside it. Its cycle is in how often it is used.
    local = np.flatnonzero(spells["local_share"] > _MOSTLY_LOCAL)
    usage_omega = np.zeros(len(count))
    usage_p_value = np.ones(len(count))
    if len(local):
        usage_omega[local], usage_p_value[local] = _usage_cycles(
            count[local], corpus_spread.author_counts, omega_bounds
        )

    spread_recurs = _spread_recurs(corpus_spread, cycles, log_spread, count)
    change, may_recur = _name_changes(corpus_spread, spells)
    recurs = may_recur & (spread_recurs | (usage_p_value < MAX_CYCLE_P_VALUE))
    only_in_season = recurs & ~spread_recurs
    if only_in_season.any():
        omega = np.where(only_in_season, usage_omega, cycles.sinusoids[0].omega)
        main = sinusoids.fit_at(distance_m, weights, periodicity.c_bounds(distance_m, weights), omega)
        for further in cycles.sinusoids[1:]:
            further.amplitude[only_in_season] = 0
        cycles = CycleFits([main, *cycles.sinusoids[1:]], np.where(only_in_season, usage_p_value, cycles.p_value))

    main = cycles.sinusoids[0]
    # The spectrum tells a cycle from wandering, and the shuffled dates tell it from the chances of a rare word.
    tested = np.flatnonzero(cycles.p_value < _WORTH_TESTING)
    shuffled_p_value = cycles.p_value.copy()
    shuffled_p_value[tested] = shuffle_tests.cycle_p_values(corpus_spread, thinned, tested, main.omega[tested])
    tested = np.flatnonzero(change != "")
    by_place, by_use = shuffle_tests.change_p_values(corpus_spread, thinned, tested)
    change_p_value = np.ones(len(count))
    change_p_value[tested] = np.where(
        change[tested] == "moving", by_place, np.minimum(2 * np.minimum(by_place, by_use), 1)
    )
    period_days = 2 * np.pi * timeline.step_days / main.omega
    # Of the many words that come and go, one in a hundred peaks somewhere. Few of those peaks fall on the calendar's.
    recurs &= periodicity.is_calendar_period(period_days) | (cycles.p_value < _MAX_ODD_CYCLE_P_VALUE)
    columns = {
        "change": change,
        "steady": np.where(spells["overall"] < _LOCAL, "permanent", "widespread"),
        "cycle_p_value": np.where(recurs, shuffled_p_value, 1),
        "change_p_value": change_p_value,
        "c_m": main.c,
        "amplitude_m": main.amplitude,
        "period_days": period_days,
        # The fit counts windows from the middle of the first; the table counts days from the timeline's start.
        "phase": (main.phase - main.omega * STEPS_PER_WINDOW / 2) % (2 * np.pi),
        "p_value": np.maximum(cycles.p_value, shuffled_p_value),
        "authors": thinned.authors,
        "second_period_days": _further_period_days(timeline, cycles, 1),
        "third_period_days": _further_period_days(timeline, cycles, 2),
        "only_in_season": only_in_season,
        "most_local_on": timeline.dates(timeline.middles_days[spells["peak"].to_numpy(int)]),
    }
    return WordPatterns(pd.DataFrame(columns), distance_m, count, np.maximum(cycles.curve(timeline.windows), 0))


def _further_period_days(timeline: Timeline, cycles: CycleFits, number: int) -> Floats:
    """Return the period of each word's sinusoid of this number, or NaN if it has none."""
    if number >= len(cycles.sinusoids):
        return np.full(len(cycles.p_value), np.nan)
    fit = cycles.sinusoids[number]
    return np.where(fit.amplitude > 0, 2 * np.pi * timeline.step_days / np.maximum(fit.omega, 1e-9), np.nan)


def _usage_cycles(count: Floats, author_counts: Floats, omega_bounds: tuple[float, float]) -> tuple[Floats, Floats]:
    """Return the ω and p-value of the cycle in each word's share of the corpus; p is 1 unless it falls silent."""
    share = count / np.maximum(author_counts, 1)
    weights = np.tile(author_counts / (author_counts + np.median(author_counts) + 1), (len(count), 1))
    cycles = periodicity.find_cycles(np.sqrt(share), weights, omega_bounds, max_sinusoids=1)
    fit = cycles.sinusoids[0]
    off_season = fit.wave(len(author_counts)) < -0.5 * fit.amplitude[:, None]
    off_season_share = (count * off_season).sum(axis=1) / np.maximum(off_season @ author_counts, 1)
    falls_silent = off_season_share < 0.15 * count.sum(axis=1) / author_counts.sum()
    # Half a turn on, so that the troughs are where the word is used most.
    repeats = _used_in_most_troughs(count, author_counts, fit.omega, fit.phase + np.pi)
    return fit.omega, np.where(falls_silent & repeats, cycles.p_value, 1.0)


def _spread_recurs(corpus_spread: CorpusSpread, cycles: CycleFits, log_spread: Floats, count: Floats) -> Bools:
    """Return whether each word's cycle is significant, and the word is local at its troughs, time after time."""
    main, usual_m = cycles.sinusoids[0], corpus_spread.usual_m
    height = np.sin(main.omega[:, None] * np.arange(log_spread.shape[1]) + main.phase[:, None])
    trough_count = count * (height < -0.8)
    trough = _weighted_mean(log_spread, trough_count)
    crest = _weighted_mean(log_spread, count * (height > 0))
    trough_m, crest_m = corpus_spread.to_metres(trough), corpus_spread.to_metres(crest)
    local_at_troughs = trough_m < 0.75 * usual_m
    wider_at_crests = (crest_m > 1.3 * trough_m) & (crest_m - trough_m > _MIN_CHANGE * usual_m)
    trough_uses = trough_count.sum(axis=1) / STEPS_PER_WINDOW
    beyond_chance = (crest - trough) * np.sqrt(trough_uses) > _MIN_DEVIATIONS * corpus_spread.noise
    local_count = count * (log_spread < (trough + crest)[:, None] / 2)
    repeats = _used_in_most_troughs(local_count, corpus_spread.author_counts, main.omega, main.phase)
    return np.asarray(
        (cycles.p_value < MAX_CYCLE_P_VALUE) & local_at_troughs & wider_at_crests & beyond_chance & repeats
    )


def _weighted_mean(log_spread: Floats, count: Floats) -> Floats:
    return np.asarray((np.nan_to_num(log_spread) * count).sum(axis=1) / np.maximum(count.sum(axis=1), 1))


def _name_changes(corpus_spread: CorpusSpread, spells: pd.DataFrame) -> tuple[np.ndarray, Bools]:
    """Return whether each word looks "moving", "transient" or neither, and whether that leaves room for a cycle."""
    near_m = corpus_spread.to_metres(spells["near"].to_numpy())
    apart_m = corpus_spread.to_metres(spells["apart"].to_numpy())
    share = spells["local_share"]
    # Any common word has a local week now and then, such as when one street reports one mishap.
    moving = (
        (share > 0.35)
        & (spells["apart"] - spells["near"] > np.log(1.8))
        & (apart_m - near_m > _MIN_CHANGE * corpus_spread.usual_m)
    )
    stands_out = spells["inside"] < 2 * spells["outside"].fillna(0) + _LOCAL
    brief = (spells["extent"] < 0.25) & ((share > _MOSTLY_LOCAL) | ((share > 0.015) & stands_out))
    intermittent = (share > 0.15) & (spells["outside"] > spells["inside"] / 3) & (spells["time_outside"] > 0.3)
    return np.select([moving, brief | intermittent], ["moving", "transient"], ""), np.asarray(~moving & ~brief)


@kernel
def _used_in_most_troughs(count: Floats, author_counts: Floats, omega: Floats, phase: Floats) -> Bools:
    """Return whether each word has uses in most of its sinusoid's troughs that the corpus covers, and in three."""
    repeats = np.zeros(len(count), np.bool_)
    for word in range(len(count)):
        # Two are added so that no turn is negative. A trough is the second half of a turn.
        turns = (omega[word] * np.arange(len(author_counts)) + phase[word]) / (2 * np.pi) + 2
        uses, authors = np.zeros(int(turns[-1]) + 1), np.zeros(int(turns[-1]) + 1)
        for window in np.flatnonzero(turns % 1 > 0.5):
            uses[int(turns[window])] += count[word, window]
            authors[int(turns[window])] += author_counts[window]
        covered = authors > 0.2 * authors.sum() / np.count_nonzero(authors)
        used = np.count_nonzero(covered & (uses > 0.25 * authors * uses.sum() / authors.sum()))
        repeats[word] = used >= max(3, 0.7 * covered.sum())
    return repeats


@kernel
def _find_spells(log_spread: Floats, count: Floats, noise: float) -> Bools:
    """Return whether each window of one word is in a spell. A window without uses does not end one."""
    in_spell = np.zeros(len(count), np.bool_)
    used = np.flatnonzero(count)
    first = 0
    while first < len(used):
        last = first
        uses = total = 0.0
        while last < len(used) and log_spread[used[last]] < _LOCAL:
            uses += count[used[last]]
            total += count[used[last]] * log_spread[used[last]]
            last += 1
        # Each use is in several windows, unless the run is a single one.
        if uses and -total / uses * np.sqrt(uses / min(STEPS_PER_WINDOW, last - first)) > _MIN_DEVIATIONS * noise:
            in_spell[used[first:last]] = True
        first = last + 1
    return in_spell


@kernel
def _measure_spells(
    indptr: Ints,
    documents: Ints,
    points: Floats,
    step: Ints,
    log_spread: Floats,
    count: Floats,
    corpus_log_spread: Floats,
    author_counts: Floats,
    noise: float,
    softening_m: float,
) -> Floats:
    """Return a row of `_SPELL_COLUMNS` for each word."""
    measures = np.zeros((len(count), 9))
    windows = count.shape[1]
    elapsed = np.cumsum(author_counts) / author_counts.sum()
    for word in range(len(count)):
        uses = documents[indptr[word] : indptr[word + 1]]
        in_spell = _find_spells(log_spread[word], count[word], noise)

        # Each holds a sum outside spells, and a sum inside them.
        use_sums, spread_sums, window_sums = np.zeros(2), np.zeros(2), np.zeros(2)
        lowest = np.inf
        peak = 0
        for window in np.flatnonzero(count[word]):
            side = int(in_spell[window])
            n = count[word, window]
            use_sums[side] += n
            spread_sums[side] += n * log_spread[word, window]
            window_sums[side] += n / (n + 3)
            if n * log_spread[word, window] < lowest:
                lowest = n * log_spread[word, window]
                peak = int(window)

        last_window = np.minimum(step[uses], windows - 1)
        first_window = np.maximum(last_window - STEPS_PER_WINDOW + 1, 0)
        usual = np.nanmean(corpus_log_spread[last_window])
        spell_uses = uses[in_spell[last_window] & in_spell[first_window]]
        size = len(spell_uses)
        near = apart = 0.0
        if size >= 8:
            # Each use with the next four, and with four that are 4/14 to 7/14 of the way through the rest.
            for k in range(1, 5):
                near += sum_log_distances(points, spell_uses, k, size - k, softening_m) / (size - k) / 4
                apart += sum_log_distances(points, spell_uses, size * (k + 3) // 14, size, softening_m) / size / 4

        spell_times = elapsed[last_window[in_spell[last_window]]]
        extent = 1.0
        if len(spell_times) >= 5:
            most = len(spell_times) * 4 // 5
            extent = (spell_times[most:] - spell_times[: len(spell_times) - most]).min()
        overall = mean_log_distance(points, uses, softening_m, 20_000) - usual
        measures[word] = (
            len(spell_times) / len(uses),
            spread_sums[1] / use_sums[1],
            spread_sums[0] / use_sums[0],
            window_sums[0] / window_sums.sum(),
            near - usual,
            apart - usual,
            extent,
            float(peak),
            overall if -overall * np.sqrt(len(uses)) > 3 * noise else 0.0,
        )
    return measures
