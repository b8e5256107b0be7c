"""Where a name applies in one settlement: the share of the local authors who claim it, as a surface and as polygons."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd
import shapely
from scipy import ndimage

from geotext.arrays import Bools, Floats, Ints, weighted_quantile
from geotext.names.detection.claims import CLAIM_THRESHOLD
from geotext.parallel import map_parts
from geotext.spatial.contours import contour_polygons
from geotext.spatial.density import Grid, default_bandwidth_m, kde
from geotext.spatial.space import Space

# The levels of `Place.strength` at which the two polygons are drawn.
OUTER_LEVEL = 0.27
CORE_LEVEL = 0.6
MIN_CLAIMANTS = 3
RESAMPLES = 30
_SPARE_DRAWS = 20_000
_NON_CLAIMANT_WEIGHT = 0.1  # an author who claims no name is weak evidence against each
_PRIOR_AUTHORS = 1.0  # so that one author alone is never a share of 100%
_MIN_ISLAND_SHARE = 0.6
_NOISE_MARGIN = 3
_MIN_CLAIMED_SHARE = 0.12  # of the mentions within the footprint
_DISTANT_MENTION_WEIGHT = 0.5  # where few claims are sure, the mentions from all over the city count against it too
_MIN_SHARE_INSIDE = 0.3  # of all the name's claims
_MIN_HEARTLAND_SHARE = 0.04


@dataclass(frozen=True, eq=False)
class Place:
    """Where a name applies in the `settlement` of this number, as surfaces on `grid` and polygons `outer` and `core`.

    `share` is the share of the local authors who claim the name. `strength` is that share, lifted a little where more
    people claim it, and scaled to 1 in its heartland: the level that a tenth of its claims exceed.
    `authors` counts those who claim it from within `outer`.
    """

    grid: Grid
    bandwidth_m: float
    share: Floats
    strength: Floats
    outer: shapely.Geometry
    core: shapely.Geometry
    authors: int
    settlement: int = 0


def denominator_weights(weights: Floats, claiming: Floats) -> Floats:
    """Return each document's weight in the denominator of every share, given how strongly it claims any name."""
    return weights * (_NON_CLAIMANT_WEIGHT + (1 - _NON_CLAIMANT_WEIGHT) * claiming)


def clip(shape: shapely.Geometry, space: Space) -> shapely.Geometry:
    """Return a shape cut to a space's boundary, unless that would remove most of it."""
    # A name on the far side of the line, within the buffer, is left whole.
    clipped = shape if space.boundary is None else shape.intersection(space.boundary).buffer(0)
    return clipped if clipped.area > 0.3 * shape.area else shape


def authors_near(grid: Grid, bandwidth_m: float, xy: Floats, weights: Floats) -> Floats:
    """Return the kernel-weighted sum of the weights around each node. Weight at the node itself counts in full."""
    return kde(grid, xy, bandwidth_m, weights) * (2 * np.pi * bandwidth_m**2)


@dataclass(frozen=True, eq=False)
class _LocalDocuments:
    """The documents on one name's grid, with their weights in the numerator and the denominator of its share."""

    grid: Grid
    bandwidth_m: float
    xy: Floats
    author_ids: Ints
    claim_weights: Floats
    denominator_weights: Floats

    def surfaces(self, repeats: Floats | float = 1.0) -> tuple[Floats, Floats, float]:
        """Return the share, the strength and the heartland's share, with each document counted so many times."""
        claims = self.claim_weights > 0
        xy = self.xy.compress(claims, axis=0)
        weights = (self.claim_weights * repeats).compress(claims)
        claimants = authors_near(self.grid, self.bandwidth_m, xy, weights)
        everyone = authors_near(self.grid, self.bandwidth_m, self.xy, self.denominator_weights * repeats)
        share = claimants / (everyone + _PRIOR_AUTHORS)
        strength = share * claimants**0.2
        nodes = self.grid.nearest(xy)
        strength /= max(weighted_quantile(strength[nodes], weights, 0.9), 1e-9)
        # Stray claims make islands. Only those that hold nearly as many claims as the largest are kept.
        islands, count = ndimage.label(strength >= OUTER_LEVEL)
        mass = np.bincount(islands[nodes], weights, count + 1)
        minor = mass < _MIN_ISLAND_SHARE * mass[1:].max(initial=0)
        minor[0] = False
        return share, np.where(minor[islands], 0, strength), weighted_quantile(share[nodes], weights, 0.9)


