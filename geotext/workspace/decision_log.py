"""The log of reviewers' decisions. It only grows: an undo is one more entry."""

import pandas as pd

from geotext.workspace.database import Workspace

# `link` is the id of the link by which the reviewer came in, and empty for the owner at the machine.
COLUMNS = ["id", "time", "reviewer", "action", "term", "value", "note", "final", "link"]


def read(workspace: Workspace, corpus: str, first: int | None = None) -> pd.DataFrame:
    """Oldest first: all, or the `first` so many that were recorded."""
    recorded = "SELECT rowid FROM decisions WHERE corpus = ? ORDER BY rowid LIMIT ?"
    with workspace.transaction() as database:
        rows = database.execute(
            f"SELECT {', '.join(COLUMNS)} FROM decisions WHERE rowid IN ({recorded}) ORDER BY time, rowid",
            (corpus, -1 if first is None else first),
        ).fetchall()
    return pd.DataFrame(rows, columns=COLUMNS).astype(dict.fromkeys(COLUMNS, "str") | {"final": bool})


def append(workspace: Workspace, corpus: str, decisions: pd.DataFrame) -> int:
    """All or none, and on disk before this returns. Gives the number that were new."""
    rows = [(corpus, *row) for row in decisions[COLUMNS].astype(object).itertuples(index=False)]
    with workspace.transaction(writing=True) as database:
        return database.executemany(f"INSERT OR IGNORE INTO decisions VALUES (?{', ?' * len(COLUMNS)})", rows).rowcount


def counts(workspace: Workspace) -> dict[str, int]:
    with workspace.transaction() as database:
        return dict(database.execute("SELECT corpus, count(*) FROM decisions GROUP BY corpus"))
