"""The word lists for posts, and a word's lemmas."""

import tomllib
from functools import lru_cache

import simplemma

from geotext.resources import DATA

_FILE = tomllib.loads((DATA / "words" / "posts.toml").read_text(encoding="utf-8"))
STOP_WORDS = frozenset(_FILE["stop"].split())
PLACES = frozenset(_FILE["places"].split())
SLANG: dict[str, str] = _FILE["slang"]
KINDS: dict[str, str] = {word: kind for kind, words in _FILE["kinds"].items() for word in words.split()}
DIGITS = "D"


@lru_cache(500_000)
def lemmas(word: str) -> tuple[str, ...]:
    """Return the lemmas of a word in lower case. There are several if it is slang for several words."""
    return tuple(_lemma(part) for part in SLANG.get(word, word).split(" "))


def _lemma(word: str) -> str:
    if word[0].isdigit():
        return DIGITS
    if word in PLACES:
        return word
    return simplemma.lemmatize(word, "en").lower()
