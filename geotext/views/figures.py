"""A map as a figure to publish: its panels, with a title above them, and a legend, credit and record below."""

import io
import json
import math
import textwrap
import warnings
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import shapely
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.patches import Patch

from geotext.arrays import Floats
from geotext.errors import InputError
from geotext.service.analyses.provenance import RunRecord
from geotext.views import figure_labels, figure_panel, wording
from geotext.views.figure_labels import Frame, mercator
from geotext.views.figure_options import AUTOMATIC, MIDDLE, WHOLE, FigureOptions
from geotext.views.figure_type import LINE_HEIGHT, Typeface
from geotext.views.layers import Layer, Style
from geotext.views.palette import INK

# Lengths are in points.
_INCH = 72
_MAP_SIDE = 620  # the root of a map's area, where the size follows the city's shape
_INSET_SIDE, _INSET_ASPECT = 480, 1.1
_MIN_MAP_HEIGHT = 60
_GAP, _HEADING = 8, 15
_MAX_PANELS = 12
_QUIET = "#5d6970"
_NO_FONT = "Some names are left out, since this computer has no font for their script. Install one, such as Noto Sans."
type _Key = Sequence[tuple[Style | str | None, str]]
_METADATA_KEYS = {".png": "Description", ".pdf": "Subject", ".svg": "Description"}


@dataclass(frozen=True, eq=False)
class _Panel:
    """A `heading`, and two `corners` on the Mercator plane."""

    heading: str
    corners: Floats

    @property
    def aspect(self) -> float:
        """Width over height, kept near enough to square for a page."""
        width, height = np.maximum(self.corners[1] - self.corners[0], 1e-4)
        return float(np.clip(width / height, 0.6, 1.9))


@dataclass(frozen=True, eq=False)
class _Paragraph:
    """Some `lines` of text, with their matplotlib `style`."""

    lines: list[str]
    style: dict[str, Any]

    @property
    def height(self) -> float:
        return len(self.lines) * self.style["size"] * LINE_HEIGHT + 3.0 if self.lines else 0.0


def render(
    drawn: Sequence[Layer],
    *,
    title: str,
    credit: str,
    suffix: str,
    record: RunRecord,
    scope: str = "",
    notice: str | None = None,
    options: FigureOptions = FigureOptions(),  # noqa: B008  it is frozen
) -> bytes:
    """Return the layers as a .png, .pdf or .svg file, which has the `record` in its small print and its metadata.

    Where the map has buttons for several settlements, each of the twelve largest has a panel. `scope` says how the
    corpus was narrowed, and goes under the title. A `notice` goes above the map.
    """
    key = _key(drawn)
    labels: dict[str, Any] = next(
        (layer.spec for layer in reversed(drawn) if layer.spec["kind"] == "labels"), {"labels": []}
    )
    panels, names = _panels(drawn, options), [label["text"] for label in labels["labels"]]
    if len(panels) > _MAX_PANELS:
        panels, credit = panels[:_MAX_PANELS], f"The {_MAX_PANELS} largest of {len(panels)} settlements. {credit}"
    small_print = wording.small_print(record)
    typeface = Typeface.for_texts([title, scope, credit, small_print, *names, *(words for _, words in key)])
    notices = filter(None, [notice, not all(map(typeface.can_write, names)) and _NO_FONT])

    with warnings.catch_warnings(action="ignore", category=UserWarning):  # of glyphs that no font here has
        size = np.array(options.inches) * _INCH if options.inches else None
        has_inset = False
        if len(panels) == 1:
            panels, has_inset = _with_inset(panels[0], drawn, labels, typeface, size, options)
        natural = _natural_size(panels, has_inset)
        full_width = natural[0] / 0.95 if size is None else size[0]
        margin, scale = 0.025 * full_width, float(np.clip(full_width / 680, 0.62, 1.3))
        width = full_width - 2 * margin

        def paragraph(text: str, points: float, *, bold: bool = False, colour: str = INK) -> _Paragraph:
            points = max(points * scale, 5.5)
            return _Paragraph(
                typeface.wrap(text, points, width, bold=bold), typeface.style(points, bold=bold, colour=colour)
            )

        above = [paragraph(title, 17, bold=True), paragraph(scope, 9.5), *(paragraph(str(own), 9.5) for own in notices)]
        below = [paragraph(f"{credit.rstrip('.')}.", 7.5), paragraph(small_print, 6.5, colour=_QUIET)]
        legend = _Legend.of(key, typeface, max(7.5 * min(scale, 1.1), 6), width)
        top, bottom = (margin + sum(own.height for own in side) for side in (above, below))
        full_height = natural[1] + top + legend.height + bottom if size is None else size[1]
        map_size = np.array([width, full_height - top - legend.height - bottom])
        if map_size[1] < _MIN_MAP_HEIGHT * math.ceil(len(panels) / 3):
            raise InputError("The title, legend and credit leave no room for the map. Choose a larger size.")

        figure = Figure((full_width / _INCH, full_height / _INCH), facecolor="white")
        whole = np.array([full_width, full_height])
        boxes = _boxes(panels, has_inset, map_size)
        frames = [Frame.around(panel.corners, box[2:]) for panel, box in zip(panels, boxes, strict=True)]
        is_sea = next(layer.spec["sea"] for layer in drawn if layer.spec["kind"] == "focus")
        for panel, box, frame in zip(panels, boxes, frames, strict=True):
            corner = (box[:2] + np.array([margin, bottom + legend.height])) / whole
            axes = figure.add_axes((*corner, *(box[2:] / whole)), facecolor="#d9e7ee" if is_sea else "#f3f1ec")
            heading = textwrap.shorten(panel.heading, max(int(box[2] / 5.2), 12), placeholder="…")
            axes.set_title(heading, loc="left", pad=4, **typeface.style(max(9 * min(scale, 1), 6.5)))
            figure_panel.draw(axes, frame, drawn, typeface, frames[1] if has_inset and frame is frames[0] else None)
        for paragraphs, y in ((above, full_height - margin), (below, bottom)):
            for own in (own for own in paragraphs if own.lines):
                x = margin / full_width
                figure.text(x, y / full_height, "\n".join(own.lines), va="top", linespacing=LINE_HEIGHT, **own.style)
                y -= own.height
        legend.draw(figure, (margin / full_width, (bottom + legend.height - _GAP / 2) / full_height))
        metadata = {"Title": title, _METADATA_KEYS[suffix]: json.dumps(record.entries())}
        figure.savefig(file := io.BytesIO(), format=suffix.lstrip("."), dpi=options.dpi, metadata=metadata)
    return file.getvalue()


