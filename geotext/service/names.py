"""Neighbourhood names, as the reviewers have left them."""

import hashlib
from collections.abc import Collection
from dataclasses import replace
from typing import Literal

import geopandas as gpd
import numpy as np
import pandas as pd
import shapely

from geotext.arrays import Bools
from geotext.corpus.areas import split_at_antimeridian
from geotext.errors import InputError
from geotext.names.comparison import audit, name_lists
from geotext.names.detection import ranker
from geotext.names.mapping import name_map
from geotext.names.mapping.anonymous_gazetteer import WITHHELD, KAnonymousGazetteer
from geotext.names.mapping.footprints import CORE, OUTER, Footprint, Stability
from geotext.names.mapping.gazetteer import THRESHOLD, Gazetteer
from geotext.names.paper import random_forest
from geotext.names.status import APPROVED, REJECTED, UNREVIEWED, reviewed_scores
from geotext.parallel import map_parts
from geotext.progress import report
from geotext.result_tables import Tables, shapes_from_wkb, shapes_to_wkb
from geotext.review import decisions, overrides, retraining
from geotext.service import documents, review, terms
from geotext.service.access import Role
from geotext.service.proposals import bare_vocabulary, indexed, ranking, vocabulary
from geotext.service.study import Study
from geotext.service.surfaces import Surface

Method = Literal["default", "paper"]
Shape = Literal["outer", "core", "band"]
THRESHOLDS = {"default": THRESHOLD, "paper": random_forest.THRESHOLD}
MOST_FOOTPRINTS = 400
CAME_ONTO_MAP, LEFT_MAP, NO_FOOTPRINT = "came onto the map", "left the map", "likely now, but has no footprint"
_COLUMNS = [
    "term",
    "score",
    "variants",
    "kind",
    "status",
    "authors",
    "claimants",
    "documents",
    "model_score",
    "reasons",
    "note",
]


def gazetteer(study: Study, *, before_retraining: bool = False, apart: str | None = None) -> Gazetteer:
    """The names as reviewed. The one with the key `apart` is shown as it was before it was merged into another."""
    log = review.history(study)
    standing = decisions.in_force(log)
    retrains = standing[standing["action"] == "retrain"].iloc[: -1 if before_retraining else None]

    def build() -> Gazetteer:
        ranked = ranking(study)
        if len(retrains):
            last = retrains.iloc[-1]
            taught = log.loc[: last.name]
            ranked = study.recent(
                ("retrained", *taught["id"]), lambda: _retrained(study, taught, last["value"] == "lists")
            )
        return _apply(study, ranked, log, apart)

    whole = study.recent(("gazetteer", len(log), len(retrains), apart), build)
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
    ledger = review.replay(study, log, vocabulary(study))
    model, excluded = _unreviewed(study, ledger.excluded)
    return overrides.apply(model, ranked, ledger, excluded, apart=ledger.find(apart) if apart else None)


def _retrained(study: Study, log: pd.DataFrame, with_lists: bool) -> ranker.Ranking:
    names = _apply(study, ranking(study), log).names
    right = names["status"].isin(APPROVED)
    known = right | (names["status"] == REJECTED)
    if with_lists and study.corpus.references:
        pieces = audit.part_of_listed(names[names["score"] >= THRESHOLD], listed(study)["name"])
        right |= ~known & names.index.isin([*audit.listed_as(names, listed(study)).index, *pieces.index])
        known |= right | (names.index < 300)
    known &= names["phrase"] >= 0
    return retraining.retrain(ranking(study), right[known].set_axis(names.loc[known, "phrase"]))


