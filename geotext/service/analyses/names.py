"""Neighbourhood names, as the reviewers have left them."""

from dataclasses import dataclass
from typing import Literal

import numpy as np
import pandas as pd
import shapely

from geotext.arrays import Bools, Floats, Ints
from geotext.errors import InputError
from geotext.names import export
from geotext.names.detection.claims import CLAIM_THRESHOLD
from geotext.names.detection.scoring import Ranking
from geotext.names.labelling import label_positions
from geotext.names.mapping import name_map
from geotext.names.mapping.footprints import Footprint
from geotext.names.mapping.gazetteer import Gazetteer
from geotext.names.mapping.landmarks import find_landmarks
from geotext.names.mapping.name_map import NameMap
from geotext.names.mapping.name_table import Correction
from geotext.names.paper import random_forest
from geotext.names.query_positions import QueryPoints
from geotext.names.status import REJECTED
from geotext.names.thresholds import MIN_LIKELY_SCORE, MIN_MAP_SCORE
from geotext.progress import report
from geotext.result_tables import Tables, shapes_from_wkb, shapes_to_wkb
from geotext.review import overrides, retraining
from geotext.service.analyses import decisions, documents, ranking
from geotext.service.analyses.decisions import HashableLog
from geotext.service.cache import cached
from geotext.service.view import NameLists, View
from geotext.spatial.surface import Surface
from geotext.text import quotes

Method = Literal["default", "paper"]
THRESHOLDS = {"default": MIN_MAP_SCORE, "paper": random_forest.THRESHOLD}
_MAX_SENTENCES = 40
_MIN_AUTHORS_AT_SPOT = 3


@dataclass(frozen=True, eq=False)
class NameEvidence:
    """One name's `row` of the gazetteer, its footprint, and the positions of its `claims` and mere `mentions`.

    `correction` is what reviewers did to its area, as in `Gazetteer.corrections`, or else None. A name that too few
    claim for a footprint may have `points`, on the plane.
    """

    row: pd.Series
    footprint: Footprint | None
    area_km2: float | None
    correction: Correction | None
    points: tuple[shapely.Point, ...]
    claims: Floats
    mentions: Floats


@dataclass(frozen=True, eq=False)
class NamesAtSpot:
    """The `documents` around a point, their number of `authors` (0 if too few), and each name's `shares` of them."""

    shares: pd.DataFrame
    authors: int
    documents: Ints


@cached(size=6)
def gazetteer(view: View, *, before_retraining: bool = False, unmerged: str | None = None) -> Gazetteer:
    """Return the names as reviewed. The one with the key `unmerged` is shown as it was before any merge."""
    log = decisions.history(view)
    training = retraining.training_log(log, previous=before_retraining)
    if training is None:
        return _apply(view, ranking.model_ranking(view), log, unmerged)
    return _apply(view, _retrained(view, HashableLog.of(training), view.name_lists), log, unmerged)


@cached(documents_only=True)
def _unreviewed(view: View, excluded_ids: frozenset[str] = frozenset()) -> tuple[Gazetteer, Bools]:
    """The model's gazetteer without the documents that have these stable ids, and a mask of those documents."""
    indexed = ranking.indexed_for_names(view)
    excluded = indexed.corpus.has_stable_id(excluded_ids)
    return Gazetteer.of(indexed, ranking.model_ranking(view), ranking.vocabulary(view), excluded), excluded


def _apply(view: View, ranked: Ranking, log: pd.DataFrame, unmerged: str | None = None) -> Gazetteer:
    state = decisions.replay(view, HashableLog.of(log), ranking.vocabulary(view))
    model, excluded = _unreviewed(view, frozenset(state.excluded))
    if log.empty:
        return model
    return overrides.apply(model, ranked, state, excluded, unmerged=state.find(unmerged) if unmerged else None)


@cached(documents_only=True)
def _retrained(view: View, log: HashableLog, name_lists: NameLists) -> Ranking:
    shipped = ranking.model_ranking(view)
    return retraining.retrain_on_log(shipped, log.rows, _apply(view, shipped, log.rows), name_lists)


def retraining_effect(view: View) -> pd.DataFrame | None:
    """Return the names whose scores the last retraining moved, or None if there has been none."""
    if retraining.training_log(decisions.history(view)) is None:
        return None
    return retraining.retraining_effect(gazetteer(view, before_retraining=True), gazetteer(view))


