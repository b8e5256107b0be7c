"""Which documents are pooled to draw a name's places: those of one settlement, and of sources that say as much."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

import numpy as np
import numpy.typing as npt
import pandas as pd

from geotext.arrays import Bools, Floats, Ints
from geotext.names.detection.merging import MergedRanking
from geotext.names.detection.scoring import Ranking
from geotext.names.detection.weighing import Weighing
from geotext.names.thresholds import MIN_MAP_SCORE
from geotext.spatial.population import author_weights
from geotext.spatial.settlements import Settlement, Settlements
from geotext.text.indexed import IndexedCorpus

_MIN_POOLED_WEIGHT = 0.25


@dataclass(frozen=True, eq=False)
class Pool:
    """Some documents of the `settlement` of this number: their rows and plane (`subset`), and source `weights`."""

    settlement: int
    subset: Settlement
    weights: Floats | float = 1.0

    @property
    def is_whole(self) -> bool:
        """Whether it has every document of the corpus."""
        return self.subset.space is self.subset.whole

    def take(self, values: npt.NDArray[Any]) -> npt.NDArray[Any]:
        """Return its own documents' values, of those of the whole corpus."""
        return values if self.is_whole else values[self.subset.documents]

    def select(self, documents: Ints, values: Floats) -> tuple[Ints, Floats]:
        """Return those of some documents that it has, by their rows in it, and their values."""
        if self.is_whole:
            return documents, values
        own = self.subset.documents
        rows = np.searchsorted(own, documents).clip(max=len(own) - 1)
        is_own = own[rows] == documents
        return rows[is_own], values[is_own]


@dataclass(frozen=True, eq=False)
class Pools:
    """A corpus's pools. Most corpora have one, with every document.

    A settlement's first pool has the sources that often say where they are. Each other source follows as a pool of its
    own, so that it neither thins those claims nor sets the scale, and draws only what they cannot.

    Attributes
    ----------
    each
        The pools, by settlement.
    settlements
        The corpus's settlements.
    author_ids, source_weights
        By document, its author as its own source counts them, and the weight of that source, up to 1.
    scores
        By key, the score in each pool of the name that it spells. It is empty unless the parts were ranked apart.
    """

    each: tuple[Pool, ...]
    settlements: Settlements
    author_ids: Ints
    source_weights: Floats
    scores: Mapping[str, Floats] = field(default_factory=dict)

    @classmethod
    def of(cls, indexed: IndexedCorpus, weighing: Weighing | None = None) -> Pools:
        """Return the pools of a corpus's weighed parts or, without those, a pool for each settlement."""
        settlements = indexed.settlements
        if weighing is None:
            each = tuple(Pool(number, settlement) for number, settlement in enumerate(settlements.each))
            return cls(each, settlements, indexed.author_ids, np.ones(len(indexed)))
        parts, part = weighing.parts, weighing.documents["part"].to_numpy()
        source_weights = np.append(parts["weight"], 0)[part]
        pool_of_part, pools = _pool_of_part(parts), []
        for number in range(pool_of_part.max() + 1):
            members = np.flatnonzero(pool_of_part == number)
            settlement = int(parts.at[members[0], "settlement"])
            subset = settlements.each[settlement].take(np.isin(part, members))
            weights = source_weights[subset.documents]
            pools.append(Pool(settlement, subset, weights / weights.max()))
        author_ids = pd.factorize(weighing.documents["author"])[0].astype(np.int32)
        return cls(tuple(pools), settlements, author_ids, source_weights)

    @classmethod
    def of_ranking(cls, indexed: IndexedCorpus, ranking: Ranking) -> Pools:
        """Return the pools of a ranking's parts, with each name's score in each."""
        if not isinstance(ranking, MergedRanking):
            return cls.of(indexed)
        pools = cls.of(indexed, Weighing(ranking.parts, ranking.documents))
        row, keys = pd.factorize(ranking.part_scores["key"])
        pool = _pool_of_part(ranking.parts)[ranking.part_scores["part"]]
        scores = np.zeros((len(keys), len(pools.each)))
        np.maximum.at(scores, (row, pool), ranking.part_scores["score"].to_numpy())
        return replace(pools, scores=dict(zip(keys, scores, strict=True)))

    @cached_property
    def author_weights(self) -> Floats:
        """Each document's weight, such that one author's documents add up to one."""
        return author_weights(self.author_ids)

    @cached_property
    def leading(self) -> list[Pool]:
        """The first pool of each settlement that has any."""
        first: dict[int, Pool] = {}
        for pool in self.each:
            first.setdefault(pool.settlement, pool)
        return list(first.values())

    def wanted(self, keys: Sequence[str], settlement: int | None = None) -> Bools:
        """Return a mask of the pools that may place the name of these spellings, with all those of one `settlement`.

        They are the pools of the settlements where it scores enough for the map, or else scores best. A lesser pool
        must give it such a score itself.
        """
        scores = self._scores_of(keys)
        is_enough = scores >= np.minimum(MIN_MAP_SCORE, scores.max())
        named_in = {pool.settlement for pool, enough in zip(self.each, is_enough, strict=True) if enough}
        also = [
            pool.settlement == settlement or (pool.settlement in named_in and pool in self.leading)
            for pool in self.each
        ]
        return np.asarray(is_enough | also)

    def local_scores(self, names: pd.DataFrame, name: Ints, document: Ints) -> Floats:
        """Return for each pair of a row of `names` and a document the name's score in that document's pool."""
        if not self.scores:
            return np.asarray(names["score"].to_numpy().take(name))
        pool_of_document = np.zeros(len(self.author_ids), np.int32)
        for number, pool in enumerate(self.each):
            pool_of_document[pool.subset.documents] = number
        return np.asarray(np.array([self._scores_of(keys) for keys in names["keys"]])[name, pool_of_document[document]])

    def _scores_of(self, keys: Sequence[str]) -> Floats:
        known = [self.scores[key] for key in keys if key in self.scores]
        return np.asarray(np.max([np.zeros(len(self.each)), *known], axis=0))


def _pool_of_part(parts: pd.DataFrame) -> Ints:
    """Return the number of each part's pool. A part of little weight has one to itself."""
    apart = parts["weight"].rank(ascending=False, method="first").where(parts["weight"] < _MIN_POOLED_WEIGHT, 0)
    return np.asarray(parts.groupby(["settlement", apart]).ngroup())
