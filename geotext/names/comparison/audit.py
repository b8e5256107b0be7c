"""Checks found names against the name lists: false positives, misses and their causes, and bias by area.

These follow McKenzie et al., section 6, and serve the candidates of either method.
"""

from collections.abc import Mapping
from dataclasses import dataclass, replace

import geopandas as gpd
import numpy as np
import pandas as pd
import shapely

from geotext.arrays import Ints
from geotext.corpus.inputs import CorpusLike
from geotext.names.comparison import name_lists
from geotext.names.status import REJECTED
from geotext.spatial.anonymity import KAnonymity
from geotext.text.indexed import IndexedCorpus
from geotext.text.ngrams import PAPER_MIN_USES

# The outcomes of a listed name.
FOUND = "found"
NEWLY_FOUND = "newly found"
MISSED = "missed"
# The causes of a miss.
NO_DOCUMENTS = "no texts there"
NEVER_MENTIONED = "never mentioned"
TOO_RARE = "too rare"
SCORED_LOW = "scored low"
REJECTED_BY_REVIEW = "rejected by a reviewer"

_MIN_MENTIONS = 10  # with fewer, the default method is said to have missed a name because it is too rare


@dataclass(frozen=True, eq=False)
class Audit:
    """The result of `audit_names`.

    Attributes
    ----------
    false_positives
        The candidates from the threshold up that no list has, with all of their columns.
    outcomes
        A row per listed name, with the columns of `name_lists.combine` and: `outcome` ("found", "missed", or "newly
        found" if only a minority of the lists have it), the `cause` of a miss, its best candidate's `score`, the
        `mentions` of it, and the `documents` inside its polygon.
    """

    false_positives: pd.DataFrame
    outcomes: gpd.GeoDataFrame

    def with_suggested_kinds(self, phrases: pd.DataFrame) -> Audit:
        """Return the audit with a `kind` for each false positive, which the paper's method does not give."""
        kinds = suggest_kinds(self.false_positives["key"], phrases)
        return replace(self, false_positives=self.false_positives.assign(kind=kinds))


def audit_names(
    data: CorpusLike,
    candidates: pd.DataFrame,
    listed: gpd.GeoDataFrame,
    threshold: float,
    *,
    paper: bool = False,
    anonymity: KAnonymity | None = None,
) -> Audit:
    """Return the candidates that no list has, and for each listed name whether it was found, and if not, why.

    This follows McKenzie et al. (2018), section 6.

    Parameters
    ----------
    data
        The corpus in which the candidates were found.
    candidates
        A row per candidate: `key`, `keys` (a tuple, for all its spellings), `documents` and `score`. The default
        method's also have `model_score`, the score before review. `status` is read if it is there.
    listed
        The listed names, from `name_lists.combine`.
    threshold
        The score from which a candidate counts as found.
    paper
        Whether the candidates are the paper's n-grams. Then "to Dupont" matches Dupont, and a name with under 50
        mentions is too rare. Otherwise a piece of a compound name matches it, and the limit is 10.
    anonymity
        If given, counts that rest on too few authors are missing, and no cause tells a few mentions from none.

    Returns
    -------
    The `false_positives` and `outcomes`. See `Audit` for their columns.

    Examples
    --------
    >>> import geotext
    >>> city = geotext.load("example-saltmere")
    >>> listed = name_lists.combine(city.corpus.references)
    >>> candidates = pd.DataFrame({"key": ["fenwick", "sea view"], "documents": 100, "score": 0.9})
    >>> result = audit_names(city, candidates.assign(keys=[("fenwick",), ("sea view",)]), listed, 0.5, paper=True)
    >>> result.false_positives["key"].tolist()
    ['sea view']
    >>> result.outcomes.set_index("name").loc[["Fenwick", "Slagfield"], ["outcome", "cause"]].to_numpy().tolist()
    [['found', ''], ['missed', 'never mentioned']]
    """
    matches = listed_as(candidates, listed, containing=paper)
    if not paper:
        likely = candidates[candidates[["score", "model_score"]].max(axis=1) >= threshold]
        matches = pd.concat([matches, part_of_listed(likely, listed["name"])])
    unlisted = candidates[(candidates["score"] >= threshold) & ~candidates.index.isin(matches.index)]
    matched = candidates.loc[matches.index].set_axis(matches.to_numpy())
    min_mentions = PAPER_MIN_USES if paper else _MIN_MENTIONS
    return Audit(unlisted, _outcomes(IndexedCorpus.of(data), matched, listed, threshold, min_mentions, anonymity))


