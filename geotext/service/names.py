"""Neighbourhood names, as the reviewers have left them."""

import hashlib
from collections.abc import Collection
from dataclasses import replace
from typing import Literal

import geopandas as gpd
import numpy as np
import pandas as pd

from geotext.arrays import Bools
from geotext.errors import InputError
from geotext.names import export
from geotext.names.comparison import name_lists
from geotext.names.detection import ranker
from geotext.names.detection.claims import CLAIM_THRESHOLD
from geotext.names.mapping import name_map
from geotext.names.mapping.anonymous_gazetteer import WITHHELD, KAnonymousGazetteer
from geotext.names.mapping.footprints import CORE_LEVEL, OUTER_LEVEL
from geotext.names.mapping.gazetteer import MIN_MAP_SCORE, Gazetteer
from geotext.names.paper import random_forest
from geotext.progress import report
from geotext.result_tables import Tables
from geotext.review import overrides, retraining
from geotext.service import documents, review, terms
from geotext.service.access import Role
from geotext.service.proposals import bare_vocabulary, indexed, ranking, vocabulary
from geotext.service.study import Study
from geotext.service.surfaces import Surface

Method = Literal["default", "paper"]
Shape = export.Shape
THRESHOLDS = {"default": MIN_MAP_SCORE, "paper": random_forest.THRESHOLD}


def gazetteer(study: Study, *, before_retraining: bool = False, apart: str | None = None) -> Gazetteer:
    """The names as reviewed. The one with the key `apart` is shown as it was before it was merged into another."""
    log = review.history(study)
    training = retraining.training_log(log, previous=before_retraining)
    taught = () if training is None else tuple(training["id"])

    def build() -> Gazetteer:
        if training is None:
            return _apply(study, ranking(study), log, apart)
        return _apply(study, study.recent(("retrained", taught), lambda: _retrained(study, training)), log, apart)

    whole = study.recent(("gazetteer", len(log), len(taught), apart), build)
    if study.access.detail:
        return whole
    return study.recent(
        ("discreet", whole), lambda: KAnonymousGazetteer.over(whole, study.anonymity, terms.common(study))
    )


def _unreviewed(study: Study, handles: Collection[str] = ()) -> tuple[Gazetteer, Bools]:
    """The model's gazetteer without the documents that some handles name, and those documents."""

    def build() -> tuple[Gazetteer, Bools]:
        excluded = study.mapped.has_stable_id(handles)
        return Gazetteer.of(indexed(study), ranking(study), vocabulary(study), excluded), excluded

    return study.recent(("unreviewed", frozenset(handles)), build)


def _apply(study: Study, ranked: ranker.Ranking, log: pd.DataFrame, apart: str | None = None) -> Gazetteer:
    replayed = review.replay(study, log, vocabulary(study))
    model, excluded = _unreviewed(study, replayed.excluded)
    if log.empty:
        return model
    return overrides.apply(model, ranked, replayed, excluded, unmerged=replayed.find(apart) if apart else None)


def _retrained(study: Study, log: pd.DataFrame) -> ranker.Ranking:
    return retraining.retrain_on_log(ranking(study), log, _apply(study, ranking(study), log), study.corpus.references)


def retraining_effect(study: Study) -> pd.DataFrame | None:
    """The names whose scores the last retraining moved, if there was one."""
    study = review.frozen(study)
    if retraining.training_log(review.history(study)) is None:
        return None
    return retraining.retraining_effect(gazetteer(study, before_retraining=True), gazetteer(study))


def state(study: Study) -> str:
    """A digest of all that the gazetteer depends on besides the documents."""
    log = review.history(study)
    taught = listed(study)["key"].tolist() if (log["action"] == "retrain").any() and study.corpus.references else []
    return hashlib.sha256(repr((log["id"].tolist(), taught)).encode()).hexdigest()


