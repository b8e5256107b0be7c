"""The models under scikit-learn's conventions."""

from collections.abc import Sequence
from typing import Any, Self

import numpy as np
import pandas as pd
import shapely
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils.validation import check_is_fitted

from geotext.classify.default import SelfTrainingSVM
from geotext.corpus import query_texts
from geotext.corpus.texts import join_fields
from geotext.names.mapping.gazetteer import MIN_MAP_SCORE
from geotext.service import locating, names
from geotext.service.api import Subject, as_study
from geotext.service.classifying import Labelled


class NameFinder(BaseEstimator):  # type: ignore[misc]
    """`fit` finds a corpus's names (`names_`), and `predict` gives the dominant one at each position."""

    def __init__(self, threshold: float = MIN_MAP_SCORE) -> None:
        self.threshold = threshold

    def fit(self, corpus: Subject, y: None = None) -> Self:
        study = as_study(corpus)
        self.names_ = names.table(study, min_score=self.threshold)
        self.space_ = study.space
        self.zones_ = names.city_map(study, self.threshold).areas.query("leads")[["term", "zone"]]
        return self

    def predict(self, positions: pd.DataFrame) -> np.ndarray:
        """For rows with `latitude` and `longitude`. Empty where no name is agreed."""
        check_is_fitted(self)
        xy = self.space_.project(*positions[["latitude", "longitude"]].to_numpy(float).T)
        result = np.full(len(xy), "", object)
        for term, zone in self.zones_.itertuples(index=False):
            result[shapely.contains_xy(zone, *xy.T)] = term
        return result


class TextLocator(BaseEstimator):  # type: ignore[misc]
    """`fit` learns from a corpus, and `predict` gives each text's latitude and longitude."""

    def __init__(self, method: locating.Method = "default") -> None:
        self.method = method

    def fit(self, corpus: Subject, y: None = None) -> Self:
        self.study_ = as_study(corpus)
        self.locate([""])
        return self

    def locate(self, texts: query_texts.TextInput) -> pd.DataFrame:
        """With the ids and radii too."""
        check_is_fitted(self)
        return locating.locate(self.study_, query_texts.read(texts), self.method)

    def predict(self, texts: query_texts.TextInput) -> np.ndarray:
        return np.asarray(self.locate(texts)[["latitude", "longitude"]])


class PostClassifier(ClassifierMixin, BaseEstimator):  # type: ignore[misc]
    """The default classifier, on lists of texts. `fit` also learns from any `unlabelled` ones of the target city."""

    def __init__(self, embeddings: bool = False) -> None:
        self.embeddings = embeddings

    def fit(
        self, texts: query_texts.TextInput, y: Sequence[Any], unlabelled: query_texts.TextInput | None = None
    ) -> Self:
        self.classes_, numbers = np.unique(y, return_inverse=True)
        known = Labelled.of(_texts(texts), pd.Series(numbers, dtype="str"))
        others = None if unlabelled is None else _texts(unlabelled)
        self.model_ = SelfTrainingSVM.train(known.texts, numbers, unlabelled=others, embedded=self.embeddings)
        return self

    def predict_proba(self, texts: query_texts.TextInput) -> np.ndarray:
        check_is_fitted(self)
        return self.model_.probabilities(_texts(texts))

    def predict(self, texts: query_texts.TextInput) -> np.ndarray:
        best = self.predict_proba(texts).argmax(axis=1)
        return np.asarray(self.classes_[best])


def _texts(texts: query_texts.TextInput) -> pd.Series:
    return join_fields(query_texts.read(texts).texts)
