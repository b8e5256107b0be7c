"""Sets up the random forest and the gradient boosting, and converts a fitted one to a `TreeEnsemble`."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
import pandas as pd
from sklearn.ensemble import RandomForestClassifier

from geotext.arrays import Bools, Floats, Ints, to_indptr
from geotext.names.models.tree_ensemble import TreeEnsemble

if TYPE_CHECKING:
    import lightgbm

TREES = 500
VARIABLES_PER_SPLIT = 4


class _TreeArrays(NamedTuple):
    """One tree, by node. `feature` is negative at a leaf, and `left` and `right` number the nodes within the tree."""

    feature: Ints
    threshold: Floats
    missing_left: Bools
    left: Ints
    right: Ints
    value: Floats


def paper_forest(*, seed: int = 0, trees: int = TREES) -> RandomForestClassifier:
    """Return an unfitted random forest with the settings of McKenzie et al., section 4.4.2."""
    return RandomForestClassifier(trees, max_features=VARIABLES_PER_SPLIT, random_state=seed)


def from_forest(forest: RandomForestClassifier) -> TreeEnsemble:
    """Return a fitted forest as plain arrays, whose output is the share of the votes for True."""
    trees = []
    for estimator in forest:
        tree = estimator.tree_
        votes = np.where(tree.feature < 0, tree.value[:, 0, 1] / len(forest), 0)
        trees.append(
            _TreeArrays(
                tree.feature, tree.threshold, tree.missing_go_to_left, tree.children_left, tree.children_right, votes
            )
        )
    return _concatenate(forest.feature_names_in_, 0.0, trees)


def boost(x: pd.DataFrame, target: Floats, weights: Floats, *, rounds: int) -> lightgbm.Booster:
    """Return gradient-boosted trees, fitted to the log-odds of a target that may lie anywhere from 0 to 1.

    They are small and randomised, because there are few names to learn from.
    """
    import lightgbm  # a development dependency, which only the rebuilding of the shipped models needs

    settings = {
        "objective": "cross_entropy",
        "learning_rate": 12 / rounds,
        "num_leaves": 16,
        "min_data_in_leaf": 40,
        "lambda_l2": 20,
        "feature_fraction": 0.15,
        "max_bin": 63,
        "deterministic": True,
        "force_col_wise": True,
        "verbose": -1,
    }
    return lightgbm.train(settings, lightgbm.Dataset(x, np.asarray(target, float), weight=weights), rounds)


def fit_boosting(x: pd.DataFrame, target: Floats, weights: Floats, *, rounds: int) -> TreeEnsemble:
    """Return the trees of `boost` as plain arrays."""
    return from_boosting(boost(x, target, weights, rounds=rounds))


def from_boosting(model: lightgbm.Booster) -> TreeEnsemble:
    """Return fitted boosted trees as plain arrays, whose output is the log-odds."""
    trees = []
    for tree in model.dump_model()["tree_info"]:
        nodes: list[_TreeArrays] = []
        _flatten(tree["tree_structure"], nodes)
        trees.append(_TreeArrays(*map(np.array, zip(*nodes, strict=True))))
    return _concatenate(model.feature_name(), 0.0, trees)


def _flatten(node: dict[str, Any], nodes: list[Any]) -> tuple[float, int]:
    """Append a node of LightGBM's and those below it as rows of `_TreeArrays`. Return its mean value and its rows."""
    number = len(nodes)
    nodes.append((-1, 0.0, False, 0, 0, node.get("leaf_value")))
    if "leaf_value" in node:
        return node["leaf_value"], node.get("leaf_count", 1)
    left_value, left_rows = _flatten(node["left_child"], nodes)
    right = len(nodes)
    right_value, right_rows = _flatten(node["right_child"], nodes)
    value = (left_value * left_rows + right_value * right_rows) / (left_rows + right_rows)
    # Where a feature was never missing in training, LightGBM reads a missing value as 0.
    missing_left = node["default_left"] if node["missing_type"] == "NaN" else node["threshold"] >= 0
    nodes[number] = (node["split_feature"], node["threshold"], missing_left, number + 1, right, value)
    return value, left_rows + right_rows


def _concatenate(features: Sequence[str], base: float, trees: Sequence[_TreeArrays]) -> TreeEnsemble:
    sizes = np.array([len(tree.feature) for tree in trees])
    nodes = _TreeArrays(*map(np.concatenate, zip(*trees, strict=True)))
    roots = to_indptr(sizes)[:-1]
    number_in_tree = np.arange(sizes.sum()) - np.repeat(roots, sizes)
    steps_to_children = np.column_stack([nodes.left, nodes.right]) - number_in_tree[:, None]
    return TreeEnsemble(
        features=np.array(list(features), str),
        base=np.array(base),
        roots=roots.astype(np.int32),
        feature=np.maximum(nodes.feature, -1).astype(np.int16),
        threshold=_round_down_to_float32(nodes.threshold),
        missing_left=nodes.missing_left.astype(bool),
        children=np.where(nodes.feature[:, None] >= 0, steps_to_children, 0).astype(np.int32),
        value=nodes.value.astype(np.float32),
    )


def _round_down_to_float32(threshold: Floats) -> Floats:
    """Return float32 thresholds that divide float32 values exactly as the originals do."""
    nearest = np.minimum(threshold, np.finfo(np.float32).max).astype(np.float32)
    return np.where(nearest > threshold, np.nextafter(nearest, np.float32(-np.inf)), nearest)
