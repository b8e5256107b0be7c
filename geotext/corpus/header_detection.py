"""Finds the table among a sheet's rows: past titles and empty rows, with or without a header."""

import re
from collections.abc import Iterable, Sequence
from itertools import chain, islice, zip_longest
from statistics import median

import numpy as np
import pandas as pd
import pyarrow as pa

from geotext.corpus import limits
from geotext.corpus.column_names import KNOWN, normalise_header
from geotext.corpus.options import Columns

OVERFLOW = "(cells past the header)"
_BATCH_ROWS = 20_000
_NUMBER = re.compile(r"\s*[-+]?\d+([.,]\d+)?\s*")


def table(name: str, rows: Iterable[Sequence[str]], columns: Columns, *, first_row: int = 1) -> pd.DataFrame:
    """Return the rows as a DataFrame of text, indexed by the numbers that a spreadsheet shows beside them.

    Cells to the right of the header are gathered in the column `OVERFLOW`.
    """
    # A row of one empty cell is kept for now. In a table of one column it is an empty text, not a gap.
    kept_rows = ((n, row) for n, row in enumerate(rows, first_row) if len(row) == 1 or _is_filled(row))
    first_rows = list(islice(kept_rows, 400))
    numbered_top = [(number, row) for number, row in first_rows if _is_filled(row)][:200]
    top = [row for _, row in numbered_top]
    if not top:
        return pd.DataFrame()
    filled = [sum(bool(cell.strip()) for cell in row) for row in top]
    typical = median(filled[len(filled) // 2 :])
    start = next((i for i, row in enumerate(top[:30]) if _has_known_headers(row, columns, at_least=2)), None)
    if start is None:
        start = next(i for i, count in enumerate(filled) if count >= 0.75 * typical)
        if start and _heads_an_index(top[start - 1], top[start]):
            start -= 1
    has_header = _is_header(top[start], columns)
    if has_header:
        header = list(top[start])
    else:
        start = next(i for i, count in enumerate(filled) if count >= min(2, typical))
        header = [""] * round(median(len(row) for row in top[start:]))
    width = len(header)
    limits.check_shape(name, 0, width)

    first = numbered_top[start][0]
    if has_header:
        first += 1
    body = chain([pair for pair in first_rows if pair[0] >= first], kept_rows)
    batches = []
    numbers = []
    count = 0
    while numbered := list(islice(body, _BATCH_ROWS)):
        count += len(numbered)
        limits.check_shape(name, count, width)
        numbered = [pair for pair in numbered if pair[1] != header]  # joined files repeat their header
        if width > 1:
            numbered = [pair for pair in numbered if len(pair[1]) > 1 or _is_filled(pair[1])]
        batch = [row for _, row in numbered]
        numbers.append(np.array([number for number, _ in numbered], np.int64))
        overflow = [" ".join(row[width:]).strip() if len(row) > width else "" for row in batch]
        cells = [*islice(zip_longest(*batch, fillvalue=""), width)]
        cells += [("",) * len(batch)] * (width - len(cells))
        arrays = [pa.array(column, pa.large_string()) for column in (*cells, overflow)]
        batches.append(pa.table(arrays, names=[*unique_names(header), OVERFLOW]))
    if not batches:
        return pd.DataFrame()
    frame = pa.concat_tables(batches).to_pandas().set_axis(np.concatenate(numbers))
    # The apostrophe that `writing` puts before a cell that begins like a formula is not part of the text.
    for column, values in frame.items():
        if values.str.startswith("'").any():
            frame[column] = values.str.replace(r"^'('*[-=+@\t\r])", r"\1", regex=True)
    unnamed = [column for column, title in zip(frame, [*header, ""], strict=True) if not title.strip()]
    return frame.drop(columns=[column for column in unnamed if (frame[column] == "").all()])


def unique_names(header: Iterable[object], *, ignore_case: bool = False) -> list[str]:
    """Return unique names for columns. One with no name goes by its number, and a repeated name gains its number."""
    names: dict[str, str] = {}
    fold = str.casefold if ignore_case else str
    for number, title in enumerate(header, 1):
        name = " ".join(str(title).replace("\ufeff", "").split()) or str(number)
        while fold(name) in names:
            name = f"{name} {number}"
        names[fold(name)] = name
    return list(names.values())


def _is_filled(row: Sequence[str]) -> bool:
    return any(map(str.strip, row))


def _has_known_headers(row: Sequence[str], columns: Columns, *, at_least: int) -> bool:
    """Return whether enough of a row's cells are usual headers, or ones that the user named."""
    wanted = KNOWN | {normalise_header(name) for name in columns.named() if not name.isdigit()}
    return len({normalise_header(cell) for cell in row} & wanted) >= at_least


def _heads_an_index(row: Sequence[str], below: Sequence[str]) -> bool:
    """Return whether the row titles every column but a first one of row numbers, as pandas and R write it."""
    untitled = [number for number, cell in enumerate(row) if not cell.strip()]
    return untitled == [0] and len(row) == len(below) and below[0].strip().isdecimal()


def _is_header(row: Sequence[str], columns: Columns) -> bool:
    if _has_known_headers(row, columns, at_least=2) or any(
        not name.isdigit() and name in row for name in columns.named()
    ):
        return True
    if any(_NUMBER.fullmatch(cell) for cell in row):
        return False
    return _has_known_headers(row, columns, at_least=1) or not any(len(cell.split()) > 4 for cell in row)
