"""The claims to one name on a grid around it, and the surfaces that say where it ends."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy import ndimage

from geotext.arrays import Floats, Ints, weighted_quantile
from geotext.spatial.density import Grid, kde

PRIOR_AUTHORS = 1.0  # so that one author alone is never a share of 100%
HEARTLAND = 0.8  # a surface's level in a name's heartland is this quantile of it over the name's claims
_ISLAND_LEVEL = 0.01
_MIN_ISLAND_SHARE = 0.6
_MIN_ELLIPSE_BANDWIDTHS = 0.7
# A name that has this much of its full strength in another's heartland surrounds that one, and is no rival of it.
_SURROUNDING_STRENGTH = 0.6


def authors_near(grid: Grid, bandwidth_m: float, xy: Floats, weights: Floats) -> Floats:
    """Return the kernel-weighted sum of the weights around each node. Weight at the node itself counts in full."""
    return kde(grid, xy, bandwidth_m, weights) * (2 * np.pi * bandwidth_m**2)


@dataclass(frozen=True, eq=False)
class Rival:
    """Another name's claims at `xy`, with `weights` such that its share is 1 in its heartland, and its `score`."""

    xy: Floats
    weights: Floats
    score: float


@dataclass(frozen=True, eq=False)
class LocalClaims:
    """The `documents` on a grid that claim a name, at `xy` and with `weights`.

    `sole_weights` are less for a text that claims several names. `texts_xy` has all the texts on the grid, and
    `everyone` is their weight near each node: the denominator of every share.
    """

    grid: Grid
    bandwidth_m: float
    documents: Ints
    xy: Floats
    weights: Floats
    sole_weights: Floats
    texts_xy: Floats
    everyone: Floats
    rivals: Sequence[Rival]

    @cached_property
    def nodes(self) -> tuple[Ints, Ints]:
        """The row and column of each claim's nearest node."""
        return self.grid.nearest(self.xy)

    @cached_property
    def share(self) -> Floats:
        """The share of the local authors who claim the name."""
        return self._claimants(self.weights) / (self.everyone + PRIOR_AUTHORS)

    def in_heartland(self, surface: Floats) -> float:
        """Return a surface's level in the name's heartland."""
        return max(weighted_quantile(surface[self.nodes], self.sole_weights, HEARTLAND), 1e-9)

    def features(self) -> Floats:
        """Return four surfaces that tell the inside from the outside.

        They are the log of the share, the squared Mahalanobis distance from the ground that the claims cover, the
        strength of the strongest rival, and the log of the claims' own density on a finer scale, which falls away
        over water and other empty strips. Each is relative to its name's heartland, so that a modest name holds its
        ground against a desirable one that is borrowed there.
        """
        claimants = self._claimants(self.sole_weights)
        share = claimants / (self.everyone + PRIOR_AUTHORS / 2)
        share = np.minimum(share / self.in_heartland(share), 1)
        density = self._claimants(self.sole_weights, 0.5)
        density = np.minimum(density / self.in_heartland(density), 1.5)
        islands = self._islands(share * (claimants / self.in_heartland(claimants)) ** 0.2)
        distances = np.min([self._squared_distances(weights, share) for weights in islands], axis=0)
        return np.stack([np.log(share + 0.05), distances, self._rivalry(share), np.log(density + 0.05)])

    def _claimants(self, weights: Floats, bandwidths: float = 1.0) -> Floats:
        return authors_near(self.grid, bandwidths * self.bandwidth_m, self.xy, weights)

    def _islands(self, strength: Floats) -> list[Floats]:
        """Return the claims' weights on each island that holds nearly as many as the largest. The rest are strays."""
        labels, count = ndimage.label(strength >= _ISLAND_LEVEL)
        island = labels[self.nodes]
        mass = np.bincount(island, self.sole_weights, count + 1)[1:]
        major = np.flatnonzero(mass >= _MIN_ISLAND_SHARE * mass.max(initial=0)) + 1
        return [self.sole_weights * (island == number) for number in major] or [self.sole_weights]

    def _squared_distances(self, weights: Floats, share: Floats) -> Floats:
        """Return each node's distance from the claims' ellipse. Where texts are many each counts for less ground."""
        weights = weights * np.sqrt(share[self.nodes]) / (self.everyone[self.nodes] + 2) + 1e-12
        weights /= weights.sum()
        centre = weights @ self.xy
        covariance = ((self.xy - centre).T * weights) @ (self.xy - centre)
        # A few claims say little of an ellipse's shape, and understate its size.
        doubt = np.trace(covariance) * (weights @ weights) + (_MIN_ELLIPSE_BANDWIDTHS * self.bandwidth_m) ** 2
        (xx, xy), (_, yy) = np.linalg.inv(covariance + doubt * np.eye(2))
        x, y = self.grid.x - centre[0], (self.grid.y - centre[1])[:, None]
        return np.asarray(xx * x**2 + 2 * xy * x * y + yy * y**2)

    def _rivalry(self, share: Floats) -> Floats:
        heartland = self.sole_weights * share[self.nodes] ** 2 + 1e-12
        strongest = np.zeros(share.shape)
        for rival in self.rivals:
            claimants = authors_near(self.grid, self.bandwidth_m, rival.xy, rival.weights)
            strength = np.minimum(claimants / (self.everyone + 0.1), 1.2)
            at_home = np.average(strength[self.nodes], weights=heartland)
            apart = np.clip(2 * (1 - at_home / _SURROUNDING_STRENGTH), 0, 1)
            np.maximum(strongest, strength * apart * rival.score, out=strongest)
        return strongest
