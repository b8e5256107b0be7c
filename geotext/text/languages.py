"""Which languages a corpus is in, and how common each word is in them."""

from collections import Counter
from collections.abc import Callable, Sequence
from functools import cache, partial
from itertools import chain, islice

import numpy as np

from geotext.arrays import Floats
from geotext.text.normalisation import fold
from geotext.text.stream import TokenStream

_COMMONEST_WORDS = 30
_LEAST_SHARE = 0.1  # of the first language's uses
_RARE_ZIPF = 2.5


def _word_list_loaders() -> dict[str, Callable[[], list[list[str]]]]:
    """Return, by language, a loader of its words in bands from the commonest, each 0.01 rarer in Zipf frequency."""
    import wordfreq  # slow to import, and only needed here

    return {
        language: partial(wordfreq.read_cBpack, file)
        for language, file in wordfreq.available_languages("small").items()
    }


@cache
def _commonest_words() -> dict[str, list[str]]:
    return {
        language: list(islice(chain.from_iterable(load()), _COMMONEST_WORDS))
        for language, load in _word_list_loaders().items()
    }


@cache
def _zipf_by_word(language: str) -> dict[str, float]:
    bands = list(enumerate(_word_list_loaders()[language]()))
    return {fold(word): 9 - centibels / 100 for centibels, band in reversed(bands) for word in band}


def detect(stream: TokenStream) -> list[str]:
    """Return the codes of up to three main languages, judged by whose commonest words the texts use.

    Each word counts for one language only.
    """
    unclaimed = Counter(dict(zip(stream.words, np.bincount(stream.word).tolist(), strict=True)))
    found: dict[str, int] = {}
    for _ in range(3):
        uses = {
            language: sum(unclaimed[fold(word)] for word in words) for language, words in _commonest_words().items()
        }
        best = max(uses, key=uses.__getitem__)
        if uses[best] <= _LEAST_SHARE * max(found.values(), default=0):
            break
        found[best] = uses[best]
        for word in _commonest_words()[best]:
            unclaimed[fold(word)] = 0
    return list(found)


def zipf_frequency(words: Sequence[str], in_languages: Sequence[str]) -> Floats:
    """Return each word's highest Zipf frequency in the languages.

    It is 7 for "the", 3 for a word in a million, and 2.5 for anything rarer.
    """
    by_language = [[_RARE_ZIPF] * len(words)]
    for language in in_languages:
        known = _zipf_by_word(language)
        by_language.append([known.get(word, _RARE_ZIPF) for word in words])
    return np.asarray(np.max(by_language, axis=0))
