"""Decisions as files: to keep, to edit in a spreadsheet, or to apply to another corpus of the same city."""

import hashlib

import pandas as pd

from geotext.corpus import tables
from geotext.corpus.options import Columns, ReadOptions, Source
from geotext.corpus.vocabulary import plain
from geotext.errors import InputError
from geotext.service import review
from geotext.service.access import Role
from geotext.service.library import Library
from geotext.workspace import log

_CONTENT = ["reviewer", "action", "term", "value", "note", "final"]
_SAID = {
    "accepted": "accept",
    "yes": "accept",
    "rejected": "reject",
    "no": "reject",
    "merged": "merge",
    "renamed": "rename",
}
_TRUE, _FALSE = (
    {"true", "yes", "1", "x", "vrai", "wahr", "waar", "verdadero"},
    {"", "false", "no", "0", "faux", "falsch", "onwaar", "falso"},
)


def export(library: Library, name: str) -> pd.DataFrame:
    """The whole history, also of a corpus that has been removed."""
    library.access.require(Role.OWNER, "export decisions")
    table = log.read(library.workspace, name)
    if table.empty and name not in library.catalogue().index:
        raise InputError(f"There is no stored corpus named {name!r}, and no decisions under that name.")
    # A spreadsheet would round a long document id. With a letter in front, it leaves it alone.
    return table.assign(value=table["value"].mask(table["action"] == "exclude", "id:" + table["value"]))


def load(library: Library, name: str, source: Source, *, reviewer: str = "imported") -> int:
    """Adds a file's decisions, all or none, and gives the number that were new.

    A row that is already in the history is passed over. One that was edited becomes a new decision, made now, and
    the old one is undone. Only `action` and `term` are needed.
    """
    library.access.require(Role.OWNER, "import decisions")
    if name not in library.catalogue().index:
        raise InputError(f"There is no stored corpus named {name!r}.")
    file = tables.source_name(source)
    found = tables.stack(
        [
            table
            for _, table in tables.read(
                source, ReadOptions(columns=Columns(text=("action", "term"))), may_be_empty=True
            )
        ]
    )
    if found.empty:
        return 0
    found = found.rename(columns=plain)
    if not {"action", "term"} <= set(found) or found.columns.has_duplicates:
        raise InputError(
            f"{file} needs one column named action and one named term. It has: {', '.join(found.columns)}."
        )
    rows = found.reindex(columns=log.COLUMNS, fill_value="").apply(
        lambda column: column if column.name == "note" else column.str.strip()
    )
    rows["action"] = rows["action"].map(plain).replace(_SAID)
    rows["reviewer"] = rows["reviewer"].replace("", reviewer)
    rows["value"] = rows["value"].mask(rows["action"] == "exclude", rows["value"].str.removeprefix("id:"))
    rows["value"] = rows["value"].mask(rows["action"] == "reject", rows["value"].str.lower())
    for number, row in enumerate(rows.itertuples(), 1):
        try:
            review.check(review.Decision(row.action, row.term, row.value, row.note))
            if row.final.lower() not in _TRUE | _FALSE:
                raise InputError(f"The column final must be true or false, not {row.final!r}.")
        except InputError as error:
            raise InputError(f"{file}, row {number}: {error} Nothing was imported.") from None
    rows["final"] = rows["final"].str.lower().isin(_TRUE)

    stored, now = log.read(library.workspace, name).set_index("id"), review.now()
    content = rows[_CONTENT].astype("str").agg("\0".join, axis=1)
    known = rows["id"].isin(stored.index)
    before = stored.reindex(rows["id"])[_CONTENT].set_axis(rows.index)
    edited = known & (_tidy(before) != _tidy(rows[_CONTENT])).any(axis=1)
    # Ids that derive from the content make a second import of the same file add nothing.
    derived = (rows["id"] + content).map(lambda text: f"d{hashlib.sha256(text.encode()).hexdigest()[:16]}")
    copied = rows["id"].duplicated() & (rows["id"] != "")
    undone = rows[edited & ~copied].assign(
        action="undo", value=rows["id"], id=derived + "u", note="", final=False, time=now
    )
    # A time that a spreadsheet has rewritten in its own style could be misread, so such rows count as made now.
    when = pd.to_datetime(rows["time"], format="ISO8601", utc=True, errors="coerce").dt.strftime(
        "%Y-%m-%dT%H:%M:%S.%f+00:00"
    )
    fresh = edited | copied | (rows["id"] == "")
    rows = rows.assign(
        id=rows["id"].mask(fresh, derived), time=when.mask(edited).fillna(now).astype("str").clip(upper=now)
    )
    return log.append(library.workspace, name, pd.concat([undone, rows[~known | edited]]))


def _tidy(table: pd.DataFrame) -> pd.DataFrame:
    return table.astype("str").apply(lambda column: column.str.replace(r"\s+", " ", regex=True).str.strip())