def retraining_effect(study: Study) -> pd.DataFrame | None:
    """The names whose scores the last retraining moved, if there was one: `term`, `before`, `after` and `effect`.

    A name is only on the map if it has a footprint, whatever its score.
    """
    study = review.frozen(study)
    if not (decisions.in_force(review.history(study))["action"] == "retrain").any():
        return None
    earlier, found = gazetteer(study, before_retraining=True), gazetteer(study)
    before, after = found.names["key"].map(earlier.names.set_index("key")["score"]), found.names["score"]
    crossed = found.names.index[(before >= THRESHOLD) != (after >= THRESHOLD)]
    effect = pd.Series("", found.names.index, dtype="str")
    for name, footprint in zip(crossed, map_parts(found.footprint, crossed.tolist()), strict=True):
        if after[name] >= THRESHOLD:
            effect[name] = CAME_ONTO_MAP if footprint else NO_FOOTPRINT
        elif footprint:
            effect[name] = LEFT_MAP
    table = pd.DataFrame({"term": found.names["term"], "before": before, "after": after, "effect": effect})
    order = pd.DataFrame({"mapped": effect.isin([CAME_ONTO_MAP, LEFT_MAP]), "moved": (after - before).abs()})
    order = order[(effect != "") | (order["moved"] >= 0.02)].sort_values(["mapped", "moved"], ascending=False)
    return table.loc[order.index].reset_index(drop=True)


def state(study: Study) -> str:
    """A digest of all that the gazetteer depends on besides the documents."""
    log = review.history(study)
    taught = listed(study)["key"].tolist() if (log["action"] == "retrain").any() and study.corpus.references else []
    return hashlib.sha256(repr((log["id"].tolist(), taught)).encode()).hexdigest()


def city_map(study: Study, threshold: float = THRESHOLD) -> name_map.NameMap:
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
        if threshold != THRESHOLD:
            return name_map.NameMap.from_tables(draw())
        return name_map.NameMap.from_tables(study.latest(("atlas", detail), state(study), draw))

    return study.recent(("atlas", study.decisions, threshold, detail), fetch)


def surface(study: Study, name: int) -> Surface | None:
    """The membership surface, within the footprint."""
    found = gazetteer(study)
    if (footprint := found.footprint(name)) is None:
        return None
    shapes = [footprint.outer, footprint.core]
    drawn = Surface("Share of local authors who claim the name", footprint.grid, footprint.share, [OUTER, CORE], shapes)
    documents, support = found.support_of(name)
    return drawn.shown(study, documents[support > 0])


def listed(study: Study) -> gpd.GeoDataFrame:
    return study.once("listed", lambda: name_lists.combine(study.corpus.references))


def paper_ngrams(study: Study) -> pd.DataFrame:
    """The paper's n-grams and their predictors, with the convex `hull` of each as WKB."""

    def compute() -> dict[str, pd.DataFrame]:
        thinned = Study(study.mapped.take(random_forest.one_per_position(study.space))).indexed
        report("Measuring where each phrase is used")
        described, index = random_forest.describe(thinned)
        degrees = thinned.space.degrees(thinned.space.xy)
        lines = (
            np.resize(degrees[rows], (max(len(rows), 2), 2))
            for rows in np.split(index.matrix.indices, index.matrix.indptr[1:-1])
        )
        return {
            "ngrams": described.assign(hull=shapely.to_wkb([shapely.LineString(line).convex_hull for line in lines]))
        }

    return study.kept("paper", compute)["ngrams"]


def candidates(study: Study, method: Method) -> pd.DataFrame:
    """Either method's candidates, best first, with at least `key`, `keys`, `term`, `score`, `status` and `kind`."""
    if method == "default":
        found = gazetteer(study).names
        return found[found["score"] > WITHHELD]
    if method != "paper":
        raise InputError(f"The method must be 'default' or 'paper', not {method!r}.")
    table = study.once("paper ranking", lambda: random_forest.rank(paper_ngrams(study)))
    table = table if study.access.detail else table[table["key"].isin(terms.common(study))]
    # The paper's phrases are not folded, so each takes only what was decided about that very phrase.
    decided = review.replay(study, review.history(study), bare_vocabulary(study)).names
    statuses = {key: name.status for name in decided for key in name.keys}
    titles = {name.keys[0]: name.title for name in decided if name.title}
    status = table["key"].map(statuses).astype("str").fillna(UNREVIEWED)
    table = table.assign(
        model_score=table["score"], score=reviewed_scores(status, table["score"]), status=status, variants="", kind=""
    )
    table = table.assign(
        keys=[(key,) for key in table["key"]],
        spelling=table["term"],
        term=table["key"].map(titles).astype("str").fillna(table["term"]),
    )
    return table.sort_values("score", ascending=False, kind="stable", ignore_index=True)


