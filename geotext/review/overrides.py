"""Applies reviewers' decisions to the model's gazetteer.

A verdict changes a name's status and score. It never changes who claims the name, and only a correction or a change
of spellings redraws it.
"""

from dataclasses import replace

import numpy as np
import pandas as pd

from geotext.arrays import Bools, to_indptr
from geotext.corpus.inputs import CorpusLike
from geotext.names.detection import claims, kinds, ranker
from geotext.names.detection.scoring import Ranking
from geotext.names.mapping.gazetteer import Gazetteer, pool_mentions
from geotext.names.mapping.name_table import UNRANKED, NameWithSpellings, describe_names
from geotext.names.occurrences import Occurrences
from geotext.names.spelling.spellings import Vocabulary
from geotext.names.status import UNREVIEWED, reviewed_scores
from geotext.review import decisions, outlines, retraining
from geotext.review.state import ReviewState
from geotext.review.verdicts import ReviewedName
from geotext.text.indexed import IndexedCorpus


def apply_log(data: CorpusLike, log: pd.DataFrame) -> Gazetteer:
    """Return a corpus's names with a log of decisions applied, including any retraining.

    Parameters
    ----------
    data
        A DataFrame, a GeoDataFrame in any CRS, a path or a corpus. Any decisions of its own are not used.
    log
        A row per decision, oldest first, with the columns of `decisions.COLUMNS`.

    Returns
    -------
    A `Gazetteer` whose `names` have the `status` and `note` from review. `score` is 1 for an approved name and 0 for a
    rejected one, and `model_score` keeps the model's.

    Examples
    --------
    >>> import geotext
    >>> row = ["d1", "2025-03-31T14:05:00+00:00", "Ana", "reject", "Fenwick", "station", "", False, ""]
    >>> gazetteer = apply_log(geotext.load("example-saltmere"), pd.DataFrame([row], columns=decisions.COLUMNS))
    >>> gazetteer.names.set_index("term").loc["Fenwick", ["status", "kind"]].tolist()
    ['rejected', 'station']
    """
    indexed = IndexedCorpus.of(data).by_place()
    shipped = ranker.rank(indexed)
    vocabulary = Vocabulary.of(indexed, shipped)

    def replay(rows: pd.DataFrame, ranking: Ranking) -> Gazetteer:
        state = ReviewState(vocabulary, rows)
        excluded = indexed.corpus.has_stable_id(state.excluded)
        return apply(Gazetteer.of(indexed, shipped, vocabulary, excluded), ranking, state, excluded)

    log = decisions.with_keys(log.reset_index(drop=True))
    training = retraining.training_log(log)
    if training is None:
        return replay(log, shipped)
    retrained = retraining.retrain_on_log(shipped, training, replay(training, shipped), indexed.corpus.references)
    return replay(log, retrained)


def apply(
    model: Gazetteer, ranking: Ranking, state: ReviewState, excluded: Bools, *, unmerged: ReviewedName | None = None
) -> Gazetteer:
    """Return the gazetteer as reviewed. It shares its footprints with `model`, the unreviewed one.

    The scores are those of `ranking`, which may have been retrained. `excluded` marks the documents of
    `state.excluded`, and `model` must have been made without them. The name `unmerged` is shown as before any merge.
    """
    groups = state.merge_groups(unmerged=unmerged)
    labels = state.labels(groups)
    phrase_keys = ranking.phrases["key"].tolist()
    rows = {key: row for row, key in enumerate(phrase_keys)}

    def phrase_of(name: ReviewedName) -> int:
        if name.detected:
            return name.detected.phrase
        return min((rows[key] for key in name.keys if key in rows), default=UNRANKED)

    entries = [
        NameWithSpellings(
            keys=tuple(key for member in members for key in member.keys),
            phrases=[phrase_of(member) for member in members],
            spelling=name.spelling,
            term=labels[name],
            status=name.status,
            note=name.note,
            kind=_decided_kind(name),
            correction=tuple(map(outlines.from_value, name.outlines)) or name.correction,
        )
        for name, members in groups.items()
    ]
    names, corrections = describe_names(entries, ranking, state.vocabulary)
    if (same_names := model.with_same_spellings(names)) is not None:
        return replace(same_names, corrections=corrections)
    unranked = [key for keys in names["keys"] for key in keys if key not in rows]
    mentions = _with_mentions_of(model.indexed, ranking, unranked)
    names, pooled = pool_mentions(model.indexed, names, [*phrase_keys, *unranked], mentions, excluded)
    return replace(model, names=names, claims=pooled, corrections=corrections)


def apply_to_phrases(candidates: pd.DataFrame, state: ReviewState) -> pd.DataFrame:
    """Return the paper's candidates (`key`, `term`, `score`) as reviewed, best first, with a gazetteer's columns.

    The paper does not group spellings, so each phrase takes only what was decided about that very phrase. For that,
    `state` must have been replayed over a `Vocabulary` with no detected names.
    """
    statuses = {key: name.status for name in state.names for key in name.keys}
    new_terms = {name.keys[0]: name.new_term for name in state.names if name.new_term}
    status = candidates["key"].map(statuses).astype("str").fillna(UNREVIEWED)
    reviewed = candidates.assign(
        model_score=candidates["score"],
        score=reviewed_scores(status, candidates["score"]),
        status=status,
        variants="",
        kind="",
        keys=[(key,) for key in candidates["key"]],
        spelling=candidates["term"],
        term=candidates["key"].map(new_terms).astype("str").fillna(candidates["term"]),
    )
    return reviewed.sort_values("score", ascending=False, kind="stable", ignore_index=True)


def _decided_kind(name: ReviewedName) -> str | None:
    """Return the kind of thing that the verdict says the name is, or None if it does not say."""
    verdict = name.verdict
    if verdict is None or verdict.target is not None:
        return None
    if verdict.action == "reject":
        return verdict.value or "other"
    return kinds.NEIGHBOURHOOD


def _with_mentions_of(indexed: IndexedCorpus, ranking: Ranking, keys: list[str]) -> pd.DataFrame:
    """Return the ranking's mentions, and those of more phrases, which are numbered after its own."""
    if not keys:
        return ranking.mentions
    found = [indexed.stream.find(key) for key in keys]
    sizes = np.array([len(tokens) for tokens in found])
    lengths = np.array([key.count(" ") + 1 for key in keys])
    added = claims.mentions(Occurrences.of(indexed, np.concatenate(found), to_indptr(sizes), lengths), None)
    return pd.concat([ranking.mentions, added.assign(phrase=added["phrase"] + len(ranking.phrases))], ignore_index=True)
