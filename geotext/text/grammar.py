"""Each language's function words, negators and endings, from data/words/grammar.toml."""

import tomllib
from functools import cache
from typing import Any

from geotext.resources import DATA
from geotext.text.normalisation import fold

_FILE: dict[str, dict[str, Any]] = tomllib.loads((DATA / "words" / "grammar.toml").read_text(encoding="utf-8"))


@cache
def words(language: str, kind: str) -> frozenset[str]:
    """Return the folded words of one list, which is empty if the language lacks it."""
    return frozenset(map(fold, _FILE.get(language, {}).get(kind, "").split()))


def phrases(language: str, kind: str) -> list[str]:
    """Return the keys of one list of phrases."""
    return [" ".join(map(fold, phrase.split())) for phrase in _FILE.get(language, {}).get(kind, ())]


def ending(language: str) -> str | None:
    """Return the regular expression of a language's inflections, if it has one."""
    return _FILE.get(language, {}).get("ending")