def _key(drawn: Sequence[Layer]) -> _Key:
    """Return the rows of the map's legend, and then those of the backdrop that it lacks."""
    rows = next((layer.rows for layer in reversed(drawn) if layer.spec["kind"] == "legend"), ())
    marks = [mark for mark, _ in rows]
    return [*rows, *(row for layer in drawn if "extent" in layer.spec for row in layer.rows if row[0] not in marks)]


def _panels(drawn: Sequence[Layer], options: FigureOptions) -> list[_Panel]:
    """Return a panel for the extent that was given, or for each of the map's buttons, or else for all that is drawn."""
    if options.bounds:
        extents = [shapely.box(*layer.spec["extent"]) for layer in drawn if "extent" in layer.spec]
        if extents and not shapely.intersects(extents, shapely.box(*options.bounds)).any():
            raise InputError("There is no text within that extent. Give west, south, east and north, in that order.")
        return [_Panel("", mercator(np.reshape(options.bounds, (2, 2))))]
    specs = [layer.spec for layer in drawn]
    view = [spec for spec in specs if spec["kind"] == "focus"][-1]
    titles = {number: title for spec in specs for number, title in spec.get("titles", {}).items()}
    buttons, panels = [button for spec in specs for button in spec.get("buttons", ())], []
    for button in buttons:
        number = str(button["number"])
        if corners := view["jumps"].get(number) if "jumps" in view else button["bounds"]:
            heading = f"{titles[number]} ({button['text']})" if number in titles else button["text"]
            panels.append(_Panel(heading, mercator(np.array(corners)[:, ::-1])))
    if len(panels) > 1:
        return panels
    opening = np.array(view["bounds"])[:, ::-1]
    return [_Panel("", mercator(opening if buttons else _widened(opening, drawn)))]


def _widened(corners: Floats, drawn: Sequence[Layer]) -> Floats:
    """A map opens on the bulk of the texts. A figure cannot be dragged, so it takes in the city's edges too."""
    extents = [layer.spec["extent"] for layer in drawn if "extent" in layer.spec]
    extents += [
        shapely.from_geojson(shape["geometry"]).bounds
        for layer in drawn
        if layer.spec["kind"] == "shapes" and "extent" not in layer.spec
        for shape in layer.spec["shapes"]
    ]
    points = np.vstack([corners, np.reshape(extents, (-1, 2))])
    return np.array([points.min(axis=0), points.max(axis=0)])


