"""Decisions as a file: exported from the log, and read back as exported or as typed in a spreadsheet."""

from typing import NamedTuple

import pandas as pd

from geotext.corpus import tables, times
from geotext.corpus.batched import stack
from geotext.corpus.column_names import normalise_header
from geotext.corpus.header_detection import OVERFLOW
from geotext.corpus.options import Columns, ReadOptions, Source
from geotext.errors import AmbiguousInputError, InputError
from geotext.review.decisions import COLUMNS, Decision, check_decision

_ACTION_SYNONYMS = {
    "accepted": "accept",
    "yes": "accept",
    "rejected": "reject",
    "no": "reject",
    "merged": "merge",
    "renamed": "rename",
    "drawn": "draw",
}
_TRUE = {"true", "yes", "1", "x", "vrai", "wahr", "waar", "verdadero"}
_FALSE = {"", "false", "no", "0", "faux", "falsch", "onwaar", "falso"}
_ID_PREFIX = "id:"


class DecisionFile(NamedTuple):
    """A file's checked `rows`, with the log's columns and `where` each is, and which of those columns it lacked."""

    rows: pd.DataFrame
    absent_columns: list[str]


def row_error(where: str, problem: str) -> InputError:
    """Return the error that refuses a whole file for one of its rows."""
    return InputError(f"{where}: {problem} Nothing was imported.")


def for_export(log: pd.DataFrame) -> pd.DataFrame:
    """Return the log as it is written to a file."""
    # A spreadsheet would round a long document id. With a letter in front, it leaves it alone.
    return log[COLUMNS].assign(value=log["value"].mask(log["action"] == "exclude", _ID_PREFIX + log["value"]))


def read(source: Source) -> DecisionFile:
    """Return the decisions in a file or a DataFrame. Only the columns `action` and `term` are needed."""
    file = tables.source_name(source)
    parts = tables.read(source, ReadOptions(columns=Columns(text=("action", "term"))), may_be_empty=True)
    found = stack([table for _, table in parts])
    overflow = found.pop(OVERFLOW) if OVERFLOW in found else [""] * len(found)
    found = found.rename(columns=normalise_header)
    if found.empty:
        return DecisionFile(pd.DataFrame(), [])
    if not {"action", "term"} <= set(found) or found.columns.has_duplicates:
        raise InputError(
            f"{file} needs one column named action and one named term. It has: {', '.join(found.columns)}."
        )
    rows = found.reindex(columns=COLUMNS, fill_value="").apply(
        lambda column: column if column.name == "note" else column.str.strip()
    )
    rows["where"] = [f"{name}, row {number}" for name, table in parts for number in table.index]
    rows["action"] = rows["action"].map(normalise_header).replace(_ACTION_SYNONYMS)
    rows["value"] = rows["value"].mask(rows["action"] == "exclude", rows["value"].str.removeprefix(_ID_PREFIX))
    rows["value"] = rows["value"].mask(rows["action"] == "reject", rows["value"].str.lower())
    for row, ragged in zip(rows.itertuples(), overflow, strict=True):
        try:
            if ragged:
                raise InputError("It has more cells than the header. Put a value that holds a comma in quotes.")
            check_decision(Decision(row.action, row.term, row.value, row.note))
            if row.final.lower() not in _TRUE | _FALSE:
                raise InputError(f"The column final must be true or false, not {row.final!r}.")
        except InputError as error:
            raise row_error(row.where, str(error)) from None
    rows["final"] = rows["final"].str.lower().isin(_TRUE)
    return DecisionFile(rows, [column for column in COLUMNS if column not in found])


def read_times(rows: pd.DataFrame, needed: pd.Series, *, now: pd.Timestamp, day_first: bool | None) -> pd.Series:
    """Return each row's time, or NaT. Only the `needed` rows must be readable; the others help to tell the format."""
    needed = needed & (rows["time"] != "")
    if not needed.any():
        return pd.Series(pd.NaT, rows.index, dtype="datetime64[us]")
    try:
        when = times.read("the file", rows["time"], day_first=day_first)
    except AmbiguousInputError as error:
        when = _only_possible_reading(rows, needed, now, error)
    except InputError as error:
        raise row_error(rows.at[needed.idxmax(), "where"], f"Its time cannot be placed, because {error}") from None
    unreadable = needed & when.isna()
    if unreadable.any():
        where, time = rows.loc[unreadable.idxmax(), ["where", "time"]]
        raise row_error(where, f"The time {time!r} cannot be read. Write it as 2025-03-31 14:05, or clear it.")
    return when


def _only_possible_reading(
    rows: pd.DataFrame, needed: pd.Series, now: pd.Timestamp, ambiguity: AmbiguousInputError
) -> pd.Series:
    """Return the times day-first or month-first, if both agree or one would put a decision in the future."""
    readings = [times.read("the file", rows["time"], day_first=choice) for choice in (True, False)]
    differ = needed & readings[0].notna() & (readings[0] != readings[1])
    possible = [when for when in readings if not (when[needed] > now + pd.Timedelta(days=1)).any()]
    if not differ.any():
        return readings[0]
    if len(possible) == 1:
        return possible[0]
    row = rows.loc[differ.idxmax()]
    raise AmbiguousInputError(
        f"{row['where']}: The time {row['time']} could be day-first or month-first, so nothing was imported.",
        flags="Say which with --day-first or --month-first.",
        option=ambiguity.option,
        choices=ambiguity.choices,
    )
