"""The candidate sites among which a text's probability is shared. They lie close together where many people write."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd
from scipy.spatial import KDTree, distance

from geotext.arrays import Floats, Ints, weighted_quantile
from geotext.locate.site_smoothing import SiteSmoother
from geotext.spatial.space import Space

_MAX_SITES = 1536
_MAX_SAMPLE = 40_000
_KMEANS_STEPS = 8
_BANDWIDTHS = (0.8, 2.0, 4.5, 12.0)  # in units of `spacing_m`


@dataclass(frozen=True, eq=False)
class CandidateSites:
    """K-means centres of a corpus's positions: `xy` on the plane of `space`, and each one's `share` of the authors."""

    space: Space
    xy: Floats
    share: Floats

    @classmethod
    def of(cls, space: Space, weights: Floats) -> CandidateSites:
        """Return about 12 √n sites for n weighted documents, by a few steps of k-means from randomly drawn authors."""
        random = np.random.default_rng(0)
        sample = random.permutation(len(space))[:_MAX_SAMPLE]
        points = space.points[sample]
        weight = np.sqrt(weights[sample])
        # Sorting by exponential variates over the weights draws a weighted sample without replacement.
        drawn = pd.DataFrame(points[np.argsort(random.exponential(size=len(sample)) / weight)])
        count = min(_MAX_SITES, int(12 * np.sqrt(len(space))))
        centres = drawn.drop_duplicates().to_numpy()[:count]
        for _ in range(_KMEANS_STEPS):
            nearest = pd.factorize(KDTree(centres).query(points)[1])[0]
            centres = np.column_stack([np.bincount(nearest, weight * axis) for axis in points.T])
            centres /= np.bincount(nearest, weight)[:, None]
        centres = centres[KDTree(centres, leafsize=1).indices]  # so that a run of sites covers a compact area
        unweighted = cls(space, space.from_cartesian(centres), np.empty(0))
        authors = np.bincount(unweighted.nearest(space.xy), weights, len(centres)) + 0.01
        return cls(space, unweighted.xy, authors / authors.sum())

    def __len__(self) -> int:
        return len(self.xy)

    def __reduce__(self) -> tuple[Any, ...]:
        """Pickle without the cached matrices of sites by sites."""
        return CandidateSites, (self.space, self.xy, self.share)

    @cached_property
    def points(self) -> Floats:
        """The sites in three Cartesian coordinates."""
        return self.space.to_cartesian(self.xy)

    def nearest(self, xy: Floats) -> Ints:
        """Return the number of the site nearest to each point."""
        return np.asarray(KDTree(self.points).query(self.space.to_cartesian(xy))[1])

    def distances_m(self, xy: Floats) -> Floats:
        """Return the distance from each point (row) to each site."""
        return self.space.along_surface_m(distance.cdist(self.space.to_cartesian(xy), self.points)).astype(np.float32)

    @cached_property
    def pairwise_m(self) -> Floats:
        """The distance from each site to each other."""
        return self.distances_m(self.xy)

    @cached_property
    def spacing_m(self) -> float:
        """The distance from the median author's site to the next site, and at least 10 m."""
        nearest_m = np.sort(self.pairwise_m, axis=1)[:, min(1, len(self) - 1)]
        return max(weighted_quantile(nearest_m, self.share), 10.0)

    @cached_property
    def kernels(self) -> list[Floats]:
        """Gaussian weights from 0 to 1 between each two sites: a matrix per bandwidth, the narrowest first."""
        return [gaussian_kernel(self.pairwise_m, spacings * self.spacing_m) for spacings in _BANDWIDTHS]

    @cached_property
    def densities(self) -> Floats:
        """By bandwidth and site: the share of the authors that are near it."""
        return np.array([self.share.astype(np.float32) @ weights for weights in self.kernels])

    @cached_property
    def relative_smoothers(self) -> list[SiteSmoother]:
        """By bandwidth: what turns authors by site into the authors near each site, over the density there."""
        return [SiteSmoother.of(own / density) for own, density in zip(self.kernels, self.densities, strict=True)]


def gaussian_kernel(distance_m: Floats, bandwidth_m: float) -> Floats:
    """Return Gaussian weights that are 1 at no distance, and 0 from five bandwidths on."""
    squared = (distance_m / np.float32(bandwidth_m)) ** 2
    # Cut off, because arithmetic on subnormal floats is a hundred times slower.
    return np.where(squared < 25, np.exp(-0.5 * np.minimum(squared, 25)), 0)
