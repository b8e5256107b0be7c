"""Trains learners on one city's posts, and scores them by cross-validation or on other cities."""

import warnings
from collections.abc import Sequence

import numpy as np
import pandas as pd
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.metrics import f1_score
from sklearn.model_selection import StratifiedKFold
from sklearn.pipeline import make_pipeline
from sklearn.svm import LinearSVC

from geotext.arrays import Ints
from geotext.classify import learners
from geotext.classify.features import FeatureCounts

FOLDS = 10
WITHIN, ACROSS = "within", "across"


def f1_scores(truth: np.ndarray, predicted: np.ndarray) -> dict[str, float]:
    """Return `weighted_f1` and `macro_f1`."""
    numbers = pd.factorize(np.append(truth, predicted))[0].reshape(2, -1)
    return {f"{mean}_f1": float(f1_score(*numbers, average=mean, zero_division=0)) for mean in ("weighted", "macro")}


def within_city(features: FeatureCounts, labels: np.ndarray, learner_names: Sequence[str]) -> dict[str, pd.DataFrame]:
    """Return each learner's mean `scores` over stratified folds. A class may have fewer posts than there are folds."""
    rows = []
    with warnings.catch_warnings(action="ignore"):
        for train, test in StratifiedKFold(FOLDS, shuffle=True, random_state=0).split(labels, labels):
            posts, names = features.for_training(train)
            for learner in learner_names:
                predicted = learners.make_learner(learner, names).fit(posts[train], labels[train]).predict(posts[test])
                rows.append({"learner": learner, **f1_scores(labels[test], predicted)})
    return {"scores": pd.DataFrame(rows).groupby("learner", sort=False).mean().reset_index()}


def across_cities(
    features: FeatureCounts, labels: np.ndarray, city_ids: Ints, training_city: int, learner_names: Sequence[str]
) -> dict[str, pd.DataFrame]:
    """Return each learner's `scores` on each other city, whose number is `test`, and RIPPER's `rules`."""
    train = np.flatnonzero(city_ids == training_city)
    posts, names = features.for_training(train)
    rows, rules = [], list[str]()
    for learner in learner_names:
        with warnings.catch_warnings(action="ignore"):
            model = learners.make_learner(learner, names).fit(posts[train], labels[train])
        predicted = model.predict(posts)
        others = np.unique(city_ids[city_ids != training_city])
        rows += [
            {"learner": learner, "test": i, **f1_scores(labels[city_ids == i], predicted[city_ids == i])}
            for i in others
        ]
        if learner == "ripper":
            rules += model.rules_in_words()
    return {"scores": pd.DataFrame(rows), "rules": pd.DataFrame({"rule": pd.array(rules, dtype="str")})}


def plain_svm(texts: pd.Series, labels: np.ndarray, test_texts: pd.Series) -> np.ndarray:
    """Return the test texts' labels by the baseline: TF-IDF of the words as they stand, and a linear SVM."""
    words = TfidfVectorizer(sublinear_tf=True, token_pattern=r"\w\w+|^\W*\w?\W*$")
    model = make_pipeline(words, LinearSVC(C=0.3, class_weight="balanced", random_state=0))
    return np.asarray(model.fit(texts, labels).predict(test_texts))
