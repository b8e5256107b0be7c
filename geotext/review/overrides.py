"""Applies reviewers' decisions to the model's gazetteer.

A verdict changes a name's status and score. It never changes who claims the name, and only a correction or a change
of spellings redraws it.
"""

from dataclasses import replace

import numpy as np
import pandas as pd

from geotext.arrays import Bools, to_indptr
from geotext.names.detection import claims, explanations
from geotext.names.detection.ranker import Ranking
from geotext.names.mapping.gazetteer import Gazetteer, pool_mentions
from geotext.names.mapping.name_table import UNRANKED, NameEntry, describe_names
from geotext.names.occurrences import Occurrences
from geotext.review.state import ReviewState
from geotext.review.verdicts import Name
from geotext.text.indexed import IndexedCorpus


def apply(
    model: Gazetteer, ranking: Ranking, ledger: ReviewState, excluded: Bools, *, apart: Name | None = None
) -> Gazetteer:
    """The gazetteer as reviewed. Its names gain `status`, `note` and `model_score`; `score` is 1 or 0 once decided.

    The scores are those of `ranking`, which may have been retrained. The name `apart` is shown as before any merge.
    """
    parts = ledger.standing(apart=apart)
    labels, phrase_keys = ledger.labels(parts), ranking.phrases["key"].tolist()
    rows = {key: row for row, key in enumerate(phrase_keys)}

    def phrase_of(name: Name) -> int:
        if name.proposal:
            return name.proposal.phrase
        return min((rows[key] for key in name.keys if key in rows), default=UNRANKED)

    entries = [
        NameEntry(
            keys=tuple(key for member in members for key in member.keys),
            phrases=[phrase_of(member) for member in members],
            spelling=name.spelling,
            term=labels[name],
            status=name.status,
            note=name.note,
            kind=_decided_kind(name),
            correction=name.area,
        )
        for name, members in parts.items()
    ]
    names, corrections = describe_names(entries, ranking, ledger.vocabulary)
    unranked = [key for keys in names["keys"] for key in keys if key not in rows]
    mentions = _with_mentions_of(model.indexed, ranking, unranked)
    names, pooled = pool_mentions(model.indexed, names, [*phrase_keys, *unranked], mentions, excluded)
    return replace(model, names=names, claims=pooled, corrections=corrections)


def _decided_kind(name: Name) -> str | None:
    """Return the kind of thing that the verdict says the name is, or None if it does not say."""
    verdict = name.verdict
    if verdict is None or verdict.target is not None:
        return None
    if verdict.action == "reject":
        return verdict.value or "other"
    return explanations.NEIGHBOURHOOD


def _with_mentions_of(indexed: IndexedCorpus, ranking: Ranking, keys: list[str]) -> pd.DataFrame:
    """The ranking's mentions, and those of more phrases, which are numbered after its own."""
    if not keys:
        return ranking.mentions
    found = [indexed.stream.find(key) for key in keys]
    sizes, lengths = np.array([len(tokens) for tokens in found]), np.array([key.count(" ") + 1 for key in keys])
    added = claims.mentions(Occurrences.of(indexed, np.concatenate(found), to_indptr(sizes), lengths), None)
    return pd.concat([ranking.mentions, added.assign(phrase=added["phrase"] + len(ranking.phrases))], ignore_index=True)
