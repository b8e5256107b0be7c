"""The commands on what people say about each area."""

from argparse import Namespace

import pandas as pd

from geotext.cli import say, sources
from geotext.errors import InputError
from geotext.places.themes import Theme
from geotext.service import themes as stored
from geotext.service.analyses import places
from geotext.service.analyses.places import AreaQuery
from geotext.service.results import Results
from geotext.service.view import View
from geotext.views import place_wording


def describe(arguments: Namespace) -> None:
    """Write each area's distinctive terms, or how two areas differ."""
    if arguments.between and arguments.table:
        raise InputError("--between writes a table of its own, so it cannot go with --table.")
    view, query = _open(arguments)
    if arguments.between:
        pair = places.pair(view, query, *arguments.between)
        say(place_wording.pair(pair))
        sources.write(arguments, view, pair.terms, "terms")
        return
    say(place_wording.coverage(places.describe(view, query)))
    _write(arguments, view, query, places.portrait_table(view, query, arguments.table or "words"))


def themes(arguments: Namespace) -> None:
    """Write each area's share of each theme."""
    given = _themes(arguments)
    view, query = _open(arguments)
    table = places.theme_table(view, query, given)
    for theme in given:
        if unused := places.theme_shares(view, query, theme).unused:
            say(f"No text uses these words of {theme.name}: {', '.join(unused)}.")
        if more := places.suggestions(view, theme):
            say(f"Words that may belong to {theme.name}: {', '.join(more)}.")
        if arguments.save:
            stored.save(Results(view), theme)
    _write(arguments, view, query, table)


def associate(arguments: Namespace) -> None:
    """Write what goes with a numeric column."""
    given = _themes(arguments)
    view, query = _open(arguments)
    measure = places.measure_named(view, query, arguments.number)
    found = places.associate(view, query, measure, tuple(given or places.stored_themes(view)))
    say(f"{place_wording.association(found, measure.column)} {place_wording.NOT_CAUSE}")
    sources.write(arguments, view, found.table(), "rows")


def area_names(arguments: Namespace) -> None:
    """Write the tidy table of area, name and period."""
    view, query = _open(arguments)
    measure = None if arguments.median is None else places.measure_named(view, query, arguments.median)
    _write(arguments, view, query, places.names_used(view, query, arguments.period, measure))


def _open(arguments: Namespace) -> tuple[View, AreaQuery]:
    view = sources.source_view(arguments)
    query = AreaQuery(column=arguments.area_column, hold=arguments.hold, place_names=arguments.place_names)
    return view, query if arguments.areas is None else query.with_polygons(arguments.areas, view.name_lists)


def _themes(arguments: Namespace) -> list[Theme]:
    given = [written.partition("=") for written in arguments.theme or ()]
    if not all(equals for _, equals, _ in given):
        raise InputError('Write --theme as NAME=WORDS, such as "Quiet=quiet,calm,peaceful".')
    return [Theme.of(name, words) for name, _, words in given]


def _write(arguments: Namespace, view: View, query: AreaQuery, table: pd.DataFrame) -> None:
    """In a spatial format each row has its area's outline."""
    if arguments.out.suffix.lower() in (".gpkg", ".geojson"):
        table = places.with_geometry(view, query, table)
    sources.write(arguments, view, table, "rows")