def side_by_side(audits: Mapping[str, Audit]) -> pd.DataFrame:
    """Return a row per `method`: how many common names it `found` and `missed`, and how many `unlisted` ones it has."""
    rows = []
    for method, result in audits.items():
        outcomes = result.outcomes.loc[result.outcomes["common"], "outcome"]
        rows.append((method, (outcomes == FOUND).sum(), (outcomes == MISSED).sum(), len(result.false_positives)))
    return pd.DataFrame(rows, columns=["method", "found", "missed", "unlisted"])


def suggest_kinds(keys: pd.Series, phrases: pd.DataFrame) -> list[str]:
    """Return for each key the kind, such as "street", of the longest of the default method's phrases within it.

    `phrases` is `Ranking.phrases`. A key that contains none of them is "other".
    """
    if keys.empty:
        return []
    rows = name_lists.match(pd.DataFrame({"key": keys, "documents": 0}), phrases, containing=True)
    return [phrases.at[row, "kind"] if row >= 0 else "other" for row in rows]


def bias(
    indexed: IndexedCorpus, polygons: gpd.GeoDataFrame, result: Audit, anonymity: KAnonymity | None = None
) -> tuple[gpd.GeoDataFrame, pd.DataFrame]:
    """Return one list's polygons with their outcomes, and how those whose names were found differ from the rest.

    Parameters
    ----------
    indexed
        The corpus that was audited.
    polygons
        One of its name lists that has polygons.
    result
        The audit.
    anonymity
        If given, the polygons' counts that rest on too few authors are NaN.

    Returns
    -------
    areas
        The polygons with their own columns, the best `outcome` among the names in each one's title, its `cause`,
        `documents` and `documents_per_km2`.
    contrast
        A row per numeric `attribute` of those: `found_median`, `missed_median`, and the Mann-Whitney `p_value`.
    """
    areas = _outcomes_by_area(indexed, polygons, result.outcomes)
    contrast = _contrast_found_and_missed(areas)
    if anonymity is not None:
        areas = areas.assign(**_documents_inside(indexed, areas.geometry, anonymity))
    return areas, contrast


def listed_as(candidates: pd.DataFrame, names: pd.DataFrame, *, containing: bool = False) -> pd.Series:
    """Return the rows of `names` that each candidate's `keys` spell, indexed by candidate, which may repeat."""
    spellings = candidates[["keys", "documents"]].explode("keys").rename(columns={"keys": "key"})
    rows = pd.Series(name_lists.match(spellings, names, containing=containing), spellings.index)
    return rows[rows >= 0]


def match_entries(candidates: pd.DataFrame, entries: pd.DataFrame) -> pd.Series:
    """Return the index of every entry that each candidate spells. Unlike in `listed_as`, entries may share a `form`."""
    distinct = entries.drop_duplicates("form").reset_index(drop=True)
    matches = listed_as(candidates, distinct) if len(distinct) and len(candidates) else pd.Series(dtype=int)
    forms = pd.DataFrame({"candidate": matches.index, "form": distinct["form"].to_numpy(object)[matches]})
    pairs = forms.astype({"form": "str"}).merge(entries["form"].astype("str").rename_axis("row").reset_index())
    return pairs.set_index("candidate")["row"].astype(int).rename_axis(None)


def part_of_listed(candidates: pd.DataFrame, names: pd.Series) -> pd.Series:
    """Return the compound names of which each candidate spells a piece, as Haidhausen does of Au-Haidhausen."""
    return match_entries(candidates, name_lists.components(names))


