"""Counting by partition, on disk, against counting in one piece."""

from unittest.mock import patch

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from geotext import paging
from geotext.text import ngrams, partitioned_ngrams
from geotext.text.stream import tokenise

PIECES = st.sampled_from(["old ", "Old ", "town ", "Town-", "pier, ", "café. ", "cafe ", "สุขุมวิทซอย", "旺角", "rare\n"])
FIELD = st.lists(PIECES, max_size=9).map("".join)


def assert_same_counts(stream, part_tokens, **settings):
    with patch.object(partitioned_ngrams, "PART_TOKENS", part_tokens), patch.object(paging, "HELD_BYTES", 64):
        found = partitioned_ngrams.count(stream, **settings)
    expected = ngrams.build(stream, **settings)
    ours, theirs = (own.terms["key"].argsort().to_numpy() for own in (found, expected))
    pd.testing.assert_frame_equal(
        found.terms.iloc[ours].reset_index(drop=True), expected.terms.iloc[theirs].reset_index(drop=True)
    )
    assert found.matrix.shape == expected.matrix.shape
    assert (found.matrix[ours] != expected.matrix[theirs]).nnz == 0
    assert np.array_equal(found.matrix[ours].indices, expected.matrix[theirs].indices)


@given(st.lists(st.tuples(FIELD, FIELD), min_size=1, max_size=12), st.integers(1, 30), st.integers(1, 4), st.booleans())
def test_any_texts_in_any_parts(rows, part_tokens, min_documents, phrases):
    stream = tokenise(pd.DataFrame(rows, columns=["title", "body"]))
    assert_same_counts(stream, part_tokens, min_documents=min_documents, max_words=3 if phrases else 1)


@pytest.mark.parametrize("settings", [{}, {"max_words": 1}, {"every_word": True}])
def test_a_city(saltmere, settings):
    assert_same_counts(saltmere.indexed.stream, 9_000, min_documents=4, **settings)
