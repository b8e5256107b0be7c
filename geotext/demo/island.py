"""An invented island's coast, districts and streets, in metres from its middle."""

from dataclasses import dataclass
from itertools import combinations

import numpy as np
import shapely
from scipy.spatial import Delaunay
from shapely import affinity

from geotext.arrays import Floats


@dataclass(frozen=True, eq=False)
class Island:
    """The coast, a district per neighbourhood, the side streets (`lanes`) and the main roads."""

    coast: shapely.Polygon
    districts: list[shapely.Geometry]
    lanes: shapely.Geometry
    roads: list[shapely.LineString]


def draw(centres: Floats, random: np.random.Generator) -> Island:
    """Return an island with a district around each centre."""
    coast = _coast(centres, random)
    cells = shapely.voronoi_polygons(shapely.MultiPoint(centres), extend_to=coast, ordered=True)
    districts = [cell & coast for cell in cells.geoms]
    lanes = _lanes(centres, districts, coast, random)
    return Island(coast, districts, lanes, _roads(centres, coast, random))


def _coast(centres: Floats, random: np.random.Generator) -> shapely.Polygon:
    """Return the land around the centres, its outline roughened by waves of many lengths."""
    land = shapely.MultiPoint(centres).buffer(1050).buffer(350).buffer(-350)
    vertices = shapely.line_interpolate_point(land.exterior, np.arange(700) / 700, normalized=True)
    outline = shapely.get_coordinates(vertices)
    angles = np.linspace(0, 2 * np.pi, 700, endpoint=False)
    waves = np.arange(3, 70)[:, None]
    for axis in range(2):
        phases = random.uniform(0, 2 * np.pi, waves.shape)
        outline[:, axis] += (520 / waves**1.15 * np.sin(waves * angles + phases)).sum(axis=0)
    return max(shapely.get_parts(shapely.Polygon(outline).buffer(25).buffer(-25)), key=shapely.area)


def _lanes(
    centres: Floats, districts: list[shapely.Geometry], coast: shapely.Polygon, random: np.random.Generator
) -> shapely.Geometry:
    """Return a street grid for each district, each with its own spacing and direction."""
    inland = coast.buffer(-110)
    lanes = []
    for centre, district in zip(centres, districts, strict=True):
        ticks = np.arange(-1500, 1501, random.uniform(170, 240))
        lines = [[(t, -1500), (t, 1500)] for t in ticks] + [[(-1500, t), (1500, t)] for t in ticks]
        turned = affinity.translate(affinity.rotate(shapely.MultiLineString(lines), random.uniform(0, 90)), *centre)
        lanes += list(shapely.intersection(shapely.get_parts(turned), district & inland))
    parts = shapely.get_parts(lanes)
    return shapely.multilinestrings(parts[shapely.length(parts) > 0])


def _roads(centres: Floats, coast: shapely.Polygon, random: np.random.Generator) -> list[shapely.LineString]:
    """Return curved roads between neighbouring centres, where they are short and stay on land."""
    edges = {edge for triangle in Delaunay(centres).simplices for edge in combinations(sorted(triangle), 2)}
    along = np.linspace(0, 1, 12)[:, None]
    roads = []
    for a, b in sorted(edges):
        bend = (centres[a] + centres[b]) / 2 + random.normal(0, 170, 2)
        bezier = (1 - along) ** 2 * centres[a] + 2 * along * (1 - along) * bend + along**2 * centres[b]
        road = shapely.LineString(bezier)
        if road.length < 1900 and coast.contains(road):
            roads.append(road)
    return roads
