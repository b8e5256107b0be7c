"""A corpus's dated documents in time order, and the sliding windows over them."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd
from scipy import sparse

from geotext.arrays import Floats, Ints
from geotext.errors import InputError, UnsuitableCorpusError
from geotext.spatial.space import Space
from geotext.text.indexed import IndexedCorpus

WINDOWS_DAYS = (1 / 24, 1 / 8, 1 / 4, 1 / 2, 1, 2, 3, 7, 14, 28, 56, 91, 182, 365, 1826, 3652)
STEPS_PER_WINDOW = 2
_FEWEST_WINDOWS, _MOST_WINDOWS = 8, 400
_VOICES_PER_WINDOW = 300


@dataclass(frozen=True, eq=False)
class Timeline:
    """`documents` numbers the dated documents, earliest first, and `days` counts from `start`, a midnight."""

    space: Space
    documents: Ints
    days: Floats
    author_ids: Ints
    start: pd.Timestamp
    window_days: float

    @classmethod
    def of(cls, space: Space, times: pd.Series, author_ids: Ints, window_days: float | None = None) -> "Timeline":
        if times.isna().all():
            raise UnsuitableCorpusError("This needs dates, and the corpus has none. Load it with a time column.")
        ordered = _without_strays(times.reset_index(drop=True).dropna().sort_values(kind="stable"))
        documents, start = ordered.index.to_numpy(), ordered.iloc[0].normalize()
        days = ((ordered - start) / pd.Timedelta(days=1)).to_numpy(float)
        if len(np.unique(days)) < _FEWEST_WINDOWS:
            raise UnsuitableCorpusError(f"This needs texts from at least {_FEWEST_WINDOWS} different dates.")
        if window_days is None:
            window_days = _window_days(days, author_ids[documents])
        elif not days[-1] / 2_000 <= window_days <= days[-1] / _FEWEST_WINDOWS:
            raise InputError(
                f"For this corpus a window can be {days[-1] / 2_000:.2g} to {days[-1] / _FEWEST_WINDOWS:.3g} days."
            )
        return cls(space, documents, days, author_ids[documents], start, float(window_days))

    @classmethod
    def of_corpus(cls, indexed: IndexedCorpus, window_days: float | None = None) -> "Timeline":
        """Return the timeline of all the corpus's dated documents."""
        return cls.of(indexed.space, indexed.corpus.documents["time"], indexed.author_ids, window_days)

    @property
    def step_days(self) -> float:
        return self.window_days / STEPS_PER_WINDOW

    @cached_property
    def step(self) -> Ints:
        """By document. Window t holds the steps from t to t + STEPS_PER_WINDOW - 1."""
        return (self.days / self.step_days + 1e-9).astype(np.int64)

    @property
    def windows(self) -> int:
        return max(int(self.step[-1]) + 2 - STEPS_PER_WINDOW, 1)

    @property
    def middles_days(self) -> Floats:
        return np.arange(self.windows) * self.step_days + self.window_days / 2

    @cached_property
    def points(self) -> Floats:
        return np.ascontiguousarray(self.space.points[self.documents])

    def dates(self, days: Floats) -> pd.DatetimeIndex:
        return self.start + pd.to_timedelta(np.round(days * 86_400), "s")

    def ranks(self, documents: Ints) -> Ints:
        """Return where these documents of the corpus stand in the timeline, earliest first, less the undated ones."""
        return np.flatnonzero(np.isin(self.documents, documents))

    def in_time_order(self, members: sparse.csr_array) -> sparse.csr_array:
        """From a matrix of words by document, one whose columns are this timeline's documents."""
        rank = np.full(members.shape[1], -1, np.int32)
        rank[self.documents] = np.arange(len(self.documents))
        columns = rank[members.indices]
        ordered = sparse.csr_array(
            (columns >= 0, np.maximum(columns, 0), members.indptr.copy()), shape=(members.shape[0], len(self.documents))
        )
        ordered.eliminate_zeros()
        ordered.sort_indices()
        return ordered


def _without_strays(times: pd.Series) -> pd.Series:
    """Leaves out the few dates that lie years from all the rest, such as 1970-01-01 written for "unknown"."""
    first, last = len(times) // 10, len(times) - 1 - len(times) // 10
    days = times.to_numpy("datetime64[D]").astype(np.int64)
    breaks = np.flatnonzero(np.diff(days) > max(2 * (days[last] - days[first]), 365)) + 1
    return times.iloc[breaks[breaks <= first].max(initial=0) : breaks[breaks > last].min(initial=len(times))]


def _window_days(days: Floats, author_ids: Ints) -> float:
    """The shortest window in which a typical document has enough other voices, within what the span allows."""
    span = days[-1] - days[0]
    # Dates that give only the month, say, cannot fill a window of a week.
    finest = max(span / _MOST_WINDOWS, 0.9 * float(np.median(np.diff(np.unique(days)))))
    choices = [window for window in WINDOWS_DAYS if window >= finest] or [finest]
    for window, wider in zip(choices, [*choices[1:], np.inf], strict=True):
        number = (days / window).astype(np.int64)
        heard = pd.unique(number * (int(author_ids.max()) + 1) + author_ids) // (int(author_ids.max()) + 1)
        if np.median(np.bincount(heard)[number]) >= _VOICES_PER_WINDOW or span / wider < 3 * _FEWEST_WINDOWS:
            break
    return window
