"""Ensembles of decision trees as plain arrays, so that a fitted model is data and opens in any version."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd

from geotext.arrays import Bools, Floats, Ints, kernel, shards
from geotext.parallel import map_parts


@dataclass(frozen=True, eq=False)
class TreeEnsemble:
    """Decision trees whose output is `base` plus the `value` of one leaf from each tree.

    The arrays run over the nodes of all the trees, which start at `roots`. `feature` is a position in the column names
    `features`, or -1 at a leaf. `children` holds the offsets from a node to its left and right child. In boosted trees
    an inner node's `value` is the mean of the leaves below it, which lets a prediction be traced to its features.
    """

    features: np.ndarray
    base: Floats
    roots: Ints
    feature: Ints
    threshold: Floats
    missing_left: Bools
    children: Ints
    value: Floats

    @classmethod
    def load(cls, path: Path) -> TreeEnsemble:
        """Return the ensemble in an .npz file. Nothing is unpickled."""
        with np.load(path, allow_pickle=False) as arrays:
            return cls(**arrays)

    def save(self, path: Path) -> None:
        """Write the arrays to an .npz file."""
        np.savez_compressed(path, **vars(self))

    def predict(self, table: pd.DataFrame) -> Floats:
        """Return the output for each row of a table that has the columns `features`."""
        return self._traverse(table, explain=False)[:, 0] + self.base

    def contributions(self, table: pd.DataFrame) -> pd.DataFrame:
        """Return how far each feature moved each row's output from that of an average row (Saabas's method)."""
        return pd.DataFrame(self._traverse(table, explain=True), columns=self.features, index=table.index)

    def _traverse(self, table: pd.DataFrame, *, explain: bool) -> Floats:
        x = np.ascontiguousarray(table[self.features.tolist()].to_numpy(np.float32))
        nodes = (self.roots, self.feature, self.threshold, self.missing_left, self.children, self.value)
        return np.concatenate(
            map_parts(lambda rows: _traverse_trees(x[rows], *nodes, explain), shards(np.ones(len(x)), 1000))
        )


@kernel
def _traverse_trees(
    x: Floats,
    roots: Ints,
    feature: Ints,
    threshold: Floats,
    missing_left: Bools,
    children: Ints,
    value: Floats,
    explain: bool,
) -> Floats:
    """Return each row's sum of leaves in one column, or if `explain` its contributions in a column per feature."""
    out = np.zeros((len(x), x.shape[1] if explain else 1))
    for root in roots:
        for row in range(len(x)):
            node = root
            while feature[node] >= 0:
                cell = x[row, feature[node]]
                goes_left = cell <= threshold[node] or (missing_left[node] and np.isnan(cell))
                child = node + children[node, 0 if goes_left else 1]
                if explain:
                    out[row, feature[node]] += value[child] - value[node]
                node = child
            if not explain:
                out[row, 0] += value[node]
    return out
