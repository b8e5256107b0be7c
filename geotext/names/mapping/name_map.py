"""The city map: which name has each spot, and how names stand to one another."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd
import shapely
from scipy import ndimage

from geotext.arrays import Floats
from geotext.corpus.areas import polygonal, without_lines
from geotext.names.detection.claims import CLAIM_THRESHOLD
from geotext.names.mapping.gazetteer import Gazetteer
from geotext.names.mapping.local_claims import authors_near
from geotext.names.mapping.places import Place, clip
from geotext.names.mapping.pools import Pool
from geotext.names.status import REJECTED
from geotext.parallel import map_parts
from geotext.result_tables import Tables, shapes_from_wkb, shapes_to_wkb
from geotext.spatial.contours import contour_polygons, label_point, union
from geotext.spatial.density import Grid, default_bandwidth_m
from geotext.spatial.space import Space

_ENOUGH_AUTHORS = 3.0
_EDGE_SHARE = 0.35
COLOURS = 8
_SHAPES = ("outer", "core", "zone")


@dataclass(frozen=True, eq=False)
class NameMap:
    """The areas of a corpus's names, and the area that has none. Shapes are on the space's plane.

    `places` has a row for each name in each `settlement` where it has a footprint, indexed as in the gazetteer: `term`,
    the `authors` who use it, the `footprint_authors` who claim it from within its footprint, the name that it is
    `part_of` (or -1), its `rivals`, its `outer` and `core` polygons, and the `zone` where it is the strongest name.
    `leads` is False for a part, and for the less claimed of two names for one area. The zone of these is their core.
    Of those authors, up to `claimants` are sure of it. A place that reviewers drew is `drawn_by` so many.
    `colour` numbers the zones so that neighbours differ.
    `points` has the `key`, `term`, `authors`, `settlement` and `point` of each name that too few claim for a footprint.
    `unnamed` has enough authors but no agreed name; the rest has too little data.
    `claiming_share` is the share of the authors who claim a name on the map, in the settlement where most do.
    `scale_m` is that of the most compact settlement.
    """

    places: pd.DataFrame
    points: pd.DataFrame
    unnamed: shapely.Geometry
    claiming_share: float
    scale_m: float

    @cached_property
    def areas(self) -> pd.DataFrame:
        """The `places` with a row per name: their shapes joined, and the rest from the most claimed that leads."""
        if self.places.index.is_unique:
            return self.places
        ordered = self.places.sort_values(["leads", "footprint_authors"], ascending=False, kind="stable")
        areas = ordered[~ordered.index.duplicated()].sort_index()
        by_name = ordered.groupby(level=0)
        leading = ordered[ordered["leads"] | ~by_name["leads"].transform("any")].groupby(level=0)
        return areas.assign(
            footprint_authors=by_name["footprint_authors"].sum(),
            outer=[union(own.tolist()) for _, own in by_name["outer"]],
            core=[union(own.tolist()) for _, own in by_name["core"]],
            zone=[union(own.tolist()) for _, own in leading["zone"]],
        )

    @property
    def size(self) -> int:
        """How many names it has, as areas or as points."""
        return len(self.places.index.union(self.points.index).unique())

    def exclusive(self) -> pd.Series:
        """Return each name's area as the map shows it, with its parts cut out, so that no two overlap.

        The lesser of two names for one area has none.
        """
        places = self.places[self.places["leads"] | (self.places["part_of"] >= 0)]
        zones = places["zone"].to_numpy(object, copy=True)
        # The smaller of two parts keeps the ground that they share, and any part that of a whole.
        rank = np.argsort(np.lexsort((shapely.area(zones), places["leads"], places["drawn_by"] == 0)))
        for later, earlier in shapely.STRtree(zones).query(zones, "intersects").T.tolist():
            if rank[earlier] < rank[later]:
                zones[later] = polygonal(zones[later] - places["zone"].iloc[earlier])
        kept = pd.Series(zones, places.index)[shapely.area(zones) > 0]
        return pd.Series({name: union(own.tolist()) for name, own in kept.groupby(level=0)}, dtype=object)

    def label_points(self) -> pd.Series:
        """Return a point for each name on the map: within its area, or where its few claims are."""
        inner = {name: label_point(shape) for name, shape in self.areas["core"].items() if not shape.is_empty}
        inner |= {name: label_point(shape) for name, shape in self.exclusive().items()}
        return pd.Series(dict(self.points["point"].items()) | inner, dtype=object).sort_index()

    def most_used_first(self) -> pd.DataFrame:
        """Return the areas in the order of their numbers of `authors`."""
        return self.areas.sort_values("authors", ascending=False, kind="stable")

    def cores(self) -> pd.DataFrame:
        """Return each place's `key`, `core`, `settlement` and `term`, most claimed first, to label other maps with."""
        return self.places.sort_values("footprint_authors", ascending=False)[["key", "core", "settlement", "term"]]

    def to_tables(self) -> Tables:
        """Return the map in a form that can be stored."""
        whole = pd.DataFrame({"unnamed": [self.unnamed.wkb], "share": self.claiming_share, "scale_m": self.scale_m})
        return {
            "places": shapes_to_wkb(self.places, *_SHAPES),
            "points": shapes_to_wkb(self.points, "point"),
            "whole": whole,
        }

    @classmethod
    def from_tables(cls, tables: Tables) -> NameMap:
        """Return the map that `to_tables` stored."""
        places = shapes_from_wkb(tables["places"], *_SHAPES).assign(rivals=tables["places"]["rivals"].map(list))
        unnamed, claiming_share, scale_m = tables["whole"].iloc[0].tolist()
        return cls(
            places, shapes_from_wkb(tables["points"], "point"), shapely.from_wkb(unnamed), claiming_share, scale_m
        )


