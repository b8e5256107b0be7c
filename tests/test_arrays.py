"""Renumbering labels, and weighted quantiles at the edges, where numpy's own function refuses."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from geotext.arrays import renumber_by_size, shards, weighted_quantile

VALUES = np.array([3.0, 1.0, 4.0, 2.0])


@pytest.mark.parametrize(
    ("weights", "share", "expected"),
    [
        ([1, 1, 1, 1], 0.5, 2),
        ([1, 1, 5, 1], 0.5, 4),
        ([1, 0, 1, 0], 0.1, 3),
        ([1, 1, 0, 1], 1.0, 3),
        ([0, 0, 0, 0], 0.9, 1),
        ([1, 0, 1, 1], 0.0, 1),
        ([1, 1, 1, 1], -0.1, 1),
    ],
)
def test_the_least_value_with_the_share_of_weight_at_or_below_it(weights, share, expected):
    assert weighted_quantile(VALUES, np.array(weights, float), share) == expected


def test_the_commonest_label_becomes_the_first_and_ties_keep_their_order():
    assert renumber_by_size(np.array([0, 3, 3, 1, 3])).tolist() == [1, 0, 0, 2, 0]


@given(st.lists(st.integers(0, 50)), st.integers(1, 60))
def test_a_shard_holds_the_items_that_start_within_one_budget(costs, budget):
    runs, before = shards(np.array(costs, int), budget), np.cumsum([0, *costs])[:-1] // budget
    assert [item for run in runs for item in range(len(costs))[run]] == list(range(len(costs)))
    assert [set(before[run]) for run in runs] == ([{start} for start in np.unique(before)] or [set()])
