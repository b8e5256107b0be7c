"""The method of Han et al. (2016), sections 3 and 4.2: sampled distances between a word's uses, and their sinusoid.

Throughout, `uses` is a matrix of words by documents from `Timeline.in_time_order`, and `seeds` has one for each word.
"""

import zlib
from collections.abc import Iterable
from dataclasses import dataclass
from functools import partial

import numpy as np
import pandas as pd
from scipy import sparse, special

from geotext.arrays import Bools, Floats, Ints, kernel, shards
from geotext.parallel import distribute
from geotext.result_tables import Tables
from geotext.spatial.pattern_kernels import chord_to_arc
from geotext.temporal.least_squares import levenberg_marquardt
from geotext.temporal.timeline import Timeline

WINDOW_DAYS = 14
MIN_USES = 20  # in a window
MIN_WINDOWS = 20
SAMPLES = 3
PAIRS = 20  # in a sample
WHOLE_DRAWS = 200
SIGNIFICANCE = 0.05
LOESS_SPAN = 0.06


@dataclass(frozen=True, eq=False)
class SampledDistances:
    """The mean and median distance between uses, and the number of uses, by word and window.

    Window t starts on day t. A window with too few uses has NaN for its distances.
    """

    mean_m: Floats
    median_m: Floats
    count: Floats


def word_seeds(keys: Iterable[str]) -> Ints:
    """Return a seed for each word's samples, which depends only on the word's key."""
    return np.array([zlib.crc32(key.encode()) for key in keys], np.int64)


def is_frequent(timeline: Timeline, uses: sparse.csr_array) -> Bools:
    """Return whether each word is used 20 times in each of 20 windows or more."""
    day, windows = _days_and_windows(timeline)
    full_windows = _count_full_windows(uses.indptr.astype(np.int64), uses.indices.astype(np.int64), day, windows)
    return np.asarray(full_windows >= MIN_WINDOWS)


def sample_distances(timeline: Timeline, uses: sparse.csr_array, seeds: Ints) -> SampledDistances:
    """Return each word's series, from three samples of 20 pairs of uses in each window of 14 days."""
    day, windows = _days_and_windows(timeline)
    return _sample(timeline, uses, seeds, day, windows)


def whole_period_median_m(timeline: Timeline, uses: sparse.csr_array, seeds: Ints) -> Floats:
    """Return the paper's WHOLE for each word: the sampled median distance, with the whole period as one window.

    It is the mean of 200 draws. One draw of 60 pairs is mostly noise, where a sinusoid is fitted to hundreds.
    """
    same_day = np.zeros(len(timeline.days), np.int64)
    return _sample(timeline, uses, seeds, same_day, windows=1, samples=SAMPLES * WHOLE_DRAWS).median_m[:, 0]


def fit_words(timeline: Timeline, uses: sparse.csr_array, seeds: Ints) -> Tables:
    """Return the `fit_sinusoids` of the words' "mean" series and of their "median" series."""
    word_shards = shards(np.diff(uses.indptr) + 40_000, 4_000_000)
    parts = distribute(partial(_fit_shard, timeline), word_shards, lambda rows: (uses[rows], seeds[rows]))
    return {name: pd.concat([part[name] for part in parts], ignore_index=True) for name in ("mean", "median")}


def starting_values(values: Floats) -> Floats:
    """Return the paper's starting C, α, ω and φ, in a row for each series.

    They are the trimmed mean, the trimmed root mean square over √2, the dominant frequency, and 1.
    """
    low, high = np.nanpercentile(values, [5, 95], axis=1, keepdims=True)
    trimmed = np.where((values >= low) & (values <= high), values, np.nan)
    spectrum = np.abs(np.fft.rfft(np.nan_to_num(values - np.nanmean(values, axis=1, keepdims=True))))
    omega = 2 * np.pi * (1 + spectrum[:, 1:].argmax(axis=1)) / values.shape[1]
    return np.column_stack(
        [np.nanmean(trimmed, axis=1), np.sqrt(np.nanmean(trimmed**2, axis=1) / 2), omega, np.ones(len(values))]
    )


