"""Tests of whether two spellings could be one name. `variant_grouping` then checks that they share a place."""

import re
from functools import lru_cache

from anyascii import anyascii
from rapidfuzz.distance import OSA

from geotext.names.spelling.lexicon import CONTEXT, JOINED, KINDS, TRANSLATIONS, written_out
from geotext.text.normalisation import is_unspaced

_STOP_WORDS = (CONTEXT["article"] | CONTEXT["link"]) - {"o"}  # O Street is not Portuguese
_JOINED_HEAD = re.compile(
    rf"(?<=\w{{4}})s?(?:{'|'.join(head for head in JOINED['head'] if 'stadt' not in head)})$|(?<=[가-힣]{{2}})동$"
)
_JOINED_KINDS = sorted(ending for kind in KINDS for ending in JOINED.get(kind, ()) if len(ending) > 3)
_NOT_LATIN = re.compile(r"[^\W\d\u0000-\u024f]")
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
PREPOSITIONS = _cores(CONTEXT["inside"], CONTEXT["near"])


_ENGLISH = {core_words(word)[0]: english for english, words in TRANSLATIONS.items() for word in words}


@lru_cache(maxsize=50_000)
def phonetic_key(letters: str) -> str:
    """Return the letters without the differences that related languages and typing make: Russafa and Ruzafa."""
    return re.sub(r"([^\W\d])\1", r"\1", letters.replace("ny", "n").replace("ij", "y").translate(_SAME_SOUND))


@lru_cache(maxsize=50_000)
def in_english(words: tuple[str, ...]) -> tuple[str, ...]:
    """Return the words with the ordinary ones, such as vieux, translated into English."""
    english = " ".join(_ENGLISH.get(word, word) for word in words)
    # Centro and centre-ville are downtown. The English word alone is any sort of centre.
    central = english in ("city center", "center city") or (english == "center" and words != ("center",))
    return ("downtown",) if central else tuple(english.split())


def translated(a: tuple[str, ...], b: tuple[str, ...], *, exactly: bool = False) -> bool:
    """Return whether two names differ only in language and word order, as Old Montreal and Vieux-Montréal do.

    Unless `exactly`, the words that are not translated may be misspelt.
    """
    first, second = sorted(in_english(a)), sorted(in_english(b))
    if exactly:
        return first == second
    return len(first) == len(second) and all(x == y or misspelt((x,), (y,)) for x, y in zip(first, second, strict=True))


def misspelt(a: tuple[str, ...], b: tuple[str, ...], *, max_edits: int = 3) -> bool:
    """Return whether two names are a few edits apart: one, and one more for every eight letters, up to `max_edits`.

    The edits may not be in a word that sets places apart: 14th and 16th, U and H, East and West. Nor may several
    change what a compound is the name of: Westerpark and Westerkerk.
    """
    first, second = phonetic_key("".join(a)), phonetic_key("".join(b))
    if first == second:
        return len(first) > 3
    size = min(len(first), len(second))
    if size < 5 or first[0] != second[0] or OSA.distance(first, second) > min(1 + size // 8, max_edits):
        return False
    if _joined_kind(a[-1]) != _joined_kind(b[-1]) and OSA.distance("".join(a), "".join(b)) > 1:
        return False
    differing = set(a) ^ set(b)
    return len(a) != len(b) or not any(len(w) < 3 or w in QUALIFIERS or w[0].isdigit() for w in differing)


def _joined_kind(word: str) -> str | None:
    return next((ending for ending in _JOINED_KINDS if word.endswith(ending) and word != ending), None)


def without_joined_head(word: str) -> str:
    """Return a word without a word for a district that is joined to it: Glockenbach for Glockenbachviertel."""
    return _JOINED_HEAD.sub("", word)


@lru_cache(maxsize=50_000)
def romanised(words: tuple[str, ...]) -> str | None:
    """Return a phrase's sound in Latin letters without spaces, or None if it is already in the Latin script."""
    letters = "".join(words)
    return (anyascii(letters).lower() or None) if _NOT_LATIN.search(letters) else None


def transliterated(a: tuple[str, ...], b: tuple[str, ...]) -> bool:
    """Return whether two names sound alike in different scripts or characters: Λαδάδικα and Ladadika, 红磡 and 紅磡."""
    first, second = (romanised(words) or "".join(words) for words in (a, b))
    if is_unspaced(a[0]) and is_unspaced(b[0]):
        # In so few characters, only a longer name can differ by one and be the same: 尖沙咀 and 尖沙嘴.
        differ_by_one = len(a) == len(b) > 2 and a[0] == b[0] and OSA.distance(a, b) == 1
        return first == second or (differ_by_one and OSA.distance(first, second) <= 2)
    in_two_scripts = (romanised(a) is None) != (romanised(b) is None)
    return in_two_scripts and (first == second or misspelt((first,), (second,)))


def abbreviates(short: tuple[str, ...], full: tuple[str, ...]) -> bool:
    """Return whether `short` is made of the start of each word of `full`: Cap Hill, FiDi, LES, Kits."""
    letters = "".join(short)
    if letters[0] != full[0][0] or len(letters) >= len("".join(full)) or len(letters) < (4 if len(full) == 1 else 2):
        return False
    # What may be left of the letters once each word so far has matched at least one of them.
    remainders = {letters}
    for word in full:
        remainders = {rest[n:] for rest in remainders for n in range(1, len(rest) + 1) if word.startswith(rest[:n])}
        if not remainders:
            break
    return "" in remainders


def extra_words(short: tuple[str, ...], long: tuple[str, ...]) -> tuple[str, ...]:
    """Return the words that the longer phrase adds around the shorter, or none if it does not contain it."""
    for start in range(len(long) - len(short) + 1):
        if long[start : start + len(short)] == short:
            return long[:start] + long[start + len(short) :]
    return ()
