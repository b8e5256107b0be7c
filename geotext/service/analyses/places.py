"""What people say about each area: portraits, pairs, themes, and the user's own numbers."""

import os
from collections.abc import Collection, Sequence
from contextlib import suppress
from dataclasses import dataclass, fields, replace
from pathlib import Path

import geopandas as gpd
import numpy as np
import pandas as pd
import shapely

from geotext.arrays import Floats, Ints
from geotext.corpus.area_files import read_areas
from geotext.corpus.areas import with_own_columns
from geotext.corpus.options import Source
from geotext.errors import InputError, UnsuitableCorpusError
from geotext.names.mapping.gazetteer import Gazetteer
from geotext.names.mapping.name_map import NameMap
from geotext.places import areas, association, columns, name_shares, pairs, portraits, themes
from geotext.places.areas import AreaSet
from geotext.places.name_shares import Period
from geotext.places.proper_names import PlaceNames
from geotext.places.strata import Strata
from geotext.places.suggestions import WordContexts
from geotext.places.tagged import TaggedCorpus
from geotext.places.themes import Theme
from geotext.places.usage import TermUsage, count_usage
from geotext.progress import report
from geotext.result_tables import Tables
from geotext.review import outlines
from geotext.service.analyses import documents, name_lists, names
from geotext.service.cache import cached
from geotext.service.view import NameLists, View
from geotext.spatial.surface import to_geoseries
from geotext.text import quotes
from geotext.text.indexed import IndexedCorpus
from geotext.workspace import theme_store

_MAX_SENTENCES = 30
_FILE = "file"


@dataclass(frozen=True)
class AreaQuery:
    """Which areas are described, and how.

    They are the values of a `column`, or the polygons of the stored `list` or the `file`, or else the found names.
    A `drawn` shape, as WKT in degrees, comes before them. `hold` is a column to hold constant, and `place_names`
    counts names as words.
    """

    column: str | None = None
    list: str | None = None
    file: NameLists | None = None
    drawn: str = ""
    hold: str | None = None
    place_names: bool = False

    def with_polygons(self, given: Source, lists: Collection[str] = ()) -> AreaQuery:
        """Return the query for the stored list with this title, or else for the polygons in a file or a frame."""
        if self.column is not None:
            raise InputError("The areas are either polygons or the values of a column. Give one of the two.")
        if isinstance(given, str) and given in lists:
            return replace(self, list=given)
        if isinstance(given, str) and not os.path.lexists(Path(given).expanduser()):
            stored = f"Its lists are: {', '.join(lists)}." if lists else "It has no lists."
            raise InputError(f"{given!r} is neither a file nor one of the corpus's lists. {stored}")
        return replace(self, file=NameLists({_FILE: read_areas(given)}))

    @property
    def areas_only(self) -> AreaQuery:
        """The query without the settings that change no area."""
        return replace(self, hold=None, place_names=False)


@dataclass(frozen=True)
class Measure:
    """A `column` of numbers: the documents', or else with `of_polygons` that of the query's polygons."""

    column: str
    of_polygons: bool = False


@dataclass(frozen=True)
class ColumnChoices:
    """The documents' columns that can be `areas`, be `held` constant, or serve as `numbers`, and those `shared`."""

    areas: tuple[str, ...]
    held: tuple[str, ...]
    numbers: tuple[str, ...]
    shared: tuple[str, ...] = ()


# What the analyses rest on


@cached(documents_only=True)
def tagged(view: View) -> TaggedCorpus:
    """Return the corpus with its languages, lemmas, boilerplate and negations."""
    if not documents.is_worth_keeping(view):
        return _tag(view)
    return TaggedCorpus.from_tables(_with_inferred_authors(view), _tag_tables(view))


@cached(documents_only=True)
def _with_inferred_authors(view: View) -> IndexedCorpus:
    return documents.indexed(view).with_inferred_authors()


@cached(documents_only=True, on_disk=True, size=1)
def _tag_tables(view: View) -> Tables:
    return _tag(view).to_tables()


