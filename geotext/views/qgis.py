"""The layers and styles with which a GeoPackage of names opens in QGIS as the map does in the dashboard."""

from collections.abc import Callable

import geopandas as gpd
import jinja2

from geotext.corpus.geopackage import Companion, Extras
from geotext.names.export import Shape
from geotext.names.mapping.name_map import NameMap
from geotext.views.city_map import fill_opacity
from geotext.views.palette import GREY, ZONES

_LAYER_NAMES: dict[Shape, str] = {"exclusive": "exclusive", "outer": "outer", "core": "core", "point": "labels"}
_STYLE = jinja2.Environment(loader=jinja2.PackageLoader("geotext.views", "assets"), autoescape=True)


def extras(layer_of: Callable[[Shape], gpd.GeoDataFrame], name_map: NameMap, shape: Shape) -> Extras:
    """Return what goes into a GeoPackage beside the names in one `shape`: their other shapes, and a style for each."""
    areas = name_map.areas.set_index("term")
    areas = areas[~areas.index.duplicated()]
    companions = []
    for other, title in _LAYER_NAMES.items():
        if other != shape:
            layer = layer_of(other)
            layer = layer[layer.geometry.notna()]
            if other == "exclusive":
                claimants = layer["claimants"].astype(float).fillna(0).where(layer["drawn_by"] == 0, float("inf"))
                colour = layer["term"].map(areas["colour"].map(ZONES.__getitem__)).fillna(GREY)
                layer = layer.assign(colour=colour, opacity=claimants.map(fill_opacity).round(2))
            companions.append(Companion(title, layer, _style(other)))
    return Extras(_style(shape), companions)


def _style(shape: Shape) -> str:
    return _STYLE.get_template("names.qml").render(shape=shape, colours=ZONES)
