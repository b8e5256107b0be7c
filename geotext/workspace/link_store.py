"""The workspace's table of links. Of a link's secret, only a digest is stored."""

import hashlib
import sqlite3
from dataclasses import astuple, dataclass

from geotext.workspace.database import Workspace

_SELECT = "SELECT id, corpus, role, excerpts, name, made FROM links"


@dataclass(frozen=True)
class Link:
    """A link to one `corpus` in one `role`. `name` says who it is for, and `made` when."""

    id: str
    corpus: str
    role: str
    excerpts: bool
    name: str
    made: str


def digest(secret: str) -> str:
    """Return the hash of a secret. A secret is 256 random bits, so a fast hash is as safe as a slow one."""
    return hashlib.sha256(secret.encode(errors="replace")).hexdigest()


def links(workspace: Workspace, *, secret: str | None = None, link_id: str | None = None) -> list[Link]:
    """Return every link, oldest first, or only the one that has a secret or an id."""
    if secret is not None:
        query, values = f"{_SELECT} WHERE digest = ?", [digest(secret)]
    elif link_id is not None:
        query, values = f"{_SELECT} WHERE id = ?", [link_id]
    else:
        query, values = f"{_SELECT} ORDER BY rowid", []
    with workspace.transaction() as database:
        database.row_factory = sqlite3.Row
        rows = database.execute(query, values).fetchall()
    return [Link(**{**row, "excerpts": bool(row["excerpts"])}) for row in rows]


def add_link(workspace: Workspace, link: Link, secret: str) -> None:
    """Store a link with the digest of its secret."""
    with workspace.transaction(writing=True) as database:
        database.execute("INSERT INTO links VALUES (?, ?, ?, ?, ?, ?, ?)", (digest(secret), *astuple(link)))


def remove_link(workspace: Workspace, link_id: str) -> bool:
    """Delete a link, and return whether there was one with this id."""
    with workspace.transaction(writing=True) as database:
        return bool(database.execute("DELETE FROM links WHERE id = ?", [link_id]).rowcount)


def remove_links_to(workspace: Workspace, corpus: str) -> None:
    """Delete the viewers' and reviewers' links to a corpus."""
    with workspace.transaction(writing=True) as database:
        database.execute("DELETE FROM links WHERE corpus = ? AND role != 'owner'", [corpus])
