"""What is known about words before the corpus is read: cue words, and how common a word is in general."""

import re
import tomllib
from collections import Counter
from collections.abc import Callable, Sequence
from functools import cache, partial
from itertools import chain, islice

import numpy as np

from geotext.arrays import Bools, Floats
from geotext.resources import DATA
from geotext.text.spelling import fold
from geotext.text.stream import TokenStream

_FILE = tomllib.loads((DATA / "words" / "cues.toml").read_text(encoding="utf-8"))
CONTEXT = {cue: frozenset(map(fold, words.split())) for cue, words in _FILE["context"].items()}
KINDS = {kind: frozenset(map(fold, words.split())) for kind, words in _FILE["kind"].items()}
TRANSLATIONS = {english: [fold(word) for word in words.split()] for english, words in _FILE["translations"].items()}
_ABBREVIATIONS: dict[str, str] = _FILE["abbreviations"]
_STREET = re.compile(r"(\b\d\w*|\b[a-df-km-rt-vx-z]|\w(?= st$)) st\b")
_TELLING_WORDS = 30
_LEAST_SHARE = 0.1


def written_out(key: str) -> list[str]:
    """A phrase's words without the usual abbreviations. St is a saint, except at the end or after 16th or H."""
    return [_ABBREVIATIONS.get(word, word) for word in _STREET.sub(r"\1 street", key).split()]


def abbreviations(word: str) -> list[str]:
    """A word written out, and the usual ways to shorten that."""
    full = _ABBREVIATIONS.get(word, word)
    return [full, *(short for short, long in _ABBREVIATIONS.items() if long == full)]


def canonical(key: str) -> str:
    """One form for spellings that differ only by an article, spacing or a usual abbreviation."""
    words = written_out(key)
    return "".join(words[1:] if len(words) > 1 and words[0] in CONTEXT["article"] else words)


def marked(stream: TokenStream, words: frozenset[str]) -> Bools:
    """By word number, whether it is one of `words`. The last entry, False, serves for "no word" (-1)."""
    flags = np.zeros(len(stream.words) + 1, bool)
    flags[[stream.word_numbers[word] for word in words if word in stream.word_numbers]] = True
    return flags


def _bands() -> dict[str, Callable[[], list[list[str]]]]:
    """By language, a loader of its words in bands from the commonest, each a hundredth of a power of ten rarer."""
    import wordfreq  # slow to import, and only needed here

    return {
        language: partial(wordfreq.read_cBpack, file)
        for language, file in wordfreq.available_languages("small").items()
    }


@cache
def _commonest_words() -> dict[str, list[str]]:
    return {language: list(islice(chain.from_iterable(load()), _TELLING_WORDS)) for language, load in _bands().items()}


@cache
def _zipf(language: str) -> dict[str, float]:
    bands = list(enumerate(_bands()[language]()))
    return {fold(word): 9 - centibels / 100 for centibels, band in reversed(bands) for word in band}


def languages(stream: TokenStream) -> list[str]:
    """The corpus's main languages, by whose commonest words it uses. Each word counts for one language only."""
    left = Counter(dict(zip(stream.words, np.bincount(stream.word).tolist(), strict=True)))
    found: dict[str, int] = {}
    for _ in range(3):
        uses = {language: sum(left[fold(word)] for word in words) for language, words in _commonest_words().items()}
        best = max(uses, key=uses.__getitem__)
        if uses[best] <= _LEAST_SHARE * max(found.values(), default=0):
            break
        found[best] = uses[best]
        for word in _commonest_words()[best]:
            left[fold(word)] = 0
    return list(found)


def general_frequency(words: Sequence[str], in_languages: Sequence[str]) -> Floats:
    """Each word's highest Zipf frequency: 7 for "the", 3 for one in a million, and 2.5 for anything rarer."""
    rare = [2.5] * len(words)
    return np.asarray(
        np.max([rare, *([known.get(word, 2.5) for word in words] for known in map(_zipf, in_languages))], axis=0)
    )
