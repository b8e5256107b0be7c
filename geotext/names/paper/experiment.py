"""The experiments of McKenzie et al., sections 4.3 to 5.3, with the paper's own figures beside the results."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
import pandas as pd

from geotext.arrays import Bools, Floats
from geotext.errors import UnsuitableCorpusError
from geotext.names.comparison import name_lists
from geotext.names.models import tree_training
from geotext.names.paper import random_forest
from geotext.parallel import map_parts
from geotext.progress import report
from geotext.spatial.predictors import PREDICTORS

SPLITS = 100
THRESHOLDS = np.round(np.arange(0.05, 1, 0.05), 2)
# Table 3, in the order of PREDICTORS.
_PAPER_PREDICTOR_F = (
    *(0.083, 0.047, 0.047, 0.047, 0.047, 0.050, 0.050, 0.050, 0.047, 0.047),
    *(0.099, 0.279, 0.405, 0.500, 0.548, 0.570, 0.587, 0.624, 0.633, 0.624),
    *(0.101, 0.047, 0.047, 0.144),
)
_COMMON, _SECONDARY, _RANDOM, _OWN = (
    "common names",
    "common and secondary names",
    "random labels",
    "the city's own model",
)
_PAPER_WASHINGTON = {_COMMON: (0.807, 0.845, 0.777), _SECONDARY: (0.872, 0.863, 0.882), _RANDOM: (0.047, 0.063, 0.037)}
_PAPER_TRANSFER = {_COMMON: (0.671, 0.397), _SECONDARY: (0.733, 0.483), _OWN: (0.786, 0.655)}


@dataclass(frozen=True, eq=False)
class Labelled:
    """A city's n-grams, and which of them match a common name and a name on any one list."""

    terms: pd.DataFrame
    common: Bools
    listed: Bools

    @classmethod
    def of(cls, described: pd.DataFrame, names: pd.DataFrame) -> "Labelled":
        common, listed = (
            name_lists.match(described, some, containing=True) >= 0 for some in (names[names["common"]], names)
        )
        return cls(described, common, listed | common)

    @property
    def x(self) -> pd.DataFrame:
        return random_forest.scaled(self.terms)


@dataclass(frozen=True, eq=False)
class _Halves:
    sweep: pd.DataFrame
    best: dict[str, float]
    mean_score: Floats
    importance: Floats


def run(
    cities: Mapping[str, Labelled], *, splits: int = SPLITS, trees: int = tree_training.TREES
) -> dict[str, pd.DataFrame]:
    """The paper's tables. The first city plays Washington's part, and the others Seattle's and Montréal's."""
    for name, city in cities.items():
        if not 4 <= city.common.sum() <= len(city.common) - 4:
            raise UnsuitableCorpusError(
                f"In {name}, {city.common.sum()} of the {len(city.common):,} phrases used 50 times match a "
                "name that most "
                "of the lists share. The experiment needs at least 4 that do and 4 that do not."
            )
    (home_name, home), *others = cities.items()

    def halves(name: str, labels: Bools, what: str) -> _Halves:
        report(f"Growing {splits} forests on {what}, city {list(cities).index(name) + 1} of {len(cities)}")
        return _halves(cities[name].x, labels, splits, trees)

    models = {_COMMON: halves(home_name, home.common, _COMMON)}
    secondary = _with_confirmed(home, models[_COMMON].mean_score, models[_COMMON].best["threshold"])
    models[_SECONDARY] = halves(home_name, secondary, _SECONDARY)
    models[_RANDOM] = halves(home_name, np.random.default_rng(0).permutation(home.common), _RANDOM)
    published = {
        m: dict(zip(("paper_f", "paper_precision", "paper_recall"), row, strict=True))
        for m, row in _PAPER_WASHINGTON.items()
    }
    flagged = ~home.common & (models[_COMMON].mean_score >= models[_COMMON].best["threshold"])
    wrong = home.terms[["key", "term"]].assign(score=models[_COMMON].mean_score, on_one_list=home.listed)[flagged]
    tables = {
        "cities": pd.DataFrame(
            {"city": name, "ngrams": len(c.common), "common_matches": c.common.sum(), "listed_matches": c.listed.sum()}
            for name, c in cities.items()
        ),
        "predictors": _single_predictors(home),
        "correlations": home.x.assign(match=home.common)[["match", *PREDICTORS]].corr().reset_index(names="predictor"),
        "forest": pd.DataFrame({"model": model} | result.best | published[model] for model, result in models.items()),
        "thresholds": pd.concat(
            [result.sweep.assign(model=model) for model, result in models.items()], ignore_index=True
        ),
        "importance": pd.DataFrame(
            {"predictor": PREDICTORS, "gini_importance": models[_COMMON].importance}
        ).sort_values("gini_importance", ascending=False, ignore_index=True),
        "scores": home.terms[["key", "term", "documents"]].assign(score=models[_COMMON].mean_score),
        "false_positives": wrong.sort_values("score", ascending=False, ignore_index=True),
    }
    if others:
        first, second = (
            tree_training.paper_forest(trees=trees).fit(home.x, labels) for labels in (home.common, secondary)
        )
        rows = []
        for name, city in others:
            score, threshold = first.predict_proba(city.x)[:, 1], models[_COMMON].best["threshold"]
            results = {
                _COMMON: _at(score, city.common, threshold),
                _SECONDARY: _at(
                    second.predict_proba(city.x)[:, 1],
                    _with_confirmed(city, score, threshold),
                    models[_SECONDARY].best["threshold"],
                ),
                _OWN: halves(name, city.common, _COMMON).best,
            }
            rows += [
                {"city": name, "model": model}
                | result
                | dict(zip(("paper_seattle_f", "paper_montreal_f"), _PAPER_TRANSFER[model], strict=True))
                for model, result in results.items()
            ]
        tables["transfer"] = pd.DataFrame(rows)
    return tables


