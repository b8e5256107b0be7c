"""Results kept on disk, by data, settings and code version. Any of them can be deleted at any time."""

import hashlib
import io
import shutil
import uuid
import zipfile
from collections.abc import Collection
from contextlib import suppress
from functools import cache
from pathlib import Path

import pandas as pd

from geotext.resources import DATA, PACKAGE
from geotext.result_tables import Tables
from geotext.workspace.database import Workspace

EXAMPLES = "examples"  # stands for the fingerprint of the example cities, which the code version covers
_MAX_COMPRESSED_ROWS = 5_000_000  # a longer table is a model's weights, which do not compress
_UNCOMPRESSED = {"compression": None, "use_dictionary": False}


@cache
def code_version() -> str:
    """Return a digest of the package's code and data, which any change to either alters."""
    digest = hashlib.sha256()
    for path in sorted([*PACKAGE.rglob("*.py"), *DATA.rglob("*.*")]):
        digest.update(path.read_bytes())
    return digest.hexdigest()[:16]


def _path(workspace: Workspace, fingerprint: str, key: object) -> Path:
    return (
        workspace.path
        / "kept"
        / fingerprint
        / f"{code_version()}-{hashlib.sha256(repr(key).encode()).hexdigest()[:24]}.zip"
    )


def read(workspace: Workspace, fingerprint: str, key: object) -> Tables | None:
    """Return a kept result, or None if it is absent or damaged, which the archive's checksums show."""
    try:
        with zipfile.ZipFile(_path(workspace, fingerprint, key)) as archive:
            if archive.comment.decode() != " ".join(archive.namelist()):
                return None
            return {name: pd.read_parquet(io.BytesIO(archive.read(name))) for name in archive.namelist()}
    except Exception:  # whatever is wrong with it, the remedy is to compute it again
        return None


def write(workspace: Workspace, fingerprint: str, key: object, tables: Tables) -> None:
    """Keep a result, and delete those of other code versions. A full or read-only disk is no error."""
    path = _path(workspace, fingerprint, key)
    draft = path.with_suffix(f".{uuid.uuid4().hex}")
    with suppress(OSError):
        workspace.path.mkdir(mode=0o700, parents=True, exist_ok=True)
        path.parent.mkdir(parents=True, exist_ok=True)
        for stale in path.parent.iterdir():
            if not stale.name.startswith(code_version()):
                stale.unlink()
        try:
            with zipfile.ZipFile(draft, "w") as archive:
                archive.comment = " ".join(tables).encode()
                for name, table in tables.items():
                    options = {} if len(table) < _MAX_COMPRESSED_ROWS else _UNCOMPRESSED
                    archive.writestr(name, table.to_parquet(**options))
            draft.replace(path)
        finally:
            draft.unlink(missing_ok=True)


def sweep(workspace: Workspace, fingerprints: Collection[str]) -> None:
    """Delete the kept results of every corpus whose fingerprint is not one of these."""
    for folder in (workspace.path / "kept").glob("?" * 32):
        if folder.name not in fingerprints:
            shutil.rmtree(folder, ignore_errors=True)
