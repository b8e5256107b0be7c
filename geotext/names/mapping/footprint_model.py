"""The few fitted numbers that place a footprint's edge, and say how well it is likely to fit."""

import json
from dataclasses import asdict, dataclass
from functools import cache
from pathlib import Path

import numpy as np
from scipy.special import expit

from geotext.arrays import Floats
from geotext.resources import DATA

MODEL_FILE = DATA / "models" / "footprints.json"


@dataclass(frozen=True)
class FootprintModel:
    """Two linear models, each a weight per feature and then an intercept.

    `edge` weighs `LocalClaims.features`, and is above 0 inside a footprint. `overlap` weighs `Place.evidence`, and
    gives the log-odds of the intersection over union with an outline that people drew.
    """

    edge: tuple[float, ...]
    overlap: tuple[float, ...]

    @classmethod
    def load(cls, path: Path) -> FootprintModel:
        """Return the model that was saved in a file."""
        return cls(**{name: tuple(weights) for name, weights in json.loads(path.read_bytes()).items()})

    def save(self, path: Path) -> None:
        """Write the model as JSON."""
        rounded = {name: np.round(weights, 3).tolist() for name, weights in asdict(self).items()}
        path.write_text(json.dumps(rounded) + "\n", encoding="utf-8")

    def depth(self, features: Floats) -> Floats:
        """Return how far inside the footprint each node is, from a stack of surfaces."""
        return np.asarray(np.tensordot(self.edge[:-1], features, 1) + self.edge[-1])

    def expected_overlap(self, evidence: Floats) -> float:
        """Return the overlap that footprints with such evidence have had, from 0 to 1."""
        return float(expit(evidence @ self.overlap[:-1] + self.overlap[-1]))


@cache
def shipped_footprint_model() -> FootprintModel:
    """Return the fitted model that comes with geotext."""
    return FootprintModel.load(MODEL_FILE)
