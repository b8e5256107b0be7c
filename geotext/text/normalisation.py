"""Folds case and accents, so that different spellings of a word match."""

import re
import unicodedata

# Accents of Latin, Greek and Cyrillic, Hebrew points and Arabic vowel marks. Other scripts' marks are letters.
_IGNORED = re.compile(
    "(?<![0-9])[.]|[\u0300-\u036f\u0591-\u05c7\u0610-\u061a\u0640\u064b-\u065f\u0670\u200c\u200d\xad'’‘ʼ´`·]"
)
_ALIKE = str.maketrans(
    {"ي": "ی", "ى": "ی", "ك": "ک", "ة": "ه", "ø": "o", "ł": "l", "đ": "d", "ı": "i", "œ": "oe", "æ": "ae"}
    | {chr(zero + digit): str(digit) for zero in (0x660, 0x6F0) for digit in range(10)}
)
THAI_LETTERS = "\u0e01-\u0e4e"
# The letters of the scripts that put no spaces between words, for use in a character class: Thai, kana and Han.
UNSPACED_LETTERS = THAI_LETTERS + "\u3005\u3040-\u30ff\u3400-\u9fff"
_UNSPACED = re.compile(f"[{UNSPACED_LETTERS}]")


def is_unspaced(text: str) -> bool:
    """Return whether a word or phrase starts in a script without spaces, whose tokens are mostly less than a word.

    >>> is_unspaced("旺角"), is_unspaced("Mong Kok")
    (True, False)
    """
    return _UNSPACED.match(text) is not None


def fold(word: str) -> str:
    """Return a word without its case, accents and apostrophes.

    >>> fold("Côte"), fold("Hell's")
    ('cote', 'hells')
    """
    if word.isascii() and word.isalnum():
        return word.lower()
    bare = _IGNORED.sub("", unicodedata.normalize("NFKD", _IGNORED.sub("", word)).casefold())
    folded = unicodedata.normalize("NFC", bare).translate(_ALIKE).replace(" ", "")
    return folded or word  # a word made only of ignored marks stays as it is
