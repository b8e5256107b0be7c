"""Reads a scikit-learn estimator's X and y as texts and positions, and says clearly what is wrong with them."""

import os
from collections.abc import Sequence
from typing import Any

import geopandas as gpd
import numpy as np
import pandas as pd
import shapely
from numpy.typing import ArrayLike

from geotext.arrays import Bools, Floats
from geotext.corpus import query_texts, reading
from geotext.corpus.column_names import NAMES, normalise_header
from geotext.corpus.inputs import HasCorpus
from geotext.corpus.model import Corpus
from geotext.corpus.options import Columns, ReadOptions, Source
from geotext.corpus.query_texts import QueryTexts
from geotext.errors import InputError


def carries_positions(data: Any) -> bool:
    """Return whether the data is of a kind that can have positions: a frame, a path, a list of those, or a corpus."""
    if isinstance(data, list | tuple):
        return len(data) > 0 and all(map(_is_frame_or_file, data))
    return isinstance(data, Source | Corpus | HasCorpus)


def text_columns(data: Any) -> list[str] | None:
    """Return the column names of a DataFrame whose columns all hold strings, and None for any other data."""
    if isinstance(data, pd.DataFrame) and all(_holds_strings(column) for _, column in data.items()):
        return [str(name) for name in data.columns]
    return None


def read_texts(data: Any, columns: Sequence[str] | None = None) -> QueryTexts:
    """Return the texts of a list, an array, a Series, a DataFrame, a file or a corpus.

    A DataFrame is read by `columns` if it has them all. Otherwise its text columns are guessed.
    """
    if isinstance(data, pd.DataFrame):
        has_columns = columns is not None and set(columns) <= set(map(str, data.columns))
        return query_texts.read(data, text=columns if has_columns else None)
    if isinstance(data, pd.Series):
        _check_strings(data)
        return query_texts.read(data)
    if isinstance(data, Source | Corpus | HasCorpus):
        return query_texts.read(data)
    values = np.asarray(data, dtype=object)
    if values.ndim not in (1, 2):
        raise InputError(f"X must be a list, an array, a Series or a DataFrame of texts, not {type(data).__name__}.")
    _check_strings(pd.Series(values.ravel()))
    if values.ndim == 1:
        return query_texts.read(values.tolist())
    fields = [f"text_{number + 1}" for number in range(values.shape[1])]
    return query_texts.read(pd.DataFrame(values, columns=fields, dtype="str"), text=fields)


def read_positions(y: Any, count: int) -> Floats:
    """Return `count` rows of latitude and longitude, from pairs, from named columns or from geometries."""
    if isinstance(y, gpd.array.GeometryArray):
        degrees = _geometry_in_degrees(gpd.GeoSeries(y))
    elif isinstance(y, gpd.GeoSeries | gpd.GeoDataFrame):
        degrees = _geometry_in_degrees(y.geometry)
    elif isinstance(y, pd.DataFrame) and not pd.api.types.is_integer_dtype(y.columns):
        degrees = _as_pairs(y[[_axis_column(y, "lat"), _axis_column(y, "lon")]])
    else:
        degrees = _as_pairs(y)
    if len(degrees) != count:
        raise InputError(f"X has {count:,} texts, but y has {len(degrees):,} positions.")
    latitude, longitude = degrees.T
    drop = "Drop those rows from X and y."
    _refuse(np.isnan(latitude) | np.isnan(longitude), "missing", drop)
    _refuse((latitude == 0) & (longitude == 0), "at 0, 0, which stands for no position", drop)
    off_globe = (np.abs(latitude) > 90) | (np.abs(longitude) > 180)
    _refuse(off_globe, "off the globe", "Give degrees with the latitude first, or a GeoSeries with its CRS.")
    return degrees


def build_corpus(texts: pd.DataFrame, degrees: Floats, authors: ArrayLike | None) -> Corpus:
    """Return the corpus of some texts (a column per field), their latitudes and longitudes, and any authors."""
    fields = tuple(f"text_{number + 1}" for number in range(texts.shape[1]))
    table = texts.set_axis(fields, axis=1).assign(latitude=degrees[:, 0], longitude=degrees[:, 1], author="")
    if authors is not None:
        values = np.asarray(authors, dtype=object)
        if values.shape != (len(texts),):
            raise InputError(f"X has {len(texts):,} texts, so authors must have one entry each, not {values.shape}.")
        table["author"] = pd.array(values, dtype="str")
    columns = Columns(text=fields, lat="latitude", lon="longitude", author="author", id="", time="", label="", group="")
    return reading.read([table], ReadOptions(columns=columns, swap=False))


def _is_frame_or_file(item: Any) -> bool:
    """Tell the name of a file from a text by whether the file exists."""
    if isinstance(item, str):
        return os.path.exists(os.path.expanduser(item))  # noqa: PTH110, PTH111 (pathlib raises on a long text)
    return isinstance(item, Source)


def _holds_strings(values: pd.Series) -> bool:
    return pd.api.types.infer_dtype(values.dropna().astype(object)) in ("string", "empty")


def _check_strings(values: pd.Series) -> None:
    if not _holds_strings(values):
        example = next(value for value in values.dropna() if not isinstance(value, str))
        raise InputError(f"X must hold texts, but it holds {example!r}.")


def _geometry_in_degrees(geometry: gpd.GeoSeries) -> Floats:
    """Return a point on each shape. Shapes with no CRS are taken to be in degrees already."""
    points = gpd.GeoSeries(shapely.point_on_surface(geometry.to_numpy()), crs=geometry.crs)
    if points.crs is not None:
        points = points.to_crs(4326)
    return np.column_stack([points.y, points.x])


def _axis_column(y: pd.DataFrame, axis: str) -> Any:
    for name in NAMES[axis]:
        for column in y.columns:
            if normalise_header(str(column)) == name:
                return column
    raise InputError(f"y needs columns named latitude and longitude. It has: {', '.join(map(str, y.columns))}.")


def _as_pairs(y: Any) -> Floats:
    try:
        pairs = y.to_numpy(float, na_value=np.nan) if isinstance(y, pd.DataFrame) else np.asarray(y, dtype=float)
    except TypeError, ValueError:
        raise InputError("y must hold numbers, a latitude and a longitude for each text, or be a GeoSeries.") from None
    if pairs.ndim != 2 or pairs.shape[1] != 2:
        raise InputError(f"y must have two columns, latitude and longitude, but its shape is {pairs.shape}.")
    return np.asarray(pairs)


def _refuse(wrong: Bools, problem: str, advice: str) -> None:
    if wrong.any():
        raise InputError(f"{wrong.sum():,} of y's positions are {problem}, first in row {wrong.argmax()}. {advice}")
