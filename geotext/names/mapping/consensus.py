"""The place that several people's outlines of one name agree on."""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np
import shapely
from scipy import ndimage

from geotext.names.mapping.places import Place
from geotext.spatial.contours import contour_polygons, union
from geotext.spatial.density import Grid
from geotext.spatial.settlements import Settlements

_NODES = 160  # along the grid's longer side
_OUTER_SHARE, _CORE_SHARE, _FRINGE_SHARE = 0.5, 0.75, 0.25
_MIN_REACH_M = 60_000
_REACH_SCALES = 20


def drawn_places(outlines: Sequence[shapely.Geometry], settlements: Settlements) -> list[Place]:
    """Return the consensus of some outlines in degrees, in each settlement that they are in, with no `authors` yet.

    It is the ground inside at least half of them, and its core that inside three quarters. One outline is kept as it
    is. Polygons far from every settlement are passed over.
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
    west, south, east, north = shapely.total_bounds(shapes).tolist()
    cell_m = max(east - west, north - south) / _NODES
    columns, rows = (int(span / cell_m) + 8 for span in (east - west, north - south))
    grid = Grid(west - 3 * cell_m, south - 3 * cell_m, cell_m, columns, rows, planar)
    shapely.prepare(shapes)
    inside = np.array([shapely.contains_xy(shape, *grid.nodes.T) for shape in shapes], np.float32)
    votes = inside.sum(axis=0, dtype=float).reshape(rows, columns)

    def at_least(share: float) -> shapely.Geometry:
        needed = int(np.clip(np.ceil(share * len(shapes)), 1, max(votes.max(), 1)))
        if needed == 1:
            return union(shapes)
        if needed == len(shapes):
            return shapely.intersection_all(shapes).buffer(0)
        return contour_polygons(grid, ndimage.gaussian_filter((votes >= needed).astype(float), 0.6), 0.5)

    outer, core = at_least(_OUTER_SHARE), at_least(_CORE_SHARE)
    outer = union(shapes) if outer.is_empty else outer
    agreement = np.nan
    if len(shapes) > 1:
        shared, size = inside @ inside.T, inside.sum(axis=1)
        overlap = shared / np.maximum(size + size[:, None] - shared, 1)
        agreement = float(np.median(overlap[np.triu_indices(len(shapes), 1)]))
    return Place(
        grid,
        bandwidth_m=4 * cell_m,
        share=votes / len(shapes),
        outer=outer,
        core=outer if core.is_empty else core,
        band=at_least(_FRINGE_SHARE) - core,
        authors=0,
        expected_overlap=np.nan,
        drawn_by=len(shapes),
        agreement=agreement,
        settlement=settlement,
    )
