"""TextLocator: every locating method as one scikit-learn estimator."""

# ruff: noqa: N803 (scikit-learn finds its data by the name X)

from collections.abc import Sequence
from typing import Any, Self

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator
from sklearn.utils.validation import check_is_fitted

from geotext.arrays import Floats
from geotext.corpus import query_texts
from geotext.earth import great_circle_m
from geotext.errors import InputError
from geotext.locate import estimator_input
from geotext.locate.methods import Method, check_method
from geotext.locate.prediction import fit_locator, predict_positions
from geotext.names.finding import HasReviewedNames, find_gazetteer, place_name_keys
from geotext.text.indexed import IndexedCorpus
from geotext.text.stream import keys


class TextLocator(BaseEstimator):  # type: ignore[misc]
    """Predicts the latitude and longitude of a text, having learnt from texts with positions.

    Parameters
    ----------
    method
        "default", or one of the methods of Abbasi and Alesheikh (2023): "lda", "rcs" or "dcs".
    place_names
        The names that the paper's methods take out of every text, such as `["Capitol Hill"]`. With None they are
        found in the training texts and their name lists; `[]` takes none out. The default method ignores this.

    Attributes
    ----------
    locator_
        The fitted model.
    place_names_
        The keys of the names that are taken out.
    text_columns_
        The columns that were read as text. A later DataFrame that has them all is read in the same way.

    Examples
    --------
    >>> import geotext
    >>> from sklearn.model_selection import train_test_split
    >>> listings = geotext.load("example-saltmere").corpus.to_frame()
    >>> train, test = train_test_split(listings, random_state=0)
    >>> locator = TextLocator().fit(train["text"], train[["latitude", "longitude"]], authors=train["author"])
    >>> locator.predict(["A loft in Fenwick", "Close to Orrin Lighthouse"]).shape
    (2, 2)
    >>> locator.score(test["text"], test[["latitude", "longitude"]]) > -1000
    True
    """

    def __init__(self, method: Method = "default", *, place_names: Sequence[str] | None = None) -> None:
        self.method = method
        self.place_names = place_names

    def fit(self, X: Any, y: Any = None, *, authors: ArrayLike | None = None) -> Self:
        """Learn where texts are from. It needs about 50 texts by different authors.

        As when a file is read, empty texts are skipped, and so are a few positions far from all the others.

        Parameters
        ----------
        X
            With `y`, the texts: a list, an array, a Series or a DataFrame. If all of a DataFrame's columns hold
            strings, all are read as text; otherwise its text columns are guessed, as by `geotext.read`.
            Without `y`, texts with positions: a DataFrame, a GeoDataFrame in any CRS, a path or a corpus. The
            predictions are then those of `geotext locate`.
        y
            A position per text, matched by order: (latitude, longitude) pairs in degrees, a DataFrame with columns
            of those names in any order, or a GeoSeries or GeoDataFrame in any CRS.
        authors
            With `y`, each text's author, so that one author's many texts count once. Without it, only identical
            texts are taken to have one author.

        Returns
        -------
        The fitted estimator.
        """
        check_method(self.method)
        if y is None:
            if authors is not None:
                raise InputError("Give authors together with y. Without y, they are read from X's author column.")
            indexed = _index(X)
            columns = list(indexed.corpus.texts.fields)
        else:
            texts = estimator_input.read_texts(X, estimator_input.text_columns(X)).texts
            columns = list(texts.columns)
            degrees = estimator_input.read_positions(y, len(texts))
            indexed = IndexedCorpus.of(estimator_input.build_corpus(texts, degrees, authors))
        place_names = self._place_name_keys(X if isinstance(X, HasReviewedNames) else indexed, indexed)
        self.locator_ = fit_locator(indexed, self.method, place_names=place_names)
        self.place_names_ = place_names
        self.text_columns_ = columns
        return self

    def predict(self, X: Any) -> Floats:
        """Return an array with a row per text of X, and the columns latitude and longitude, whatever y's order."""
        return np.array(self.locate(X)[["latitude", "longitude"]], dtype=float)

    def locate(self, X: Any) -> pd.DataFrame:
        """Return the table that `geotext locate` writes, with a row per text.

        Parameters
        ----------
        X
            The texts: a list, an array, a Series, a DataFrame, a path or a corpus.

        Returns
        -------
        `id`, `latitude`, `longitude` and `radius80_m`, within which four in five such texts lie, and then X's own
        columns. The default method adds `telling`, which is False for a text that says little about place.
        """
        check_is_fitted(self)
        return predict_positions(self.locator_, estimator_input.read_texts(X, self.text_columns_))

    def score(self, X: Any, y: Any = None) -> float:
        """Return minus the median great-circle error in metres, so that higher is better.

        X and y are as for `fit`. Without y, the documents of X that have a reliable position are scored.
        """
        check_is_fitted(self)
        if y is None:
            corpus = _index(X).corpus
            texts = query_texts.from_corpus(corpus)
            truth = corpus.documents[["latitude", "longitude"]].to_numpy()
        else:
            texts = estimator_input.read_texts(X, self.text_columns_)
            truth = estimator_input.read_positions(y, len(texts.ids))
        predicted = predict_positions(self.locator_, texts)
        latitude, longitude = predicted[["latitude", "longitude"]].to_numpy().T
        return -float(np.median(great_circle_m(latitude, longitude, tuple(truth.T))))

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.string = True
        tags.input_tags.one_d_array = True
        tags.target_tags.multi_output = True
        tags.target_tags.single_output = False
        return tags

    def _place_name_keys(self, named: Any, indexed: IndexedCorpus) -> list[str]:
        """Return the keys to take out. `named` is the data in which names are found, if none were given."""
        if self.method == "default":
            return []
        if self.place_names is None:
            return place_name_keys(find_gazetteer(named), indexed.corpus.references)
        if isinstance(self.place_names, str):
            raise InputError(f"place_names must be a list of names, such as [{self.place_names!r}].")
        if len(self.place_names) == 0:
            return []
        return sorted(set(keys(self.place_names)) - {""})


def _index(X: Any) -> IndexedCorpus:
    """Index data that must carry its own positions."""
    if not estimator_input.carries_positions(X):
        raise InputError(
            "y is missing. Give each text's latitude and longitude, or an X that has positions: "
            "a DataFrame, a GeoDataFrame, a path or a corpus."
        )
    return IndexedCorpus.of(X)
