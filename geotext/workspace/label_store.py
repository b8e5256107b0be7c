"""The workspace's table of the labels that the owner has given to posts. A post is known by a hash of its text."""

import hashlib

from geotext.workspace.database import Workspace


def text_id(text: str) -> str:
    """Return what a post's label is stored under, which outlasts another import and does not keep the text."""
    return hashlib.sha256(text.encode()).hexdigest()[:32]


def labels(workspace: Workspace, corpus: str, task: str) -> dict[str, str]:
    """Return the labels of one task by `text_id`, the oldest first."""
    with workspace.transaction() as database:
        query = "SELECT text_id, label FROM post_labels WHERE corpus = ? AND task = ? ORDER BY rowid"
        return dict(database.execute(query, (corpus, task)).fetchall())


def write(workspace: Workspace, corpus: str, task: str, text: str, label: str | None) -> None:
    """Store a post's label in place of any earlier one, or with None take it away."""
    key = (corpus, text_id(text), task)
    with workspace.transaction(writing=True) as database:
        database.execute("DELETE FROM post_labels WHERE corpus = ? AND text_id = ? AND task = ?", key)
        if label is not None:
            database.execute("INSERT INTO post_labels VALUES (?, ?, ?, ?)", (*key, label))
