"""The shipped network that says how far to trust each term of a text. It was trained across many cities."""

from dataclasses import dataclass
from functools import cache

import numpy as np

from geotext.arrays import Floats
from geotext.resources import DATA

MODEL_FILE = DATA / "models" / "term-weights.npz"
BANDWIDTHS = 3  # the narrowest of the sites' kernels


@dataclass(frozen=True, eq=False)
class WeightNetwork:
    """A network with one hidden layer, from a term's features to the weight of its log ratio at each bandwidth."""

    hidden: Floats
    hidden_bias: Floats
    output: Floats
    output_bias: Floats

    def activations(self, features: Floats) -> Floats:
        """Return the hidden layer for each row of features."""
        return np.maximum(features @ self.hidden + self.hidden_bias, 0)

    def weights(self, features: Floats) -> Floats:
        """Return a weight by row of features and bandwidth."""
        return self.activations(features) @ self.output + self.output_bias


@cache
def shipped_network() -> WeightNetwork:
    """Return the network that `python -m benchmarks.locator_training` wrote. Nothing is unpickled."""
    with np.load(MODEL_FILE, allow_pickle=False) as arrays:
        return WeightNetwork(**arrays)
