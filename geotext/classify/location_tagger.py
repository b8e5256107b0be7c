"""Finds the names of places in posts, by a conditional random field."""

import re
from collections.abc import Iterator
from functools import lru_cache
from itertools import pairwise

import numpy as np
import pycrfsuite

from geotext.arrays import Bools
from geotext.classify.lexicon import PLACES
from geotext.resources import DATA
from geotext.text.stream import TokenStream

MODEL = DATA / "models" / "locations.crfsuite"
INSIDE, OUTSIDE = "LOC", "O"


@lru_cache(200_000)
def zipf(word: str) -> float:
    """Return an English word's Zipf frequency: the log10 of its uses in a billion words."""
    import wordfreq  # slow to import

    return wordfreq.zipf_frequency(word, "en", "small")


def _character_class(character: str) -> str:
    if character.isupper():
        return "X"
    return "9" if character.isdigit() else "x"


@lru_cache(200_000)
def _word_features(spelling: str) -> list[str]:
    word = spelling.lower()
    classes = "".join(map(_character_class, spelling))
    shape = re.sub(r"(.)\1+", r"\1", classes)[:4]
    features = [f"word={word}", f"shape={shape}{int(zipf(word) * 2)}", f"place={word in PLACES}{shape}"]
    return [*features, f"end={word[-3:]}", f"ending={word[-4:]}", f"start={word[:4]}"]


def token_features(stream: TokenStream) -> Iterator[list[list[str]]]:
    """Yield, for each text, the features of each of its tokens."""
    by_token = [_word_features(stream.spellings[spelling]) for spelling in stream.spelling.tolist()]
    gaps = [*stream.gap.tolist(), 0]
    capitals = stream.capital
    for first, last in pairwise(stream.indptr[:: stream.fields].tolist()):
        headline = last > first and capitals[first:last].mean() > 0.6
        yield [
            [
                *by_token[at],
                f"{headline}{by_token[at][1]}",
                f"before={gaps[at]}",
                f"after={gaps[at + 1] if at + 1 < last else ''}",
                *(f"-{fact}" for fact in (by_token[at - 1][:3] if at > first else ())),
                *(f"+{fact}" for fact in (by_token[at + 1][:3] if at + 1 < last else ())),
                f"--{by_token[at - 2][0] if at > first + 1 else ''}",
            ]
            for at in range(first, last)
        ]


def tag(stream: TokenStream) -> Bools:
    """Return whether each token is part of a place's name."""
    crf = pycrfsuite.Tagger()
    with crf.open(str(MODEL)):
        return np.array([label == INSIDE for text in token_features(stream) for label in crf.tag(text)], bool)
