"""Locality series and sinusoids as Han et al. (2016) give them, sections 3 and 4.2."""

import zlib
from collections.abc import Iterable
from dataclasses import dataclass
from functools import partial

import numpy as np
import pandas as pd
from scipy import sparse, special

from geotext.arrays import Bools, Floats, Ints, kernel
from geotext.parallel import distribute, shards
from geotext.spatial.pattern_kernels import arc
from geotext.temporal.timeline import Timeline

WINDOW_DAYS = 14
MIN_USES = MIN_WINDOWS = 20
SAMPLES, PAIRS = 3, 20
SIGNIFICANCE = 0.05
LOESS_SPAN = 0.06
_ITERATIONS = 500


@dataclass(frozen=True, eq=False)
class SampledDistances:
    """By word and window, where window t starts on day t. A window with too few uses has NaN for distances."""

    mean_m: Floats
    median_m: Floats
    count: Floats


def word_seeds(keys: Iterable[str]) -> Ints:
    """Return a seed for each word's samples, which depends only on the word's key."""
    return np.array([zlib.crc32(key.encode()) for key in keys], np.int64)


def _days(timeline: Timeline) -> tuple[Ints, int]:
    day = timeline.days.astype(np.int64)
    return day, max(int(day[-1]) + 2 - WINDOW_DAYS, 1)


def is_frequent(timeline: Timeline, members: sparse.csr_array) -> Bools:
    """The words that are used 20 times in each of 20 windows or more."""
    return np.asarray(
        _full_windows(members.indptr.astype(np.int64), members.indices.astype(np.int64), *_days(timeline))
        >= MIN_WINDOWS
    )


def sample_distances(timeline: Timeline, members: sparse.csr_array, seeds: Ints) -> SampledDistances:
    indptr, documents = members.indptr.astype(np.int64), members.indices.astype(np.int64)
    return SampledDistances(
        *_series(indptr, documents, *_days(timeline), timeline.points, timeline.space.radius_m, seeds)
    )


def whole_period_median_m(timeline: Timeline, members: sparse.csr_array, seeds: Ints) -> Floats:
    """WHOLE: the median over the whole period, taken as a single window."""
    indptr, documents, day = (
        members.indptr.astype(np.int64),
        members.indices.astype(np.int64),
        np.zeros(len(timeline.days), np.int64),
    )
    return _series(indptr, documents, day, 1, timeline.points, timeline.space.radius_m, seeds)[1][:, 0]


def fit_words(timeline: Timeline, members: sparse.csr_array, seeds: Ints) -> dict[str, pd.DataFrame]:
    """The `fit_sinusoids` of each word's "mean" series and of its "median" series."""
    runs = shards(np.diff(members.indptr) + 40_000, 4_000_000)
    parts = distribute(partial(_shard, timeline), runs, lambda rows: (members[rows], seeds[rows]))
    return {
        name: pd.concat([part[i] for part in parts], ignore_index=True) for i, name in enumerate(("mean", "median"))
    }


def _shard(timeline: Timeline, members: sparse.csr_array, seeds: Ints) -> tuple[pd.DataFrame, pd.DataFrame]:
    found = sample_distances(timeline, members, seeds)
    return fit_sinusoids(found.mean_m), fit_sinusoids(found.median_m)


def starting_values(values: Floats) -> Floats:
    """Rows of C, α, ω and φ: the trimmed mean, the trimmed root mean square over √2, the dominant frequency, and 1."""
    low, high = np.nanpercentile(values, [5, 95], axis=1, keepdims=True)
    trimmed = np.where((values >= low) & (values <= high), values, np.nan)
    spectrum = np.abs(np.fft.rfft(np.nan_to_num(values - np.nanmean(values, axis=1, keepdims=True))))
    omega = 2 * np.pi * (1 + spectrum[:, 1:].argmax(axis=1)) / values.shape[1]
    return np.column_stack(
        [np.nanmean(trimmed, axis=1), np.sqrt(np.nanmean(trimmed**2, axis=1) / 2), omega, np.ones(len(values))]
    )


def fit_sinusoids(values: Floats) -> pd.DataFrame:
    """Least squares from the starting values, unbounded. `p_value` is that of C, taking windows as independent."""
    c, amplitude, omega, phase, error = _descend(values, starting_values(values)).T
    phase = np.where(amplitude < 0, phase + np.pi, phase)
    phase = np.where(omega < 0, np.pi - phase, phase)
    with np.errstate(divide="ignore", invalid="ignore"):
        return pd.DataFrame(
            {
                "c_m": c,
                "amplitude_m": np.abs(amplitude),
                "period_days": 2 * np.pi / np.abs(omega),
                "phase": (phase - np.abs(omega) * WINDOW_DAYS / 2) % (2 * np.pi),
                "p_value": 2 * special.stdtr(np.isfinite(values).sum(axis=1) - 4, -np.abs(c / error)),
            }
        )


