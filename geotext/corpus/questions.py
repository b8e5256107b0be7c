"""Texts that are to be located or classified. Every row gets an answer, so none is set aside."""

from collections.abc import Sequence
from typing import TypeAlias

import numpy as np
import pandas as pd

from geotext.corpus import columns as guessing
from geotext.corpus import grid, markup, reading, tables
from geotext.corpus.options import Columns, ReadOptions, Source
from geotext.errors import InputError

Questions: TypeAlias = Source | Sequence[str] | pd.Series


def read(source: Questions, *, text: Sequence[str] | None = None, id_column: str | None = None) -> pd.DataFrame:
    """A column per text field, indexed by id. From a file, a DataFrame or a list of texts."""
    if isinstance(source, pd.Series | np.ndarray | list | tuple):
        given = pd.Series(source, dtype="str").fillna("")
        ids = given.index.astype("str") if isinstance(source, pd.Series) else _numbers(len(given))
        return _whole(pd.DataFrame({"text": markup.strip(given.reset_index(drop=True))}).set_axis(ids))
    unused = dict.fromkeys(("lat", "lon", "position", "time", "label", "group"), "")
    wanted = Columns(text=text and tuple(text), id=id_column, **unused)  # type: ignore[arg-type]
    parts, ids = [], []
    for name, table in tables.read(source, ReadOptions(columns=wanted)):
        columns = guessing.resolve(name, table, wanted)
        if not columns.text:
            raise InputError(f"No column of {name} looks like text. Name one with --texts-column: {', '.join(table)}.")
        if grid.OVERFLOW in table and (table[grid.OVERFLOW] != "").any():
            row = (table[grid.OVERFLOW] != "").idxmax()
            raise InputError(f"Row {row} of {name} has more cells than the header. Put its text in quotes.")
        parts.append(pd.DataFrame({column: markup.strip(table[column]) for column in columns.text}))
        ids += reading.identifiers(table[columns.id]).tolist() if columns.id else [""] * len(table)
    numbers = _numbers(len(ids))
    return _whole(
        tables.stack(parts).set_axis(
            pd.Index(ids).where(np.array(ids) != "", "row-" + numbers) if any(ids) else numbers
        )
    )


def _numbers(count: int) -> pd.Index:
    return pd.RangeIndex(1, count + 1).astype("str")


def _whole(texts: pd.DataFrame) -> pd.DataFrame:
    if texts.empty:
        raise InputError("There are no texts to answer.")
    return texts.rename_axis("id")
