"""The commands that import, list, remove and export corpora."""

import sys
from argparse import Namespace
from functools import partial

from geotext.cli import printable, say, sources
from geotext.corpus.model import Corpus
from geotext.errors import InputError, WorkspaceError
from geotext.service import appending, links, replacement
from geotext.service.analyses import documents
from geotext.views import wording


def store(arguments: Namespace) -> None:
    """Store files as a corpus, and say what it takes over from any that it replaces."""
    if arguments.append:
        _append(arguments)
        return
    catalogue, name, options = sources.catalogue(arguments), arguments.name, sources.read_options(arguments)
    replacing = catalogue.check_name(name)
    passed_on = replacement.describe_links(catalogue, name) if replacing and not arguments.revoke_links else ""
    if replacing and not arguments.replace:
        _confirm(f"There is already a corpus named {name!r}. {passed_on}".strip())
    read = partial(catalogue.read, arguments.files)
    if replacing:
        corpus, taken_over = replacement.read_replacement(catalogue, name, options, read, fresh=arguments.fresh)
    else:
        corpus, taken_over = read(options), []
    if replacing and arguments.revoke_links:
        links.revoke_all(catalogue, name)
        taken_over.append("Its links are revoked.")
    catalogue.store(name, corpus, replacing=replacing)
    say(f"Stored {len(corpus):,} documents as {name}.")
    say(wording.with_positions(corpus))
    _print_columns(corpus)
    sources.print_remarks(corpus)
    if decisions := catalogue.table().at[name, "decisions"]:
        taken_over.append(f"The {decisions:,} decisions made under this name apply to it.")
    if passed_on:
        taken_over.append(f"{passed_on} `geotext links revoke` ends one.")
    for sentence in filter(None, [*taken_over, catalogue.describe_unlisted()]):
        say(sentence)


def _append(arguments: Namespace) -> None:
    if arguments.replace or arguments.fresh or arguments.revoke_links:
        raise InputError("--append keeps the corpus, so it cannot go with --replace, --fresh or --revoke-links.")
    catalogue, name, options = sources.catalogue(arguments), arguments.name, sources.read_options(arguments)
    if not catalogue.check_name(name):
        raise WorkspaceError(f"There is no stored corpus named {name!r} to add to. Leave out --append to begin one.")
    pending = appending.prepare(catalogue, name, catalogue.parse(arguments.files, options), options)
    appending.commit(catalogue, pending)
    for sentence in pending.addition.describe():
        say(sentence)
    say(f"{name} has {len(pending.addition.corpus):,} documents.")
    say(wording.with_positions(pending.addition.corpus))
    _print_columns(pending.new)
    sources.print_remarks(pending.new)


def _print_columns(corpus: Corpus) -> None:
    say(
        "Columns: "
        + "; ".join(f"{role} = {', '.join(columns)}" for role, columns in corpus.columns.items() if columns)
        + "."
    )


def _confirm(situation: str) -> None:
    question = printable(f"{situation} Replace it, keeping its decisions? [y/N] ")
    if not sys.stdin.isatty() or input(question).lower() not in ("y", "yes"):
        raise WorkspaceError(
            f"{situation} Add --replace to replace it, or --append to add to it; its decisions are kept."
        )


def list_corpora(arguments: Namespace) -> None:
    """Print the stored corpora and the example cities."""
    catalogue = sources.catalogue(arguments)
    table = catalogue.table()
    table["imported"] = table["imported"].mask(table["invented"], "invented example")
    say(table.reset_index()[["name", "documents", "decisions", "imported"]].to_string(index=False))
    if unlisted := catalogue.describe_unlisted():
        say(unlisted)


def remove(arguments: Namespace) -> None:
    """Remove a stored corpus, keeping its decisions."""
    kept = sources.catalogue(arguments).remove(arguments.name)
    say(f"Removed {arguments.name}.")
    if kept:
        say(
            f"Its {kept:,} decisions are kept: `geotext annotations export` writes them, "
            "and they apply to any corpus that takes its name."
        )


def export(arguments: Namespace) -> None:
    """Write the documents as read, or the rows that were set aside."""
    view = sources.source_view(arguments)
    if arguments.set_aside:
        table = documents.set_aside(view)
    else:
        table = documents.export(view, all_columns=arguments.all_columns)
    sources.write(arguments, view, table, "rows")
