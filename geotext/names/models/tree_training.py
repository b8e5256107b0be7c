"""Sets up scikit-learn's random forest and gradient boosting, and converts a fitted one to a `TreeEnsemble`."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from sklearn.ensemble import HistGradientBoostingClassifier, RandomForestClassifier

from geotext.arrays import Bools, Floats, Ints, to_indptr
from geotext.names.models.tree_ensemble import TreeEnsemble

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


def boosting(*, rounds: int) -> HistGradientBoostingClassifier:
    """Return unfitted gradient-boosted trees, small and randomised because there are few names to learn from."""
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
    """Return fitted boosted trees as plain arrays, whose output is the log-odds of True.

    scikit-learn has no public view of these trees, so Treelite imports them, and they are read from the fields of its
    version 4 format. ONNX would not do: its export rounds thresholds to the nearest float32, which can move a split.
    """
    import treelite  # a development dependency, which only the rebuilding of the shipped models needs

    exported = treelite.sklearn.import_model(model)
    trees = []
    for number in range(exported.num_tree):
        field = exported.get_tree_accessor(number).get_field
        # A field is a view of Treelite's own memory, so each is copied.
        left, right, feature, threshold, missing_left, value, rows = (
            np.array(field(name))
            for name in ("cleft", "cright", "split_index", "threshold", "default_left", "leaf_value", "data_count")
        )
        is_leaf = left < 0
        # Children come after their parents, so going backwards gives each inner node the mean of the leaves below it.
        for node in np.flatnonzero(~is_leaf)[::-1]:
            children = [left[node], right[node]]
            value[node] = np.average(value[children], weights=rows[children])
        trees.append(_TreeArrays(np.where(is_leaf, -1, feature), threshold, missing_left, left, right, value))
    base = np.array(exported.get_header_accessor().get_field("base_scores")).item()
    return _concatenate(model.feature_names_in_, base, trees)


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
