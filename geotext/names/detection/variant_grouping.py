"""Groups fragments, misspellings and nicknames under one name, by their spelling and their place together."""

import math
from collections import defaultdict
from dataclasses import replace
from enum import Enum, auto

import numpy as np
import pandas as pd

from geotext.arrays import Ints
from geotext.names.detection.phrase_summaries import PhraseSummary, WordUsage, summarise
from geotext.names.detection.script_pairing import pair_scripts
from geotext.names.spelling import string_similarity
from geotext.names.spelling.string_similarity import GENERIC, HEADS, KIND_WORDS, PREPOSITIONS, QUALIFIERS
from geotext.text.indexed import IndexedCorpus

_MIN_HEAD_SCORE = 0.01  # below this, a phrase takes no others as its variants
_STRONG_SCORE = 0.3
_PLAUSIBLE_SCORE = 0.05
_NO_NAME_ALONE = QUALIFIERS | GENERIC | HEADS | KIND_WORDS
_MIN_PAIRED_SCORE = 0.003


class _Relation(Enum):
    """What a phrase is to a name that scores better."""

    SPELLING = auto()  # another way to write it: "Cap Hill"
    ABSORBED = auto()  # a fragment of it, or the name with an ordinary word: "Anne", "sunny Ballard"
    UNRELATED = auto()


