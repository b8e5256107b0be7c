"""k-anonymity: tests that what is shown to outsiders does not rest on a few people, or on one address."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
import shapely
from numpy.typing import NDArray
from scipy import sparse

from geotext.arrays import Bools, Floats, Ints, kernel
from geotext.spatial.space import Space

MIN_AUTHORS_SHOWN = 5


@dataclass(frozen=True, eq=False)
class KAnonymity:
    """Tests sets of documents for at least five authors and five distinct positions.

    Where documents have no author, each distinct text counts as one.
    """

    space: Space
    author_ids: Ints

    def is_safe(self, documents: Ints) -> bool:
        """Return whether these documents have enough authors and positions."""
        return bool(self._are_safe(np.array([0, len(documents)]), documents)[0])

    def safe_rows(self, members: sparse.csr_array) -> Bools:
        """Return `is_safe` for each row of a matrix with a column per document."""
        return self._are_safe(members.indptr, members.indices)

    def _are_safe(self, indptr: Ints, documents: Ints) -> Bools:
        rows = (indptr.astype(np.int64), documents.astype(np.int32, copy=False))
        by_author = has_enough_distinct(*rows, self.author_ids, MIN_AUTHORS_SHOWN)
        return by_author & has_enough_distinct(*rows, self.space.positions, MIN_AUTHORS_SHOWN)

    def safe_groups(self, group: Ints, documents: Ints, groups: int) -> Bools:
        """Return `is_safe` for each of `groups` groups, where `documents[i]` belongs to `group[i]`."""
        marks = (np.ones(len(group), bool), (group, documents))
        return self.safe_rows(sparse.csr_array(marks, shape=(groups, len(self.author_ids))))

    def safe_parts(self, shape: shapely.Geometry, documents: Ints) -> shapely.Geometry:
        """Return the polygons of a shape that each hold enough of the documents.

        A small island would point to someone's door.
        """
        x, y = self.space.xy[documents].T
        parts = [part for part in shapely.get_parts(shape) if part.area > 0]
        return shapely.MultiPolygon([p for p in parts if self.is_safe(documents[shapely.contains_xy(p, x, y)])])

    def safe_extent(self) -> Floats:
        """Return the south-west and north-east corners, on the plane, of a box that five authors reach on each side."""
        by_author = pd.DataFrame(self.space.xy).groupby(self.author_ids)
        fifth = min(MIN_AUTHORS_SHOWN, by_author.ngroups) - 1
        south_west = np.sort(by_author.min(), axis=0)[fifth]
        north_east = np.sort(by_author.max(), axis=0)[-1 - fifth]
        return np.sort([south_west, north_east], axis=0)


def rounded(values: Floats) -> Floats:
    """Return medians or other quantiles to two figures, since each is some one author's own value.

    >>> rounded(np.array([90_905, 0.0, 4.0, -0.1234])).tolist()
    [91000.0, 0.0, 4.0, -0.12]
    """
    return np.array([float(f"{value:.2g}") for value in values])


@kernel
def has_enough_distinct(indptr: Ints, documents: Ints, numbers: NDArray[Any], least: int) -> Bools:
    """Return, for each row of documents, whether they have at `least` so many different `numbers`."""
    enough = np.zeros(len(indptr) - 1, np.bool_)
    seen = np.empty(least, numbers.dtype)
    for row in range(len(enough)):
        count = 0
        at = indptr[row]
        while count < least and at < indptr[row + 1]:
            seen[count] = numbers[documents[at]]
            is_new = True
            for earlier in range(count):
                is_new &= seen[earlier] != seen[count]
            if is_new:
                count += 1
            at += 1
        enough[row] = count == least
    return enough
