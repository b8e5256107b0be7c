"""Neighbourhood names, as the reviewers have left them."""

import hashlib
from dataclasses import replace
from typing import Literal

import geopandas as gpd
import numpy as np
import pandas as pd
import shapely

from geotext.corpus.areas import split_at_antimeridian
from geotext.errors import InputError
from geotext.names import atlas, audit, decisions, finder, lists, overrides, paper, retraining
from geotext.names.city import City
from geotext.names.discreet import WITHHELD, Discreet
from geotext.names.footprints import CORE, OUTER, Footprint, Stability
from geotext.names.gazetteer import THRESHOLD, Gazetteer
from geotext.parallel import map_parts
from geotext.progress import report
from geotext.results import Tables, packed, unpacked
from geotext.service import documents, review, terms
from geotext.service.access import Role
from geotext.service.study import Study
from geotext.service.surfaces import Surface

Method = Literal["default", "paper"]
Shape = Literal["outer", "core", "band"]
THRESHOLDS = {"default": THRESHOLD, "paper": paper.THRESHOLD}
MOST_FOOTPRINTS = 400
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


def city(study: Study) -> City:
    return study.once("city by place", lambda: study.city.by_place())


def ranking(study: Study) -> finder.Ranking:
    """The shipped model's own ranking. It has seen neither the corpus's lists nor its decisions."""
    return finder.Ranking(**study.kept("ranking", lambda: vars(finder.rank(city(study)))))


def gazetteer(study: Study, *, before_retraining: bool = False) -> Gazetteer:
    log = review.history(study)
    standing = decisions.in_force(log)
    retrains = standing[standing["action"] == "retrain"].iloc[: -1 if before_retraining else None]

    def build() -> Gazetteer:
        ranked = ranking(study)
        if len(retrains):
            last = retrains.iloc[-1]
            ranked = study.recent(
                ("retrained", last["id"]), lambda: _retrained(study, log.loc[: last.name], last["value"] == "lists")
            )
        return _apply(study, ranked, log)

    whole = study.recent(("gazetteer", len(log), len(retrains)), build)
    if study.access.detail:
        return whole
    return study.recent(("discreet", whole), lambda: Discreet.over(whole, study.crowd, terms.common(study)))


def _apply(study: Study, ranked: finder.Ranking, log: pd.DataFrame) -> Gazetteer:
    rulings = review.rulings(study, log)
    excluded = study.mapped.has_handle(rulings.excluded)
    return overrides.apply(city(study), ranked, rulings, excluded)


def _retrained(study: Study, log: pd.DataFrame, with_lists: bool) -> finder.Ranking:
    names = _apply(study, ranking(study), log).names
    right = names["status"].isin([overrides.ACCEPTED, overrides.MISPLACED])
    known = right | (names["status"] == overrides.REJECTED)
    if with_lists and study.corpus.references:
        right |= ~known & names.index.isin(audit.listed_as(names, listed(study)).index)
        known |= right | (names.index < 300)
    return retraining.retrain(ranking(study), right[known].set_axis(names.loc[known, "phrase"]))


def retraining_effect(study: Study) -> pd.DataFrame | None:
    """The undecided names whose scores the last retraining, if any, moved most: `term`, `before`, `after`."""
    if not (decisions.in_force(review.history(study))["action"] == "retrain").any():
        return None
    before, after = (gazetteer(study, before_retraining=flag).names.set_index("key") for flag in (True, False))
    table = pd.DataFrame({"term": after["term"], "before": before["score"], "after": after["score"]}).dropna()
    moved = (table["after"] - table["before"]).abs().sort_values(ascending=False)
    return table.loc[moved.index[moved >= 0.02]].reset_index(drop=True)


def state(study: Study) -> str:
    """A digest of all that the gazetteer depends on besides the documents."""
    log = review.history(study)
    taught = listed(study)["key"].tolist() if (log["action"] == "retrain").any() and study.corpus.references else []
    return hashlib.sha256(repr((log["id"].tolist(), taught)).encode()).hexdigest()


