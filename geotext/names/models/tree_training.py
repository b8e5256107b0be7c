"""Fits scikit-learn's ensembles, and turns them into `TreeEnsemble`."""

from collections.abc import Sequence

import numpy as np
from sklearn.ensemble import HistGradientBoostingClassifier, RandomForestClassifier

from geotext.arrays import to_indptr
from geotext.names.models.tree_ensemble import TreeEnsemble

TREES = 500
VARIABLES_PER_SPLIT = 4


def paper_forest(*, seed: int = 0, trees: int = TREES) -> RandomForestClassifier:
    """The forest of McKenzie et al., section 4.4.2."""
    return RandomForestClassifier(trees, max_features=VARIABLES_PER_SPLIT, random_state=seed)


def from_forest(forest: RandomForestClassifier) -> TreeEnsemble:
    """The output is the share of votes for True."""
    parts = []
    for tree in (estimator.tree_ for estimator in forest):
        votes = np.where(tree.feature < 0, tree.value[:, 0, 1] / len(forest), 0)
        parts.append(
            (tree.feature, tree.threshold, tree.missing_go_to_left, tree.children_left, tree.children_right, votes)
        )
    return _join(forest.feature_names_in_, 0.0, parts)


def boosting(*, rounds: int) -> HistGradientBoostingClassifier:
    """Kept small and random, because a few hundred names are all there is to learn from."""
    return HistGradientBoostingClassifier(
        learning_rate=15 / rounds,
        max_iter=rounds,
        max_leaf_nodes=12,
        min_samples_leaf=30,
        l2_regularization=10,
        max_features=0.2,
        max_bins=63,
        early_stopping=False,
        random_state=0,
    )


def from_boosting(model: HistGradientBoostingClassifier) -> TreeEnsemble:
    """The output is the log-odds of True. scikit-learn has no public view of these trees, so a test checks this one."""
    parts = []
    for (predictor,) in model._predictors:
        nodes = predictor.nodes
        value = nodes["value"].copy()
        for node in np.flatnonzero(nodes["is_leaf"] == 0)[::-1]:
            below = [nodes["left"][node], nodes["right"][node]]
            value[node] = np.average(value[below], weights=nodes["count"][below])
        feature = np.where(nodes["is_leaf"], -1, nodes["feature_idx"])
        parts.append(
            (feature, nodes["num_threshold"], nodes["missing_go_to_left"], nodes["left"], nodes["right"], value)
        )
    return _join(model.feature_names_in_, float(model._baseline_prediction.item()), parts)


def _join(features: Sequence[str], base: float, parts: Sequence[tuple[np.ndarray, ...]]) -> TreeEnsemble:
    sizes = np.array([len(part[0]) for part in parts])
    feature, threshold, missing_left, left, right, value = map(np.concatenate, zip(*parts, strict=True))
    roots = to_indptr(sizes)[:-1]
    children = np.column_stack([left, right]) + (np.repeat(roots, sizes) - np.arange(len(left)))[:, None]
    # Rounded down, a float32 threshold divides float32 values exactly as the original did.
    narrow = np.minimum(threshold, np.finfo(np.float32).max).astype(np.float32)
    narrow = np.where(narrow > threshold, np.nextafter(narrow, np.float32(-np.inf)), narrow)
    return TreeEnsemble(
        features=np.array(list(features), str),
        base=np.array(base),
        roots=roots.astype(np.int32),
        feature=np.maximum(feature, -1).astype(np.int16),
        threshold=narrow,
        missing_left=missing_left.astype(bool),
        children=np.where(feature[:, None] >= 0, children, 0).astype(np.int32),
        value=value.astype(np.float32),
    )
