"""Groups fragments, misspellings and nicknames under one name, by their spelling and their place together."""

from collections import defaultdict
from dataclasses import dataclass
from enum import Enum, auto

import numpy as np
import pandas as pd

from geotext.arrays import Floats, weighted_quantile
from geotext.names.spelling import string_similarity
from geotext.names.spelling.string_similarity import GENERIC, HEADS, KIND_WORDS, QUALIFIERS
from geotext.text.indexed import IndexedCorpus

_MIN_HEAD_SCORE = 0.01  # below this, a phrase takes no others as its variants
_STRONG_SCORE = 0.3


class _Relation(Enum):
    """What a phrase is to a name that scores better."""

    SPELLING = auto()  # another way to write it: "Cap Hill"
    ABSORBED = auto()  # a fragment of it, or the name with an ordinary word: "Anne", "sunny Ballard"
    UNRELATED = auto()


@dataclass(frozen=True)
class _PhraseSummary:
    words: tuple[str, ...]
    score: float
    documents: int
    centre: Floats
    spread_m: float
    authors: float  # their effective number, given the weights
    claimed: float  # how likely its mentions are to be claims
    bound: bool  # hardly used outside longer phrases


def group_variants(indexed: IndexedCorpus, phrases: pd.DataFrame, mentions: pd.DataFrame) -> pd.DataFrame:
    """Return for each phrase the row of the name that it belongs to (`head`), and whether it is a `spelling` of it.

    `phrases` must come best first, and a name is its own head. A phrase that only ever appears within the name, or that
    adds an ordinary word to it, belongs to it without being a spelling. `mentions` holds each phrase's uses outside
    longer and better phrases.
    """
    summaries = _summarise(indexed, phrases, mentions)
    matcher = _VariantMatcher(indexed, summaries)
    head = np.arange(len(summaries))
    spelling = np.ones(len(summaries), bool)
    # Only phrases that share an initial, a word or the start of a translated word are compared.
    by_blocking_key: dict[str, list[int]] = defaultdict(list)
    for row, phrase in enumerate(summaries):
        blocking_keys = {
            phrase.words[0][0],
            *phrase.words,
            *(word[:4] for word in string_similarity.in_english(phrase.words)),
        }
        for other in sorted({other for key in blocking_keys for other in by_blocking_key[key]}):
            relation = matcher.relation(phrase, summaries[other], summaries[head[other]])
            if relation is not _Relation.UNRELATED:
                head[row] = head[other]
                spelling[row] = relation is _Relation.SPELLING
                break
        if spelling[row] and phrase.score >= _MIN_HEAD_SCORE:
            for key in blocking_keys:
                by_blocking_key[key].append(row)
    return pd.DataFrame({"head": head, "spelling": spelling})


