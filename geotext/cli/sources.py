"""From a command's arguments to the corpus that it is about, and from its result to a file."""

from argparse import Namespace
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import fields
from pathlib import Path

import pandas as pd

from geotext.cli import say
from geotext.corpus import areas, query_texts, writing
from geotext.corpus.model import Corpus
from geotext.corpus.narrowing import Narrowing
from geotext.corpus.options import Columns, ReadOptions
from geotext.errors import InputError
from geotext.service.library import Library
from geotext.service.study import Study
from geotext.workspace.database import Workspace

_INPUT_ARGUMENTS = ("source", "sources", "later", "texts", "also", "places", "references", "boundary", "within")


def library(arguments: Namespace) -> Library:
    return Library(Workspace.at(getattr(arguments, "workspace", None)))


def read_options(arguments: Namespace) -> ReadOptions:
    return ReadOptions.of(
        {f.name: getattr(arguments, f.name) for f in (*fields(Columns), *fields(ReadOptions)) if f.name != "columns"}
    )


def open_study(arguments: Namespace, source: str) -> Study:
    conditions = [condition.partition("=") for condition in arguments.where or ()]
    if any(not equals for _, equals, _ in conditions) or len({column for column, _, _ in conditions}) > 1:
        raise InputError("Write --where as COLUMN=VALUE, and use one column.")
    part = Narrowing(
        column=conditions[0][0] if conditions else None,
        values=tuple(value for _, _, value in conditions),
        area=areas.read_boundary(arguments.within) if arguments.within else None,
        author=arguments.by,
        since=arguments.since and pd.Timestamp(arguments.since),
        before=arguments.before and pd.Timestamp(arguments.before),
    )
    study = library(arguments).open_source(source, read_options(arguments), part)
    if study.workspace is None:
        remark_on(study.corpus)
    return study


def subject(arguments: Namespace, formats: Sequence[str] = writing.FORMATS) -> Study:
    """The study of SOURCE, once it is clear that --out can take the result."""
    writing.check_format(arguments.out, formats)
    refuse_overwriting(arguments, arguments.out)
    return open_study(arguments, arguments.source)


def refuse_overwriting(arguments: Namespace, out: Path) -> None:
    """Raise if `out` is a file that the command reads, or would join a folder that it reads, or is a stored file."""
    for file in _inputs(arguments):
        if _same(file, out) or (out.suffix == ".parquet" and _same(file, out.parent)):
            raise InputError(
                f"Writing {out} would overwrite or change {file}, which is being read. Choose another name."
            )
    if out.resolve().is_relative_to(library(arguments).workspace.path / "corpora"):
        raise InputError(f"{out} is among the workspace's stored corpora. Choose another folder.")


def _inputs(arguments: Namespace) -> Iterator[Path]:
    for name in _INPUT_ARGUMENTS:
        given = getattr(arguments, name, None) or []
        yield from (Path(file).expanduser() for file in (given if isinstance(given, list) else [given]) if file)


def _same(first: Path, second: Path) -> bool:
    """By identity on the disk, so that links and other spellings of a path count."""
    with suppress(OSError):
        return first.samefile(second)
    return False


def texts(arguments: Namespace) -> query_texts.QueryTexts:
    """The rows of TEXTS."""
    if arguments.texts in library(arguments).catalogue().index:
        return query_texts.from_corpus(library(arguments).open(arguments.texts).corpus)
    return query_texts.read(arguments.texts, text=arguments.texts_column, id_column=arguments.texts_id)


def remark_on(corpus: Corpus) -> None:
    for note in corpus.notes:
        say(note)
    if len(corpus.set_aside):
        reasons = "; ".join(
            f"{count:,} {reason}" for reason, count in corpus.set_aside["reason"].value_counts().items()
        )
        say(f"Rows set aside: {reasons}. `geotext export --set-aside` writes them out.")


def write(table: pd.DataFrame, path: Path, what: str) -> None:
    layer = writing.write(table, path)
    say(f"Wrote {len(table):,} {what} to {path}" + (f", as its layer {layer}." if layer else "."))