@cached(size=6)
def city_map(view: View, threshold: float = MIN_MAP_SCORE) -> NameMap:
    """Return the map of the names that score at least `threshold`."""
    if threshold == MIN_MAP_SCORE:
        return NameMap.from_tables(_usual_map(view))
    return draw(gazetteer(view), threshold)


@cached(on_disk=True, size=1)
def _usual_map(view: View) -> Tables:
    """Kept on disk, so that a later launch can show it before reading any text."""
    return draw(gazetteer(view), MIN_MAP_SCORE).to_tables()


def draw(names: Gazetteer, threshold: float) -> NameMap:
    """Return the map of a gazetteer, and report the step."""
    report("Drawing the footprints")
    return name_map.draw(names, threshold)


@cached(size=2)
def landmarks(view: View) -> pd.DataFrame:
    """Return the best-known landmarks, stations and streets, each with its point. See `find_landmarks`."""
    tables = _landmark_tables if view.decisions.rows else _unreviewed_landmark_tables
    return shapes_from_wkb(tables(view)["landmarks"], "point")


def context_landmarks(view: View) -> pd.DataFrame:
    """Return the landmarks that still stand, for labels on other maps. As `context_labels`, they are placed once."""
    found, reviewed = landmarks(view.without_decisions()), gazetteer(view).names
    stands = (reviewed["score"] < MIN_MAP_SCORE) & (reviewed["status"] != REJECTED)
    return found.drop(columns="term").merge(reviewed.loc[stands, ["key", "term"]])


@cached(on_disk=True, size=1)
def _landmark_tables(view: View) -> Tables:
    return _locate_landmarks(view)


@cached(documents_only=True, on_disk=True)
def _unreviewed_landmark_tables(view: View) -> Tables:
    return _locate_landmarks(view)


def _locate_landmarks(view: View) -> Tables:
    return {"landmarks": shapes_to_wkb(find_landmarks(gazetteer(view), documents.indexed(view).anonymity), "point")}


def context_labels(view: View) -> pd.DataFrame:
    """Return the surest names that still stand, for labels on other maps: `key`, `term` and `core`.

    Their places are from before any review, so that they need not be drawn again after each decision.
    """
    return name_map.surviving_cores(_sure_names(view), gazetteer(view))


@cached(documents_only=True)
def _sure_names(view: View) -> NameMap:
    return NameMap.from_tables(_sure_names_tables(view))


@cached(documents_only=True, on_disk=True)
def _sure_names_tables(view: View) -> Tables:
    return draw(_unreviewed(view)[0], MIN_LIKELY_SCORE).to_tables()


def paper_ngrams(view: View) -> pd.DataFrame:
    """Return the paper's n-grams with their predictors and convex hulls."""
    return _paper_ngrams(view)["ngrams"]


@cached(documents_only=True, on_disk=True, optional=True)
def _paper_ngrams(view: View) -> Tables:
    return {"ngrams": random_forest.paper_ngrams(documents.indexed(view))}


@cached(documents_only=True)
def _paper_ranking(view: View) -> pd.DataFrame:
    return random_forest.rank(paper_ngrams(view))


def check_method(method: str) -> None:
    """Raise InputError unless this is the name of a method."""
    if method not in THRESHOLDS:
        raise InputError(f"The method must be 'default' or 'paper', not {method!r}.")


def candidates(view: View, method: Method = "default") -> pd.DataFrame:
    """Return a method's candidates, best first, with at least `key`, `keys`, `term`, `score`, `status` and `kind`."""
    check_method(method)
    if method == "default":
        return gazetteer(view).names
    state = decisions.replay(view, HashableLog.of(decisions.history(view)), ranking.bare_vocabulary(view))
    return overrides.apply_to_phrases(_paper_ranking(view), state)


def table(view: View, method: Method = "default", *, min_score: float = 0.0) -> pd.DataFrame:
    """Return the candidates that were not rejected, with the columns for export and no shapes."""
    return export.candidate_table(candidates(view, method), min_score=min_score).reset_index(drop=True)


def layer(view: View, *, shape: export.Shape = "outer", min_score: float = 0.0) -> pd.DataFrame:
    """Return the default method's `table` with footprints, which those on the map and the best 400 have."""
    chosen = export.candidate_table(candidates(view), min_score=min_score)
    return export.with_footprints(chosen, _footprints(view, shape, min_score))


@cached(on_disk=True, size=4)
def _footprints(view: View, shape: export.Shape, min_score: float) -> Tables:
    chosen = export.candidate_table(candidates(view), min_score=min_score)
    return export.measure_footprints(
        gazetteer(view), city_map(view, export.map_threshold(shape, min_score)), chosen, shape
    )


