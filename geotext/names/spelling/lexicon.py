"""Cue words, abbreviations and translations, from data/words/cues.toml."""

import re
import tomllib

import numpy as np

from geotext.arrays import Bools
from geotext.resources import DATA
from geotext.text.normalisation import fold
from geotext.text.stream import TokenStream

_FILE = tomllib.loads((DATA / "words" / "cues.toml").read_text(encoding="utf-8"))
CONTEXT = {cue: frozenset(map(fold, words.split())) for cue, words in _FILE["context"].items()}
KINDS = {kind: frozenset(map(fold, words.split())) for kind, words in _FILE["kind"].items()}
ONLY_IN = {
    language: {cue: frozenset(map(fold, words.split())) for cue, words in cues.items()}
    for language, cues in _FILE["only_in"].items()
}
LOCATIVE = {language: endings.split() for language, endings in _FILE["locative"].items()}
JOINED = {kind: [fold(ending) for ending in endings.split()] for kind, endings in _FILE["joined"].items()}
TRANSLATIONS = {english: [fold(word) for word in words.split()] for english, words in _FILE["translations"].items()}
_ABBREVIATIONS: dict[str, str] = _FILE["abbreviations"]
_STREET = re.compile(r"(\b\d\w*|\b[a-df-km-rt-vx-z]|\w(?= st$)) st\b")


def written_out(key: str) -> list[str]:
    """Return a phrase's words with abbreviations expanded. St is Saint, except at the end or after 16th or H."""
    return [_ABBREVIATIONS.get(word, word) for word in _STREET.sub(r"\1 street", key).split()]


def abbreviations(word: str) -> list[str]:
    """Return a word's full form, and then its usual abbreviations."""
    full = _ABBREVIATIONS.get(word, word)
    return [full, *(short for short, long in _ABBREVIATIONS.items() if long == full)]


def canonical(key: str) -> str:
    """Return one form for all spellings that differ only by an article, spacing or a usual abbreviation."""
    words = written_out(key)
    if len(words) > 1 and words[0] in CONTEXT["article"]:
        words = words[1:]
    return "".join(words)


def marked(stream: TokenStream, words: frozenset[str]) -> Bools:
    """Return a mask of `words` over the stream's vocabulary."""
    flags = np.zeros(len(stream.words), bool)
    flags[[stream.word_numbers[word] for word in words if word in stream.word_numbers]] = True
    return flags