def draw(gazetteer: Gazetteer, threshold: float) -> NameMap:
    """Return the map of the names that score at least `threshold`, are not rejected, and have a place."""
    names = gazetteer.names
    chosen = names.index[(names["score"] >= threshold) & (names["status"] != REJECTED)].tolist()
    drawn = zip(chosen, map_parts(gazetteer.footprint, chosen), strict=True)
    every_place = [(name, place) for name, footprint in drawn if footprint is not None for place in footprint.places]
    tables, unnamed, shares = [], [], []
    for pool in gazetteer.pools.leading:
        places = {name: place for name, place in every_place if place.settlement == pool.settlement}
        table = _table(gazetteer, places).assign(settlement=pool.settlement)
        named = shapely.union_all([*table["outer"], *table.loc[table["leads"], "zone"]])
        tables.append(table)
        unnamed.append(_unnamed(gazetteer, pool, named))
        shares.append(_claiming_share(gazetteer, pool, list(places)))
    table = pd.concat([table for table in tables if len(table)] or tables[:1]).sort_index(kind="stable")
    scale_m = min(pool.subset.space.scale_m for pool in gazetteer.pools.leading)
    return NameMap(table, _points(gazetteer, chosen), union(unnamed), max(shares), scale_m)


def surviving_cores(unreviewed: NameMap, reviewed: Gazetteer) -> pd.DataFrame:
    """Return the `cores` of a map's names that review has not removed or moved, under their reviewed terms."""
    names = reviewed.names.drop(list(reviewed.corrections))
    surviving = names.loc[names["status"] != REJECTED, ["key", "term"]]
    return unreviewed.cores().drop(columns="term").merge(surviving)


def _table(gazetteer: Gazetteer, places: dict[int, Place]) -> pd.DataFrame:
    """Return the rows of `NameMap.places` for one settlement."""
    table = gazetteer.names.loc[list(places), ["key", "term", "score", "authors"]].join(_relations(gazetteer, places))
    table["footprint_authors"] = [place.authors for place in places.values()]
    table["claimants"] = (
        gazetteer.names["claimants"].astype("Int64").reindex(table.index).clip(upper=table["footprint_authors"])
    )
    table["drawn_by"] = [place.drawn_by for place in places.values()]
    table["outer"] = [place.outer for place in places.values()]
    table["core"] = [place.core for place in places.values()]
    zones = _zones({name: place for name, place in places.items() if table.at[name, "leads"]}, gazetteer.indexed.space)
    table["zone"] = [zones.get(name, place.outer if place.drawn_by else place.core) for name, place in places.items()]
    most_claimed = table.sort_values("footprint_authors", ascending=False, kind="stable")
    reach_m = gazetteer.pools.settlements.largest.space.scale_m / 10
    table["colour"] = pd.Series(
        _colour_apart(shapely.envelope(most_claimed["zone"].to_numpy()), reach_m), most_claimed.index, int
    )
    return table


def _colour_apart(zones: np.ndarray, reach_m: float) -> list[int]:
    """Return for each zone in turn the least used colour that no near neighbour has."""
    chosen: list[int] = []
    for i, zone in enumerate(zones):
        near = [chosen[j] for j in np.flatnonzero(shapely.dwithin(zone, zones[:i], reach_m))]
        chosen.append(min(range(COLOURS), key=lambda colour: (near.count(colour), chosen.count(colour))))
    return chosen


def _points(gazetteer: Gazetteer, names: list[int]) -> pd.DataFrame:
    """Return `NameMap.points`."""
    rows = [(name, *place) for name in names for place in gazetteer.points(name).items()]
    points = pd.DataFrame(rows, columns=["name", "settlement", "point"]).astype({"name": int, "settlement": int})
    return points.join(gazetteer.names[["key", "term", "authors"]], on="name").set_index("name").rename_axis(None)


