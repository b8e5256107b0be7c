"""Finds the table among a sheet's rows: past titles and empty rows, with or without a header."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import chain, islice, zip_longest
from statistics import median

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from geotext.corpus import limits
from geotext.corpus.column_names import KNOWN, normalise_header
from geotext.corpus.options import Columns, ReadOptions
from geotext.errors import InputError

OVERFLOW = "(cells past the header)"
_BATCH_CHARACTERS, _BATCH_CELLS = 8_000_000, 300_000
_NUMBER = re.compile(r"\s*[-+]?\d+([.,]\d+)?\s*")
_FIGURES = re.compile(r"[\W\dTZ]*\d[\W\dTZ]*")  # a number, a date or a position
_QUESTION = re.compile(r"(?s).*[?？؟]\W*(\(.*\))?")
_QUALTRICS_IDS = '{"ImportId"'


def table(name: str, rows: Iterable[Sequence[str]], options: ReadOptions, *, first_row: int = 1) -> pd.DataFrame:
    """Return the rows as a DataFrame of text, indexed by the numbers that a spreadsheet shows beside them.

    Cells to the right of the header are gathered in the column `OVERFLOW`.
    """
    return join(batches(name, rows, options, first_row=first_row))


def join(frames: Iterable[pd.DataFrame]) -> pd.DataFrame:
    """Return what `batches` yields as one table."""
    return without_unused_columns(pd.concat(list(frames) or [pd.DataFrame()]))


def without_unused_columns(frame: pd.DataFrame) -> pd.DataFrame:
    """Return a table without the columns that have neither a title nor a value. An untitled one goes by its number."""
    untitled = [name for number, name in enumerate(frame, 1) if name in (OVERFLOW, str(number))]
    return frame.drop(columns=[name for name in untitled if (frame[name] == "").all()])


def batches(
    name: str, rows: Iterable[Sequence[str]], options: ReadOptions, *, first_row: int = 1
) -> Iterator[pd.DataFrame]:
    """Yield the rows of `table` some at a time, with every column."""
    # A row of one empty cell is kept for now. In a table of one column it is an empty text, not a gap.
    kept_rows = ((n, row) for n, row in enumerate(rows, first_row) if len(row) == 1 or _is_filled(row))
    first_rows = list(islice(kept_rows, 400 + max(options.header_row or 0, 0)))
    top = {number: row for number, row in first_rows if _is_filled(row)}
    if not top:
        return
    header_row = _find_header(top, options.columns) if options.header_row is None else options.header_row
    if header_row in top:
        header, first = list(top[header_row]), _first_record(top, header_row)
    elif header_row:
        raise InputError(f"Row {header_row} of {name} is empty or missing, so it cannot be the header.")
    else:
        first = next(n for n, row in top.items() if _filled_cells(row) >= min(2, _typical_width(top)))
        header = [""] * round(median(len(row) for number, row in top.items() if number >= first))
    width = len(header)
    limits.check_shape(name, 0, width)

    body = chain([pair for pair in first_rows if pair[0] >= first], kept_rows)
    names, count = [*unique_names(header), OVERFLOW], 0
    while numbered := _next_batch(body, width):
        count += len(numbered)
        limits.check_shape(name, count, width)
        # Joined files repeat their header.
        kept = [(n, row) for n, row in numbered if row != header and (width == 1 or len(row) > 1 or _is_filled(row))]
        yield _frame([row for _, row in kept], names).set_axis(np.array([number for number, _ in kept], np.int64))


def _next_batch(rows: Iterator[tuple[int, Sequence[str]]], width: int) -> list[tuple[int, Sequence[str]]]:
    batch, characters = list[tuple[int, Sequence[str]]](), 0
    while characters < _BATCH_CHARACTERS and len(batch) * width < _BATCH_CELLS and (more := list(islice(rows, 50))):
        characters += sum(map(len, chain.from_iterable(row for _, row in more)))
        batch += more
    return batch


def _frame(rows: Sequence[Sequence[str]], names: Sequence[str]) -> pd.DataFrame:
    width = len(names) - 1
    overflow = [" ".join(row[width:]).strip() if len(row) > width else "" for row in rows]
    cells = [*islice(zip_longest(*rows, fillvalue=""), width)]
    cells += [("",) * len(rows)] * (width - len(cells))
    arrays = [pa.array(column, pa.large_string()) for column in (*cells, overflow)]
    # The apostrophe that `writing` puts before a cell that begins like a formula is not part of the text.
    for number, values in enumerate(arrays):
        if pc.any(pc.starts_with(values, "'")).as_py():
            arrays[number] = pc.replace_substring_regex(values, r"^'('*[-=+@\t\r])", r"\1")
    return pa.table(arrays, names=names).to_pandas()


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


def _find_header(top: Mapping[int, Sequence[str]], columns: Columns) -> int:
    """Return the number of the header among the first filled rows, or 0 if there is none."""
    numbers, rows = list(top), list(top.values())
    start = next((i for i, row in enumerate(rows[:30]) if has_known_headers(row, columns, at_least=2)), None)
    if start is None:
        typical = _typical_width(top)
        start = next(i for i, row in enumerate(rows) if _filled_cells(row) >= 0.75 * typical)
        if start and _heads_an_index(rows[start - 1], rows[start]):
            start -= 1
    return numbers[start] if _is_header(rows[start], rows[start + 1 :], columns) else 0


def _first_record(top: Mapping[int, Sequence[str]], header_row: int) -> int:
    """Return the number of the row after the header. Qualtrics adds a row of questions and one of its own ids."""
    ids = [row for row in (header_row + 1, header_row + 2) if top.get(row, [""])[0].startswith(_QUALTRICS_IDS)]
    return max(ids, default=header_row) + 1


def _typical_width(top: Mapping[int, Sequence[str]]) -> float:
    filled = [_filled_cells(row) for row in islice(top.values(), 200)]
    return median(filled[len(filled) // 2 :])


def _filled_cells(row: Sequence[str]) -> int:
    return sum(bool(cell.strip()) for cell in row)


def _is_filled(row: Sequence[str]) -> bool:
    return any(map(str.strip, row))


def has_known_headers(row: Sequence[str], columns: Columns, *, at_least: int = 1) -> bool:
    """Return whether enough of a row's cells are usual headers, or ones that the user named."""
    wanted = KNOWN | {normalise_header(name) for name in columns.named() if not name.isdigit()}
    return len({normalise_header(cell) for cell in row} & wanted) >= at_least


