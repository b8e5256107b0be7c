"""Words in time."""

from contextlib import suppress
from dataclasses import dataclass

import numpy as np
import pandas as pd

from geotext.arrays import Floats, Ints
from geotext.errors import UnsuitableCorpusError
from geotext.result_tables import Tables
from geotext.service.analyses import documents, terms
from geotext.service.analyses.documents import indexed
from geotext.service.cache import cached
from geotext.service.view import NameLists, View
from geotext.temporal import paper, places, series, words
from geotext.temporal.experiment import evaluate_geotagging
from geotext.temporal.series import WordSeries
from geotext.temporal.spread import CorpusSpread
from geotext.temporal.timeline import Timeline
from geotext.temporal.words import Method
from geotext.text.ngrams import NgramCounts


@dataclass(frozen=True)
class TimeScales:
    """The length of a method's windows, and how far apart the corpus's authors usually are."""

    window_days: float
    usual_m: float


@cached(documents_only=True)
def timeline(view: View, window_days: float | None = None) -> Timeline:
    """Return the dated documents in time order, and the windows over them."""
    return Timeline.of_corpus(indexed(view), window_days)


@cached(documents_only=True)
def _corpus_spread(view: View, window_days: float | None = None) -> CorpusSpread:
    return CorpusSpread.of(timeline(view, window_days))


@cached(documents_only=True)
def word_counts(view: View) -> NgramCounts:
    """Return the single words that could have enough authors for the table, and which documents use each."""
    return words.count_words(indexed(view))


def scales(view: View, method: Method = "default") -> TimeScales:
    """Return the scales of time and distance against which a word's series is read."""
    window_days = timeline(view).window_days if method == "default" else paper.WINDOW_DAYS
    return TimeScales(window_days, _corpus_spread(view).usual_m)


def table(view: View, method: Method = "default", window_days: float | None = None) -> pd.DataFrame:
    """Return a row per word with its pattern, its sinusoid and a sparkline, the most local first."""
    timeline(view, window_days)  # which says so, if there are no dates
    words.check_method(method, window_days)
    if method == "default":
        return _default_table(view, window_days)["words"]
    return words.paper_table(_paper_fits(view), method, table(view))


@cached(documents_only=True, on_disk=True)
def _default_table(view: View, window_days: float | None) -> Tables:
    return {"words": words.default_table(_corpus_spread(view, window_days), word_counts(view))}


@cached(documents_only=True, on_disk=True, optional=True)
def _paper_fits(view: View) -> Tables:
    return words.paper_fits(timeline(view), word_counts(view))


@cached(documents_only=True, size=32)
def word_series(view: View, text: str, method: Method = "default") -> WordSeries | None:
    """Return the series of any word or phrase, or None if it is too rare for the method."""
    term = terms.find(view, text)
    spread, others = None, None
    if method == "default":
        spread = _corpus_spread(view)
        with suppress(UnsuitableCorpusError):  # no word has enough authors for the table
            others = table(view)
    return series.word_series(
        timeline(view), text, term.documents, term.key, method=method, corpus_spread=spread, table=others
    )


def uses_in_order(view: View, text: str) -> Floats:
    """Return a row per use of a phrase, in time order: longitude, latitude, and day of the timeline."""
    dated = timeline(view)
    used: Ints = dated.ranks(terms.find(view, text).documents)
    used = used[:: len(used) // documents.MAX_POINTS + 1]
    return np.column_stack([documents.positions(view, dated.documents[used]), dated.days[used]])


def place_sources(view: View) -> list[str]:
    """Return what can divide a dated corpus into places for the experiment, the default first."""
    timeline(view)
    return places.place_sources(indexed(view), view.name_lists)


def experiment(
    view: View, *, places_from: str | None = None, cell_m: float | None = None, at: pd.Timestamp | None = None
) -> Tables:
    """Return the geotagging tables of Han et al."""
    source = places_from or places.default_source(indexed(view), view.name_lists, cell_m)
    used = NameLists({title: names for title, names in view.name_lists.items() if title == source})
    return _experiment(view, source, used, cell_m, at)


@cached(documents_only=True, on_disk=True, optional=True)
def _experiment(view: View, source: str, lists: NameLists, cell_m: float | None, at: pd.Timestamp | None) -> Tables:
    return evaluate_geotagging(
        indexed(view), places_from=source, cell_m=cell_m, at=at, name_lists=lists, word_counts=word_counts(view)
    )
