"""What people say about each area."""

from collections.abc import Iterable, Mapping
from typing import Literal

import geopandas as gpd
import pandas as pd

from geotext.api.reading import view_of
from geotext.corpus.inputs import CorpusLike
from geotext.corpus.options import Source
from geotext.places.name_shares import Period
from geotext.places.themes import Theme
from geotext.service.analyses import places
from geotext.service.analyses.places import AreaQuery
from geotext.service.view import View

type Themes = Mapping[str, str | Iterable[str]]


def describe_areas(
    data: CorpusLike,
    *,
    areas: Source | None = None,
    area_column: str | None = None,
    hold: str | None = None,
    place_names: bool = False,
    table: Literal["words", "less", "landmarks", "alike", "areas"] = "words",
) -> pd.DataFrame:
    """Return the words that set each area apart, as `geotext describe` does.

    Each author counts once, and is compared with authors elsewhere who write in the same language and at about the
    same length. The false-discovery rate is held to 5% over all areas. Terms are ranked by their log-odds ratio with
    an informative prior (Monroe, Colaresi and Quinn, 2008).

    Parameters
    ----------
    data
        A DataFrame, a GeoDataFrame in any CRS, a path or a corpus.
    areas
        The title of one of the corpus's name lists, or a file or a GeoDataFrame of polygons. By default, the found
        names' footprints.
    area_column
        Make an area of each value of this column instead.
    hold
        A column to hold constant, such as "room_type".
    place_names
        Whether to count the names of places as words.
    table
        "words" for what is said more, "less" for what is said less, "landmarks" for proper names, "alike" for the
        areas that are described most alike, or "areas" for each one's size and outline.

    Returns
    -------
    A row per `area` and `term`, strongest first: the `authors` who use it there, their `share`, the `share_elsewhere`,
    the `q_value`, the share's 95% interval (`share_low`, `share_high`), the `share_expected` of comparable authors,
    the `score`, and the `variants` folded into it. "alike" has `area`, `other`, `similarity` and `terms`. "areas" has
    `area`, `authors`, `findings`, the `reason` if it was not described, and the polygons' own columns.

    Examples
    --------
    >>> import geotext
    >>> found = geotext.describe_areas(geotext.load("example-saltmere"), areas="Official districts")
    >>> list(found.columns[:6])
    ['area', 'term', 'authors', 'share', 'share_elsewhere', 'q_value']
    """
    view, query = _open(data, areas, AreaQuery(column=area_column, hold=hold, place_names=place_names))
    found = places.portrait_table(view, query, table)
    return places.with_geometry(view, query, found) if table == "areas" else found


def compare_areas(
    data: CorpusLike,
    first: str,
    second: str,
    *,
    areas: Source | None = None,
    area_column: str | None = None,
    hold: str | None = None,
    place_names: bool = False,
) -> pd.DataFrame:
    """Return how two areas' words differ, as `geotext describe --between` does.

    Parameters
    ----------
    data
        A DataFrame, a GeoDataFrame in any CRS, a path or a corpus.
    first, second
        The areas' names. An author with texts in both counts for the smaller.
    areas, area_column, hold, place_names
        As for `describe_areas`.

    Returns
    -------
    A row per `term`: `first_authors`, `first_share`, `second_authors` and `second_share`. Those that set the two apart
    come first, with the area that they are `said_more_in`, a `q_value` and a `score`.

    Examples
    --------
    >>> import geotext
    >>> terms = geotext.compare_areas(geotext.load("example-saltmere"), "Fenwick", "Ropery", place_names=True)
    >>> terms.set_index("term").at["Ropery", "said_more_in"]
    'Ropery'
    """
    view, query = _open(data, areas, AreaQuery(column=area_column, hold=hold, place_names=place_names))
    return places.pair(view, query, first, second).terms.copy()


