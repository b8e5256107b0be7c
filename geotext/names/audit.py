"""Found names against the lists: false positives, misses and their causes, and where the data is blind.

These follow McKenzie et al., section 6, and serve either method's candidates.
"""

import geopandas as gpd
import numpy as np
import pandas as pd
import shapely

from geotext.names import lists
from geotext.names.city import City

FOUND, NEWLY_FOUND, MISSED = "found", "newly found", "missed"
NO_DOCUMENTS, NEVER_MENTIONED, TOO_RARE, SCORED_LOW = "no texts there", "never mentioned", "too rare", "scored low"


def listed_as(candidates: pd.DataFrame, names: pd.DataFrame, *, containing: bool = False) -> pd.Series:
    """The rows of `names` that each candidate spells through any of its `keys`; a candidate may repeat in the index."""
    spellings = candidates[["keys", "documents"]].explode("keys").rename(columns={"keys": "key"})
    rows = pd.Series(lists.match(spellings, names, containing=containing), spellings.index)
    return rows[rows >= 0]


def false_positives(candidates: pd.DataFrame, matches: pd.Series, threshold: float) -> pd.DataFrame:
    """The candidates over the threshold that no list has."""
    return candidates[(candidates["score"] >= threshold) & ~candidates.index.isin(matches.index)]


def outcomes(
    city: City,
    candidates: pd.DataFrame,
    matches: pd.Series,
    names: gpd.GeoDataFrame,
    threshold: float,
    *,
    rare_below: int,
) -> gpd.GeoDataFrame:
    """Each listed name's `outcome`, and the `cause` of a miss. Names on a minority of lists are "newly found"."""
    score = candidates.loc[matches.index, "score"].groupby(matches.to_numpy()).max().reindex(names.index)
    mentions = np.array([len(np.unique(city.stream.document[city.stream.find(key)])) for key in names["key"]])
    inside = documents_inside(city, names.geometry)["documents"]
    found = score >= threshold
    cause = np.select(
        [found, score.notna() | (mentions >= rare_below), inside == 0, mentions == 0],
        ["", SCORED_LOW, NO_DOCUMENTS, NEVER_MENTIONED],
        TOO_RARE,
    )
    outcome = np.select([~found, names["common"]], [MISSED, FOUND], NEWLY_FOUND)
    return names.assign(outcome=outcome, cause=cause, score=score, mentions=mentions, documents=inside)


def documents_inside(city: City, shapes: gpd.GeoSeries) -> pd.DataFrame:
    """For each polygon, its `documents` and `documents_per_km2`. NaN for what is not a polygon."""
    rows = {}
    for row, shape in shapes[shapely.area(shapes.to_numpy()) > 0].items():
        flat = city.space.project_shape(shape)
        count = shapely.contains_xy(flat, *city.space.xy.T).sum()
        rows[row] = (count, count / city.space.area_m2(flat) * 1e6)
    return pd.DataFrame.from_dict(rows, "index", float, ["documents", "documents_per_km2"]).reindex(shapes.index)


def bias(city: City, polygons: gpd.GeoDataFrame, results: pd.DataFrame) -> gpd.GeoDataFrame:
    """One list's polygons, each with the best outcome among the names that it bears and how dense the texts are."""
    polygons = polygons[shapely.area(polygons.geometry.to_numpy()) > 0].reset_index(drop=True)
    parts = lists.entries(polygons)
    by_form = results.set_index("form")[["outcome", "cause"]].reindex(parts["form"]).set_axis(parts.index).dropna()
    best = by_form.sort_values("outcome", key=lambda o: o.map({FOUND: 0, NEWLY_FOUND: 1, MISSED: 2}), kind="stable")
    best = best[~best.index.duplicated()].reindex(polygons.index).fillna({"outcome": MISSED, "cause": NEVER_MENTIONED})
    added = best.join(documents_inside(city, polygons.geometry))
    return polygons.drop(columns=added.columns, errors="ignore").join(added)


def contrast(areas: pd.DataFrame) -> pd.DataFrame:
    """For each numeric column of `bias`: its median where names were found and missed, and Mann-Whitney's p."""
    from scipy.stats import mannwhitneyu  # slow to import, and only needed here

    rows = []
    for name, column in areas.select_dtypes("number").drop(columns="documents").items():
        found, missed = (column[(areas["outcome"] == MISSED) == is_missed].dropna() for is_missed in (False, True))
        p_value = mannwhitneyu(found, missed).pvalue if len(found) and len(missed) else np.nan
        rows.append((name, found.median(), missed.median(), p_value))
    return pd.DataFrame(rows, columns=["attribute", "found_median", "missed_median", "p_value"])
