"""From a command's arguments to the corpus that it is about, and from its result to a file."""

from argparse import Namespace
from collections.abc import Sequence
from dataclasses import fields
from pathlib import Path

import pandas as pd

from geotext.cli import say
from geotext.corpus import areas, questions, writing
from geotext.corpus.model import Corpus, Narrowing
from geotext.corpus.options import Columns, ReadOptions
from geotext.errors import InputError
from geotext.service.library import Library
from geotext.service.study import Study
from geotext.workspace.database import Workspace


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
    if any(
        Path(file).resolve() == arguments.out.resolve()
        for file in (arguments.source, *map(vars(arguments).get, ("later", "texts")), *getattr(arguments, "also", ()))
        if file
    ):
        raise InputError(f"--out would overwrite {arguments.out}, which is being read. Choose another name.")
    return open_study(arguments, arguments.source)


def texts(arguments: Namespace) -> pd.DataFrame:
    """Those of TEXTS, by id."""
    if arguments.texts in library(arguments).catalogue().index:
        corpus = library(arguments).open(arguments.texts).corpus
        return corpus.texts.frame().set_axis(corpus.documents["id"])
    return questions.read(arguments.texts, text=arguments.texts_column, id_column=arguments.texts_id)


def remark_on(corpus: Corpus) -> None:
    for note in corpus.notes:
        say(note)
    if len(corpus.set_aside):
        reasons = "; ".join(
            f"{count:,} {reason}" for reason, count in corpus.set_aside["reason"].value_counts().items()
        )
        say(f"Rows set aside: {reasons}. `geotext export --set-aside` writes them out.")


def write(table: pd.DataFrame, path: Path, what: str) -> None:
    writing.write(table, path)
    say(f"Wrote {len(table):,} {what} to {path}.")
