"""Fits the default method's two models on cities that have name lists."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy.special import expit

from geotext.arrays import Bools, Floats
from geotext.names.comparison import name_lists
from geotext.names.detection import reranking
from geotext.names.detection.candidates import Candidates
from geotext.names.detection.scoring import RankingModel
from geotext.names.models import tree_training
from geotext.names.models.tree_ensemble import TreeEnsemble
from geotext.names.spelling import lexicon

_THINNING = 6  # the first model learns from one in so many of the phrases that are plainly no names


@dataclass(frozen=True, eq=False)
class TrainingCorpus:
    """One corpus of a city, with its listed `names` (from `name_lists.combine`) and `doubtful` keys to ignore."""

    city: str
    candidates: Candidates
    names: pd.DataFrame
    doubtful: frozenset[str]
    weight: float = 1.0

    def labels(self, terms: pd.DataFrame) -> tuple[Bools, Floats]:
        """Return whether each term is listed, and its sample weight, which is 0 if doubtful or a near spelling."""
        forms = terms["key"].map(lexicon.canonical)
        listed = forms.isin(self.names["key"].map(lexicon.canonical)).to_numpy()
        unclear = forms.isin(map(lexicon.canonical, self.doubtful)).to_numpy()
        near = ~listed & (name_lists.match(terms, self.names, containing=False) >= 0)
        # A mistake about a much used phrase, such as the city's own name, spoils more of the map.
        prominence = np.clip(np.sqrt(terms["documents"].to_numpy() / 50), 1, 4)
        return listed, np.where(unclear | near, 0, self.weight * prominence)


class RankerTrainer:
    """Fits `RankingModel`s on any choice of cities, reusing the first-stage models that the choices share."""

    def __init__(self, examples: Collection[TrainingCorpus]) -> None:
        self._labels = {example: example.labels(example.candidates.terms) for example in examples}
        self._first: dict[frozenset[str], TreeEnsemble] = {}

    def fit(self, without: Collection[str] = ()) -> RankingModel:
        """Return the model that is trained on all of the cities but those named."""
        left_out = frozenset(without)
        rows = {}
        for example in self._labels:
            if example.city in left_out:
                continue
            # The second model must learn from first scores like those of a new city, so each comes from the others.
            first = self._first_model(left_out | {example.city})
            best = reranking.shortlist(example.candidates, expit(first.predict(example.candidates.features)))
            kept = example.candidates.terms["key"].isin(best.terms["key"]).to_numpy()
            rows[example] = (best.features, *(column[kept] for column in self._labels[example]))
        return RankingModel(self._first_model(left_out), _boost(*_stack(rows), rounds=500))

    def _first_model(self, left_out: frozenset[str]) -> TreeEnsemble:
        if left_out not in self._first:
            rows = {e: (e.candidates.features, *labels) for e, labels in self._labels.items() if e.city not in left_out}
            x, listed, weights = _stack(rows)
            # Most phrases are plainly no names. A sample of those, weighted up, teaches as much and fits sooner.
            fragment = (x["bound_to_content_after"] > 0.8) | (x["bound_to_content_before"] > 0.8)
            ordinary = (x["inside_authors"] < 2) & (x["capital_any"] < 0.3)
            plain = ~listed & (fragment | ordinary | (x["commonest_zipf"] > 6.3)).to_numpy()
            keep = ~plain | (np.arange(len(x)) % _THINNING == 0)
            weights = weights * np.where(plain, _THINNING, 1)
            self._first[left_out] = _boost(x[keep], listed[keep], weights[keep], rounds=200)
        return self._first[left_out]


def _stack(rows: Mapping[TrainingCorpus, tuple[pd.DataFrame, Bools, Floats]]) -> tuple[pd.DataFrame, Bools, Floats]:
    features, listed, weights = zip(*rows.values(), strict=True)
    return pd.concat(features, ignore_index=True), np.concatenate(listed), np.concatenate(weights)


def _boost(x: pd.DataFrame, listed: Bools, weights: Floats, *, rounds: int) -> TreeEnsemble:
    return tree_training.from_boosting(tree_training.boosting(rounds=rounds).fit(x, listed, sample_weight=weights))
