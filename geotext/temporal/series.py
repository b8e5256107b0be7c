"""One word's series: the distance between its authors in each window, smoothed and fitted."""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd
from scipy import sparse

from geotext.arrays import Floats, Ints
from geotext.temporal import paper, patterns, spread
from geotext.temporal.smoothing import loess
from geotext.temporal.spread import CorpusSpread
from geotext.temporal.timeline import Timeline
from geotext.temporal.words import Method, check_method
from geotext.text.normalisation import fold

_SMOOTHED_WINDOWS = 12


@dataclass(frozen=True, eq=False)
class WordSeries:
    """One word or phrase through time.

    Attributes
    ----------
    text
        The word or phrase.
    series
        A row per window: the `date` of its middle, the measured `distance_m` (NaN in a gap), that distance smoothed
        by loess (`smooth_m`), the sinusoids' value (`fitted_m`), and the number of `uses`.
    summary
        The figures that `words_in_time` gives for a word. With the paper's methods, only the sinusoid's.
    """

    text: str
    series: pd.DataFrame
    summary: pd.Series


def word_series(
    timeline: Timeline,
    text: str,
    documents: Ints,
    key: str,
    *,
    method: Method = "default",
    corpus_spread: CorpusSpread | None = None,
    table: pd.DataFrame | None = None,
) -> WordSeries | None:
    """Return the series of any word or phrase, or None if it is used too little for the method.

    Parameters
    ----------
    timeline
        The corpus's dated documents.
    text
        What to call the word.
    documents
        The row numbers, in the indexed corpus, of the documents that use it.
    key
        Its normalised form. This seeds the paper's samples, so that they are those of `words_in_time`.
    method
        "default", or the paper's "sin-mean" or "sin-median".
    corpus_spread
        `CorpusSpread.of(timeline)`, to save the default from measuring it again for each word.
    table
        The default's table of words. A word in it has the pattern that it has there, and any other is tested as one
        more of so many. Without it the word is tested alone.

    Examples
    --------
    >>> import geotext
    >>> from geotext.terms.search import find_term
    >>> from geotext.text.indexed import IndexedCorpus
    >>> indexed = IndexedCorpus.of(geotext.load("example-saltmere"))
    >>> term = find_term(indexed, "regatta")
    >>> regatta = word_series(Timeline.of_corpus(indexed), term.text, term.documents, term.key)
    >>> regatta.summary["pattern"], list(regatta.series)
    ('recurring', ['date', 'distance_m', 'smooth_m', 'fitted_m', 'uses'])
    """
    check_method(method)
    ranks = timeline.ranks(documents)
    if len(pd.unique(timeline.author_ids[ranks])) < spread.MIN_USES:
        return None
    uses = sparse.csr_array((np.ones(len(ranks), bool), ranks, [0, len(ranks)]), shape=(1, len(timeline.documents)))
    if method == "default":
        found = _default_series(
            corpus_spread or CorpusSpread.of(timeline), text, uses, 1 if table is None else len(table)
        )
        return found if table is None else _as_in_table(found, key, table)
    if paper.is_frequent(timeline, uses)[0]:
        return _paper_series(timeline, text, uses, key, method)
    return None


def _default_series(corpus_spread: CorpusSpread, text: str, uses: sparse.csr_array, words: int) -> WordSeries:
    timeline = corpus_spread.timeline
    found = patterns.find_patterns(corpus_spread, uses)
    distance_m = found.distance_m[0]
    # The paper's span would smooth a short cycle away, and the default's series are far less noisy.
    span = min(paper.LOESS_SPAN, _SMOOTHED_WINDOWS / (~np.isnan(distance_m)).sum())
    series = _series_table(timeline, timeline.middles_days, distance_m, found.fitted_m[0], found.count[0], span)
    return WordSeries(text, series, patterns.confirm_patterns(found.table, words).iloc[0])


def _as_in_table(found: WordSeries, key: str, table: pd.DataFrame) -> WordSeries:
    """Return a word's series with its verdict from the table, whose q-values depend on the other words'."""
    same_count = table[table["authors"] == found.summary["authors"]]
    rows = same_count[same_count["term"].map(fold) == key]
    if rows.empty:
        return found
    verdict = rows.iloc[0][["pattern", "q_value", "only_in_season"]]
    return replace(found, summary=pd.Series(found.summary.to_dict() | verdict.to_dict()))


def _paper_series(timeline: Timeline, text: str, uses: sparse.csr_array, key: str, method: Method) -> WordSeries:
    sampled = paper.sample_distances(timeline, uses, paper.word_seeds([key]))
    distances_m = sampled.mean_m if method == "sin-mean" else sampled.median_m
    fit = paper.fit_sinusoids(distances_m).iloc[0]
    days = np.arange(distances_m.shape[1]) + paper.WINDOW_DAYS / 2
    fitted_m = fit["c_m"] + fit["amplitude_m"] * np.sin(2 * np.pi * days / fit["period_days"] + fit["phase"])
    series = _series_table(timeline, days, distances_m[0], fitted_m, sampled.count[0], paper.LOESS_SPAN)
    return WordSeries(text, series, fit)


def _series_table(
    timeline: Timeline, days: Floats, distance_m: Floats, fitted_m: Floats, count: Floats, loess_span: float
) -> pd.DataFrame:
    measured = ~np.isnan(distance_m)
    smooth_m = np.full(len(days), np.nan)
    smooth_m[measured] = np.maximum(loess(days[measured], distance_m[measured], loess_span), 0)
    columns = {"distance_m": distance_m, "smooth_m": smooth_m, "fitted_m": fitted_m, "uses": count}
    return pd.DataFrame({"date": timeline.dates(days), **columns})
