"""An experiment's result: its tables, by name."""

from collections.abc import Mapping

import pandas as pd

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
