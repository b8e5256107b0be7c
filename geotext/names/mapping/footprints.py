"""A name's footprint: its place in each settlement that uses it, drawn at that settlement's scale."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import compress

import numpy as np
import pandas as pd
import shapely
from scipy import sparse

from geotext.arrays import Bools, Floats, Ints
from geotext.names.mapping.footprint_model import FootprintModel, shipped_footprint_model
from geotext.names.mapping.places import Place, PlaceEstimator
from geotext.names.mapping.pools import Pool, Pools
from geotext.names.thresholds import MIN_MAP_SCORE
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

    @cached_property
    def band(self) -> shapely.Geometry:
        """The uncertain edges of all its places."""
        return union([place.band for place in self.places])

    @property
    def expected_overlap(self) -> float:
        """That of its most claimed place."""
        return self.places[0].expected_overlap

    @property
    def most_drawn(self) -> Place:
        """The place that the most reviewers drew, if any did."""
        return max(self.places, key=lambda place: place.drawn_by)

    @property
    def authors(self) -> int:
        """How many claim the name from within its places."""
        return sum(place.authors for place in self.places)

    def to_surface(self) -> Surface:
        """Return the `share` of its places, with the outer edge and the core as regions, each over its least share."""
        first, *others = self.places
        least = [
            first.share.min(where=shapely.contains_xy(shape, first.grid.x, first.grid.y[:, None]), initial=1)
            for shape in (first.outer, first.core)
        ]
        return Surface(
            "Share of reviewers who drew it in" if first.drawn_by else "Share of local authors who claim the name",
            first.grid,
            first.share,
            (np.floor(np.array(least) * 1000) / 1000).tolist(),
            [self.outer, self.core],
            tuple((place.grid, place.share) for place in others),
        )


@dataclass(frozen=True, eq=False)
class FootprintEstimator:
    """Draws footprints, given each document's weight and how strongly it claims any name (`claiming`, 0 to 1).

    `claims` has a row per document and a column for each name on the model's map, and these have `scores`. They compete
    with every name for its ground.

    The methods take the `documents` that use a name, the strength of each one's `claim`, and a mask of the pools in
    which the name is `wanted`, as from `Pools.wanted`.
    """

    pools: Pools
    weights: Floats
    claiming: Floats
    claims: sparse.csr_array
    scores: Floats
    model: FootprintModel = field(default_factory=shipped_footprint_model)

    @classmethod
    def of(cls, pools: Pools, names: pd.DataFrame, claims: pd.DataFrame, excluded: Bools) -> FootprintEstimator:
        """Return the estimator for a gazetteer's names and claims. Excluded documents weigh nothing."""
        claiming = np.zeros(len(excluded))
        name, document, claim = (claims[column].to_numpy() for column in ("name", "document", "claim"))
        score = pools.local_scores(names, name, document)
        np.maximum.at(claiming, document, claim * np.minimum(3 * score, 1))
        competes = (score >= MIN_MAP_SCORE) & (claim > 0)
        column, competing = pd.factorize(name[competes])
        matrix = sparse.csr_array((claim[competes], (document[competes], column)), (len(excluded), len(competing)))
        return cls(pools, pools.author_weights * ~excluded, claiming, matrix, names["score"].to_numpy()[competing])

    @cached_property
    def by_pool(self) -> list[PlaceEstimator]:
        """An estimator for each of the pools, on its own plane."""
        return [
            PlaceEstimator(
                pool.subset.space,
                pool.take(self.pools.author_ids),
                pool.take(self.weights) * pool.weights,
                pool.take(self.claiming),
                self.claims if pool.is_whole else self.claims[pool.subset.documents],
                self.scores,
                self.model,
            )
            for pool in self.pools.each
        ]

    def footprint(self, documents: Ints, claim: Floats, wanted: Bools) -> Footprint | None:
        """Return a name's footprint, or None if too few claimants agree on a place in any settlement.

        In each settlement, the first pool that can place the name does so.
        """
        places: dict[int, Place] = {}
        for pool, estimator in self._wanted(wanted):
            if pool.settlement not in places and (place := estimator.place(*pool.select(documents, claim))):
                grid, (share,) = pool.subset.surfaces_on_whole(place.grid, place.share)
                outer, core, band = map(pool.subset.shape_on_whole, (place.outer, place.core, place.band))
                places[pool.settlement] = replace(
                    place, grid=grid, share=share, outer=outer, core=core, band=band, settlement=pool.settlement
                )
        return Footprint.of(list(places.values()))

    def points(self, documents: Ints, claim: Floats, wanted: Bools) -> dict[int, shapely.Point]:
        """Return the middle of a name's claims in each settlement where they agree, on the corpus's plane."""
        points: dict[int, shapely.Point] = {}
        for pool, estimator in self._wanted(wanted):
            if (xy := estimator.point(*pool.select(documents, claim))) is not None:
                points.setdefault(pool.settlement, pool.subset.shape_on_whole(shapely.Point(xy)))
        return points

    def _wanted(self, wanted: Bools) -> Iterator[tuple[Pool, PlaceEstimator]]:
        return compress(zip(self.pools.each, self.by_pool, strict=True), wanted)
