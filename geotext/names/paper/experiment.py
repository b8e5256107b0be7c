"""The experiments of McKenzie et al., sections 4.3 to 5.3, with the paper's own figures beside the results."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy import sparse
from scipy.sparse import csgraph

from geotext.arrays import Bools, Floats, Ints
from geotext.corpus.inputs import CorpusLike
from geotext.errors import InputError, UnsuitableCorpusError
from geotext.names.comparison import audit, name_lists
from geotext.names.detection import ranker
from geotext.names.models import tree_training
from geotext.names.paper import folding, published_results, random_forest
from geotext.names.paper.error_analysis import add_error_analysis
from geotext.names.paper.published_results import COMMON, OWN, RANDOM, SECONDARY
from geotext.parallel import map_parts
from geotext.progress import report
from geotext.result_tables import Tables
from geotext.spatial.predictors import PREDICTORS
from geotext.text.indexed import IndexedCorpus
from geotext.text.ngrams import PAPER_MIN_USES

SPLITS = 100
BY_PHRASE = "by phrase, as in the paper"
BY_NAME = "by name"
THRESHOLDS = np.round(np.arange(0.05, 1, 0.05), 2)
_MIN_CLASS_SIZE = 4
_METRICS = ["f", "precision", "recall"]


@dataclass(frozen=True, eq=False)
class LabelledNgrams:
    """A city's n-grams (`terms`), and which of them match a `common` name, and a name `listed` by any one source.

    `listed_as` is the row of the name that each matches, or -1.
    """

    terms: pd.DataFrame
    common: Bools
    listed: Bools
    listed_as: Ints

    @classmethod
    def of(cls, ngrams: pd.DataFrame, names: pd.DataFrame) -> LabelledNgrams:
        """Label the n-grams of `random_forest.paper_ngrams` with the names of `name_lists.combine`."""
        among_common = name_lists.match(ngrams, names[names["common"]], containing=True)
        common = among_common >= 0
        listed_as = name_lists.match(ngrams, names, containing=True)
        listed_as[common] = np.flatnonzero(names["common"])[among_common[common]]
        return cls(ngrams, common, listed_as >= 0, listed_as)

    def name_groups(self) -> Ints:
        """Return a number for each n-gram, shared by those that match one listed name or fold into one name."""
        size = len(self.terms)
        folded_into = pd.Index(self.terms["key"]).get_indexer(folding.name_keys(self.terms))
        # The graph's nodes are the n-grams, and then the listed names.
        first = np.concatenate([np.arange(size), np.flatnonzero(self.listed)])
        second = np.concatenate([folded_into, size + self.listed_as[self.listed]])
        nodes = size + self.listed_as.max() + 1
        links = sparse.coo_array((np.ones(len(first)), (first, second)), shape=(nodes, nodes))
        return np.asarray(pd.factorize(csgraph.connected_components(links, directed=False)[1][:size])[0])

    @property
    def x(self) -> pd.DataFrame:
        """The scaled predictors, which the forests learn from."""
        return random_forest.scale_predictors(self.terms)


@dataclass(frozen=True, eq=False)
class _CrossValidation:
    """Means over random half splits: the metrics `by_threshold`, the `best` row of those, and more by n-gram."""

    by_threshold: pd.DataFrame
    best: dict[str, float]
    mean_score: Floats  # by n-gram, over the splits in which it was tested
    importance: Floats  # by predictor


def evaluate_names(
    corpora: Mapping[str, CorpusLike], *, splits: int = SPLITS, trees: int = tree_training.TREES
) -> Tables:
    """Rerun the experiment of McKenzie, Liu, Hu and Lee (2018), and return its tables.

    Random forests learn from 24 spatial statistics which n-grams match a name that most of a city's lists share.
    Each is trained on a random half of the n-grams and tested on the other half. This is `run_forests` and then
    `add_error_analysis`.

    Parameters
    ----------
    corpora
        The cities by name, each with name lists. The first plays Washington's part: it trains the forests that the
        others test, as Seattle and Montréal do.
    splits
        How many random half splits to average over.
    trees
        The size of each forest.

    Returns
    -------
    Tables by name. Columns that start with `paper_` hold the published figures.

    - `cities`: `city`, `ngrams`, `common_matches`, `listed_matches`
    - `predictors`: each `predictor` alone, with its best `f` and that `threshold`
    - `correlations`: Pearson's r among the predictors and `match`
    - `forest`: for each `model`, the best `threshold` with its `f`, `precision` and `recall`; and `f_unseen`, for
      which the threshold is picked from the training half alone
    - `splits`: the same for the common names under each `split`: the paper's, by phrase, and one that keeps all the
      phrases of a name on one side
    - `thresholds`: those metrics at every threshold
    - `importance`: `predictor`, `gini_importance`
    - `scores`: `key`, `term`, `documents`, and the mean `score` while in a test half
    - `false_positives`: `term`, `score`, `on_one_list`, `category`
    - `transfer`, if there are other cities: `city`, `model` and the metrics
    - `misses`: `name`, `cause`, `mentions`, `documents`, `score`
    - `bias`, if a list has polygons: `attribute`, `found_median`, `missed_median`, `p_value`

    Examples
    --------
    >>> import geotext
    >>> tables = evaluate_names({"Saltmere": geotext.load("example-saltmere")}, splits=1, trees=30)
    >>> tables["forest"][["model", "paper_f"]]
                            model  paper_f
    0                common names    0.807
    1  common and secondary names    0.872
    2               random labels    0.047
    """
    if not corpora:
        raise InputError("The experiment needs at least one corpus.")
    indexed = {name: IndexedCorpus.of(data) for name, data in corpora.items()}
    listed = {name: name_lists.combine(city.corpus.references) for name, city in indexed.items()}
    cities = {name: LabelledNgrams.of(random_forest.paper_ngrams(city), listed[name]) for name, city in indexed.items()}
    home = next(iter(indexed))
    tables = run_forests(cities, ranker.rank(indexed[home].by_place()).phrases, splits=splits, trees=trees)
    return add_error_analysis(tables, indexed[home], indexed[home].corpus.references)


def run_forests(
    cities: Mapping[str, LabelledNgrams],
    phrases: pd.DataFrame,
    *,
    splits: int = SPLITS,
    trees: int = tree_training.TREES,
) -> Tables:
    """Return the tables of `evaluate_names` apart from `misses` and `bias`. This is the slow part.

    `phrases` is the first city's `Ranking.phrases`, which suggests the category of each false positive.
    """
    for name, city in cities.items():
        _check_class_sizes(name, city)
    (home_name, home), *others = cities.items()

    def validate(name: str, labels: Bools, model: str) -> _CrossValidation:
        report(f"Growing {splits} forests on {model}, city {list(cities).index(name) + 1} of {len(cities)}")
        return _cross_validate(cities[name].x, labels, splits, trees)

    common = validate(home_name, home.common, COMMON)
    secondary_labels = _secondary_labels(home, common.mean_score, common.best["threshold"])
    models = {
        COMMON: common,
        SECONDARY: validate(home_name, secondary_labels, SECONDARY),
        RANDOM: validate(home_name, np.random.default_rng(0).permutation(home.common), RANDOM),
    }
    report(f"Growing {splits} forests on halves that share no name")
    by_name = _cross_validate(home.x, home.common, splits, trees, groups=home.name_groups())
    importance = pd.DataFrame({"predictor": PREDICTORS, "gini_importance": common.importance})
    tables = {
        "cities": _count_matches(cities),
        "predictors": _single_predictors(home),
        "correlations": home.x.assign(match=home.common)[["match", *PREDICTORS]].corr().reset_index(names="predictor"),
        "forest": pd.DataFrame(
            {"model": model} | result.best | published_results.WASHINGTON[model] for model, result in models.items()
        ),
        "splits": pd.DataFrame([{"split": BY_PHRASE} | common.best, {"split": BY_NAME} | by_name.best]),
        "thresholds": pd.concat(
            [result.by_threshold.assign(model=model) for model, result in models.items()], ignore_index=True
        ),
        "importance": importance.sort_values("gini_importance", ascending=False, ignore_index=True),
        "scores": home.terms[["key", "term", "documents"]].assign(score=common.mean_score),
        "false_positives": _false_positives(home, common, phrases),
    }
    if not others:
        return tables

    common_forest = tree_training.paper_forest(trees=trees).fit(home.x, home.common)
    secondary_forest = tree_training.paper_forest(trees=trees).fit(home.x, secondary_labels)
    rows = []
    for name, city in others:
        score = common_forest.predict_proba(city.x)[:, 1]
        results = {
            COMMON: _metrics_at(score, city.common, common.best["threshold"]),
            SECONDARY: _metrics_at(
                secondary_forest.predict_proba(city.x)[:, 1],
                _secondary_labels(city, score, common.best["threshold"]),
                models[SECONDARY].best["threshold"],
            ),
            OWN: validate(name, city.common, COMMON).best,
        }
        for model, result in results.items():
            rows.append({"city": name, "model": model} | result | published_results.TRANSFER[model])
    return tables | {"transfer": pd.DataFrame(rows)}


def _check_class_sizes(name: str, city: LabelledNgrams) -> None:
    if min(city.common.sum(), (~city.common).sum()) < _MIN_CLASS_SIZE:
        raise UnsuitableCorpusError(
            f"In {name}, {city.common.sum()} of the {len(city.common):,} phrases used {PAPER_MIN_USES} times match a "
            f"name that most of the lists share. The experiment needs at least {_MIN_CLASS_SIZE} that do and "
            f"{_MIN_CLASS_SIZE} that do not."
        )


def _count_matches(cities: Mapping[str, LabelledNgrams]) -> pd.DataFrame:
    rows = [(name, len(city.terms), city.common.sum(), city.listed.sum()) for name, city in cities.items()]
    return pd.DataFrame(rows, columns=["city", "ngrams", "common_matches", "listed_matches"])


def _false_positives(city: LabelledNgrams, result: _CrossValidation, phrases: pd.DataFrame) -> pd.DataFrame:
    is_wrong = ~city.common & (result.mean_score >= result.best["threshold"])
    table = city.terms[["key", "term"]].assign(score=result.mean_score, on_one_list=city.listed)[is_wrong]
    table = table.sort_values("score", ascending=False, ignore_index=True)
    return table.assign(category=audit.suggest_kinds(table["key"], phrases)).drop(columns="key")


def _secondary_labels(city: LabelledNgrams, score: Floats, threshold: float) -> Bools:
    """Return a mask of the common names, and of the false positives that any one list confirms."""
    return city.common | (city.listed & (score >= threshold))


def _metrics(score: Floats, labels: Bools, thresholds: Floats = THRESHOLDS) -> Floats:
    """Return F, precision and recall (columns) at each threshold (rows)."""
    predicted = score >= thresholds[:, None] - 1e-9
    true_positives = (predicted & labels).sum(axis=1)
    predicted_positives = predicted.sum(axis=1)
    positives = labels.sum()
    f = 2 * true_positives / np.maximum(predicted_positives + positives, 1)
    precision = true_positives / np.maximum(predicted_positives, 1)
    recall = true_positives / np.maximum(positives, 1)
    return np.column_stack([f, precision, recall])


def _metrics_at(score: Floats, labels: Bools, threshold: float) -> dict[str, float]:
    figures = _metrics(score, labels, np.array([threshold]))[0]
    return {"threshold": threshold} | dict(zip(_METRICS, figures, strict=True))


def _single_predictors(city: LabelledNgrams) -> pd.DataFrame:
    f = np.array([_metrics(column.to_numpy(), city.common)[:, 0] for _, column in city.x.items()])
    return pd.DataFrame(
        {
            "predictor": PREDICTORS,
            "f": f.max(axis=1),
            "threshold": THRESHOLDS[f.argmax(axis=1)],
            "paper_f": published_results.PREDICTOR_F,
        }
    )


def _cross_validate(
    x: pd.DataFrame, labels: Bools, splits: int, trees: int, *, groups: Ints | None = None
) -> _CrossValidation:
    values = x.to_numpy(np.float32)
    results = map_parts(
        lambda seed: _fit_and_test(values, labels, training_half(labels, seed, groups), seed, trees), range(splits)
    )
    metrics, f_unseen, scores, importances = zip(*results, strict=True)
    by_threshold = pd.DataFrame(np.mean(metrics, axis=0), columns=_METRICS)
    by_threshold.insert(0, "threshold", THRESHOLDS)
    best = by_threshold.loc[by_threshold["f"].idxmax()].to_dict() | {"f_unseen": float(np.mean(f_unseen))}
    mean_score = pd.DataFrame(np.array(scores)).mean().fillna(0).to_numpy()
    return _CrossValidation(by_threshold, best, mean_score, np.mean(importances, axis=0))


def training_half(labels: Bools, seed: int, groups: Ints | None = None) -> Bools:
    """Return a mask of a random half of the n-grams or, given their `name_groups`, of a random half of the groups.

    The groups that hold a name are halved apart from the rest, since there are few of them.
    """
    random = np.random.default_rng(seed)
    if groups is None:
        return random.permutation(len(labels)) < len(labels) // 2
    has_name = np.bincount(groups, labels) > 0
    chosen = np.zeros(len(has_name), bool)
    for kind in (has_name, ~has_name):
        chosen[kind] = random.permutation(kind.sum()) < kind.sum() // 2
    return np.asarray(chosen[groups])


def _fit_and_test(
    x: Floats, labels: Bools, train: Bools, seed: int, trees: int
) -> tuple[Floats, float, Floats, Floats]:
    """Return one split's metrics, F at the out-of-bag threshold, scores (NaN if trained on) and importances."""
    test = ~train
    score = np.where(train, np.nan, 0.0)
    if len(set(labels[train])) < 2:
        return _metrics(score[test], labels[test]), 0.0, score, np.zeros(len(PREDICTORS))
    forest = tree_training.paper_forest(seed=seed, trees=trees).set_params(oob_score=True)
    forest.fit(x[train], labels[train])
    score[test] = forest.predict_proba(x[test])[:, 1]
    metrics = _metrics(score[test], labels[test])
    best_out_of_bag = _metrics(forest.oob_decision_function_[:, 1], labels[train])[:, 0].argmax()
    return metrics, metrics[best_out_of_bag, 0], score, forest.feature_importances_
