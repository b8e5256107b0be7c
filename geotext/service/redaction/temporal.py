"""Words in time, as viewers get them."""

from dataclasses import replace

import numpy as np
import pandas as pd

from geotext.errors import UnsuitableCorpusError
from geotext.service.analyses import (
    temporal,
    terms,
)
from geotext.service.cache import cached
from geotext.service.redaction.common import anonymity_of, is_safe_term
from geotext.service.redaction.registry import replaces
from geotext.service.view import View
from geotext.spatial.anonymity import MIN_AUTHORS_SHOWN
from geotext.temporal import words
from geotext.temporal.series import WordSeries


@cached(documents_only=True)
def _safe_words(view: View) -> pd.Series:
    return words.safe_words(temporal.word_counts(view), anonymity_of(view))


@replaces(temporal.table)
def _words_in_time(view: View, method: words.Method = "default", window_days: float | None = None) -> pd.DataFrame:
    table = temporal.table(view, method, window_days)
    table = table[table["term"].isin(_safe_words(view))]
    if table.empty:
        raise UnsuitableCorpusError("No word is used by enough authors, at enough places, to be shown.")
    return table


@replaces(temporal.word_series)
def _word_series(view: View, text: str, method: words.Method = "default") -> WordSeries | None:
    """A window in which too few use the word has no count. The default's distances borrow uses from other windows."""
    whole = temporal.word_series(view, text, method) if is_safe_term(view, text) else None
    if whole is None:
        return None
    timeline, window_days = temporal.timeline(view), temporal.scales(view, method).window_days
    ranks = timeline.ranks(terms.find(view, text).documents)
    starts = ((whole.series["date"] - timeline.start) / pd.Timedelta(days=1)).to_numpy() - window_days / 2
    windows = np.searchsorted(timeline.days[ranks] + 1e-6, np.column_stack([starts, starts + window_days]))
    used = timeline.documents[ranks]
    too_few = np.array([not anonymity_of(view).is_safe(used[first:last]) for first, last in windows], bool)
    series = whole.series.astype({"uses": float})
    too_few |= series["uses"].to_numpy() < MIN_AUTHORS_SHOWN  # the default leaves out an author's repeats
    series.loc[too_few, ["uses"] if method == "default" else ["uses", "distance_m"]] = np.nan
    return replace(whole, series=series)
