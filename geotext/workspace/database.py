"""The workspace's folder, and the SQLite file that says what is in it."""

import os
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass
from pathlib import Path

import platformdirs

from geotext.errors import WorkspaceError

FORMAT = 1
_SCHEMA = (
    """CREATE TABLE IF NOT EXISTS corpora (
        name TEXT PRIMARY KEY, folder TEXT NOT NULL, fingerprint TEXT NOT NULL, documents INTEGER NOT NULL,
        imported TEXT NOT NULL, details TEXT NOT NULL)""",
    # Decisions belong to a corpus's name, not to its files, so they outlast a re-import and a removal.
    """CREATE TABLE IF NOT EXISTS decisions (
        corpus TEXT NOT NULL, id TEXT NOT NULL, time TEXT NOT NULL, reviewer TEXT NOT NULL, action TEXT NOT NULL,
        term TEXT NOT NULL, value TEXT NOT NULL, note TEXT NOT NULL, final INTEGER NOT NULL,
        PRIMARY KEY (corpus, id))""",
    f"PRAGMA user_version = {FORMAT}",
)


@dataclass(frozen=True)
class Workspace:
    path: Path

    @classmethod
    def at(cls, path: str | Path | None = None) -> "Workspace":
        """The given folder, else that of GEOTEXT_WORKSPACE, else the user's data folder."""
        path = path or os.environ.get("GEOTEXT_WORKSPACE") or platformdirs.user_data_path("geotext")
        return cls(Path(path).expanduser().resolve())

    @contextmanager
    def transaction(self, *, writing: bool = False) -> Iterator[sqlite3.Connection]:
        """All of it is on disk when the block ends, or none. Reading a workspace that does not exist creates none."""
        file = self.path / "workspace.sqlite"
        try:
            if writing:
                self.path.mkdir(mode=0o700, parents=True, exist_ok=True)
            with (
                closing(sqlite3.connect(file if writing or file.exists() else ":memory:", timeout=30)) as database,
                database,
            ):
                database.execute("BEGIN IMMEDIATE" if writing else "BEGIN")
                (version,) = database.execute("PRAGMA user_version").fetchone()
                if version > FORMAT:
                    raise WorkspaceError(
                        f"The workspace {self.path} is from a newer version of geotext. Upgrade geotext to open it."
                    )
                if version == 0:
                    for statement in _SCHEMA:
                        database.execute(statement)
                yield database
        except (sqlite3.Error, OSError) as error:
            raise WorkspaceError(
                f"The workspace {self.path} cannot be used ({error}). Nothing in it was changed."
            ) from None
