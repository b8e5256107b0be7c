"""The commands that analyse a corpus."""

from argparse import Namespace

import pandas as pd

from geotext.cli import say, sources
from geotext.errors import InputError
from geotext.service import api, comparison
from geotext.service import names as naming
from geotext.views import wording


def terms(arguments: Namespace) -> None:
    table = api.term_statistics(
        sources.subject(arguments), min_count=arguments.min_count, paper=arguments.paper, border=arguments.border
    )
    sources.write(table, arguments.out, "terms")


def names(arguments: Namespace) -> None:
    study = sources.subject(arguments)
    shape = None if arguments.out.suffix.lower() == ".csv" else arguments.shape
    sources.write(
        naming.table(study, arguments.method, shape=shape, min_score=arguments.min_score), arguments.out, "candidates"
    )


def official(arguments: Namespace) -> None:
    table = api.against_official(sources.subject(arguments), reference=arguments.list, by_name=arguments.by_name)
    sources.write(table, arguments.out, "names" if arguments.by_name else "areas")


def compare(arguments: Namespace) -> None:
    if (arguments.later is None) == (arguments.at is None):
        raise InputError("Give either a second SOURCE, or --at and a date.")
    first = sources.subject(arguments)
    if arguments.at:
        changes = comparison.across(first, pd.Timestamp(arguments.at))
    else:
        second, labels = sources.open_study(arguments, arguments.later), (arguments.source, arguments.later)
        changes = comparison.between(first, second, keep_order=arguments.keep_order, labels=labels)
        if changes.labels != labels:
            say(f"By their dates {labels[1]} is the earlier, so it comes first. --keep-order prevents that.")
    for sentence in (wording.changes(changes), *wording.what_was_compared(changes)):
        say(sentence)
    sources.write(comparison.changes_layer(changes), arguments.out, "names")


def time(arguments: Namespace) -> None:
    table = api.words_in_time(sources.subject(arguments), method=arguments.method, window_days=arguments.window)
    say(", ".join(f"{count:,} {pattern}" for pattern, count in table["pattern"].value_counts().items()) + ".")
    sources.write(table, arguments.out, "words")