def _outcomes(
    indexed: IndexedCorpus,
    matched: pd.DataFrame,
    listed: gpd.GeoDataFrame,
    threshold: float,
    min_mentions: int,
    anonymity: KAnonymity | None,
) -> gpd.GeoDataFrame:
    """Return `Audit.outcomes`. `matched` holds the candidates that match a listed name, indexed by its row."""
    score = matched["score"].groupby(level=0).max().reindex(listed.index)
    rejected = np.zeros(len(listed), bool)
    if "status" in matched:
        likeliest = matched.sort_values("model_score")["status"].groupby(level=0).last()
        rejected = (likeliest.reindex(listed.index) == REJECTED).to_numpy()
    stream = indexed.stream
    counts = [_safe_count(np.unique(stream.documents_of(stream.find(key))), anonymity) for key in listed["key"]]
    mentions = pd.Series(counts, listed.index, dtype=float)
    inside = _documents_inside(indexed, listed.geometry, anonymity)["documents"]
    found = score >= threshold
    # The first of these that holds is the cause.
    causes = {
        "": found,
        REJECTED_BY_REVIEW: rejected,
        SCORED_LOW: score.notna() | (mentions >= min_mentions),
        NO_DOCUMENTS: inside == 0,
        NEVER_MENTIONED: mentions == 0,
    }
    cause = np.select(list(causes.values()), list(causes), TOO_RARE)
    outcome = np.select([~found, listed["common"]], [MISSED, FOUND], NEWLY_FOUND)
    return listed.assign(outcome=outcome, cause=cause, score=score, mentions=mentions.astype("Int64"), documents=inside)


def _safe_count(documents: Ints, anonymity: KAnonymity | None) -> float:
    return len(documents) if anonymity is None or anonymity.is_safe(documents) else np.nan


def _documents_inside(
    indexed: IndexedCorpus, shapes: gpd.GeoSeries, anonymity: KAnonymity | None = None
) -> pd.DataFrame:
    """Return each polygon's `documents` and `documents_per_km2`. They are NaN for other shapes, and if withheld."""
    rows = {}
    for row, shape in shapes[shapely.area(shapes.to_numpy()) > 0].items():
        projected = indexed.space.project_shape(shape)
        count = _safe_count(indexed.space.inside(projected), anonymity)
        rows[row] = (count, count / indexed.space.area_m2(projected) * 1e6)
    return pd.DataFrame.from_dict(rows, "index", float, ["documents", "documents_per_km2"]).reindex(shapes.index)


def _outcomes_by_area(indexed: IndexedCorpus, polygons: gpd.GeoDataFrame, outcomes: pd.DataFrame) -> gpd.GeoDataFrame:
    polygons = polygons[shapely.area(polygons.geometry.to_numpy()) > 0].reset_index(drop=True)
    entries = name_lists.entries(polygons)
    by_entry = outcomes.set_index("form")[["outcome", "cause"]].reindex(entries["form"]).set_axis(entries.index)
    preference = {FOUND: 0, NEWLY_FOUND: 1, MISSED: 2}
    best = by_entry.dropna().sort_values("outcome", key=lambda outcome: outcome.map(preference), kind="stable")
    best = best[~best.index.duplicated()].reindex(polygons.index).fillna({"outcome": MISSED, "cause": NEVER_MENTIONED})
    added = best.join(_documents_inside(indexed, polygons.geometry))
    return polygons.drop(columns=added.columns, errors="ignore").join(added)


def _contrast_found_and_missed(areas: pd.DataFrame) -> pd.DataFrame:
    from scipy.stats import mannwhitneyu  # slow to import, and only needed here

    is_missed = areas["outcome"] == MISSED
    rows = []
    for name, column in areas.select_dtypes("number").drop(columns="documents").items():
        found = column[~is_missed].dropna()
        missed = column[is_missed].dropna()
        p_value = mannwhitneyu(found, missed).pvalue if len(found) and len(missed) else np.nan
        rows.append((name, found.median(), missed.median(), p_value))
    return pd.DataFrame(rows, columns=["attribute", "found_median", "missed_median", "p_value"])
