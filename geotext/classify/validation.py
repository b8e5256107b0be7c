"""The units of the paper's grid: one city's posts train each learner on one feature group."""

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


def f1_scores(truth: np.ndarray, guess: np.ndarray) -> dict[str, float]:
    numbers = pd.factorize(np.append(truth, guess))[0].reshape(2, -1)
    return {f"{mean}_f1": float(f1_score(*numbers, average=mean, zero_division=0)) for mean in ("weighted", "macro")}


def within_city(features: FeatureCounts, labels: np.ndarray, chosen: Sequence[str]) -> dict[str, pd.DataFrame]:
    """Each learner's mean over stratified folds of one city. A class may have fewer posts than there are folds."""
    rows = []
    with warnings.catch_warnings(action="ignore"):
        for train, test in StratifiedKFold(FOLDS, shuffle=True, random_state=0).split(labels, labels):
            posts, names = features.for_training(train)
            for learner in chosen:
                guess = learners.make(learner, names).fit(posts[train], labels[train]).predict(posts[test])
                rows.append({"learner": learner, **f1_scores(labels[test], guess)})
    return {"scores": pd.DataFrame(rows).groupby("learner", sort=False).mean().reset_index()}


def across_cities(
    features: FeatureCounts, labels: np.ndarray, city: Ints, trainer: int, chosen: Sequence[str]
) -> dict[str, pd.DataFrame]:
    """Each learner's scores on each other city (`test`), and RIPPER's rules."""
    train = np.flatnonzero(city == trainer)
    posts, names = features.for_training(train)
    rows, rules = [], list[str]()
    for learner in chosen:
        with warnings.catch_warnings(action="ignore"):
            model = learners.make(learner, names).fit(posts[train], labels[train])
        guess = model.predict(posts)
        others = np.unique(city[city != trainer])
        rows += [{"learner": learner, "test": i, **f1_scores(labels[city == i], guess[city == i])} for i in others]
        rules += model.readable() if learner == "ripper" else []
    return {"scores": pd.DataFrame(rows), "rules": pd.DataFrame({"rule": pd.array(rules, dtype="str")})}


def plain_svm(texts: pd.Series, labels: np.ndarray, asked: pd.Series) -> np.ndarray:
    """The bar to clear: TF-IDF of the words as they stand, and a linear SVM."""
    words = TfidfVectorizer(sublinear_tf=True, token_pattern=r"\w\w+|^\W*\w?\W*$")
    model = make_pipeline(words, LinearSVC(C=0.3, class_weight="balanced", random_state=0))
    return np.asarray(model.fit(texts, labels).predict(asked))
