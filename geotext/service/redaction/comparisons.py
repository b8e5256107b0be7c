"""Names against lists and the past, as viewers get them."""

from dataclasses import replace

import geopandas as gpd
import pandas as pd

from geotext.names.comparison import audit, official_areas
from geotext.names.comparison.changes import Changes, anonymise_changes
from geotext.names.paper import error_analysis
from geotext.result_tables import Tables
from geotext.service.analyses import (
    changes,
    documents,
    name_lists,
    names,
)
from geotext.service.analyses.documents import indexed
from geotext.service.cache import cached
from geotext.service.redaction.common import anonymity_of, safe_keys
from geotext.service.redaction.names import safe_gazetteer, shown_candidates, without_rare_keys
from geotext.service.redaction.registry import replaces
from geotext.service.view import View

ANOTHER_CORPUS = "another snapshot"


@cached()
def _audit(view: View, method: names.Method) -> audit.Audit:
    name_lists.require_lists(view)
    return name_lists.audit_candidates(view, shown_candidates(view, method), method, anonymity_of(view))


@replaces(name_lists.audit_names)
def _check(view: View, method: names.Method = "default") -> audit.Audit:
    result = _audit(view, method)
    return replace(result, false_positives=without_rare_keys(view, result.false_positives))


@replaces(name_lists.side_by_side)
def _side_by_side(view: View) -> pd.DataFrame:
    return name_lists.count_outcomes(lambda method: _audit(view, method))


@replaces(name_lists.bias)
@cached()
def _bias(view: View, title: str | None, method: names.Method = "default") -> tuple[gpd.GeoDataFrame, pd.DataFrame]:
    """A withheld area counts as empty in the medians of density, one of which might otherwise be its own."""
    polygons = name_lists.polygons_of(view, title)
    areas, contrast = audit.bias(indexed(view), polygons, _audit(view, method), anonymity_of(view))
    per_km2, is_missed = areas["documents_per_km2"].fillna(0), areas["outcome"] == audit.MISSED
    medians = [per_km2[~is_missed].median(), per_km2[is_missed].median()]
    contrast.loc[contrast["attribute"] == "documents_per_km2", ["found_median", "missed_median"]] = medians
    return areas, contrast


@replaces(name_lists.against_official)
@cached()
def _against_official(view: View, title: str | None = None) -> official_areas.OfficialComparison:
    title = official_areas.choose_list(view.name_lists, title)
    space, tables = documents.projection(view), _official_tables(view, title)
    return official_areas.OfficialComparison.from_tables(space, view.name_lists[title], tables)


@cached(on_disk=True, size=1)
def _official_tables(view: View, title: str) -> Tables:
    gazetteer, polygons = safe_gazetteer(view), view.name_lists[title]
    return official_areas.compare_with_official(gazetteer, polygons, anonymity=anonymity_of(view)).to_tables()


@replaces(name_lists.experiment)
def _names_experiment(
    view: View, others: name_lists.TitledViews = (), *, title: str = "", splits: int = 100, trees: int = 500
) -> Tables:
    tables = name_lists.forests(view, others, title=title, splits=splits, trees=trees)
    tables = error_analysis.withhold_rare_phrases(tables, safe_keys(view))
    tables = error_analysis.add_error_analysis(tables, indexed(view), view.name_lists, anonymity_of(view))
    if "bias" in tables:  # a median of density may be that of one area with one author
        tables["bias"] = tables["bias"].query("attribute != 'documents_per_km2'")
    return tables


@replaces(changes.against_published)
def _against_published(view: View) -> Changes:
    """The other corpus is not named."""
    baseline, comparison = changes.published_comparison(view)
    before, after = (ANOTHER_CORPUS if label == baseline.other else label for label in comparison.changes.labels)
    safe = anonymise_changes(comparison.changes, safe_gazetteer(comparison.both), comparison.is_after)
    return replace(safe, labels=(before, after), decided_on="")
