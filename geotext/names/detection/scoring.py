"""Scores the phrases of one kind of text in one settlement as neighbourhood names."""

from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np
import pandas as pd
from scipy.special import expit

from geotext.arrays import Floats
from geotext.names.detection import (
    candidates,
    claims,
    explanations,
    inflected_forms,
    numbered_districts,
    reranking,
    variant_grouping,
)
from geotext.names.detection.candidates import Candidates
from geotext.names.detection.kinds import KindClassifier
from geotext.names.models.tree_ensemble import TreeEnsemble
from geotext.names.spelling.city_words import without_city
from geotext.progress import report
from geotext.resources import DATA
from geotext.text.indexed import IndexedCorpus

MODEL_FOLDER = DATA / "models" / "names"


@dataclass(frozen=True)
class RankingModel:
    """`first` scores each phrase by itself, `second` sets the best against one another, and `kinds` labels them."""

    first: TreeEnsemble
    second: TreeEnsemble
    kinds: KindClassifier

    @classmethod
    def load(cls, folder: Path) -> RankingModel:
        """Return the model that was saved in a folder."""
        first, second = (TreeEnsemble.load(folder / f"{stage}.npz") for stage in ("first", "second"))
        return cls(first, second, KindClassifier.load(folder / "kinds"))

    def save(self, folder: Path) -> None:
        """Write the model to a folder, as plain arrays."""
        folder.mkdir(exist_ok=True)
        self.first.save(folder / "first.npz")
        self.second.save(folder / "second.npz")
        self.kinds.save(folder / "kinds")


@dataclass(frozen=True, eq=False)
class Ranking:
    """Phrases scored as neighbourhood names.

    Attributes
    ----------
    phrases
        A row per phrase, best first: `key`, `term`, `documents`, `score` from 0 to 1, `kind`, `reasons`, and the
        `head` and `spelling` of `variant_grouping.group_variants`. `bare` is the key without the city's name, and
        `inflected` marks a form with a case ending.
    mentions
        A row per `phrase` and `document`, with the `probability` that the document claims to be there.
    evidence
        Each phrase's features.
    """

    phrases: pd.DataFrame
    mentions: pd.DataFrame
    evidence: pd.DataFrame


@cache
def shipped_model() -> RankingModel:
    """Return the fitted model that comes with geotext."""
    return RankingModel.load(MODEL_FOLDER)


def score_phrases(indexed: IndexedCorpus, model: RankingModel) -> Ranking:
    """Return the ranking of a corpus that is taken as a whole. `ranker.rank` first divides one that should not be."""
    report("Studying how each phrase is written, and where")
    all_candidates = candidates.find_candidates(indexed)
    report("Setting the likeliest names against one another")
    best = reranking.shortlist(all_candidates, predict(model.first, all_candidates))
    score = predict(model.second, best)
    # The second model leans on the first one's score, so the first model's reasons stand in for that part.
    from_first = 0.5 * model.first.contributions(best.features)
    contributions = model.second.contributions(best.features).add(from_first, fill_value=0)
    phrases = best.terms[["key", "term", "documents"]].assign(
        score=score,
        kind=model.kinds.predict(best.features, score),
        reasons=explanations.reasons(best.features, contributions, score),
    )
    report("Folding spellings together")
    return assemble(indexed, best, phrases)


def predict(stage: TreeEnsemble, scored: Candidates) -> Floats:
    """Return the candidates' scores by either stage of the model."""
    score = expit(stage.predict(scored.features))
    return numbered_districts.raise_scores(scored.terms["key"], scored.features, score)


def assemble(indexed: IndexedCorpus, best: Candidates, phrases: pd.DataFrame) -> Ranking:
    """Return the ranking of some scored candidates, which `phrases` describes in their own order."""
    score = phrases["score"].to_numpy()
    is_standalone = reranking.is_standalone(best.uses, score)
    standalone = best.uses.take(is_standalone)
    mentions = claims.mentions(standalone, score)
    order = np.argsort(-score, kind="stable")
    rank = np.argsort(order)
    mentions["phrase"] = rank[mentions["phrase"]]
    keys = phrases["key"]
    phrases, evidence = (table.iloc[order].reset_index(drop=True) for table in (phrases, best.features))
    phrases = phrases.join(variant_grouping.group_variants(best.uses.indexed, phrases, mentions, evidence))
    if best.uses.indexed is indexed:
        return Ranking(_with_bare_keys(phrases.assign(inflected=False), indexed), mentions, evidence)

    forms, form_of_use = inflected_forms.split_forms(best.uses, indexed.stream, keys)
    forms["phrase"] = rank[forms["phrase"]]
    forms = forms.sort_values("phrase", kind="stable")
    mentions["phrase"] = np.argsort(forms.index)[form_of_use[is_standalone][standalone.first_of_mention]]
    parent = forms.pop("phrase").to_numpy()
    phrases, evidence = (table.iloc[parent].reset_index(drop=True) for table in (phrases, evidence))
    phrases = phrases.assign(**forms.reset_index(drop=True), head=np.searchsorted(parent, phrases["head"]))
    return Ranking(_with_bare_keys(phrases, indexed), mentions, evidence)


def _with_bare_keys(phrases: pd.DataFrame, indexed: IndexedCorpus) -> pd.DataFrame:
    return phrases.assign(bare=[without_city(key, indexed) for key in phrases["key"].tolist()])
