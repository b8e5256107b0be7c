"""Merges the rankings of a corpus's parts into one, with a row per phrase and so per name."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from geotext.arrays import Floats, Ints
from geotext.names.detection.parts import Part
from geotext.names.detection.scoring import Ranking
from geotext.names.detection.weighing import PartClaims, Weighing
from geotext.names.spelling.spellings import DetectedName
from geotext.names.thresholds import MIN_MAP_SCORE


@dataclass(frozen=True, eq=False)
class RankedPart:
    """A `part` with its own `ranking` and `names`, and its documents' `author_ids` as the ranking counted them."""

    part: Part
    ranking: Ranking
    names: Sequence[DetectedName]
    author_ids: Ints

    @property
    def claims(self) -> PartClaims:
        """Its mentions, of which only those of likely names count."""
        phrases = self.ranking.phrases
        score = phrases["score"].to_numpy()[phrases["head"]] * phrases["spelling"].to_numpy()
        return PartClaims(self.part, self.author_ids, self.ranking.mentions, np.where(score >= MIN_MAP_SCORE, score, 0))


@dataclass(frozen=True, eq=False)
class MergedRanking(Ranking):
    """The ranking of a corpus that has several settlements or kinds of text.

    Attributes
    ----------
    parts, documents
        Those of the `Weighing` of its parts.
    part_scores
        A row per `key` and `part` that has it, with the `score` there of the name that it spells.
    """

    parts: pd.DataFrame
    documents: pd.DataFrame
    part_scores: pd.DataFrame


@dataclass(frozen=True)
class _PartName:
    """One part's name: its spellings' `keys`, main one first, the row of its `head` phrase, and its weighed `score`."""

    part: int
    settlement: int
    head: int
    keys: tuple[str, ...]
    score: float


def merge(ranked: Sequence[RankedPart], n_documents: int) -> MergedRanking:
    """Return one ranking from those of a corpus's parts.

    A phrase takes its score, and every other column, from the part where it scores best. First a part's odds are
    multiplied by its weight, so a source that seldom says where it is adds only the names that it is sure of. Names of
    different parts are one name if they go by the same spelling.

    Parameters
    ----------
    ranked
        The parts in which any phrase could be ranked.
    n_documents
        The size of the whole corpus.
    """
    weighing = Weighing.of([own.claims for own in ranked], n_documents)
    scores = [
        _weighed_scores(own.ranking, weight) for own, weight in zip(ranked, weighing.parts["weight"], strict=True)
    ]
    phrases, evidence, rows = _merge_phrases(ranked, scores)
    spelt = rows[rows["spelling"]]
    name_scores = spelt.groupby(["name", "part"], as_index=False)["score"].max()
    part_scores = spelt.loc[spelt["is_own"], ["key", "name"]].drop_duplicates().merge(name_scores).drop(columns="name")
    return MergedRanking(phrases, _mentions(ranked, rows), evidence, weighing.parts, weighing.documents, part_scores)


