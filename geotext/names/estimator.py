"""NameFinder: the neighbourhood names of a corpus, as a scikit-learn estimator that names positions."""

# ruff: noqa: N803 (scikit-learn calls the data X)

from numbers import Real
from typing import Self

import geopandas as gpd
import numpy as np
import numpy.typing as npt
import pandas as pd
import shapely
from sklearn.base import BaseEstimator
from sklearn.utils.validation import check_is_fitted

from geotext.corpus.inputs import CorpusLike
from geotext.errors import InputError, UnsuitableCorpusError
from geotext.names import export
from geotext.names.detection import claims, reranking
from geotext.names.finding import find_gazetteer
from geotext.names.mapping import name_map
from geotext.names.occurrences import Occurrences
from geotext.names.query_positions import PositionsLike, read_positions
from geotext.names.spelling import lexicon
from geotext.names.status import REJECTED
from geotext.names.thresholds import MIN_MAP_SCORE
from geotext.spatial.space import Space
from geotext.text.indexed import IndexedCorpus
from geotext.text.matching import PhraseMatcher
from geotext.text.stream import keys


class NameFinder(BaseEstimator):  # type: ignore[misc]
    """Finds the neighbourhood names in geotagged texts, and says what a position is called.

    It learns from texts and positions alone. A position is given the name that most of the authors around it claim to
    be in. A fitted finder holds names and shapes, but no texts and no document's position.

    Parameters
    ----------
    threshold
        The score, from 0 to 1, from which a candidate counts as a name.

    Attributes
    ----------
    names_
        A GeoDataFrame of the names and their footprints, as from `geotext.find_names` with `min_score=threshold`.
    zones_
        The `term` of each name that can be predicted, and its `zone` on the plane of `space_`. No two overlap.
    space_
        The projection.
    spellings_
        A row per spelling of each likely name: its `key`, and the name's `term` and `score`.

    Examples
    --------
    >>> import geotext
    >>> finder = NameFinder().fit(geotext.load("example-saltmere"))
    >>> middle = finder.names_.set_index("term").geometry["Fenwick"].centroid
    >>> finder.predict([[middle.y, middle.x], [48.14, 11.58]]).tolist()
    ['Fenwick', '']
    """

    names_: gpd.GeoDataFrame
    zones_: pd.DataFrame
    space_: Space
    spellings_: pd.DataFrame

    def __init__(self, threshold: float = MIN_MAP_SCORE) -> None:
        self.threshold = threshold

    def fit(self, X: CorpusLike, y: npt.ArrayLike | None = None) -> Self:
        """Find the names and draw their zones.

        Parameters
        ----------
        X
            A DataFrame, a GeoDataFrame in any CRS, a path or a corpus. One from `geotext.load` brings its decisions.
        y
            The true names, which nothing is learnt from. Any column of X that holds them is not read.
        """
        if not isinstance(self.threshold, Real) or not 0 <= float(self.threshold) <= 1:
            raise InputError(f"The threshold must be a number from 0 to 1, not {self.threshold!r}.")
        gazetteer = find_gazetteer(_without_answers(X, y))
        drawn = name_map.draw(gazetteer, self.threshold)
        default_map = drawn if self.threshold == MIN_MAP_SCORE else name_map.draw(gazetteer, MIN_MAP_SCORE)
        table = export.candidate_table(gazetteer.names, min_score=self.threshold)
        names = gazetteer.names
        likely = names[(names["score"] >= min(self.threshold, MIN_MAP_SCORE)) & (names["status"] != REJECTED)]
        spellings = likely[["keys", "term", "score"]].explode("keys", ignore_index=True)

        self.names_ = export.with_footprints(table, export.measure_footprints(gazetteer, default_map, table, "outer"))
        self.zones_ = drawn.areas.loc[drawn.areas["leads"], ["term", "zone"]]
        self.space_ = gazetteer.indexed.space.without_documents()
        self.spellings_ = spellings.rename(columns={"keys": "key"}).drop_duplicates("key", ignore_index=True)
        return self

    def predict(self, X: PositionsLike) -> npt.NDArray[np.object_]:
        """Return the name at each position, in order. It is "" where no name is agreed, or a row has no position.

        Parameters
        ----------
        X
            A GeoDataFrame or GeoSeries in any CRS, a DataFrame with columns such as `lat` and `lon`, an (n, 2) array
            of latitude and longitude, a path or a corpus. Any texts are ignored.
        """
        check_is_fitted(self)
        degrees = read_positions(X)
        placed = np.flatnonzero(~np.isnan(degrees[:, 0]))
        xy = self.space_.project(*degrees[placed].T)
        predicted = np.full(len(degrees), "", object)
        for term, zone in self.zones_.itertuples(index=False):
            predicted[placed[shapely.contains_xy(zone, *xy.T)]] = term
        return predicted

    def score(self, X: PositionsLike, y: npt.ArrayLike | None = None) -> float:
        """Return the share of rows that are given the right name, from 0 to 1.

        Parameters
        ----------
        X
            As for `predict`. Without y, it must have texts too, which should not be those that were fitted.
        y
            The true name of each row, empty or missing where there is none. Any of a name's spellings is right,
            whatever its case, accents, spacing, article or usual abbreviations.

        Notes
        -----
        Without y, the texts supply the answers: of those that claim to be in a found name ("a loft in Fenwick", not
        "near Fenwick"), this is the share whose position is given a name that they claim. Claims are told by their
        wording alone. The names that count are those at the default threshold, so that every finder is judged on the
        same texts and none gains by keeping only its surest names.
        """
        check_is_fitted(self)
        if y is None:
            return self._agreement_with_texts(IndexedCorpus.of(X))
        predicted = self.predict(X)
        if np.shape(y) != predicted.shape or not len(predicted):
            raise InputError(
                f"y needs one name for each of the {len(predicted):,} rows, but its shape is {np.shape(y)}."
            )
        terms = self.spellings_["term"].tolist()
        right = {("", "")}
        right.update(zip(terms, map(lexicon.canonical, self.spellings_["key"]), strict=True))
        right.update(zip(terms, map(lexicon.canonical, keys(terms)), strict=True))  # a reviewer may have renamed it
        true_forms = map(lexicon.canonical, keys(_as_strings(y)))
        return float(np.mean([pair in right for pair in zip(predicted, true_forms, strict=True)]))

    def _agreement_with_texts(self, indexed: IndexedCorpus) -> float:
        claimed = self._claims(indexed)
        judged = claimed.loc[claimed["score"] >= MIN_MAP_SCORE, "document"].unique()
        if not len(judged):
            raise UnsuitableCorpusError("None of these texts claims to be in a found name. Give more texts, or give y.")
        predicted = self.predict(indexed.corpus)
        agrees = claimed["term"].to_numpy(object) == predicted[claimed["document"]]
        return float(np.isin(judged, claimed.loc[agrees, "document"]).mean())

    def _claims(self, indexed: IndexedCorpus) -> pd.DataFrame:
        """Return a row of `spellings_` for each `document` whose wording claims that spelling."""
        matcher = PhraseMatcher(self.spellings_["key"].tolist())
        phrase, start = matcher.uses(indexed.stream)
        if not len(phrase):
            return self.spellings_.iloc[:0].assign(document=phrase)
        stop = (start + matcher.lengths[phrase]).astype(np.int32)
        uses = Occurrences(indexed, len(self.spellings_), phrase, start, stop)
        # A text in "North Bellcote" does not also claim Bellcote.
        mentions = claims.mentions(reranking.standalone_uses(uses, self.spellings_["score"].to_numpy()), None)
        mentions = mentions[claims.strength(mentions["probability"].to_numpy()) >= claims.CLAIM_THRESHOLD]
        return self.spellings_.iloc[mentions["phrase"]].assign(document=mentions["document"].to_numpy())


def _without_answers(data: CorpusLike, y: npt.ArrayLike | None) -> CorpusLike:
    """Drop a frame's columns that equal y, since the reader might otherwise take one for a title or a text."""
    if y is None or not isinstance(data, pd.DataFrame) or np.size(y) != len(data):
        return data
    answers = _as_strings(y)
    copies = []
    for header, column in data.select_dtypes(exclude=["number", "geometry"]).items():
        # The first rows tell most columns apart, without reading all of a large frame.
        if _as_strings(column.head(100)) == answers[:100] and _as_strings(column) == answers:
            copies.append(header)
    return data.drop(columns=copies)


def _as_strings(values: npt.ArrayLike) -> list[str]:
    return ["" if pd.isna(value) is True else str(value) for value in np.asarray(values, object).ravel()]
