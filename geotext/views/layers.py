"""The few kinds of layer that every map is made of, drawn by assets/map.js.

folium runs tooltips and properties as templates on the server, so no text is ever given to it. A layer's
description travels as base64, which is inert in a template, a script and a page alike.
"""

import base64
import json
import textwrap
import uuid
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Literal, NamedTuple

import folium
import numpy as np
import shapely
from branca.element import MacroElement
from folium.template import Template

from geotext.arrays import Floats
from geotext.spatial.contours import label_point
from geotext.views.palette import GREY, translucent

_BAND_OPACITY = 0.26
_LANDMARKS_IN_VIEW = 22  # only the best known are tried, lest obscure ones fill the gaps


class Layer(MacroElement):
    """One layer of a map: a `spec` that map.js and `figures.render` both draw, and any `raw` bytes of points."""

    _template = Template(
        '{% macro script(this, kwargs) %}{{ this.function }}("{{ this.spec_base64 }}", "{{ this.points_base64 }}")'
        ".addTo({{ this._parent.get_name() }});{% endmacro %}"
    )

    def __init__(self, kind: str, data: bytes = b"", **description: Any) -> None:
        super().__init__()  # type: ignore[no-untyped-call]
        self.spec, self.raw = {"kind": kind, **description}, data
        self.rows: Sequence[tuple[Style | str | None, str]] = ()  # of a legend, or for a figure to add to one

    def render(self, **_: Any) -> str:
        """streamlit-folium takes the script from the template. folium would also compile it, megabytes and all."""
        return ""

    @property
    def function(self) -> str:
        """The script's function that draws it: on the base map, or in the scene that changes over that."""
        return "geotext" if isinstance(self._parent, folium.Map) else "geotext.inScene"

    @property
    def spec_base64(self) -> str:
        """What to draw and how, as JSON in base64."""
        return base64.b64encode(json.dumps(self.spec).encode()).decode()

    @property
    def points_base64(self) -> str:
        """The packed coordinates of a layer of dots, in base64."""
        return base64.b64encode(self.raw).decode()


@dataclass(frozen=True)
class Style:
    """The fill and outline of a shape."""

    fill: str | None = None
    opacity: float = 0.5
    line: str | None = None
    width: float = 1.0
    dashed: bool = False
    hatched: bool = False

    def leaflet(self) -> dict[str, object]:
        """Return the style as Leaflet's path options."""
        return {
            "fill": bool(self.fill or self.hatched),
            "fillColor": "url(#hatch)" if self.hatched else self.fill,
            "fillOpacity": self.opacity,
            "stroke": self.line is not None,
            "color": self.line,
            "weight": self.width,
            "dashArray": "4 4" if self.dashed else None,
        }

    def css(self) -> str:
        """Return the style as CSS, for its swatch in a legend."""
        stripes = f"repeating-linear-gradient(135deg, {GREY} 0 1px, transparent 1px 4px)"
        background = stripes if self.hatched else translucent(self.fill, self.opacity) if self.fill else "none"
        return (
            f"background: {background}; border: 1px {'dashed' if self.dashed else 'solid'} {self.line or 'transparent'}"
        )


class Label(NamedTuple):
    """A text for a `shape` in degrees. A "minor" name is in lighter type, and the last two roles have a dot.

    One that goes `beside` another's text is shown only if that is.
    """

    shape: shapely.Geometry
    text: str
    size: float
    role: Literal["major", "minor", "point", "landmark"] = "major"
    beside: str = ""


def points(degrees: Floats, colour: str, *, radius: float = 2.6, opacity: float = 0.75, z: int = 450) -> Layer:
    """Return a layer of dots at some longitudes and latitudes."""
    return Layer("points", degrees.astype("<f4").tobytes(), colour=colour, radius=radius, opacity=opacity, z=z)


def shapes(drawn: Iterable[tuple[shapely.Geometry | None, Style, str]], *, z: int = 400) -> Layer:
    """Return a layer of shapes, each given in degrees with its style and its tooltip."""
    described = [
        {
            "geometry": shapely.to_geojson(shapely.transform(shape, lambda c: c.round(5))),
            "style": style.leaflet(),
            "tip": tip,
        }
        for shape, style, tip in drawn
        if shape is not None and not shape.is_empty
    ]
    return Layer("shapes", shapes=described, z=z)


