"""The commands that analyse a corpus."""

from argparse import Namespace

from geotext.cli import say, sources
from geotext.corpus.name_files import read_own_names
from geotext.corpus.times import to_timestamp
from geotext.errors import InputError
from geotext.names.comparison.changes import changes_layer
from geotext.names.comparison.official_areas import official_layer
from geotext.names.query_positions import read_points
from geotext.service.analyses import changes, name_lists, own_names, shortfall, temporal
from geotext.service.analyses import names as name_results
from geotext.service.analyses import terms as term_results
from geotext.views import qgis, wording


def terms(arguments: Namespace) -> None:
    """Write each term's spatial statistics."""
    view = sources.source_view(arguments)
    table = term_results.statistics(view, min_count=arguments.min_count, paper=arguments.paper, border=arguments.border)
    sources.write(arguments, view, table, "terms")


def names(arguments: Namespace) -> None:
    """Write the names on the map with their shapes, or to a CSV every candidate."""
    if arguments.names is not None:
        _own_names(arguments)
        return
    view, min_score = sources.source_view(arguments), arguments.min_score
    if arguments.out.suffix.lower() == ".csv":
        table = name_results.table(view, arguments.method, min_score=min_score or 0.0)
        sources.write(arguments, view, table, "candidates")
    else:
        table = name_results.spatial_export(view, arguments.method, shape=arguments.shape, min_score=min_score)
        extras = None
        if arguments.method == "default" and arguments.out.suffix.lower() == ".gpkg":
            extras = qgis.extras(
                lambda shape: name_results.spatial_export(view, shape=shape, min_score=min_score),
                arguments.shape,
            )
        sources.write(arguments, view, table, "names" if min_score is None else "candidates", extras)
        if min_score is None:
            found = "These are the names on the map." if len(table) else "No name is on the map."
            say(f"{found} --min-score 0 writes every candidate.")
    if arguments.method == "default" and (notice := shortfall.notice(view)):
        say(notice)


def _own_names(arguments: Namespace) -> None:
    if arguments.method != "default" or arguments.min_score is not None:
        raise InputError("--names ranks nothing, so it cannot go with --method paper or --min-score.")
    given = read_own_names(arguments.names)
    view, extras = sources.source_view(arguments), None
    table = own_names.layer(view, given, shape=arguments.shape)
    if arguments.out.suffix.lower() == ".gpkg":
        extras = qgis.extras(lambda shape: own_names.layer(view, given, shape=shape), arguments.shape)
    sources.write(arguments, view, table, "names", extras)
    if missing := int((table["reason"] != "").sum()):
        say(f"There is no footprint for {missing:,} of them. The column `reason` says why.")


def label(arguments: Namespace) -> None:
    """Write the rows of POINTS with what each position is called."""
    view, catalogue = sources.source_view(arguments), sources.catalogue(arguments)
    given = arguments.points
    if given in catalogue.table().index:
        given = catalogue.open(given).dataset.corpus
    points = read_points(given, lat=arguments.points_lat, lon=arguments.points_lon, crs=arguments.points_crs)
    answers = name_results.labels(view, points)
    sources.write(arguments, view, points.for_file(answers, arguments.out.suffix.lower()), "rows")
    say(wording.labelled(answers, points.degrees))
    if notice := shortfall.notice(view):
        say(notice)


def official(arguments: Namespace) -> None:
    """Write how people's names differ from a list's polygons."""
    view = sources.source_view(arguments)
    comparison = name_lists.against_official(view, arguments.list)
    table = official_layer(comparison, by_name=arguments.by_name)
    sources.write(arguments, view, table, "names" if arguments.by_name else "areas")


def compare(arguments: Namespace) -> None:
    """Write how each name changed between two corpora, or across a date."""
    if (arguments.later is None) == (arguments.at is None):
        raise InputError("Give either a second SOURCE, or --at and a date.")
    first = sources.source_view(arguments)
    if arguments.at:
        found = changes.across_date(first, to_timestamp(arguments.at)).changes
    else:
        second, labels = sources.open_view(arguments, arguments.later), (arguments.source, arguments.later)
        found = changes.between_corpora(first, second, keep_order=arguments.keep_order, labels=labels).changes
        if found.labels != labels:
            say(f"By their dates {labels[1]} is the earlier, so it comes first. --keep-order prevents that.")
    for sentence in (wording.changes_summary(found), *wording.what_was_compared(found)):
        say(sentence)
    sources.write(arguments, first, changes_layer(found), "names")


def time(arguments: Namespace) -> None:
    """Write each word's pattern and sinusoid."""
    view = sources.source_view(arguments)
    table = temporal.table(view, arguments.method, arguments.window).drop(columns="spark")
    say(", ".join(f"{count:,} {pattern}" for pattern, count in table["pattern"].value_counts().items()) + ".")
    sources.write(arguments, view, table, "words")