def _tag(view: View) -> TaggedCorpus:
    documents.prepare_tokens(view)
    report("Finding each text's language and boilerplate")
    return TaggedCorpus.of(_with_inferred_authors(view))


def found_names(view: View) -> tuple[Gazetteer, NameMap] | None:
    """Return the reviewed names and their map, or None if the corpus can give no names."""
    with suppress(UnsuitableCorpusError):
        return names.gazetteer(view), names.city_map(view)
    return None


@cached()
def _place_names(view: View, file: NameLists | None) -> PlaceNames:
    listed = [lists for lists in (view.name_lists, file) if lists]
    keys = frozenset(key for lists in listed for key in name_lists.combined(view, lists)["key"] if not key.isdecimal())
    gazetteer = None
    with suppress(UnsuitableCorpusError):
        gazetteer = names.gazetteer(view).names
    return PlaceNames.of(gazetteer, keys)


@cached(documents_only=True, size=2)
def _usage(view: View, place_names: PlaceNames, with_names: bool) -> TermUsage:
    if with_names or not documents.is_worth_keeping(view):
        return _count(view, place_names, with_names)
    return TermUsage.from_tables(tagged(view), _usage_tables(view, place_names), place_names=False)


@cached(documents_only=True, on_disk=True, latest_only=True, size=1)
def _usage_tables(view: View, place_names: PlaceNames) -> Tables:
    return _count(view, place_names, False).to_tables()


def _count(view: View, place_names: PlaceNames, with_names: bool) -> TermUsage:
    corpus = tagged(view)
    report("Counting who uses each phrase")
    return count_usage(corpus, place_names, place_names=with_names)


@cached(documents_only=True, size=3)
def _strata(view: View, place_names: PlaceNames, with_names: bool, hold: str | None) -> Strata:
    return Strata(_usage(view, place_names, with_names), hold)


def strata(view: View, query: AreaQuery) -> Strata:
    """Return the terms and the strata of authors that a query compares."""
    place_names = PlaceNames() if query.place_names else _place_names(view, query.file)
    return _strata(view, place_names, query.place_names, query.hold)


def polygons(view: View, query: AreaQuery) -> gpd.GeoDataFrame | None:
    """Return the query's polygons, or None if its areas are of another kind."""
    if query.file is not None:
        return query.file[_FILE]
    return None if query.list is None else name_lists.polygons_of(view, query.list)


def area_set(view: View, query: AreaQuery) -> AreaSet:
    """Return the query's areas."""
    return _area_set(view, query.areas_only)


@cached(size=6)
def _area_set(view: View, query: AreaQuery) -> AreaSet:
    indexed = documents.indexed(view)
    if query.drawn:
        others = None
        with suppress(UnsuitableCorpusError):
            others = _area_set(view, replace(query, drawn=""))
        return areas.with_shape(indexed, others, drawn_shape(view, query))
    if query.column is not None:
        return areas.from_column(indexed, query.column)
    given = polygons(view, query)
    return areas.from_name_map(indexed, names.city_map(view)) if given is None else areas.from_polygons(indexed, given)


def drawn_shape(view: View, query: AreaQuery) -> shapely.Geometry:
    """Return the query's drawn shape on the corpus's plane."""
    return documents.indexed(view).space.project_shape(outlines.from_value(query.drawn))


def values(view: View, query: AreaQuery, measure: Measure) -> Floats:
    """Return each document's value of a measure, or NaN."""
    indexed = documents.indexed(view)
    if not measure.of_polygons:
        return columns.numbers_of(indexed.corpus.column(measure.column), measure.column)
    given = polygons(view, query)
    if given is None or measure.column not in given:
        raise InputError(f"The areas have no column {measure.column!r}.")
    return association.polygon_values(indexed.space, given, measure.column)