class _VariantMatcher:
    """Compares pairs of phrases, knowing how the corpus uses each of their words."""

    def __init__(self, indexed: IndexedCorpus, summaries: list[_PhraseSummary]) -> None:
        self.space = indexed.space
        self.strong = {phrase.words for phrase in summaries if phrase.score > _STRONG_SCORE}
        words = pd.DataFrame(
            {"uses": np.bincount(indexed.stream.word), "zipf": indexed.zipf, "capital": indexed.capital_share}
        )
        words = words[words["uses"] >= 3]
        words.index = [string_similarity.core_words(indexed.stream.words[word])[0] for word in words.index]
        self.uses = words["uses"].groupby(level=0).sum().to_dict()
        self.common = set(words.index[words["zipf"] >= 3.7])
        self.lower_case = set(words.index[words["capital"] < 0.5])

    def relation(self, phrase: _PhraseSummary, better: _PhraseSummary, name: _PhraseSummary) -> _Relation:
        """Return what a phrase is to a `name`, by comparing it with `better`, which is one of that name's spellings."""
        a, b = phrase.words, better.words
        if "".join(a) == "".join(b):
            return _Relation.SPELLING if phrase.bound else self._spelling_if_near(phrase, name, 3)
        if dropped := string_similarity.extra_words(a, b):
            return self._shortening(phrase, better, name, dropped)
        if added := string_similarity.extra_words(b, a):
            if better is name or set(added) <= HEADS:
                return self._extension(phrase, name, added)
            return _Relation.UNRELATED
        if phrase.bound or (len(a) == 1 and a[0] in self.common and self.uses[a[0]] > 2 * better.documents):
            return _Relation.UNRELATED  # a much used word is no typo for a rarer name: Montréal for Mont-Royal
        if string_similarity.misspelt(a, b) or string_similarity.translated(a, b):
            return self._spelling_if_near(phrase, name, 1.2)
        # "Rose" is a word before it is short for Rosemont, and SW is not short for every phrase with those initials.
        shortened = string_similarity.abbreviates(a, b) and not (len(b) == 1 and a[0] in self.common)
        lengthened = (
            len(a) > 1
            and string_similarity.abbreviates(b, a)
            and (len("".join(b)) > 2 or phrase.score > better.score / 2)
        )
        if shortened or lengthened:
            return self._spelling_if_near(phrase, name, 0.8)
        return _Relation.UNRELATED

    def _shortening(
        self, phrase: _PhraseSummary, better: _PhraseSummary, name: _PhraseSummary, dropped: tuple[str, ...]
    ) -> _Relation:
        """Return the relation of a phrase that is a spelling of the name less some words."""
        if phrase.bound:
            return _Relation.ABSORBED
        is_ordinary = all(self._is_ordinary_word(word, better) or word in GENERIC for word in phrase.words)
        is_distinctive = len("".join(phrase.words)) > 3 and not is_ordinary
        # The Capitol is much mentioned and never claimed, so it is not short for Capitol Hill.
        is_used_alike = phrase.claimed > 0.7 * name.claimed or phrase.documents < name.documents
        if is_distinctive and is_used_alike and not QUALIFIERS & set(dropped):
            return self._spelling_if_near(phrase, name, 1.0 if set(dropped) <= GENERIC else 0.6)
        return _Relation.UNRELATED

    def _extension(self, phrase: _PhraseSummary, name: _PhraseSummary, added: tuple[str, ...]) -> _Relation:
        """Return the relation of a phrase that is the name with some words added."""
        # With the empty word, `extra_words` finds something even where the added words are exactly another name.
        adds_a_name = any(string_similarity.extra_words(other, (*added, "")) for other in self.strong)
        if QUALIFIERS & set(added) or adds_a_name:
            return _Relation.UNRELATED
        if set(added) <= GENERIC or (set(added) <= HEADS and phrase.documents > name.documents / 3):
            return self._spelling_if_near(phrase, name, 0.5)
        if KIND_WORDS & set(added):
            return _Relation.UNRELATED
        if all(word in self.lower_case or word in HEADS or self._is_ordinary_word(word, phrase) for word in added):
            return _Relation.ABSORBED
        if phrase.score > 0.1:
            return self._spelling_if_near(phrase, name, 0.5)
        return _Relation.UNRELATED

    def _is_ordinary_word(self, word: str, phrase: _PhraseSummary) -> bool:
        """Return whether a word is common in the language, and mostly used outside the phrase."""
        return word in self.common and self.uses.get(word, 0) > 8 * phrase.documents

    def _spelling_if_near(self, phrase: _PhraseSummary, name: _PhraseSummary, leeway: float) -> _Relation:
        """Return SPELLING if the phrase is centred near the name, and is not much more diffuse.

        Near is within `leeway` times the name's spread, plus a margin that is wider where authors are few.
        """
        gap_m = self.space.distance_m(phrase.centre[None], name.centre[None])[0]
        doubt = 2 / np.sqrt(max(min(phrase.authors, name.authors), 1))
        wider_m = np.clip(phrase.spread_m, name.spread_m, 2 * name.spread_m)
        diffuse = phrase.documents > 2 * name.documents and phrase.spread_m > 2 * name.spread_m
        is_near = gap_m <= leeway * name.spread_m + doubt * wider_m
        return _Relation.SPELLING if is_near and not diffuse else _Relation.UNRELATED


def _summarise(indexed: IndexedCorpus, phrases: pd.DataFrame, mentions: pd.DataFrame) -> list[_PhraseSummary]:
    rows = mentions.groupby("phrase").indices
    document, probability = mentions["document"].to_numpy(), mentions["probability"].to_numpy()
    summaries = []
    for row, (key, score, documents) in enumerate(phrases[["key", "score", "documents"]].itertuples(index=False)):
        words = string_similarity.core_words(key)
        if row not in rows:  # it is only ever used within longer phrases
            summaries.append(_PhraseSummary(words, score, documents, np.full(2, np.nan), np.nan, 0, 0, bound=True))
            continue
        used_in, claim = document[rows[row]], probability[rows[row]]
        xy = indexed.space.xy[used_in]
        weights = claim**2 * np.sqrt(indexed.weights[used_in])
        centre = np.array([weighted_quantile(axis, weights) for axis in xy.T])
        median_distance_m = weighted_quantile(indexed.space.distance_m(xy, centre[None]), weights)
        spread_m = max(median_distance_m, indexed.space.scale_m / 20)
        authors = min(weights.sum() ** 2 / (weights**2).sum(), len(np.unique(indexed.author_ids[used_in])))
        claimed = np.average(claim, weights=indexed.weights[used_in])
        bound = len(used_in) < 0.5 * documents and (authors < 3 or len(used_in) < 0.1 * documents)
        summaries.append(_PhraseSummary(words, score, documents, centre, spread_m, authors, claimed, bound))
    return summaries
