"""Folds fragments, misspellings and nicknames into one candidate, by spelling and place together."""

from collections import defaultdict
from dataclasses import dataclass

import numpy as np
import pandas as pd

from geotext.arrays import Floats, weighted_quantile
from geotext.names.spelling import string_similarity
from geotext.names.spelling.string_similarity import GENERIC, HEADS, KIND_WORDS, QUALIFIERS
from geotext.text.indexed import IndexedCorpus

_LEAST_HEAD_SCORE = 0.01
_STRONG = 0.3


@dataclass(frozen=True)
class _Phrase:
    words: tuple[str, ...]
    score: float
    documents: int
    centre: Floats
    spread_m: float
    author_ids: float
    claimed: float  # how likely its mentions are to be claims
    bound: bool  # hardly used outside longer phrases


def fold(indexed: IndexedCorpus, phrases: pd.DataFrame, mentions: pd.DataFrame) -> pd.DataFrame:
    """For each phrase, best first: the row of the name that it belongs to (`head`), and whether it is a `spelling`.

    A phrase that only ever appears within the name, or that adds an ordinary word to it, is folded without being
    a spelling. `mentions` holds each phrase's uses outside longer and better phrases.
    """
    known = _describe(indexed, phrases, mentions)
    judge = _Judge(indexed, known)
    head, spelling = np.arange(len(known)), np.ones(len(known), bool)
    by_clue: dict[str, list[int]] = defaultdict(list)
    for row, phrase in enumerate(known):
        clues = {phrase.words[0][0], *phrase.words, *(word[:4] for word in string_similarity.in_english(phrase.words))}
        for other in sorted({other for clue in clues for other in by_clue[clue]}):
            verdict = judge.relation(phrase, known[other], known[head[other]])
            if verdict is not None:
                head[row], spelling[row] = head[other], verdict
                break
        if spelling[row] and phrase.score >= _LEAST_HEAD_SCORE:
            for clue in clues:
                by_clue[clue].append(row)
    return pd.DataFrame({"head": head, "spelling": spelling})


class _Judge:
    def __init__(self, indexed: IndexedCorpus, known: list[_Phrase]) -> None:
        self.space = indexed.space
        self.strong = {phrase.words for phrase in known if phrase.score > _STRONG}
        words = pd.DataFrame(
            {"uses": np.bincount(indexed.stream.word), "zipf": indexed.zipf, "capital": indexed.capital_share}
        )
        words = words[words["uses"] >= 3]
        words.index = [string_similarity.core(indexed.stream.words[word])[0] for word in words.index]
        self.uses = words["uses"].groupby(level=0).sum().to_dict()
        self.common = set(words.index[words["zipf"] >= 3.7])
        self.lower_case = set(words.index[words["capital"] < 0.5])

    def relation(self, phrase: _Phrase, better: _Phrase, name: _Phrase) -> bool | None:
        """True for another spelling of `name`, which `better` is one of. False to absorb, None for something else."""
        a, b = phrase.words, better.words
        if "".join(a) == "".join(b):
            return True if phrase.bound or self._together(phrase, name, 3) else None
        if dropped := string_similarity.extra_words(a, b):
            if phrase.bound:
                return False
            telling = len("".join(a)) > 3 and not all(self._stands_elsewhere(w, better) or w in GENERIC for w in a)
            # The Capitol is much mentioned and never claimed, so it is not short for Capitol Hill.
            telling &= phrase.claimed > 0.7 * name.claimed or phrase.documents < name.documents
            leeway = 1.0 if set(dropped) <= GENERIC else 0.6
            return True if telling and not QUALIFIERS & set(dropped) and self._together(phrase, name, leeway) else None
        if added := string_similarity.extra_words(b, a):
            return self._extension(phrase, name, added) if better is name or set(added) <= HEADS else None
        if phrase.bound or (len(a) == 1 and a[0] in self.common and self.uses[a[0]] > 2 * better.documents):
            return None  # a much used word is no slip for a rarer name: Montréal for Mont-Royal
        if string_similarity.misspelt(a, b) or string_similarity.translated(a, b):
            return True if self._together(phrase, name, 1.2) else None
        # "Rose" is a word before it is short for Rosemont, and SW is not short for every phrase with those initials.
        shortened = string_similarity.abbreviates(a, b) and not (len(b) == 1 and a[0] in self.common)
        lengthened = (
            len(a) > 1
            and string_similarity.abbreviates(b, a)
            and (len("".join(b)) > 2 or phrase.score > better.score / 2)
        )
        return True if (shortened or lengthened) and self._together(phrase, name, 0.8) else None

    def _extension(self, phrase: _Phrase, name: _Phrase, added: tuple[str, ...]) -> bool | None:
        if QUALIFIERS & set(added) or any(string_similarity.extra_words(other, (*added, "")) for other in self.strong):
            return None
        if set(added) <= GENERIC or (set(added) <= HEADS and phrase.documents > name.documents / 3):
            return True if self._together(phrase, name, 0.5) else None
        if KIND_WORDS & set(added):
            return None
        if all(word in self.lower_case or word in HEADS or self._stands_elsewhere(word, phrase) for word in added):
            return False
        return True if phrase.score > 0.1 and self._together(phrase, name, 0.5) else None

    def _stands_elsewhere(self, word: str, phrase: _Phrase) -> bool:
        return word in self.common and self.uses.get(word, 0) > 8 * phrase.documents

    def _together(self, phrase: _Phrase, name: _Phrase, leeway: float) -> bool:
        """Centred within `leeway` of the name's spread, plus what so few authors leave open, and no more diffuse."""
        gap_m = self.space.distance_m(phrase.centre[None], name.centre[None])[0]
        doubt = 2 / np.sqrt(max(min(phrase.author_ids, name.author_ids), 1))
        wider_m = np.clip(phrase.spread_m, name.spread_m, 2 * name.spread_m)
        diffuse = phrase.documents > 2 * name.documents and phrase.spread_m > 2 * name.spread_m
        return bool(gap_m <= leeway * name.spread_m + doubt * wider_m and not diffuse)


def _describe(indexed: IndexedCorpus, phrases: pd.DataFrame, mentions: pd.DataFrame) -> list[_Phrase]:
    rows = mentions.groupby("phrase").indices
    document, probability = mentions["document"].to_numpy(), mentions["probability"].to_numpy()
    described = []
    for row, (key, score, documents) in enumerate(phrases[["key", "score", "documents"]].itertuples(index=False)):
        own = rows.get(row, np.empty(0, int))
        xy, weights = indexed.space.xy[document[own]], probability[own] ** 2 * np.sqrt(indexed.weights[document[own]])
        centre, spread_m, author_ids, claimed = np.full(2, np.nan), np.nan, 0.0, 0.0
        if len(own):
            claimed = np.average(probability[own], weights=indexed.weights[document[own]])
            centre = np.array([weighted_quantile(axis, weights) for axis in xy.T])
            spread_m = max(
                weighted_quantile(indexed.space.distance_m(xy, centre[None]), weights), indexed.space.scale_m / 20
            )
            author_ids = min(weights.sum() ** 2 / (weights**2).sum(), len(np.unique(indexed.author_ids[document[own]])))
        bound = len(own) < 0.5 * documents and (author_ids < 3 or len(own) < 0.1 * documents)
        described.append(
            _Phrase(string_similarity.core(key), score, documents, centre, spread_m, author_ids, claimed, bound)
        )
    return described
