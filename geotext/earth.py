"""Positions on the globe, with no seam at the antimeridian."""

from functools import partial

import numpy as np
from pyproj import CRS

from geotext import paging
from geotext.arrays import Floats

RADIUS_M = 6_371_008.8


def wrap(longitude: Floats, around: float = 0.0) -> Floats:
    """Return the longitudes shifted by whole turns to lie within 180 degrees of `around`."""
    wrapped: Floats = longitude - 360 * np.round((longitude - around) / 360)
    return wrapped


def centre(latitude: Floats, longitude: Floats) -> tuple[float, float]:
    """Return the median latitude and longitude, which a few far-off points do not move."""
    sine = paging.by_batch(lambda degrees: np.sin(np.radians(degrees)), longitude).sum()
    cosine = paging.by_batch(lambda degrees: np.cos(np.radians(degrees)), longitude).sum()
    # Unwrapped around their circular mean, longitudes either side of the antimeridian are neighbours.
    unwrapped = paging.by_batch(partial(wrap, around=float(np.degrees(np.arctan2(sine, cosine)))), longitude)
    median_longitude = np.asarray(np.median(unwrapped, overwrite_input=True))
    return float(np.median(latitude)), float(np.median(wrap(median_longitude)))


def great_circle_m(latitude: Floats, longitude: Floats, to: tuple[float, float]) -> Floats:
    """Return the haversine distance from each position to `to`, a latitude and longitude."""
    return paging.by_batch(_haversine_m, *np.broadcast_arrays(latitude, longitude, *to))


def _haversine_m(latitude: Floats, longitude: Floats, to_latitude: Floats, to_longitude: Floats) -> Floats:
    a, b, east = np.radians(latitude), np.radians(to_latitude), np.radians(longitude - to_longitude)
    haversine = np.sin((a - b) / 2) ** 2 + np.cos(a) * np.cos(b) * np.sin(east / 2) ** 2
    distance: Floats = 2 * RADIUS_M * np.arcsin(np.sqrt(np.clip(haversine, 0, 1)))
    return distance


def local_crs(latitude: float, longitude: float) -> CRS:
    """Return an azimuthal equidistant CRS in metres around a point. Lengths are within 0.03% for 250 km around."""
    return CRS(f"+proj=aeqd +lat_0={latitude} +lon_0={longitude} +datum=WGS84 +units=m")
