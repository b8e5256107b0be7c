"""Stored corpora. Each is a folder of Parquet files that never changes, and counts only once its row is committed."""

import hashlib
import json
import os
import shutil
import time
import uuid
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

import geopandas as gpd
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import shapely

from geotext import paging
from geotext.corpus.model import Corpus
from geotext.corpus.texts import Texts
from geotext.errors import WorkspaceError
from geotext.workspace import result_store
from geotext.workspace.database import Workspace

_TABLES = ("documents", "attributes", "set_aside")
_BOUNDARY = "boundary.wkb"
_FINGERPRINTED = sorted([_BOUNDARY, "texts.parquet", *(f"{table}.parquet" for table in _TABLES)])
_UNFINISHED = "unfinished"  # a file that marks a folder while an import is writing it
_ABANDONED_AFTER_S = 3600
_UNREADABLE = (OSError, ValueError, pa.ArrowException, shapely.errors.ShapelyError)


@dataclass(frozen=True)
class CorpusEntry:
    """A stored corpus's row in the database.

    `fingerprint` is a hash of what results depend on: the documents, their texts and columns, and the boundary.
    """

    name: str
    folder: str
    fingerprint: str
    documents: int
    imported: str
    details: dict[str, Any]


@dataclass(frozen=True, eq=False)
class Geography:
    """A stored corpus's boundary, name lists and context layers. Those that cannot be read are named in `damaged`."""

    boundary: shapely.Geometry | None
    lists: dict[str, gpd.GeoDataFrame]
    context: dict[str, gpd.GeoDataFrame]
    damaged: list[str]


def entries(workspace: Workspace) -> dict[str, CorpusEntry]:
    """Return the stored corpora's entries by name, newest first."""
    with workspace.transaction() as database:
        rows = database.execute(
            "SELECT name, folder, fingerprint, documents, imported, details FROM corpora ORDER BY imported DESC"
        )
        return {row[0]: CorpusEntry(*(*row[:-1], json.loads(row[-1]))) for row in rows}


def save(
    workspace: Workspace, name: str, corpus: Corpus, *, replace: bool, based_on: CorpusEntry | None = None
) -> None:
    """Store a corpus under a name, atomically. A name that is taken is refused unless `replace` is set.

    One that is `based_on` the stored corpus is refused if that has changed meanwhile, lest the change be lost.
    """
    folder = workspace.path / "corpora" / uuid.uuid4().hex
    entries(workspace)  # refuses a newer workspace before anything is written
    try:
        checksums = _write(workspace, folder, corpus)
        details = {
            "columns": corpus.columns,
            "notes": corpus.notes,
            "inputs": corpus.inputs,
            "read_with": corpus.read_with,
            "references": list(corpus.references),
            "context": list(corpus.context),
            "checksums": checksums,
        }
        imported = datetime.now(UTC).isoformat()
        row = (name, folder.name, _fingerprint(checksums), len(corpus), imported, json.dumps(details))
        with workspace.transaction(writing=True) as database:
            old = database.execute("SELECT folder FROM corpora WHERE name = ?", (name,)).fetchone()
            if old and not replace:
                raise WorkspaceError(f"There is already a corpus named {name!r}.")
            if based_on and (not old or old[0] != based_on.folder):
                raise WorkspaceError(f"The corpus {name!r} was changed meanwhile, so nothing was stored. Try again.")
            database.execute("INSERT OR REPLACE INTO corpora VALUES (?, ?, ?, ?, ?, ?)", row)
            # Before the commit, so that no corpus is ever both listed and marked for deletion.
            (folder / _UNFINISHED).unlink()
    except Exception:
        shutil.rmtree(folder, ignore_errors=True)
        raise
    _delete_unused(workspace, old[0] if old else None)


def load(workspace: Workspace, entry: CorpusEntry) -> Corpus:
    """Return a stored corpus, having checked that its files are as they were written."""
    folder = workspace.path / "corpora" / entry.folder
    geography = load_geography(workspace, entry)
    damaged = f"The stored corpus {entry.name!r} is damaged. Import it again; its decisions are safe."
    try:
        if geography.damaged:
            raise ValueError(f"{' and '.join(geography.damaged)} cannot be read")
        if _fingerprint({name: _checksum(folder / name) for name in _FINGERPRINTED}) != entry.fingerprint:
            raise ValueError("its files have changed since it was imported")
        texts = Texts.from_parquet(pa.OSFile(str(folder / "texts.parquet")), damaged)
        tables = {table: _read_table(folder / f"{table}.parquet") for table in _TABLES}
    except _UNREADABLE as error:
        raise WorkspaceError(f"{damaged} ({error})") from None
    if tables["attributes"].columns.empty:  # Parquet then keeps no rows
        tables["attributes"] = pd.DataFrame(index=tables["documents"].index, columns=tables["attributes"].columns)
    return Corpus(
        **tables,
        texts=texts,
        boundary=geography.boundary,
        references=geography.lists,
        context=geography.context,
        columns=entry.details["columns"],
        notes=tuple(entry.details["notes"]),
        read_with=tuple(entry.details.get("read_with", ())),
        inputs=tuple((name, digest) for name, digest in entry.details.get("inputs", ())),  # format 1 had none
    )