def measure_named(view: View, query: AreaQuery, column: str) -> Measure:
    """Return the measure that a column's name means: that of the query's polygons if they have it."""
    given = polygons(view, query)
    return Measure(column, of_polygons=given is not None and column in given)


# Choices


def column_choices(view: View) -> ColumnChoices:
    """Return the documents' columns that suit each use."""
    return replace(_column_choices(view), shared=shared_columns(view))


@cached(documents_only=True)
def _column_choices(view: View) -> ColumnChoices:
    corpus = documents.indexed(view).corpus
    table = pd.DataFrame({header: corpus.column(header) for header in ("label", "group", "source", *corpus.attributes)})
    numbers, counts = columns.numeric_columns(table), table.nunique()
    is_few = (counts > 1) & (counts <= columns.MAX_CATEGORIES)
    is_grouping = (counts > 1) & (counts <= min(areas.MAX_AREAS, len(corpus) / 20)) & ~counts.index.isin(numbers)
    return ColumnChoices(
        tuple(counts.index[is_few | is_grouping]),
        tuple(counts.index[is_few | counts.index.isin(numbers)]),
        tuple(numbers),
    )


def shared_columns(view: View) -> tuple[str, ...]:
    """Return the documents' columns that the owner lets others use."""
    workspace = view.dataset.workspace
    shared = theme_store.shared_columns(workspace, view.name) if workspace else []
    return tuple(column for column in shared if column not in view.dataset.corpus.author_columns)


@cached()
def polygon_numbers(view: View, query: AreaQuery) -> list[str]:
    """Return the numeric columns of the query's polygons."""
    given = polygons(view, query)
    return [] if given is None else columns.numeric_columns(given.drop(columns="name"))


def stored_themes(view: View) -> list[Theme]:
    """Return the corpus's themes, the oldest first."""
    workspace = view.dataset.workspace
    return [Theme(*theme) for theme in theme_store.themes(workspace, view.name).items()] if workspace else []


# The analyses


@cached(size=6)
def shapes(view: View, query: AreaQuery) -> pd.DataFrame:
    """Return each `area` with its `shape` and its `shade`, in degrees and fit for a map."""
    return shapes_of(view, area_set(view, query))


def shapes_of(view: View, chosen: AreaSet) -> pd.DataFrame:
    """Return `shapes` for some areas."""
    space = documents.projection(view)
    simple = {
        column: space.shape_in_degrees(shapely.simplify(chosen.table[column].to_numpy(object), space.scale_m / 300))
        for column in ("shape", "shade")
    }
    return chosen.table.assign(**simple)


def with_geometry(view: View, query: AreaQuery, table: pd.DataFrame) -> gpd.GeoDataFrame:
    """Return a table with the outline of each row's `area`."""
    return geometry_joined(view, area_set(view, query), table)


def geometry_joined(view: View, chosen: AreaSet, table: pd.DataFrame) -> gpd.GeoDataFrame:
    """Return `with_geometry` for some areas."""
    outlines_by_area = to_geoseries(documents.projection(view), chosen.table["shape"]).set_axis(chosen.table["area"])
    unique = outlines_by_area[~outlines_by_area.index.duplicated()]
    return gpd.GeoDataFrame(table, geometry=unique.reindex(table["area"]).array)


@cached(size=6)
def describe(view: View, query: AreaQuery) -> portraits.Portraits:
    """Return every area's portrait."""
    return portraits.Portraits(**_usual_portraits(view)) if query == AreaQuery() else _portraits(view, query)


@cached(on_disk=True, size=1)
def _usual_portraits(view: View) -> Tables:
    """Only those that the page opens on are kept, since there is no end to the shapes that can be drawn."""
    return _portraits(view, AreaQuery()).to_tables()


def _portraits(view: View, query: AreaQuery) -> portraits.Portraits:
    chosen, compared = area_set(view, query), strata(view, query)
    report("Describing each area")
    return portraits.describe(compared, chosen)


