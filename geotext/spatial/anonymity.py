"""Keeps what is shown to outsiders from resting on a few people, or on one address."""

from dataclasses import dataclass

import numpy as np
import shapely
from scipy import sparse

from geotext.arrays import Bools, Ints, kernel
from geotext.spatial.space import Space

MIN_AUTHORS_SHOWN = 5


@dataclass(frozen=True, eq=False)
class KAnonymity:
    """Documents are enough if they have five voices (authors, or else distinct texts) and five distinct positions."""

    space: Space
    author_ids: Ints

    def is_safe(self, documents: Ints) -> bool:
        return bool(self._enough(np.array([0, len(documents)]), documents)[0])

    def safe_rows(self, members: sparse.csr_array) -> Bools:
        """For each row of a matrix that marks documents."""
        return self._enough(members.indptr, members.indices)

    def _enough(self, indptr: Ints, documents: Ints) -> Bools:
        rows = (indptr.astype(np.int64), documents.astype(np.int32, copy=False))
        return _varied(*rows, self.author_ids) & _varied(*rows, self.space.position_ids)

    def safe_groups(self, group: Ints, documents: Ints, groups: int) -> Bools:
        marks = (np.ones(len(group), bool), (group, documents))
        return self.safe_rows(sparse.csr_array(marks, shape=(groups, len(self.author_ids))))

    def safe_parts(self, shape: shapely.Geometry, documents: Ints) -> shapely.Geometry:
        """The parts of a shape that each hold enough of the documents. A small island would point to someone's door."""
        x, y = self.space.xy[documents].T
        parts = [part for part in shapely.get_parts(shape) if part.area > 0]
        return shapely.MultiPolygon([p for p in parts if self.is_safe(documents[shapely.contains_xy(p, x, y)])])


@kernel
def _varied(indptr: Ints, documents: Ints, numbers: Ints) -> Bools:
    """For each run of documents, whether they have `MIN_AUTHORS_SHOWN` different numbers."""
    varied, met = np.zeros(len(indptr) - 1, np.bool_), np.empty(MIN_AUTHORS_SHOWN, np.int64)
    for row in range(len(varied)):
        count, at = 0, indptr[row]
        while count < MIN_AUTHORS_SHOWN and at < indptr[row + 1]:
            met[count], new = numbers[documents[at]], True
            for earlier in range(count):
                new &= met[earlier] != met[count]
            count, at = count + new, at + 1
        varied[row] = count == MIN_AUTHORS_SHOWN
    return varied
