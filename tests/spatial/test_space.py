"""Which documents are inside a shape, and which sets of them may be shown."""

from dataclasses import replace

import numpy as np
import shapely
from hypothesis import given
from hypothesis import strategies as st

from geotext.spatial.anonymity import KAnonymity
from geotext.spatial.space import Space

PLANE = Space.of(np.array([38.9, 38.91]), np.array([-77.0, -77.01]))
POINTS = st.lists(st.tuples(st.integers(0, 4), st.integers(0, 4)), min_size=1, max_size=14)


@given(POINTS, POINTS, st.sampled_from([0, 0.5]))
def test_the_documents_inside_a_shape_are_shapelys(points, corners, margin):
    shape, xy = shapely.MultiPoint(corners).convex_hull.buffer(margin), np.array(points, float)
    assert replace(PLANE, xy=xy).inside(shape).tolist() == np.flatnonzero(shapely.contains_xy(shape, *xy.T)).tolist()


@given(POINTS, st.integers(3, 7), st.sampled_from("CF"))
def test_documents_are_safe_with_five_authors_and_five_positions(points, authors, order):
    documents = np.arange(len(points))
    anonymity = KAnonymity(replace(PLANE, xy=np.array(points, float, order=order)), documents % authors)
    assert anonymity.is_safe(documents) == (len(set(points)) >= 5 and authors >= 5)
