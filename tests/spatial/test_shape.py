import numpy as np
from scipy import sparse

from geotext.spatial.shape import shape_measures
from geotext.spatial.space import Space

RANDOM = np.random.default_rng(0)


def measures(xy, authors=None):
    authors = np.arange(len(xy)) if authors is None else authors
    return shape_measures(Space(xy), sparse.csr_array(np.ones((1, len(xy)))), authors).iloc[0]


def test_a_point_a_line_and_an_area_are_told_apart():
    point = measures(RANDOM.normal(0, 10, (100, 2)))
    line = measures(RANDOM.uniform(0, 2_000, (100, 1)) * [0.6, 0.8] + RANDOM.normal(0, 5, (100, 2)))
    area = measures(RANDOM.uniform(0, 1_500, (100, 2)))
    assert point["at_address"] > 0.9 > 0.3 > max(line["at_address"], area["at_address"])
    assert line["on_narrow_line"] > 0.9 > 0.3 > area["on_narrow_line"]
    assert line["elongation"] < 0.05 < 0.7 < area["elongation"]


def test_one_authors_copies_have_no_shape():
    assert measures(RANDOM.uniform(0, 1_500, (20, 2)), np.arange(20) % 2).isna().all()