def city_map(study: Study, threshold: float = THRESHOLD) -> atlas.Atlas:
    """Kept, so that a later launch can show it before reading any text."""
    study, detail = review.frozen(study), study.access.detail

    def draw() -> Tables:
        found = gazetteer(study)
        report("Drawing the footprints")
        drawn, everyone = atlas.draw(found, threshold), np.arange(len(study.space))
        return (drawn if detail else replace(drawn, unnamed=study.crowd.crowded(drawn.unnamed, everyone))).to_tables()

    def fetch() -> atlas.Atlas:
        if threshold != THRESHOLD:
            return atlas.Atlas.from_tables(draw())
        return atlas.Atlas.from_tables(study.latest(("atlas", detail), state(study), draw))

    return study.recent(("atlas", study.decisions, threshold, detail), fetch)


def surface(study: Study, name: int) -> Surface | None:
    """The membership surface, within the footprint."""
    found = gazetteer(study)
    if (footprint := found.footprint(name)) is None:
        return None
    shapes = [footprint.outer, footprint.core]
    drawn = Surface("Share of local authors who claim the name", footprint.grid, footprint.share, [OUTER, CORE], shapes)
    return drawn.shown(study, found.claims_of(name)[0])


def listed(study: Study) -> gpd.GeoDataFrame:
    return study.once("listed", lambda: lists.combine(study.corpus.references))


def paper_ngrams(study: Study) -> pd.DataFrame:
    """The paper's n-grams and their predictors, with the convex `hull` of each as WKB."""

    def compute() -> dict[str, pd.DataFrame]:
        thinned = Study(study.mapped.take(paper.one_per_position(study.space))).city
        report("Measuring where each phrase is used")
        described, index = paper.describe(thinned)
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
    table = study.once("paper ranking", lambda: paper.rank(paper_ngrams(study)))
    table = table if study.access.detail else table[table["key"].isin(terms.common(study))]
    rulings = review.rulings(study)
    status = table["key"].map(overrides.statuses(rulings)).astype("str").fillna(overrides.UNREVIEWED)
    table = table.assign(
        model_score=table["score"], score=overrides.scores(status, table["score"]), status=status, variants="", kind=""
    )
    table = table.assign(
        keys=[(key,) for key in table["key"]],
        spelling=table["term"],
        term=table["key"].map(rulings.renames).astype("str").fillna(table["term"]),
    )
    return table.sort_values("score", ascending=False, kind="stable", ignore_index=True)


def table(
    study: Study, method: Method = "default", *, shape: Shape | None = "outer", min_score: float = 0.0
) -> pd.DataFrame:
    """The candidates that were not rejected, for export. With a `shape`, the best 400 have that footprint."""
    study = review.frozen(study)
    found = candidates(study, method)
    found = found[(found["score"] >= min_score) & (found["status"] != overrides.REJECTED)]
    result = found[[column for column in _COLUMNS if column in found]].round({"score": 6, "model_score": 6})
    if shape is None:
        return result.reset_index(drop=True)
    if method == "paper":
        study.require(Role.REVIEWER, "download hulls, whose corners are exact positions")
        geometry = shapely.from_wkb(found["hull"].to_numpy())
    else:
        names = result.index[:MOST_FOOTPRINTS].tolist()
        address = (("footprints", shape, study.access.detail, min_score), state(study))
        drawn = unpacked(study.latest(*address, lambda: _footprints(study, names, shape))["footprints"], "shape")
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
    return {"footprints": packed(added.assign(shape=pd.Series(shapes, dtype=object)), "shape")}


def signposts(study: Study) -> pd.DataFrame:
    """The surest names that still stand, to steer by: `key`, `term` and `core`, most claimed first.

    Their places are from before any review, so that they need not be drawn again after each decision.
    """
    if not study.access.detail:
        return city_map(study, 0.5).areas.sort_values("authors", ascending=False)[["key", "core", "term"]]

    def draw() -> Tables:
        return atlas.draw(Gazetteer.of(city(study), ranking(study)), 0.5).to_tables()

    drawn = study.once("signposts", lambda: atlas.Atlas.from_tables(study.latest("signposts", "", draw)).areas)
    found = gazetteer(study).names
    standing = found.loc[~found["status"].isin([overrides.REJECTED, overrides.MISPLACED]), ["key", "term"]]
    return drawn.sort_values("authors", ascending=False)[["key", "core"]].merge(standing)


def sentences(study: Study, name: int) -> pd.DataFrame:
    """A name's sentences, with its claims ahead of its mere mentions."""
    found = gazetteer(study)
    used, claim = found.claims_of(name)
    return documents.sentences(study, found.names.at[name, "keys"], used, weights=1.0 * (claim >= 0.5), most=40)
