"""The log of reviewers' decisions. It only grows: an undo is one more entry."""

import pandas as pd

from geotext.workspace.database import Workspace

COLUMNS = ["id", "time", "reviewer", "action", "term", "value", "note", "final"]


def read(workspace: Workspace, corpus: str, first: int | None = None) -> pd.DataFrame:
    """Oldest first: all, or the `first` so many that were recorded."""
    recorded = "SELECT rowid FROM decisions WHERE corpus = ? ORDER BY rowid LIMIT ?"
    with workspace.transaction() as database:
        rows = database.execute(
            f"SELECT {', '.join(COLUMNS)} FROM decisions WHERE rowid IN ({recorded}) ORDER BY time, rowid",
            (corpus, -1 if first is None else first),
        ).fetchall()
    return (
        pd.DataFrame(rows, columns=COLUMNS)
        .astype("str")
        .assign(final=[bool(row[-1]) for row in rows])
        .astype({"final": bool})
    )


def append(workspace: Workspace, corpus: str, decisions: pd.DataFrame) -> int:
    """All or none, and on disk before this returns. Gives the number that were new."""
    rows = [(corpus, *row) for row in decisions[COLUMNS].astype(object).itertuples(index=False)]
    with workspace.transaction(writing=True) as database:
        return database.executemany("INSERT OR IGNORE INTO decisions VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)", rows).rowcount


def counts(workspace: Workspace) -> dict[str, int]:
    with workspace.transaction() as database:
        return dict(database.execute("SELECT corpus, count(*) FROM decisions GROUP BY corpus"))
