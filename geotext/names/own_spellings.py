"""The spellings that the entries in a user's list of names stand for."""

import re
import unicodedata
from collections import Counter
from collections.abc import Sequence
from itertools import chain, pairwise

from geotext.corpus.name_files import OwnName
from geotext.names.comparison import name_lists
from geotext.text.stream import keys

_SEPARATOR = re.compile(rf"{name_lists.NAME_SEPARATOR}|[;、]")
_BRACKETED = re.compile(r"\(([^()]*)\)")
_LATIN = re.compile(r"[A-Za-zÀ-ÖØ-öø-ɏḀ-ỿ]")


def implied_spellings(names: Sequence[OwnName]) -> list[list[str]]:
    """Return for each entry the names within its term and variants, and their forms with "and" for "&".

    A part that several entries have, as the city in "Shaw, DC" and "Petworth, DC", stands for none of them. Nor does
    one such as the West of "Kitsilano/West".

    Examples
    --------
    >>> implied_spellings([OwnName("Shaw, DC"), OwnName("Petworth (upper), DC"), OwnName("Mong Kok (旺角)")])
    [['Shaw'], ['Petworth'], ['Mong Kok', '旺角']]
    """
    given = [(name.term, *name.variants) for name in names]
    parts = [list(chain.from_iterable(map(_parts, spellings))) for spellings in given]
    every_part = list(chain.from_iterable(parts))
    key_of = dict(zip(every_part, keys(every_part), strict=True))
    entries_with = Counter(chain.from_iterable({key_of[part] for part in own} for own in parts))
    return [
        [spelling.replace("&", " and ") for spelling in spellings if "&" in spelling]
        + [part for part in own if entries_with[key_of[part]] == 1 and not name_lists.is_ordinary(key_of[part])]
        for spellings, own in zip(given, parts, strict=True)
    ]


def _parts(spelling: str) -> list[str]:
    """Return the names that a spelling joins. What is in brackets is a remark, unless it is in another script."""
    plain = unicodedata.normalize("NFKC", spelling)  # for the wide brackets and commas of Chinese
    outside = _BRACKETED.sub(" ", plain)
    translations = [inside for inside in _BRACKETED.findall(plain) if _is_latin(inside) != _is_latin(outside)]
    pieces = chain.from_iterable(map(_SEPARATOR.split, [outside, *translations]))
    parts = chain.from_iterable(map(_each_script, pieces))
    return [part for part in parts if part != plain and sum(map(str.isalpha, part)) > 1]


def _each_script(name: str) -> list[str]:
    """Return both halves of a name that is given in Latin letters and in others, or else the name."""
    name = " ".join(name.split())
    letters = [(place, _is_latin(letter)) for place, letter in enumerate(name) if letter.isalpha()]
    changes = [place for (_, before), (place, after) in pairwise(letters) if before != after]
    if len(changes) != 1:
        return [name]
    halves = [name[: changes[0]].strip(), name[changes[0] :]]
    return halves if min(map(len, halves)) > 1 else [name]  # the letter of 太古城A is no translation


def _is_latin(text: str) -> bool:
    return bool(_LATIN.search(text))
