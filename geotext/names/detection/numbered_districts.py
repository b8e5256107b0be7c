"""Recognises a city's numbered districts: Dublin 4, Kreis 4, XI. kerület, 7th Ward.

Few cities list theirs, so the trained model has too few examples to learn them from.
"""

import re

import numpy as np
import pandas as pd

from geotext.arrays import Floats
from geotext.names.thresholds import MIN_LIKELY_SCORE

NUMBER = r"\d\d?(?:e|eme|st|nd|rd|th)?|[ivx]{1,5}"
_MIN_LOCALITY = 0.4
_MIN_DISTRICTS = 3
_ROMAN_DIGITS = {"i": 1, "v": 5, "x": 10}


def number_of(word: str) -> int | None:
    """Return the small number that a word is, in Arabic or Roman numerals, or None.

    Examples
    --------
    >>> [number_of(word) for word in ("7th", "xiv", "ward")]
    [7, 14, None]
    """
    if not re.fullmatch(NUMBER, word):
        return None
    if digits := re.match(r"\d+", word):
        return int(digits[0])
    values = [_ROMAN_DIGITS[letter] for letter in word]
    return sum(
        -value if value < following else value for value, following in zip(values, [*values[1:], 0], strict=True)
    )


def raise_scores(keys: pd.Series, features: pd.DataFrame, score: Floats) -> Floats:
    """Return the scores, with those of numbered districts raised to that of a likely name.

    It takes three numbers that go with one word, each in its own part of the map. "Section 8" alone is no district.
    """
    is_local = (features["is_numbered_district"] > 0) & (features["locality"] >= _MIN_LOCALITY)
    word = keys[is_local].str.replace(rf"^(?:{NUMBER}) | (?:{NUMBER})$", "", regex=True)
    in_a_system = word.map(word.value_counts()).reindex(keys.index) >= _MIN_DISTRICTS
    # The model's own order among them is kept.
    return np.where(in_a_system, np.maximum(score, MIN_LIKELY_SCORE + score / 10), score)
