"""A map's layers as a figure for a slide: the same descriptions that assets/map.js draws in a browser."""

import io
import itertools
import math
import textwrap
import warnings
from collections.abc import Sequence
from typing import Any

import numpy as np
import shapely
from matplotlib import font_manager
from matplotlib.axes import Axes
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.patches import Patch, PathPatch
from matplotlib.path import Path
from matplotlib.patheffects import withStroke
from matplotlib.transforms import Bbox

from geotext import earth
from geotext.arrays import Floats
from geotext.spatial.density import round_figure
from geotext.views import wording
from geotext.views.layers import Layer, Style
from geotext.views.palette import GREY, INK, SIENNA

_SIZE_INCHES = (13.33, 7.5)
_Box = tuple[float, float, float, float]  # left, bottom, width and height, as shares of the figure
_BOX = (0.025, 0.055, 0.95, 0.84)
_LINE_HEIGHT = 0.034
_PANEL_GAP = 0.01
_MAX_PANELS = 12
_LEGEND_COLUMNS = 4
# Where a label may go, in its own widths and heights: from the middle of an area, as in map.js, and from a dot.
_SHIFTS = np.array([(x, y) for x in (0, 0.3, -0.3) for y in (0, 0.35, -0.35, 0.7, -0.7)])
_BESIDE = np.array([(0.5, 0), (-0.5, 0), (0, 0.5), (0, -0.5)])
# Those after the first are for scripts that it lacks.
_FONTS = ("DejaVu Sans", "Noto Sans CJK JP", "Noto Sans", "Arial Unicode MS", "Microsoft YaHei", "Hiragino Sans")


def render(
    drawn: Sequence[Layer],
    *,
    title: str,
    credit: str,
    suffix: str,
    scope: str = "",
    notice: str | None = None,
    dpi: int = 150,
) -> bytes:
    """Return the layers as a .png or .pdf file, framed by the last of them that sets an extent.

    Where the map has buttons for several settlements, each of the twelve largest has a panel. `scope` says how the
    corpus was narrowed, and goes under the title. A `notice` goes above the map.
    """
    installed = {font.name for font in font_manager.fontManager.ttflist}
    literal: dict[str, Any] = {
        "family": [name for name in _FONTS if name in installed],
        "parse_math": False,
        "color": INK,
    }
    figure = Figure(_SIZE_INCHES, facecolor="white")
    canvas = FigureCanvasAgg(figure)
    panels, lines = _panels(drawn), textwrap.wrap(notice or "", 140)
    left, bottom, width, height = _BOX
    key = next((layer.rows for layer in reversed(drawn) if layer.spec["kind"] == "legend"), ())
    below = _LINE_HEIGHT * (math.ceil(len(key) / _LEGEND_COLUMNS) + 0.3) if key else 0
    map_height = height - below - _LINE_HEIGHT * len(lines)
    boxes = _boxes(min(len(panels), _MAX_PANELS), (left, bottom + below, width, map_height))
    is_sea = next(layer.spec["sea"] for layer in drawn if layer.spec["kind"] == "focus")
    if len(panels) > len(boxes):
        credit = f"The {len(boxes)} largest of {len(panels)} settlements. {credit}"
    with warnings.catch_warnings(action="ignore", category=UserWarning):  # of glyphs that no font here has
        for (heading, corners), box in zip(panels, boxes, strict=False):
            axes = figure.add_axes(box, xticks=[], yticks=[], facecolor="#d9e7ee" if is_sea else "#f3f1ec")
            axes.spines[:].set_visible(False)
            axes.set_title(textwrap.shorten(heading, 50), loc="left", pad=4, size=11, **literal)
            _frame(axes, np.array(corners)[:, ::-1], literal)
            _draw(axes, canvas, drawn, literal)
        if key:
            _legend(figure, key, literal)
        figure.text(left, 0.95 if scope else 0.925, textwrap.shorten(title, 85), size=21, weight="bold", **literal)
        if scope:
            figure.text(left, 0.912, textwrap.shorten(scope, 140), size=12, **literal)
        if lines:
            figure.text(left, bottom + height + 0.005, "\n".join(lines), size=12, va="top", **literal)
        figure.text(left, 0.022, f"{credit}. Made with geotext.", size=9, **literal)
        figure.savefig(file := io.BytesIO(), format=suffix.lstrip("."), dpi=dpi)
    return file.getvalue()


