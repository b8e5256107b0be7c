"""The spots among which a text's probability is shared. They lie close together where many people write."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd
from scipy.spatial import KDTree, distance

from geotext.arrays import Floats, Ints, weighted_quantile
from geotext.spatial.space import Space

_MOST = 1536
_SAMPLE = 40_000
_STEPS = 8
REACHES = (0.8, 2.0, 4.5, 12.0)  # the scales of smoothing, in spacings


@dataclass(frozen=True, eq=False)
class CandidateSites:
    """`xy` is on the plane of `space`. `share` is each site's share of the authors."""

    space: Space
    xy: Floats
    share: Floats

    @classmethod
    def of(cls, space: Space, weights: Floats) -> "CandidateSites":
        """A few steps of k-means, from randomly drawn authors. Their number grows with the root of the corpus."""
        random = np.random.default_rng(0)
        sample = random.permutation(len(space))[:_SAMPLE]
        points, weight = space.points[sample], np.sqrt(weights[sample])
        drawn = pd.DataFrame(points[np.argsort(random.exponential(size=len(sample)) / weight)])
        centres = drawn.drop_duplicates().to_numpy()[: min(_MOST, int(12 * np.sqrt(len(space))))]
        for _ in range(_STEPS):
            nearest = pd.factorize(KDTree(centres).query(points)[1])[0]
            centres = np.column_stack([np.bincount(nearest, weight * axis) for axis in points.T])
            centres /= np.bincount(nearest, weight)[:, None]
        empty = cls(space, space.from_cartesian(centres), np.empty(0))
        authors = np.bincount(empty.nearest(space.xy), weights, len(centres)) + 0.01
        return cls(space, empty.xy, authors / authors.sum())

    def __len__(self) -> int:
        return len(self.xy)

    @cached_property
    def points(self) -> Floats:
        return self.space.to_cartesian(self.xy)

    def nearest(self, xy: Floats) -> Ints:
        return np.asarray(KDTree(self.points).query(self.space.to_cartesian(xy))[1])

    def distances_m(self, xy: Floats) -> Floats:
        """From each point (row) to each site."""
        return self.space.along_surface_m(distance.cdist(self.space.to_cartesian(xy), self.points)).astype(np.float32)

    @cached_property
    def between_m(self) -> Floats:
        return self.distances_m(self.xy)

    @cached_property
    def spacing_m(self) -> float:
        """From the typical author's site to the next one."""
        nearest = np.sort(self.between_m, axis=1)[:, min(1, len(self) - 1)]
        return max(weighted_quantile(nearest, self.share), 10.0)

    @cached_property
    def kernels(self) -> list[Floats]:
        """How near each site is to each other, from 0 to 1, at each of `REACHES`."""
        return [bell(self.between_m, reach * self.spacing_m) for reach in REACHES]


def bell(distance_m: Floats, bandwidth_m: float) -> Floats:
    squared = (distance_m / np.float32(bandwidth_m)) ** 2
    # Cut off, because arithmetic on the tiniest floats is a hundred times slower.
    return np.where(squared < 25, np.exp(-0.5 * np.minimum(squared, 25)), 0)
