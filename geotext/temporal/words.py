"""The table of words in time, by the default method or by the paper's."""

from typing import Literal, get_args

import numpy as np
import pandas as pd

from geotext import paging
from geotext.arrays import Bools, rows_of
from geotext.corpus.inputs import CorpusLike
from geotext.errors import InputError, UnsuitableCorpusError
from geotext.parallel import map_lazily
from geotext.progress import report
from geotext.result_tables import Tables
from geotext.spatial.anonymity import KAnonymity, has_enough_distinct
from geotext.temporal import paper, patterns, periodicity
from geotext.temporal.spread import CorpusSpread
from geotext.temporal.timeline import Timeline
from geotext.text import partitioned_ngrams
from geotext.text.indexed import IndexedCorpus
from geotext.text.ngrams import NgramCounts

Method = Literal["default", "sin-mean", "sin-median"]
COLUMNS = ["term", "pattern", "c_m", "amplitude_m", "period_days", "phase", "p_value"]


def words_in_time(data: CorpusLike, *, method: Method = "default", window_days: float | None = None) -> pd.DataFrame:
    """Return each word's pattern in time, and the sinusoid fitted to the distance between its authors.

    The distance is measured in sliding windows, and f(t) = C + α sin(ωt + φ) is fitted to that series, with t in
    days since the midnight before the first text.

    Parameters
    ----------
    data
        A DataFrame, a GeoDataFrame, a path or a corpus, with positions and dates.
    method
        "default" takes every word that 20 authors use. "sin-mean" and "sin-median" are the paper's methods: they
        take the words used 20 times in each of 20 fortnights, and keep those whose C has p < 0.05.
    window_days
        The length of the default's window. It is chosen from the corpus unless given.

    Returns
    -------
    A row per word, the most local first.

    - `term`, and the numbers of its `documents` and `authors`.
    - `pattern`: "permanent", "recurring", "transient", "moving" or "widespread", always by the default method.
    - `c_m`, `amplitude_m`, `period_days` and `phase`: C, α, 2π / ω and φ.
    - `p_value`: that the series has no cycle or, with the paper's methods, that C is 0.
    - With the default only: `q_value`, the false-discovery rate at which a pattern in time holds.
    - Also with the default only: `second_period_days` and `third_period_days` of further cycles, `only_in_season`
      for a word that falls silent out of season, and `most_local_on`, the middle of its most clearly local window.

    References
    ----------
    Han, Jimeno Yepes, Mackinlay and Chi (2016), "Temporal Modelling of Geospatial Words in Twitter".

    Examples
    --------
    >>> import geotext
    >>> words = words_in_time(geotext.load("example-saltmere")).set_index("term")
    >>> words.at["regatta", "pattern"]
    'recurring'
    """
    check_method(method, window_days)
    indexed = IndexedCorpus.of(data)
    timeline = Timeline.of_corpus(indexed, window_days)
    word_counts = count_words(indexed)
    if method == "default":
        table = default_table(CorpusSpread.of(timeline), word_counts)
    else:
        fits = paper_fits(timeline, word_counts)
        table = paper_table(fits, method, default_table(CorpusSpread.of(timeline), word_counts))
    return table.drop(columns="spark")


def check_method(method: str, window_days: float | None = None) -> None:
    """Raise InputError for an unknown method, or for a window that the method does not allow."""
    if method not in get_args(Method):
        raise InputError(f"The method must be 'default', 'sin-mean' or 'sin-median', not {method!r}.")
    if method != "default" and window_days is not None:
        raise InputError(f"The paper's methods keep its window of {paper.WINDOW_DAYS} days.")


def count_words(indexed: IndexedCorpus) -> NgramCounts:
    """Return the word-by-document counts of the single words that could have enough authors for the table."""
    return partitioned_ngrams.count(indexed.stream, min_documents=patterns.MIN_AUTHORS_PER_WORD, max_words=1)


