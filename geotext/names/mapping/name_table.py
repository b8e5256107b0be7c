"""Builds a gazetteer's table of names from the ranking and, if there are any, the reviewers' decisions."""

from collections.abc import Iterable
from typing import NamedTuple

import pandas as pd
import shapely

from geotext.names.detection.scoring import Ranking
from geotext.names.spelling.spellings import Vocabulary
from geotext.names.status import UNREVIEWED, reviewed_scores

UNRANKED = -1  # the row of a phrase that the model never ranked
_ADDED_BY_REVIEWER = "A reviewer added it."

# A place as "latitude, longitude", an empty string for no footprint, or the outlines that reviewers drew, in degrees.
type Correction = str | tuple[shapely.Geometry, ...]


class NameWithSpellings(NamedTuple):
    """One name that is to have a row in the table.

    `keys` are those of its spellings, the main one first. `phrases` are rows of the ranking: its own, and then those
    of any names merged into it. It is written as `spelling` and shown as `term`. The rest comes from review: `kind`
    replaces the one that the model suggests, and `correction` is as in `Gazetteer.corrections`.
    """

    keys: tuple[str, ...]
    phrases: list[int]
    spelling: str
    term: str
    status: str = UNREVIEWED
    note: str = ""
    kind: str | None = None
    correction: Correction | None = None


def unreviewed_entries(vocabulary: Vocabulary) -> list[NameWithSpellings]:
    """Return an entry for each name that the model found."""
    entries = []
    for name in vocabulary.detected_names:
        label = vocabulary.label(name.keys[0])
        entries.append(NameWithSpellings(name.keys, [name.phrase], spelling=label, term=label))
    return entries


def describe_names(
    entries: Iterable[NameWithSpellings], ranking: Ranking, vocabulary: Vocabulary
) -> tuple[pd.DataFrame, dict[int, Correction]]:
    """Return a gazetteer's `names`, best first and without their counts, and its `corrections`."""
    # Each list ends with the value for an unranked phrase, whose row is -1.
    scores = [*ranking.phrases["score"].tolist(), 0.0]
    kinds = [*ranking.phrases["kind"].tolist(), "other"]
    reasons = [*ranking.phrases["reasons"].tolist(), _ADDED_BY_REVIEWER]
    records = []
    for entry in entries:
        phrase = entry.phrases[0]
        spellings = [entry.spelling, *vocabulary.variants(entry.keys)]
        records.append(
            {
                "phrase": phrase,
                "key": entry.keys[0],
                "keys": entry.keys,
                "spelling": entry.spelling,
                "term": entry.term,
                "variants": "|".join(spelling for spelling in spellings if spelling != entry.term),
                "model_score": max(scores[row] for row in entry.phrases),
                "kind": kinds[phrase] if entry.kind is None else entry.kind,
                "reasons": reasons[phrase],
                "status": entry.status,
                "note": entry.note,
                "correction": entry.correction,
            }
        )
    names = pd.DataFrame(records)
    names["score"] = reviewed_scores(names["status"], names["model_score"])
    names = names.sort_values(["score", "model_score"], ascending=False, kind="stable", ignore_index=True)
    corrections = names.pop("correction").dropna().to_dict()
    return names, corrections
