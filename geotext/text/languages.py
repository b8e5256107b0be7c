"""Which languages a corpus is in, and how common each word is in them."""

import math
from collections import Counter
from collections.abc import Callable, Sequence
from functools import cache, partial
from itertools import chain, islice

import numpy as np

from geotext.arrays import Floats
from geotext.text.normalisation import fold
from geotext.text.stream import TokenStream

_COMMONEST_WORDS = 3_000
_LEAST_SHARE = 0.05  # of the first language's evidence
_RARE_ZIPF = 2.5


def _word_list_loaders(size: str = "small") -> dict[str, Callable[[], list[list[str]]]]:
    """Return, by language, a loader of its words in bands from the commonest, each 0.01 rarer in Zipf frequency."""
    import wordfreq  # slow to import, and only needed here

    return {
        language: partial(wordfreq.read_cBpack, file) for language, file in wordfreq.available_languages(size).items()
    }


@cache
def _commonest_words() -> dict[str, frozenset[str]]:
    return {
        language: frozenset(islice(chain.from_iterable(load()), _COMMONEST_WORDS))
        for language, load in _word_list_loaders().items()
    }


@cache
def _zipf_by_word(language: str) -> dict[str, float]:
    bands = list(enumerate(_word_list_loaders()[language]()))
    return {fold(word): 9 - centibels / 100 for centibels, band in reversed(bands) for word in band}


def detect(stream: TokenStream, *, most: int = 3, least_share: float = _LEAST_SHARE) -> list[str]:
    """Return the codes of up to `most` main languages, judged by whose commonest words the texts use.

    Each word counts for one language only, by the square root of its uses. Titles and tags have few small words, and
    there a much used "w/" must not pass for Polish.
    """
    uses: Counter[str] = Counter()
    for spelling, count in zip(stream.spellings, stream.spelling_uses.tolist(), strict=False):
        if not spelling[0].isdigit():
            uses[spelling.casefold()] += count
    unclaimed = set(uses)
    found: dict[str, float] = {}
    for _ in range(most):
        evidence = {
            language: math.fsum(math.sqrt(uses[word]) for word in unclaimed & words)
            for language, words in _commonest_words().items()
        }
        best = max(evidence, key=evidence.__getitem__)
        if evidence[best] <= least_share * max(found.values(), default=0):
            break
        found[best] = evidence[best]
        unclaimed.difference_update(*_word_list_loaders()[best]())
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


def rare_word_zipf(words: Sequence[str], in_languages: Sequence[str]) -> Floats:
    """Return the highest Zipf frequency of each word, as written but in lower case, by the languages' longest lists.

    Most of those go down to 1, so they tell a town that the press has written of from one building. It is 0 for a
    word that is on none.
    """
    wanted = set(words)
    zipf: dict[str, float] = {}
    for language in in_languages:
        for centibels, band in enumerate(_word_list_loaders("best")[language]()):
            for word in wanted.intersection(band):
                zipf[word] = max(zipf.get(word, 0), 9 - centibels / 100)
    return np.array([zipf.get(word, 0.0) for word in words])
