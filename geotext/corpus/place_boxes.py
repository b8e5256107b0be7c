"""The bounding boxes of the places that posts are tagged with, which stand in for a position if they are small."""

import re
from dataclasses import dataclass

import numpy as np
import pandas as pd

from geotext.arrays import Bools, Floats
from geotext.corpus.column_names import normalise_header

MAX_DIAGONAL_KM = 2
_KM_PER_DEGREE = 111.2
_HEADER = re.compile(r"(place|geo)_(\w+_)?(bbox|bounding_box)(_coordinates)?|bbox_coords")
_NUMBER = re.compile(r"-?\d+(?:\.\d+)?")


@dataclass(frozen=True, eq=False)
class PlaceBoxes:
    """By row: the middle of its place, which is NaN unless that is small, and whether the place `is_large`."""

    latitude: Floats
    longitude: Floats
    is_large: Bools


def is_box(header: str) -> bool:
    """Return whether a header is that of the bounding box of a post's place."""
    return bool(_HEADER.fullmatch(normalise_header(header)))


def read(table: pd.DataFrame) -> PlaceBoxes | None:
    """Return the places of a table's rows, or None if it has none."""
    for header in filter(is_box, table.select_dtypes("str")):
        codes, cells = pd.factorize(table[header])
        by_axis = normalise_header(header) == "bbox_coords"
        west, south, east, north = np.array([_bounds(cell, by_axis=by_axis) for cell in cells])[codes].T
        latitude, longitude = (south + north) / 2, (west + east) / 2
        diagonal_km = _KM_PER_DEGREE * np.hypot(north - south, (east - west) * np.cos(np.radians(latitude)))
        if np.isfinite(diagonal_km).any():
            is_large = diagonal_km > MAX_DIAGONAL_KM
            return PlaceBoxes(np.where(is_large, np.nan, latitude), np.where(is_large, np.nan, longitude), is_large)
    return None


def _bounds(cell: str, *, by_axis: bool) -> Floats:
    """Return the west, south, east and north of some corners. rtweet writes all their longitudes first, `by_axis`."""
    numbers = np.array(_NUMBER.findall(cell[:1000]), float)
    if len(numbers) < 4 or len(numbers) % 2:
        return np.full(4, np.nan)
    corners = numbers.reshape(2, -1).T if by_axis else numbers.reshape(-1, 2)
    return np.append(corners.min(axis=0), corners.max(axis=0))
