"""Links, of whose secrets only digests are stored, and what the owner has written for a corpus's report."""

import hashlib
import sqlite3
from dataclasses import astuple, dataclass

from geotext.workspace.database import Workspace

_LINK = "SELECT id, corpus, role, excerpts, name, made FROM links"


@dataclass(frozen=True)
class Link:
    id: str
    corpus: str
    role: str
    excerpts: bool
    name: str
    made: str


@dataclass(frozen=True)
class ReportMetadata:
    summary: str = ""
    credit: str = ""


def digest(secret: str) -> str:
    """A secret is 256 random bits, so a fast hash is as safe as a slow one."""
    return hashlib.sha256(secret.encode(errors="replace")).hexdigest()


def links(workspace: Workspace, *, secret: str | None = None, link_id: str | None = None) -> list[Link]:
    """All of them, oldest first; or the one with a secret or an id."""
    if secret is not None:
        rows = _read(workspace, f"{_LINK} WHERE digest = ?", digest(secret))
    elif link_id is not None:
        rows = _read(workspace, f"{_LINK} WHERE id = ?", link_id)
    else:
        rows = _read(workspace, f"{_LINK} ORDER BY rowid")
    return [Link(**{**row, "excerpts": bool(row["excerpts"])}) for row in rows]


def add_link(workspace: Workspace, link: Link, secret: str) -> None:
    _write(workspace, "INSERT INTO links VALUES (?, ?, ?, ?, ?, ?, ?)", digest(secret), *astuple(link))


def remove_link(workspace: Workspace, link_id: str) -> bool:
    return bool(_write(workspace, "DELETE FROM links WHERE id = ?", link_id))


def remove_links_to(workspace: Workspace, corpus: str) -> None:
    _write(workspace, "DELETE FROM links WHERE corpus = ? AND role != 'owner'", corpus)


def report_metadata(workspace: Workspace, corpus: str) -> ReportMetadata:
    rows = _read(workspace, "SELECT summary, credit FROM forewords WHERE corpus = ?", corpus)
    return ReportMetadata(**rows[0]) if rows else ReportMetadata()


def save_report_metadata(workspace: Workspace, corpus: str, written: ReportMetadata) -> None:
    _write(workspace, "INSERT OR REPLACE INTO forewords VALUES (?, ?, ?)", corpus, *astuple(written))


def _read(workspace: Workspace, query: str, *values: object) -> list[sqlite3.Row]:
    with workspace.transaction() as database:
        database.row_factory = sqlite3.Row
        return database.execute(query, values).fetchall()


def _write(workspace: Workspace, statement: str, *values: object) -> int:
    with workspace.transaction(writing=True) as database:
        return database.execute(statement, values).rowcount
