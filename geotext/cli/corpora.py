"""The commands that keep the workspace."""

import sys
from argparse import Namespace

from geotext.cli import printable, say, sources
from geotext.errors import WorkspaceError
from geotext.service import annotations, documents


def store(arguments: Namespace) -> None:
    library, name, options = sources.library(arguments), arguments.name, sources.read_options(arguments)
    replacing = arguments.replace
    if library.check_name(name) and not replacing:
        question = printable(f"There is already a corpus named {name!r}.")
        replacing = sys.stdin.isatty() and input(f"{question} Replace it, keeping its decisions? [y/N] ").lower() in (
            "y",
            "yes",
        )
        if not replacing:
            raise WorkspaceError(f"{question} Add --replace to replace it; its decisions are kept.")
    corpus = library.read(arguments.files, options)
    library.store(name, corpus, replacing=replacing)
    say(f"Stored {len(corpus):,} documents as {name}.")
    say(
        "Columns: "
        + "; ".join(f"{role} = {', '.join(columns)}" for role, columns in corpus.columns.items() if columns)
        + "."
    )
    sources.remark_on(corpus)
    if decisions := library.catalogue().at[name, "decisions"]:
        say(f"The {decisions:,} decisions made under this name apply to it.")


def catalogue(arguments: Namespace) -> None:
    table = sources.library(arguments).catalogue()
    table["imported"] = table["imported"].mask(table["invented"], "invented example")
    say(table.reset_index()[["name", "documents", "decisions", "imported"]].to_string(index=False))


def remove(arguments: Namespace) -> None:
    kept = sources.library(arguments).remove(arguments.name)
    say(f"Removed {arguments.name}.")
    if kept:
        say(
            f"Its {kept:,} decisions are kept: `geotext annotations export` writes them, "
            "and they apply to any corpus that takes its name."
        )


def export(arguments: Namespace) -> None:
    study = sources.subject(arguments)
    table = (
        documents.set_aside(study) if arguments.set_aside else documents.export(study, everything=arguments.all_columns)
    )
    sources.write(table, arguments.out, "rows")


def export_decisions(arguments: Namespace) -> None:
    sources.refuse_overwriting(arguments, arguments.file)
    sources.write(annotations.export(sources.library(arguments), arguments.name), arguments.file, "decisions")


def import_decisions(arguments: Namespace) -> None:
    say(
        f"Added {annotations.load(sources.library(arguments), arguments.name, arguments.file):,} decisions to "
        f"{arguments.name}."
    )
