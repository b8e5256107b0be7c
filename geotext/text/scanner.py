"""Cuts UTF-8 text into tokens in one pass over its bytes."""

import unicodedata
from functools import cache

import numpy as np

from geotext.arrays import Ints, kernel

# What lies between a token and the one before it. A phrase may span anything below PAUSE.
TIGHT, SPACE, HYPHEN, APOSTROPHE, DOT, PAUSE, SENTENCE, FIELD = range(8)
JOINERS = ("", " ", "-", "'", ". ")

# Classes of characters. Those up to _MARK continue a word.
_LOWER, _UPPER, _DIGIT, _MARK = range(4)
_HIRAGANA, _KATAKANA, _THAI, _THAI_LEADING_VOWEL, _HAN = range(4, 9)
_BLANK, _DASH, _QUOTE, _PERIOD, _HASH, _COMMA, _STOP = range(9, 16)
_SPACE_BYTE, _PERIOD_BYTE, _COLON_BYTE = b" .:"
_ROMAN_BYTES = tuple(b"IVX")
_SPECIAL_CLASSES = (
    dict.fromkeys("-‐‑", _DASH)
    | dict.fromkeys("'’‘ʼ´`·", _QUOTE)
    | dict.fromkeys("\n\r\u2028\u2029!?;•…|。！？؟؛।\u037e", _STOP)
    | dict.fromkeys("\u200c\u200d\xad", _MARK)
    | dict.fromkeys("ะาำๅ", _MARK)  # Thai vowels that follow their consonant
    | dict.fromkeys("เแโใไ", _THAI_LEADING_VOWEL)
    | {".": _PERIOD, "#": _HASH, "_": _BLANK}
)
_SCRIPTS = {"HIRAGANA": _HIRAGANA, "KATAKANA": _KATAKANA, "CJK": _HAN, "IDEOGRAPHIC": _HAN, "THAI": _THAI}


def _packed(words: str) -> Ints:
    """Return short words as one integer each, for kernels to compare."""
    return np.array([int.from_bytes(word.encode()) for word in words.split()], np.int64)


# A period after one of these does not end a sentence.
_ABBREVIATIONS = _packed("st ste mt ft pt dr mr mrs av sta sto pl jr")
# An apostrophe after one of these ends the word, as in "l'Estaque".
_ELISIONS = _packed("l d j m n s t c qu all dall dell nell sull un")
_URL_STARTS = _packed("http https www")


def character_classes(data: Ints) -> Ints:
    """Return a table from code point to class, filled in for the characters that occur in the UTF-8 bytes."""
    classes = np.zeros(0x110000, np.uint8)
    _mark_present(data, classes)
    for code in np.flatnonzero(classes.view(bool)).tolist():
        classes[code] = _character_class(chr(code))
    return classes


@cache
def _character_class(character: str) -> int:
    category = unicodedata.category(character)
    if character in _SPECIAL_CLASSES:
        return _SPECIAL_CLASSES[character]
    if category[0] == "L":
        script = unicodedata.name(character, "?").removeprefix("HALFWIDTH ").replace("-", " ").split()[0]
        return _SCRIPTS.get(script, _UPPER if character.isupper() else _LOWER)
    if category == "Nd":
        return _DIGIT
    if category[0] == "M":
        return _MARK
    if character.isspace() or category == "Cf":
        return _BLANK
    return _COMMA


@kernel
def _decode(data: Ints, at: int) -> tuple[int, int]:
    """Return the code point that starts at a byte, and the position of the byte after it."""
    code = np.int64(data[at])
    if code < 0x80:
        return code, at + 1  # type: ignore[return-value]
    if code < 0xE0:
        length = 2
    elif code < 0xF0:
        length = 3
    else:
        length = 4
    code &= 0x7F >> length
    for i in range(at + 1, at + length):
        code = code << 6 | data[i] & 0x3F
    return code, at + length  # type: ignore[return-value]


@kernel
def _mark_present(data: Ints, present: Ints) -> None:
    present[:128] = 1
    for at in range(len(data)):
        if data[at] >= 0xC0:
            present[_decode(data, at)[0]] = 1


@kernel
def _is_one_of(data: Ints, start: int, stop: int, words: Ints) -> bool:
    """Return whether these bytes, in lower case, are one of the packed words."""
    if stop - start > 7:
        return False
    packed = 0
    for at in range(start, stop):
        packed = packed << 8 | data[at] | 0x20
    found = False
    for word in words:
        found |= word == packed
    return found


@kernel
def _is_roman_numeral(data: Ints, start: int, stop: int) -> bool:
    """Return whether these bytes are a small Roman numeral, whose period makes an ordinal: "XI. kerület"."""
    is_numeral = True
    for at in range(start, stop):
        is_numeral &= data[at] in _ROMAN_BYTES
    return is_numeral