def _with_inset(
    panel: _Panel,
    drawn: Sequence[Layer],
    labels: dict[str, Any],
    typeface: Typeface,
    size: Floats | None,
    options: FigureOptions,
) -> tuple[list[_Panel], bool]:
    """Return the panels of one settlement, and whether the second is an inset of the first."""
    frame = Frame.around(panel.corners, _natural_size([panel], False) if size is None else size * (0.95, 0.75))
    corners, is_crowded = figure_labels.crowded_part(labels, frame, typeface, _subject(drawn, panel))
    if options.extent == MIDDLE:
        return [_Panel("", corners + np.ptp(corners, axis=0) * np.array([[-0.15], [0.15]]))], False
    has_room = size is None or size.max() > _INSET_SIDE
    if options.inset == "yes" or (options.inset == AUTOMATIC and is_crowded and has_room):
        heading = "The whole area" if options.extent == WHOLE else "The chosen area"
        return [_Panel(heading, panel.corners), _Panel("The outlined part, enlarged", corners)], True
    return [panel], False


def _subject(drawn: Sequence[Layer], panel: _Panel) -> Floats:
    """Return the middle of what is drawn on top, such as a term's densest band, or else of the panel."""
    shapes = [shape for layer in drawn if "extent" not in layer.spec for shape in layer.spec.get("shapes", ())]
    if not shapes:
        return np.asarray(panel.corners.mean(axis=0))
    largest = max(shapely.get_parts(shapely.from_geojson(shapes[-1]["geometry"])), key=shapely.area)
    return np.asarray(mercator(shapely.get_coordinates(largest.centroid))[0])


def _natural_size(panels: Sequence[_Panel], has_inset: bool) -> Floats:
    """Return the width and height that suit some panels together."""
    if has_inset:
        aspect = min(panels[0].aspect, 1.3)
        return np.array([_INSET_SIDE * (aspect + _INSET_ASPECT) + _GAP, _INSET_SIDE + _HEADING])
    if len(panels) == 1:
        return np.asarray(_MAP_SIDE * 0.9 * panels[0].aspect ** np.array([0.5, -0.5]))
    return np.array([900.0, 330.0 * math.ceil(len(panels) / 3) + 120])


def _boxes(panels: Sequence[_Panel], has_inset: bool, size: Floats) -> list[Floats]:
    """Return each panel's left, bottom, width and height, with room above it for any heading."""
    width, height = size
    if len(panels) == 1:
        return [np.array([0, 0, width, height])]
    if has_inset and width > height:
        aspect = min(panels[0].aspect, 1.3)
        first = (width - _GAP) * aspect / (aspect + _INSET_ASPECT)
        return [
            np.array([0, 0, first, height - _HEADING]),
            np.array([first + _GAP, 0, width - first - _GAP, height - _HEADING]),
        ]
    rows = int(np.clip(round(math.sqrt(len(panels) * height / width)), 1 + has_inset, len(panels)))
    columns = math.ceil(len(panels) / rows)
    across, down = (width + _GAP) / columns, height / math.ceil(len(panels) / columns)
    return [
        np.array([across * column, height - down * (row + 1), across - _GAP, down - _HEADING])
        for row, column in (divmod(number, columns) for number in range(len(panels)))
    ]


@dataclass(frozen=True, eq=False)
class _Legend:
    """A map's `key` in as many `columns` as fit, with each row's words wrapped to the figure."""

    key: _Key
    typeface: Typeface
    size: float
    columns: int

    @classmethod
    def of(cls, key: _Key, typeface: Typeface, size: float, width: float) -> _Legend:
        key = [(mark, "\n".join(typeface.wrap(words, size, width - 4 * size, bold=not mark))) for mark, words in key]
        widths = np.array([typeface.measure(words, size, bold=not mark)[0] + 4 * size for mark, words in key])
        fitting = (
            count
            for count in range(2, len(key) + 1)
            if sum(column.max() for column in np.array_split(widths, count)) <= width
        )
        # The fewest rows, and for those the fewest columns, so that the columns are even.
        return cls(key, typeface, size, min(fitting, key=lambda count: math.ceil(len(key) / count), default=1))

    @property
    def height(self) -> float:
        rows = np.array([words.count("\n") + 1.5 for _, words in self.key])
        return float(max(column.sum() for column in np.array_split(rows, self.columns))) * 1.05 * self.size + _GAP

    def draw(self, figure: Figure, top_left: tuple[float, float]) -> None:
        if not self.key:
            return
        marks = [
            Patch(**figure_panel.paint(mark.leaflet()))
            if isinstance(mark, Style)
            else Line2D([], [], marker="o" if mark else "", markersize=3, linestyle="", color=mark)
            for mark, _ in self.key
        ]
        spacing: dict[str, Any] = {"borderaxespad": 0, "borderpad": 0.2, "handlelength": 1.6, "columnspacing": 1.4}
        placing: dict[str, Any] = {"loc": "upper left", "bbox_to_anchor": top_left, "ncols": self.columns}
        legend = figure.legend(marks, ["-"] * len(marks), fontsize=self.size, frameon=False, **placing, **spacing)
        for text, (mark, words) in zip(legend.get_texts(), self.key, strict=True):
            text.set(text=words, **self.typeface.style(self.size, bold=not mark))
