"""The separate settlements of a corpus, each with a plane and a scale of its own."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd
import shapely
from scipy import ndimage

from geotext import earth
from geotext.arrays import Bools, Floats, Ints
from geotext.corpus.position_clusters import label_settlements
from geotext.spatial.density import Grid
from geotext.spatial.space import Space

_MAX_REACH_M = 200_000  # from a settlement's centre, well within what a plane is true for
_BOUNDARY_MARGIN_M = 50_000


@dataclass(frozen=True, eq=False)
class Settlement:
    """Some `documents` of a corpus, by row number, with a `space` of their own. `whole` is the corpus's space.

    Where a corpus is of one settlement, the two spaces are the same object, and nothing is converted.
    """

    documents: Ints
    space: Space
    whole: Space

    def take(self, keep: Bools) -> Settlement:
        """Return those of its documents that a mask over the whole corpus marks, on the same plane."""
        own = keep[self.documents]
        return self if own.all() else Settlement(self.documents[own], self.space.take(own), self.whole)

    def grid_on_whole(self, *, margin_m: float, cell_m: float) -> Grid:
        """Return a grid of the corpus's plane over the settlement's documents and a margin."""
        xy = self.whole.xy[self.documents]
        if self.space.planar and not self.whole.planar:  # the corpus's plane is then stretched from east to west
            margin_m /= max(np.cos(np.abs(xy[:, 1]).max() / earth.RADIUS_M), 0.05)
        return Grid.around(self.whole, xy=xy, margin_m=margin_m, cell_m=cell_m)

    @property
    def _shares_plane(self) -> bool:
        return self.space.crs is self.whole.crs

    def shape_on_whole(self, shape: shapely.Geometry) -> shapely.Geometry:
        """Return a shape of the settlement's plane on the corpus's plane."""
        if self._shares_plane:
            return shape
        moved = shapely.transform(shape, lambda xy: _reproject(xy, self.space, self.whole))
        return moved if moved.is_valid else shapely.make_valid(moved, method="structure", keep_collapsed=False)

    def surfaces_on_whole(self, grid: Grid, *surfaces: Floats) -> tuple[Grid, list[Floats]]:
        """Return a grid of the corpus's plane that covers one of the settlement's, and surfaces resampled on it."""
        if self._shares_plane:
            return grid, list(surfaces)
        corners = np.array([(x, y) for x in grid.x[[0, -1]] for y in grid.y[[0, -1]]])
        moved = _reproject(corners, self.space, self.whole)
        target = Grid.around(self.whole, xy=moved, margin_m=0, cell_m=grid.cell_m, most=1024)
        # Over one grid the change of plane is as good as affine, which is far quicker than projecting every node.
        middle = moved.mean(axis=0)
        linear = np.linalg.lstsq(moved - middle, corners - corners.mean(axis=0))[0]
        places = grid.place((target.nodes - middle) @ linear + corners.mean(axis=0))[::-1]
        shape = (target.rows, target.columns)
        return target, [ndimage.map_coordinates(surface, places, order=1).reshape(shape) for surface in surfaces]


@dataclass(frozen=True, eq=False)
class Settlements:
    """A corpus's settlements, largest first, and for each document the number of its own (`labels`).

    A stray that is over 200 km from the centre of the nearest has the label -1.

    Examples
    --------
    >>> street = np.linspace(0, 0.05, 100)
    >>> documents = pd.DataFrame({"latitude": np.append(38.9 + street, 47.6 + street[:60])})
    >>> documents["longitude"] = np.repeat([-77.0, -122.3], [100, 60])
    >>> whole = Space.of(*documents.to_numpy().T)
    >>> whole.planar, [(len(town.space), town.space.planar) for town in Settlements.of(whole, documents).each]
    (False, [(100, True), (60, True)])
    """

    each: tuple[Settlement, ...]
    labels: Ints

    @classmethod
    def of(cls, whole: Space, documents: pd.DataFrame) -> Settlements:
        """Return the settlements of a space, whose `documents` have its positions as `latitude` and `longitude`."""
        latitude, longitude = (documents[axis].to_numpy() for axis in ("latitude", "longitude"))
        labels = label_settlements(latitude, longitude)
        if not labels.any():
            return cls((Settlement(np.arange(len(whole)), whole, whole),), labels)
        each = []
        for number in range(labels.max() + 1):
            rows = np.flatnonzero(labels == number)
            centre = earth.centre(latitude[rows], longitude[rows])
            is_stray = earth.great_circle_m(latitude[rows], longitude[rows], centre) > _MAX_REACH_M
            labels[rows[is_stray]] = -1
            rows = rows[~is_stray]
            each.append(Settlement(rows, Space.of(latitude[rows], longitude[rows], _boundary_near(whole, rows)), whole))
        return cls(tuple(each), labels)

    def __len__(self) -> int:
        return len(self.each)

    @property
    def largest(self) -> Settlement:
        """The settlement with the most documents."""
        return self.each[0]

    def number_at(self, xy: Floats) -> int:
        """Return the number of the settlement nearest to a point of the corpus's plane.

        Each counts as a disc, so that the answers cannot be used to trace its outermost documents.
        """
        if len(self) == 1:
            return 0
        centres, radii_m = self._discs
        return int(np.argmin(self.largest.whole.distance_m(centres, xy[None]) - radii_m))

    @cached_property
    def _discs(self) -> tuple[Floats, Floats]:
        centres = [np.median(own.whole.xy[own.documents], axis=0) for own in self.each]
        return np.array(centres), np.array([2 * own.space.scale_m for own in self.each])


def _reproject(xy: Floats, source: Space, target: Space) -> Floats:
    longitude, latitude = source.to_lonlat(xy).T
    return target.project(latitude, longitude)


def _boundary_near(whole: Space, rows: Ints) -> shapely.Geometry | None:
    """Return the part of the corpus's boundary around some documents, in degrees."""
    if whole.boundary is None:
        return None
    low, high = whole.xy[rows].min(axis=0) - _BOUNDARY_MARGIN_M, whole.xy[rows].max(axis=0) + _BOUNDARY_MARGIN_M
    near = whole.boundary.intersection(shapely.box(*low, *high))
    return whole.shape_in_degrees(near) if near.area else None
