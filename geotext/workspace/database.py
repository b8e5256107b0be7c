"""The workspace's folder, and the SQLite file that says what is in it."""

import hashlib
import json
import os
import sqlite3
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager
from dataclasses import dataclass
from itertools import chain
from pathlib import Path

import platformdirs

from geotext.errors import WorkspaceError

FORMAT = 3

# The statements that take a database from each format to the next. A new one starts from 0.
_MIGRATIONS = (
    (
        """CREATE TABLE IF NOT EXISTS corpora (
            name TEXT PRIMARY KEY, folder TEXT NOT NULL, fingerprint TEXT NOT NULL, documents INTEGER NOT NULL,
            imported TEXT NOT NULL, details TEXT NOT NULL)""",
        # Decisions belong to a corpus's name, not to its files, so they outlast a re-import and a removal.
        """CREATE TABLE IF NOT EXISTS decisions (
            corpus TEXT NOT NULL, id TEXT NOT NULL, time TEXT NOT NULL, reviewer TEXT NOT NULL, action TEXT NOT NULL,
            term TEXT NOT NULL, value TEXT NOT NULL, note TEXT NOT NULL, final INTEGER NOT NULL,
            PRIMARY KEY (corpus, id))""",
    ),
    (
        # Format 1 made these two on first use.
        """CREATE TABLE IF NOT EXISTS links (
            digest TEXT UNIQUE, id TEXT PRIMARY KEY, corpus TEXT, role TEXT, excerpts INTEGER, name TEXT, made TEXT)""",
        "CREATE TABLE IF NOT EXISTS forewords (corpus TEXT PRIMARY KEY, summary TEXT, credit TEXT)",
        "ALTER TABLE decisions ADD COLUMN link TEXT NOT NULL DEFAULT ''",
        # Format 1 kept only a name. Decisions go to the newest link with that name, so that it is still one reviewer.
        # "Owner" is the owner's own name at the machine, so those stay theirs.
        """UPDATE decisions SET link = coalesce((
            SELECT links.id FROM links
            WHERE links.name = decisions.reviewer
                AND (links.role = 'owner' OR (links.role = 'reviewer' AND links.corpus = decisions.corpus))
            ORDER BY links.rowid DESC), '')
        WHERE reviewer != 'Owner'""",
    ),
    (
        # Themes and labels belong to a corpus's name, as decisions do.
        """CREATE TABLE themes (
            corpus TEXT NOT NULL, name TEXT NOT NULL, words TEXT NOT NULL, PRIMARY KEY (corpus, name))""",
        """CREATE TABLE post_labels (
            corpus TEXT NOT NULL, text_id TEXT NOT NULL, task TEXT NOT NULL, label TEXT NOT NULL,
            PRIMARY KEY (corpus, text_id, task))""",
        "CREATE TABLE shared_columns (corpus TEXT NOT NULL, name TEXT NOT NULL, PRIMARY KEY (corpus, name))",
    ),
)


@dataclass(frozen=True)
class Workspace:
    """The folder that holds stored corpora, cached results, decisions and links."""

    path: Path

    @classmethod
    def at(cls, path: str | Path | None = None) -> Workspace:
        """Return the workspace in the given folder, else in GEOTEXT_WORKSPACE, else in the user's data folder."""
        path = path or os.environ.get("GEOTEXT_WORKSPACE") or platformdirs.user_data_path("geotext")
        return cls(Path(path).expanduser().resolve())

    def digest(self) -> str:
        """Return a hash of everything in the database."""
        with self.transaction() as database:
            return hashlib.sha256("".join(database.iterdump()).encode()).hexdigest()

    @contextmanager
    def transaction(self, *, writing: bool = False) -> Iterator[sqlite3.Connection]:
        """Yield a connection in one transaction, which commits when the block ends or rolls back on an error.

        Only writing changes a workspace. One that is absent or of an older format is read from a migrated copy.
        """
        file = self.path / "workspace.sqlite"
        try:
            if writing:
                self.path.mkdir(mode=0o700, parents=True, exist_ok=True)
            with ExitStack() as stack:
                database = _connect(stack, file if writing or file.exists() else ":memory:")
                database.execute("BEGIN IMMEDIATE" if writing else "BEGIN")
                (version,) = database.execute("PRAGMA user_version").fetchone()
                if version > FORMAT:
                    raise WorkspaceError(
                        f"The workspace {self.path} is from a newer version of geotext. Upgrade geotext to open it."
                    )
                if version < FORMAT:
                    if not writing:
                        original = database
                        database = _connect(stack, ":memory:")
                        original.backup(database)
                    for statement in chain(*_MIGRATIONS[version:], [f"PRAGMA user_version = {FORMAT}"]):
                        database.execute(statement)
                yield database
        except (sqlite3.Error, OSError, json.JSONDecodeError) as error:
            raise WorkspaceError(
                f"The workspace {self.path} cannot be used ({error}). Nothing in it was changed."
            ) from None


def _connect(stack: ExitStack, file: Path | str) -> sqlite3.Connection:
    """Return a connection that commits, or after an error rolls back, and closes with the stack."""
    connection = stack.enter_context(closing(sqlite3.connect(file, timeout=30)))
    return stack.enter_context(connection)
