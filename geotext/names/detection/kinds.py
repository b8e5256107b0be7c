"""Says what kind of thing each candidate is: a neighbourhood, or one of the paper's categories of false positive."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

import pandas as pd
from scipy.special import expit

from geotext.arrays import Floats
from geotext.names.models.tree_ensemble import TreeEnsemble
from geotext.names.thresholds import MIN_MAP_SCORE

NEIGHBOURHOOD = "neighbourhood"
OTHER = "other"
NOT_NEIGHBOURHOODS = ("landmark", "street", "station", "institution", "company", "broad region", OTHER)
OTHER_PLACES = ("landmark", "street", "station", "institution")  # that a map shows, or a district is named after
KINDS = (NEIGHBOURHOOD, *NOT_NEIGHBOURHOODS)


@dataclass(frozen=True)
class KindClassifier:
    """For each of `KINDS`, boosted trees that tell it from the rest by the second stage's features."""

    trees: Mapping[str, TreeEnsemble]

    @classmethod
    def load(cls, folder: Path) -> KindClassifier:
        """Return the classifier that was saved in a folder."""
        return cls({kind: TreeEnsemble.load(_file(folder, kind)) for kind in KINDS})

    def save(self, folder: Path) -> None:
        """Write a file per kind."""
        folder.mkdir(exist_ok=True)
        for kind, trees in self.trees.items():
            trees.save(_file(folder, kind))

    def probabilities(self, features: pd.DataFrame) -> pd.DataFrame:
        """Return a column per kind, and a row per candidate that adds up to one."""
        chances = pd.DataFrame({kind: expit(trees.predict(features)) for kind, trees in self.trees.items()})
        return chances.div(chances.sum(axis=1), axis=0)

    def predict(self, features: pd.DataFrame, score: Floats) -> pd.Series:
        """Return each candidate's likeliest kind.

        The classifier has mostly seen good candidates, so its odds of a neighbourhood are scaled by the `score`.
        """
        chances = self.probabilities(features)
        chances[NEIGHBOURHOOD] *= score / MIN_MAP_SCORE
        return chances.idxmax(axis=1)


def _file(folder: Path, kind: str) -> Path:
    return folder / f"{kind.replace(' ', '-')}.npz"
