"""The commands that rerun the papers' experiments."""

from argparse import Namespace
from collections.abc import Mapping
from pathlib import Path

import pandas as pd

from geotext.classify.dbpedia import DBpedia
from geotext.cli import say, sources
from geotext.corpus import writing
from geotext.errors import InputError
from geotext.names.paper.published_results import WHY_SPLIT_BY_NAME, WHY_THEY_DIFFER
from geotext.result_tables import stack
from geotext.service.analyses import classify as class_results
from geotext.service.analyses import documents, name_lists, temporal, topics
from geotext.views import time_views
from geotext.workspace.reply_cache import ReplyCache


def _make_folder(arguments: Namespace) -> None:
    """Make the output folder before the work, so that none is lost."""
    if arguments.out:
        try:
            arguments.out.mkdir(parents=True, exist_ok=True)
        except OSError as error:
            raise InputError(f"Cannot make the folder {arguments.out}: {error.strerror}.") from None


def _print(tables: Mapping[str, pd.DataFrame], titles: Mapping[str, str]) -> None:
    for name, title in titles.items():
        if name in tables:
            say(f"\n{title}\n{tables[name].to_string(index=False, na_rep='', float_format=_format_number)}")


def _format_number(number: float) -> str:
    return f"{number:,.0f}" if abs(number) >= 100 else f"{number:.3f}"


def _write(arguments: Namespace, tables: Mapping[str, pd.DataFrame]) -> None:
    if not arguments.out:
        say(f"Add --out FOLDER to write every table: {', '.join(tables)}.")
        return
    files = {arguments.out / f"{name}.csv": table for name, table in tables.items()}
    for file in files:
        sources.refuse_overwriting(arguments, file)
    for file, table in files.items():
        writing.write(table, file)
    say(f"Wrote {len(tables)} tables to {arguments.out}.")


def names(arguments: Namespace) -> None:
    """Run the experiment of McKenzie et al."""
    _make_folder(arguments)
    (title, home), *others = {source: sources.open_view(arguments, source) for source in arguments.sources}.items()
    tables = name_lists.experiment(home, tuple(others), title=title, splits=arguments.splits)
    titles = {
        "cities": "N-grams, and how many match a name",
        "predictors": "Each predictor's best F",
        "forest": "The forest over half splits",
        "splits": "The forest on common names, split by phrase and by name",
        "importance": "Gini importance",
        "transfer": "Trained on the first city, tested on the others",
        "bias": "Where names were found and missed",
    }
    _print(tables, titles)
    for title, column in (
        ("False positives", tables["false_positives"]["category"]),
        ("Misses", tables["misses"]["cause"]),
    ):
        say(
            f"\n{title}: " + (", ".join(f"{count} {value}" for value, count in column.value_counts().items()) or "none")
        )
    say(f"\n{WHY_THEY_DIFFER}\n\n{WHY_SPLIT_BY_NAME}")
    _write(arguments, tables)


def time(arguments: Namespace) -> None:
    """Run the geotagging experiment of Han et al."""
    _make_folder(arguments)
    results = {}
    for source in arguments.sources:
        results[source] = tables = temporal.experiment(
            sources.open_view(arguments, source),
            places_from=arguments.places_from,
            cell_m=arguments.cell,
            at=arguments.at and pd.Timestamp(arguments.at),
        )
        wide = {
            figure: tables["accuracy"].pivot_table(figure, "words", "method", sort=False).sort_index().reset_index()
            for figure in ("accuracy", "median_error_m")
        }
        titles = {
            "setup": source,
            "accuracy": "Accuracy by the number of words",
            "median_error_m": "Median error in metres",
            "significance": "Paired tests (McNemar)",
        }
        _print(tables | wide, titles)
        say(f"\n{time_views.geotagging_verdict(tables)}")
    _write(arguments, stack(results, "corpus"))


def locate(arguments: Namespace) -> None:
    """Run the experiment of Abbasi and Alesheikh."""
    _make_folder(arguments)
    results = {}
    for source in arguments.sources:
        view = sources.open_view(arguments, source)
        tables = {name: documents.with_ids(view, table) for name, table in topics.experiment(view).items()}
        results[source] = tables
        _print(tables, {"summary": f"{source}: errors, with 95% intervals", "spaces": "The accuracy of directions"})
        say(tables["setup"].at[0, "notes"])
    _write(arguments, stack(results, "corpus"))


def classify(arguments: Namespace) -> None:
    """Run the experiment of Schulz et al."""
    if (arguments.spotlight is None) != (arguments.sparql is None):
        raise InputError("DBpedia needs both --spotlight and --sparql.")
    _make_folder(arguments)
    workspace = sources.catalogue(arguments).workspace
    dbpedia = None
    if arguments.spotlight:
        chosen = {} if arguments.confidence is None else {"confidence": arguments.confidence}
        dbpedia = DBpedia(arguments.spotlight, arguments.sparql, ReplyCache(workspace), **chosen)
    elif arguments.confidence is not None:
        raise InputError("--confidence is Spotlight's, so it needs --spotlight and --sparql.")
    stems = [Path(source).name.removesuffix(".csv") for source in arguments.sources]
    titles = stems if len(set(stems)) == len(stems) else arguments.sources
    tables = class_results.experiment(
        {title: sources.open_view(arguments, source) for title, source in zip(titles, arguments.sources, strict=True)},
        knowledge=dbpedia,
        workspace=workspace,
        quick=arguments.quick,
        embeddings=arguments.embeddings,
    )
    titles_of_tables = {
        "summary": "Weighted F1, and macro F1. A feature group's is the mean of its learners'",
        "learners": "Did abstraction help each learner? (Wilcoxon)",
        "friedman": "Do the feature groups differ? (Friedman, and Nemenyi's critical distance at p = 0.01)",
        "ranks": "Mean ranks",
        "balance": "Class balance",
        "balance_correlation": "Its correlation with the scores",
    }
    _print(tables, titles_of_tables)
    say(tables["setup"].at[0, "notes"])
    if dbpedia and dbpedia.refused:
        say(f"Posts that Spotlight refused, and that have no types or categories: {len(dbpedia.refused):,}.")
    _write(arguments, tables)