def _with_confirmed(city: Labelled, score: Floats, threshold: float) -> Bools:
    """The common names, and the false positives that any one list confirms."""
    return city.common | (city.listed & (score >= threshold))


def _sweep(score: Floats, labels: Bools, thresholds: Floats = THRESHOLDS) -> Floats:
    """F, precision and recall (columns) at each threshold (rows)."""
    chosen = score >= thresholds[:, None] - 1e-9
    hits, picked, true = (chosen & labels).sum(axis=1), chosen.sum(axis=1), labels.sum()
    return np.column_stack([2 * hits / np.maximum(picked + true, 1), hits / np.maximum(picked, 1), hits / max(true, 1)])


def _at(score: Floats, labels: Bools, threshold: float) -> dict[str, float]:
    figures = _sweep(score, labels, np.array([threshold]))[0]
    return {"threshold": threshold} | dict(zip(("f", "precision", "recall"), figures, strict=True))


def _single_predictors(city: Labelled) -> pd.DataFrame:
    f = np.array([_sweep(column.to_numpy(), city.common)[:, 0] for _, column in city.x.items()])
    return pd.DataFrame(
        {
            "predictor": PREDICTORS,
            "f": f.max(axis=1),
            "threshold": THRESHOLDS[f.argmax(axis=1)],
            "paper_f": _PAPER_PREDICTOR_F,
        }
    )


def _halves(x: pd.DataFrame, labels: Bools, splits: int, trees: int) -> _Halves:
    values = x.to_numpy(np.float32)

    def one(seed: int) -> tuple[Floats, float, Floats, Floats]:
        train = np.random.default_rng(seed).permutation(len(labels)) < len(labels) // 2
        score = np.where(train, np.nan, 0.0)
        if len(set(labels[train])) < 2:
            return _sweep(score[~train], labels[~train]), 0.0, score, np.zeros(len(PREDICTORS))
        forest = (
            tree_training.paper_forest(seed=seed, trees=trees)
            .set_params(oob_score=True)
            .fit(values[train], labels[train])
        )
        score[~train] = forest.predict_proba(values[~train])[:, 1]
        sweep = _sweep(score[~train], labels[~train])
        unseen = sweep[_sweep(forest.oob_decision_function_[:, 1], labels[train])[:, 0].argmax(), 0]
        return sweep, unseen, score, forest.feature_importances_

    sweeps, unseen, scores, importances = zip(*map_parts(one, range(splits)), strict=True)
    sweep = pd.DataFrame(np.mean(sweeps, axis=0), columns=["f", "precision", "recall"])
    sweep.insert(0, "threshold", THRESHOLDS)
    best = sweep.loc[sweep["f"].idxmax()].to_dict() | {"f_unseen": float(np.mean(unseen))}
    return _Halves(
        sweep, best, pd.DataFrame(np.array(scores)).mean().fillna(0).to_numpy(), np.mean(importances, axis=0)
    )
