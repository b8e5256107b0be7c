"""Context layers: the user's own water, parks and streets, which are drawn under every map."""

import geopandas as gpd
import numpy as np
import pandas as pd
import shapely

from geotext import earth
from geotext.arrays import Floats
from geotext.corpus import area_files, tables
from geotext.corpus.column_names import normalise_header
from geotext.corpus.options import Source
from geotext.errors import InputError

OTHER = "other"
# The words that tell each kind, in a file's name or in its tags. The first kind that fits is taken.
_WORDS = {
    "street": "highways?|roads?|streets?|centerlines?|motorway|primary|secondary|tertiary|strassen?|rues|calles|wegen",
    "railway": "rail(?:ways?|roads?)?|subway|metro|trams?|tracks",
    "water": "water(?:ways?|body|bodies)?|hydro(?:graphy)?|rivers?|riverbank|lakes?|canals?|streams?|sea|ocean|bay|"
    "reservoir|coastline|eau|agua|wasser|gewasser",
    "park": "parks?|parcs?|parques?|green(?:space)?s?|gardens?|forests?|woods?|grass|cemetery|nature_reserve",
}
_TAG_VALUES = ("natural", "leisure", "landuse", "fclass", "class", "type", "kind", "category", "layer")
_TAG_KEYS = ("highway", "railway", "waterway", "water")
_MIN_MARGIN_DEGREES = 0.05


def read_layer(source: Source, title: str) -> gpd.GeoDataFrame:
    """Return a file's lines and polygons, each with its `kind`: water, park, street, railway or other."""
    features = area_files.read_features(source)
    features = features[shapely.get_dimensions(features.geometry.to_numpy()) > 0]
    if features.empty:
        raise InputError(f"{tables.source_name(source)} holds no lines or polygons to draw as context.")
    return gpd.GeoDataFrame({"kind": _kinds(title, features)}, geometry=features.geometry)


def around(layer: gpd.GeoDataFrame, latitude: Floats, longitude: Floats) -> gpd.GeoDataFrame:
    """Return what lies of a layer in a box well beyond some positions. Its edges are rounded, and so locate none."""
    if not len(latitude):
        return layer
    degrees = np.column_stack([earth.wrap(longitude, earth.centre(latitude, longitude)[1]), latitude])
    margin = max(float(np.ptp(degrees, axis=0).max()) / 2, _MIN_MARGIN_DEGREES)
    west, south = np.floor(10 * (degrees.min(axis=0) - margin)) / 10
    east, north = np.ceil(10 * (degrees.max(axis=0) + margin)) / 10
    boxes = [shapely.box(west + turn, south, east + turn, north) for turn in (-360, 0, 360)]
    return layer.clip(shapely.union_all(boxes), sort=True).reset_index(drop=True)


def _kinds(title: str, features: gpd.GeoDataFrame) -> pd.Series:
    """Return each feature's kind: from tags such as OpenStreetMap's if it has any, or else from the layer's title."""
    tags = pd.Series("", features.index, dtype="str")
    for column, values in features.select_dtypes("str").items():
        header = normalise_header(column)
        if header in _TAG_KEYS:
            tags += np.where(values != "", f"_{header}", "")
        elif header in _TAG_VALUES:
            tags += "_" + values.str.lower().str.replace(" ", "_")
    clues = (tags, pd.Series(normalise_header(title), features.index, dtype="str"))
    fits = [clue.str.contains(f"(?:^|_)(?:{words})(?:_|$)") for clue in clues for words in _WORDS.values()]
    return pd.Series(np.select(fits, list(_WORDS) * len(clues), OTHER), features.index, dtype="str")
