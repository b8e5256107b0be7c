"""Results kept on disk, by data, settings and code version. Any of them can be deleted at any time."""

import hashlib
import json
import mmap
import os
import re
import shutil
import uuid
import zipfile
from collections.abc import Collection
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pandas as pd

from geotext import paging
from geotext.resources import DATA, PACKAGE
from geotext.result_tables import Tables, arrow_file
from geotext.workspace.database import Workspace

EXAMPLES = "examples"  # stands for the fingerprint of the example cities, which the code version covers
# A longer table of one column of numbers, such as a model's weights, is mapped into memory and not read.
_MAX_READ_ROWS = 1_000_000
_WRITTEN_AT_ONCE = 16_000_000
_ALIGNMENT = 64
_KEY_DIGITS = 24
_CODE_SUFFIXES = (".py", ".html", ".css", ".js")
_DATA_SUFFIXES = (".toml", ".json", ".npz", ".crfsuite")
# A wheel's copy of the files beside the package, hidden files, and copies such as "names (1).py" or "names.old.py".
_NOT_OURS = re.compile(r"^_bundle/|(^|/)\.|[^\w/.-]|\..*\.")
written_here: set[str] = set()  # the `stamps` of the results that this process has written


@cache
def code_version() -> str:
    """Return a digest of the package's code and data, which is the same in a checkout and in its wheel."""
    digest = hashlib.sha256()
    for folder, suffixes in ((PACKAGE, _CODE_SUFFIXES), (DATA, _DATA_SUFFIXES)):
        files = (path.relative_to(folder) for path in folder.rglob("*") if path.suffix in suffixes)
        for file in sorted(file.as_posix() for file in files if not _NOT_OURS.search(file.as_posix())):
            digest.update((folder / file).read_bytes().replace(b"\r\n", b"\n"))  # as git may leave them on Windows
    return digest.hexdigest()[:16]


class ReportKey(NamedTuple):
    """The key of a corpus's kept report, which is made from the other results and so is not counted among them."""

    corpus: str


def _path(workspace: Workspace, fingerprint: str, key: object) -> Path:
    name = f"{code_version()}-{hashlib.sha256(repr(key).encode()).hexdigest()[:_KEY_DIGITS]}"
    return workspace.path / "kept" / fingerprint / f"{name}{'-report' if isinstance(key, ReportKey) else ''}.zip"


def read(workspace: Workspace, fingerprint: str, key: object) -> Tables | None:
    """Return a kept result, or None if it is absent or damaged, which the archive's checksums show."""
    try:
        with zipfile.ZipFile(_path(workspace, fingerprint, key)) as archive:
            if archive.comment.decode() != " ".join(archive.namelist()):
                return None
            return {member.filename: _read_table(archive, member) for member in archive.infolist()}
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
                    _write_table(archive, name, table)
            written_here.add(_stamp(path, draft.stat()))
            draft.replace(path)
        finally:
            draft.unlink(missing_ok=True)


def stamps(workspace: Workspace, fingerprint: str) -> set[str]:
    """Return a stamp for each of a corpus's kept results but reports. It changes when the result is written again."""
    found = set()
    for path in (workspace.path / "kept" / fingerprint).glob(f"{code_version()}-{'?' * _KEY_DIGITS}.zip"):
        with suppress(OSError):
            found.add(_stamp(path, path.stat()))
    return found


def _stamp(path: Path, status: os.stat_result) -> str:
    return f"{path.name} {status.st_ino} {status.st_mtime_ns}"


def _write_table(archive: zipfile.ZipFile, name: str, table: pd.DataFrame) -> None:
    """Write a table as Parquet or, if it is to be mapped, as its bare numbers, with their type in a comment."""
    is_numbers = table.shape[1] == 1 and isinstance(kind := table.dtypes.iloc[0], np.dtype) and kind.kind in "biuf"
    if len(table) <= _MAX_READ_ROWS or not is_numbers or not table.index.equals(pd.RangeIndex(len(table))):
        archive.writestr(name, table.to_parquet())
        return
    member, values = zipfile.ZipInfo(name), np.ascontiguousarray(table.iloc[:, 0])
    member.comment = json.dumps([table.columns[0], values.dtype.str, len(values)]).encode()
    with archive.open(member, "w", force_zip64=True) as content:
        assert archive.fp
        content.write(bytes(-archive.fp.tell() % _ALIGNMENT))
        for first in range(0, len(values), _WRITTEN_AT_ONCE):
            content.write(values[first : first + _WRITTEN_AT_ONCE].data)
            paging.release()


def _read_table(archive: zipfile.ZipFile, member: zipfile.ZipInfo) -> pd.DataFrame:
    if not member.comment:
        return pd.read_parquet(arrow_file(archive.read(member)))
    column, kind, count = json.loads(member.comment)
    assert archive.fp
    with archive.open(member) as content:
        start = archive.fp.tell()
        while content.read(1 << 20):  # which tests the checksum
            pass
    offset = start + -start % _ALIGNMENT
    if offset + count * np.dtype(kind).itemsize != start + member.file_size:
        raise ValueError("The comment, which has no checksum, does not describe these bytes.")
    # Copy-on-write, since numba would compile each kernel again for an array that is read-only. Nothing may
    # write to it, for `paging.release` would undo that.
    values = np.frombuffer(paging.mapped(archive.fp, mmap.ACCESS_COPY), kind, count, offset)
    return pd.DataFrame({column: values}, copy=False)


def sweep(workspace: Workspace, fingerprints: Collection[str]) -> None:
    """Delete the kept results of every corpus whose fingerprint is not one of these, and every kept report."""
    for report in (workspace.path / "kept").glob("*/*-report.zip"):
        with suppress(OSError):
            report.unlink()
    for folder in (workspace.path / "kept").glob("?" * 32):
        if folder.name not in fingerprints:
            shutil.rmtree(folder, ignore_errors=True)