def portrait_table(view: View, query: AreaQuery, table: str = "words") -> pd.DataFrame:
    """Return one of the portraits' tables. That of the areas has their own columns."""
    if table not in (choices := [field.name for field in fields(portraits.Portraits)]):
        raise InputError(f"The table must be one of {', '.join(choices)}, not {table!r}.")
    found = getattr(describe(view, query), table)
    return with_own_columns(found, area_set(view, query).columns) if table == "areas" else found.copy()


@cached(size=8)
def pair(view: View, query: AreaQuery, first: str, second: str) -> pairs.AreaPair:
    """Return how two areas' words differ."""
    return pairs.compare_pair(strata(view, query), area_set(view, query), first, second)


@cached(size=6)
def names_used(view: View, query: AreaQuery, period: Period = "all", measure: Measure | None = None) -> pd.DataFrame:
    """Return the tidy table of area, name and period."""
    measured = None if measure is None else (measure.column, values(view, query, measure))
    return name_shares.name_shares(names.gazetteer(view), area_set(view, query), period, measure=measured)


@cached(documents_only=True)
def theme_use(view: View, theme: Theme) -> themes.ThemeUse:
    """Return where a theme's words are used."""
    return themes.find_theme(tagged(view), theme)


@cached(size=16)
def theme_shares(view: View, query: AreaQuery, theme: Theme) -> themes.ThemeShares:
    """Return each area's share of authors who use a theme."""
    return themes.theme_shares(tagged(view), area_set(view, query), theme_use(view, theme))


def theme_table(view: View, query: AreaQuery, chosen: Sequence[Theme]) -> pd.DataFrame:
    """Return `theme_shares` for some themes, or else for the stored ones, as one table with the areas' own columns."""
    if not (chosen := chosen or stored_themes(view)):
        raise InputError("The corpus has no stored theme. Give one, as a name and some words.")
    table = pd.concat([theme_shares(view, query, theme).areas for theme in chosen], ignore_index=True)
    return with_own_columns(table, area_set(view, query).columns)


def suggestions(view: View, theme: Theme) -> list[str]:
    """Return more words for a theme."""
    return _contexts(view, _place_names(view, None)).suggest(theme)


@cached(documents_only=True, size=1)
def _contexts(view: View, place_names: PlaceNames) -> WordContexts:
    return WordContexts.of(_usage(view, place_names, False))


@cached(size=6)
def associate(
    view: View, query: AreaQuery, measure: Measure, tested: tuple[Theme, ...] = ()
) -> association.Association:
    """Return the words, themes and names that go with a measure."""
    numbers = values(view, query, measure)
    return association.associate(strata(view, query), numbers, themes=tested, names=found_names(view))


def term_sentences(view: View, query: AreaQuery, term: str, area: str | None = None) -> pd.DataFrame:
    """Return sentences that use one of the results' terms, from an area or from anywhere, one for each author."""
    usage = strata(view, query).usage
    rows = np.flatnonzero(usage.terms["term"] == term)
    tokens = np.concatenate([np.empty(0, int), *map(usage.uses, rows.tolist())])
    lengths = np.repeat(usage.terms["words"].to_numpy()[rows], np.diff(usage.indptr)[rows])
    return _sentences(view, query, area, tokens, lengths)


def theme_sentences(view: View, query: AreaQuery, theme: Theme, area: str | None = None) -> pd.DataFrame:
    """Return sentences that count towards a theme, from an area or from anywhere, one for each author."""
    found = theme_use(view, theme)
    return _sentences(view, query, area, found.tokens, found.lengths)


def _sentences(view: View, query: AreaQuery, area: str | None, tokens: Ints, lengths: Ints) -> pd.DataFrame:
    indexed = tagged(view).indexed
    if area is not None:
        chosen = area_set(view, query)
        is_there = np.isin(indexed.stream.document[tokens], chosen.documents(chosen.find(area)))
        tokens, lengths = tokens[is_there], lengths[is_there]
    return quotes.sentences_at(indexed, tokens, lengths, _MAX_SENTENCES)
