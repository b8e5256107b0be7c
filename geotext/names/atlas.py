"""The city map: which name has each spot, and how names stand to one another."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
import shapely
from scipy import ndimage

from geotext.arrays import Floats
from geotext.names.footprints import OUTER, Footprint
from geotext.names.gazetteer import Gazetteer
from geotext.spatial.contours import region
from geotext.spatial.density import Grid, default_bandwidth_m

_ENOUGH_AUTHORS = 3.0


@dataclass(frozen=True, eq=False)
class Atlas:
    """Shapes are on the space's plane.

    `areas` has a row for each name with a footprint, indexed as in the gazetteer: `term`, `authors`, the name that it
    is `part_of` (or -1), its `rivals`, its `outer` and `core` polygons, and the `zone` where it is the strongest name.
    A part's zone is its core. `unnamed` has enough authors but no agreed name; the rest has too little data.
    """

    areas: pd.DataFrame
    unnamed: shapely.Geometry


def draw(gazetteer: Gazetteer, threshold: float) -> Atlas:
    chosen = gazetteer.names.index[gazetteer.names["score"] >= threshold]
    prints = {name: footprint for name in chosen if (footprint := gazetteer.footprint(name))}
    areas = gazetteer.names.loc[list(prints), ["key", "term", "score"]].join(relations(gazetteer, prints))
    areas["authors"] = [footprint.authors for footprint in prints.values()]
    areas["outer"] = [footprint.outer for footprint in prints.values()]
    areas["core"] = [footprint.core for footprint in prints.values()]
    wholes = {name: footprint for name, footprint in prints.items() if areas.at[name, "part_of"] < 0}
    areas["zone"] = [_zone(name, wholes) if name in wholes else prints[name].core for name in prints]

    space = gazetteer.city.space
    bandwidth_m = default_bandwidth_m(space)
    grid = Grid.around(space, margin_m=3 * bandwidth_m, cell_m=bandwidth_m / 3)
    authors = gazetteer.ground.authors(grid, bandwidth_m, gazetteer.city.weights)
    named = shapely.union_all(areas["outer"].to_numpy())
    unnamed = region(grid, authors, _ENOUGH_AUTHORS).difference(named)
    if space.boundary is not None:
        unnamed = unnamed.intersection(space.boundary)
    # Slivers between neighbouring names say nothing.
    return Atlas(areas, unnamed.buffer(-bandwidth_m / 4).buffer(bandwidth_m / 4))


def relations(gazetteer: Gazetteer, prints: dict[int, Footprint]) -> pd.DataFrame:
    """A name is part of a much larger one that surrounds it and that its own claimants also claim.

    Two names that share much ground, where neither is part of the other, are rivals for it.
    """
    names = list(prints)
    shapes = np.array([prints[name].outer for name in names], object)
    area = shapely.area(shapes)
    part_of, rivals = dict.fromkeys(names, -1), {name: [] for name in names}  # type: ignore[var-annotated]
    for small, large in sorted(
        shapely.STRtree(shapes).query(shapes, "intersects").T.tolist(), key=lambda p: -area[p[1]]
    ):
        if (area[small], small) >= (area[large], large):
            continue
        a, b = names[small], names[large]
        covered = shapes[small].intersection(shapes[large]).area / area[small]
        documents, claim = gazetteer.claims_of(a)
        of_larger = np.bincount(*gazetteer.claims_of(b), len(gazetteer.city.voices))
        both = np.average(of_larger[documents], weights=claim * gazetteer.city.weights[documents])
        if (
            covered >= 0.7
            and area[large] >= 2.5 * area[small]
            and both >= 0.2
            and prints[b].authors > prints[a].authors
        ):
            part_of[a] = b
        elif covered >= 0.4:
            rivals[a].append(b)
            rivals[b].append(a)
    return pd.DataFrame({"part_of": pd.Series(part_of, dtype=int), "rivals": pd.Series(rivals, dtype=object)})


def _zone(name: int, wholes: dict[int, Footprint]) -> shapely.Geometry:
    own = wholes[name]
    best = np.zeros_like(own.share)
    for other, footprint in wholes.items():
        if other != name and footprint.outer.intersects(own.outer):
            best = np.maximum(best, _standing(footprint, own.grid))
    lead = np.where(best > 0, _standing(own, own.grid) - best, 1)
    return shapely.make_valid(region(own.grid, lead, 0).intersection(own.outer)).buffer(0)


def _standing(footprint: Footprint, grid: Grid) -> Floats:
    """A name's share on another grid, fading to nothing at its own edge so that zones meet without a gap."""
    fading = footprint.share * np.clip((footprint.strength - OUTER) / 0.1, -1, 1)
    columns, rows = footprint.grid.place(np.column_stack([a.ravel() for a in np.meshgrid(grid.x, grid.y)])).T
    return np.asarray(ndimage.map_coordinates(fading, [rows, columns], order=1)).reshape(grid.rows, grid.columns)
