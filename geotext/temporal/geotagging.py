"""The experiment of Han et al. (2016), section 4.3: which ranking of words makes the best naive Bayes geotagger?"""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd
from scipy import sparse, special

from geotext.arrays import Bools, Floats, Ints
from geotext.errors import UnsuitableCorpusError
from geotext.parallel import shards
from geotext.progress import report
from geotext.spatial.locality import author_weights
from geotext.spatial.space import Space

PAPER_METHODS = ("WHOLE", "SIN-MEAN", "SIN-MEDIAN")
DEFAULT, UNDATED, DATED, BASELINE = "default C", "every word", "every word and the date", "commonest place"
_SHARES = np.arange(5, 41, 5) / 43  # the paper's 5,000 to 40,000 of its 43,000 words
_AUTHOR_TEXTS, _AUTHOR_REACH_M, _AUTHOR_SHARE = 10, 150_000, 0.8
_LEAST_CASES = 30


@dataclass(frozen=True, eq=False)
class Texts:
    """By document: its `counts` of each word, its `place` (-1 for none), `day`, `month` of the year and `voice`."""

    counts: sparse.csr_array
    place: Ints
    day: Floats
    month: Ints
    voice: Ints


@dataclass(frozen=True, eq=False)
class Cases:
    """What is to be placed: each row of `members` marks the documents of one author, or a single document."""

    members: sparse.csr_array
    truth: Ints
    unit: str


@dataclass(frozen=True)
class Dating:
    """A training text's weight halves with each `half_life_days` of age, and gains `season` near the same month.

    `smoothing` is added to every count. At a `fairness` of 1, each author has one voice.
    The defaults give plain naive Bayes.
    """

    half_life_days: float = np.inf
    season: float = 0.0
    smoothing: float = 1.0
    fairness: float = 0.0


def cases(space: Space, place: Ints, authors: pd.Series, train: Bools, test: Bools) -> Cases:
    """Authors, by the paper's rule, if enough meet it; otherwise documents.

    The rule: more than 10 texts within 150 km of a place's centre, of which 80% share one place.
    """
    rows = np.flatnonzero(test & (place >= 0))
    centres = pd.DataFrame(space.xy[train]).groupby(place[train]).median().reindex(place[rows]).to_numpy()
    near = rows[(space.distance_m(space.xy[rows], centres) <= _AUTHOR_REACH_M) & (authors.iloc[rows] != "").to_numpy()]
    tally = pd.DataFrame({"author": authors.iloc[near].to_numpy(), "place": place[near]}).value_counts().reset_index()
    total = tally.groupby("author")["count"].transform("sum")
    settled = tally[(total > _AUTHOR_TEXTS) & (tally["count"] >= _AUTHOR_SHARE * total)]
    if len(settled) >= _LEAST_CASES:
        case = pd.Index(settled["author"]).get_indexer(authors)
        rows = np.flatnonzero(test & (case >= 0))
        return Cases(_marks(case[rows], rows, len(place)), settled["place"].to_numpy(), "authors")
    if len(rows) < _LEAST_CASES:
        raise UnsuitableCorpusError(
            f"The test period needs {_LEAST_CASES} texts that lie in a place, and has {len(rows)}."
        )
    return Cases(_marks(np.arange(len(rows)), rows, len(place)), place[rows], "documents")


def _marks(case: Ints, rows: Ints, documents: int) -> sparse.csr_array:
    return sparse.csr_array((np.ones(len(rows)), (case, rows)), shape=(case.max() + 1, documents))


def predict(texts: Texts, train: Bools, asked: Cases, words: Ints, dating: Dating | None = None) -> Ints:
    """Multinomial naive Bayes. With a season, each case has the model of its usual month."""
    dating = dating or Dating()
    rows = np.flatnonzero(train & (texts.place >= 0))
    known, queries = texts.counts[rows][:, words], asked.members @ texts.counts[:, words]
    recency = 0.5 ** ((texts.day[rows].max() - texts.day[rows]) / dating.half_life_days)
    recency *= author_weights(texts.voice[rows]) ** dating.fairness
    month = (
        (asked.members @ np.eye(12)[texts.month - 1]).argmax(axis=1) + 1
        if dating.season
        else np.zeros(len(asked.truth), int)
    )
    predicted = np.empty(len(asked.truth), np.int64)
    for current in np.unique(month):
        weights = recency * (1 + dating.season * np.exp(4 * (np.cos((texts.month[rows] - current) * np.pi / 6) - 1)))
        by_place = sparse.csr_array((weights / weights.mean(), (texts.place[rows], np.arange(len(rows)))))
        counts = by_place @ known / dating.smoothing
        with np.errstate(divide="ignore"):
            prior = np.log(by_place.sum(axis=1))
        # log((count + 1) / total) is a sparse part less a constant, so no table of places by words is ever dense.
        gain, total = counts.log1p().T.tocsr(), np.log(counts.sum(axis=1) + len(words))
        chosen = np.flatnonzero(month == current)
        for part in shards(np.full(len(chosen), len(prior)), 5e6):
            some = queries[chosen[part]]
            predicted[chosen[part]] = ((some @ gain).toarray() - np.outer(some.sum(axis=1), total) + prior).argmax(
                axis=1
            )
    return predicted


