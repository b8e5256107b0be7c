"""Finds positions that are valid but not to be believed. Their documents stay in the corpus, and off the maps."""

import numpy as np
import pandas as pd

from geotext import earth
from geotext.arrays import Bools
from geotext.corpus.column_names import plain

_FEW = 0.05
_CROWD = 100


def doubts(documents: pd.DataFrame, attributes: pd.DataFrame, *, joined: bool) -> pd.Series:
    """A key of `model.DOUBTS` for each document, or "". `joined` says that the positions are those of places."""
    doubt = pd.Series("", index=documents.index, dtype="str")
    placed = documents[documents["latitude"].notna()]
    if len(placed):
        doubt[placed.index[_far(placed)]] = "far"
        if not joined:
            doubt[placed.index[_shared(placed, attributes.loc[placed.index])]] = "shared"
    return doubt


def _far(documents: pd.DataFrame) -> Bools:
    """A few documents, many times further from the centre than nine in ten of the places."""
    latitude, longitude = documents["latitude"].to_numpy(), documents["longitude"].to_numpy()
    distance_m = earth.great_circle_m(latitude, longitude, earth.centre(latitude, longitude))
    reach_m = np.quantile(distance_m, 0.9, method="lower")
    far: Bools = distance_m > max(8 * reach_m, reach_m + 30_000)
    return far if far.sum() <= max(_FEW * len(far), 3 if len(far) >= 20 else 0) and reach_m > 0 else far & False


def _shared(documents: pd.DataFrame, attributes: pd.DataFrame) -> Bools:
    """A crowd of people on one exact position, far larger than on the corpus's others, that is not one place's."""
    position = documents.groupby(["latitude", "longitude"], sort=False).ngroup().to_numpy()
    # A hotel's hundred rooms are one author's, and already count as one voice.
    repeated = documents.duplicated(["latitude", "longitude", "author"]) & (documents["author"] != "")
    sizes = np.bincount(position[~repeated])
    shared = np.zeros(len(position), bool)
    if len(sizes) < 20:
        return shared
    usual = np.quantile(sizes, 0.95, method="lower")
    keys = [
        column
        for _, column in attributes.items()
        if {"id", "listing", "place", "venue"} & set(plain(column.name).split("_"))
    ]
    for crowded in np.flatnonzero(sizes >= max(_CROWD, 30 * usual)):
        here = position == crowded
        if not any(_names_one_place(key, here) for key in keys):
            shared |= here
    return shared


def _names_one_place(key: pd.Series, here: Bools) -> bool:
    value = key[here].iloc[0]
    return bool(value) and bool(((key == value).to_numpy() == here).all()) and key.nunique() >= 10
