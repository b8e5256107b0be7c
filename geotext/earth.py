"""Positions on the globe, with no seam at the antimeridian."""

import numpy as np
from pyproj import CRS

from geotext.arrays import Floats

RADIUS_M = 6_371_008.8


def wrap(longitude: Floats, around: float = 0.0) -> Floats:
    """The same meridians, written within 180 degrees of `around`."""
    wrapped: Floats = longitude - 360 * np.round((longitude - around) / 360)
    return wrapped


def centre(latitude: Floats, longitude: Floats) -> tuple[float, float]:
    """The median position, which a few far-off points do not move."""
    angle = np.radians(longitude)
    mean = float(np.degrees(np.arctan2(np.sin(angle).sum(), np.cos(angle).sum())))
    return float(np.median(latitude)), float(np.median(wrap(np.asarray(np.median(wrap(longitude, mean))))))


def great_circle_m(latitude: Floats, longitude: Floats, to: tuple[float, float]) -> Floats:
    a, b = np.radians(latitude), np.radians(to[0])
    half = np.sin((a - b) / 2) ** 2 + np.cos(a) * np.cos(b) * np.sin(np.radians(longitude - to[1]) / 2) ** 2
    distance: Floats = 2 * RADIUS_M * np.arcsin(np.sqrt(np.clip(half, 0, 1)))
    return distance


def local_crs(latitude: float, longitude: float) -> CRS:
    """A plane in true metres around a point: lengths are within 0.03% for 250 km around."""
    return CRS(f"+proj=aeqd +lat_0={latitude} +lon_0={longitude} +datum=WGS84 +units=m")