def group_variants(
    indexed: IndexedCorpus, phrases: pd.DataFrame, mentions: pd.DataFrame, evidence: pd.DataFrame
) -> pd.DataFrame:
    """Return for each phrase the row of the name that it belongs to (`head`), and whether it is a `spelling` of it.

    `phrases` must come best first, and a name is its own head. A phrase that only ever appears within the name, or that
    adds an ordinary word to it, belongs to it without being a spelling. `mentions` holds each phrase's uses outside
    longer and better phrases, and `evidence` its features.
    """
    usage = WordUsage.of(indexed)
    summaries = summarise(indexed, phrases, mentions, evidence, usage)
    matcher = _VariantMatcher(indexed, summaries, usage)
    head: Ints = np.arange(len(summaries))
    spelling = np.ones(len(summaries), bool)
    # Only phrases that share an initial, a word or the start of a translated word are compared.
    by_blocking_key: dict[str, list[int]] = defaultdict(list)
    for row, phrase in enumerate(summaries):
        blocking_keys = {
            string_similarity.phonetic_key(phrase.romanised or phrase.words[0])[0],
            phrase.bare[0][0],
            phrase.joined[0],
            phrase.stem,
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
    head = _join_scripts(indexed, summaries, head, mentions[spelling[mentions["phrase"]]])
    return pd.DataFrame({"head": head, "spelling": spelling})


def _join_scripts(indexed: IndexedCorpus, summaries: list[PhraseSummary], head: Ints, mentions: pd.DataFrame) -> Ints:
    """Return the heads, with each name that is only written in another script joined to its Latin form, if any."""
    is_latin = np.array([phrase.romanised is None for phrase in summaries])
    if is_latin.all():
        return head
    score = np.array([phrase.score for phrase in summaries])
    has_latin, has_other = (np.bincount(head, script, len(head)) > 0 for script in (is_latin, ~is_latin))
    # The model knows a Latin name well enough to rule one out, but may think little of a real name in another script.
    is_open = (has_latin != has_other) & (score >= np.where(has_latin, _PLAUSIBLE_SCORE, _MIN_PAIRED_SCORE))
    by_name = mentions.assign(name=head[mentions["phrase"]]).groupby(["name", "document"], as_index=False).max()
    joined = np.arange(len(head))
    for pair in pair_scripts(indexed, by_name, is_open & has_latin, is_open & has_other, score):
        joined[max(pair)] = min(pair)
    return joined[head]


class _VariantMatcher:
    """Compares pairs of phrases, knowing how the corpus uses each of their words."""

    def __init__(self, indexed: IndexedCorpus, summaries: list[PhraseSummary], usage: WordUsage) -> None:
        self.uses, self.common, self.lower_case = usage.uses, usage.common, usage.lower_case
        self.space = indexed.space
        self.strong = {phrase.words for phrase in summaries if phrase.score > _STRONG_SCORE}
        self.plausible = {phrase.words for phrase in summaries if phrase.score > _PLAUSIBLE_SCORE}

    def relation(self, phrase: PhraseSummary, better: PhraseSummary, name: PhraseSummary) -> _Relation:
        """Return what a phrase is to a `name`, by comparing it with `better`, which is one of that name's spellings."""
        a, b = phrase.words, better.words
        if "".join(a) == "".join(b) or phrase.joined == better.joined:
            return self._spelling_unless_far(phrase, name, 3)
        # Most pairs share only an initial. Unless they are near, none of the slower tests could join them.
        is_unlike = phrase.stem != better.stem and not (phrase.romanised or better.romanised) and set(a).isdisjoint(b)
        if is_unlike and self._spelling_if_near(phrase, name, 3, any_spread=True) is _Relation.UNRELATED:
            return _Relation.UNRELATED
        if phrase.numbers and better.numbers and phrase.numbers != better.numbers:
            return _Relation.UNRELATED  # VII is no typo for VIII
        if phrase.is_city and string_similarity.extra_words(a, b):
            return _Relation.UNRELATED  # Seattle is not short for Downtown Seattle
        added = string_similarity.extra_words(b, a)
        if PREPOSITIONS & set(added) and phrase.score < name.score / 2:
            return _Relation.ABSORBED  # "Wohnung im Kreis 4"
        if added and set(added) <= HEADS:
            return self._extension(phrase, name, added)
        # South Boston is not any south, but where people call a place Zuid it is the same as Antwerp South.
        bare_is_a_name = phrase.score > 0.1 or not _NO_NAME_ALONE.issuperset(phrase.bare)
        if (phrase.stem == better.stem and bare_is_a_name) or self._sounds_the_same(phrase, better):
            return self._spelling_unless_far(phrase, name, 1.5)
        if bare_is_a_name and not phrase.bound and string_similarity.translated(phrase.bare, better.bare, exactly=True):
            return self._spelling_if_near(phrase, name, 1.5, any_spread=len(a) > 1)
        if dropped := string_similarity.extra_words(a, b):
            return self._shortening(phrase, better, name, dropped)
        if added:
            return self._extension(phrase, name, added) if better is name else _Relation.UNRELATED
        if phrase.bound or (len(a) == 1 and a[0] in self.common and self.uses[a[0]] > 2 * better.documents):
            return _Relation.UNRELATED  # a much used word is no typo for a rarer name: Montréal for Mont-Royal
        if string_similarity.misspelt(a, b) or string_similarity.translated(a, b):
            is_slip = 4 * phrase.documents < better.documents and not self.common.issuperset(a)
            return self._spelling_if_near(phrase, name, 3 if is_slip else 1.2, any_spread=len(a) > 1)
        if phrase.romanised or better.romanised:
            return _Relation.UNRELATED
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

    @staticmethod
    def _sounds_the_same(phrase: PhraseSummary, better: PhraseSummary) -> bool:
        """Return whether one phrase is the other in another script, or in other characters of the same sound."""
        if phrase.romanised is None and better.romanised is None:
            return False
        return string_similarity.transliterated(phrase.words, better.words)

    def _shortening(
        self, phrase: PhraseSummary, better: PhraseSummary, name: PhraseSummary, dropped: tuple[str, ...]
    ) -> _Relation:
        """Return the relation of a phrase that is a spelling of the name less some words."""
        is_a_name_alone = _NO_NAME_ALONE.isdisjoint(phrase.words)
        if is_a_name_alone and better.words[:1] == dropped and self._is_district_of(dropped, better):
            return _Relation.SPELLING if phrase.bound else self._spelling_if_near(phrase, name, 1.5)
        if phrase.bound:
            is_short_form = set(dropped) <= GENERIC | HEADS and not self.common.intersection(phrase.words)
            return _Relation.SPELLING if is_short_form and phrase.authors >= 1 else _Relation.ABSORBED
        is_ordinary = all(self._is_ordinary_word(word, better) or word in GENERIC for word in phrase.words)
        is_distinctive = len("".join(phrase.words)) > 3 and not is_ordinary
        # The Capitol is much mentioned and never claimed, so it is not short for Capitol Hill.
        is_used_alike = phrase.claimed > 0.7 * name.claimed or phrase.documents < name.documents
        if is_distinctive and is_used_alike and not QUALIFIERS & set(dropped):
            return self._spelling_if_near(phrase, name, 1.0 if set(dropped) <= GENERIC else 0.6)
        return _Relation.UNRELATED

    def _extension(self, phrase: PhraseSummary, name: PhraseSummary, added: tuple[str, ...]) -> _Relation:
        """Return the relation of a phrase that is the name with some words added."""
        # With the empty word, `extra_words` finds something even where the added words are exactly another name.
        adds_a_name = any(string_similarity.extra_words(other, (*added, "")) for other in self.strong)
        if self._is_district_of(added, name):
            return self._spelling_if_near(phrase, name, 1)
        if QUALIFIERS & set(added) or adds_a_name:
            return _Relation.UNRELATED
        is_written_as_one = phrase.capitalised or phrase.romanised is not None
        if set(added) <= HEADS and (is_written_as_one or phrase.documents > name.documents / 3):
            return self._spelling_if_near(phrase, name, 1)
        if set(added) <= GENERIC:
            return self._spelling_if_near(phrase, name, 0.5)
        if KIND_WORDS & set(added):
            return _Relation.UNRELATED
        is_ordinary = (
            word in self.lower_case or word in HEADS or self._is_ordinary_word(word, phrase) for word in added
        )
        if not phrase.capitalised and all(is_ordinary):
            return _Relation.ABSORBED
        if phrase.score > 0.1 and 2 * phrase.documents > name.documents:
            return self._spelling_if_near(phrase, name, 0.5)  # the name in full
        if all(self.uses.get(word, 0) > 8 * phrase.documents and (word,) not in self.plausible for word in added):
            return _Relation.ABSORBED  # a word that goes with many names: "Historic Treme"
        return _Relation.UNRELATED

    def _is_district_of(self, words: tuple[str, ...], part: PhraseSummary) -> bool:
        """Return whether a word is a far more used name, such as people put beside its parts: Belén in Belén Fátima."""
        is_a_name = len(words) == 1 and words in self.plausible and words[0] not in _NO_NAME_ALONE
        return is_a_name and self.uses.get(words[0], 0) > 4 * part.documents

    def _is_ordinary_word(self, word: str, phrase: PhraseSummary) -> bool:
        """Return whether a word is common in the language, and mostly used outside the phrase."""
        return word in self.common and self.uses.get(word, 0) > 8 * phrase.documents

    def _spelling_unless_far(self, phrase: PhraseSummary, name: PhraseSummary, leeway: float) -> _Relation:
        """Return SPELLING for the same words, unless they are used of another part of the city altogether."""
        if phrase.bound:
            return _Relation.SPELLING
        widened = replace(name, spread_m=max(name.spread_m, self.space.scale_m / 4))
        return self._spelling_if_near(phrase, widened, leeway, any_spread=True)

    def _spelling_if_near(
        self, phrase: PhraseSummary, name: PhraseSummary, leeway: float, *, any_spread: bool = False
    ) -> _Relation:
        """Return SPELLING if the phrase is centred near the name and, unless `any_spread`, is not much more diffuse.

        Near is within `leeway` times the name's spread, plus a margin that is wider where authors are few.
        """
        gap_m = math.dist(phrase.centre, name.centre)
        doubt = 2 / math.sqrt(max(min(phrase.authors, name.authors), 1))
        wider_m = min(max(phrase.spread_m, name.spread_m), 2 * name.spread_m)
        diffuse = phrase.documents > 2 * name.documents and phrase.spread_m > 2 * name.spread_m
        is_near = gap_m <= leeway * name.spread_m + doubt * wider_m
        return _Relation.SPELLING if is_near and (any_spread or not diffuse) else _Relation.UNRELATED
