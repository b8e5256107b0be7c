"""Terms, in space and in time."""

import pandas as pd

from geotext.api.reading import view_of
from geotext.corpus.inputs import CorpusLike
from geotext.errors import UnsuitableCorpusError
from geotext.service.analyses import (
    temporal,
    terms,
)
from geotext.temporal import words


def term_statistics(
    data: CorpusLike, *, min_count: int | None = None, paper: bool = False, border: bool = False
) -> pd.DataFrame:
    """Return how local each word and phrase is, as `geotext terms` does.

    Parameters
    ----------
    data
        A DataFrame, a GeoDataFrame in any CRS, a path or a corpus.
    min_count
        The fewest documents that a term needs. By default this follows the corpus's size.
    paper
        Whether to choose the terms as McKenzie et al. (2018) do: 50 uses, 3 characters, and within 4 standard
        deviations of the mean.
    border
        Whether to apply border correction to Ripley's L.

    Returns
    -------
    A row per n-gram, the most local first: `term`, `documents`, `uses`, `words`, `authors`, `locality`, `radius_m`,
    the paper's 24 predictors, and the `latitude` and `longitude` of its hot spot. `locality` is the share of the term's
    authors in that circle, less the share of all authors there, less 1.25 / sqrt(authors).

    Examples
    --------
    >>> import geotext
    >>> city = geotext.load("example-saltmere")
    >>> locality = geotext.term_statistics(city, min_count=100).set_index("term")["locality"]
    >>> bool(locality["Fenwick"] > locality["wifi"])
    True
    """
    return terms.statistics(view_of(data), min_count=min_count, paper=paper, border=border).copy()


def words_in_time(
    data: CorpusLike, *, method: words.Method = "default", window_days: float | None = None
) -> pd.DataFrame:
    """Return whether each word is local always, in season or once, as `geotext time` does.

    The distance between a word's authors is measured in sliding windows, and f(t) = C + α sin(ωt + φ) is fitted to it,
    after Han et al. (2016).

    Parameters
    ----------
    data
        A DataFrame, a GeoDataFrame in any CRS, a path or a corpus, with dates.
    method
        "default", or the paper's "sin-mean" or "sin-median".
    window_days
        The length of the default's window. It follows the corpus's density unless given.

    Returns
    -------
    A row per word, the most local first: `term`, `pattern` (permanent, recurring, transient, moving or widespread),
    `c_m`, `amplitude_m`, `period_days`, `phase`, `p_value`, `documents` and `authors`, and more from the default.

    Examples
    --------
    >>> import geotext
    >>> city = geotext.load("example-saltmere")
    >>> geotext.words_in_time(city).set_index("term").at["regatta", "pattern"]
    'recurring'
    """
    return temporal.table(view_of(data), method, window_days).drop(columns="spark")


def word_series(data: CorpusLike, term: str, *, method: words.Method = "default") -> pd.DataFrame:
    """Return how far apart the authors of one word or phrase were, window by window.

    Parameters
    ----------
    data
        A DataFrame, a GeoDataFrame in any CRS, a path or a corpus, with dates.
    term
        Any word or phrase.
    method
        "default", or the "sin-mean" or "sin-median" of Han et al. (2016).

    Returns
    -------
    A row per window: `date`, `distance_m`, its LOESS `smooth_m`, the sinusoid's `fitted_m`, and `uses`.

    Examples
    --------
    >>> import geotext
    >>> city = geotext.load("example-saltmere")
    >>> list(geotext.word_series(city, "regatta"))
    ['date', 'distance_m', 'smooth_m', 'fitted_m', 'uses']
    """
    found = temporal.word_series(view_of(data), term, method)
    if found is None:
        raise UnsuitableCorpusError(f"{term!r} is used too little for this method to follow it through time.")
    return found.series.copy()