def pool(samples: Sequence[RankedPart]) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Return the `phrases` and `evidence` of a ranking, from those of random samples of one part.

    A phrase has its mean score, which is 0 in a sample where it is no candidate.
    """
    mean = pd.concat([own.ranking.phrases for own in samples]).groupby("key")["score"].sum() / len(samples)
    return _merge_phrases(samples, [own.ranking.phrases["key"].map(mean).to_numpy() for own in samples])[:2]


def _merge_phrases(
    ranked: Sequence[RankedPart], scores: Sequence[Floats]
) -> tuple[pd.DataFrame, pd.DataFrame, pd.DataFrame]:
    """Return the merged phrases, their evidence, and a row for each phrase of each part."""
    names = _part_names(ranked, scores)
    merged_name, name_of_key = _match_names(names)

    # A row for each phrase of each part, with the merged `name` that the part takes it for.
    rows = pd.concat([own.ranking.phrases[["key", "head", "spelling"]] for own in ranked], keys=range(len(ranked)))
    rows = rows.rename_axis(["part", "row"]).reset_index().assign(score=np.concatenate(scores))
    by_head = {(name.part, name.head): number for name, number in zip(names, merged_name, strict=True)}
    rows["name"] = [by_head[pair] for pair in zip(rows["part"].tolist(), rows["head"].tolist(), strict=True)]
    owner = rows["key"].map(name_of_key)
    rows["is_own"] = rows["spelling"] & (owner == rows["name"])
    best = rows[rows["is_own"] | owner.isna()].sort_values("score", ascending=False, kind="stable")
    best = best.drop_duplicates("key")

    phrases, evidence = (
        pd.concat([getattr(own.ranking, table) for own in ranked], ignore_index=True).loc[best.index]
        for table in ("phrases", "evidence")
    )
    position = pd.Series(np.arange(len(best)), best["key"])
    head_of_name = pd.Series(np.arange(len(best)), best["name"])[best["is_own"].to_numpy()].groupby(level=0).min()
    phrases = phrases.assign(score=best["score"], spelling=best["is_own"], head=best["name"].map(head_of_name))
    phrases["documents"] = best["key"].map(
        pd.concat([own.ranking.phrases[["key", "documents"]] for own in ranked]).groupby("key")["documents"].sum()
    )

    # A mention counts for the name that its own part takes it for, even where another part has that spelling.
    is_unchanged = rows["is_own"] | (~rows["spelling"] & owner.isna())
    as_head = rows["name"].map(head_of_name).where(rows["spelling"], -1)
    rows["phrase"] = rows["key"].map(position).where(is_unchanged, as_head)
    return phrases.reset_index(drop=True), evidence.reset_index(drop=True), rows


def _weighed_scores(ranking: Ranking, weight: float) -> Floats:
    """Return a part's scores with their odds multiplied by its weight."""
    score = ranking.phrases["score"].to_numpy()
    return np.asarray(score if weight == 1 else weight * score / (weight * score + 1 - score))


def _part_names(ranked: Sequence[RankedPart], scores: Sequence[Floats]) -> list[_PartName]:
    """Return every part's names, best first."""
    names = [
        _PartName(number, own.part.settlement, name.phrase, name.keys, scores[number][name.phrase])
        for number, own in enumerate(ranked)
        for name in own.names
    ]
    return sorted(names, key=lambda name: -name.score)


def _match_names(names: Sequence[_PartName]) -> tuple[list[int], dict[str, int]]:
    """Return the merged name of each part's name, and of each key. One is numbered by its best name's place in `names`.

    A name on the map keeps its main spelling against a name of another settlement that merely has it as a variant.
    """
    merged: dict[int, int] = {}
    name_of_key: dict[str, int] = {}
    likely = [number for number, name in enumerate(names) if name.score >= MIN_MAP_SCORE]
    spelt_by: dict[str, list[int]] = {}
    for number in likely:
        name = names[number]
        same = (merged[other] for other in spelt_by.get(name.keys[0], ()) if _is_same(name, names[other]))
        merged[number] = name_of_key.setdefault(name.keys[0], next(same, number))
        for key in name.keys:
            spelt_by.setdefault(key, []).append(number)
    for number, name in enumerate(names):
        if number not in merged:
            merged[number] = name_of_key.setdefault(name.keys[0], number)
        # What a doubtful name brings to a better one would be listed as spellings of that.
        if merged[number] == number or name.score >= MIN_MAP_SCORE:
            for key in name.keys:
                name_of_key.setdefault(key, merged[number])
    return [merged[number] for number in range(len(names))], name_of_key


def _is_same(name: _PartName, better: _PartName) -> bool:
    """Return whether a name is a better one that has its main spelling among its own."""
    return name.settlement == better.settlement or better.keys[0] in name.keys


def _mentions(ranked: Sequence[RankedPart], rows: pd.DataFrame) -> pd.DataFrame:
    """Return the parts' mentions in the order of the whole corpus's documents, under each row's merged `phrase`."""
    tables = []
    for number, own in enumerate(ranked):
        mentions = own.claims.mentions_in_whole()
        phrase = rows.loc[rows["part"] == number, "phrase"].to_numpy(np.int32)[mentions["phrase"]]
        tables.append(mentions.assign(phrase=phrase)[phrase >= 0])
    merged = pd.concat(tables).sort_values(["document", "probability"], ascending=[True, False], kind="stable")
    return merged.drop_duplicates(["phrase", "document"], ignore_index=True)
