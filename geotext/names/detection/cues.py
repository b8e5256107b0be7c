"""Finds the cue words around each use of a phrase: "in X", "near X", "X district", "X Avenue"."""

import re
from dataclasses import dataclass
from weakref import WeakKeyDictionary

import numpy as np

from geotext.arrays import Bools, Ints
from geotext.names.occurrences import Occurrences
from geotext.names.spelling import lexicon
from geotext.text.indexed import IndexedCorpus
from geotext.text.matching import PhraseMatcher
from geotext.text.normalisation import fold, is_unspaced
from geotext.text.scanner import PAUSE, SENTENCE
from geotext.text.stream import keys

_HIRAGANA = re.compile("[\u3041-\u3096]")
_REACH = 4  # how many words before a phrase are searched for a cue
_WORDS = lexicon.CONTEXT | lexicon.KINDS
_BIT = {cue: np.int32(1 << place) for place, cue in enumerate([*_WORDS, "locative", "inflected", "particle"])}
_flags_by_corpus: WeakKeyDictionary[IndexedCorpus, Ints] = WeakKeyDictionary()


@dataclass(frozen=True, eq=False)
class TokenCues:
    """The cues that some tokens are, or are part of. Index it by a cue of data/words/cues.toml for a mask."""

    flags: Ints

    @classmethod
    def at(cls, indexed: IndexedCorpus, tokens: Ints) -> TokenCues:
        """Return the cues at these tokens, where -1 is no token."""
        if indexed not in _flags_by_corpus:
            _flags_by_corpus[indexed] = _flag_tokens(indexed)
        return cls(_flags_by_corpus[indexed][tokens])

    def __getitem__(self, cue: str) -> Bools:
        return (self.flags & _BIT[cue]).astype(bool)


@dataclass(frozen=True)
class ContextCues:
    """Masks by use: "in X" (`inside`), "near X" (`near`), "X neighbourhood" (`head`), "W, X and Y" (`listed`)."""

    inside: Bools
    near: Bools
    head: Bools
    listed: Bools


def find_cues(uses: Occurrences) -> ContextCues:
    """Return which cue words stand around each use."""
    indexed, stream = uses.indexed, uses.indexed.stream
    before, after = uses.token_before(), uses.token_after()
    left, right = TokenCues.at(indexed, before), TokenCues.at(indexed, after)
    near = right["near_after"]
    inside = ~near & (right["inside_after"] | TokenCues.at(indexed, uses.stop - 1)["locative"])
    undecided = np.flatnonzero(~(inside | near))
    # The nearest cue to the left decides: "in the heart of X", but "in a house close to X".
    for steps in range(1, _REACH + 1):
        undecided = undecided[stream.gap[uses.start[undecided] - steps + 1] < PAUSE]
        cue = TokenCues.at(indexed, uses.start[undecided] - steps)
        inside[undecided], near[undecided] = cue["inside"], cue["near"]
        undecided = undecided[~(cue["inside"] | cue["near"])]
    head_beside = left["head"] | right["head"]  # "X district"
    head_linked = left["link"] & TokenCues.at(indexed, uses.token_before(2))["head"]  # "district of X"
    following = uses.stop % len(stream)
    opens = (stream.gap[uses.start] == PAUSE) | left["conjunction"]
    closes = (stream.gap[following] == PAUSE) | right["conjunction"]
    # The neighbouring item of a list lies one token further off if a conjunction comes between.
    previous_item = uses.start - 1 - (before >= 0)
    next_item = (following + (after >= 0)) % len(stream)
    listed = (opens & stream.capital[previous_item]) | (closes & stream.capital[next_item])
    return ContextCues(inside, near, head_beside | head_linked, listed)


def closes_phrase(uses: Occurrences) -> Bools:
    """Return a mask of the uses that punctuation follows or, in the languages that have them, a particle or ending."""
    indexed, after = uses.indexed, uses.token_after()
    return (after < 0) | TokenCues.at(indexed, after)["particle"] | TokenCues.at(indexed, uses.stop - 1)["inflected"]


def names_a_street(uses: Occurrences) -> Bools:
    """Return a mask of the uses that are part of a street's name, as Dorchester is of "Dorchester Ave"."""
    indexed, stream = uses.indexed, uses.indexed.stream
    after = uses.token_after()
    is_prefixed = TokenCues.at(indexed, uses.token_before())["street_prefix"]
    is_suffixed = TokenCues.at(indexed, after)["street_suffix"]
    # "Shaw street parking" is about Shaw, and "Fitzroy St Kilda" about two places.
    saint, parking = (stream.word_numbers.get(word, -2) for word in ("st", "parking"))
    beyond = uses.token_after(2, across=SENTENCE)
    is_saint = (stream.word[after] == saint) & (uses.token_after(2) >= 0) & _mostly_follows(indexed, saint)[beyond]
    return np.asarray(is_prefixed | (is_suffixed & ~is_saint & (uses.word_after(2) != parking)))


def _mostly_follows(indexed: IndexedCorpus, word: int) -> Bools:
    """Return for each token whether its word is capitalised, and comes after this one in most of its uses."""
    words = indexed.stream.word
    following = np.bincount(words[1:][words[:-1] == word], minlength=len(indexed.stream.words))
    usual = 2 * following > np.bincount(words, minlength=len(following))
    return np.asarray((usual & (indexed.capital_share > 0.5) & (following > 2))[words])


def _flag_tokens(indexed: IndexedCorpus) -> Ints:
    """Return each token's cues as bits, and a last entry with none."""
    stream = indexed.stream
    by_word = np.zeros(len(stream.words), np.int32)
    for cues in (_WORDS, *(lexicon.ONLY_IN.get(language, {}) for language in indexed.languages)):
        for cue, words in cues.items():
            by_word[lexicon.marked(stream, words)] |= _BIT[cue]
    for word in np.flatnonzero(indexed.is_unspaced).tolist():
        if _HIRAGANA.match(run := stream.words[word]):
            beginnings = {run[:stop] for stop in range(1, len(run) + 1)}
            by_word[word] |= _BIT["particle"] | sum(_BIT[cue] for cue in _WORDS if beginnings & _WORDS[cue])
    by_spelling = by_word[stream.word_of_spelling]
    if endings := tuple(ending for language in indexed.languages for ending in lexicon.LOCATIVE.get(language, ())):
        for number, (spelling, word) in enumerate(zip(stream.spellings, stream.word_of_spelling.tolist(), strict=True)):
            if fold(spelling) != stream.words[word]:
                by_spelling[number] |= _BIT["inflected"] | _BIT["locative"] * spelling.lower().endswith(endings)
    flags = np.append(by_spelling[stream.spelling], np.int32(0))
    if indexed.is_unspaced.any():
        # There a cue can be several tokens long.
        phrases = sorted({word for words in _WORDS.values() for word in words if is_unspaced(word) and len(word) > 1})
        bits = np.array([sum(_BIT[cue] for cue in _WORDS if phrase in _WORDS[cue]) for phrase in phrases], np.int32)
        matcher = PhraseMatcher(keys(phrases))
        phrase, start = matcher.uses(stream)
        for step in range(matcher.lengths.max()):
            reaches = matcher.lengths[phrase] > step
            np.bitwise_or.at(flags, start[reaches] + step, bits[phrase[reaches]])
    return flags
