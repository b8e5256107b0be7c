"""Portraits, themes and numbers, as viewers get them."""

from contextlib import suppress
from dataclasses import replace

import geopandas as gpd
import numpy as np
import pandas as pd
import shapely

from geotext.errors import NotAllowedError, UnsuitableCorpusError
from geotext.places import areas, association, name_shares, pairs, portraits, themes
from geotext.places.areas import AreaSet
from geotext.places.name_shares import Period
from geotext.places.themes import Theme
from geotext.result_tables import Tables
from geotext.service.analyses import places
from geotext.service.analyses.documents import indexed
from geotext.service.analyses.places import AreaQuery, Measure
from geotext.service.cache import cached
from geotext.service.redaction.common import anonymity_of
from geotext.service.redaction.names import safe_city_map, safe_gazetteer
from geotext.service.redaction.registry import replaces
from geotext.service.view import View
from geotext.spatial.contours import union


@replaces(places.column_choices)
def _column_choices(view: View) -> places.ColumnChoices:
    whole = places.column_choices(view)

    def shared(columns: tuple[str, ...]) -> tuple[str, ...]:
        return tuple(column for column in columns if column in whole.shared)

    return replace(whole, areas=shared(whole.areas), held=shared(whole.held), numbers=shared(whole.numbers))


@cached(size=6)
def _areas(view: View, query: AreaQuery) -> AreaSet:
    """The names' footprints are the viewers' own, and a column's value that too few have is left out."""
    corpus, anonymity = indexed(view), anonymity_of(view)
    if query.file is not None:
        raise NotAllowedError("A viewer may not upload areas.")
    if query.drawn:
        others = None
        with suppress(UnsuitableCorpusError):
            others = _areas(view, replace(query, drawn=""))
        return areas.with_shape(corpus, others, _snapped(view, places.drawn_shape(view, query)))
    if query.column is None:
        return areas.from_name_map(corpus, safe_city_map(view)) if query.list is None else places.area_set(view, query)
    whole = places.area_set(view, query)
    shown = whole.take(np.flatnonzero(anonymity.safe_rows(whole.members)))
    if not len(shown):
        raise UnsuitableCorpusError("No value of that column has enough authors to be shown.")
    shapes = [anonymity.safe_parts(shape, shown.documents(row)) for row, shape in enumerate(shown.table["shape"])]
    return replace(shown, table=shown.table.assign(shape=shapes, shade=shapes))


def _snapped(view: View, shape: shapely.Geometry) -> shapely.Geometry:
    """A drawn shape becomes whole cells of five authors each, or moving one corner would single out an author."""
    cell, boxes = areas.grid_cells(indexed(view).space)
    is_safe = anonymity_of(view).safe_groups(cell, np.arange(len(cell)), len(boxes))
    return union(boxes[is_safe & shapely.intersects(shape, shapely.centroid(boxes))].tolist())


def _require_stored(view: View, *asked: Theme) -> None:
    """With words of their own, a viewer could find a rare one by adding it to a common one."""
    if not set(asked) <= set(places.stored_themes(view)):
        raise NotAllowedError("A viewer sees only the themes that the owner has stored.")


@replaces(places.shapes)
@cached(size=6)
def _shapes(view: View, query: AreaQuery) -> pd.DataFrame:
    return places.shapes_of(view, _areas(view, query.areas_only))


@replaces(places.with_geometry)
def _with_geometry(view: View, query: AreaQuery, table: pd.DataFrame) -> gpd.GeoDataFrame:
    return places.geometry_joined(view, _areas(view, query.areas_only), table)


@replaces(places.describe)
@cached(size=6)
def _describe(view: View, query: AreaQuery) -> portraits.Portraits:
    return portraits.Portraits(**_usual_portraits(view)) if query == AreaQuery() else _portraits(view, query)


@cached(on_disk=True, size=1)
def _usual_portraits(view: View) -> Tables:
    return _portraits(view, AreaQuery()).to_tables()


def _portraits(view: View, query: AreaQuery) -> portraits.Portraits:
    chosen = _areas(view, query.areas_only)
    return portraits.describe(places.strata(view, query), chosen, anonymity=anonymity_of(view))


@replaces(places.pair)
@cached(size=8)
def _pair(view: View, query: AreaQuery, first: str, second: str) -> pairs.AreaPair:
    chosen = _areas(view, query.areas_only)
    return pairs.compare_pair(places.strata(view, query), chosen, first, second, anonymity=anonymity_of(view))


@replaces(places.names_used)
@cached(size=6)
def _names_used(view: View, query: AreaQuery, period: Period = "all", measure: Measure | None = None) -> pd.DataFrame:
    """The names of the files are the owner's alone."""
    if period == "source" and period not in places.shared_columns(view):
        raise NotAllowedError("A viewer may not see this.")
    chosen = _areas(view, query.areas_only)
    measured = None if measure is None else (measure.column, places.values(view, query, measure))
    return name_shares.name_shares(safe_gazetteer(view), chosen, period, measure=measured, anonymity=anonymity_of(view))


@replaces(places.theme_shares)
def _theme_shares(view: View, query: AreaQuery, theme: Theme) -> themes.ThemeShares:
    _require_stored(view, theme)
    chosen = _areas(view, query.areas_only)
    return themes.theme_shares(places.tagged(view), chosen, places.theme_use(view, theme), anonymity=anonymity_of(view))


@replaces(places.associate)
@cached(size=6)
def _associate(
    view: View, query: AreaQuery, measure: Measure, tested: tuple[Theme, ...] = ()
) -> association.Association:
    _require_stored(view, *tested)
    names = (safe_gazetteer(view), safe_city_map(view)) if places.found_names(view) else None
    numbers, strata = places.values(view, query, measure), places.strata(view, query)
    return association.associate(strata, numbers, themes=tested, names=names, anonymity=anonymity_of(view))
