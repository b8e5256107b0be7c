"""The city map: which name has each spot, and how names stand to one another."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
import shapely
from scipy import ndimage

from geotext.arrays import Floats
from geotext.names.mapping.footprints import Footprint, FootprintEstimator
from geotext.names.mapping.gazetteer import Gazetteer
from geotext.names.mapping.places import authors_near
from geotext.names.status import REJECTED
from geotext.parallel import map_parts
from geotext.result_tables import Tables, shapes_from_wkb, shapes_to_wkb
from geotext.spatial.contours import contour_polygons
from geotext.spatial.density import Grid, default_bandwidth_m

_ENOUGH_AUTHORS = 3.0
_EDGE_SHARE = 0.35
_SHAPES = ("outer", "core", "zone")


@dataclass(frozen=True, eq=False)
class NameMap:
    """The areas of a corpus's names, and the area that has none. Shapes are on the space's plane.

    `areas` has a row for each name with a footprint, indexed as in the gazetteer: `term`, the `authors` who use it,
    the `footprint_authors` who claim it from within its footprint, the name that it is `part_of` (or -1), its
    `rivals`, its `outer` and `core` polygons, and the `zone` where it is the strongest name.
    `leads` is False for a part, and for the less claimed of two names for one area. The zone of these is their core.
    `unnamed` has enough authors but no agreed name; the rest has too little data.
    """

    areas: pd.DataFrame
    unnamed: shapely.Geometry

    def most_used_first(self) -> pd.DataFrame:
        """Return the areas in the order of their numbers of `authors`."""
        return self.areas.sort_values("authors", ascending=False, kind="stable")

    def to_tables(self) -> Tables:
        """Return the map in a form that can be stored."""
        return {"areas": shapes_to_wkb(self.areas, *_SHAPES), "unnamed": pd.DataFrame({"shape": [self.unnamed.wkb]})}

    @classmethod
    def from_tables(cls, tables: Tables) -> "NameMap":
        """Return the map that `to_tables` stored."""
        areas = shapes_from_wkb(tables["areas"], *_SHAPES).assign(rivals=tables["areas"]["rivals"].map(list))
        return cls(areas, shapely.from_wkb(tables["unnamed"].at[0, "shape"]))


def draw(gazetteer: Gazetteer, threshold: float) -> NameMap:
    """Return the map of the names that score at least `threshold`, are not rejected, and have a footprint."""
    names = gazetteer.names
    chosen = names.index[(names["score"] >= threshold) & (names["status"] != REJECTED)].tolist()
    drawn = zip(chosen, map_parts(gazetteer.footprint, chosen), strict=True)
    footprints = {name: footprint for name, footprint in drawn if footprint is not None}
    areas = gazetteer.names.loc[list(footprints), ["key", "term", "score", "authors"]].join(
        _relations(gazetteer, footprints)
    )
    areas["footprint_authors"] = [footprint.authors for footprint in footprints.values()]
    areas["outer"] = [footprint.outer for footprint in footprints.values()]
    areas["core"] = [footprint.core for footprint in footprints.values()]
    leading = {name: footprint for name, footprint in footprints.items() if areas.at[name, "leads"]}
    zones = _zones(leading, gazetteer.estimator)
    areas["zone"] = [zones.get(name, footprint.core) for name, footprint in footprints.items()]

    space = gazetteer.indexed.space
    bandwidth_m = default_bandwidth_m(space)
    grid = Grid.around(space, margin_m=3 * bandwidth_m, cell_m=bandwidth_m / 3)
    authors = authors_near(grid, bandwidth_m, space.xy, gazetteer.indexed.weights)
    named = shapely.union_all([*areas["outer"], *zones.values()])
    unnamed = contour_polygons(grid, authors, _ENOUGH_AUTHORS).difference(named)
    if space.boundary is not None:
        unnamed = unnamed.intersection(space.boundary)
    # Slivers between neighbouring names say nothing.
    return NameMap(areas, unnamed.buffer(-bandwidth_m / 4).buffer(bandwidth_m / 4))


def surviving_cores(unreviewed: NameMap, reviewed: Gazetteer) -> pd.DataFrame:
    """Return `key`, `core` and `term`, most claimed first, of a map's names that review has not removed or moved."""
    names = reviewed.names.drop(list(reviewed.corrections))
    surviving = names.loc[names["status"] != REJECTED, ["key", "term"]]
    return unreviewed.areas.sort_values("footprint_authors", ascending=False)[["key", "core"]].merge(surviving)


