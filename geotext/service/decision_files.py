"""Reads a file of decisions, as exported or as typed in a spreadsheet."""

import pandas as pd

from geotext.corpus import tables, times
from geotext.corpus.column_names import plain
from geotext.corpus.header_detection import OVERFLOW
from geotext.corpus.options import Columns, ReadOptions, Source
from geotext.errors import AmbiguousInputError, InputError
from geotext.service import review
from geotext.workspace import decision_log

_SAID = {
    "accepted": "accept",
    "yes": "accept",
    "rejected": "reject",
    "no": "reject",
    "merged": "merge",
    "renamed": "rename",
}
_TRUE = {"true", "yes", "1", "x", "vrai", "wahr", "waar", "verdadero"}
_FALSE = {"", "false", "no", "0", "faux", "falsch", "onwaar", "falso"}


def refusal(where: str, problem: str) -> InputError:
    return InputError(f"{where}: {problem} Nothing was imported.")


def read(source: Source) -> tuple[pd.DataFrame, list[str]]:
    """Return the checked rows, with the log's columns and `where` each is, and the columns that the file lacks."""
    file = tables.source_name(source)
    parts = tables.read(source, ReadOptions(columns=Columns(text=("action", "term"))), may_be_empty=True)
    found = tables.stack([table for _, table in parts])
    overflow = found.pop(OVERFLOW) if OVERFLOW in found else [""] * len(found)
    found = found.rename(columns=plain)
    if found.empty:
        return pd.DataFrame(), []
    if not {"action", "term"} <= set(found) or found.columns.has_duplicates:
        raise InputError(
            f"{file} needs one column named action and one named term. It has: {', '.join(found.columns)}."
        )
    rows = found.reindex(columns=decision_log.COLUMNS, fill_value="").apply(
        lambda column: column if column.name == "note" else column.str.strip()
    )
    rows["where"] = [f"{name}, row {number}" for name, table in parts for number in table.index]
    rows["action"] = rows["action"].map(plain).replace(_SAID)
    rows["value"] = rows["value"].mask(rows["action"] == "exclude", rows["value"].str.removeprefix("id:"))
    rows["value"] = rows["value"].mask(rows["action"] == "reject", rows["value"].str.lower())
    for row, ragged in zip(rows.itertuples(), overflow, strict=True):
        try:
            if ragged:
                raise InputError("It has more cells than the header. Put a value that holds a comma in quotes.")
            review.check(review.Decision(row.action, row.term, row.value, row.note))
            if row.final.lower() not in _TRUE | _FALSE:
                raise InputError(f"The column final must be true or false, not {row.final!r}.")
        except InputError as error:
            raise refusal(row.where, str(error)) from None
    rows["final"] = rows["final"].str.lower().isin(_TRUE)
    return rows, [column for column in decision_log.COLUMNS if column not in found]


def read_times(rows: pd.DataFrame, needed: pd.Series, *, now: pd.Timestamp, day_first: bool | None) -> pd.Series:
    """Read the times as any file's dates are read. Only the `needed` rows must be clear; the others add evidence."""
    needed = needed & (rows["time"] != "")
    if not needed.any():
        return pd.Series(pd.NaT, rows.index, dtype="datetime64[us]")
    try:
        when = times.read("the file", rows["time"], day_first=day_first)
    except AmbiguousInputError as error:
        when = _only_possible_reading(rows, needed, now, error)
    except InputError as error:
        raise refusal(rows.at[needed.idxmax(), "where"], f"Its time cannot be placed, because {error}") from None
    for row in rows[needed & when.isna()].itertuples():
        raise refusal(row.where, f"The time {row.time!r} cannot be read. Write it as 2025-03-31 14:05, or clear it.")
    return when


def _only_possible_reading(
    rows: pd.DataFrame, needed: pd.Series, now: pd.Timestamp, doubt: AmbiguousInputError
) -> pd.Series:
    """Day-first or month-first, if it makes no difference or if one of them would put a decision in the future."""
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
        option=doubt.option,
        choices=doubt.choices,
    )
