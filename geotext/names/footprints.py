"""Where a name applies: the share of the local authors who claim to be in it, as a surface and as polygons."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd
import shapely
from scipy import ndimage

from geotext.arrays import Floats, Ints, weighted_quantile
from geotext.names.city import City
from geotext.spatial.contours import region
from geotext.spatial.density import Grid, default_bandwidth_m, kde

OUTER, CORE = 0.27, 0.6  # of the strength in the name's heartland
MIN_CLAIMANTS = 3
RESAMPLES = 30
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


@dataclass(frozen=True, eq=False)
class Ground:
    """A city, and how strongly each document claims any name at all (`claiming`, from 0 to 1)."""

    city: City
    claiming: Floats

    @classmethod
    def of(cls, city: City, claims: pd.DataFrame, score: Floats) -> "Ground":
        claiming = np.zeros(len(city.voices))
        np.maximum.at(claiming, claims["document"], claims["claim"] * np.minimum(3 * score[claims["name"]], 1))
        return cls(city, claiming)

    @cached_property
    def say(self) -> Floats:
        """By document: its weight in the denominator of every share."""
        return self.city.weights * (_SILENT + (1 - _SILENT) * self.claiming)

    def authors(self, grid: Grid, bandwidth_m: float, weights: Floats, documents: Ints | None = None) -> Floats:
        """Weight within reach of each node, where weight at the node itself counts in full."""
        documents = self._on(grid) if documents is None else documents
        return kde(grid, self.city.space.xy[documents], bandwidth_m, weights[documents]) * (2 * np.pi * bandwidth_m**2)

    def footprint(self, documents: Ints, claim: Floats, *, counted: Floats | None = None) -> Footprint | None:
        """None if too few authors claim the name, or they agree on no place. `counted` reweights the documents."""
        space = self.city.space
        counted = np.ones(len(space)) if counted is None else counted
        all_claims = (claim * (self.city.weights * counted)[documents]).sum()
        mentions, claim = documents, self._above_noise(documents, claim)
        claimed = claim * counted[documents] > 0
        documents, claim = documents[claimed], claim[claimed]
        weights = claim * (self.city.weights * counted)[documents]
        if len(np.unique(self.city.voices[documents])) < MIN_CLAIMANTS or weights.sum() < 1:
            return None
        xy = space.xy[documents]
        centre = np.array([[weighted_quantile(axis, weights) for axis in xy.T]])
        spread_m = weighted_quantile(space.distance_m(xy, centre), weights)
        bandwidth_m = self._bandwidth_m(centre, spread_m, weights.sum())
        grid = Grid.around(space, xy=centre, margin_m=4 * (spread_m + bandwidth_m), cell_m=bandwidth_m / 3, most=128)
        share, strength, heartland_share = self._surfaces(grid, bandwidth_m, documents, claim, counted)
        inside = (strength >= OUTER)[grid.nearest(xy)]
        authors = len(np.unique(self.city.voices[documents[inside]]))
        if authors < MIN_CLAIMANTS or weights[inside].sum() < max(0.3 * all_claims, 1) or heartland_share < 0.04:
            return None
        # Where nearly everyone who uses a name only mentions it, it is some other place, such as the next city.
        mentions = mentions[(strength >= OUTER)[grid.nearest(space.xy[mentions])]]
        if weights[inside].sum() < _LEAST_CLAIMED * (self.city.weights * counted)[mentions].sum():
            return None
        outer, core = (self.clip(region(grid, strength, level)) for level in (OUTER, CORE))
        return None if outer.is_empty else Footprint(grid, bandwidth_m, share, strength, outer, core, authors)

    def stability(self, footprint: Footprint, documents: Ints, claim: Floats) -> Stability:
        claim = self._above_noise(documents, claim)
        random, voices = np.random.default_rng(0), self.city.voices
        counts = (random.poisson(1, voices.max() + 1)[voices].astype(float) for _ in range(RESAMPLES))
        masks = np.array(
            [self._surfaces(footprint.grid, footprint.bandwidth_m, documents, claim, c)[1] >= OUTER for c in counts]
        )
        own, often = footprint.strength >= OUTER, ndimage.gaussian_filter(masks.mean(axis=0), 0.7)
        band = region(footprint.grid, often, 0.1).difference(region(footprint.grid, often, 0.9))
        return Stability(
            self.clip(band), float(np.median((masks & own).sum(axis=(1, 2)) / (masks | own).sum(axis=(1, 2))))
        )

    def _above_noise(self, documents: Ints, claim: Floats) -> Floats:
        """Discounts claims where they are no commoner than across most of the city.

        Everyone mentions downtown, and a few of those mentions, everywhere, read like claims.
        """
        grid, bandwidth_m, everyone = self._overview
        own = np.bincount(documents, claim, len(self.say)) * self.city.weights
        share = self.authors(grid, bandwidth_m, own, documents) / (everyone + _PRIOR_AUTHORS)
        peopled = everyone > 0.5
        if not peopled.any():
            return claim
        noise = weighted_quantile(share[peopled], everyone[peopled], 0.35)
        here = share[grid.nearest(self.city.space.xy[documents])]
        # A name that most of a small town claims is its own background, so the bar has a ceiling.
        bar = min(_NOISE_MARGIN * noise, 0.3)
        return claim * np.clip((here - bar) / (0.5 * bar + 1e-9), 0, 1)

    @cached_property
    def _overview(self) -> tuple[Grid, float, Floats]:
        bandwidth_m = 1.5 * default_bandwidth_m(self.city.space)
        grid = Grid.around(self.city.space, margin_m=bandwidth_m, cell_m=bandwidth_m / 1.5, most=128)
        return grid, bandwidth_m, self.authors(grid, bandwidth_m, self.say)

    def _on(self, grid: Grid) -> Ints:
        order, north = self.city.space.south_to_north, self._northings
        return order[np.searchsorted(north, grid.south) : np.searchsorted(north, grid.y[-1], side="right")]

    @cached_property
    def _northings(self) -> Floats:
        return self.city.space.xy[self.city.space.south_to_north, 1]

    def _bandwidth_m(self, centre: Floats, spread_m: float, claimants: float) -> float:
        """In proportion to the name's own size, but never so fine that too few neighbours are in reach."""
        space, usual_m = self.city.space, default_bandwidth_m(self.city.space)
        chords, nearest = space.tree.query(space.lift(centre)[0], k=[*range(1, min(len(space), 800) + 1)])
        twenty = min(np.searchsorted(np.cumsum((self.city.weights * self.claiming)[nearest]), 20), len(nearest) - 1)
        wanted_m = max(0.4 * spread_m * (claimants / 30) ** -0.25, 0.25 * space.arc_m(chords)[twenty])
        return float(np.clip(wanted_m, (0.4 if space.planar else 0.01) * usual_m, 3 * usual_m))

    def _surfaces(
        self, grid: Grid, bandwidth_m: float, documents: Ints, claim: Floats, counted: Floats
    ) -> tuple[Floats, Floats, float]:
        own, say = np.zeros(len(counted)), self.say * counted
        own[documents] = claim * self.city.weights[documents] * counted[documents]
        say[documents] = np.maximum(say[documents], own[documents])
        claimants = self.authors(grid, bandwidth_m, own, documents)
        share = claimants / (self.authors(grid, bandwidth_m, say) + _PRIOR_AUTHORS)
        strength = share * claimants**0.2
        homes, weights = grid.nearest(self.city.space.xy[documents]), own[documents]
        strength /= max(weighted_quantile(strength[homes], weights, 0.9), 1e-9)
        # Stray claims make islands. Only those that hold nearly as many claims as the largest are kept.
        islands, count = ndimage.label(strength >= OUTER)
        mass = np.bincount(islands[homes], weights, count + 1)
        minor = mass < _MAJOR_PART * mass[1:].max(initial=0)
        minor[0] = False
        return share, np.where(minor[islands], 0, strength), weighted_quantile(share[homes], weights, 0.9)

    def clip(self, shape: shapely.Geometry) -> shapely.Geometry:
        boundary = self.city.space.boundary
        # A name on the far side of the line, within the buffer, is left whole.
        clipped = shape if boundary is None else shape.intersection(boundary).buffer(0)
        return clipped if clipped.area > 0.3 * shape.area else shape
