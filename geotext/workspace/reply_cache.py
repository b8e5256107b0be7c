"""Replies from outside services, kept so that each is asked for once. They go by digests, so no text is stored."""

import hashlib
import sqlite3
from contextlib import closing, suppress
from dataclasses import dataclass

from geotext.workspace.database import Workspace


@dataclass(frozen=True)
class ReplyCache:
    """Best effort, like every kept result."""

    workspace: Workspace

    def get(self, key: str) -> str | None:
        rows = self._run("SELECT reply FROM answers WHERE digest = ?", key)
        return rows[0][0] if rows else None

    def __setitem__(self, key: str, reply: str) -> None:
        self._run("INSERT OR REPLACE INTO answers VALUES (?, ?)", key, reply)

    def _run(self, statement: str, key: str, *values: str) -> list[tuple[str]]:
        folder = self.workspace.path / "kept"
        with suppress(OSError, sqlite3.Error):
            self.workspace.path.mkdir(mode=0o700, parents=True, exist_ok=True)
            folder.mkdir(exist_ok=True)
            with closing(sqlite3.connect(folder / "answers.sqlite", timeout=30)) as database, database:
                database.execute("CREATE TABLE IF NOT EXISTS answers (digest BLOB PRIMARY KEY, reply TEXT)")
                return database.execute(statement, (hashlib.sha256(key.encode()).digest(), *values)).fetchall()
        return []