def _panels(drawn: Sequence[Layer]) -> list[tuple[str, list[list[float]]]]:
    """Return each panel's heading and corners: those of the map's buttons, or else of its view and any middle."""
    specs = [layer.spec for layer in drawn]
    view = [spec for spec in specs if spec["kind"] == "focus"][-1]
    titles = {number: title for spec in specs for number, title in spec.get("titles", {}).items()}
    panels = []
    for button in (button for spec in specs for button in spec.get("buttons", ())):
        number = str(button["number"])
        if corners := view["jumps"].get(number) if "jumps" in view else button["bounds"]:
            panels.append((f"{titles[number]} ({button['text']})" if number in titles else button["text"], corners))
    if len(panels) > 1:
        return panels
    return (
        [("The whole city", view["bounds"]), ("Its middle", view["middle"])]
        if "middle" in view
        else [("", view["bounds"])]
    )


def _boxes(count: int, whole: _Box) -> list[_Box]:
    """Return the boxes of some panels in reading order, each with room above it for a heading."""
    if count == 1:
        return [whole]
    left, bottom, width, height = whole
    rows = 1 if count <= 3 else 2 if count <= 8 else 3
    columns = math.ceil(count / rows)
    across, down = (width + _PANEL_GAP) / columns, height / rows
    return [
        (left + across * column, bottom + height - down * (row + 1), across - _PANEL_GAP, down - _LINE_HEIGHT)
        for row, column in (divmod(number, columns) for number in range(count))
    ]


def _draw(axes: Axes, canvas: FigureCanvasAgg, drawn: Sequence[Layer], literal: dict[str, Any]) -> None:
    for layer in drawn:
        spec = layer.spec
        if spec["kind"] == "shapes":
            for shape in spec["shapes"]:
                _shape(axes, shapely.from_geojson(shape["geometry"]), shape["style"], spec["z"])
        elif spec["kind"] == "points":
            xy = _mercator(np.frombuffer(layer.raw, "<f4").reshape(-1, 2))
            style = {"c": spec["colour"], "alpha": spec["opacity"], "zorder": spec["z"], "linewidths": 0}
            axes.scatter(xy[:, 0], xy[:, 1], s=(1.7 * spec["radius"]) ** 2, rasterized=len(xy) > 5000, **style)
        elif spec["kind"] == "labels":
            _labels(axes, canvas, spec, literal)


def _mercator(degrees: Floats) -> Floats:
    north = np.degrees(np.arctanh(np.sin(np.radians(np.clip(degrees[:, 1], -85, 85), dtype=float))))
    return np.column_stack([degrees[:, 0], north])


def _frame(axes: Axes, corners: Floats, literal: dict[str, Any]) -> None:
    """Fits the view, and draws a scale that is true at its middle."""
    low, high = _mercator(corners)
    size = np.array(_SIZE_INCHES) * axes.get_position().size
    half, middle = size * ((high - low) / size).max() * 0.52, (low + high) / 2
    axes.set(xlim=(middle[0] - half[0], middle[0] + half[0]), ylim=(middle[1] - half[1], middle[1] + half[1]))
    width_m = np.radians(2 * half[0]) * earth.RADIUS_M / np.cosh(np.radians(middle[1]))
    bar_m = round_figure(width_m / 9)
    place: dict[str, Any] = {"transform": axes.transAxes, "zorder": 900}
    axes.plot([0.02, 0.02 + bar_m / width_m], [0.035] * 2, color=INK, linewidth=2.5, solid_capstyle="butt", **place)
    axes.text(0.02, 0.05, wording.distance(bar_m), size=10, **place, **literal)