def nested(
    regions: Sequence[shapely.Geometry], colour: str, meanings: Sequence[str]
) -> tuple[list[tuple[shapely.Geometry, Style, str]], list[tuple[Style, str]]]:
    """Return shapes that lie one within another and darken as they do, and their rows of a legend."""
    style = Style(fill=colour, opacity=_BAND_OPACITY, line=colour, width=0.6)
    key = [(Style(fill=colour, opacity=1 - (1 - _BAND_OPACITY) ** i), text) for i, text in enumerate(meanings, 1)]
    return [(region, style, "") for region in regions], key


def labels(named: Iterable[Label], titles: Mapping[int, str] | None = None) -> Layer:
    """Return a layer of labels.

    Where labels would overlap, the earlier one is drawn. `titles` go on the buttons of `settlements`, by number.
    """
    described = []
    for shape, label, size, role, beside in named:
        if not shape.is_empty:
            x, y = np.round(label_point(shape).coords[0], 5).tolist()
            described.append(
                {"at": [y, x], "text": _wrapped(label), "size": round(size, 1), "role": role}
                | ({"beside": _wrapped(beside)} if beside else {})
            )
    titled = {str(number): title for number, title in (titles or {}).items()}
    return Layer("labels", labels=described, titles=titled, landmarks=_LANDMARKS_IN_VIEW)


def _wrapped(label: str) -> str:
    return textwrap.fill(label, max(10, len(label) // 2 + 3), break_long_words=False)


def legend(rows: Sequence[tuple[Style | str | None, str]]) -> Layer:
    """Return a legend. Each row is a style, a colour for a dot or None for a heading, and then its text."""
    swatches = [mark.css() if isinstance(mark, Style) else mark and f"background: {mark}" for mark, _ in rows]
    described = [
        {"swatch": swatch, "dot": isinstance(mark, str), "text": text}
        for swatch, (mark, text) in zip(swatches, rows, strict=True)
    ]
    layer = Layer("legend", rows=described)
    layer.rows = rows
    return layer


def focus(bounds: Sequence[float], *, margin: float = 0.0, sea: bool = False) -> Layer:
    """Return a layer that fits the map to west, south, east, north."""
    low, high = np.reshape(bounds, (2, 2))
    corners = np.array([low - margin * (high - low), high + margin * (high - low)])
    return Layer("focus", bounds=corners[:, ::-1].round(5).tolist(), sea=sea)


def ahead(scene: Iterable[Layer]) -> Layer:
    """Return a layer that holds the scene which is expected next, for the page to show without waiting.

    No two are alike, so the server's next answer always replaces a wrong guess, even if nothing else has changed.
    """
    return Layer("ahead", layers=[(layer.spec_base64, layer.points_base64) for layer in scene], id=uuid.uuid4().hex)


def settlements(bounds: Mapping[int, Sequence[float]]) -> Layer:
    """Return buttons that jump to settlements, given by number as west, south, east, north. Each says where it is."""
    buttons = []
    for number, (west, south, east, north) in bounds.items():
        latitude, longitude = (south + north) / 2, ((west + east) / 2 + 180) % 360 - 180
        text = (
            f"{abs(latitude):.1f}°{'S' if latitude < 0 else 'N'} {abs(longitude):.1f}°{'W' if longitude < 0 else 'E'}"
        )
        buttons.append({"number": number, "text": text, "bounds": focus(bounds[number]).spec["bounds"]})
    return Layer("settlements", buttons=buttons)


def focus_in_settlements(bounds: Mapping[int, Sequence[float]], *, margin: float) -> Layer:
    """Return a `focus` on the first of some bounds. The buttons of `settlements` then jump to these, and no others."""
    corners = {str(number): focus(own, margin=margin).spec["bounds"] for number, own in bounds.items()}
    return Layer("focus", bounds=next(iter(corners.values())), sea=False, jumps=corners)