@kernel
def _word_end(data: Ints, classes: Ints, start: int, limit: int, in_hashtag: bool) -> int:
    """Return the position of the byte after the word that begins at `start`."""
    code, at = _decode(data, start)
    last = classes[code]
    if last == _HAN:  # with no spaces to go by, each character is a token and words emerge as n-grams
        return at
    unspaced = last > _MARK
    while at < limit:
        code, after = _decode(data, at)
        kind = classes[code]
        if unspaced:
            # A token is a run of one kind of kana, or a Thai consonant with its vowels and marks.
            if last == _THAI_LEADING_VOWEL and kind == _THAI:
                last = _THAI
            elif kind != _MARK and (kind != last or kind == _THAI):
                break
        elif kind <= _MARK:
            if in_hashtag and kind == _UPPER and last == _LOWER:
                break
            last = kind
        else:
            if after == limit or (kind != _QUOTE and kind != _PERIOD):
                break
            following, beyond = _decode(data, after)
            if kind == _QUOTE:
                if classes[following] > _UPPER or _is_one_of(data, start, at, _ELISIONS):
                    break
            else:
                # 1.5 and D.C are one token each.
                decimal = last == _DIGIT and classes[following] == _DIGIT
                initial = (
                    (at - start == 1 or data[at - 2] == _PERIOD_BYTE)
                    and last <= _UPPER
                    and classes[following] <= _UPPER
                )
                if not decimal and not (initial and (beyond == limit or classes[_decode(data, beyond)[0]] > _MARK)):
                    break
        at = after
    return at


@kernel
def find_tokens(data: Ints, bounds: Ints, order: Ints, classes: Ints) -> tuple[Ints, Ints, Ints, Ints]:
    """Return each token's start, stop and preceding gap, and the offsets of each text's tokens.

    Text t is `data[bounds[t]:bounds[t + 1]]`, and the texts are taken in `order`. Web addresses are skipped.
    """
    size = len(data) + 1
    starts, stops, gaps = np.empty(size, np.int64), np.empty(size, np.int64), np.empty(size, np.uint8)
    indptr = np.zeros(len(order) + 1, np.int64)
    count = 0
    for place, text in enumerate(order):
        at, limit = bounds[text], bounds[text + 1]
        gap = FIELD
        in_hashtag = False
        while at < limit:
            code, after = _decode(data, at)
            kind = classes[code]
            if kind <= _HAN and kind != _MARK:
                after = _word_end(data, classes, at, limit, in_hashtag)
                if (
                    after + 1 < limit
                    and data[after] in (_PERIOD_BYTE, _COLON_BYTE)
                    and data[after + 1] != _SPACE_BYTE
                    and _is_one_of(data, at, after, _URL_STARTS)
                ):
                    while after < limit and data[after] > _SPACE_BYTE:
                        after += 1
                    gap = max(gap, PAUSE)
                else:
                    starts[count], stops[count] = at, after
                    gaps[count] = SPACE if in_hashtag and gap == TIGHT else gap
                    count += 1
                    gap = TIGHT
            else:
                in_hashtag = kind == _HASH
                if kind in (_BLANK, _MARK):
                    if gap == HYPHEN:
                        gap = PAUSE
                    elif gap in (TIGHT, APOSTROPHE):
                        gap = SPACE
                elif kind == _DASH and gap == TIGHT:
                    gap = HYPHEN
                elif kind == _QUOTE and gap <= SPACE:
                    gap = APOSTROPHE if gap == TIGHT else gap
                elif kind == _PERIOD and gap == TIGHT:
                    first = starts[count - 1]
                    initial = at - first == 1 and classes[data[first]] == _UPPER
                    short = initial or _is_one_of(data, first, at, _ABBREVIATIONS)
                    gap = DOT if short or _is_roman_numeral(data, first, at) else SENTENCE
                else:
                    gap = max(gap, SENTENCE if kind in (_STOP, _PERIOD) else PAUSE)
            at = after
        indptr[place + 1] = count
    return starts[:count], stops[:count], gaps[:count].copy(), indptr


@kernel
def number_spellings(data: Ints, starts: Ints, stops: Ints) -> tuple[Ints, Ints]:
    """Return a number for each token's spelling, in order of first appearance, and each spelling's first token."""
    numbers, firsts = np.empty(len(starts), np.int32), np.empty(len(starts), np.int64)
    hashes = np.empty(len(starts), np.int64)
    size = 16
    while size < 2 * len(starts):
        size *= 2
    table = np.full(size, -1, np.int32)  # a hash table with linear probing
    count = 0
    for token in range(len(starts)):
        start, length = starts[token], stops[token] - starts[token]
        digest = 0
        for at in range(start, start + length):
            digest = (digest ^ data[at]) * 0x100000001B3 + 1
        digest ^= digest >> 29
        slot = digest & (size - 1)
        while table[slot] >= 0:
            known = table[slot]
            if hashes[known] == digest and stops[firsts[known]] - starts[firsts[known]] == length:
                other = starts[firsts[known]]
                differs = 0
                for i in range(length):
                    differs |= data[other + i] ^ data[start + i]
                if not differs:
                    break
            slot = (slot + 1) & (size - 1)
        if table[slot] < 0:
            table[slot] = count
            hashes[count] = digest
            firsts[count] = token
            count += 1
        numbers[token] = table[slot]
    return numbers, firsts[:count]
