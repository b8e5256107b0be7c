"""Tests of whether two spellings could be one name. `variant_grouping` then checks that they share a place."""

import re
from functools import lru_cache

from rapidfuzz.distance import OSA

from geotext.names.spelling.lexicon import CONTEXT, KINDS, TRANSLATIONS, written_out

_STOP_WORDS = (CONTEXT["article"] | CONTEXT["link"]) - {"o"}  # O Street is not Portuguese
_SAME_SOUND = str.maketrans("zky", "sci")


def core_words(key: str) -> tuple[str, ...]:
    """Return a phrase's words without articles and links, with abbreviations expanded and plurals made singular.

    The other functions here take phrases in this form.
    """
    words = written_out(key)
    kept = [word for word in words if word not in _STOP_WORDS]
    if not kept:
        kept = words
    return tuple(word.removesuffix("s") if len(word) > 4 else word for word in kept)


def _cores(*groups: frozenset[str]) -> frozenset[str]:
    return frozenset(core_words(word)[0] for group in groups for word in group)


KIND_WORDS = _cores(*KINDS.values())
QUALIFIERS, GENERIC, HEADS = (_cores(CONTEXT[cue]) for cue in ("qualifier", "generic", "head"))


_ENGLISH = {core_words(word)[0]: english for english, words in TRANSLATIONS.items() for word in words}


@lru_cache(maxsize=50_000)
def _phonetic_key(letters: str) -> str:
    """Return the letters without the differences that related languages and typing make: Russafa and Ruzafa."""
    return re.sub(r"([^\W\d])\1", r"\1", letters.replace("ny", "n").replace("ij", "y").translate(_SAME_SOUND))


@lru_cache(maxsize=50_000)
def in_english(words: tuple[str, ...]) -> tuple[str, ...]:
    """Return the words with the ordinary ones, such as vieux, translated into English."""
    english = " ".join(_ENGLISH.get(word, word) for word in words)
    # Centro and centre-ville are downtown. The English word alone is any sort of centre.
    central = english in ("city center", "center city") or (english == "center" and words != ("center",))
    return ("downtown",) if central else tuple(english.split())


def translated(a: tuple[str, ...], b: tuple[str, ...]) -> bool:
    """Return whether two names differ only in language and word order, as Old Montreal and Vieux-Montréal do."""
    first, second = sorted(in_english(a)), sorted(in_english(b))
    return len(first) == len(second) and all(x == y or misspelt((x,), (y,)) for x, y in zip(first, second, strict=True))


def misspelt(a: tuple[str, ...], b: tuple[str, ...], *, max_edits: int = 3) -> bool:
    """Return whether two names are a few edits apart: one, and one more for every eight letters, up to `max_edits`.

    The edits may not be in a word that sets places apart: 14th and 16th, U and H, East and West.
    """
    first, second = _phonetic_key("".join(a)), _phonetic_key("".join(b))
    if first == second:
        return len(first) > 3
    size = min(len(first), len(second))
    if size < 5 or first[0] != second[0] or OSA.distance(first, second) > min(1 + size // 8, max_edits):
        return False
    differing = set(a) ^ set(b)
    return len(a) != len(b) or not any(len(w) < 3 or w in QUALIFIERS or w[0].isdigit() for w in differing)


def abbreviates(short: tuple[str, ...], full: tuple[str, ...]) -> bool:
    """Return whether `short` is made of the start of each word of `full`: Cap Hill, FiDi, LES, Kits."""
    letters = "".join(short)
    if len(letters) >= len("".join(full)) or len(letters) < (4 if len(full) == 1 else 2):
        return False
    # What may be left of the letters once each word so far has matched at least one of them.
    remainders = {letters}
    for word in full:
        remainders = {rest[n:] for rest in remainders for n in range(1, len(rest) + 1) if word.startswith(rest[:n])}
    return "" in remainders


def extra_words(short: tuple[str, ...], long: tuple[str, ...]) -> tuple[str, ...]:
    """Return the words that the longer phrase adds around the shorter, or none if it does not contain it."""
    for start in range(len(long) - len(short) + 1):
        if long[start : start + len(short)] == short:
            return long[:start] + long[start + len(short) :]
    return ()
