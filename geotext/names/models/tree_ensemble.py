"""Ensembles of decision trees as plain arrays, so that a fitted model is data and opens in any version."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd

from geotext.arrays import Bools, Floats, Ints, kernel
from geotext.parallel import map_parts, shards


@dataclass(frozen=True, eq=False)
class TreeEnsemble:
    """The output is `base` plus one leaf's `value` from each tree. At a leaf, `feature` is -1.

    `children` holds the steps from a node to its left and right child. In boosted trees an inner node's `value` is
    the mean of the leaves below it, which lets a prediction be traced to its features.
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
    def load(cls, path: Path) -> "TreeEnsemble":
        with np.load(path, allow_pickle=False) as arrays:
            return cls(**arrays)

    def save(self, path: Path) -> None:
        np.savez_compressed(path, **vars(self))

    def predict(self, table: pd.DataFrame) -> Floats:
        return self._walk(table, explain=False)[:, 0] + self.base

    def contributions(self, table: pd.DataFrame) -> pd.DataFrame:
        """How far each feature moved each row's output from that of an average row."""
        return pd.DataFrame(self._walk(table, explain=True), columns=self.features, index=table.index)

    def _walk(self, table: pd.DataFrame, *, explain: bool) -> Floats:
        x = np.ascontiguousarray(table[self.features.tolist()].to_numpy(np.float32))
        nodes = (self.roots, self.feature, self.threshold, self.missing_left, self.children, self.value)
        return np.concatenate(map_parts(lambda rows: _walk(x[rows], *nodes, explain), shards(np.ones(len(x)), 1000)))


@kernel
def _walk(
    x: Floats,
    roots: Ints,
    feature: Ints,
    threshold: Floats,
    missing_left: Bools,
    children: Ints,
    value: Floats,
    explain: bool,
) -> Floats:
    out = np.zeros((len(x), x.shape[1] if explain else 1))
    for root in roots:
        for row in range(len(x)):
            node = root
            while feature[node] >= 0:
                cell = x[row, feature[node]]
                child = (
                    node
                    + children[node, 0 if cell <= threshold[node] or (missing_left[node] and np.isnan(cell)) else 1]
                )
                if explain:
                    out[row, feature[node]] += value[child] - value[node]
                node = child
            if not explain:
                out[row, 0] += value[node]
    return out
