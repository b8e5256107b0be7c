"""Finds far-off and default positions. Their documents stay in the corpus, but off the maps."""

import numpy as np
import pandas as pd

from geotext import earth
from geotext.arrays import Bools
from geotext.corpus.column_names import normalise_header

_MAX_FAR_SHARE = 0.05
_MIN_AUTHORS_AT_DEFAULT = 100


def doubts(documents: pd.DataFrame, attributes: pd.DataFrame, *, joined: bool) -> pd.Series:
    """Return "far", "shared" or "" for each document. `joined` says that the positions came from a file of places."""
    doubt = pd.Series("", index=documents.index, dtype="str")
    placed = documents[documents["latitude"].notna()]
    if len(placed):
        doubt[placed.index[_is_far(placed)]] = "far"
        if not joined:
            doubt[placed.index[_is_at_default_position(placed, attributes.loc[placed.index])]] = "shared"
    return doubt


def _is_far(documents: pd.DataFrame) -> Bools:
    """Return a mask of the few documents that are many times further from the centre than nine in ten are."""
    latitude, longitude = documents["latitude"].to_numpy(), documents["longitude"].to_numpy()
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
    position = documents.groupby(["latitude", "longitude"], sort=False).ngroup().to_numpy()
    # A hotel's hundred rooms have one author, who counts once.
    repeated = documents.duplicated(["latitude", "longitude", "author"]) & (documents["author"] != "")
    sizes = np.bincount(position[~repeated])
    shared = np.zeros(len(position), bool)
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
