"""Found names against the corpus's name lists: the paper's experiment, mistakes, and bias."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass

import geopandas as gpd
import pandas as pd
import shapely

from geotext.corpus.areas import by_name
from geotext.errors import NotPreparedError, UnsuitableCorpusError
from geotext.names.comparison import audit, name_lists
from geotext.service import names, proposals, terms
from geotext.service.study import Study
from geotext.text.ngrams import PAPER_MIN_USES
from geotext.text.stream import keys

WHY_THEY_DIFFER = (
    "The paper's figures come from craigslist advertisements, whose authors and positions differ from these texts', "
    "and its matches were made by hand. It also picked its threshold on the test halves, which flatters: F follows "
    "that protocol, and the unseen F picks the threshold from the training half alone."
)


@dataclass(frozen=True, eq=False)
class Audit:
    """`false_positives` are candidates; `outcomes` has a row per listed name (see `audit.outcomes`)."""

    false_positives: pd.DataFrame
    outcomes: gpd.GeoDataFrame


def check(study: Study, method: names.Method = "default") -> Audit:
    found = names.candidates(study, method)
    key = ("audit", method, tuple(found["score"]), tuple(found["term"]), tuple(found["status"]), study.access.detail)
    return study.recent(key, lambda: _audit(study, found, method, names.THRESHOLDS[method]))


def side_by_side(study: Study) -> pd.DataFrame:
    """For each method that the corpus is large enough for: common names `found` and `missed`, and `unlisted` ones."""
    rows = []
    for method in ("default", "paper"):
        with suppress(UnsuitableCorpusError, NotPreparedError):
            result = check(study, method)
            outcomes = result.outcomes.loc[result.outcomes["common"], "outcome"]
            rows.append(
                (method, (outcomes == audit.FOUND).sum(), (outcomes == audit.MISSED).sum(), len(result.false_positives))
            )
    return pd.DataFrame(rows, columns=["method", "found", "missed", "unlisted"])


def _audit(study: Study, found: pd.DataFrame, method: names.Method, threshold: float) -> Audit:
    listed, by_paper = names.listed(study), method == "paper"
    matches = audit.listed_as(found, listed, containing=by_paper)
    if not by_paper:
        likely = found[found[["score", "model_score"]].max(axis=1) >= threshold]
        matches = pd.concat([matches, audit.part_of_listed(likely, listed["name"])])
    wrong = audit.false_positives(found, matches, threshold)
    outcomes = audit.outcomes(
        study.indexed,
        found,
        matches,
        listed,
        threshold,
        rare_below=PAPER_MIN_USES if by_paper else 10,
        anonymity=None if study.access.detail else study.anonymity,
    )
    return Audit(wrong.assign(kind=_kinds(study, wrong["key"])) if by_paper else wrong, outcomes)


def _kinds(study: Study, keys: pd.Series) -> list[str]:
    """The default method's suggestion for each phrase, or for the longest candidate within it."""
    if keys.empty:
        return []
    phrases = proposals.ranking(study).phrases
    rows = name_lists.match(pd.DataFrame({"key": keys, "documents": 0}), phrases, containing=True)
    return [phrases.at[row, "kind"] if row >= 0 else "other" for row in rows]


def polygon_lists(study: Study) -> list[str]:
    return [title for title, found in study.corpus.references.items() if found.geom_type.str.contains("Polygon").any()]


def named_areas(study: Study) -> dict[str, shapely.Geometry]:
    """Every polygon of the corpus's lists, under its name and its list's."""

    def build() -> dict[str, shapely.Geometry]:
        return {
            f"{name} ({title})": shape
            for title in polygon_lists(study)
            for name, shape in by_name(study.corpus.references[title]).itertuples(index=False)
        }

    return study.once("named areas", build)


def bias(study: Study, title: str, result: Audit) -> tuple[gpd.GeoDataFrame, pd.DataFrame]:
    """One list's polygons with their outcomes, and how its numeric columns differ between found and missed."""
    if title not in polygon_lists(study):
        raise UnsuitableCorpusError("The bias map needs a name list with polygons.")

    def build() -> tuple[gpd.GeoDataFrame, pd.DataFrame]:
        areas = audit.bias(study.indexed, study.corpus.references[title], result.outcomes)
        contrast = audit.contrast(areas)
        if not study.access.detail:
            areas = areas.assign(**audit.documents_inside(study.indexed, areas.geometry, study.anonymity))
        return areas, contrast

    return study.recent(("bias", title, result), build)


def experiment(studies: Mapping[str, Study], *, splits: int = 100, trees: int = 500) -> dict[str, pd.DataFrame]:
    """The tables of McKenzie et al. The first corpus trains the model that the others test."""
    from geotext.names.paper import experiment  # it imports scikit-learn, which nothing else at run time waits for

    home = next(iter(studies.values()))
    listed = {title: names.listed(study) for title, study in studies.items()}

    def compute() -> dict[str, pd.DataFrame]:
        cities = {
            title: experiment.Labelled.of(names.paper_ngrams(study), listed[title]) for title, study in studies.items()
        }
        tables = experiment.run(cities, splits=splits, trees=trees)
        wrong = tables["false_positives"]
        tables["false_positives"] = wrong.assign(category=_kinds(home, wrong["key"])).drop(columns="key")
        return tables

    inputs = [
        (t, s.fingerprint or s.identity, s.part, tuple(listed[t]["key"]), tuple(listed[t]["common"]))
        for t, s in studies.items()
    ]
    tables = home.kept(("experiment", tuple(inputs), splits, trees), compute)
    if not home.access.detail:
        phrases = {name: tables[name] for name in ("scores", "false_positives")}
        tables = tables | {
            name: table[[key in terms.common(home) for key in keys(table["term"].tolist())]]
            for name, table in phrases.items()
        }
    # From the scores that each phrase got while it was in a test half, not from the shipped forest.
    scores = tables["scores"].assign(keys=[(key,) for key in tables["scores"]["key"]])
    result = _audit(home, scores, "paper", tables["forest"].at[0, "threshold"])
    missed = result.outcomes[result.outcomes["common"] & (result.outcomes["outcome"] == audit.MISSED)]
    tables = tables | {"misses": pd.DataFrame(missed[["name", "cause", "mentions", "documents", "score"]])}
    for title in polygon_lists(home)[:1]:
        tables["bias"] = bias(home, title, result)[1]
    return tables
