"""The experiment of Han et al. (2016), section 4.3: which ranking of words makes the best naive Bayes geotagger?"""

from collections.abc import Mapping
from dataclasses import asdict, replace

import numpy as np
import pandas as pd
from scipy import special

from geotext.arrays import Bools, Ints
from geotext.corpus.inputs import CorpusLike
from geotext.errors import UnsuitableCorpusError
from geotext.progress import report
from geotext.result_tables import Tables
from geotext.temporal import geotagging, paper, patterns, places
from geotext.temporal.geotagging import GeotaggingDocuments
from geotext.temporal.spread import CorpusSpread
from geotext.temporal.timeline import Timeline
from geotext.temporal.words import count_words, paper_fits
from geotext.text.indexed import IndexedCorpus
from geotext.text.ngrams import NgramCounts

PAPER_METHODS = ("WHOLE", "SIN-MEAN", "SIN-MEDIAN")
DEFAULT = "default C"
UNDATED = "every word"
DATED = "every word and the date"
BASELINE = "commonest place"
_VOCABULARY_SHARES = np.arange(5, 41, 5) / 43  # the paper's 5,000 to 40,000 of its 43,000 words
_TESTED_PAIRS = [("SIN-MEAN", "WHOLE"), ("SIN-MEDIAN", "WHOLE"), (DEFAULT, "WHOLE"), ("SIN-MEDIAN", "SIN-MEAN")]


def evaluate_geotagging(
    data: CorpusLike,
    *,
    places_from: str | None = None,
    cell_m: float | None = None,
    at: str | pd.Timestamp | None = None,
    name_lists: places.NameLists | None = None,
    word_counts: NgramCounts | None = None,
) -> Tables:
    """Train naive Bayes geotaggers on the earlier texts, and return how well each places the later ones.

    WHOLE, SIN-MEAN, SIN-MEDIAN and "default C" each rank the paper's vocabulary by how local its words are in the
    training period, and are tested with the top n words. "every word" and "every word and the date" use all the words
    that are in 20 training texts. "commonest place" is the baseline.

    Parameters
    ----------
    data
        A DataFrame, a GeoDataFrame, a path or a corpus, with positions and dates.
    places_from
        A column, the title of a name list that has polygons, or "grid". The default is the corpus's groups, or else
        the first list of polygons, or else a grid.
    cell_m
        The width of the grid's cells, chosen from the corpus unless given. Giving it makes a grid the default.
    at
        Where the test period starts. By default three quarters of the texts come before it.
    name_lists
        The name lists by title. The default is the corpus's own.
    word_counts
        The result of `count_words`, to save counting again.

    Returns
    -------
    Three tables, by name.

    - `setup`: one row, with the `unit` that is placed (authors or documents), the numbers of `cases`,
      `training_texts` and `places`, the size of the `vocabulary`, the tuned `GeotaggerSettings`, `places_from` and
      `tested_from`.
    - `accuracy`: the number of `words`, the `method`, its `accuracy`, and its `median_error_m` and `mean_error_m`
      from the middle of the predicted place.
    - `significance`: `words`, `method`, `against`, the `gain` in accuracy and McNemar's `p_value`. The dated
      geotagger is tested against each of the paper's methods at that method's best n.

    References
    ----------
    Han, Jimeno Yepes, Mackinlay and Chi (2016), "Temporal Modelling of Geospatial Words in Twitter", section 4.3.

    Examples
    --------
    >>> import geotext
    >>> tables = evaluate_geotagging(geotext.load("example-saltmere"))
    >>> best = tables["accuracy"].groupby("method")["accuracy"].max()
    >>> bool(best["every word"] > best["commonest place"])
    True
    """
    indexed = IndexedCorpus.of(data)
    if name_lists is None:
        name_lists = indexed.corpus.references
    timeline = Timeline.of_corpus(indexed)
    times = indexed.corpus.documents["time"]
    split = pd.Timestamp(at) if at else times.iloc[timeline.documents].quantile(geotagging.TRAINING_SHARE).floor("h")
    source = places_from or places.default_source(indexed, name_lists, cell_m)
    place_ids, description = places.assign_places(indexed, source, name_lists, cell_m)

    day = np.full(len(times), np.nan)
    day[timeline.documents] = timeline.days
    train = (times < split).to_numpy() & ~np.isnan(day)
    test = (times >= split).to_numpy() & ~np.isnan(day)
    if len(np.unique(place_ids[train & (place_ids >= 0)])) < 2:
        raise UnsuitableCorpusError(
            f"The texts before {split:%Y-%m-%d} must lie in two places or more, by {description}."
        )

    if word_counts is None:
        word_counts = count_words(indexed)
    training_timeline = Timeline.of(indexed.space, times.where(train), indexed.author_ids)
    rankings = rank_words(training_timeline, word_counts)
    training_uses = np.diff(training_timeline.in_time_order(word_counts.matrix).indptr)
    documents = GeotaggingDocuments(
        counts=word_counts.matrix.T.tocsr().astype(np.int32),
        space=indexed.space,
        place_ids=place_ids,
        day=day,
        month=times.dt.month.fillna(1).to_numpy(int),
        authors=indexed.corpus.documents["author"],
        author_ids=indexed.author_ids,
    )
    tables = _compare(documents, train, test, rankings, np.flatnonzero(training_uses >= patterns.MIN_AUTHORS_PER_WORD))
    return tables | {"setup": tables["setup"].assign(places_from=description, tested_from=split)}


