"""Results as dicts of named DataFrames, the form in which they are cached and returned."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import shapely
from numpy.typing import NDArray

Tables = dict[str, pd.DataFrame]


def stack(results: Mapping[str, Tables], column: str) -> Tables:
    """Return several results concatenated table by table, with each row's key in a new first `column`."""
    names = dict.fromkeys(name for tables in results.values() for name in tables)
    return {
        name: pd.concat({key: tables.get(name) for key, tables in results.items()}, names=[column])
        .reset_index(column)
        .reset_index(drop=True)
        for name in names
    }


def shapes_to_wkb(table: pd.DataFrame, *shapes: str) -> pd.DataFrame:
    """Return the table with these geometry columns encoded as WKB, so that it can be written to Parquet."""
    return table.assign(**{column: shapely.to_wkb(table[column].to_numpy(object)) for column in shapes})


def shapes_from_wkb(table: pd.DataFrame, *shapes: str) -> pd.DataFrame:
    """Return the table with these WKB columns decoded to shapely geometries."""
    return table.assign(
        **{column: shapely.from_wkb(table[column].to_numpy(object, na_value=None)) for column in shapes}
    )


def arrow_file(data: bytes) -> pa.BufferReader:
    """Return a copy of some bytes as a file in Arrow's own memory, for `read_parquet`.

    That reader's threads may let go of their file late. If it is Python's and Python is exiting, the process hangs.
    """
    copy = pa.BufferOutputStream()
    copy.write(data)
    return pa.BufferReader(copy.getvalue())


def writable(column: pd.Series) -> NDArray[Any]:
    """Return a column's numbers as an array that the kernels take, copied only if its memory is read-only."""
    return np.require(np.asarray(column.array), requirements="W")


def array_tables(**arrays: NDArray[Any]) -> Tables:
    """Return a table of one column for each array, without copying it. A long one is kept in a form that is mapped."""
    return {name: pd.DataFrame({name: values}, copy=False) for name, values in arrays.items()}


def table_arrays(tables: Tables, *names: str) -> list[NDArray[Any]]:
    """Return the arrays that `array_tables` was given under these names."""
    return [writable(tables[name][name]) for name in names]
