"""Where a corpus's documents are, in metres: on a plane for a city, on the sphere beyond."""

from dataclasses import dataclass, replace
from functools import cached_property, partial
from itertools import pairwise
from typing import Any

import numpy as np
import pandas as pd
import shapely
from numpy.typing import NDArray
from pyproj import CRS, Transformer
from scipy.spatial import KDTree

from geotext import earth, paging
from geotext.arrays import Bools, Floats, Ints
from geotext.corpus.areas import BUFFER_M, without_lines
from geotext.parallel import map_parts
from geotext.result_tables import Tables, array_tables, table_arrays

PLANAR_REACH_M = 250_000
_PROJECTED_AT_ONCE = 100_000


@dataclass(frozen=True, eq=False)
class Space:
    """The documents' positions projected to metres, with distances and spatial queries.

    `xy` places documents on the plane of `crs`, which grids and polygons share. For a city that plane is true to scale
    (`planar`). Beyond, it is longitude and latitude scaled to metres at the equator, and distances are great circles.
    Either way the straight line between two rows of `points` grows with their true distance.

    >>> space = Space.of(np.array([38.90, 38.91]), np.array([-77.0, -77.0]))
    >>> space.planar, round(space.diameter_m)
    (True, 1110)
    """

    xy: Floats
    crs: CRS | None = None
    planar: bool = True
    meridian: float = 0.0
    boundary: shapely.Geometry | None = None

    @classmethod
    def of(cls, latitude: Floats, longitude: Floats, boundary: shapely.Geometry | None = None) -> Space:
        """Return the positions, and a boundary in degrees, in a projection that is chosen to suit them."""
        centre = earth.centre(latitude, longitude)
        planar = bool(earth.great_circle_m(latitude, longitude, centre).max() <= PLANAR_REACH_M)
        is_seamless = planar or np.ptp(paging.by_batch(partial(earth.wrap, around=centre[1]), longitude)) < 200
        meridian = centre[1] if is_seamless else 0.0
        crs = earth.local_crs(*centre) if planar else CRS(f"+proj=eqc +lon_0={meridian} +R={earth.RADIUS_M}")
        empty = cls(np.empty((0, 2)), crs, planar, meridian)
        return replace(empty, xy=paging.by_batch(empty.project, latitude, longitude))._with_boundary(boundary)

    def _with_boundary(self, degrees: shapely.Geometry | None) -> Space:
        if degrees is None:
            return self
        return replace(self, boundary=without_lines(self.project_shape(shapely.segmentize(degrees, 0.05))))

    def to_tables(self) -> Tables:
        """Return the positions and the plane as plain tables, which `from_tables` reads."""
        assert self.crs
        plane = pd.DataFrame({"crs": [self.crs.srs], "planar": self.planar, "meridian": self.meridian})
        return {"plane": plane, **array_tables(xy=self.xy.ravel())}

    @classmethod
    def from_tables(cls, tables: Tables, boundary: shapely.Geometry | None = None) -> Space:
        """Return the space that `to_tables` wrote, with a boundary that is given in degrees."""
        (xy,), (crs, planar, meridian) = table_arrays(tables, "xy"), tables["plane"].iloc[0]
        return cls(xy.reshape(-1, 2), CRS(crs), bool(planar), float(meridian))._with_boundary(boundary)

    def __len__(self) -> int:
        return len(self.xy)

    def __reduce__(self) -> tuple[Any, ...]:
        """Pickle without the cached arrays, which are several times the size of `xy`."""
        state = {name: value for name, value in vars(self).items() if name in ("scale_m", "diameter_m")}
        return Space, (self.xy, self.crs, self.planar, self.meridian, self.boundary), state

    @cached_property
    def _transformer(self) -> Transformer:
        return Transformer.from_crs(4326, self.crs, always_xy=True)

    def project(self, latitude: Floats, longitude: Floats) -> Floats:
        """Return positions as rows of x and y on the plane."""

        def part(first: int) -> Floats:
            rows = slice(first, first + _PROJECTED_AT_ONCE)
            return np.column_stack(self._transformer.transform(earth.wrap(longitude[rows]), latitude[rows]))

        return np.concatenate(map_parts(part, range(0, max(len(latitude), 1), _PROJECTED_AT_ONCE)))

    def to_lonlat(self, xy: Floats) -> Floats:
        """Return points of the plane as rows of longitude and latitude.

        Longitudes run on past 180, so that a town astride the antimeridian stays whole.
        """
        if not self.planar:
            return np.asarray(np.degrees(xy / earth.RADIUS_M) + np.array([self.meridian, 0]))
        longitude, latitude = self._transformer.transform(xy[:, 0], xy[:, 1], direction="INVERSE")
        return np.column_stack([earth.wrap(longitude, self.meridian), latitude])

    def project_shape(self, shape: shapely.Geometry) -> shapely.Geometry:
        """Return a shape in longitude and latitude as a valid shape on the plane."""
        return shapely.make_valid(shapely.transform(shape, lambda c: self.project(c[:, 1], c[:, 0])))

    def shape_in_degrees(self, shape: shapely.Geometry) -> shapely.Geometry:
        """Return a shape of the plane in longitude and latitude."""
        return shapely.transform(shape, self.to_lonlat)

    def to_cartesian(self, xy: Floats) -> Floats:
        """Return points of the plane in three dimensions, like `points`. The first coordinate grows northwards."""
        if self.planar:
            return np.column_stack([xy[:, 1], xy[:, 0], np.zeros(len(xy))])
        east, north = (xy / earth.RADIUS_M).T
        unit: Floats = np.column_stack([np.sin(north), np.cos(north) * np.sin(east), np.cos(north) * np.cos(east)])
        return unit * earth.RADIUS_M

    def from_cartesian(self, points: Floats) -> Floats:
        """Return 3D points on the plane. One inside the sphere, such as a mean, goes to the surface above it."""
        if self.planar:
            return np.ascontiguousarray(points[:, 1::-1], dtype=float)
        up, east, ahead = points.T
        angles: Floats = np.column_stack([np.arctan2(east, ahead), np.arctan2(up, np.hypot(east, ahead))])
        return angles * earth.RADIUS_M

    def take(self, keep: Bools) -> Space:
        """Return the space of some of the documents, on the same plane."""
        return replace(self, xy=self.xy[keep])

    def of_documents(self, documents: Ints) -> Space:
        """Return only the positions of some documents, which may repeat. It is all that most workers need."""
        return replace(self, xy=self.xy.take(documents, axis=0), boundary=None)

    def shard(self, documents: Ints) -> Space:
        """Return `of_documents`, with the scale and the diameter of the whole."""
        part = self.of_documents(documents)
        vars(part).update(scale_m=self.scale_m, diameter_m=self.diameter_m)
        return part

    def without_documents(self, scale_m: float | None = None) -> Space:
        """Return the projection and the scale alone, or another `scale_m`, with no document's position."""
        empty = replace(self, xy=self.xy[:0].copy())
        vars(empty)["scale_m"] = scale_m or self.scale_m
        return empty

    @cached_property
    def positions(self) -> NDArray[np.complex128]:
        """Each document's position as one number, x + iy, as a rule without a copy."""
        return np.ascontiguousarray(self.xy, float).view(np.complex128).ravel()

    @cached_property
    def position_ids(self) -> Ints:
        """A number per document, the same for documents at one position."""
        return np.asarray(pd.factorize(self.positions)[0], np.int32)

    @cached_property
    def points(self) -> Floats:
        """The documents' positions in three dimensions, in which kernels measure straight-line distances."""
        return self.to_cartesian(self.xy)

    @property
    def radius_m(self) -> float:
        """The sphere's radius, or 0 on a plane, which is how kernels tell the two apart."""
        return 0.0 if self.planar else earth.RADIUS_M

    def distance_m(self, a: Floats, b: Floats) -> Floats:
        """Return the true distances between the rows of two arrays of points of the plane."""
        return self.along_surface_m(np.linalg.norm(self.to_cartesian(a) - self.to_cartesian(b), axis=1))

    def along_surface_m(self, chord: Floats) -> Floats:
        """Return true distances, given the straight-line distances between rows of `points`."""
        if self.planar:
            return chord
        return np.asarray(2 * earth.RADIUS_M * np.arcsin(np.minimum(chord / (2 * earth.RADIUS_M), 1)))

    def circle(self, xy: Floats, radius_m: float) -> shapely.Geometry:
        """Return the polygon, on the plane, of everything within a true distance of a point."""
        if self.planar:
            return shapely.Point(xy).buffer(radius_m, quad_segs=24)
        reach = min(radius_m / earth.RADIUS_M, np.pi)
        middle = xy[1] / earth.RADIUS_M
        north = np.linspace(max(middle - reach, -np.pi / 2), min(middle + reach, np.pi / 2), 60)
        cosine = (np.cos(reach) - np.sin(middle) * np.sin(north)) / np.maximum(np.cos(middle) * np.cos(north), 1e-12)
        half = np.arccos(np.clip(cosine, -1, 1))
        ring = np.column_stack([np.append(half, -half[::-1]), np.append(north, north[::-1])]) * earth.RADIUS_M
        return shapely.Polygon(ring + np.array([xy[0], 0])).buffer(0)

    def area_m2(self, shape: shapely.Geometry) -> float:
        """Return the true area of a shape of the plane."""
        return float(shapely.area(shapely.transform(shape, self.equal_area)))

    def equal_area(self, xy: Floats) -> Floats:
        """Return points of the plane in an equal-area projection."""
        return xy if self.planar else np.column_stack([xy[:, 0], np.sin(xy[:, 1] / earth.RADIUS_M) * earth.RADIUS_M])

    def nearest(self, xy: Floats, count: int) -> Ints:
        """Return, for each point of the plane, a row of its nearest documents: `count` of them, or all there are."""
        return np.asarray(self._tree.query(self.to_cartesian(xy), k=[*range(1, min(count, len(self)) + 1)])[1])

    def within(self, xy: Floats, radius_m: float) -> tuple[Ints, Floats]:
        """Return the documents less than a true distance from a point, and their distances."""
        band = self.south_to_north[self._horizontal_band(xy[1], 1.01 * radius_m)]
        distance_m = self.distance_m(self.xy[band], xy[None])
        return band[distance_m < radius_m], distance_m[distance_m < radius_m]

    def inside(self, shape: shapely.Geometry) -> Ints:
        """Return the documents inside a shape of the plane, in their order."""
        (west, south, east, north), (x, y) = shape.bounds, self.xy.T
        near = np.flatnonzero((x >= west) & (x <= east) & (y >= south) & (y <= north))
        return np.asarray(near[shapely.contains_xy(shape, x[near], y[near])])

    def in_square(self, centre: Floats, half_side: float) -> Ints:
        """Return the documents in a square of the plane."""
        band = self._horizontal_band(centre[1], half_side)
        return np.asarray(self.south_to_north[band][np.abs(self._sorted_xy[0, band] - centre[0]) <= half_side])

    def _horizontal_band(self, north: float, reach: float) -> slice:
        """Return the slice of `south_to_north` whose y is within `reach` of `north`."""
        return slice(*np.searchsorted(self._sorted_xy[1], [north - reach, north + reach]))

    @cached_property
    def _sorted_xy(self) -> Floats:
        """A row of x and a row of y, from south to north."""
        return np.ascontiguousarray(self.xy[self.south_to_north].T)

    @cached_property
    def _tree(self) -> KDTree:
        return KDTree(self.points, balanced_tree=False)

    @cached_property
    def south_to_north(self) -> Ints:
        """The documents' row numbers, sorted by y and then by x."""
        order = np.argsort(self.xy[:, 1]).astype(np.int32)
        north = self.xy[order, 1]
        # That sort is quick but not stable, so those that are equally far north are sorted again, some at a time.
        for first, stop in pairwise([*np.unique(np.searchsorted(north, north[:: paging.BATCH_ROWS])), len(order)]):
            is_tie = np.diff(north[first:stop]) == 0
            tied = first + np.flatnonzero(np.append(is_tie, False) | np.append(False, is_tie))
            order[tied] = order[tied][np.lexsort((order[tied], *self.xy[order[tied]].T))]
        return order

    @cached_property
    def rank_from_south(self) -> Ints:
        """Each document's place in `south_to_north`."""
        rank = np.empty(len(self), np.int32)
        rank[self.south_to_north] = np.arange(len(self), dtype=np.int32)
        return rank

    @cached_property
    def _hull(self) -> shapely.Geometry:
        if len(self) > paging.HELD_ROWS:
            batches = np.split(self.xy, range(paging.BATCH_ROWS, len(self), paging.BATCH_ROWS))
            return shapely.convex_hull(shapely.GeometryCollection([Space(xy)._hull for xy in batches]))
        # Going north, only a point further east or west than all before it, or all after it, can be a corner.
        order = self.south_to_north
        x, outer = self.xy[order, 0], np.zeros(len(order), bool)
        for extreme in (np.minimum, np.maximum):
            outer |= (x == extreme.accumulate(x)) | (x == extreme.accumulate(x[::-1])[::-1])
        return shapely.convex_hull(shapely.linestrings(self.xy[np.append(order[outer], order[:1])]))

    @cached_property
    def window(self) -> shapely.Geometry:
        """The study area of all terms: the boundary and its buffer if there is one, else the documents' hull."""
        if self.boundary is not None:
            return self.boundary.buffer(BUFFER_M)
        return self._hull if self._hull.area > 1 else self._hull.buffer(50)

    @cached_property
    def diameter_m(self) -> float:
        """The greatest distance between two documents; on the sphere, among the corners of their hull on the plane."""
        corners = shapely.get_coordinates(self._hull)
        return max(float(self.distance_m(corners, corner[None]).max()) for corner in corners)

    @cached_property
    def scale_m(self) -> float:
        """The corpus's size: the median distance from a document to the middle of them all, and at least 100 m."""
        sample = self.xy[:: len(self) // 20_000 + 1]
        distances = self.distance_m(sample, np.median(sample, axis=0, keepdims=True))
        return float(np.max([np.median(distances), np.mean(distances) / 2, 100.0]))