def _heads_an_index(row: Sequence[str], below: Sequence[str]) -> bool:
    """Return whether the row titles every column but a first one of row numbers, as pandas and R write it."""
    untitled = [number for number, cell in enumerate(row) if not cell.strip()]
    return untitled == [0] and len(row) == len(below) and below[0].strip().isdecimal()


def _is_header(row: Sequence[str], below: Sequence[Sequence[str]], columns: Columns) -> bool:
    if has_known_headers(row, columns, at_least=2) or any(
        not name.isdigit() and name in row for name in columns.named()
    ):
        return True
    if any(_NUMBER.fullmatch(cell) for cell in row):
        return False
    if has_known_headers(row, columns):
        return True
    # A survey's header holds whole questions, so what shows it is how it differs from the answers.
    for cell, *cells in zip_longest(row, *below, fillvalue=""):
        answers = [answer for answer in cells if answer.strip()]
        if cell.strip() and answers:
            if not _FIGURES.fullmatch(cell) and _share(_FIGURES, answers) > 0.8:
                return True
            if _QUESTION.fullmatch(cell) and _share(_QUESTION, answers) == 0 and len(answers) > 2:
                return True
    return bool(below) and not any(len(cell.split()) > 4 for cell in row)


def _share(pattern: re.Pattern[str], cells: Sequence[str]) -> float:
    return sum(bool(pattern.fullmatch(cell)) for cell in cells) / len(cells)
