"""The paper's five learners, from libraries."""

from typing import Any, Self

import numpy as np
import pandas as pd
from scipy import sparse
from sklearn.ensemble import RandomForestClassifier
from sklearn.feature_selection import chi2
from sklearn.model_selection import GridSearchCV, KFold
from sklearn.naive_bayes import MultinomialNB
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import MaxAbsScaler
from sklearn.svm import LinearSVC
from sklearn.tree import DecisionTreeClassifier

from geotext.classify.features import MIN_POSTS

LEARNERS = ("tree", "ripper", "svm", "bayes", "forest")
_RULE_FEATURES = 100
_COUNTS = (1, 2, 3, 4, 6, 9, 14, 20)


def make_learner(learner: str, names: np.ndarray) -> Any:
    """Return one of `LEARNERS`, unfitted. `names` are the features' names, for RIPPER's rules."""
    if learner == "svm":
        tuned = GridSearchCV(
            LinearSVC(dual=True, tol=0.01, random_state=0),
            {"C": [0.01, 0.1, 1, 10]},
            scoring="f1_weighted",
            cv=KFold(3, shuffle=True, random_state=0),
        )
        return make_pipeline(MaxAbsScaler(), tuned)
    return {
        "tree": DecisionTreeClassifier(criterion="entropy", min_samples_leaf=2, random_state=0),
        "ripper": Ripper(names),
        "bayes": MultinomialNB(),
        "forest": RandomForestClassifier(100, random_state=0),
    }[learner]


class Ripper:
    """Rules for each class against the rest, rarest class first. What no rule covers is of the commonest class.

    A rule asks whether a post has a feature at least so many times, as the paper's do. It chooses among the hundred
    such tests that are most tied to the class, since the library is too slow for all.
    """

    def __init__(self, names: np.ndarray) -> None:
        self._names = names

    def fit(self, posts: sparse.csr_array, labels: np.ndarray) -> Self:
        """Learn the rules, and return the model."""
        from wittgenstein import RIPPER

        *rarer, self._commonest = pd.Series(labels).value_counts().index[::-1]
        columns = np.flatnonzero([not name.startswith("tfidf:") for name in self._names])
        counts = posts[:, columns]
        tests = [(least, np.flatnonzero((counts >= least).sum(axis=0) >= MIN_POSTS)) for least in _COUNTS]
        self._tests = [(int(column), least) for least, own in tests for column in columns[own]]
        present = sparse.hstack([counts[:, own] >= least for least, own in tests], "csr")
        self._rules: list[tuple[str, dict[int, bool]]] = []
        for label in rarer:
            best = np.argsort(-np.nan_to_num(chi2(present, labels == label)[0]), kind="stable")[:_RULE_FEATURES]
            model = RIPPER(random_state=0)
            model.fit(
                pd.DataFrame(present[:, best].toarray(), columns=best.astype(str)),
                labels == label,
                pos_class=True,
            )
            self._rules += [(label, {int(c.feature): bool(c.val) for c in rule.conds}) for rule in model.ruleset_.rules]
        return self

    def predict(self, posts: sparse.csr_array) -> np.ndarray:
        """Return the class of the first rule that each post meets."""
        labels = np.full(posts.shape[0], self._commonest, object)
        by_column = posts.tocsc()
        for label, conditions in reversed(self._rules):
            columns, least = np.array([self._tests[test] for test in conditions], int).reshape(-1, 2).T
            present = by_column[:, columns].toarray() >= least
            labels[(present == list(conditions.values())).all(axis=1)] = label
        return labels

    def rules_in_words(self) -> list[str]:
        """Return each rule as a phrase, in the order in which they apply."""

        def describe(test: int, present: bool) -> str:
            column, least = self._tests[test]
            kind, _, name = self._names[column].partition(":")
            if not name:
                what = f"“{kind}”"
            elif kind == "count":
                what = name
            else:
                what = f"the {kind} {name}"
            if least > 1:
                return f"has {what} {'at least' if present else 'fewer than'} {least} times"
            return f"{'has' if present else 'lacks'} {what}"

        rules = []
        for label, conditions in self._rules:
            phrases = [describe(test, present) for test, present in conditions.items()]
            rules.append(f"{label}, if it {' and '.join(phrases)}")
        return [*rules, f"otherwise {self._commonest}"]
