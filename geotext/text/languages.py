"""Which languages a corpus is in, and how common each word is in them."""

from collections import Counter
from collections.abc import Callable, Sequence
from functools import cache, partial
from itertools import chain, islice

import numpy as np

from geotext.arrays import Floats
from geotext.text.normalisation import fold
from geotext.text.stream import TokenStream

_TELLING_WORDS = 30
_LEAST_SHARE = 0.1


def _bands() -> dict[str, Callable[[], list[list[str]]]]:
    """By language, a loader of its words in bands from the commonest, each a hundredth of a power of ten rarer."""
    import wordfreq  # slow to import, and only needed here

    return {
        language: partial(wordfreq.read_cBpack, file)
        for language, file in wordfreq.available_languages("small").items()
    }


@cache
def _commonest_words() -> dict[str, list[str]]:
    return {language: list(islice(chain.from_iterable(load()), _TELLING_WORDS)) for language, load in _bands().items()}


@cache
def _zipf(language: str) -> dict[str, float]:
    bands = list(enumerate(_bands()[language]()))
    return {fold(word): 9 - centibels / 100 for centibels, band in reversed(bands) for word in band}


def detect(stream: TokenStream) -> list[str]:
    """The corpus's main languages, by whose commonest words it uses. Each word counts for one language only."""
    left = Counter(dict(zip(stream.words, np.bincount(stream.word).tolist(), strict=True)))
    found: dict[str, int] = {}
    for _ in range(3):
        uses = {language: sum(left[fold(word)] for word in words) for language, words in _commonest_words().items()}
        best = max(uses, key=uses.__getitem__)
        if uses[best] <= _LEAST_SHARE * max(found.values(), default=0):
            break
        found[best] = uses[best]
        for word in _commonest_words()[best]:
            left[fold(word)] = 0
    return list(found)


def zipf_frequency(words: Sequence[str], in_languages: Sequence[str]) -> Floats:
    """Each word's highest Zipf frequency: 7 for "the", 3 for one in a million, and 2.5 for anything rarer."""
    rare = [2.5] * len(words)
    return np.asarray(
        np.max([rare, *([known.get(word, 2.5) for word in words] for known in map(_zipf, in_languages))], axis=0)
    )
