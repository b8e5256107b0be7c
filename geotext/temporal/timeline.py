"""A corpus's dated documents in time order, and the sliding windows over them."""

from dataclasses import dataclass, replace
from functools import cached_property, partial

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy import sparse

from geotext import paging
from geotext.arrays import Floats, Ints, rows_of
from geotext.errors import InputError, UnsuitableCorpusError
from geotext.parallel import map_lazily
from geotext.spatial.space import Space
from geotext.text.indexed import IndexedCorpus

_WINDOW_CHOICES_DAYS = (1 / 24, 1 / 8, 1 / 4, 1 / 2, 1, 2, 3, 7, 14, 28, 56, 91, 182, 365, 1826, 3652)
STEPS_PER_WINDOW = 2
_MIN_WINDOWS = 8
_MAX_WINDOWS = 400
_MAX_WINDOWS_IF_GIVEN = 2_000
_AUTHORS_PER_WINDOW = 300
_SAMPLE = 20_000


@dataclass(frozen=True, eq=False)
class Timeline:
    """The dated documents, earliest first, and windows of `window_days` that slide over them by half their length.

    `documents` holds their row numbers in the corpus and `space`. `days` and `author_ids` are in the same order, and
    the days count from `start`, a midnight.
    """

    space: Space
    documents: Ints
    days: Floats
    author_ids: Ints
    start: pd.Timestamp
    window_days: float

    @classmethod
    def of(cls, space: Space, times: pd.Series, author_ids: Ints, window_days: float | None = None) -> Timeline:
        """Return the timeline of the documents that have `times`. The window suits them, unless it is given."""
        if times.isna().all():
            raise UnsuitableCorpusError("This needs dates, and the corpus has none.", "Load it with a time column.")
        documents, start, days = _in_order(times.to_numpy())
        author_ids = author_ids[documents]
        if np.count_nonzero(days[1:] != days[:-1]) + 1 < _MIN_WINDOWS:
            raise UnsuitableCorpusError(f"This needs texts from at least {_MIN_WINDOWS} different dates.")
        if window_days is None:
            window_days = _choose_window_days(days, author_ids)
        else:
            shortest, longest = days[-1] / _MAX_WINDOWS_IF_GIVEN, days[-1] / _MIN_WINDOWS
            if not shortest <= window_days <= longest:
                raise InputError(f"For this corpus a window can be {shortest:.2g} to {longest:.3g} days.")
        return cls(space, documents, days, author_ids, start, float(window_days))

    @classmethod
    def of_corpus(cls, indexed: IndexedCorpus, window_days: float | None = None) -> Timeline:
        """Return the timeline of all the corpus's dated documents."""
        return cls.of(indexed.space, indexed.corpus.documents["time"], indexed.author_ids, window_days)

    @property
    def step_days(self) -> float:
        """How far each window starts after the one before."""
        return self.window_days / STEPS_PER_WINDOW

    @cached_property
    def step(self) -> Ints:
        """Each document's step. Window t holds the steps from t to t + STEPS_PER_WINDOW - 1."""
        return paging.by_batch(lambda days: (days / self.step_days + 1e-9).astype(np.int64), self.days)

    @cached_property
    def windows(self) -> int:
        """The number of windows."""
        return max(int(self.days[-1] / self.step_days + 1e-9) + 2 - STEPS_PER_WINDOW, 1)

    @property
    def middles_days(self) -> Floats:
        """The day at the middle of each window."""
        return np.arange(self.windows) * self.step_days + self.window_days / 2

    @cached_property
    def points(self) -> Floats:
        """The documents' positions in three dimensions, in time order."""
        return paging.by_batch(lambda own: self.space.of_documents(own).points, self.documents)

    @cached_property
    def sample_days(self) -> Floats:
        """An even sample of `days`."""
        return self.days[:: len(self.days) // _SAMPLE + 1].copy()

    @cached_property
    def share_before(self) -> Floats:
        """For each document, the share of the corpus's that are earlier."""
        return (np.arange(len(self.days)) + 0.5) / len(self.days)

    def shard(self, ranks: Ints) -> Timeline:
        """Return what a worker needs to follow some words: the documents at these `ranks`, in the whole's windows."""
        space, documents = self.space.shard(self.documents[ranks]), np.arange(len(ranks), dtype=np.int32)
        part = replace(self, space=space, documents=documents, days=self.days[ranks], author_ids=self.author_ids[ranks])
        share_before = (ranks + 0.5) / len(self.days)
        vars(part).update(windows=self.windows, sample_days=self.sample_days, share_before=share_before)
        return part

    def dates(self, days: Floats) -> pd.DatetimeIndex:
        """Return these days of the timeline as dates, to the second."""
        return self.start + pd.to_timedelta(np.round(days * 86_400), "s")

    def ranks(self, documents: Ints) -> Ints:
        """Return where these documents of the corpus stand in the timeline, earliest first, less the undated ones."""
        is_among = np.zeros(len(self.space), bool)
        is_among[documents] = True
        return np.flatnonzero(is_among[self.documents])

    def in_time_order(self, matrix: sparse.csr_array) -> sparse.csr_array:
        """Return a matrix of words by documents as a boolean one, whose columns are this timeline's documents."""
        rank = np.full(matrix.shape[1], -1, np.int32)
        rank[self.documents] = np.arange(len(self.documents))

        def reordered(rows: slice) -> sparse.csr_array:
            indptr, documents = rows_of(matrix, rows)
            columns, shape = rank[documents], (len(indptr) - 1, len(self.documents))
            ordered = sparse.csr_array((columns >= 0, np.maximum(columns, 0), indptr), shape=shape)
            ordered.eliminate_zeros()
            ordered.sort_indices()
            return ordered

        blocks = map_lazily(reordered, paging.row_blocks(matrix))
        return paging.stack_rows(blocks, len(self.documents), bool)


def _in_order(times: NDArray[np.datetime64]) -> tuple[Ints, pd.Timestamp, Floats]:
    """Return the dated documents, earliest first, the midnight before the first, and the days from then to each."""
    documents = np.argsort(times, kind="stable")[: np.count_nonzero(~np.isnat(times))].astype(np.int32)
    dates = paging.by_batch(lambda own: times[own].astype("datetime64[D]").astype(np.int32), documents)
    documents = documents[_without_outliers(dates)]
    start = pd.Timestamp(times[documents[0]]).normalize()
    days = paging.by_batch(lambda own: (times[own] - start.to_datetime64()) / np.timedelta64(1, "D"), documents)
    return documents, start, days


def _without_outliers(dates: Ints) -> slice:
    """Leave out the few sorted dates that lie years from all the rest, such as 1970-01-01 written for "unknown"."""
    first, last = len(dates) // 10, len(dates) - 1 - len(dates) // 10
    breaks = np.flatnonzero(np.diff(dates) > max(2 * (dates[last] - dates[first]), 365)) + 1
    return slice(breaks[breaks <= first].max(initial=0), breaks[breaks > last].min(initial=len(dates)))


def _window_numbers(window_days: float, days: Floats) -> Ints:
    return (days / window_days).astype(np.int32)


def _choose_window_days(days: Floats, author_ids: Ints) -> float:
    """Return the shortest window in which a typical document has enough other authors, within what the span allows."""
    span = days[-1] - days[0]
    # Dates that give only the month, say, cannot fill a window of a week.
    steps = np.diff(days[np.append(True, days[1:] != days[:-1])])
    finest = max(span / _MAX_WINDOWS, 0.9 * float(np.median(steps, overwrite_input=True)))
    del steps
    choices = [window for window in _WINDOW_CHOICES_DAYS if window >= finest] or [finest]
    for window, wider in zip(choices, [*choices[1:], np.inf], strict=True):
        by_window = np.split(
            author_ids, np.flatnonzero(np.diff(paging.by_batch(partial(_window_numbers, window), days))) + 1
        )
        authors = np.array([len(pd.unique(own)) for own in by_window], np.int32)
        if (
            np.median(np.repeat(authors, [len(own) for own in by_window])) >= _AUTHORS_PER_WINDOW
            or span / wider < 3 * _MIN_WINDOWS
        ):
            break
    return window
