"""Stores the log of reviewers' decisions. It only grows: an undo is one more entry."""

import hashlib
from dataclasses import dataclass

import pandas as pd

from geotext.review.decisions import COLUMNS
from geotext.workspace.database import Workspace


@dataclass(frozen=True)
class LogVersion:
    """A state of one corpus's log: how many `rows` had been recorded, and a hash of their ids."""

    rows: int = 0
    digest: str = ""


def version(workspace: Workspace, corpus: str) -> LogVersion:
    """Return the present state of a corpus's log."""
    with workspace.transaction() as database:
        query = "SELECT count(*), group_concat(id) FROM decisions WHERE corpus = ?"
        rows, ids = database.execute(query, (corpus,)).fetchone()
    return LogVersion(rows, hashlib.sha256(ids.encode()).hexdigest()) if rows else LogVersion()


def read(workspace: Workspace, corpus: str, first: int | None = None) -> pd.DataFrame:
    """Return a corpus's log, oldest first: all of it, or the `first` so many rows that were recorded."""
    recorded = "SELECT rowid FROM decisions WHERE corpus = ? ORDER BY rowid LIMIT ?"
    with workspace.transaction() as database:
        rows = database.execute(
            f"SELECT {', '.join(COLUMNS)} FROM decisions WHERE rowid IN ({recorded}) ORDER BY time, rowid",
            (corpus, -1 if first is None else first),
        ).fetchall()
    return pd.DataFrame(rows, columns=COLUMNS).astype(dict.fromkeys(COLUMNS, "str") | {"final": bool})


def append(workspace: Workspace, corpus: str, decisions: pd.DataFrame) -> int:
    """Add all the rows or none, and return how many were new. They are on disk when this returns."""
    rows = [(corpus, *row) for row in decisions[COLUMNS].astype(object).itertuples(index=False)]
    with workspace.transaction(writing=True) as database:
        return database.executemany(f"INSERT OR IGNORE INTO decisions VALUES (?{', ?' * len(COLUMNS)})", rows).rowcount


def counts(workspace: Workspace) -> dict[str, int]:
    """Return the number of decisions by corpus."""
    with workspace.transaction() as database:
        return dict(database.execute("SELECT corpus, count(*) FROM decisions GROUP BY corpus"))
