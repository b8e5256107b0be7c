"""Reads the positions that are to be given names. Every row gets an answer, so none is set aside."""

from collections.abc import Sequence

import geopandas as gpd
import numpy as np
import numpy.typing as npt
import pandas as pd

from geotext.arrays import Floats
from geotext.corpus import columns, positions, reading
from geotext.corpus.column_names import NAMES, normalise_header
from geotext.corpus.inputs import CorpusLike, HasCorpus, as_corpus
from geotext.corpus.model import Corpus
from geotext.corpus.options import Columns, ReadOptions, Source
from geotext.errors import AmbiguousInputError, InputError

type PositionsLike = CorpusLike | gpd.GeoSeries | npt.ArrayLike
_ONLY_POSITIONS = Columns(text=(), id="", time="", author="", label="", group="")
_EXPECTED = "a GeoDataFrame, a DataFrame, an (n, 2) array of latitude and longitude, a path or a corpus"
# The reader's own advice names command flags, which are no use here.
_ADVICE = {"crs": "Give a GeoDataFrame that has its CRS set.", "swap": "Latitude comes first, and then longitude."}


def read_positions(data: PositionsLike) -> Floats:
    """Return a row of latitude and longitude for each row of the data, in order. They are NaN where it has none.

    A shape that is not a point stands for a point on its surface.

    Examples
    --------
    >>> read_positions(pd.DataFrame({"Lng": [-77.0, None], "Lat": [38.9, None]})).tolist()
    [[38.9, -77.0], [nan, nan]]
    """
    if isinstance(data, gpd.GeoSeries | gpd.GeoDataFrame):
        degrees = _read_table("the table", gpd.GeoDataFrame(geometry=data.geometry.array), Columns())
    elif isinstance(data, pd.DataFrame):
        degrees = _read_frame(data)
    elif isinstance(data, Corpus | HasCorpus):
        corpus = as_corpus(data)
        if not corpus.has("latitude"):
            raise InputError("The corpus has no positions. Read it with their columns.")
        degrees = corpus.documents[["latitude", "longitude"]].to_numpy(float)
    elif isinstance(data, Source):
        degrees = _read_sources([data])
    elif isinstance(data, Sequence) and len(data) and all(isinstance(item, Source) for item in data):
        degrees = _read_sources(data)
    else:
        degrees = _read_array(data)
    # As in a corpus, 0, 0 stands for no position.
    usable = (np.abs(degrees) <= [90, 180]).all(axis=1) & degrees.any(axis=1)
    return np.where(np.expand_dims(usable, 1), degrees, np.nan)


def _read_frame(frame: pd.DataFrame) -> Floats:
    """Take plainly named columns of numbers directly, which spares turning a large frame into text."""
    if len(frame) == 0:
        return np.empty((0, 2))
    numbers = frame.select_dtypes("number")
    by_header = {normalise_header(str(header)): column for header, column in numbers.items()}
    latitude = [by_header[header] for header in NAMES["lat"][:2] if header in by_header]
    longitude = [by_header[header] for header in NAMES["lon"][:3] if header in by_header]
    if not latitude or not longitude:
        return _read_sources([frame])
    axes = [axis.to_numpy(float, na_value=np.nan) for axis in (latitude[0], longitude[0])]
    return _read_array(np.column_stack(axes))


def _read_array(data: object) -> Floats:
    try:
        array = np.asarray(data, float)
    except TypeError, ValueError:
        raise InputError(f"Expected {_EXPECTED}, not this {type(data).__name__}.") from None
    if array.shape == (0,):
        return np.empty((0, 2))
    if array.ndim != 2 or array.shape[1] != 2:
        raise InputError(f"Expected {_EXPECTED}, not an array of shape {array.shape}.")
    table = pd.DataFrame(array, columns=["lat", "lon"]).astype(object).fillna("")
    return _read_table("the table", table, Columns(lat="lat", lon="lon"))


def _read_sources(sources: Sequence[Source]) -> Floats:
    parts = []
    for name, table in reading.parse(sources, ReadOptions(columns=_ONLY_POSITIONS)):
        parts.append(_read_table(name, table, columns.resolve(name, table, _ONLY_POSITIONS)))
    return np.concatenate(parts)


def _read_table(name: str, table: pd.DataFrame, roles: Columns) -> Floats:
    if len(table) == 0:
        return np.empty((0, 2))
    try:
        axes = positions.read(name, table, roles, ReadOptions())
    except AmbiguousInputError as error:
        raise InputError(f"{error.question} {_ADVICE[error.option]}") from None
    if axes is None:
        raise InputError(
            f"No positions were found in {name}. It needs a geometry, or columns named latitude and longitude. "
            f"It has: {', '.join(table.columns)}."
        )
    return np.column_stack(axes)