@cached(size=1)
def labels(view: View, points: QueryPoints) -> pd.DataFrame:
    """Return what each of some positions is called, as `label_positions` does."""
    return label_positions(gazetteer(view), city_map(view), points.degrees)


def paper_layer(view: View, *, min_score: float = 0.0) -> pd.DataFrame:
    """Return the paper's `table` with convex hulls, whose corners are exact positions."""
    ranked = candidates(view, "paper")
    return export.with_hulls(export.candidate_table(ranked, min_score=min_score), ranked)


def spatial_export(
    view: View, method: Method = "default", *, shape: export.Shape = "outer", min_score: float | None = None
) -> pd.DataFrame:
    """Return a method's names on the map with their shapes or, given `min_score`, every candidate from that score."""
    check_method(method)
    threshold = THRESHOLDS[method] if min_score is None else min_score
    if method == "paper":
        chosen = paper_layer(view, min_score=threshold)
    else:
        chosen = layer(view, shape=shape, min_score=threshold)
    return export.on_the_map(chosen) if min_score is None else chosen


def evidence(view: View, key: str) -> NameEvidence | None:
    """Return the evidence for the name that has this spelling, or None if no name has it."""
    names = gazetteer(view)
    name = names.find(key)
    return None if name is None else evidence_in(view, names, name)


def evidence_in(view: View, names: Gazetteer, name: int) -> NameEvidence:
    """Return the evidence for one row of a gazetteer of the view's documents."""
    footprint, (used, claim) = names.footprint(name), names.claims_of(name)
    return NameEvidence(
        row=names.names.loc[name],
        footprint=footprint,
        area_km2=names.indexed.space.area_m2(footprint.outer) / 1e6 if footprint else None,
        correction=names.corrections.get(name),
        points=tuple(names.points(name).values()),
        claims=documents.positions(view, used[claim >= CLAIM_THRESHOLD]),
        mentions=documents.positions(view, used[claim < CLAIM_THRESHOLD]),
    )


def membership_surface(view: View, key: str) -> Surface | None:
    """Return the share of local authors who claim a name, or None if it has no footprint."""
    names = gazetteer(view)
    name = names.find(key)
    footprint = None if name is None else names.footprint(name)
    return footprint.to_surface() if footprint else None


def sentences(view: View, key: str) -> pd.DataFrame:
    """Return sentences that use the name with this spelling, as `sentences_in` does."""
    names = gazetteer(view)
    name = names.find(key)
    if name is None:
        raise InputError(f"No name is spelt {key!r}.")
    return sentences_in(view, names, name)


def sentences_in(view: View, names: Gazetteer, name: int) -> pd.DataFrame:
    """Return sentences that use one row of a gazetteer, one for each author, with claims ahead of mere mentions."""
    indexed, (used, claim) = documents.indexed(view), names.claims_of(name)
    is_claim = claim >= CLAIM_THRESHOLD
    chosen = quotes.one_per_author(indexed, used, _MAX_SENTENCES, priority=is_claim.astype(float))
    return _quoted(view, names.names.at[name, "keys"], tuple(chosen.tolist())).copy()


@cached(documents_only=True, size=16)
def _quoted(view: View, keys: tuple[str, ...], chosen: tuple[int, ...]) -> pd.DataFrame:
    return quotes.sentences(documents.indexed(view), keys, np.array(chosen, np.int32))


def spot_radius_m(view: View) -> float:
    """Return how far around a point `used_at` looks."""
    return 2 * documents.usual_bandwidth_m(view)


def used_at(view: View, latitude: float, longitude: float, threshold: float = MIN_MAP_SCORE) -> NamesAtSpot:
    """Return the names that the authors around a point say that they are in."""
    return used_at_in(view, gazetteer(view), latitude, longitude, threshold)


def used_at_in(view: View, names: Gazetteer, latitude: float, longitude: float, threshold: float) -> NamesAtSpot:
    """Return `used_at` by a gazetteer of the view's documents."""
    xy = names.indexed.space.project(np.array([latitude]), np.array([longitude]))[0]
    shares, near = names.at(xy, spot_radius_m(view), threshold)
    authors = len(pd.unique(names.indexed.author_ids[near]))
    return (
        NamesAtSpot(shares, authors, near) if authors >= _MIN_AUTHORS_AT_SPOT else NamesAtSpot(shares[:0], 0, near[:0])
    )
