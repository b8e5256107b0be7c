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
class Model:
    """`first` judges each phrase by itself; `second` judges the best of them against one another."""

    first: TreeEnsemble
    second: TreeEnsemble


@dataclass(frozen=True, eq=False)
class Ranking:
    """`phrases`, best first, has `key`, `term`, `documents`, `score`, `kind`, `reasons`, and the columns of `fold`.

    `mentions` has a row per `phrase` and `document`, with the `probability` that the document claims to be there.
    `evidence` has each phrase's features.
    """

    phrases: pd.DataFrame
    mentions: pd.DataFrame
    evidence: pd.DataFrame


@cache
def shipped_model() -> Model:
    return Model(*map(TreeEnsemble.load, MODEL_FILES))


def rank(indexed: IndexedCorpus, model: Model | None = None) -> Ranking:
    """A large corpus is dealt at random into parts. The first is judged, and all are read for mentions.

    That bounds the memory, and keeps the evidence at the size that the model learnt from.
    """
    count, model = len(indexed.stream) // PART_TOKENS + 1, model or shipped_model()
    if count == 1:
        return _judge(indexed, model)
    part = np.random.default_rng(0).permutation(len(indexed.author_ids)) % count
    ranking = _judge(indexed.take(part == 0), model)
    phrases, book = ranking.phrases, PhraseMatcher(ranking.phrases["key"].tolist())
    score, documents, found = phrases["score"].to_numpy(), phrases["documents"].to_numpy(copy=True), [ranking.mentions]
    for number in range(1, count):
        report("Finding every mention of the names", number / count)
        some = indexed.take(part == number)
        phrase, start = book.uses(some.stream)
        uses = Occurrences(some, len(phrases), phrase, start, (start + book.lengths[phrase]).astype(np.int32))
        documents += np.diff(uses.members.indptr)
        found.append(claims.mentions(reranking.free_uses(uses, score), score))
    for number, mentions in enumerate(found):
        mentions["document"] = np.flatnonzero(part == number).astype(np.int32)[mentions["document"]]
    # In this order, pooling a name's spellings needs no sorting.
    mentions = pd.concat(found).sort_values("document", kind="stable", ignore_index=True)
    return Ranking(phrases.assign(documents=documents), mentions, ranking.evidence)


def _judge(indexed: IndexedCorpus, model: Model) -> Ranking:
    report("Studying how each phrase is written, and where")
    everything = candidates.gather(indexed)
    report("Setting the likeliest names against one another")
    best = reranking.shortlist(everything, expit(model.first.predict(everything.features)))
    score = expit(model.second.predict(best.features))
    order = np.argsort(-score, kind="stable")
    evidence = best.features.iloc[order].reset_index(drop=True)
    phrases = best.terms[["key", "term", "documents"]].assign(score=score).iloc[order].reset_index(drop=True)
    phrases["kind"] = explanations.kinds(evidence, score[order])
    # The second model leans on the first one's score, so the first model's reasons stand in for that part.
    pulls = model.second.contributions(evidence).add(0.5 * model.first.contributions(evidence), fill_value=0)
    phrases["reasons"] = explanations.reasons(evidence, pulls, score[order])
    report("Folding spellings together")
    mentions = claims.mentions(reranking.free_uses(best.uses, score), score)
    mentions["phrase"] = np.argsort(order)[mentions["phrase"]]
    return Ranking(phrases.join(variant_grouping.fold(indexed, phrases, mentions)), mentions, evidence)
