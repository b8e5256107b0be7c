"""The word lists for posts, and a word's standard form."""

import tomllib
from functools import lru_cache

import simplemma

from geotext.resources import DATA

_FILE = tomllib.loads((DATA / "words" / "posts.toml").read_text(encoding="utf-8"))
STOP_WORDS = frozenset(_FILE["stop"].split())
PLACES = frozenset(_FILE["places"].split())
SLANG: dict[str, str] = _FILE["slang"]
KINDS = {word: kind for kind, words in _FILE["kinds"].items() for word in words.split()}
DIGITS = "D"


@lru_cache(500_000)
def lemmas(word: str) -> tuple[str, ...]:
    """Of a folded word. Slang may stand for several words, and anything that starts with a digit is one token."""
    return tuple(
        DIGITS if part[0].isdigit() else part if part in PLACES else simplemma.lemmatize(part, "en").lower()
        for part in SLANG.get(word, word).split(" ")
    )