def rank_words(timeline: Timeline, word_counts: NgramCounts) -> dict[str, Ints]:
    """Return each method's ranking of the paper's vocabulary, the most local first, as rows of `word_counts`."""
    fits = paper_fits(timeline, word_counts)
    words = fits["mean"].index.to_numpy()
    uses = timeline.in_time_order(word_counts.matrix[words])
    seeds = paper.word_seeds(word_counts.terms["key"][words])
    spread_m = {"WHOLE": pd.Series(paper.whole_period_median_m(timeline, uses, seeds), words)}
    for name, fit in fits.items():
        spread_m[f"SIN-{name.upper()}"] = fit.loc[fit["p_value"] < paper.SIGNIFICANCE, "c_m"]
    spread_m[DEFAULT] = patterns.pattern_table(CorpusSpread.of(timeline), uses)["c_m"].set_axis(words)
    return {method: values.sort_values(kind="stable").index.to_numpy() for method, values in spread_m.items()}


def mcnemar(a: Bools, b: Bools) -> float:
    """Return the exact two-sided p-value that two methods are right equally often on the same cases."""
    only_a = int((a & ~b).sum())
    only_b = int((b & ~a).sum())
    return min(1.0, 2 * float(special.bdtr(min(only_a, only_b), only_a + only_b, 0.5)))


def _compare(
    documents: GeotaggingDocuments, train: Bools, test: Bools, rankings: Mapping[str, Ints], every_word: Ints
) -> Tables:
    """Test each ranking at each size, and then the geotaggers that have `every_word`."""
    vocabulary = len(rankings["WHOLE"])
    sizes = np.unique(np.maximum(np.round(_VOCABULARY_SHARES * vocabulary), 1).astype(int)).tolist()
    cases = geotagging.select_cases(documents, train, test)
    correct: dict[tuple[int, str], Bools] = {}  # by the number of words and the method
    accuracy, tests = [], []

    def score(size: int, method: str, predicted: Ints, words: int) -> None:
        correct[size, method] = predicted == cases.true_place
        errors_m = geotagging.errors_m(documents, train, cases, predicted)
        accuracy.append((words, method, correct[size, method].mean(), np.median(errors_m), errors_m.mean()))

    report("Placing the test period's texts")
    for size in sizes:
        report(done=size / sizes[-1])
        for method, words in rankings.items():
            # A ranking that keeps only significant fits may have fewer words than are asked for.
            score(size, method, geotagging.predict(documents, train, cases, words[:size]), min(size, len(words)))
        for method, against in _TESTED_PAIRS:
            tests.append((size, method, against, *_gain_and_p_value(correct[size, method], correct[size, against])))

    report("Choosing how much the date counts")
    tuned = geotagging.tune(documents, train, every_word)
    full_size = len(every_word)
    for method, settings in {UNDATED: replace(tuned, half_life_days=np.inf, season=0.0), DATED: tuned}.items():
        score(full_size, method, geotagging.predict(documents, train, cases, every_word, settings), full_size)
    rivals = {method: max((correct[size, method] for size in sizes), key=np.mean) for method in PAPER_METHODS}
    rivals[UNDATED] = correct[full_size, UNDATED]
    for against, rival in rivals.items():
        tests.append((full_size, DATED, against, *_gain_and_p_value(correct[full_size, DATED], rival)))

    training_places = documents.place_ids[train & (documents.place_ids >= 0)]
    score(0, BASELINE, np.full(len(cases.true_place), np.bincount(training_places).argmax()), 0)
    setup = {
        "unit": cases.unit,
        "cases": len(cases.true_place),
        "training_texts": len(training_places),
        "places": len(np.unique(training_places)),
        "vocabulary": vocabulary,
    }
    columns = ["words", "method", "accuracy", "median_error_m", "mean_error_m"]
    return {
        "setup": pd.DataFrame([setup | asdict(tuned)]),
        "accuracy": pd.DataFrame(accuracy, columns=columns).drop_duplicates(columns[:2], ignore_index=True),
        "significance": pd.DataFrame(tests, columns=["words", "method", "against", "gain", "p_value"]),
    }


def _gain_and_p_value(correct: Bools, rival: Bools) -> tuple[float, float]:
    return float(correct.mean() - rival.mean()), mcnemar(correct, rival)
