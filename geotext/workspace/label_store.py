"""The workspace's table of the labels that the owner has given to posts. A post is known by a hash of its text."""

import hashlib
import json
from collections.abc import Set

from geotext.workspace.database import Workspace


def text_id(text: str) -> str:
    """Return what a post's label is stored under, which outlasts another import and does not keep the text."""
    return hashlib.sha256(text.encode()).hexdigest()[:32]


def labels(workspace: Workspace, corpus: str, classes: Set[str]) -> dict[str, str]:
    """Return the labels of the task with these classes by `text_id`, the oldest first."""
    with workspace.transaction() as database:
        query = "SELECT text_id, task, label FROM post_labels WHERE corpus = ? ORDER BY rowid"
        rows = database.execute(query, (corpus,)).fetchall()
    return {own: label for own, task, label in rows if _is_same_task(task, classes) and label.casefold() in classes}


def write(workspace: Workspace, corpus: str, classes: Set[str], text: str, label: str | None) -> None:
    """Store a post's label in place of any earlier one of the task, or with None take it away."""
    post = (corpus, text_id(text))
    with workspace.transaction(writing=True) as database:
        tasks = database.execute("SELECT task FROM post_labels WHERE corpus = ? AND text_id = ?", post).fetchall()
        earlier = [(*post, task) for (task,) in tasks if _is_same_task(task, classes)]
        database.executemany("DELETE FROM post_labels WHERE corpus = ? AND text_id = ? AND task = ?", earlier)
        if label is not None:
            database.execute("INSERT INTO post_labels VALUES (?, ?, ?, ?)", (*post, json.dumps(sorted(classes)), label))


def _is_same_task(stored: str, classes: Set[str]) -> bool:
    """A task stays the same when it gains or loses a class."""
    own = set(json.loads(stored))
    return own <= classes or classes <= own
