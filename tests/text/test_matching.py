import numpy as np
import pandas as pd
from hypothesis import given
from hypothesis import strategies as st

from geotext.text import near_duplicates
from geotext.text.matching import PhraseMatcher
from geotext.text.stream import tokenise

TEXTS = st.lists(
    st.lists(st.sampled_from(["a", "b", "C", ",", "."]), max_size=12).map(" ".join), min_size=1, max_size=6
)
KEYS = st.lists(st.lists(st.sampled_from("abcd"), min_size=1, max_size=4).map(" ".join), unique=True, max_size=8)


def stream_of(texts):
    return tokenise(pd.DataFrame({"text": texts}))


@given(TEXTS, KEYS)
def test_a_phrasebook_finds_what_a_search_for_each_does(texts, keys):
    stream = stream_of(texts)
    found = list(zip(*PhraseMatcher(keys).uses(stream), strict=True))
    assert found == [(number, token) for number, key in enumerate(keys) for token in stream.find(key)]


@given(TEXTS)
def test_no_phrase_spans_a_removed_word(texts):
    stream = stream_of(texts)
    left, expected = (
        stream.without(PhraseMatcher(["b"]).covered(stream)),
        stream_of([t.replace("b", ",") for t in texts]),
    )
    assert left.gap.tolist() == expected.gap.tolist()
    assert left.indptr.tolist() == expected.indptr.tolist()


def test_authors_and_copies_stay_on_one_side():
    random = np.random.default_rng(0)
    texts = [" ".join(f"w{n}" for n in random.integers(0, 500, 60)) for _ in range(200)]
    texts += [text + " again" for text in texts[:50]]
    author_ids = np.append(np.arange(200) // 2, 100 + np.arange(50))
    family = near_duplicates.duplicate_groups(stream_of(texts), author_ids)
    assert (family[200:] == family[:50]).all()
    assert len(set(family)) == 100
    held = near_duplicates.hold_out(family, 50)
    assert 46 < held.sum() <= 50
    assert not set(family[held]) & set(family[~held])
