"""Proper location mentions, by a conditional random field."""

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
    import wordfreq  # slow to import

    return wordfreq.zipf_frequency(word, "en", "small")


@lru_cache(200_000)
def _describe(spelling: str) -> list[str]:
    word = spelling.lower()
    shape = re.sub(r"(.)\1+", r"\1", "".join("X" if c.isupper() else "9" if c.isdigit() else "x" for c in spelling))[:4]
    facts = [f"word={word}", f"shape={shape}{int(zipf(word) * 2)}", f"place={word in PLACES}{shape}"]
    return [*facts, f"end={word[-3:]}", f"ending={word[-4:]}", f"start={word[:4]}"]


def features(stream: TokenStream) -> Iterator[list[list[str]]]:
    """For each text, the features of each of its tokens."""
    own = [_describe(stream.spellings[spelling]) for spelling in stream.spelling.tolist()]
    gaps, capitals = [*stream.gap.tolist(), 0], stream.capital
    for first, last in pairwise(stream.indptr[:: stream.fields].tolist()):
        headline = last > first and capitals[first:last].mean() > 0.6
        yield [
            [
                *own[at],
                f"{headline}{own[at][1]}",
                f"before={gaps[at]}",
                f"after={gaps[at + 1] if at + 1 < last else ''}",
                *(f"-{fact}" for fact in (own[at - 1][:3] if at > first else ())),
                *(f"+{fact}" for fact in (own[at + 1][:3] if at + 1 < last else ())),
                f"--{own[at - 2][0] if at > first + 1 else ''}",
            ]
            for at in range(first, last)
        ]


def tag(stream: TokenStream) -> Bools:
    """By token: whether it is part of a place's name."""
    crf = pycrfsuite.Tagger()
    with crf.open(str(MODEL)):
        return np.array([label == INSIDE for text in features(stream) for label in crf.tag(text)], bool)
