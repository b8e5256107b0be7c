"""The rolling hash finds the passages that reading every run of words would."""

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from geotext.text import boilerplate
from geotext.text.scanner import FIELD, SENTENCE, SPACE

HALVES = np.array([2, 2, 1], np.int8)  # the last word is of an unspaced script
gaps = st.sampled_from([*[SPACE] * 14, SENTENCE, FIELD])
documents = st.lists(st.lists(st.tuples(st.integers(0, 2), gaps), max_size=40), min_size=1, max_size=3)


def by_reading(word, gap):
    """Yield the first and last token of each run of ten words, and of each shorter sentence of seven."""
    following = [*gap[1:], FIELD]
    for first in range(len(word)):
        for last in range(first, len(word)):
            length = HALVES[word[first : last + 1]].sum()
            is_sentence = min(gap[first], following[last]) >= SENTENCE > max(following[first:last], default=0)
            if length >= 20 or (is_sentence and length >= 14):
                yield first, last
            if length >= 20 or following[last] == FIELD:
                break


@given(documents, st.integers(1, 3))
def test_each_passage_is_in_one_part_and_has_the_hash_of_its_words(documents, parts):
    word = np.array([word for tokens in documents for word, _ in tokens], np.int32)
    gap = np.array([gap if place else FIELD for tokens in documents for place, (_, gap) in enumerate(tokens)], np.uint8)
    bounds, rank = np.cumsum([0, *map(len, documents)]), np.arange(len(documents), dtype=np.int32)
    hashes = np.random.default_rng(0).integers(-(2**63), 2**63, 3)
    found = [
        row
        for part in range(parts)
        for row in zip(*boilerplate._passages(word, gap, bounds, rank, hashes, HALVES, part, parts), strict=True)
    ]
    assert sorted((first, last) for _, first, last, _ in found) == list(by_reading(word, gap))
    pairs = {(digest, tuple(word[first : last + 1])) for digest, first, last, _ in found}
    assert len(pairs) == len({digest for digest, _ in pairs}) == len({words for _, words in pairs})