def _relations(gazetteer: Gazetteer, footprints: dict[int, Footprint]) -> pd.DataFrame:
    """Return each name's `part_of`, `rivals` and `leads`.

    A name is part of a much larger one that surrounds it and that its own claimants also claim. Two names that overlap
    much, where neither is part of the other, are rivals.
    """
    names = list(footprints)
    shapes = np.array([footprints[name].outer for name in names], object)
    area = shapely.area(shapes)
    part_of = dict.fromkeys(names, -1)
    outvoted = set()
    rivals: dict[int, list[int]] = {name: [] for name in names}
    overlapping = shapely.STRtree(shapes).query(shapes, "intersects").T.tolist()
    for small, large in sorted(overlapping, key=lambda pair: -area[pair[1]]):
        if (area[small], small) >= (area[large], large):
            continue
        a, b = names[small], names[large]
        covered = shapes[small].intersection(shapes[large]).area / area[small]
        documents, claim = gazetteer.claims_of(a)
        of_larger = np.bincount(*gazetteer.claims_of(b), len(gazetteer.indexed.author_ids))
        weights = claim * gazetteer.indexed.weights[documents]
        claim_both = of_larger[documents] @ weights / max(weights.sum(), 1e-9)
        much_larger = area[large] >= 2 * area[small] and footprints[b].authors > footprints[a].authors
        if covered >= 0.7 and much_larger and claim_both >= 0.2:
            part_of[a] = b
        elif covered >= 0.4:
            rivals[a].append(b)
            rivals[b].append(a)
            # Two names for much the same area would divide it into a patchwork by chance alone.
            if covered * area[small] >= 0.6 * area[large]:
                outvoted.add(min(a, b, key=lambda name: (footprints[name].authors, name)))
    table = pd.DataFrame({"part_of": pd.Series(part_of, dtype=int), "rivals": pd.Series(rivals, dtype=object)})
    return table.assign(leads=(table["part_of"] < 0) & ~table.index.isin(outvoted))


def _zones(leading: dict[int, Footprint], estimator: FootprintEstimator) -> dict[int, shapely.Geometry]:
    """Return each name's area where no other is more claimed. No two zones overlap."""
    extents = {name: _extent(footprint, estimator) for name, footprint in leading.items()}
    zones: dict[int, shapely.Geometry] = {}
    # Each is cut on its own grid, so the edges differ a little. The smaller name, on its finer grid, goes first.
    for name in sorted(leading, key=lambda name: extents[name].area):
        own = leading[name]
        others = [other for other in leading if other != name and extents[other].intersects(extents[name])]
        taken = [zones[other] for other in others if other in zones]
        zone = extents[name] - shapely.union_all([shapely.Polygon(), *taken])
        for other in others:
            if other not in zones:
                zone -= (
                    contour_polygons(own.grid, _share_on_grid(leading[other], own.grid) - own.share, 0) & extents[other]
                )
        sliver_m = own.bandwidth_m / 6
        parts = shapely.get_parts(zone.buffer(-sliver_m).buffer(sliver_m * 1.01))
        zones[name] = shapely.multipolygons(parts[shapely.area(parts) > 0.15 * shapely.area(parts).max(initial=0)])
    return zones


def _extent(footprint: Footprint, estimator: FootprintEstimator) -> shapely.Geometry:
    """Return the footprint with its thinly populated edges where a good share still claim the name."""
    edges = shapely.get_parts(contour_polygons(footprint.grid, footprint.share, _EDGE_SHARE))
    return estimator.clip(shapely.union_all([footprint.outer, *edges[shapely.intersects(edges, footprint.outer)]]))


def _share_on_grid(footprint: Footprint, grid: Grid) -> Floats:
    columns, rows = footprint.grid.place(grid.nodes)
    share = ndimage.map_coordinates(footprint.share, [rows, columns], order=1)
    return np.asarray(share).reshape(grid.rows, grid.columns)
