"""The city map: which name has each spot, and how names stand to one another."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
import shapely
from scipy import ndimage

from geotext.arrays import Floats
from geotext.names.mapping.footprints import Footprint, FootprintEstimator, authors_near
from geotext.names.mapping.gazetteer import Gazetteer
from geotext.names.status import REJECTED
from geotext.parallel import map_parts
from geotext.result_tables import Tables, shapes_from_wkb, shapes_to_wkb
from geotext.spatial.contours import region
from geotext.spatial.density import Grid, default_bandwidth_m

SURE_SCORE = 0.5  # the score from which a name is shown on other maps, to steer by
_ENOUGH_AUTHORS = 3.0
_AGREED = 0.35
_SHAPES = ("outer", "core", "zone")


@dataclass(frozen=True, eq=False)
class NameMap:
    """Shapes are on the space's plane.

    `areas` has a row for each name with a footprint, indexed as in the gazetteer: `term`, `authors`, the name that it
    is `part_of` (or -1), its `rivals`, its `outer` and `core` polygons, and the `zone` where it is the strongest name.
    A part, or the lesser of two names for one ground, `leads` nowhere, and its zone is its core.
    `unnamed` has enough authors but no agreed name; the rest has too little data.
    """

    areas: pd.DataFrame
    unnamed: shapely.Geometry

    def to_tables(self) -> Tables:
        return {"areas": shapes_to_wkb(self.areas, *_SHAPES), "unnamed": pd.DataFrame({"shape": [self.unnamed.wkb]})}

    @classmethod
    def from_tables(cls, tables: Tables) -> "NameMap":
        areas = shapes_from_wkb(tables["areas"], *_SHAPES).assign(rivals=tables["areas"]["rivals"].map(list))
        return cls(areas, shapely.from_wkb(tables["unnamed"].at[0, "shape"]))


def draw(gazetteer: Gazetteer, threshold: float) -> NameMap:
    chosen = gazetteer.names.index[gazetteer.names["score"] >= threshold].tolist()
    prints = {name: found for name, found in zip(chosen, map_parts(gazetteer.footprint, chosen), strict=True) if found}
    areas = gazetteer.names.loc[list(prints), ["key", "term", "score"]].join(relations(gazetteer, prints))
    areas["authors"] = [footprint.authors for footprint in prints.values()]
    areas["outer"] = [footprint.outer for footprint in prints.values()]
    areas["core"] = [footprint.core for footprint in prints.values()]
    wholes = {name: footprint for name, footprint in prints.items() if areas.at[name, "leads"]}
    zones = _zones(wholes, gazetteer.estimator)
    areas["zone"] = [zones.get(name, footprint.core) for name, footprint in prints.items()]

    space = gazetteer.indexed.space
    bandwidth_m = default_bandwidth_m(space)
    grid = Grid.around(space, margin_m=3 * bandwidth_m, cell_m=bandwidth_m / 3)
    authors = authors_near(grid, bandwidth_m, space.xy, gazetteer.indexed.weights)
    named = shapely.union_all([*areas["outer"], *zones.values()])
    unnamed = region(grid, authors, _ENOUGH_AUTHORS).difference(named)
    if space.boundary is not None:
        unnamed = unnamed.intersection(space.boundary)
    # Slivers between neighbouring names say nothing.
    return NameMap(areas, unnamed.buffer(-bandwidth_m / 4).buffer(bandwidth_m / 4))


def surviving_cores(unreviewed: NameMap, reviewed: Gazetteer) -> pd.DataFrame:
    """Return `key`, `core` and `term`, most claimed first, of a map's names that review has not removed or moved."""
    names = reviewed.names.drop(list(reviewed.corrections))
    surviving = names.loc[names["status"] != REJECTED, ["key", "term"]]
    return unreviewed.areas.sort_values("authors", ascending=False)[["key", "core"]].merge(surviving)


def relations(gazetteer: Gazetteer, prints: dict[int, Footprint]) -> pd.DataFrame:
    """A name is part of a much larger one that surrounds it and that its own claimants also claim.

    Two names that share much ground, where neither is part of the other, are rivals for it.
    """
    names = list(prints)
    shapes = np.array([prints[name].outer for name in names], object)
    area = shapely.area(shapes)
    part_of, eclipsed = dict.fromkeys(names, -1), set()
    rivals: dict[int, list[int]] = {name: [] for name in names}
    for small, large in sorted(
        shapely.STRtree(shapes).query(shapes, "intersects").T.tolist(), key=lambda p: -area[p[1]]
    ):
        if (area[small], small) >= (area[large], large):
            continue
        a, b = names[small], names[large]
        covered = shapes[small].intersection(shapes[large]).area / area[small]
        documents, claim = gazetteer.claims_of(a)
        of_larger = np.bincount(*gazetteer.claims_of(b), len(gazetteer.indexed.author_ids))
        weights = claim * gazetteer.indexed.weights[documents]
        both = of_larger[documents] @ weights / max(weights.sum(), 1e-9)
        if covered >= 0.7 and area[large] >= 2 * area[small] and both >= 0.2 and prints[b].authors > prints[a].authors:
            part_of[a] = b
        elif covered >= 0.4:
            rivals[a].append(b)
            rivals[b].append(a)
            # Two names for much the same ground would divide it into a patchwork by chance alone.
            if covered * area[small] >= 0.6 * area[large]:
                eclipsed.add(min(a, b, key=lambda name: (prints[name].authors, name)))
    table = pd.DataFrame({"part_of": pd.Series(part_of, dtype=int), "rivals": pd.Series(rivals, dtype=object)})
    return table.assign(leads=(table["part_of"] < 0) & ~table.index.isin(eclipsed))


def _zones(wholes: dict[int, Footprint], estimator: FootprintEstimator) -> dict[int, shapely.Geometry]:
    """Each name's ground where no other is more claimed. No two zones overlap."""
    reaches = {name: _reach(footprint, estimator) for name, footprint in wholes.items()}
    zones: dict[int, shapely.Geometry] = {}
    # Each is cut on its own grid, so the edges differ a little. The smaller name, on its finer grid, has the say.
    for name in sorted(wholes, key=lambda name: reaches[name].area):
        own, others = (
            wholes[name],
            [other for other in wholes if other != name and reaches[other].intersects(reaches[name])],
        )
        zone = reaches[name] - shapely.union_all(
            [shapely.Polygon(), *(zones[other] for other in others if other in zones)]
        )
        for other in others:
            if other not in zones:
                zone -= region(own.grid, _resample(wholes[other], own.grid) - own.share, 0) & reaches[other]
        sliver_m = own.bandwidth_m / 6
        parts = shapely.get_parts(zone.buffer(-sliver_m).buffer(sliver_m * 1.01))
        zones[name] = shapely.multipolygons(parts[shapely.area(parts) > 0.15 * shapely.area(parts).max(initial=0)])
    return zones


def _reach(footprint: Footprint, estimator: FootprintEstimator) -> shapely.Geometry:
    """The footprint, and its thinly peopled edges where a good share still claim the name."""
    edges = shapely.get_parts(region(footprint.grid, footprint.share, _AGREED))
    return estimator.clip(shapely.union_all([footprint.outer, *edges[shapely.intersects(edges, footprint.outer)]]))


def _resample(footprint: Footprint, grid: Grid) -> Floats:
    columns, rows = footprint.grid.place(grid.nodes)
    return np.asarray(ndimage.map_coordinates(footprint.share, [rows, columns], order=1)).reshape(
        grid.rows, grid.columns
    )
