"""The default method: ranks a city's phrases as neighbourhood names, with no name list."""

from dataclasses import dataclass
from functools import cache

import numpy as np
import pandas as pd
from scipy.special import expit

from geotext.names.detection import candidates, claims, explanations, reranking, variant_grouping
from geotext.names.models.tree_ensemble import TreeEnsemble
from geotext.names.occurrences import Occurrences
from geotext.progress import report
from geotext.resources import DATA
from geotext.text.indexed import IndexedCorpus
from geotext.text.matching import PhraseMatcher

PART_TOKENS = 6_000_000
MODEL_FILES = (DATA / "models" / "names-first.npz", DATA / "models" / "names-second.npz")


@dataclass(frozen=True)
class RankingModel:
    """The two stages: `first` scores each phrase by itself, and `second` reranks the best against one another."""

    first: TreeEnsemble
    second: TreeEnsemble


@dataclass(frozen=True, eq=False)
class Ranking:
    """The result of `rank`.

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


def rank(indexed: IndexedCorpus, model: RankingModel | None = None) -> Ranking:
    """Return a corpus's phrases, scored as neighbourhood names by the default method, which needs no name list.

    Gradient-boosted trees score each candidate by how it is written and where it is used. A second model scores the
    best 1,500 again, with features that compare them with one another. Then spellings of one name are grouped.

    A corpus of over six million tokens is split at random into parts. The phrases are scored on the first part, and
    all parts are searched for mentions. That bounds the memory, and keeps the features at the scale of the training.

    Parameters
    ----------
    indexed
        The corpus, usually after `IndexedCorpus.by_place`.
    model
        By default the shipped model.

    Returns
    -------
    The `phrases`, their `mentions` and their features. See `Ranking` for the columns.

    Examples
    --------
    >>> import geotext
    >>> ranking = rank(IndexedCorpus.of(geotext.load("example-saltmere")))
    >>> ranking.phrases.set_index("term").loc[["Fenwick", "Garrow Station"], "kind"].tolist()
    ['neighbourhood', 'station']
    """
    if model is None:
        model = shipped_model()
    n_parts = len(indexed.stream) // PART_TOKENS + 1
    if n_parts == 1:
        return _rank_part(indexed, model)
    part_of_document = np.random.default_rng(0).permutation(len(indexed)) % n_parts
    ranking = _rank_part(indexed.take(part_of_document == 0), model)
    phrases = ranking.phrases
    matcher = PhraseMatcher(phrases["key"].tolist())
    score = phrases["score"].to_numpy()
    documents = phrases["documents"].to_numpy(copy=True)
    mentions_by_part = [ranking.mentions]
    for number in range(1, n_parts):
        report("Finding every mention of the names", number / n_parts)
        part = indexed.take(part_of_document == number)
        phrase, start = matcher.uses(part.stream)
        uses = Occurrences(part, len(phrases), phrase, start, (start + matcher.lengths[phrase]).astype(np.int32))
        documents += np.diff(uses.document_matrix.indptr)
        mentions_by_part.append(claims.mentions(reranking.standalone_uses(uses, score), score))
    for number, mentions in enumerate(mentions_by_part):
        mentions["document"] = np.flatnonzero(part_of_document == number).astype(np.int32)[mentions["document"]]
    # In this order, pooling a name's spellings needs no sorting.
    mentions = pd.concat(mentions_by_part).sort_values("document", kind="stable", ignore_index=True)
    return Ranking(phrases.assign(documents=documents), mentions, ranking.evidence)


def _rank_part(indexed: IndexedCorpus, model: RankingModel) -> Ranking:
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
