import numpy as np
import pandas as pd
from hypothesis import given
from hypothesis import strategies as st

from geotext.text.indexed import IndexedCorpus

AD = " ".join(f"word{number}" for number in range(40))


def authors(texts, places, **columns):
    table = pd.DataFrame({"text": texts, "latitude": 50 + np.array(places) / 100, "longitude": 4.0, **columns})
    return IndexedCorpus.of(table).by_place().author_ids.tolist()


def test_ads_at_one_position_have_one_author():
    assert authors([f"Flat number {number}" for number in range(19)], [0] * 18 + [1]) == [0] * 18 + [1]


def test_a_long_text_copied_to_other_positions_has_one_author():
    assert authors([AD, f"{AD} today", "Another flat"], [0, 1, 2]) == [0, 0, 1]


def test_strangers_may_write_the_same_few_words():
    assert authors(["Leith", "Leith", "Leith"], [0, 1, 2]) == [0, 1, 2]


def test_named_authors_are_kept_beside_unnamed_ones():
    assert authors(["One", "Two", "Three", "Four"], [0, 0, 1, 1], author=["Ana", "Ben", "", ""]) == [0, 1, 2, 2]


def test_reviews_count_by_position_and_the_hosts_beside_them_do_not():
    people = [f"guest {number}" for number in range(30)] + ["host"] * 3
    assert authors(people, [0] * 15 + [1] * 15 + [2, 3, 4], author=people) == [0] * 15 + [1] * 15 + [2] * 3


@given(st.lists(st.tuples(st.sampled_from([AD, f"{AD} now", "Leith", "A room"]), st.integers(0, 4)), min_size=2))
def test_no_position_is_split_between_authors(rows):
    texts, places = zip(*rows, strict=True)
    assert pd.Series(authors(texts, places)).groupby(list(places)).nunique().max() == 1
