"""The workspace's tables of each corpus's themes, and of the columns that its visitors may use."""

import json
from collections.abc import Iterable, Sequence

from geotext.workspace.database import Workspace


def themes(workspace: Workspace, corpus: str) -> dict[str, tuple[str, ...]]:
    """Return each theme's words by its name, the oldest theme first."""
    with workspace.transaction() as database:
        rows = database.execute("SELECT name, words FROM themes WHERE corpus = ? ORDER BY rowid", [corpus])
        return {name: tuple(json.loads(words)) for name, words in rows}


def save_theme(workspace: Workspace, corpus: str, name: str, words: Sequence[str]) -> None:
    """Store a theme, in place of any of that name."""
    with workspace.transaction(writing=True) as database:
        database.execute(
            "INSERT INTO themes VALUES (?, ?, ?) ON CONFLICT (corpus, name) DO UPDATE SET words = excluded.words",
            (corpus, name, json.dumps(list(words))),
        )


def remove_theme(workspace: Workspace, corpus: str, name: str) -> bool:
    """Delete a theme, and return whether there was one."""
    with workspace.transaction(writing=True) as database:
        return database.execute("DELETE FROM themes WHERE corpus = ? AND name = ?", (corpus, name)).rowcount > 0


def shared_columns(workspace: Workspace, corpus: str) -> list[str]:
    """Return the columns of the documents that the owner lets others group, hold or measure by."""
    with workspace.transaction() as database:
        rows = database.execute("SELECT name FROM shared_columns WHERE corpus = ? ORDER BY rowid", [corpus])
        return [name for (name,) in rows]


def share_columns(workspace: Workspace, corpus: str, names: Iterable[str]) -> None:
    """Store which columns are shared, in place of those that were."""
    with workspace.transaction(writing=True) as database:
        database.execute("DELETE FROM shared_columns WHERE corpus = ?", [corpus])
        database.executemany("INSERT OR IGNORE INTO shared_columns VALUES (?, ?)", [(corpus, name) for name in names])
