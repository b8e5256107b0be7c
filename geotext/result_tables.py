"""A result as its tables, by name: the form in which it is kept and handed over."""

from collections.abc import Mapping

import pandas as pd
import shapely

Tables = dict[str, pd.DataFrame]


def stack(results: Mapping[str, Tables], column: str) -> Tables:
    """Several results as one. A first `column` says which each row is from."""
    names = dict.fromkeys(name for tables in results.values() for name in tables)
    return {
        name: pd.concat({key: tables.get(name) for key, tables in results.items()}, names=[column])
        .reset_index(column)
        .reset_index(drop=True)
        for name in names
    }


def shapes_to_wkb(table: pd.DataFrame, *shapes: str) -> pd.DataFrame:
    """With these columns of shapes as WKB, which can be kept."""
    return table.assign(**{column: shapely.to_wkb(table[column].to_numpy(object)) for column in shapes})


def shapes_from_wkb(table: pd.DataFrame, *shapes: str) -> pd.DataFrame:
    return table.assign(
        **{column: shapely.from_wkb(table[column].to_numpy(object, na_value=None)) for column in shapes}
    )