def city_map(study: Study, threshold: float = MIN_MAP_SCORE) -> name_map.NameMap:
    """Kept, so that a later launch can show it before reading any text."""
    study, detail = review.frozen(study), study.access.detail

    def draw() -> Tables:
        found = gazetteer(study)
        report("Drawing the footprints")
        drawn, everyone = name_map.draw(found, threshold), np.arange(len(study.space))
        return (
            drawn if detail else replace(drawn, unnamed=study.anonymity.safe_parts(drawn.unnamed, everyone))
        ).to_tables()

    def fetch() -> name_map.NameMap:
        if threshold != MIN_MAP_SCORE:
            return name_map.NameMap.from_tables(draw())
        return name_map.NameMap.from_tables(study.latest(("atlas", detail), state(study), draw))

    return study.recent(("atlas", study.decisions, threshold, detail), fetch)


def surface(study: Study, name: int) -> Surface | None:
    """The membership surface, within the footprint."""
    found = gazetteer(study)
    if (footprint := found.footprint(name)) is None:
        return None
    shapes = [footprint.outer, footprint.core]
    drawn = Surface(
        "Share of local authors who claim the name", footprint.grid, footprint.share, [OUTER_LEVEL, CORE_LEVEL], shapes
    )
    documents, support = found.support_of(name)
    return drawn.shown(study, documents[support > 0])


def listed(study: Study) -> gpd.GeoDataFrame:
    return study.once("listed", lambda: name_lists.combine(study.corpus.references))


def paper_ngrams(study: Study) -> pd.DataFrame:
    """The paper's n-grams and their predictors, with the convex `hull` of each as WKB."""

    return study.kept("paper", lambda: {"ngrams": random_forest.paper_ngrams(study.indexed)})["ngrams"]


def candidates(study: Study, method: Method) -> pd.DataFrame:
    """Either method's candidates, best first, with at least `key`, `keys`, `term`, `score`, `status` and `kind`."""
    if method == "default":
        found = gazetteer(study).names
        return found[found["score"] > WITHHELD]
    if method != "paper":
        raise InputError(f"The method must be 'default' or 'paper', not {method!r}.")
    table = study.once("paper ranking", lambda: random_forest.rank(paper_ngrams(study)))
    table = table if study.access.detail else table[table["key"].isin(terms.common(study))]
    return overrides.apply_to_phrases(table, review.replay(study, review.history(study), bare_vocabulary(study)))


def table(
    study: Study, method: Method = "default", *, shape: Shape | None = "outer", min_score: float = 0.0
) -> pd.DataFrame:
    """The candidates that were not rejected, for export. With a `shape`, those on the map and the best 400 have it."""
    study = review.frozen(study)
    found = candidates(study, method)
    result = export.candidate_table(found, min_score=min_score)
    if shape is None:
        return result.reset_index(drop=True)
    if method == "paper":
        study.require(Role.REVIEWER, "download hulls, whose corners are exact positions")
        return export.with_hulls(result, found)
    address = (("footprints", shape, study.access.detail, min_score), state(study))
    drawn = study.latest(*address, lambda: export.measure_footprints(gazetteer(study), city_map(study), result, shape))
    return export.with_footprints(result, drawn)


def signposts(study: Study) -> pd.DataFrame:
    """The surest names that still stand, to steer by: `key`, `term` and `core`, most claimed first.

    Their places are from before any review, so that they need not be drawn again after each decision.
    """
    if not study.access.detail:
        return city_map(study, name_map.SURE_SCORE).areas.sort_values("authors", ascending=False)[
            ["key", "core", "term"]
        ]

    def draw() -> Tables:
        return name_map.draw(_unreviewed(study)[0], name_map.SURE_SCORE).to_tables()

    drawn = study.once("signposts", lambda: name_map.NameMap.from_tables(study.latest("signposts", "", draw)))
    return name_map.surviving_cores(drawn, gazetteer(study))


def sentences(study: Study, name: int, found: Gazetteer | None = None) -> pd.DataFrame:
    """A name's sentences, with its claims ahead of its mere mentions. `found` is the gazetteer that numbers it."""
    found = found or gazetteer(study)
    used, claim = found.claims_of(name)
    return documents.sentences(
        study, found.names.at[name, "keys"], used, weights=1.0 * (claim >= CLAIM_THRESHOLD), most=40
    )
