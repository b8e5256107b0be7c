"""The place that several people's outlines of one name agree on."""

import math
from collections import defaultdict
from collections.abc import Sequence

import numpy as np
import shapely
from scipy import ndimage

from geotext.arrays import Floats
from geotext.corpus.areas import polygonal
from geotext.names.mapping.places import Place
from geotext.spatial.contours import contour_polygons, union
from geotext.spatial.density import Grid
from geotext.spatial.settlements import Settlements

_NODES = 160  # along the grid's longer side
_OUTER_SHARE, _CORE_SHARE, _FRINGE_SHARE = 0.5, 0.75, 0.25
_MAX_PAIRS = 300
_MIN_REACH_M = 60_000
_REACH_SCALES = 20


def drawn_places(outlines: Sequence[shapely.Geometry], settlements: Settlements) -> list[Place]:
    """Return the consensus of some outlines in degrees, in each settlement that they are in, with no `authors` yet.

    It is the ground inside at least half of them, and its core that inside three quarters. If no ground is, fewer will
    do. One outline is kept as it is. Polygons far from every settlement are passed over.
    """
    space = settlements.largest.whole
    by_settlement = defaultdict(list)
    for outline in outlines:
        parts = defaultdict(list)
        for part in shapely.get_parts(outline):
            if (number := _settlement_of(part, settlements)) is not None:
                parts[number].append(space.project_shape(part))
        for number, own in parts.items():
            by_settlement[number].append(union(own))
    return [_consensus(shapes, number, planar=space.planar) for number, shapes in by_settlement.items()]


def _settlement_of(polygon: shapely.Geometry, settlements: Settlements) -> int | None:
    """Return the number of the settlement that a polygon lies wholly in or around, if any."""
    space = settlements.largest.whole
    longitude, latitude = shapely.get_coordinates(polygon.convex_hull).T
    corners = space.project(latitude, longitude)
    if not np.isfinite(corners).all():
        return None
    number = settlements.number_at(corners.mean(axis=0))
    settlement = settlements.each[number]
    middle = np.median(space.xy[settlement.documents], axis=0, keepdims=True)
    reach_m = max(_MIN_REACH_M, _REACH_SCALES * settlement.space.scale_m)
    return number if space.distance_m(corners, middle).max() <= reach_m else None


def _consensus(shapes: Sequence[shapely.Geometry], settlement: int, *, planar: bool) -> Place:
    shapely.prepare(shapes)
    needed = math.ceil(_OUTER_SHARE * len(shapes))
    while (outer := _inside_at_least(shapes, needed)).is_empty:
        needed = max(int(0.8 * needed), 1)
    core, fringe = (_inside_at_least(shapes, math.ceil(share * len(shapes))) for share in (_CORE_SHARE, _FRINGE_SHARE))
    core = outer if core.is_empty else core
    grid, votes = _votes(shapes, outer.bounds, planar=planar)
    return Place(
        grid,
        bandwidth_m=4 * grid.cell_m,
        share=votes / len(shapes),
        outer=outer,
        core=core,
        band=(fringe | outer) - core,
        authors=0,
        expected_overlap=np.nan,
        drawn_by=len(shapes),
        agreement=_agreement(shapes),
        settlement=settlement,
    )


def _inside_at_least(shapes: Sequence[shapely.Geometry], count: int) -> shapely.Geometry:
    """Return the ground that so many of the shapes cover."""
    if count == 1:
        return union(shapes)
    if count == len(shapes):
        return polygonal(shapely.intersection_all(shapes))
    # It lies within as many of their boxes, so one huge outline does not coarsen the grid.
    bounds = np.sort(shapely.bounds(shapes), axis=0)
    (west, south), (east, north) = bounds[count - 1, :2], bounds[-count, 2:]
    if west >= east or south >= north:
        return shapely.Polygon()
    grid, votes = _votes(shapes, (west, south, east, north))
    return contour_polygons(grid, ndimage.gaussian_filter((votes >= count).astype(float), 0.6), 0.5)


def _votes(shapes: Sequence[shapely.Geometry], bounds: Sequence[float], *, planar: bool = True) -> tuple[Grid, Floats]:
    """Return a grid over some bounds, and how many of the shapes cover each node."""
    west, south, east, north = bounds
    cell_m = max(east - west, north - south) / _NODES
    columns, rows = (int(span / cell_m) + 8 for span in (east - west, north - south))
    grid = Grid(west - 3.5 * cell_m, south - 3.5 * cell_m, cell_m, columns, rows, planar)
    return grid, np.sum([shapely.contains_xy(shape, grid.x, grid.y[:, None]) for shape in shapes], axis=0, dtype=float)


def _agreement(shapes: Sequence[shapely.Geometry]) -> float:
    """Return the median intersection over union of two of the shapes: over all pairs, or a sample if they are many."""
    pairs = np.random.default_rng(0).permutation(np.transpose(np.triu_indices(len(shapes), 1)))[:_MAX_PAIRS]
    if not len(pairs):
        return np.nan
    first, second = np.array(shapes, object)[pairs.T]
    shared = shapely.area(shapely.intersection(first, second))
    return float(np.median(shared / (shapely.area(first) + shapely.area(second) - shared)))
