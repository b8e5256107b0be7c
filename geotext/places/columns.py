"""The user's own columns, as numbers to set words against and as categories to hold constant."""

import numpy as np
import pandas as pd

from geotext.arrays import Floats, Ints
from geotext.corpus.area_files import parse_amounts
from geotext.corpus.column_names import normalise_header
from geotext.errors import InputError

MAX_CATEGORIES = 60
_BANDS = 5
_MIN_NUMERIC_SHARE = 0.9
_SAMPLE = 2_000
_LABEL_WORDS = frozenset({"id", "geoid", "objectid", "fid", "fips", "code", "zip", "zipcode", "postcode", "tract"})


def as_numbers(column: pd.Series) -> Floats | None:
    """Return a column's amounts, with NaN where it has none, or None if it is not a column of numbers."""
    if pd.api.types.is_numeric_dtype(column):
        return np.asarray(column, float)
    codes, values = pd.factorize(column.fillna("").str.strip())
    written = pd.Series(values, dtype="str")
    numbers = parse_amounts(written).to_numpy(float, na_value=np.nan)[codes]
    is_blank = written.str.lower().isin(["", "na", "n/a", "nan", "null", "none", "-", "–"]).to_numpy()[codes]
    is_number = np.isfinite(numbers)
    if not is_number.any() or is_number.sum() < _MIN_NUMERIC_SHARE * (~is_blank).sum():
        return None
    return np.where(is_number, numbers, np.nan)


def numbers_of(column: pd.Series, header: str) -> Floats:
    """Return a column's amounts, or raise InputError if it does not hold numbers."""
    numbers = as_numbers(column)
    if numbers is None:
        raise InputError(f"The column {header!r} does not hold numbers.")
    return numbers


def numeric_columns(table: pd.DataFrame) -> list[str]:
    """Return the columns that hold amounts which vary. Those headed as ids or codes are not offered."""
    sample, found = table.iloc[:: len(table) // _SAMPLE + 1], []
    for header in table:
        if header != "geometry" and _LABEL_WORDS.isdisjoint(normalise_header(header).split("_")):
            numbers = as_numbers(sample[header])
            if numbers is not None and pd.Series(numbers).nunique() > 1:
                found.append(header)
    return found


def as_categories(column: pd.Series, header: str) -> Ints:
    """Return a number for each row's value. A column of many different amounts is cut into fifths."""
    codes, values = pd.factorize(column.str.strip())
    if len(values) > 2 * _BANDS and (numbers := as_numbers(column)) is not None:
        edges = np.unique(np.nanquantile(numbers, np.arange(1, _BANDS) / _BANDS))
        return np.where(np.isnan(numbers), _BANDS, np.searchsorted(edges, numbers))
    if len(values) > MAX_CATEGORIES:
        raise InputError(
            f"The column {header!r} has {len(values):,} different values, too many to hold constant. "
            f"Choose one of numbers, or with {MAX_CATEGORIES} values at most."
        )
    return np.asarray(codes)