def _read_table(path: Path) -> pd.DataFrame:
    with pq.ParquetFile(path, pre_buffer=False) as file:
        if file.metadata.num_rows <= paging.HELD_ROWS or not file.metadata.num_columns:
            return file.read().to_pandas()
        return paging.stack_tables(pa.table(batch) for batch in file.iter_batches(paging.BATCH_ROWS))


def load_geography(workspace: Workspace, entry: CorpusEntry) -> Geography:
    """Return whatever can be read of a stored corpus's boundary, name lists and context layers."""
    folder = workspace.path / "corpora" / entry.folder
    checksums = entry.details.get("checksums", {})  # format 1 kept only the fingerprint

    def checked(name: str) -> Path:
        if name in checksums and _checksum(folder / name) != checksums[name]:
            raise ValueError(name)
        return folder / name

    def layers(stem: str, titles: list[str], what: str) -> dict[str, gpd.GeoDataFrame]:
        readable = {}
        for i, title in enumerate(titles):
            try:
                readable[title] = gpd.read_parquet(checked(f"{stem}-{i}.parquet"))
            except _UNREADABLE:
                damaged.append(f"{what} {title}")
        return readable

    boundary = None
    damaged = []
    try:
        boundary = shapely.from_wkb(checked(_BOUNDARY).read_bytes() or None)
    except _UNREADABLE:
        damaged.append("the boundary")
    lists = layers("reference", entry.details["references"], "the list")
    context = layers("context", entry.details.get("context", []), "the context layer")  # format 1 had none
    return Geography(boundary, lists, context, damaged)


def remove(workspace: Workspace, entry: CorpusEntry) -> None:
    """Delete a stored corpus and its cached results. Its decisions and themes stay."""
    with workspace.transaction(writing=True) as database:
        database.execute("DELETE FROM corpora WHERE name = ? AND folder = ?", (entry.name, entry.folder))
        database.execute("DELETE FROM shared_columns WHERE corpus = ?", (entry.name,))
    _delete_unused(workspace, entry.folder)


def unlisted(workspace: Workspace) -> list[Path]:
    """Return the finished corpus folders that the database lacks, as when it was emptied or is an old copy."""
    finished = [folder for folder in _folders(workspace) if not (folder / _UNFINISHED).exists()]
    listed = {entry.folder for entry in entries(workspace).values()}
    return [folder for folder in finished if folder.name not in listed and (folder / _BOUNDARY).exists()]


def _write(workspace: Workspace, folder: Path, corpus: Corpus) -> dict[str, str]:
    """Write the files to the disk, and return the checksum of each."""
    try:
        workspace.path.mkdir(mode=0o700, parents=True, exist_ok=True)
        folder.mkdir(parents=True)
        (folder / _UNFINISHED).touch()
        for table in _TABLES:
            _write_table(folder / f"{table}.parquet", getattr(corpus, table))
        corpus.texts.to_parquet(folder / "texts.parquet")
        for i, names in enumerate(corpus.references.values()):
            names.to_parquet(folder / f"reference-{i}.parquet")
        for i, layer in enumerate(corpus.context.values()):
            layer.to_parquet(folder / f"context-{i}.parquet")
        (folder / _BOUNDARY).write_bytes(shapely.to_wkb(corpus.boundary) or b"")
        files = [path for path in folder.iterdir() if path.name != _UNFINISHED]
        for path in files:
            with path.open("r+b") as file:
                os.fsync(file.fileno())
        return {path.name: _checksum(path) for path in files}
    except OSError as error:
        raise WorkspaceError(
            f"The corpus could not be stored in {workspace.path} ({error}). Nothing there was changed."
        ) from None


def _write_table(path: Path, table: pd.DataFrame) -> None:
    if len(table) <= paging.HELD_ROWS:
        table.to_parquet(path, index=False)
        return
    with pq.ParquetWriter(path, pa.Schema.from_pandas(table.head(1), preserve_index=False)) as writer:
        for batch in paging.batches(table):
            writer.write_table(pa.Table.from_pandas(batch, preserve_index=False))


def _checksum(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def _fingerprint(checksums: Mapping[str, str]) -> str:
    return hashlib.sha256(b"".join(bytes.fromhex(checksums[name]) for name in _FINGERPRINTED)).hexdigest()[:32]


def _folders(workspace: Workspace) -> list[Path]:
    return sorted((workspace.path / "corpora").glob("?" * 32))


def _delete_unused(workspace: Workspace, replaced: str | None) -> None:
    """Delete a replaced corpus's files and results, and the folders that killed imports left over an hour ago."""
    current = entries(workspace).values()
    listed = {entry.folder for entry in current}
    for folder in _folders(workspace):
        if folder.name not in listed and (folder.name == replaced or _is_abandoned(folder)):
            shutil.rmtree(folder, ignore_errors=True)
    result_store.sweep(workspace, {entry.fingerprint for entry in current})


def _is_abandoned(folder: Path) -> bool:
    with suppress(OSError):
        return (folder / _UNFINISHED).exists() and time.time() - folder.stat().st_mtime > _ABANDONED_AFTER_S
    return False