@dataclass(frozen=True, eq=False)
class PlaceEstimator:
    """Draws places on one `space`, given each document's author, weight and strongest claim to any name (0 to 1)."""

    space: Space
    author_ids: Ints
    weights: Floats
    claiming: Floats

    @cached_property
    def _denominator_weights(self) -> Floats:
        return denominator_weights(self.weights, self.claiming)

    def place(self, documents: Ints, claim: Floats) -> Place | None:
        """Return a place from the documents that use a name, or None if too few claimants agree on a place."""
        local = self._local_documents(documents, claim)
        if local is None:
            return None
        grid = local.grid
        share, strength, heartland_share = local.surfaces()
        inside = (strength >= OUTER_LEVEL)[grid.nearest(local.xy)] & (local.claim_weights > 0)
        authors = len(pd.unique(local.author_ids[inside]))
        claimed = local.claim_weights[inside].sum()
        scattered = claimed < np.maximum(_MIN_SHARE_INSIDE * claim @ self.weights[documents], 1)
        # Where nearly everyone who uses a name only mentions it, it is some other place, such as the next city.
        mentioned = (strength >= OUTER_LEVEL)[grid.nearest(self.space.xy[documents])] @ self.weights[documents]
        if len(pd.unique(self.author_ids[documents[claim >= CLAIM_THRESHOLD]])) < MIN_CLAIMANTS:
            mentioned = np.maximum(mentioned, _DISTANT_MENTION_WEIGHT * self.weights[documents].sum())
        elsewhere = claimed < _MIN_CLAIMED_SHARE * mentioned
        if authors < MIN_CLAIMANTS or scattered or elsewhere or heartland_share < _MIN_HEARTLAND_SHARE:
            return None
        outer, core = (clip(contour_polygons(grid, strength, level), self.space) for level in (OUTER_LEVEL, CORE_LEVEL))
        return None if outer.is_empty else Place(grid, local.bandwidth_m, share, strength, outer, core, authors)

    def stability(self, documents: Ints, claim: Floats) -> tuple[shapely.Geometry, float] | None:
        """Return a place's uncertain band, and its median overlap with itself under a Poisson bootstrap of authors."""
        local = self._local_documents(documents, claim)
        if local is None:
            return None
        author_ids = pd.factorize(local.author_ids)[0]
        # Each resample is a stretch of one long run of draws, since drawing is most of the work in a large corpus.
        random = np.random.default_rng(0)
        draws = random.poisson(1, author_ids.max() + _SPARE_DRAWS).astype(float)

        def resample(start: int) -> Bools:
            return local.surfaces(draws[start:].take(author_ids))[1] >= OUTER_LEVEL

        starts = random.choice(_SPARE_DRAWS, RESAMPLES, replace=False).tolist()
        original = local.surfaces()[1] >= OUTER_LEVEL
        others = map_parts(resample, starts) if len(author_ids) > _SPARE_DRAWS else list(map(resample, starts))
        often = ndimage.gaussian_filter(np.mean(others, axis=0), 0.7)
        band = contour_polygons(local.grid, often, 0.1).difference(contour_polygons(local.grid, often, 0.9))
        overlaps = [(original & other).sum() / (original | other).sum() for other in others]
        return clip(band, self.space), float(np.median(overlaps))

    def _local_documents(self, documents: Ints, claim: Floats) -> _LocalDocuments | None:
        """Choose a bandwidth and a grid for a name, and gather the documents on it. None if too few claim it."""
        space, author_ids = self.space, self.author_ids
        weights = claim * self.weights[documents]
        documents, weights = documents[weights > 0], weights[weights > 0]
        if len(pd.unique(author_ids[documents])) < MIN_CLAIMANTS:
            return None
        xy = space.xy[documents]
        weights = weights * self._above_noise(xy, weights)
        if weights.sum() < 1:
            return None
        centre = np.array([[weighted_quantile(axis, weights) for axis in xy.T]])
        spread_m = weighted_quantile(space.distance_m(xy, centre), weights)
        bandwidth_m = self._bandwidth_m(centre, spread_m, weights.sum())
        margin_m = 4 * (spread_m + bandwidth_m)
        grid = Grid.around(space, xy=centre, margin_m=margin_m, cell_m=bandwidth_m / 3, most=128)
        near = space.in_square(centre[0], margin_m)
        claim_weights = np.bincount(documents, weights, len(space))[near].astype(float)
        if not claim_weights.any():
            return None
        return _LocalDocuments(
            grid,
            bandwidth_m,
            space.xy.take(near, axis=0),
            author_ids[near],
            claim_weights,
            np.maximum(self._denominator_weights[near], claim_weights),
        )

    def _above_noise(self, xy: Floats, weights: Floats) -> Floats:
        """Return a factor for each claim, which falls to 0 where claims are no commoner than across most of the city.

        Everyone mentions downtown, and a few of those mentions, everywhere, read like claims.
        """
        grid, bandwidth_m, everyone = self._corpus_density
        share = authors_near(grid, bandwidth_m, xy, weights) / (everyone + _PRIOR_AUTHORS)
        populated = everyone > 0.5
        noise = weighted_quantile(share[populated], everyone[populated], 0.35) if populated.any() else 0
        # A name that most of a small town claims is its own background, so the limit has a ceiling.
        noise_limit = min(_NOISE_MARGIN * noise, 0.3)
        return np.clip((share[grid.nearest(xy)] - noise_limit) / (0.5 * noise_limit + 1e-9), 0, 1)

    @cached_property
    def _corpus_density(self) -> tuple[Grid, float, Floats]:
        space = self.space
        bandwidth_m = 1.5 * default_bandwidth_m(space)
        grid = Grid.around(space, margin_m=bandwidth_m, cell_m=bandwidth_m / 1.5, most=128)
        return grid, bandwidth_m, authors_near(grid, bandwidth_m, space.xy, self._denominator_weights)

    def _bandwidth_m(self, centre: Floats, spread_m: float, claimants: float) -> float:
        """Return a bandwidth in proportion to the name's size, but never so fine that too few authors are in reach."""
        space = self.space
        usual_m = default_bandwidth_m(space)
        nearest = space.nearest(centre, 800)[0]
        claimants_within = np.cumsum(self.weights[nearest] * self.claiming[nearest])
        twentieth = min(np.searchsorted(claimants_within, 20), len(nearest) - 1)
        sparse_m = 0.25 * space.distance_m(space.xy[nearest[[twentieth]]], centre)[0]
        wanted_m = max(0.4 * spread_m * (claimants / 30) ** -0.25, sparse_m)
        return float(np.clip(wanted_m, (0.4 if space.planar else 0.01) * usual_m, 3 * usual_m))