def theme_shares(
    data: CorpusLike, themes: Themes | None = None, *, areas: Source | None = None, area_column: str | None = None
) -> gpd.GeoDataFrame:
    """Return each area's share of authors who use each theme, as `geotext themes` does.

    A word counts in any of its forms, unless it is denied ("not quiet") or part of a copied passage. Shares are among
    the authors who write in a language of the theme's, and are shrunk towards the corpus's by empirical Bayes.

    Parameters
    ----------
    data
        A DataFrame, a GeoDataFrame in any CRS, a path or a corpus.
    themes
        Each theme's words by its name. By default, those stored with the corpus.
    areas, area_column
        As for `describe_areas`.

    Returns
    -------
    A row per `area` and `theme`, with the area's outline and its own columns: the `area_authors`, the `authors` who
    use the theme, their `raw_share`, and the shrunk `share` with its 95% interval (`share_low`, `share_high`). It is
    shrunk towards `share_expected`. An area is `thin` with under 15 authors.

    Examples
    --------
    >>> import geotext
    >>> shares = geotext.theme_shares(geotext.load("example-saltmere"), {"Quiet": "quiet, calm, peaceful"})
    >>> bool(shares["share"].between(0, 1).all())
    True
    """
    view, query = _open(data, areas, AreaQuery(column=area_column))
    return places.with_geometry(view, query, places.theme_table(view, query, _themes(themes)))


def associate(
    data: CorpusLike,
    column: str,
    *,
    areas: Source | None = None,
    themes: Themes | None = None,
    hold: str | None = None,
    place_names: bool = False,
) -> pd.DataFrame:
    """Return the words, themes and names that go with a number, as `geotext associate` does.

    Authors are compared only with their neighbours, since any two things that vary smoothly over a city will
    correlate. What is found is association, and not cause.

    Parameters
    ----------
    data
        A DataFrame, a GeoDataFrame in any CRS, a path or a corpus.
    column
        A numeric column of the polygons in `areas`, or else of the documents.
    themes
        Each theme's words by its name. By default, those stored with the corpus.
    areas, hold, place_names
        As for `describe_areas`.

    Returns
    -------
    A row per `kind` (word, theme or name) and `term`: whether it `goes_with` higher or lower values, the `authors`
    who use it, its share in the lowest and highest third (`share_at_low`, `share_at_high`), `q_value`, `score` and
    `variants`. Words are listed only if they are findings. A name's shares are of claims around its edge.

    Examples
    --------
    >>> import geotext
    >>> texts = geotext.load("example-saltmere").corpus.to_frame()
    >>> found = geotext.associate(texts.assign(length=texts["text"].str.len()), "length")
    >>> list(found.columns[:3])
    ['kind', 'term', 'goes_with']
    """
    view, query = _open(data, areas, AreaQuery(hold=hold, place_names=place_names))
    tested = tuple(_themes(themes) or places.stored_themes(view))
    return places.associate(view, query, places.measure_named(view, query, column), tested).table()


def names_by_area(
    data: CorpusLike,
    *,
    areas: Source | None = None,
    area_column: str | None = None,
    period: Period = "all",
    median: str | None = None,
) -> pd.DataFrame:
    """Return a tidy table of the names that people use in each area and period, as `geotext area-names` does.

    Parameters
    ----------
    data
        A DataFrame, a GeoDataFrame in any CRS, a path or a corpus.
    areas, area_column
        As for `describe_areas`.
    period
        "all", "year", "quarter", "month", or "source" for each file that was loaded.
    median
        A numeric column whose median to add, for the area's texts and for those that claim the name.

    Returns
    -------
    A row per `area`, `name` and `period`, with the polygons' own columns: the `area_authors`, the `authors` who use
    the name, the `claim_share` who say that they are in it, and the `mention_share` who use it at all.

    Examples
    --------
    >>> import geotext
    >>> used = geotext.names_by_area(geotext.load("example-saltmere"), areas="Official districts")
    >>> used.query("area == 'Saint Aldric'")["name"].iloc[0]
    'Marrowgate'
    """
    view, query = _open(data, areas, AreaQuery(column=area_column))
    measure = None if median is None else places.measure_named(view, query, median)
    return places.names_used(view, query, period, measure).copy()


def _open(data: CorpusLike, areas: Source | None, query: AreaQuery) -> tuple[View, AreaQuery]:
    view = view_of(data)
    return view, query if areas is None else query.with_polygons(areas, view.name_lists)


def _themes(themes: Themes | None) -> list[Theme]:
    if not isinstance(themes, Mapping | None):
        raise TypeError(f"Expected a dict of each theme's words by its name, not {type(themes).__name__}.")
    return [Theme.of(name, words) for name, words in (themes or {}).items()]
