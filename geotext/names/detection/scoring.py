"""Scores the phrases of one kind of text in one settlement as neighbourhood names."""

from dataclasses import dataclass
from functools import cache

import numpy as np
import pandas as pd
from scipy.special import expit

from geotext.names.detection import candidates, claims, explanations, reranking, variant_grouping
from geotext.names.models.tree_ensemble import TreeEnsemble
from geotext.progress import report
from geotext.resources import DATA
from geotext.text.indexed import IndexedCorpus

MODEL_FILES = (DATA / "models" / "names-first.npz", DATA / "models" / "names-second.npz")


@dataclass(frozen=True)
class RankingModel:
    """The two stages: `first` scores each phrase by itself, and `second` reranks the best against one another."""

    first: TreeEnsemble
    second: TreeEnsemble


@dataclass(frozen=True, eq=False)
class Ranking:
    """Phrases scored as neighbourhood names.

    Attributes
    ----------
    phrases
        A row per phrase, best first: `key`, `term`, `documents`, `score` from 0 to 1, `kind`, `reasons`, and the
        `head` and `spelling` of `variant_grouping.group_variants`.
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
    return RankingModel(*map(TreeEnsemble.load, MODEL_FILES))


def score_phrases(indexed: IndexedCorpus, model: RankingModel) -> Ranking:
    """Return the ranking of a corpus that is taken as a whole. `ranker.rank` first divides one that should not be."""
    report("Studying how each phrase is written, and where")
    all_candidates = candidates.find_candidates(indexed)
    report("Setting the likeliest names against one another")
    best = reranking.shortlist(all_candidates, expit(model.first.predict(all_candidates.features)))
    score = expit(model.second.predict(best.features))
    order = np.argsort(-score, kind="stable")
    evidence = best.features.iloc[order].reset_index(drop=True)
    phrases = best.terms[["key", "term", "documents"]].assign(score=score).iloc[order].reset_index(drop=True)
    phrases["kind"] = explanations.kinds(evidence, score[order])
    # The second model leans on the first one's score, so the first model's reasons stand in for that part.
    from_first = 0.5 * model.first.contributions(evidence)
    contributions = model.second.contributions(evidence).add(from_first, fill_value=0)
    phrases["reasons"] = explanations.reasons(evidence, contributions, score[order])
    report("Folding spellings together")
    mentions = claims.mentions(reranking.standalone_uses(best.uses, score), score)
    mentions["phrase"] = np.argsort(order)[mentions["phrase"]]
    return Ranking(phrases.join(variant_grouping.group_variants(indexed, phrases, mentions)), mentions, evidence)