def _paint(style: dict[str, Any]) -> dict[str, Any]:
    hatched = style["fillColor"] == "url(#hatch)"
    filled = style["fill"] and not hatched
    default_edge = (GREY, 0.5) if hatched else "none"  # matplotlib hatches in the colour of the edge
    return {
        "facecolor": (style["fillColor"], style["fillOpacity"]) if filled else "none",
        "edgecolor": style["color"] or default_edge,
        "linewidth": 0.8 * style["weight"] * style["stroke"],
        "linestyle": "--" if style["dashArray"] else "-",
        "hatch": "/////" if hatched else None,
    }


def _shape(axes: Axes, shape: shapely.Geometry, style: dict[str, Any], z: int) -> None:
    parts = shapely.get_parts(shapely.get_parts(shapely.orient_polygons(shape)))
    low, high = (_mercator(corner) for corner in np.split(shapely.bounds(parts), 2, axis=1))
    # A PDF would otherwise hold every settlement's shapes once for each panel.
    parts = parts[(low <= axes.viewLim.max).all(axis=1) & (high >= axes.viewLim.min).all(axis=1)]
    if not len(parts):
        return
    lines = [*shapely.get_rings(parts), *parts[shapely.get_dimensions(parts) == 1]]
    paths = [Path(_mercator(shapely.get_coordinates(line))) for line in lines]
    axes.add_artist(PathPatch(Path.make_compound_path(*paths), zorder=z, joinstyle="round", **_paint(style)))


def _labels(axes: Axes, canvas: FigureCanvasAgg, spec: dict[str, Any], literal: dict[str, Any]) -> None:
    """Draws each label where it first fits, in their order."""
    taken: list[Bbox] = []
    shown: set[str] = set()
    landmarks = itertools.count(1)
    for label in spec["labels"]:
        (xy,), role = _mercator(np.array([label["at"][::-1]])), label["role"]
        if not axes.viewLim.contains(*xy) or (role == "landmark" and next(landmarks) > spec["landmarks"]):
            continue
        if "beside" in label and label["beside"] not in shown:
            continue
        colour = SIENNA if role == "landmark" else INK
        text = axes.text(
            xy[0],
            xy[1],
            label["text"],
            size=0.56 * label["size"],
            weight="bold" if role == "major" else "normal",
            style="italic" if role in ("minor", "point") else "normal",
            ha="center",
            va="center",
            linespacing=1,
            path_effects=[withStroke(linewidth=2, foreground="#ffffffcc")],
            zorder=620,
            clip_on=True,
            **literal,
        )
        text.set_color(colour)
        box = text.get_window_extent(canvas.get_renderer()).padded(1)  # type: ignore[no-untyped-call]
        dots = [Bbox(np.array([axes.transData.transform(xy)] * 2)).padded(2)] if role in ("point", "landmark") else []
        offsets = _BESIDE * np.add(box.size, 5) if dots else _SHIFTS * box.size
        moved = (box.translated(*offset) for offset in offsets)
        placed = next((own for own in moved if not own.count_overlaps(taken)), None)
        if placed is None or any(dot.count_overlaps(taken) for dot in dots):
            text.remove()
            continue
        taken += [placed, *dots]
        shown.add(label["text"])
        text.set_position(tuple(axes.transData.inverted().transform(placed.get_points().mean(axis=0))))
        if dots:
            axes.plot(*xy, "s" if role == "landmark" else "o", color=colour, markersize=2, zorder=620)


def _legend(figure: Figure, rows: Sequence[tuple[Style | str | None, str]], literal: dict[str, Any]) -> None:
    marks = [
        Patch(**_paint(mark.leaflet()))
        if isinstance(mark, Style)
        else Line2D([], [], marker="o" if mark else "", markersize=4, linestyle="", color=mark)
        for mark, _ in rows
    ]
    placing: dict[str, Any] = {"loc": "lower left", "bbox_to_anchor": _BOX, "borderaxespad": 0}
    legend = figure.legend(marks, ["-"] * len(rows), ncols=_LEGEND_COLUMNS, fontsize=10, frameon=False, **placing)
    for text, (mark, words) in zip(legend.get_texts(), rows, strict=True):
        text.set(text=words, weight="normal" if mark else "bold", **literal)
