"""Reads the positions that are to be given names. Every row gets an answer, so none is set aside."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import geopandas as gpd
import numpy as np
import numpy.typing as npt
import pandas as pd

from geotext.arrays import Floats
from geotext.corpus import columns, positions, reading, tables
from geotext.corpus.batched import stack
from geotext.corpus.column_names import NAMES, normalise_header
from geotext.corpus.inputs import CorpusLike, HasCorpus, as_corpus
from geotext.corpus.model import Corpus
from geotext.corpus.options import Columns, ReadOptions, Source
from geotext.corpus.query_texts import from_corpus, refuse_ragged_rows, renamed_apart, with_wkt
from geotext.errors import AmbiguousInputError, InputError

type PositionsLike = CorpusLike | gpd.GeoSeries | npt.ArrayLike
_ONLY_POSITIONS = Columns(text=(), id="", time="", author="", label="", group="")
_GUESSING = ReadOptions(columns=_ONLY_POSITIONS)
_EXPECTED = "a GeoDataFrame, a DataFrame, an (n, 2) array of latitude and longitude, a path or a corpus"
# The reader's own advice names command flags, which are no use here.
_ADVICE = {
    "crs": "Give their CRS, or a layer or GeoDataFrame that has its CRS set.",
    "swap": "Latitude comes first, and then longitude.",
}


@dataclass(frozen=True, eq=False)
class QueryPoints:
    """The user's `rows` as they were given, and the latitude and longitude of each (`degrees`), or NaN."""

    rows: pd.DataFrame
    degrees: Floats

    def with_answers(self, answers: pd.DataFrame) -> pd.DataFrame:
        """Return the rows with the answers after them. A column of the user's with an answer's name gains " (file)"."""
        return renamed_apart(self.rows, answers).assign(**{name: own.array for name, own in answers.items()})

    def for_file(self, answers: pd.DataFrame, suffix: str) -> pd.DataFrame:
        """Return `with_answers` in a form that keeps each row's position in a file of some format."""
        table = self.with_answers(answers)
        if isinstance(table, gpd.GeoDataFrame):
            return with_wkt(table) if suffix == ".csv" else table
        if suffix in (".csv", ".parquet"):
            return table
        points = gpd.GeoSeries.from_xy(self.degrees[:, 1], self.degrees[:, 0], index=table.index, crs=4326)
        table = table.rename(columns={"geometry": "geometry (file)"})
        return gpd.GeoDataFrame(table, geometry=points.where(~np.isnan(self.degrees[:, 0])))


def read_points(
    data: PositionsLike, *, lat: str | None = None, lon: str | None = None, crs: str | int | None = None
) -> QueryPoints:
    """Return the rows of a file, a frame, a corpus or an array, with their positions.

    The columns `lat` and `lon` are guessed unless they are given, and `crs` is needed if they are not in degrees.
    """
    options = ReadOptions(columns=replace(_ONLY_POSITIONS, lat=lat, lon=lon), crs=crs)
    if isinstance(data, pd.DataFrame):
        is_guessed = options == _GUESSING
        return QueryPoints(data, read_positions(data) if is_guessed else _usable(_read_sources([data], options)[1]))
    if isinstance(data, Source):
        rows, degrees = _read_sources([data], options)
        typed = None if isinstance(data, str | Path) and Path(data).is_dir() else tables.read_typed(data, options)
        if typed is not None and len(typed) == len(rows):
            plain = [
                column for column in typed if column in rows.select_dtypes("str") and typed[column].dtype != object
            ]
            rows = rows.assign(**{column: typed[column].array for column in plain})
        return QueryPoints(rows, _usable(degrees))
    degrees = read_positions(data)
    if isinstance(data, gpd.GeoSeries):
        return QueryPoints(data.to_frame("geometry"), degrees)
    if isinstance(data, Corpus | HasCorpus):
        return QueryPoints(from_corpus(as_corpus(data)).rows, degrees)
    return QueryPoints(pd.DataFrame(degrees, columns=["latitude", "longitude"]), degrees)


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
        degrees = _read_sources([data])[1]
    elif isinstance(data, Sequence) and len(data) and all(isinstance(item, Source) for item in data):
        degrees = _read_sources(data)[1]
    else:
        degrees = _read_array(data)
    return _usable(degrees)


def _usable(degrees: Floats) -> Floats:
    """Return the positions, with NaN for any that is impossible. As in a corpus, 0, 0 stands for none."""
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
        return _read_sources([frame])[1]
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


def _read_sources(sources: Sequence[Source], options: ReadOptions = _GUESSING) -> tuple[pd.DataFrame, Floats]:
    """Return the rows of some files, and their positions."""
    parts, degrees = [], []
    for name, batched in reading.parse(sources, options):
        table = batched.select(batched.sample).set_axis(batched.row_numbers)
        refuse_ragged_rows(name, table)
        parts.append(table)
        try:
            roles = columns.resolve(name, batched.sample, options.columns)
        except InputError as error:
            problem = str(error).partition(". Name ")[0]
            raise InputError(f"{problem}. Head its columns latitude and longitude.") from None
        degrees.append(_read_table(name, table, roles, options))
    return stack(parts), np.concatenate(degrees)


def _read_table(name: str, table: pd.DataFrame, roles: Columns, options: ReadOptions = _GUESSING) -> Floats:
    if len(table) == 0:
        return np.empty((0, 2))
    try:
        axes = positions.read(name, table, roles, options)
    except AmbiguousInputError as error:
        raise InputError(f"{error.question} {_ADVICE[error.option]}") from None
    if axes is None:
        raise InputError(
            f"No positions were found in {name}. It needs a geometry, or columns named latitude and longitude. "
            f"It has: {', '.join(table.columns)}."
        )
    return np.column_stack(axes)