def fit_sinusoids(values: Floats) -> pd.DataFrame:
    """Return each series' `c_m`, `amplitude_m`, `period_days`, `phase` and `p_value`, by unbounded least squares.

    `p_value` is that of C being 0, taking the windows as independent.
    """
    c, amplitude, omega, phase, c_error = levenberg_marquardt(values, starting_values(values)).T
    # The same curve, with a positive amplitude and frequency.
    phase = np.where(amplitude < 0, phase + np.pi, phase)
    phase = np.where(omega < 0, np.pi - phase, phase)
    with np.errstate(divide="ignore", invalid="ignore"):
        return pd.DataFrame(
            {
                "c_m": c,
                "amplitude_m": np.abs(amplitude),
                "period_days": 2 * np.pi / np.abs(omega),
                # The fit counts days from the middle of the first window; the table, from the timeline's start.
                "phase": (phase - np.abs(omega) * WINDOW_DAYS / 2) % (2 * np.pi),
                "p_value": 2 * special.stdtr(np.isfinite(values).sum(axis=1) - 4, -np.abs(c / c_error)),
            }
        )


def _days_and_windows(timeline: Timeline) -> tuple[Ints, int]:
    day = timeline.days.astype(np.int64)
    return day, max(int(day[-1]) + 2 - WINDOW_DAYS, 1)


def _sample(
    timeline: Timeline, uses: sparse.csr_array, seeds: Ints, day: Ints, windows: int, samples: int = SAMPLES
) -> SampledDistances:
    indptr, documents = uses.indptr.astype(np.int64), uses.indices.astype(np.int64)
    radius_m = timeline.space.radius_m
    return SampledDistances(
        *_sample_windows(indptr, documents, day, windows, timeline.points, radius_m, seeds, samples)
    )


def _fit_shard(timeline: Timeline, uses: sparse.csr_array, seeds: Ints) -> Tables:
    sampled = sample_distances(timeline, uses, seeds)
    return {"mean": fit_sinusoids(sampled.mean_m), "median": fit_sinusoids(sampled.median_m)}


@kernel
def _count_full_windows(indptr: Ints, documents: Ints, day: Ints, windows: int) -> Ints:
    """Return, for each word, the number of windows that hold `MIN_USES` of its uses."""
    full = np.zeros(len(indptr) - 1, np.int64)
    for word in range(len(full)):
        days = day[documents[indptr[word] : indptr[word + 1]]]
        last_counted = -1
        # Window t holds a run of enough uses if it starts by the first of them and has not ended by the last.
        for i in range(len(days) - MIN_USES + 1):
            first = max(days[i + MIN_USES - 1] - WINDOW_DAYS + 1, last_counted + 1)
            last = min(days[i], windows - 1)
            if last >= first:
                full[word] += last - first + 1
                last_counted = last
    return full


@kernel
def _sample_windows(
    indptr: Ints, documents: Ints, day: Ints, windows: int, points: Floats, radius_m: float, seeds: Ints, samples: int
) -> tuple[Floats, Floats, Floats]:
    """Return the fields of `SampledDistances`. A sample repeats no pair, and the samples' statistics are averaged."""
    mean = np.full((len(seeds), windows), np.nan)
    median = np.full((len(seeds), windows), np.nan)
    count = np.zeros((len(seeds), windows))
    drawn_pairs = np.empty(PAIRS, np.int64)
    distances = np.empty(PAIRS)
    for word in range(len(seeds)):
        state = np.uint64(seeds[word])
        uses = documents[indptr[word] : indptr[word + 1]]
        days = day[uses]
        for window in range(windows):
            first = np.searchsorted(days, window)
            n = np.searchsorted(days, window + WINDOW_DAYS) - first
            count[word, window] = n
            if n < MIN_USES:
                continue
            mean[word, window] = median[word, window] = 0.0
            for _ in range(samples):
                taken = 0
                while taken < PAIRS:
                    # A linear congruential generator for each word, so that shards and threads change nothing.
                    state = state * np.uint64(6364136223846793005) + np.uint64(1442695040888963407)
                    pair = np.int64(state >> np.uint64(16)) % (n * n)
                    i, j = min(pair // n, pair % n), max(pair // n, pair % n)
                    is_new = i != j
                    for k in range(taken):
                        is_new &= drawn_pairs[k] != i * n + j
                    if is_new:
                        a, b = uses[first + i], uses[first + j]
                        squared = (
                            (points[a, 0] - points[b, 0]) ** 2
                            + (points[a, 1] - points[b, 1]) ** 2
                            + (points[a, 2] - points[b, 2]) ** 2
                        )
                        distance = chord_to_arc(np.sqrt(squared), radius_m)
                        # Inserted in order, for the median.
                        k = taken
                        while k > 0 and distances[k - 1] > distance:
                            distances[k] = distances[k - 1]
                            k -= 1
                        distances[k] = distance
                        drawn_pairs[taken] = i * n + j
                        taken += 1
                mean[word, window] += distances.mean() / samples
                median[word, window] += (distances[PAIRS // 2 - 1] + distances[PAIRS // 2]) / 2 / samples
    return mean, median, count
