"""Fits the default method's models on corpora whose candidates are labelled."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass

import numpy as np
import pandas as pd

from geotext.arrays import Bools
from geotext.names.detection import reranking
from geotext.names.detection.candidates import Candidates
from geotext.names.detection.kinds import KINDS, OTHER, KindClassifier
from geotext.names.detection.scoring import RankingModel, predict
from geotext.names.models import tree_training
from geotext.names.models.tree_ensemble import TreeEnsemble
from geotext.names.spelling import lexicon

_THINNING = 8  # the models learn from one in so many of the phrases that are plainly no names
_HOPELESS_LOG_ODDS = -4.5


@dataclass(frozen=True, eq=False)
class TrainingCorpus:
    """A corpus's `candidates`, and the `fold` that its city belongs to.

    `labels` has a row per candidate: the `target` for its score, its `weight`, and its `kind`, which may be missing.
    """

    fold: int
    candidates: Candidates
    labels: pd.DataFrame


class RankerTrainer:
    """Fits `RankingModel`s on any choice of folds, reusing the first-stage models that the choices share."""

    def __init__(self, examples: Collection[TrainingCorpus]) -> None:
        self._examples = examples
        self._first: dict[frozenset[int], TreeEnsemble] = {}

    def fit(self, without: Collection[int] = ()) -> RankingModel:
        """Return the model that is trained on all of the folds but these."""
        left_out = frozenset(without)
        rows = (self.shortlist(example, left_out) for example in self._examples if example.fold not in left_out)
        x, labels = _stack(rows)
        return RankingModel(self._first_stage(left_out), fit_second_stage(x, labels), fit_kinds(x, labels))

    def shortlist(self, example: TrainingCorpus, left_out: frozenset[int]) -> tuple[pd.DataFrame, pd.DataFrame]:
        """Return the second stage's features of a corpus's best candidates, and their labels.

        That stage must learn from first scores like those of a new city, so they come from the other folds.
        """
        candidates = example.candidates
        first = self._first_stage(left_out | {example.fold})
        best = reranking.shortlist(candidates, predict(first, candidates))
        return best.features, example.labels[candidates.terms["key"].isin(best.terms["key"])]

    def _first_stage(self, left_out: frozenset[int]) -> TreeEnsemble:
        if left_out not in self._first:
            used = (example for example in self._examples if example.fold not in left_out)
            x, labels = _stack(_thin(e.candidates.features, e.labels, _is_plain(e.candidates.features)) for e in used)
            self._first[left_out] = tree_training.fit_boosting(x, labels["target"], labels["weight"], rounds=200)
        return self._first[left_out]


def fit_second_stage(x: pd.DataFrame, labels: pd.DataFrame) -> TreeEnsemble:
    """Return the trees that give the final score."""
    x, labels = _thin(x, labels, (x["first_score"] < _HOPELESS_LOG_ODDS).to_numpy())
    return tree_training.fit_boosting(x, labels["target"], labels["weight"], rounds=600)


def fit_kinds(x: pd.DataFrame, labels: pd.DataFrame) -> KindClassifier:
    """Return the classifier of kinds, from the candidates that have one.

    Few of the hopeless candidates are labelled, so theirs are added where they are evident.
    """
    kinds = labels["kind"].fillna(_evident_kinds(x).where(x["first_score"] < _HOPELESS_LOG_ODDS))
    known = kinds.notna()
    kinds, weights = kinds[known], np.ones(known.sum())
    return KindClassifier(
        {kind: tree_training.fit_boosting(x[known], kinds == kind, weights, rounds=100) for kind in KINDS}
    )


def _evident_kinds(x: pd.DataFrame) -> pd.Series:
    """Return the kind of each proper name that says what it is, as Mercer Street does, and of some ordinary phrases."""
    says = x[[f"is_{cue}" for cue in lexicon.KINDS]].set_axis(list(lexicon.KINDS), axis=1)
    is_proper = (
        (x["capital_first"] > 0.7) & (x["capital_last"] > 0.7) & (x["has_conjunction"] + x["has_preposition"] == 0)
    )
    is_plain = _is_plain(x)
    kinds = says.idxmax(axis=1).replace("structure", "landmark").where(is_proper & ~is_plain & (says.sum(axis=1) == 1))
    return kinds.mask(is_plain & (np.arange(len(x)) % _THINNING == 0), OTHER)


def _is_plain(x: pd.DataFrame) -> Bools:
    """Return a mask of the fragments and the ordinary phrases, which are most of the candidates."""
    fragment = (x["bound_to_content_after"] > 0.8) | (x["bound_to_content_before"] > 0.8)
    ordinary = (x["inside_authors"] < 2) & (x["capital_any"] < 0.3)
    return np.asarray(fragment | ordinary | (x["commonest_zipf"] > 6.3))


def _thin(x: pd.DataFrame, labels: pd.DataFrame, is_easy: Bools) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Keep a sample of the easy negatives, weighted up, which teaches as much and fits sooner."""
    thinned = is_easy & (labels["target"] == 0).to_numpy()
    keep = (~thinned | (np.arange(len(x)) % _THINNING == 0)) & (labels["weight"] > 0).to_numpy()
    return x[keep], labels.assign(weight=labels["weight"] * np.where(thinned, _THINNING, 1))[keep]


def _stack(rows: Iterable[tuple[pd.DataFrame, pd.DataFrame]]) -> tuple[pd.DataFrame, pd.DataFrame]:
    features, labels = zip(*rows, strict=True)
    return pd.concat(features, ignore_index=True), pd.concat(labels, ignore_index=True)
