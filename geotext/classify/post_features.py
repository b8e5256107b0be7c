"""The default classifier's features: a post's words, and their kinds."""

from collections.abc import Iterator
from itertools import combinations

import pandas as pd

from geotext.classify import lexicon, location_tagger
from geotext.classify.features import bigrams
from geotext.classify.preprocessing import LOC, TokenisedPosts
from geotext.text.scanner import SENTENCE

_NAME_ZIPF = 4.6  # a rarer word with a capital is taken for a name


def post_features(texts: pd.Series) -> Iterator[list[str]]:
    """Yield each post's features.

    They are its lemmas and their pairs, the same with kinds (a vehicle, a place, a name) in place of words, and the
    pairs of kinds that occur together. Kinds are in capitals.
    """
    posts = TokenisedPosts.of(texts.str.replace(r"@\w+", " ǂuser ", regex=True))
    stream = posts.stream
    kinds = [[_kind(lemma) for lemma in lemmas] for lemmas in posts.lemmas]
    word = stream.word.tolist()
    capital = (stream.capital & (stream.gap < SENTENCE)).tolist()
    for first, last in posts.bounds:
        plain = [lemma for at in range(first, last) for lemma in posts.lemmas[word[at]]]
        abstract = [
            "NAME" if capital[at] and not kind.isupper() and location_tagger.zipf(kind) < _NAME_ZIPF else kind
            for at in range(first, last)
            for kind in kinds[word[at]]
        ]
        together = combinations(sorted({kind for kind in abstract if kind.isupper()}), 2)
        yield [*plain, *bigrams(plain), *abstract, *bigrams(abstract), *(f"{a}&{b}" for a, b in together)]


def _kind(lemma: str) -> str:
    """Return the lemma's kind, or the lemma itself if it has none."""
    if lemma in lexicon.KINDS:
        return lexicon.KINDS[lemma]
    return LOC if lemma in lexicon.PLACES else lemma


def is_word(feature: str) -> bool:
    """Return whether a feature is a single lemma, and no kind or pair."""
    return " " not in feature and not feature.isupper()
