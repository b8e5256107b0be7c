"""Which documents are pooled to draw a name's places."""

import numpy as np
import pandas as pd
import pytest

import geotext
from geotext.names.detection import ranker
from geotext.names.mapping.pools import Pools
from geotext.text.indexed import IndexedCorpus


def indexed(*tables):
    return IndexedCorpus.of(geotext.read(pd.concat(tables, ignore_index=True), text="text"))


@pytest.fixture(scope="module")
def pools(towns, naming_complaints):
    """Those of two towns' listings, and of complaints from the first, a few of which name a place."""
    mixture = indexed(*towns, naming_complaints)
    return Pools.of_ranking(mixture, ranker.rank(mixture))


def test_one_kind_of_text_in_one_town_is_one_pool(towns):
    (pool,) = Pools.of(indexed(towns[0])).each
    assert pool.is_whole


def test_a_source_that_seldom_says_where_it_is_follows_in_a_pool_of_its_own(pools):
    assert [(pool.settlement, len(pool.subset.documents)) for pool in pools.each] == [(0, 1500), (0, 6000), (1, 1100)]
    assert pools.leading == [pools.each[0], pools.each[2]]
    assert pools.source_weights[:2600].min() == 1
    assert pools.source_weights[2600:].max() < 0.05


def test_a_name_is_wanted_only_where_it_scores_or_a_reviewer_has_put_it(pools):
    assert pools.wanted(["kirkwater"]).tolist() == [False, False, True]
    assert pools.wanted(["kirkwater"], settlement=0).all()
    assert pools.wanted(["never ranked"]).all()


def test_a_pool_numbers_its_own_documents_from_zero(pools):
    rows, values = pools.each[2].select(np.array([3, 1500, 1507, 8599]), np.array([0.1, 0.2, 0.3, 0.4]))
    assert (rows.tolist(), values.tolist()) == ([0, 7], [0.2, 0.3])
