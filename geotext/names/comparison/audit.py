"""Found names against the lists: false positives, misses and their causes, and where the data is blind.

These follow McKenzie et al., section 6, and serve either method's candidates.
"""

import geopandas as gpd
import numpy as np
import pandas as pd
import shapely

from geotext.arrays import Ints
from geotext.names.comparison import name_lists
from geotext.names.status import REJECTED
from geotext.spatial.anonymity import KAnonymity
from geotext.text.indexed import IndexedCorpus

FOUND, NEWLY_FOUND, MISSED = "found", "newly found", "missed"
NO_DOCUMENTS, NEVER_MENTIONED, TOO_RARE, SCORED_LOW = "no texts there", "never mentioned", "too rare", "scored low"
REJECTED_BY_REVIEW = "rejected by a reviewer"


def listed_as(candidates: pd.DataFrame, names: pd.DataFrame, *, containing: bool = False) -> pd.Series:
    """The rows of `names` that each candidate spells through any of its `keys`; a candidate may repeat in the index."""
    spellings = candidates[["keys", "documents"]].explode("keys").rename(columns={"keys": "key"})
    rows = pd.Series(name_lists.match(spellings, names, containing=containing), spellings.index)
    return rows[rows >= 0]


def entries_spelt(candidates: pd.DataFrame, entries: pd.DataFrame) -> pd.Series:
    """As `listed_as`, for entries that may share a `form`: the index of every entry that each candidate spells."""
    distinct = entries.drop_duplicates("form").reset_index(drop=True)
    matches = listed_as(candidates, distinct) if len(distinct) and len(candidates) else pd.Series(dtype=int)
    forms = pd.DataFrame({"candidate": matches.index, "form": distinct["form"].to_numpy(object)[matches]})
    pairs = forms.astype({"form": "str"}).merge(entries["form"].astype("str").rename_axis("row").reset_index())
    return pairs.set_index("candidate")["row"].astype(int).rename_axis(None)


def part_of_listed(candidates: pd.DataFrame, names: pd.Series) -> pd.Series:
    """As `listed_as`, for the candidates that spell a piece of a compound name, as Haidhausen does of Au-Haidhausen."""
    return entries_spelt(candidates, name_lists.components(names))


def false_positives(candidates: pd.DataFrame, matches: pd.Series, threshold: float) -> pd.DataFrame:
    """The candidates over the threshold that no list has."""
    return candidates[(candidates["score"] >= threshold) & ~candidates.index.isin(matches.index)]


def outcomes(
    indexed: IndexedCorpus,
    candidates: pd.DataFrame,
    matches: pd.Series,
    names: gpd.GeoDataFrame,
    threshold: float,
    *,
    rare_below: int,
    anonymity: KAnonymity | None = None,
) -> gpd.GeoDataFrame:
    """Each listed name's `outcome`, and the `cause` of a miss. Names on a minority of lists are "newly found".

    With a `anonymity`, counts that rest on too few authors are NaN, and no cause tells a few from none.
    """
    matched = candidates.loc[matches.index].set_axis(matches.to_numpy())
    score = matched["score"].groupby(level=0).max().reindex(names.index)
    rejected = np.zeros(len(names), bool)
    if "status" in matched:
        likeliest = matched.sort_values("model_score")["status"].groupby(level=0).last()
        rejected = (likeliest.reindex(names.index) == REJECTED).to_numpy()
    using = (np.unique(indexed.stream.document[indexed.stream.find(key)]) for key in names["key"])
    mentions = pd.Series([_count(documents, anonymity) for documents in using], names.index, dtype=float)
    inside = documents_inside(indexed, names.geometry, anonymity)["documents"]
    found = score >= threshold
    causes = {
        "": found,
        REJECTED_BY_REVIEW: rejected,
        SCORED_LOW: score.notna() | (mentions >= rare_below),
        NO_DOCUMENTS: inside == 0,
        NEVER_MENTIONED: mentions == 0,
    }
    cause = np.select(list(causes.values()), list(causes), TOO_RARE)
    outcome = np.select([~found, names["common"]], [MISSED, FOUND], NEWLY_FOUND)
    return names.assign(outcome=outcome, cause=cause, score=score, mentions=mentions.astype("Int64"), documents=inside)


def _count(documents: Ints, anonymity: KAnonymity | None) -> float:
    return len(documents) if anonymity is None or anonymity.is_safe(documents) else np.nan


def documents_inside(
    indexed: IndexedCorpus, shapes: gpd.GeoSeries, anonymity: KAnonymity | None = None
) -> pd.DataFrame:
    """For each polygon, its `documents` and `documents_per_km2`. NaN for other shapes, and under `anonymity`."""
    rows = {}
    for row, shape in shapes[shapely.area(shapes.to_numpy()) > 0].items():
        flat = indexed.space.project_shape(shape)
        count = _count(np.flatnonzero(shapely.contains_xy(flat, *indexed.space.xy.T)), anonymity)
        rows[row] = (count, count / indexed.space.area_m2(flat) * 1e6)
    return pd.DataFrame.from_dict(rows, "index", float, ["documents", "documents_per_km2"]).reindex(shapes.index)


def bias(indexed: IndexedCorpus, polygons: gpd.GeoDataFrame, results: pd.DataFrame) -> gpd.GeoDataFrame:
    """One list's polygons, each with the best outcome among the names that it bears and how dense the texts are."""
    polygons = polygons[shapely.area(polygons.geometry.to_numpy()) > 0].reset_index(drop=True)
    parts = name_lists.entries(polygons)
    by_form = results.set_index("form")[["outcome", "cause"]].reindex(parts["form"]).set_axis(parts.index).dropna()
    best = by_form.sort_values("outcome", key=lambda o: o.map({FOUND: 0, NEWLY_FOUND: 1, MISSED: 2}), kind="stable")
    best = best[~best.index.duplicated()].reindex(polygons.index).fillna({"outcome": MISSED, "cause": NEVER_MENTIONED})
    added = best.join(documents_inside(indexed, polygons.geometry))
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
