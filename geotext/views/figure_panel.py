"""Draws a map's layers in one panel of a figure, from the same descriptions that assets/map.js draws in a browser."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import shapely
from matplotlib.axes import Axes
from matplotlib.patches import PathPatch, Rectangle
from matplotlib.path import Path
from matplotlib.patheffects import withStroke

from geotext import earth
from geotext.arrays import Floats
from geotext.spatial.density import round_figure
from geotext.views import figure_labels, wording
from geotext.views.figure_labels import Frame, PlacedLabel, mercator
from geotext.views.figure_type import Typeface, slant
from geotext.views.layers import Layer
from geotext.views.palette import GREY, INK, SIENNA

_MARGIN = 8  # points


def draw(axes: Axes, frame: Frame, drawn: Sequence[Layer], typeface: Typeface, enlarged: Frame | None = None) -> None:
    """Draw the layers and a scale. A part that another panel has `enlarged` is outlined, and has no names here."""
    axes.set(xlim=(frame.low[0], frame.high[0]), ylim=(frame.low[1], frame.high[1]), xticks=[], yticks=[])
    axes.spines[:].set_visible(False)
    reserved = [_scale(axes, frame, typeface)]
    if enlarged:
        outline = Rectangle(tuple(enlarged.low), *(enlarged.high - enlarged.low), fill=False, color=INK, linewidth=0.9)
        axes.add_artist(outline).set_zorder(610)
    for layer in drawn:
        spec = layer.spec
        if spec["kind"] == "shapes":
            for shape in spec["shapes"]:
                _shape(axes, shapely.from_geojson(shape["geometry"]), shape["style"], spec["z"])
        elif spec["kind"] == "points":
            xy = mercator(np.frombuffer(layer.raw, "<f4").reshape(-1, 2))
            style = {"c": spec["colour"], "alpha": spec["opacity"], "zorder": spec["z"], "linewidths": 0}
            axes.scatter(xy[:, 0], xy[:, 1], s=(1.4 * spec["radius"]) ** 2, rasterized=len(xy) > 5000, **style)
        elif spec["kind"] == "labels":
            if enlarged:
                outside = [
                    own for own in spec["labels"] if not enlarged.holds(mercator(np.array([own["at"][::-1]]))[0])
                ]
                spec = spec | {"labels": outside}
            for label in figure_labels.place(spec, frame, typeface, reserved):
                _label(axes, frame, label, typeface)


def paint(style: dict[str, Any]) -> dict[str, Any]:
    """Return Leaflet's path options as the arguments of a matplotlib patch."""
    hatched = style["fillColor"] == "url(#hatch)"
    filled = style["fill"] and not hatched
    default_edge = (GREY, 0.5) if hatched else "none"  # matplotlib hatches in the colour of the edge
    return {
        "facecolor": (style["fillColor"], style["fillOpacity"]) if filled else "none",
        "edgecolor": style["color"] or default_edge,
        "linewidth": 0.6 * style["weight"] * style["stroke"],
        "linestyle": "--" if style["dashArray"] else "-",
        "hatch": "/////" if hatched else None,
        "hatch_linewidth": 0.5,
    }


def _scale(axes: Axes, frame: Frame, typeface: Typeface) -> Floats:
    """Draw a scale that is true at the panel's middle, and return its box in points."""
    width_m = np.radians(frame.high[0] - frame.low[0]) * earth.RADIUS_M
    width_m /= np.cosh(np.radians((frame.low[1] + frame.high[1]) / 2))
    bar_m = round_figure(width_m * min(60 / frame.size[0], 0.2))
    length = bar_m / width_m * frame.size[0]
    left, bottom = _MARGIN / frame.size
    place: dict[str, Any] = {"transform": axes.transAxes, "zorder": 900}
    axes.plot([left, left + bar_m / width_m], [bottom] * 2, color=INK, linewidth=2, solid_capstyle="butt", **place)
    axes.text(left, 1.5 * bottom, wording.distance(bar_m), **place, **typeface.style(7.5))
    return np.array([0, 0, _MARGIN + max(length, 32), 2.7 * _MARGIN])


def _shape(axes: Axes, shape: shapely.Geometry, style: dict[str, Any], z: int) -> None:
    parts = shapely.get_parts(shapely.get_parts(shapely.orient_polygons(shape)))
    low, high = (mercator(corner) for corner in np.split(shapely.bounds(parts), 2, axis=1))
    # A PDF would otherwise hold every settlement's shapes once for each panel.
    parts = parts[(low <= axes.viewLim.max).all(axis=1) & (high >= axes.viewLim.min).all(axis=1)]
    if not len(parts):
        return
    lines = [*shapely.get_rings(parts), *parts[shapely.get_dimensions(parts) == 1]]
    paths = [Path(mercator(shapely.get_coordinates(line))) for line in lines]
    axes.add_artist(PathPatch(Path.make_compound_path(*paths), zorder=z, joinstyle="round", **paint(style)))


def _label(axes: Axes, frame: Frame, label: PlacedLabel, typeface: Typeface) -> None:
    text, role = label.spec["text"], label.spec["role"]
    colour = SIENNA if role == "landmark" else INK
    x, y = label.middle / frame.size
    axes.text(
        x,
        y,
        text,
        transform=axes.transAxes,
        style=slant(text) if role in ("minor", "point") else "normal",
        ha="center",
        va="center",
        linespacing=1,
        path_effects=[withStroke(linewidth=1.8, foreground="#ffffffcc")],
        zorder=620,
        **typeface.style(label.size, bold=role == "major", colour=colour),
    )
    if role in ("point", "landmark"):
        axes.plot(*label.xy, "o", color=colour, markersize=1.8, zorder=620)
