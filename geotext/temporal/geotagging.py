"""A naive Bayes geotagger, which can weigh its training texts by date, and the cases that it is tested on."""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd
from scipy import sparse

from geotext.arrays import Bools, Floats, Ints, shards
from geotext.errors import UnsuitableCorpusError
from geotext.spatial.population import author_weights
from geotext.spatial.space import Space

TRAINING_SHARE = 0.75
_MIN_CASES = 30
# The paper's rule for an author's true place.
_AUTHOR_TEXTS = 10
_AUTHOR_RADIUS_M = 150_000
_AUTHOR_SHARE = 0.8


@dataclass(frozen=True, eq=False)
class GeotaggingDocuments:
    """What the geotagger knows of each document.

    Attributes
    ----------
    counts
        Documents by words.
    space
        The positions.
    place_ids
        The number of each document's place, or -1 for none.
    day, month
        The day of the timeline, and the month of the year from 1 to 12.
    authors
        The names as the file gives them, and empty where it gives none.
    author_ids
        A number per author, in which anonymous copies of a text count as one author.
    """

    counts: sparse.csr_array
    space: Space
    place_ids: Ints
    day: Floats
    month: Ints
    authors: pd.Series
    author_ids: Ints


@dataclass(frozen=True, eq=False)
class EvaluationCases:
    """What is to be placed. The `unit` is "authors" or "documents", and a row of `members` marks a case's documents."""

    members: sparse.csr_array
    true_place: Ints
    unit: str


@dataclass(frozen=True)
class GeotaggerSettings:
    """How the training texts are weighed. The defaults give plain naive Bayes.

    Attributes
    ----------
    half_life_days
        A text's weight halves with each such span of age.
    season
        The extra weight of a text from the case's own month. It falls away over the months on either side.
    smoothing
        Added to every count.
    fairness
        At 1, each author's texts weigh one in all. At 0, each text does.
    """

    half_life_days: float = np.inf
    season: float = 0.0
    smoothing: float = 1.0
    fairness: float = 0.0


def select_cases(documents: GeotaggingDocuments, train: Bools, test: Bools) -> EvaluationCases:
    """Return the test period's authors if enough of them meet the paper's rule, and otherwise its documents.

    The rule: more than 10 texts within 150 km of a place's centre, of which 80% share one place.
    """
    space, place_ids, authors = documents.space, documents.place_ids, documents.authors
    rows = np.flatnonzero(test & (place_ids >= 0))
    centres = pd.DataFrame(space.xy[train]).groupby(place_ids[train]).median().reindex(place_ids[rows]).to_numpy()
    near_centre = space.distance_m(space.xy[rows], centres) <= _AUTHOR_RADIUS_M
    counted = rows[near_centre & (authors.iloc[rows] != "").to_numpy()]
    visits = pd.DataFrame({"author": authors.iloc[counted].to_numpy(), "place": place_ids[counted]})
    tally = visits.value_counts().reset_index()
    total = tally.groupby("author")["count"].transform("sum")
    settled = tally[(total > _AUTHOR_TEXTS) & (tally["count"] >= _AUTHOR_SHARE * total)]
    if len(settled) >= _MIN_CASES:
        case_ids = pd.Index(settled["author"]).get_indexer(authors)
        rows = np.flatnonzero(test & (case_ids >= 0))
        members = _membership(case_ids[rows], rows, len(place_ids))
        return EvaluationCases(members, settled["place"].to_numpy(), "authors")
    if len(rows) < _MIN_CASES:
        raise UnsuitableCorpusError(
            f"The test period needs {_MIN_CASES} texts that lie in a place, and has {len(rows)}."
        )
    return EvaluationCases(_membership(np.arange(len(rows)), rows, len(place_ids)), place_ids[rows], "documents")


def errors_m(documents: GeotaggingDocuments, train: Bools, cases: EvaluationCases, predicted: Ints) -> Floats:
    """Return the distance from each case's median position to that of the training texts in its predicted place."""
    xy, members = pd.DataFrame(documents.space.xy), cases.members.tocoo()
    centres = xy[train].groupby(documents.place_ids[train]).median().reindex(predicted)
    return documents.space.distance_m(centres.to_numpy(), xy.iloc[members.col].groupby(members.row).median().to_numpy())


def _membership(case_ids: Ints, rows: Ints, documents: int) -> sparse.csr_array:
    return sparse.csr_array((np.ones(len(rows)), (case_ids, rows)), shape=(case_ids.max() + 1, documents))


def predict(
    documents: GeotaggingDocuments,
    train: Bools,
    cases: EvaluationCases,
    words: Ints,
    settings: GeotaggerSettings | None = None,
) -> Ints:
    """Return each case's likeliest place, by multinomial naive Bayes over the given words.

    With a `season`, each case is placed by a model for the month in which it has most documents.
    """
    settings = settings or GeotaggerSettings()
    rows = np.flatnonzero(train & (documents.place_ids >= 0))
    training_counts = documents.counts[rows][:, words]
    case_counts = cases.members @ documents.counts[:, words]
    base_weights = 0.5 ** ((documents.day[rows].max() - documents.day[rows]) / settings.half_life_days)
    base_weights *= author_weights(documents.author_ids[rows]) ** settings.fairness
    if settings.season:
        case_month = (cases.members @ np.eye(12)[documents.month - 1]).argmax(axis=1) + 1
    else:
        case_month = np.zeros(len(cases.true_place), int)
    predicted = np.empty(len(cases.true_place), np.int64)
    for month in np.unique(case_month):
        nearness = np.exp(4 * (np.cos((documents.month[rows] - month) * np.pi / 6) - 1))
        weights = base_weights * (1 + settings.season * nearness)
        by_place = sparse.csr_array((weights / weights.mean(), (documents.place_ids[rows], np.arange(len(rows)))))
        counts = by_place @ training_counts / settings.smoothing
        with np.errstate(divide="ignore"):
            log_prior = np.log(by_place.sum(axis=1))
        # log((count + 1) / total) is a sparse part less a constant, so no table of places by words is ever dense.
        log_counts = counts.log1p().T.tocsr()
        log_total = np.log(counts.sum(axis=1) + len(words))
        chosen = np.flatnonzero(case_month == month)
        for part in shards(np.full(len(chosen), len(log_prior)), 5e6):
            batch = case_counts[chosen[part]]
            log_posterior = (batch @ log_counts).toarray() - np.outer(batch.sum(axis=1), log_total) + log_prior
            predicted[chosen[part]] = log_posterior.argmax(axis=1)
    return predicted


def tune(documents: GeotaggingDocuments, train: Bools, words: Ints) -> GeotaggerSettings:
    """Return the settings that best place the last quarter of the training period from the rest, chosen one by one."""
    placed = train & (documents.place_ids >= 0)
    earlier = placed & (documents.day < np.quantile(documents.day[placed], TRAINING_SHARE))
    later = placed & ~earlier
    best = GeotaggerSettings()
    if min(earlier.sum(), later.sum()) < _MIN_CASES:
        return best
    held_out = select_cases(documents, earlier, later)

    def accuracy(settings: GeotaggerSettings) -> float:
        return float((predict(documents, earlier, held_out, words, settings) == held_out.true_place).mean())

    span_days = float(np.ptp(documents.day[placed]))
    choices = {
        "fairness": (0, 1),
        "smoothing": (1, 0.1, 0.01, 0.001),
        "half_life_days": (np.inf, span_days / 3, span_days / 10),
        "season": (0, 3),
    }
    for name, values in choices.items():
        candidates = [replace(best, **{name: float(value)}) for value in values]
        best = max(candidates, key=accuracy)
    return best
