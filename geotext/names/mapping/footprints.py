"""Where a name applies: the share of the local authors who claim to be in it, as a surface and as polygons."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd
import shapely
from scipy import ndimage

from geotext.arrays import Bools, Floats, Ints, weighted_quantile
from geotext.parallel import map_parts
from geotext.spatial.contours import region
from geotext.spatial.density import Grid, default_bandwidth_m, kde
from geotext.text.indexed import IndexedCorpus

OUTER, CORE = 0.27, 0.6  # of the strength in the name's heartland
MIN_CLAIMANTS = 3
RESAMPLES = 30
_SLACK = 20_000
_SILENT = 0.1  # an author who claims no name is weak evidence against each
_PRIOR_AUTHORS = 1.0  # so that one author alone is never a share of 100%
_MAJOR_PART = 0.6
_NOISE_MARGIN = 3
_LEAST_CLAIMED = 0.12


@dataclass(frozen=True, eq=False)
class Footprint:
    """`share` is the membership surface on `grid`. Polygons are on the space's plane.

    `strength` is that share, lifted a little where more people claim the name, with 1 for the name's heartland.
    `authors` counts those who claim it from within `outer`.
    """

    grid: Grid
    bandwidth_m: float
    share: Floats
    strength: Floats
    outer: shapely.Geometry
    core: shapely.Geometry
    authors: int


@dataclass(frozen=True)
class Stability:
    """When authors are resampled, `band` is the ground that is sometimes in the footprint and sometimes not."""

    band: shapely.Geometry
    overlap: float


def authors_near(grid: Grid, bandwidth_m: float, xy: Floats, weights: Floats) -> Floats:
    """Weight within reach of each node, where weight at the node itself counts in full."""
    return kde(grid, xy, bandwidth_m, weights) * (2 * np.pi * bandwidth_m**2)


@dataclass(frozen=True, eq=False)
class _Patch:
    """The documents on one name's grid: each one's weight as a claim (`own`), and in the denominator (`say`)."""

    grid: Grid
    bandwidth_m: float
    xy: Floats
    author_ids: Ints
    own: Floats
    say: Floats

    def surfaces(self, times: Floats | float = 1.0) -> tuple[Floats, Floats, float]:
        """The share, the strength, and the share in the heartland, with each document counted so many times."""
        xy, weights = self.xy.compress(self.own > 0, axis=0), (self.own * times).compress(self.own > 0)
        claimants = authors_near(self.grid, self.bandwidth_m, xy, weights)
        share = claimants / (authors_near(self.grid, self.bandwidth_m, self.xy, self.say * times) + _PRIOR_AUTHORS)
        strength, homes = share * claimants**0.2, self.grid.nearest(xy)
        strength /= max(weighted_quantile(strength[homes], weights, 0.9), 1e-9)
        # Stray claims make islands. Only those that hold nearly as many claims as the largest are kept.
        islands, count = ndimage.label(strength >= OUTER)
        mass = np.bincount(islands[homes], weights, count + 1)
        minor = mass < _MAJOR_PART * mass[1:].max(initial=0)
        minor[0] = False
        return share, np.where(minor[islands], 0, strength), weighted_quantile(share[homes], weights, 0.9)


@dataclass(frozen=True, eq=False)
class FootprintEstimator:
    """A city, each document's weight, and how strongly each claims any name at all (`claiming`, from 0 to 1)."""

    indexed: IndexedCorpus
    weights: Floats
    claiming: Floats

    @classmethod
    def of(cls, indexed: IndexedCorpus, claims: pd.DataFrame, score: Floats, excluded: Bools) -> "FootprintEstimator":
        claiming = np.zeros(len(indexed.author_ids))
        name, document, claim = (claims[column].to_numpy() for column in ("name", "document", "claim"))
        np.maximum.at(claiming, document, claim * np.minimum(3 * score, 1).take(name))
        return cls(indexed, indexed.weights * ~excluded, claiming)

    @cached_property
    def say(self) -> Floats:
        """By document: its weight in the denominator of every share."""
        return self.weights * (_SILENT + (1 - _SILENT) * self.claiming)

    def footprint(self, documents: Ints, claim: Floats) -> Footprint | None:
        """From the documents that use a name. None if too few authors claim it, or they agree on no place."""
        patch = self._patch(documents, claim)
        if patch is None:
            return None
        grid, (share, strength, heartland_share) = patch.grid, patch.surfaces()
        inside = (strength >= OUTER)[grid.nearest(patch.xy)] & (patch.own > 0)
        authors, claimed = len(pd.unique(patch.author_ids[inside])), patch.own[inside].sum()
        scattered = claimed < max(0.3 * claim @ self.weights[documents], 1)
        # Where nearly everyone who uses a name only mentions it, it is some other place, such as the next city.
        mentioned = (strength >= OUTER)[grid.nearest(self.indexed.space.xy[documents])] @ self.weights[documents]
        if authors < MIN_CLAIMANTS or scattered or heartland_share < 0.04 or claimed < _LEAST_CLAIMED * mentioned:
            return None
        outer, core = (self.clip(region(grid, strength, level)) for level in (OUTER, CORE))
        return None if outer.is_empty else Footprint(grid, patch.bandwidth_m, share, strength, outer, core, authors)

    def stability(self, documents: Ints, claim: Floats) -> Stability | None:
        patch = self._patch(documents, claim)
        if patch is None:
            return None
        author_ids = pd.factorize(patch.author_ids)[0]
        # Each resample is a stretch of one long run of draws, since drawing is most of the work in a large corpus.
        random = np.random.default_rng(0)
        draws = random.poisson(1, author_ids.max() + _SLACK).astype(float)

        def resample(start: int) -> Bools:
            return patch.surfaces(draws[start:].take(author_ids))[1] >= OUTER

        starts = random.choice(_SLACK, RESAMPLES, replace=False).tolist()
        own = patch.surfaces()[1] >= OUTER
        others = map_parts(resample, starts) if len(author_ids) > _SLACK else list(map(resample, starts))
        often = ndimage.gaussian_filter(np.mean(others, axis=0), 0.7)
        band = region(patch.grid, often, 0.1).difference(region(patch.grid, often, 0.9))
        return Stability(
            self.clip(band), float(np.median([(own & other).sum() / (own | other).sum() for other in others]))
        )

    def clip(self, shape: shapely.Geometry) -> shapely.Geometry:
        boundary = self.indexed.space.boundary
        # A name on the far side of the line, within the buffer, is left whole.
        clipped = shape if boundary is None else shape.intersection(boundary).buffer(0)
        return clipped if clipped.area > 0.3 * shape.area else shape

    def _patch(self, documents: Ints, claim: Floats) -> _Patch | None:
        space, author_ids = self.indexed.space, self.indexed.author_ids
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
        own = np.bincount(documents, weights, len(space))[near].astype(float)
        if not own.any():
            return None
        return _Patch(
            grid, bandwidth_m, space.xy.take(near, axis=0), author_ids[near], own, np.maximum(self.say[near], own)
        )

    def _above_noise(self, xy: Floats, weights: Floats) -> Floats:
        """Discounts claims where they are no commoner than across most of the city.

        Everyone mentions downtown, and a few of those mentions, everywhere, read like claims.
        """
        grid, bandwidth_m, everyone = self._overview
        share, peopled = authors_near(grid, bandwidth_m, xy, weights) / (everyone + _PRIOR_AUTHORS), everyone > 0.5
        noise = weighted_quantile(share[peopled], everyone[peopled], 0.35) if peopled.any() else 0
        # A name that most of a small town claims is its own background, so the bar has a ceiling.
        bar = min(_NOISE_MARGIN * noise, 0.3)
        return np.clip((share[grid.nearest(xy)] - bar) / (0.5 * bar + 1e-9), 0, 1)

    @cached_property
    def _overview(self) -> tuple[Grid, float, Floats]:
        space = self.indexed.space
        bandwidth_m = 1.5 * default_bandwidth_m(space)
        grid = Grid.around(space, margin_m=bandwidth_m, cell_m=bandwidth_m / 1.5, most=128)
        return grid, bandwidth_m, authors_near(grid, bandwidth_m, space.xy, self.say)

    def _bandwidth_m(self, centre: Floats, spread_m: float, claimants: float) -> float:
        """In proportion to the name's own size, but never so fine that too few neighbours are in reach."""
        space, usual_m = self.indexed.space, default_bandwidth_m(self.indexed.space)
        nearest = space.nearest(centre, 800)[0]
        twenty = min(np.searchsorted(np.cumsum(self.weights[nearest] * self.claiming[nearest]), 20), len(nearest) - 1)
        sparse_m = 0.25 * space.distance_m(space.xy[nearest[[twenty]]], centre)[0]
        wanted_m = max(0.4 * spread_m * (claimants / 30) ** -0.25, sparse_m)
        return float(np.clip(wanted_m, (0.4 if space.planar else 0.01) * usual_m, 3 * usual_m))
