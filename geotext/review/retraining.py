"""Corrects the shipped model's scores from reviewers' verdicts, and reports what that changed."""

from collections.abc import Mapping
from dataclasses import replace

import geopandas as gpd
import numpy as np
import pandas as pd
from scipy import sparse, special

from geotext.names.comparison import audit
from geotext.names.comparison.name_lists import combine
from geotext.names.detection.scoring import Ranking
from geotext.names.mapping.gazetteer import Gazetteer
from geotext.names.mapping.name_table import UNRANKED
from geotext.names.models import logistic
from geotext.names.status import APPROVED, REJECTED
from geotext.names.thresholds import MIN_MAP_SCORE
from geotext.parallel import map_parts
from geotext.review import decisions

CAME_ONTO_MAP = "came onto the map"
LEFT_MAP = "left the map"
NO_FOOTPRINT = "likely now, but has no footprint"
_RIDGE = 10.0
_PLAUSIBLE = 300  # how many of the best candidates could well be names
_MIN_CHANGE_SHOWN = 0.02


def training_log(log: pd.DataFrame, *, previous: bool = False) -> pd.DataFrame | None:
    """Return the log up to and including the last retraining in force, or None if there is none.

    With `previous`, return it up to the retraining before that.
    """
    in_force = decisions.in_force(log)
    retrainings = in_force.index[in_force["action"] == "retrain"]
    if previous:
        retrainings = retrainings[:-1]
    return log.loc[: retrainings[-1]] if len(retrainings) else None


def retrain_on_log(
    ranking: Ranking, log: pd.DataFrame, gazetteer: Gazetteer, name_lists: Mapping[str, gpd.GeoDataFrame]
) -> Ranking:
    """Return the shipped model's ranking as retrained by the last row of a `training_log`.

    `gazetteer` has that log applied, without any retraining. The name lists teach only if the row asks for them: a
    listed candidate then counts as right, and any other plausible one as wrong, unless a reviewer has judged it.
    """
    names = gazetteer.names
    right = names["status"].isin(APPROVED)
    known = right | (names["status"] == REJECTED)
    if log["value"].iloc[-1] == "lists" and name_lists:
        listed = combine(name_lists)
        matches = audit.listed_as(names, listed)
        pieces = audit.part_of_listed(names[names["score"] >= MIN_MAP_SCORE], listed["name"])
        right |= ~known & names.index.isin([*matches.index, *pieces.index])
        known |= right | (names.index < _PLAUSIBLE)
    known &= names["phrase"] != UNRANKED
    return retrain(ranking, right[known].set_axis(names.loc[known, "phrase"]))


def retrain(ranking: Ranking, labels: pd.Series) -> Ranking:
    """Return the ranking with every score corrected from `labels`, which are True or False by row of its phrases.

    A few dozen answers cannot replace what the training cities taught, so they only fit a ridge logistic regression
    that is added to the shipped model's log-odds.
    """
    if labels.empty:
        return ranking
    phrases = ranking.phrases
    logit = special.logit(phrases["score"].clip(1e-5, 1 - 1e-5).to_numpy())
    # Ranks among the plausible candidates put all features on one scale, whatever their outliers.
    plausible = ranking.evidence.head(_PLAUSIBLE)
    ranks = [
        np.searchsorted(np.sort(plausible[name].dropna()), column) / _PLAUSIBLE - 0.5
        for name, column in ranking.evidence.items()
    ]
    evidence = np.where(ranking.evidence.isna(), 0, np.column_stack(ranks))
    # Phrases of one kind, or with the same first or last word, share a correction.
    words = phrases["key"].str.split()
    indicators = [_one_hot(column) for column in (phrases["kind"], words.str[0], words.str[-1])]
    x = sparse.hstack([evidence, np.ones((len(logit), 1)), *indicators], format="csr")
    rows = labels.index.to_numpy()
    correction = logistic.fit(
        x[rows], labels.to_numpy(float), weights=np.ones(len(rows)), offset=logit[rows], ridge=_RIDGE
    )
    return replace(ranking, phrases=phrases.assign(score=special.expit(logit + x @ correction)))


def _one_hot(column: pd.Series) -> sparse.csr_array:
    codes = pd.factorize(column)[0]
    return sparse.csr_array((np.ones(len(codes)), (np.arange(len(codes)), codes)))


def retraining_effect(earlier: Gazetteer, retrained: Gazetteer) -> pd.DataFrame:
    """Return the names whose scores a retraining moved: `term`, the scores `before` and `after`, and the `effect`.

    Those that came onto the map or left it are first. A name is only on the map if it has a footprint.
    """
    names = retrained.names
    before = names["key"].map(earlier.names.set_index("key")["score"])
    after = names["score"]
    crossed = names.index[(before >= MIN_MAP_SCORE) != (after >= MIN_MAP_SCORE)].tolist()
    effect = pd.Series("", names.index, dtype="str")
    for name, footprint in zip(crossed, map_parts(retrained.footprint, crossed), strict=True):
        if after[name] >= MIN_MAP_SCORE:
            effect[name] = CAME_ONTO_MAP if footprint else NO_FOOTPRINT
        elif footprint:
            effect[name] = LEFT_MAP
    table = pd.DataFrame({"term": names["term"], "before": before, "after": after, "effect": effect})
    order = pd.DataFrame({"changes_map": effect.isin([CAME_ONTO_MAP, LEFT_MAP]), "change": (after - before).abs()})
    order = order[(effect != "") | (order["change"] >= _MIN_CHANGE_SHOWN)]
    order = order.sort_values(["changes_map", "change"], ascending=False)
    return table.loc[order.index].reset_index(drop=True)


def informativeness(names: pd.DataFrame) -> pd.Series:
    """Return how much a verdict on each name would tell: most where the model is unsure and many authors use it."""
    return names["score"] * (1 - names["score"]) * np.log1p(names["authors"])
