"""A name's footprint: its place in each settlement that uses it, drawn at that settlement's scale."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import pandas as pd
import shapely

from geotext.arrays import Bools, Floats, Ints
from geotext.names.mapping.places import CORE_LEVEL, OUTER_LEVEL, Place, PlaceEstimator
from geotext.names.mapping.pools import Pool, Pools
from geotext.spatial.contours import union
from geotext.spatial.surface import Surface


@dataclass(frozen=True, eq=False)
class Footprint:
    """Where one name applies: its `places`, one to a settlement and most claimed first, on the corpus's plane."""

    places: tuple[Place, ...]

    @classmethod
    def of(cls, places: Sequence[Place]) -> Footprint | None:
        """Return the footprint of some places, or None if there are none."""
        return cls(tuple(sorted(places, key=lambda place: -place.authors))) if places else None

    @cached_property
    def outer(self) -> shapely.Geometry:
        """The outer polygons of all its places."""
        return union([place.outer for place in self.places])

    @cached_property
    def core(self) -> shapely.Geometry:
        """The cores of all its places."""
        return union([place.core for place in self.places])

    @property
    def authors(self) -> int:
        """How many claim the name from within its places."""
        return sum(place.authors for place in self.places)

    def to_surface(self) -> Surface:
        """Return the share of local authors who claim the name, with the outer edge and the core as its regions."""
        first, *others = self.places
        return Surface(
            "Share of local authors who claim the name",
            first.grid,
            first.share,
            [OUTER_LEVEL, CORE_LEVEL],
            [self.outer, self.core],
            tuple((place.grid, place.share) for place in others),
        )


@dataclass(frozen=True)
class FootprintStability:
    """How a footprint varies when authors are resampled.

    `band` is the area that is sometimes in it and sometimes not. `overlap` is its median intersection over union with
    the resampled footprints.
    """

    band: shapely.Geometry
    overlap: float


@dataclass(frozen=True, eq=False)
class FootprintEstimator:
    """Draws footprints, given each document's weight and how strongly it claims any name (`claiming`, 0 to 1).

    Its methods take the `documents` that use a name, the strength of each one's `claim`, and a mask of the pools in
    which the name is `wanted`, as from `Pools.wanted`.
    """

    pools: Pools
    weights: Floats
    claiming: Floats

    @classmethod
    def of(cls, pools: Pools, names: pd.DataFrame, claims: pd.DataFrame, excluded: Bools) -> FootprintEstimator:
        """Return the estimator for a gazetteer's names and claims. Excluded documents weigh nothing."""
        claiming = np.zeros(len(excluded))
        name, document, claim = (claims[column].to_numpy() for column in ("name", "document", "claim"))
        np.maximum.at(claiming, document, claim * np.minimum(3 * pools.local_scores(names, name, document), 1))
        return cls(pools, pools.author_weights * ~excluded, claiming)

    @cached_property
    def _estimators(self) -> list[PlaceEstimator]:
        return [
            PlaceEstimator(
                pool.subset.space,
                pool.take(self.pools.author_ids),
                pool.take(self.weights) * pool.weights,
                pool.take(self.claiming),
            )
            for pool in self.pools.each
        ]

    def footprint(self, documents: Ints, claim: Floats, wanted: Bools) -> Footprint | None:
        """Return a name's footprint, or None if too few claimants agree on a place in any settlement."""
        places = []
        for pool, _, _, place in self._places(documents, claim, wanted):
            subset = pool.subset
            grid, (share, strength) = subset.surfaces_on_whole(place.grid, place.share, place.strength)
            outer, core = subset.shape_on_whole(place.outer), subset.shape_on_whole(place.core)
            moved = replace(place, grid=grid, share=share, strength=strength, outer=outer, core=core)
            places.append(replace(moved, settlement=pool.settlement))
        return Footprint.of(places)

    def stability(self, documents: Ints, claim: Floats, wanted: Bools) -> FootprintStability | None:
        """Return how a footprint varies when authors are resampled. Its places' overlaps count by their authors."""
        if len(self.pools.each) == 1 and self.pools.each[0].is_whole:
            stability = self._estimators[0].stability(documents, claim)  # which need not draw the place again
            return FootprintStability(*stability) if stability else None
        bands, overlaps, authors = [], [], []
        for pool, estimator, support, place in self._places(documents, claim, wanted):
            if stability := estimator.stability(*support):
                band, overlap = stability
                bands.append(pool.subset.shape_on_whole(band))
                overlaps.append(overlap)
                authors.append(place.authors)
        return FootprintStability(union(bands), float(np.average(overlaps, weights=authors))) if bands else None

    def _places(
        self, documents: Ints, claim: Floats, wanted: Bools
    ) -> Iterator[tuple[Pool, PlaceEstimator, tuple[Ints, Floats], Place]]:
        """Yield for each settlement the first pool that can place a name, and the place on that pool's plane."""
        placed = set()
        for pool, estimator, is_wanted in zip(self.pools.each, self._estimators, wanted, strict=True):
            if is_wanted and pool.settlement not in placed:
                support = pool.select(documents, claim)
                if place := estimator.place(*support):
                    placed.add(pool.settlement)
                    yield pool, estimator, support, place
