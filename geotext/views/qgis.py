"""The layers and styles with which a GeoPackage of names opens in QGIS as the map does in the dashboard."""

from collections.abc import Callable

import geopandas as gpd
import jinja2

from geotext.corpus.geopackage import Companion, Extras
from geotext.names.export import Shape
from geotext.views.palette import FAINTEST, FEW_CLAIMANTS, FULLEST, MANY_CLAIMANTS, ZONES

_LAYER_NAMES: dict[Shape, str] = {"exclusive": "exclusive", "outer": "outer", "core": "core", "point": "labels"}
_STYLE = jinja2.Environment(loader=jinja2.PackageLoader("geotext.views", "assets"), autoescape=True)


def extras(layer_of: Callable[[Shape], gpd.GeoDataFrame], shape: Shape = "outer") -> Extras:
    """Return what goes into a GeoPackage beside the names in one `shape`: their other shapes, and a style for each."""
    companions = [
        Companion(title, layer_of(other).dropna(subset="geometry"), _style(other))
        for other, title in _LAYER_NAMES.items()
        if other != shape
    ]
    return Extras(_style(shape), companions)


def _style(shape: Shape) -> str:
    opacity = f"ln(max(coalesce(claimants, 1), 1)), ln({FEW_CLAIMANTS}), ln({MANY_CLAIMANTS}), {FAINTEST}, {FULLEST}"
    alpha = f"255 * if(drawn_by > 0, {FULLEST}, scale_linear({opacity}))"
    fill = f"set_color_part(array_get(array{ZONES}, colour), 'alpha', {alpha})"
    return _STYLE.get_template("names.qml").render(shape=shape, fill=fill)
