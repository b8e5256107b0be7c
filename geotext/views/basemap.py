"""What lies under every map. It reads well with no tiles: the documents themselves draw the city."""

import os
from pathlib import Path

import folium
import shapely
from xstatic.pkg import leaflet

from geotext.corpus import context
from geotext.service.analyses.documents import Backdrop
from geotext.views import layers
from geotext.views.layers import Layer, Style
from geotext.views.palette import ALL_TEXTS, LAND

LEAFLET_FOLDER = Path(leaflet.BASE_DIR)
ASSETS_FOLDER = Path(__file__).with_name("assets")
_DOTS = "#55626c"
_POPULATED = Style(fill=_DOTS, opacity=0.1)
_CONTEXT_COLOURS = {  # of polygons, and of lines
    "water": ("#c9dfec", "#a5c9df"),
    "park": ("#dbe8cf", "#bdd4a8"),
    "street": ("#ddd8cc", "#c9c2b2"),
    "railway": ("#d5d5d5", "#9aa3a9"),
    context.OTHER: (None, "#aeb4b8"),
}
_MAX_BOUNDARY_AREA = 3  # times that of the texts
_TILES = "https://tile.openstreetmap.org/{z}/{x}/{y}.png"
_CREDIT = '© <a href="https://www.openstreetmap.org/copyright" target="_blank">OpenStreetMap</a> contributors'


def basemap(backdrop: Backdrop, *, leaflet_url: str, assets_url: str) -> folium.Map:
    """Return a folium map of the backdrop. The addresses are where `LEAFLET_FOLDER` and `ASSETS_FOLDER` are served."""
    base = folium.Map(location=(0, 0), tiles=None, control_scale=True, zoom_snap=0.25, zoom_delta=0.5, max_zoom=18)
    scripts = [(name, f"{assets_url}/{name}.js") for name in ("map", "scene", "draw")]
    base.default_js = [("leaflet", f"{leaflet_url}/leaflet.js"), *scripts]
    base.default_css = [("leaflet", f"{leaflet_url}/leaflet.css"), ("geotext", f"{assets_url}/map.css")]
    if backdrop.streets is None and (tiles := os.environ.get("GEOTEXT_TILES", _TILES)):
        folium.TileLayer(tiles, attr=os.environ.get("GEOTEXT_TILES_CREDIT", _CREDIT)).add_to(base)
    for layer in base_layers(backdrop):
        layer.add_to(base)
    return base


def base_layers(backdrop: Backdrop) -> list[Layer]:
    """Return the layers under every map: its extent, the land, the documents, and buttons for any settlements."""
    land = [(backdrop.boundary, Style(fill="#ffffff", opacity=0.45, line="#9aa3a9"), "")]
    if backdrop.streets is not None:
        land = [
            (backdrop.boundary, Style(line="#c6dbe6", width=12), ""),
            (backdrop.boundary, Style(fill=LAND, opacity=1, line="#9fb8c4"), ""),
            (backdrop.streets[0], Style(line="#e4e0d6", width=0.7), ""),
            (backdrop.streets[1], Style(line="#d3ccbc", width=1.6), ""),
        ]
    land += [(shape, _context_style(kind, shape), "") for kind, shape in backdrop.context]
    count = len(backdrop.points)
    opacity = min(0.45, 0.26 * (5000 / max(count, 1)) ** 0.35)
    ground = layers.shapes([*land, (backdrop.populated, _POPULATED, "")], z=250)
    ground.spec["extent"] = _extent(backdrop)
    if count:
        ground.rows = [(ALL_TEXTS, "a text")]
    elif backdrop.populated is not None:
        ground.rows = [(_POPULATED, "where people write")]
    drawn = [
        layers.focus(backdrop.bounds, sea=backdrop.streets is not None),
        ground,
        layers.points(backdrop.points, _DOTS, radius=0.9 if count > 300 else 2.5, opacity=opacity, z=300),
    ]
    return [*drawn, layers.settlements(backdrop.settlements)] if backdrop.settlements else drawn


def _extent(backdrop: Backdrop) -> list[float]:
    """Return the bounds of all that a figure should show: where people write, and a boundary that is not far wider."""
    written = backdrop.populated
    if written is None and len(backdrop.points):
        written = shapely.box(*backdrop.points.min(axis=0), *backdrop.points.max(axis=0))
    frame = shapely.box(*shapely.total_bounds([shapely.box(*backdrop.bounds), written]))
    if backdrop.boundary is not None and backdrop.boundary.envelope.area < _MAX_BOUNDARY_AREA * frame.area:
        frame = frame.union(backdrop.boundary.envelope)
    return [round(side, 2) for side in frame.buffer(0.005).bounds]


def _context_style(kind: str, shape: shapely.Geometry) -> Style:
    fill, line = _CONTEXT_COLOURS[kind]
    if shape.area and kind != context.OTHER:
        return Style(fill=fill, opacity=0.9)
    return Style(line=line, width=1.4 if kind == "water" else 0.8, dashed=kind == "railway")
