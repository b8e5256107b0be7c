"""A cache of replies from outside services. Requests are stored only as hashes, so their text is not kept."""

import hashlib
import sqlite3
from contextlib import closing, suppress
from dataclasses import dataclass

from geotext.workspace.database import Workspace


@dataclass(frozen=True)
class ReplyCache:
    """Replies by request, in the workspace. If the cache cannot be read or written, it acts as if empty."""

    workspace: Workspace

    def get(self, key: str) -> str | None:
        """Return the cached reply to a request, or None."""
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