def table(
    study: Study, method: Method = "default", *, shape: Shape | None = "outer", min_score: float = 0.0
) -> pd.DataFrame:
    """The candidates that were not rejected, for export. With a `shape`, those on the map and the best 400 have it."""
    study = review.frozen(study)
    found = candidates(study, method)
    found = found[(found["score"] >= min_score) & (found["status"] != REJECTED)]
    result = found[[column for column in _COLUMNS if column in found]].round({"score": 6, "model_score": 6})
    if shape is None:
        return result.reset_index(drop=True)
    if method == "paper":
        study.require(Role.REVIEWER, "download hulls, whose corners are exact positions")
        geometry = shapely.from_wkb(found["hull"].to_numpy())
    else:
        names = result.index[: max(MOST_FOOTPRINTS, (result["score"] >= THRESHOLD).sum())].tolist()
        address = (("footprints", shape, study.access.detail, min_score), state(study))
        drawn = shapes_from_wkb(study.latest(*address, lambda: _footprints(study, names, shape))["footprints"], "shape")
        result = result.join(drawn.drop(columns="shape"))
        geometry = [drawn["shape"].get(name) for name in result.index]
    return gpd.GeoDataFrame(result, geometry=[split_at_antimeridian(g) for g in geometry], crs=4326).reset_index(
        drop=True
    )


def _footprints(study: Study, chosen: list[int], shape: Shape) -> Tables:
    found, areas, space = gazetteer(study), city_map(study).areas, study.space
    rows, shapes = {}, {}

    def measure(name: int) -> tuple[Footprint | None, Stability | None]:
        return found.footprint(name), found.stability(name) if shape == "band" or name in areas.index else None

    report("Measuring how sure each footprint is")
    for name, (footprint, stability) in zip(chosen, map_parts(measure, chosen), strict=True):
        if footprint:
            whole = areas["part_of"].get(name, -1)
            rows[name] = (
                footprint.authors,
                round(space.area_m2(footprint.outer) / 1e6, 3),
                round(stability.overlap, 2) if stability else np.nan,
                found.names.at[whole, "term"] if whole >= 0 else "",
            )
            shapes[name] = space.shape_in_degrees(getattr(stability if shape == "band" else footprint, shape))
    added = pd.DataFrame.from_dict(rows, "index", columns=["footprint_authors", "area_km2", "stability", "part_of"])
    added = added.astype({"footprint_authors": "Int64", "area_km2": float, "stability": float, "part_of": "str"})
    return {"footprints": shapes_to_wkb(added.assign(shape=pd.Series(shapes, dtype=object)), "shape")}


def signposts(study: Study) -> pd.DataFrame:
    """The surest names that still stand, to steer by: `key`, `term` and `core`, most claimed first.

    Their places are from before any review, so that they need not be drawn again after each decision.
    """
    if not study.access.detail:
        return city_map(study, 0.5).areas.sort_values("authors", ascending=False)[["key", "core", "term"]]

    def draw() -> Tables:
        return name_map.draw(_unreviewed(study)[0], 0.5).to_tables()

    drawn = study.once("signposts", lambda: name_map.NameMap.from_tables(study.latest("signposts", "", draw)).areas)
    found = gazetteer(study)
    standing = found.names.drop(list(found.corrections)).query("status != @REJECTED")[["key", "term"]]
    return drawn.sort_values("authors", ascending=False)[["key", "core"]].merge(standing)


def sentences(study: Study, name: int, found: Gazetteer | None = None) -> pd.DataFrame:
    """A name's sentences, with its claims ahead of its mere mentions. `found` is the gazetteer that numbers it."""
    found = found or gazetteer(study)
    used, claim = found.claims_of(name)
    return documents.sentences(study, found.names.at[name, "keys"], used, weights=1.0 * (claim >= 0.5), most=40)
