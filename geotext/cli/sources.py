"""From a command's arguments to the corpus that it is about, and from its result to a file."""

from argparse import Namespace
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import fields
from pathlib import Path

import pandas as pd

from geotext.cli import run_record, say
from geotext.corpus import area_files, query_texts, writing
from geotext.corpus.geopackage import Extras
from geotext.corpus.model import Corpus
from geotext.corpus.narrowing import Narrowing
from geotext.corpus.options import Columns, ReadOptions
from geotext.errors import InputError
from geotext.service.analyses import documents
from geotext.service.catalogue import Catalogue
from geotext.service.view import View
from geotext.workspace.database import Workspace

_INPUT_ARGUMENTS = (
    "source",
    "sources",
    "later",
    "texts",
    "also",
    "places",
    "references",
    "context",
    "points",
    "names",
    "boundary",
    "within",
    "areas",
)


def catalogue(arguments: Namespace) -> Catalogue:
    """Return the corpora of the workspace that the command names."""
    return Catalogue(Workspace.at(getattr(arguments, "workspace", None)))


def read_options(arguments: Namespace) -> ReadOptions:
    """Return the command's options for reading a file."""
    return ReadOptions.of(
        {f.name: getattr(arguments, f.name) for f in (*fields(Columns), *fields(ReadOptions)) if f.name != "columns"}
    )


def open_view(arguments: Namespace, source: str) -> View:
    """Return the view of a stored corpus or a file, narrowed as the command says."""
    conditions = [condition.partition("=") for condition in arguments.where or ()]
    if any(not equals for _, equals, _ in conditions) or len({column for column, _, _ in conditions}) > 1:
        raise InputError("Write --where as COLUMN=VALUE, and use one column.")
    narrowing = Narrowing(
        column=conditions[0][0] if conditions else None,
        values=tuple(value for _, _, value in conditions),
        area=area_files.read_boundary(arguments.within) if arguments.within else None,
        area_name=Path(arguments.within).name if arguments.within else "",
        author=arguments.by,
        since=arguments.since,
        before=arguments.before,
    )
    view = catalogue(arguments).open_source(source, read_options(arguments), narrowing)
    documents.corpus(view)  # a filter that leaves nothing is refused before any work
    if view.dataset.workspace is None:
        print_remarks(view.dataset.corpus)
    if narrowing:
        say(documents.summary(view).scope)
    return view


def source_view(arguments: Namespace, formats: Sequence[str] = writing.FORMATS) -> View:
    """Return the view of SOURCE, once it is clear that --out can take the result."""
    writing.check_format(arguments.out, formats)
    refuse_overwriting(arguments, arguments.out)
    return open_view(arguments, arguments.source)


def refuse_overwriting(arguments: Namespace, out: Path) -> None:
    """Raise if `out` is a file that the command reads, or would join a folder that it reads, or is a stored file."""
    for file in _inputs(arguments):
        if _same(file, out) or (out.suffix == ".parquet" and _same(file, out.parent)):
            raise InputError(
                f"Writing {out} would overwrite or change {file}, which is being read. Choose another name."
            )
    if out.resolve().is_relative_to(catalogue(arguments).workspace.path / "corpora"):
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
    """Return the rows of TEXTS."""
    if arguments.texts in catalogue(arguments).table().index:
        return query_texts.from_corpus(catalogue(arguments).open(arguments.texts).dataset.corpus)
    return query_texts.read(arguments.texts, text=arguments.texts_column, id_column=arguments.texts_id)


def print_remarks(corpus: Corpus) -> None:
    """Print the reader's notes on a corpus, and how many rows it set aside."""
    for note in corpus.notes:
        say(note)
    if len(corpus.set_aside):
        reasons = "; ".join(
            f"{count:,} {reason}" for reason, count in corpus.set_aside["reason"].value_counts().items()
        )
        say(f"Rows set aside: {reasons}. `geotext export --set-aside` writes them out.")


def write(arguments: Namespace, view: View, table: pd.DataFrame, what: str, extras: Extras | None = None) -> None:
    """Write a result to --out with the record of the run, and say how many of `what` went where."""
    say_written(
        table,
        what,
        arguments.out,
        writing.write(table, arguments.out, extras, run_record.of(arguments, view).entries()),
    )


def write_bytes(data: bytes, path: Path) -> None:
    """Write a report or a figure, and say how large it is."""
    writing.write_bytes(data, path)
    say(f"Wrote {len(data) / 1e6:.1f} MB to {path}.")


def say_written(table: pd.DataFrame, what: str, path: Path, layer: str | None) -> None:
    """Say how many of `what` went to a file, and to which layer if it has others."""
    say(f"Wrote {len(table):,} {what} to {path}" + (f", as its layer {layer}." if layer else "."))
