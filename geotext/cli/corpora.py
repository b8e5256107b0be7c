"""The commands that keep the workspace."""

import sys
from argparse import Namespace
from functools import partial

from geotext.cli import printable, say, sources
from geotext.errors import WorkspaceError
from geotext.service import annotations, documents, links, replacement


def store(arguments: Namespace) -> None:
    library, name, options = sources.library(arguments), arguments.name, sources.read_options(arguments)
    replacing = library.check_name(name)
    passed_on = replacing and not arguments.revoke_links and replacement.describe_links(library, name)
    if replacing and not arguments.replace:
        _confirm(f"There is already a corpus named {name!r}. {passed_on or ''}".strip())
    read = partial(library.read, arguments.files)
    if replacing:
        corpus, taken_over = replacement.read_successor(library, name, options, read, fresh=arguments.fresh)
    else:
        corpus, taken_over = read(options), []
    if replacing and arguments.revoke_links:
        links.revoke_all(library, name)
        taken_over.append("Its links are revoked.")
    library.store(name, corpus, replacing=replacing)
    say(f"Stored {len(corpus):,} documents as {name}.")
    say(
        "Columns: "
        + "; ".join(f"{role} = {', '.join(columns)}" for role, columns in corpus.columns.items() if columns)
        + "."
    )
    sources.remark_on(corpus)
    if decisions := library.catalogue().at[name, "decisions"]:
        taken_over.append(f"The {decisions:,} decisions made under this name apply to it.")
    if passed_on:
        taken_over.append(f"{passed_on} `geotext links revoke` ends one.")
    for sentence in filter(None, [*taken_over, library.describe_unlisted()]):
        say(sentence)


def _confirm(situation: str) -> None:
    question = printable(f"{situation} Replace it, keeping its decisions? [y/N] ")
    if not sys.stdin.isatty() or input(question).lower() not in ("y", "yes"):
        raise WorkspaceError(f"{situation} Add --replace to replace it; its decisions are kept.")


def catalogue(arguments: Namespace) -> None:
    library = sources.library(arguments)
    table = library.catalogue()
    table["imported"] = table["imported"].mask(table["invented"], "invented example")
    say(table.reset_index()[["name", "documents", "decisions", "imported"]].to_string(index=False))
    if unlisted := library.describe_unlisted():
        say(unlisted)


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
    imported = annotations.load(
        sources.library(arguments), arguments.name, arguments.file, day_first=arguments.day_first
    )
    say(f"Added {imported.added:,} decisions to {arguments.name}.")
    for remark in imported.remarks:
        say(remark)
