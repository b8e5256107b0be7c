"""A name's footprint in a corpus, and how stable it is."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd
import shapely

from geotext.arrays import Bools, Floats, Ints
from geotext.names.mapping.places import CORE_LEVEL, OUTER_LEVEL, Place, PlaceEstimator, clip, denominator_weights
from geotext.spatial.surface import Surface
from geotext.text.indexed import IndexedCorpus


class Footprint(Place):
    """Where one name applies."""

    def to_surface(self) -> Surface:
        """Return the share of local authors who claim the name, with the outer edge and the core as its regions."""
        meaning = "Share of local authors who claim the name"
        return Surface(meaning, self.grid, self.share, [OUTER_LEVEL, CORE_LEVEL], [self.outer, self.core])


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
    """Draws footprints, given each document's weight and how strongly it claims any name (`claiming`, 0 to 1)."""

    indexed: IndexedCorpus
    weights: Floats
    claiming: Floats

    @classmethod
    def of(cls, indexed: IndexedCorpus, claims: pd.DataFrame, score: Floats, excluded: Bools) -> "FootprintEstimator":
        """Return the estimator for a gazetteer's claims and its names' scores. Excluded documents weigh nothing."""
        claiming = np.zeros(len(indexed.author_ids))
        name, document, claim = (claims[column].to_numpy() for column in ("name", "document", "claim"))
        np.maximum.at(claiming, document, claim * np.minimum(3 * score, 1).take(name))
        return cls(indexed, indexed.weights * ~excluded, claiming)

    @cached_property
    def denominator_weights(self) -> Floats:
        """Each document's weight in the denominator of every share."""
        return denominator_weights(self.weights, self.claiming)

    @cached_property
    def _estimator(self) -> PlaceEstimator:
        return PlaceEstimator(self.indexed.space, self.indexed.author_ids, self.weights, self.claiming)

    def footprint(self, documents: Ints, claim: Floats) -> Footprint | None:
        """Return a footprint from the documents that use a name, or None if too few claimants agree on a place."""
        place = self._estimator.place(documents, claim)
        return Footprint(**vars(place)) if place else None

    def stability(self, documents: Ints, claim: Floats) -> FootprintStability | None:
        """Return how the footprint of these documents varies under a Poisson bootstrap of their authors."""
        stability = self._estimator.stability(documents, claim)
        return FootprintStability(*stability) if stability else None

    def clip(self, shape: shapely.Geometry) -> shapely.Geometry:
        """Return a shape cut to the corpus's boundary, unless that would remove most of it."""
        return clip(shape, self.indexed.space)
