"""Applies reviewers' decisions to the model's gazetteer.

A verdict changes a name's status and score. It never changes who claims the name, and only a correction or a change
of spellings redraws it.
"""

from dataclasses import replace

import numpy as np
import pandas as pd

from geotext.arrays import Bools, Floats, to_indptr
from geotext.names.detection import claims, explanations
from geotext.names.detection.ranker import Ranking
from geotext.names.mapping.gazetteer import Gazetteer, pool_mentions
from geotext.names.occurrences import Occurrences
from geotext.names.status import APPROVED, REJECTED
from geotext.review.state import ReviewState
from geotext.review.verdicts import Name
from geotext.text.indexed import IndexedCorpus

_ADDED = "A reviewer added it."


def scores(status: pd.Series, model_score: pd.Series) -> Floats:
    return np.select([status.isin(APPROVED), status == REJECTED], [1.0, 0.0], model_score)


def apply(
    model: Gazetteer, ranking: Ranking, ledger: ReviewState, excluded: Bools, *, apart: Name | None = None
) -> Gazetteer:
    """The gazetteer as reviewed. Its names gain `status`, `note` and `model_score`; `score` is 1 or 0 once decided.

    The scores are those of `ranking`, which may have been retrained. The name `apart` is shown as before any merge.
    """
    parts = ledger.standing(apart=apart)
    labels, phrase_keys = ledger.labels(parts), ranking.phrases["key"].tolist()
    rows = {key: row for row, key in enumerate(phrase_keys)}
    # A phrase that the model never ranked has the row -1, and so the last of each.
    score = [*ranking.phrases["score"].tolist(), 0.0]
    kind, reason = [*ranking.phrases["kind"].tolist(), "other"], [*ranking.phrases["reasons"].tolist(), _ADDED]

    def phrase_of(name: Name) -> int:
        ranked = (rows[key] for key in name.keys if key in rows)
        return name.proposal.phrase if name.proposal else min(ranked, default=-1)

    records = []
    for name, own in parts.items():
        phrase, keys, status = phrase_of(name), tuple(key for part in own for key in part.keys), name.status
        written = [name.spelling, *ledger.vocabulary.variants(keys)]
        records.append(
            {
                "phrase": phrase,
                "key": keys[0],
                "keys": keys,
                "spelling": name.spelling,
                "term": labels[name],
                "variants": "|".join(other for other in written if other != labels[name]),
                "model_score": max(score[phrase_of(part)] for part in own),
                "kind": _kind(name, kind[phrase]),
                "reasons": reason[phrase],
                "status": status,
                "note": name.note,
                "area": name.area,
            }
        )
    names = pd.DataFrame(records)
    names["score"] = scores(names["status"], names["model_score"])
    names = names.sort_values(["score", "model_score"], ascending=False, kind="stable", ignore_index=True)
    corrections = names.pop("area").dropna().to_dict()
    unranked = [key for keys in names["keys"] for key in keys if key not in rows]
    mentions = _with_mentions_of(model.indexed, ranking, unranked)
    names, pooled = pool_mentions(model.indexed, names, [*phrase_keys, *unranked], mentions, excluded)
    return replace(model, names=names, claims=pooled, corrections=corrections)


def _kind(name: Name, suggested: str) -> str:
    verdict = name.verdict
    if verdict is None or verdict.target is not None:
        return suggested
    return (verdict.value or "other") if verdict.action == "reject" else explanations.NEIGHBOURHOOD


def _with_mentions_of(indexed: IndexedCorpus, ranking: Ranking, keys: list[str]) -> pd.DataFrame:
    """The ranking's mentions, and those of more phrases, which are numbered after its own."""
    if not keys:
        return ranking.mentions
    found = [indexed.stream.find(key) for key in keys]
    sizes, lengths = np.array([len(tokens) for tokens in found]), np.array([key.count(" ") + 1 for key in keys])
    added = claims.mentions(Occurrences.of(indexed, np.concatenate(found), to_indptr(sizes), lengths), None)
    return pd.concat([ranking.mentions, added.assign(phrase=added["phrase"] + len(ranking.phrases))], ignore_index=True)
