"""Decides where a figure's labels go, and which part of a map is too crowded for its names."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from geotext.arrays import Floats
from geotext.views.figure_type import Typeface

# Where a label may go, in its own widths and heights: from the middle of an area, as in map.js, and from a dot.
_SHIFTS = np.array([(x, y) for x in (0, 0.3, -0.3, 0.5, -0.5) for y in (0, 0.35, -0.35, 0.7, -0.7)])
_BESIDE = np.array([(0.5, 0), (-0.5, 0), (0, 0.5), (0, -0.5)])
_POINTS_PER_PIXEL = 0.6
_PADDING, _DOT = 2.5, 4.0
_WINDOW = 0.3  # of the map's longer side
_LEADING_NAMES = 80
_MIN_LEFT_OUT = 5


@dataclass(frozen=True, eq=False)
class Frame:
    """A panel: its `low` and `high` corners on the Mercator plane, and its `size` in points."""

    low: Floats
    high: Floats
    size: Floats

    @classmethod
    def around(cls, corners: Floats, size: Floats) -> Frame:
        """Return the frame of a panel that holds two corners, with a little room around them."""
        low, high = corners
        half = size * (np.maximum(high - low, 1e-4) / size).max() * 0.52
        return cls((low + high) / 2 - half, (low + high) / 2 + half, size)

    def to_points(self, xy: Floats) -> Floats:
        """Return positions on the plane as points from the panel's corner."""
        return np.asarray((xy - self.low) / (self.high - self.low) * self.size)

    def holds(self, xy: Floats) -> bool:
        """Return whether a position is in the panel."""
        return bool(((self.low <= xy) & (xy <= self.high)).all())


@dataclass(frozen=True, eq=False)
class PlacedLabel:
    """A label's `spec`, its position `xy` on the plane, its `size` of type, and its text's `middle` in points."""

    spec: dict[str, Any]
    xy: Floats
    size: float
    middle: Floats


def mercator(degrees: Floats) -> Floats:
    """Return longitudes and latitudes on the Mercator plane, whose unit is a degree of longitude."""
    north = np.degrees(np.arctanh(np.sin(np.radians(np.clip(degrees[:, 1], -85, 85), dtype=float))))
    return np.column_stack([degrees[:, 0], north])


def place(
    layer: dict[str, Any], frame: Frame, typeface: Typeface, reserved: Sequence[Floats] = ()
) -> list[PlacedLabel]:
    """Return the labels of a layer that fit, each where it first does: whole within the frame, and clear of others.

    `reserved` boxes, as left, bottom, right and top in points, are kept free.
    """
    taken, placed, landmarks = np.reshape(reserved, (-1, 4)), list[PlacedLabel](), 0
    for spec, xy in zip(layer["labels"], _positions(layer), strict=True):
        if not frame.holds(xy) or not typeface.can_write(spec["text"]):
            continue
        landmarks += spec["role"] == "landmark"
        if spec["role"] == "landmark" and landmarks > layer["landmarks"]:
            continue
        if "beside" in spec and all(label.spec["text"] != spec["beside"] for label in placed):
            continue
        at, size = frame.to_points(xy), _POINTS_PER_PIXEL * spec["size"]
        extent = typeface.measure(spec["text"], size, bold=spec["role"] == "major") + _PADDING
        has_dot = spec["role"] in ("point", "landmark")
        middles = at + (_BESIDE * (extent + _DOT) if has_dot else _SHIFTS * extent)
        boxes = np.hstack([middles - extent / 2, middles + extent / 2])
        dots = np.reshape([[*(at - _DOT / 2), *(at + _DOT / 2)]] * has_dot, (-1, 4))
        fits = (boxes[:, :2] >= 0).all(axis=1) & (boxes[:, 2:] <= frame.size).all(axis=1) & ~_overlap(boxes, taken)
        if fits.any() and not _overlap(dots, taken).any():
            taken = np.vstack([taken, boxes[fits.argmax()], dots])
            placed.append(PlacedLabel(spec, xy, size, middles[fits.argmax()]))
    return placed


def crowded_part(layer: dict[str, Any], frame: Frame, typeface: Typeface, otherwise: Floats) -> tuple[Floats, bool]:
    """Return the corners of the part of a map with the most names that find no room, and whether they are many.

    A map with no names, or only optional ones, gives the part around the position `otherwise`.
    """
    shown = {id(label.spec) for label in place(layer, frame, typeface)}
    names = [
        (xy, id(spec) not in shown)
        for spec, xy in zip(layer["labels"], _positions(layer), strict=True)
        if spec["role"] != "landmark" and "beside" not in spec and frame.holds(xy)
    ][:_LEADING_NAMES]
    half = _WINDOW * (frame.high - frame.low).max() / 2
    if not names or layer.get("optional"):
        return otherwise + np.array([[-half], [half]]), False
    xy, is_left_out = (np.array(column) for column in zip(*names, strict=True))
    is_near = (np.abs(xy[:, None] - xy) <= half).all(axis=2)
    inside = is_near[np.argmax(is_near @ (is_left_out + 0.1))]
    core = xy[inside & is_left_out] if (inside & is_left_out).sum() >= _MIN_LEFT_OUT else xy[inside]
    low, high = np.quantile(core, [0.1, 0.9], axis=0)
    half = np.clip(0.65 * (high - low).max(), half / 4, half)
    return (low + high) / 2 + np.array([[-half], [half]]), (inside & is_left_out).sum() >= _MIN_LEFT_OUT


def _positions(layer: dict[str, Any]) -> Floats:
    return mercator(np.reshape([label["at"][::-1] for label in layer["labels"]], (-1, 2)))


def _overlap(boxes: Floats, others: Floats) -> np.ndarray:
    return np.asarray(
        ((boxes[:, None, :2] < others[:, 2:]) & (boxes[:, None, 2:] > others[:, :2])).all(axis=2).any(axis=1)
    )
