"""Stored corpora. Each is a folder of Parquet files that never changes, and counts only once its row is committed."""

import hashlib
import json
import os
import shutil
import time
import uuid
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

import geopandas as gpd
import pandas as pd
import pyarrow as pa
import shapely

from geotext.corpus.model import Corpus
from geotext.corpus.texts import Texts
from geotext.errors import WorkspaceError
from geotext.workspace import kept
from geotext.workspace.database import Workspace

_TABLES = ("documents", "attributes", "set_aside")
_ABANDONED_AFTER_S = 3600


@dataclass(frozen=True)
class Entry:
    """`fingerprint` covers what results depend on: the documents, their texts and columns, and the boundary."""

    name: str
    folder: str
    fingerprint: str
    documents: int
    imported: str
    details: dict[str, Any]


def entries(workspace: Workspace) -> dict[str, Entry]:
    """By name, newest first."""
    with workspace.transaction() as database:
        rows = database.execute(
            "SELECT name, folder, fingerprint, documents, imported, details FROM corpora ORDER BY imported DESC"
        )
        return {row[0]: Entry(*(*row[:-1], json.loads(row[-1]))) for row in rows}


def save(workspace: Workspace, name: str, corpus: Corpus, *, replace: bool) -> None:
    folder = workspace.path / "corpora" / uuid.uuid4().hex
    entries(workspace)  # refuses a newer workspace before anything is written
    try:
        fingerprint = _write(workspace, folder, corpus)
        details = {"columns": corpus.columns, "notes": corpus.notes, "references": list(corpus.references)}
        row = (name, folder.name, fingerprint, len(corpus), datetime.now(UTC).isoformat(), json.dumps(details))
        with workspace.transaction(writing=True) as database:
            old = database.execute("SELECT folder FROM corpora WHERE name = ?", (name,)).fetchone()
            if old and not replace:
                raise WorkspaceError(f"There is already a corpus named {name!r}.")
            database.execute("INSERT OR REPLACE INTO corpora VALUES (?, ?, ?, ?, ?, ?)", row)
    except Exception:
        shutil.rmtree(folder, ignore_errors=True)
        raise
    _sweep(workspace, old and old[0])


def load(workspace: Workspace, entry: Entry) -> Corpus:
    folder = workspace.path / "corpora" / entry.folder
    damaged = f"The stored corpus {entry.name!r} is damaged. Import it again; its decisions are safe."
    try:
        texts = Texts.from_parquet(pa.OSFile(str(folder / "texts.parquet")), damaged)
        tables = {table: pd.read_parquet(folder / f"{table}.parquet") for table in _TABLES}
        titles = entry.details["references"]
        references = {title: gpd.read_parquet(folder / f"reference-{i}.parquet") for i, title in enumerate(titles)}
        boundary = shapely.from_wkb((folder / "boundary.wkb").read_bytes() or None)
    except (OSError, pa.ArrowException) as error:
        raise WorkspaceError(f"{damaged} ({error})") from None
    tables["attributes"] = tables["attributes"].reindex(
        tables["documents"].index
    )  # with no columns, Parquet keeps no rows
    return Corpus(
        **tables,
        texts=texts,
        boundary=boundary,
        references=references,
        columns=entry.details["columns"],
        notes=tuple(entry.details["notes"]),
    )


def remove(workspace: Workspace, entry: Entry) -> None:
    with workspace.transaction(writing=True) as database:
        database.execute("DELETE FROM corpora WHERE name = ? AND folder = ?", (entry.name, entry.folder))
    _sweep(workspace, entry.folder)


def _write(workspace: Workspace, folder: Path, corpus: Corpus) -> str:
    digest = hashlib.sha256()
    try:
        workspace.path.mkdir(mode=0o700, parents=True, exist_ok=True)
        folder.mkdir(parents=True)
        for table in _TABLES:
            getattr(corpus, table).to_parquet(folder / f"{table}.parquet", index=False)
        corpus.texts.to_parquet(folder / "texts.parquet")
        for i, names in enumerate(corpus.references.values()):
            names.to_parquet(folder / f"reference-{i}.parquet")
        (folder / "boundary.wkb").write_bytes(shapely.to_wkb(corpus.boundary) or b"")
        for path in sorted(folder.iterdir()):
            with path.open("r+b") as file:
                os.fsync(file.fileno())
                if not path.name.startswith("reference"):
                    digest.update(hashlib.file_digest(file, "sha256").digest())
    except OSError as error:
        raise WorkspaceError(
            f"The corpus could not be stored in {workspace.path} ({error}). Nothing there was changed."
        ) from None
    return digest.hexdigest()[:32]


def _sweep(workspace: Workspace, replaced: str | None) -> None:
    """Deletes a replaced corpus's files and results, and what killed imports left. A running one is too new to go."""
    current = entries(workspace).values()
    for folder in (workspace.path / "corpora").glob("?" * 32):
        abandoned = folder.exists() and time.time() - folder.stat().st_mtime > _ABANDONED_AFTER_S
        if folder.name not in {entry.folder for entry in current} and (folder.name == replaced or abandoned):
            shutil.rmtree(folder, ignore_errors=True)
    kept.sweep(workspace, {entry.fingerprint for entry in current})