@kernel
def _full_windows(indptr: Ints, documents: Ints, day: Ints, windows: int) -> Ints:
    full = np.zeros(len(indptr) - 1, np.int64)
    for word in range(len(full)):
        days = day[documents[indptr[word] : indptr[word + 1]]]
        counted = -1
        # Window t holds a run of enough uses if it starts by the first of them and has not ended by the last.
        for i in range(len(days) - MIN_USES + 1):
            first, last = max(days[i + MIN_USES - 1] - WINDOW_DAYS + 1, counted + 1), min(days[i], windows - 1)
            if last >= first:
                full[word], counted = full[word] + last - first + 1, last
    return full


@kernel
def _series(
    indptr: Ints, documents: Ints, day: Ints, windows: int, points: Floats, radius_m: float, seeds: Ints
) -> tuple[Floats, Floats, Floats]:
    mean, median = np.full((len(seeds), windows), np.nan), np.full((len(seeds), windows), np.nan)
    count = np.zeros((len(seeds), windows))
    drawn, distances = np.empty(PAIRS, np.int64), np.empty(PAIRS)
    for word in range(len(seeds)):
        state = np.uint64(seeds[word])
        own = documents[indptr[word] : indptr[word + 1]]
        days = day[own]
        for window in range(windows):
            first = np.searchsorted(days, window)
            count[word, window] = n = np.searchsorted(days, window + WINDOW_DAYS) - first
            if n < MIN_USES:
                continue
            mean[word, window] = median[word, window] = 0.0
            for _ in range(SAMPLES):
                taken = 0
                while taken < PAIRS:
                    state = state * np.uint64(6364136223846793005) + np.uint64(1442695040888963407)
                    pair = np.int64(state >> np.uint64(16)) % (n * n)
                    i, j = min(pair // n, pair % n), max(pair // n, pair % n)
                    fresh = i != j
                    for k in range(taken):
                        fresh &= drawn[k] != i * n + j
                    if fresh:
                        a, b = own[first + i], own[first + j]
                        squared = (
                            (points[a, 0] - points[b, 0]) ** 2
                            + (points[a, 1] - points[b, 1]) ** 2
                            + (points[a, 2] - points[b, 2]) ** 2
                        )
                        distance, k = arc(np.sqrt(squared), radius_m), taken
                        while k > 0 and distances[k - 1] > distance:
                            distances[k] = distances[k - 1]
                            k -= 1
                        drawn[taken], distances[k] = i * n + j, distance
                        taken += 1
                mean[word, window] += distances.mean() / SAMPLES
                median[word, window] += (distances[PAIRS // 2 - 1] + distances[PAIRS // 2]) / 2 / SAMPLES
    return mean, median, count


@kernel
def _normal_equations(y: Floats, p: Floats, normal: Floats) -> float:
    """Fills `normal` with J'J beside J'r at the parameters p, and gives the sum of squared residuals."""
    normal[:] = 0
    squares, turn_c, turn_s, cosine, sine = 0.0, np.cos(p[2]), np.sin(p[2]), np.cos(p[3]), np.sin(p[3])
    for t in range(len(y)):
        if not np.isnan(y[t]):
            row = (1.0, sine, p[1] * t * cosine, p[1] * cosine, y[t] - p[0] - p[1] * sine)
            squares += row[4] ** 2
            for i in range(4):
                for j in range(5):
                    normal[i, j] += row[i] * row[j]
        cosine, sine = cosine * turn_c - sine * turn_s, sine * turn_c + cosine * turn_s
    return squares


@kernel
def _eliminate(normal: Floats, damping: float) -> Floats:
    """Solves the damped normal equations. Singular ones give infinities, not an error."""
    rows = normal.copy()
    for i in range(4):
        rows[i, i] *= 1 + damping
    for i in range(4):
        for other in range(4):
            factor = rows[other, i] / rows[i, i] if other != i else 0.0
            for j in range(5):
                rows[other, j] -= factor * rows[i, j]
    return np.array([rows[i, 4] / rows[i, i] for i in range(4)])


@kernel
def _descend(values: Floats, start: Floats) -> Floats:
    """Levenberg and Marquardt's method. Rows of C, α, ω, φ, and the standard error of C."""
    fitted, normal, trial = np.empty((len(values), 5)), np.empty((4, 5)), np.empty((4, 5))
    for word in range(len(values)):
        p, damping = start[word].copy(), 1e-3
        squares = _normal_equations(values[word], p, normal)
        for _ in range(_ITERATIONS):
            moved = p + _eliminate(normal, damping)
            saved = squares - _normal_equations(values[word], moved, trial)
            if saved > 0:
                p, squares, damping, normal, trial = moved, squares - saved, damping / 10, trial, normal
            else:
                damping *= 10
            if 0 < saved < 1e-8 * squares or damping > 1e10:
                break
        for i in range(4):
            fitted[word, i], normal[i, 4] = p[i], i == 0
        fitted[word, 4] = np.sqrt(_eliminate(normal, 0.0)[0] * squares / (np.isfinite(values[word]).sum() - 4))
    return fitted
