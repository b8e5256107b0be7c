"""The commands that analyse a corpus."""

from argparse import Namespace

import pandas as pd

from geotext.cli import say, sources
from geotext.corpus import writing
from geotext.errors import InputError
from geotext.service import api, comparison, evaluation
from geotext.service import names as naming

_PRINTED = {
    "cities": "N-grams, and how many match a name",
    "predictors": "Each predictor's best F",
    "forest": "The forest over half splits",
    "importance": "Gini importance",
    "transfer": "Trained on the first city, tested on the others",
    "bias": "Where names were found and missed",
}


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
        changes = comparison.between(first, sources.open_study(arguments, arguments.later))
    changed = changes.table.loc[changes.table["change"] != "none", "change"].value_counts()
    say(
        ", ".join(f"{count} {change}" for change, count in changed.items()) + "."
        if len(changed)
        else "No detectable change."
    )
    say(f"{changes.carried_over:.0%} of the later wording was carried over unchanged by its authors.")
    sources.write(comparison.changes_layer(changes), arguments.out, "names")


def evaluate_names(arguments: Namespace) -> None:
    if arguments.out:
        try:
            arguments.out.mkdir(parents=True, exist_ok=True)
        except OSError as error:
            raise InputError(f"Cannot make the folder {arguments.out}: {error.strerror}.") from None
    tables = evaluation.experiment(
        {source: sources.open_study(arguments, source) for source in arguments.sources}, splits=arguments.splits
    )
    for name, title in _PRINTED.items():
        if name in tables:
            say(f"\n{title}\n{tables[name].round(3).to_string(index=False, na_rep='')}")
    for title, column in (
        ("False positives", tables["false_positives"]["category"]),
        ("Misses", tables["misses"]["cause"]),
    ):
        say(
            f"\n{title}: " + (", ".join(f"{count} {value}" for value, count in column.value_counts().items()) or "none")
        )
    say(f"\n{evaluation.WHY_THEY_DIFFER}")
    if arguments.out:
        for name, table in tables.items():
            writing.write(table, arguments.out / f"{name}.csv")
        say(f"Wrote {len(tables)} tables to {arguments.out}.")
    else:
        say(
            "Add --out FOLDER for these tables, the correlation matrix, "
            "the threshold sweep and the mistakes one by one."
        )