def tune(texts: Texts, train: Bools, words: Ints, cases_of: Callable[[Bools, Bools], Cases]) -> Dating:
    """The dating that best places the last quarter of the training period from the rest."""
    placed = train & (texts.place >= 0)
    earlier = placed & (texts.day < np.quantile(texts.day[placed], 0.75))
    if min(earlier.sum(), (placed & ~earlier).sum()) < _LEAST_CASES:
        return Dating()
    held = cases_of(earlier, placed & ~earlier)
    span = float(np.ptp(texts.day[placed]))
    best = Dating()

    def accuracy(dating: Dating) -> float:
        return float((predict(texts, earlier, held, words, dating) == held.truth).mean())

    for name, values in (
        ("fairness", (0, 1)),
        ("smoothing", (1, 0.1, 0.01, 0.001)),
        ("half_life_days", (np.inf, span / 3, span / 10)),
        ("season", (0, 3)),
    ):
        best = max((replace(best, **{name: float(value)}) for value in values), key=accuracy)
    return best


def mcnemar(a: Bools, b: Bools) -> float:
    """The exact two-sided p-value that two methods are right equally often on the same cases."""
    only_a, only_b = int((a & ~b).sum()), int((b & ~a).sum())
    return min(1.0, 2 * float(special.bdtr(min(only_a, only_b), only_a + only_b, 0.5)))


def compare(
    texts: Texts,
    train: Bools,
    test: Bools,
    cases_of: Callable[[Bools, Bools], Cases],
    rankings: Mapping[str, Ints],
    every_word: Ints,
) -> dict[str, pd.DataFrame]:
    """`rankings` gives the paper's vocabulary, most local first, by each of its methods and by `DEFAULT`.

    `DATED` and `UNDATED` have `every_word` instead, and are tested against each of the others at its best size.
    `cases_of` gives the `cases` for any training and test documents.
    """
    vocabulary, known = len(rankings["WHOLE"]), train & (texts.place >= 0)
    sizes = np.unique(np.maximum(np.round(_SHARES * vocabulary), 1).astype(int)).tolist()
    asked = cases_of(train, test)
    accuracy: list[tuple[int, str, float]] = []
    tests: list[tuple[int, str, str, float, float]] = []
    right: dict[str, Bools] = {}
    best: dict[str, Bools] = {}

    def score(size: int, guesses: Mapping[str, Ints], pairs: list[tuple[str, str]]) -> None:
        right.update({name: guess == asked.truth for name, guess in guesses.items()})
        accuracy.extend((size, name, right[name].mean()) for name in guesses)
        tests.extend((size, a, b, right[a].mean() - right[b].mean(), mcnemar(right[a], right[b])) for a, b in pairs)
        best.update({name: max(best.get(name, right[name]), right[name], key=np.mean) for name in guesses})

    report("Placing the test period's texts")
    for size in sizes:
        report(done=size / sizes[-1])
        guesses = {name: predict(texts, train, asked, words[:size]) for name, words in rankings.items()}
        score(size, guesses, [*((name, "WHOLE") for name in (*PAPER_METHODS[1:], DEFAULT)), ("SIN-MEDIAN", "SIN-MEAN")])
    right |= best
    report("Choosing how much the date counts")
    dating = tune(texts, train, every_word, cases_of)
    guesses = {
        UNDATED: predict(texts, train, asked, every_word, replace(dating, half_life_days=np.inf, season=0.0)),
        DATED: predict(texts, train, asked, every_word, dating),
    }
    score(len(every_word), guesses, [(DATED, name) for name in (*PAPER_METHODS, UNDATED)])
    score(0, {BASELINE: np.full(len(asked.truth), np.bincount(texts.place[known]).argmax())}, [])
    setup = {
        "unit": asked.unit,
        "cases": len(asked.truth),
        "training_texts": int(known.sum()),
        "places": len(np.unique(texts.place[known])),
        "vocabulary": vocabulary,
    }
    return {
        "setup": pd.DataFrame([setup | vars(dating)]),
        "accuracy": pd.DataFrame(accuracy, columns=["words", "method", "accuracy"]),
        "significance": pd.DataFrame(tests, columns=["words", "method", "against", "gain", "p_value"]),
    }