def default_table(corpus_spread: CorpusSpread, word_counts: NgramCounts) -> pd.DataFrame:
    """Return the default method's table: the columns of `words_in_time`, and each word's sparkline as `spark`."""
    report("Following each word through time")
    timeline = corpus_spread.timeline
    uses = timeline.in_time_order(word_counts.matrix)
    blocks = paging.row_blocks(uses)

    def have_enough_authors(rows: slice) -> Bools:
        return has_enough_distinct(*rows_of(uses, rows), timeline.author_ids, patterns.MIN_AUTHORS_PER_WORD)

    enough = np.concatenate(list(map_lazily(have_enough_authors, blocks)))
    if not enough.any():
        raise UnsuitableCorpusError(
            f"This needs words that {patterns.MIN_AUTHORS_PER_WORD} authors use in dated texts, and none does."
        )
    uses = paging.take_rows(uses, enough)
    table = patterns.pattern_table(corpus_spread, uses)
    table = table.assign(term=word_counts.terms["term"][enough].to_numpy(), documents=np.diff(uses.indptr))
    first_columns = [*COLUMNS, "documents"]
    table = table[[*first_columns, *table.columns.drop(first_columns)]]
    return table.sort_values("c_m", kind="stable", ignore_index=True)


def paper_fits(timeline: Timeline, word_counts: NgramCounts) -> Tables:
    """Return the paper's fits to each frequent word's "mean" and "median" series, by its row in `word_counts`."""
    uses = timeline.in_time_order(word_counts.matrix)
    frequent = paper.is_frequent(timeline, uses)
    if not frequent.any():
        raise UnsuitableCorpusError(
            f"The paper's method needs words that are used {paper.MIN_USES} times in each of "
            f"{paper.MIN_WINDOWS} windows of {paper.WINDOW_DAYS} days, and this corpus has none."
        )
    report("Fitting the paper's sinusoids")
    words = word_counts.terms[frequent]
    fits = paper.fit_words(timeline, paging.take_rows(uses, frequent), paper.word_seeds(words["key"]))
    return {name: fit.set_axis(words.index).join(words[["term", "documents"]]) for name, fit in fits.items()}


def paper_table(fits: Tables, method: Method, default: pd.DataFrame) -> pd.DataFrame:
    """Return the significant `paper_fits` of one method, with `pattern`, `authors` and `spark` of `default_table`."""
    fitted = fits[method.removeprefix("sin-")]
    by_default = default.set_index("term")[["pattern", "authors", "spark"]]
    table = fitted[fitted["p_value"] < paper.SIGNIFICANCE].join(by_default, on="term")
    return table.sort_values("c_m", kind="stable", ignore_index=True)[[*COLUMNS, "documents", "authors", "spark"]]


def safe_words(word_counts: NgramCounts, anonymity: KAnonymity) -> pd.Series:
    """Return the words that enough authors use, at enough positions, to be shown to outsiders."""
    return word_counts.terms["term"][anonymity.safe_rows(word_counts.matrix)]


def most_striking_word(table: pd.DataFrame) -> str | None:
    """Return a word to open on: the surest with a cycle, by the calendar if any is, or else a local one that many use.

    An empty table gives None.
    """
    recurring = table[table["pattern"] == "recurring"]
    if len(recurring):
        is_odd = ~periodicity.is_calendar_period(recurring["period_days"].to_numpy())
        sureness = recurring["q_value" if "q_value" in recurring else "p_value"]
        return str(recurring["term"].iloc[np.lexsort((sureness, is_odd))[0]])
    local = table[(table["pattern"] == "permanent") & (table["term"].str.len() > 3) & table["term"].str.isalpha()]
    if len(local):
        return str(local.at[local.nsmallest(max(len(local) // 4, 1), "c_m")["authors"].idxmax(), "term"])
    return None if table.empty else str(table["term"].iloc[0])
