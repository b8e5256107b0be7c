"""An invented island's coast, districts and streets, in metres from its middle."""

from dataclasses import dataclass

import numpy as np
import shapely
from scipy.spatial import Delaunay
from shapely import affinity

from geotext.arrays import Floats


@dataclass(frozen=True, eq=False)
class Island:
    coast: shapely.Polygon
    districts: list[shapely.Geometry]
    lanes: shapely.Geometry
    roads: list[shapely.LineString]


def draw(centres: Floats, random: np.random.Generator) -> Island:
    """An island with a district around each centre."""
    land = shapely.MultiPoint(centres).buffer(1050).buffer(350).buffer(-350)
    outline = shapely.get_coordinates(
        shapely.line_interpolate_point(land.exterior, np.arange(700) / 700, normalized=True)
    )
    waves = np.arange(3, 70)[:, None]
    for axis in range(2):
        phases = random.uniform(0, 2 * np.pi, waves.shape)
        outline[:, axis] += (
            520 / waves**1.15 * np.sin(waves * np.linspace(0, 2 * np.pi, 700, endpoint=False) + phases)
        ).sum(axis=0)
    coast = max(shapely.get_parts(shapely.Polygon(outline).buffer(25).buffer(-25)), key=shapely.area)
    cells = shapely.voronoi_polygons(shapely.MultiPoint(centres), extend_to=coast, ordered=True)
    districts = [cell & coast for cell in cells.geoms]

    lanes, inland = [], coast.buffer(-110)
    for centre, district in zip(centres, districts, strict=True):
        ticks = np.arange(-1500, 1501, random.uniform(170, 240))
        lines = [[(t, -1500), (t, 1500)] for t in ticks] + [[(-1500, t), (1500, t)] for t in ticks]
        turned = affinity.translate(affinity.rotate(shapely.MultiLineString(lines), random.uniform(0, 90)), *centre)
        lanes += list(shapely.intersection(shapely.get_parts(turned), district & inland))
    roads = []
    for a, b in sorted({tuple(sorted(pair)) for t in Delaunay(centres).simplices for pair in (t[:2], t[1:], t[::2])}):
        bend, along = (centres[a] + centres[b]) / 2 + random.normal(0, 170, 2), np.linspace(0, 1, 12)[:, None]
        road = shapely.LineString(
            (1 - along) ** 2 * centres[a] + 2 * along * (1 - along) * bend + along**2 * centres[b]
        )
        if road.length < 1900 and coast.contains(road):
            roads.append(road)
    parts = shapely.get_parts(lanes)
    return Island(coast, districts, shapely.multilinestrings(parts[shapely.length(parts) > 0]), roads)