def _unnamed(gazetteer: Gazetteer, pool: Pool, named: shapely.Geometry) -> shapely.Geometry:
    """Return where enough of a pool's authors write, outside the named area."""
    space, boundary = pool.subset.space, gazetteer.indexed.space.boundary
    bandwidth_m = default_bandwidth_m(space)
    grid = Grid.around(space, margin_m=3 * bandwidth_m, cell_m=bandwidth_m / 3)
    authors = authors_near(grid, bandwidth_m, space.xy, pool.take(gazetteer.pools.author_weights) * pool.weights)
    unnamed = pool.subset.shape_on_whole(contour_polygons(grid, authors, _ENOUGH_AUTHORS)).difference(named)
    if boundary is not None:
        unnamed = unnamed.intersection(boundary)
    # Slivers between neighbouring names say nothing.
    return unnamed.buffer(-bandwidth_m / 4).buffer(bandwidth_m / 4)


def _claiming_share(gazetteer: Gazetteer, pool: Pool, names: list[int]) -> float:
    """Return the share of a pool's authors who claim any of some names."""
    is_claiming = np.zeros(len(gazetteer.indexed), bool)
    for documents, claim in map(gazetteer.claims_of, names):
        is_claiming[documents[claim >= CLAIM_THRESHOLD]] = True
    return float(np.average(pool.take(is_claiming), weights=pool.take(gazetteer.pools.author_weights) * pool.weights))


def _relations(gazetteer: Gazetteer, places: dict[int, Place]) -> pd.DataFrame:
    """Return each name's `part_of`, `rivals` and `leads`.

    A name is part of a much larger one that surrounds it and that its own claimants also claim. Two names that overlap
    much, where neither is part of the other, are rivals.
    """
    names, pools = list(places), gazetteer.pools
    shapes = np.array([places[name].outer for name in names], object)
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
        weights = claim * pools.author_weights[documents] * pools.source_weights[documents]
        weights *= pools.settlements.labels[documents] == places[a].settlement
        claim_both = of_larger[documents] @ weights / max(weights.sum(), 1e-9)
        much_larger = area[large] >= 2 * area[small] and places[b].authors > places[a].authors
        if covered >= 0.7 and much_larger and claim_both >= 0.2:
            part_of[a] = b
        elif covered >= 0.4:
            rivals[a].append(b)
            rivals[b].append(a)
            # Two names for much the same area would divide it into a patchwork by chance alone.
            if covered * area[small] >= 0.6 * area[large]:
                lesser = min(a, b, key=lambda name: (places[name].drawn_by > 0, places[name].authors, name))
                if not places[lesser].drawn_by:
                    outvoted.add(lesser)
    table = pd.DataFrame({"part_of": pd.Series(part_of, dtype=int), "rivals": pd.Series(rivals, dtype=object)})
    return table.assign(leads=(table["part_of"] < 0) & ~table.index.isin(outvoted))


def _zones(leading: dict[int, Place], space: Space) -> dict[int, shapely.Geometry]:
    """Return each name's area where no other is more claimed. No two zones overlap."""
    extents = {name: _extent(place, space) for name, place in leading.items()}
    zones: dict[int, shapely.Geometry] = {}
    # Each is cut on its own grid, so the edges differ a little. The smaller name, on its finer grid, goes first.
    for name in sorted(leading, key=lambda name: (not leading[name].drawn_by, extents[name].area)):
        own = leading[name]
        others = [other for other in leading if other != name and extents[other].intersects(extents[name])]
        taken = [zones[other] for other in others if other in zones]
        zone = without_lines(extents[name] - shapely.union_all([shapely.Polygon(), *taken]))
        if own.drawn_by:  # what people drew is not trimmed by an estimate
            zones[name] = polygonal(zone)
            continue
        for other in others:
            if other not in zones:
                more_claimed = contour_polygons(own.grid, _share_on_grid(leading[other], own.grid) - own.share, 0)
                zone = without_lines(zone - without_lines(more_claimed & extents[other]))
        sliver_m = own.bandwidth_m / 6
        parts = shapely.get_parts(zone.buffer(-sliver_m).buffer(sliver_m) & zone)
        zones[name] = shapely.multipolygons(parts[shapely.area(parts) > 0.15 * shapely.area(parts).max(initial=0)])
    return zones


def _extent(place: Place, space: Space) -> shapely.Geometry:
    """Return the place with its thinly populated edges where a good share still claim the name."""
    if place.drawn_by:
        return place.outer
    claimed = contour_polygons(place.grid, place.share, _EDGE_SHARE) & place.outer.buffer(place.bandwidth_m)
    edges = shapely.get_parts(polygonal(claimed))
    return clip(shapely.union_all([place.outer, *edges[shapely.intersects(edges, place.outer)]]), space)


def _share_on_grid(place: Place, grid: Grid) -> Floats:
    columns, rows = place.grid.place(grid.nodes)
    share = ndimage.map_coordinates(place.share, [rows, columns], order=1)
    return np.asarray(share).reshape(grid.rows, grid.columns)
