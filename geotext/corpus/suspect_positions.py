"""Finds far-off and default positions. Their documents stay in the corpus, but off the maps."""

import numpy as np
import pandas as pd

from geotext import earth, paging
from geotext.arrays import Bools, Floats
from geotext.corpus.column_names import normalise_header
from geotext.corpus.position_clusters import label_settlements, position_keys

_MAX_FAR_SHARE = 0.05
_MIRROR_REACH_M = 10_000
_MIN_AUTHORS_AT_DEFAULT = 100


def doubts(documents: pd.DataFrame, attributes: pd.DataFrame, *, joined: bool) -> pd.Series:
    """Return "far", "shared" or "" for each document. `joined` says that the positions came from a file of places."""
    is_placed, codes = documents["latitude"].notna().to_numpy(), np.zeros(len(documents), np.int8)
    if not is_placed.all():
        documents, attributes = paging.take(documents, is_placed), paging.take(attributes, is_placed)
    if len(documents):
        is_far = _is_far(documents)
        codes[is_placed] = is_far if joined else np.where(_is_at_default_position(documents, attributes), 2, is_far)
    return pd.Series(pd.array(["", "far", "shared"], "str").take(codes))


def _is_far(documents: pd.DataFrame) -> Bools:
    """Return a mask of the documents that are far from their own settlement, or in a mirror image of the largest."""
    latitude, longitude = documents["latitude"].to_numpy(), documents["longitude"].to_numpy()
    labels = label_settlements(latitude, longitude)
    if not labels.any():
        return _is_outlier(latitude, longitude)
    largest = earth.centre(latitude[labels == 0], longitude[labels == 0])
    far = np.zeros(len(labels), bool)
    for number in range(labels.max() + 1):
        own = labels == number
        if own.mean() <= _MAX_FAR_SHARE and _is_mirrored(earth.centre(latitude[own], longitude[own]), largest):
            far[own] = True
        else:
            far[own] = _is_outlier(latitude[own], longitude[own])
    return far


def _is_mirrored(centre: tuple[float, float], original: tuple[float, float]) -> bool:
    """Return whether one centre is another with a sign lost, or with its latitude and longitude swapped."""
    north, east = centre
    latitude, longitude = np.array([(north, -east), (-north, east), (-north, -east), (east, north)]).T
    return bool(earth.great_circle_m(latitude, longitude, original).min() < _MIRROR_REACH_M)


def _is_outlier(latitude: Floats, longitude: Floats) -> Bools:
    """Return a mask of the few positions that are many times further from the centre than nine in ten are."""
    distance_m = earth.great_circle_m(latitude, longitude, earth.centre(latitude, longitude))
    reach_m = np.quantile(distance_m, 0.9, method="lower")
    far: Bools = distance_m > max(8 * reach_m, reach_m + 30_000)
    most = _MAX_FAR_SHARE * len(far)
    if len(far) >= 20:
        most = max(most, 3)
    if reach_m > 0 and far.sum() <= most:
        return far
    return np.zeros(len(far), bool)


def _is_at_default_position(documents: pd.DataFrame, attributes: pd.DataFrame) -> Bools:
    """Return a mask of the documents at a geocoder's default position.

    That is an exact position with far more authors than the corpus's others have, and which is not one place's.
    """
    keys = position_keys(documents["latitude"].to_numpy(), documents["longitude"].to_numpy())
    shared, in_order = np.zeros(len(keys), bool), np.sort(keys)
    if not (in_order[_MIN_AUTHORS_AT_DEFAULT - 1 :] == in_order[: 1 - _MIN_AUTHORS_AT_DEFAULT]).any():
        return shared
    position = pd.factorize(keys)[0]
    # A hotel's hundred rooms have one author, who counts once.
    pairs = pd.Series(position << 32 | pd.factorize(documents["author"])[0])
    sizes = np.bincount(position[~(pairs.duplicated().to_numpy() & (documents["author"] != "").to_numpy())])
    if len(sizes) < 20:
        return shared
    usual = np.quantile(sizes, 0.95, method="lower")
    id_columns = [
        column
        for _, column in attributes.items()
        if {"id", "listing", "place", "venue"} & set(normalise_header(column.name).split("_"))
    ]
    for crowded in np.flatnonzero(sizes >= max(_MIN_AUTHORS_AT_DEFAULT, 30 * usual)):
        here = position == crowded
        if not any(_identifies_one_place(key, here) for key in id_columns):
            shared |= here
    return shared


def _identifies_one_place(key: pd.Series, here: Bools) -> bool:
    """Return whether a column of ids has one value for exactly the marked rows, among many others."""
    value = key[here].iloc[0]
    return bool(value) and bool(((key == value).to_numpy() == here).all()) and key.nunique() >= 10
