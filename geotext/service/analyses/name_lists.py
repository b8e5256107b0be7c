"""Found names against the corpus's name lists: mistakes, bias, official areas, and the paper's experiment."""

from collections.abc import Callable
from contextlib import suppress

import geopandas as gpd
import pandas as pd
import shapely

from geotext.corpus import areas
from geotext.errors import NotPreparedError, UnsuitableCorpusError
from geotext.names.comparison import audit, name_lists, official_areas
from geotext.names.comparison.audit import Audit
from geotext.names.paper import error_analysis
from geotext.result_tables import Tables
from geotext.service.analyses import documents, names, ranking
from geotext.service.cache import cached
from geotext.service.view import NameLists, View
from geotext.spatial.anonymity import KAnonymity

TitledViews = tuple[tuple[str, View], ...]


def listed_names(view: View) -> gpd.GeoDataFrame:
    """Return a row per distinct name in the view's lists."""
    return combined(view, view.name_lists)


@cached(documents_only=True)
def combined(view: View, lists: NameLists) -> gpd.GeoDataFrame:
    """Return a row per distinct name in some lists."""
    return name_lists.combine(lists)


def require_lists(view: View) -> None:
    """Raise UnsuitableCorpusError if the view has no name list."""
    listed_names(view)


def polygon_lists(view: View) -> list[str]:
    """Return the titles of the lists that have polygons."""
    return areas.polygon_lists(view.name_lists)


def polygons_of(view: View, title: str | None) -> gpd.GeoDataFrame:
    """Return the list of polygons that has this title, or without one the first."""
    return view.name_lists[official_areas.choose_list(view.name_lists, title)]


def named_areas(view: View) -> dict[str, shapely.Geometry]:
    """Return every polygon of the lists, under its name and its list's."""
    return _named_areas(view, view.name_lists)


@cached(documents_only=True)
def _named_areas(view: View, lists: NameLists) -> dict[str, shapely.Geometry]:
    return name_lists.named_areas(lists)


@cached()
def audit_names(view: View, method: names.Method = "default") -> Audit:
    """Return a method's false positives, and which listed names it found or missed."""
    require_lists(view)
    return audit_candidates(view, names.candidates(view, method), method)


def audit_candidates(
    view: View, candidates: pd.DataFrame, method: names.Method, anonymity: KAnonymity | None = None
) -> Audit:
    """Return `audit_names` for some of a method's candidates."""
    is_paper, threshold = method == "paper", names.THRESHOLDS[method]
    indexed, listed = documents.indexed(view), listed_names(view)
    result = audit.audit_names(indexed, candidates, listed, threshold, paper=is_paper, anonymity=anonymity)
    if is_paper and len(result.false_positives):
        return result.with_suggested_kinds(ranking.model_ranking(view).phrases)
    return result


def side_by_side(view: View) -> pd.DataFrame:
    """Return how many listed names each method found and missed."""
    return count_outcomes(lambda method: audit_names(view, method))


def count_outcomes(audit_of: Callable[[names.Method], Audit]) -> pd.DataFrame:
    """Return `side_by_side` for the methods that can be audited."""
    audits: dict[str, Audit] = {}
    for method in ("default", "paper"):
        with suppress(UnsuitableCorpusError, NotPreparedError):
            audits[method] = audit_of(method)
    return audit.side_by_side(audits)


@cached()
def bias(view: View, title: str | None, method: names.Method = "default") -> tuple[gpd.GeoDataFrame, pd.DataFrame]:
    """Return one list's polygons with their outcomes, and how those whose names were found differ from the rest."""
    return audit.bias(documents.indexed(view), polygons_of(view, title), audit_names(view, method))


@cached()
def against_official(view: View, title: str | None = None) -> official_areas.OfficialComparison:
    """Return how people's names differ from one list's polygons, by default the first list's that has any."""
    title = official_areas.choose_list(view.name_lists, title)
    space, tables = documents.indexed(view).space, _official_tables(view, title)
    return official_areas.OfficialComparison.from_tables(space, view.name_lists[title], tables)


@cached(on_disk=True, size=1)
def _official_tables(view: View, title: str) -> Tables:
    return official_areas.compare_with_official(names.gazetteer(view), view.name_lists[title]).to_tables()


def experiment(view: View, others: TitledViews = (), *, title: str = "", splits: int = 100, trees: int = 500) -> Tables:
    """Return the tables of McKenzie et al. The view's corpus, called `title`, trains the model that others test."""
    tables = forests(view, others, title=title, splits=splits, trees=trees)
    return error_analysis.add_error_analysis(tables, documents.indexed(view), view.name_lists)


def forests(view: View, others: TitledViews, *, title: str, splits: int, trees: int) -> Tables:
    """Return the slow part of `experiment`, in which the decisions play no part."""
    cities = ((title or view.name, view), *others)
    for _, city in cities:
        require_lists(city)
    return _forests(view, tuple((name, city.without_decisions()) for name, city in cities), splits, trees)


@cached(documents_only=True, on_disk=True, optional=True)
def _forests(view: View, cities: TitledViews, splits: int, trees: int) -> Tables:
    from geotext.names.paper.experiment import LabelledNgrams, run_forests  # scikit-learn is slow to import

    labelled = {title: LabelledNgrams.of(names.paper_ngrams(city), listed_names(city)) for title, city in cities}
    return run_forests(labelled, ranking.model_ranking(view).phrases, splits=splits, trees=trees)
