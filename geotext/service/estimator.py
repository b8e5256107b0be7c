"""The models under scikit-learn's conventions."""

from typing import Self

import numpy as np
import pandas as pd
import shapely
from sklearn.base import BaseEstimator
from sklearn.utils.validation import check_is_fitted

from geotext.corpus import questions
from geotext.names.gazetteer import THRESHOLD
from geotext.service import locating, names
from geotext.service.api import Subject, as_study


class NameFinder(BaseEstimator):  # type: ignore[misc]
    """`fit` finds a corpus's names (`names_`), and `predict` gives the dominant one at each position."""

    def __init__(self, threshold: float = THRESHOLD) -> None:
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

    def locate(self, texts: questions.Questions) -> pd.DataFrame:
        """With the ids and radii too."""
        check_is_fitted(self)
        return locating.locate(self.study_, questions.read(texts), self.method)

    def predict(self, texts: questions.Questions) -> np.ndarray:
        return np.asarray(self.locate(texts)[["latitude", "longitude"]])
