"""The found names, each with its spellings, its claims and its footprint."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np
import pandas as pd
import shapely

from geotext.arrays import Bools, Floats, Ints, kernel
from geotext.names.detection import claims as claiming
from geotext.names.detection.ranker import Ranking
from geotext.names.mapping.footprints import Footprint, FootprintEstimator, Stability
from geotext.names.mapping.name_table import describe_names, unreviewed_entries
from geotext.names.spelling.spellings import Vocabulary
from geotext.text.indexed import IndexedCorpus

THRESHOLD = 0.25  # the score from which a name is put on the map
_VOUCHED_FOR = 0.65  # the least weight of a mention in a footprint, where a reviewer says that the name belongs
_Drawing = tuple[tuple[str, ...], str | None]  # all that a name's footprint depends on: its keys, and any correction


@dataclass(frozen=True, eq=False)
class Gazetteer:
    """`names` is best first. `claims` has a row per `name` and `document` that uses it, with the `claim` from 0 to 1.

    A name's `keys` are those of all its spellings. The first is its `key`, which is written as `spelling`, and so is
    its `term` unless a reviewer renames it. `phrase` is the row of the ranking that its score comes from.
    `corrections` holds the places that reviewers gave to names, as "latitude, longitude" or empty for none.

    Gazetteers under different decisions share one `estimator` and its footprints, so no verdict redraws another name.
    """

    indexed: IndexedCorpus
    names: pd.DataFrame
    claims: pd.DataFrame
    estimator: FootprintEstimator
    corrections: Mapping[int, str] = field(default_factory=dict)
    _footprints: dict[_Drawing, Footprint | None] = field(default_factory=dict)
    _stabilities: dict[_Drawing, Stability | None] = field(default_factory=dict)

    @classmethod
    def of(
        cls, indexed: IndexedCorpus, ranking: Ranking, vocabulary: Vocabulary, excluded: Bools | None = None
    ) -> "Gazetteer":
        """Return the model's own names, unreviewed. The documents marked as `excluded` count for none of them."""
        if excluded is None:
            excluded = np.zeros(len(indexed), bool)
        names, _ = describe_names(unreviewed_entries(vocabulary), ranking, vocabulary)
        names, claims = pool_mentions(indexed, names, ranking.phrases["key"].tolist(), ranking.mentions, excluded)
        return cls(indexed, names, claims, FootprintEstimator.of(indexed, claims, names["score"].to_numpy(), excluded))

    @cached_property
    def _starts(self) -> Ints:
        return np.searchsorted(self.claims["name"], np.arange(len(self.names) + 1))

    def claims_of(self, name: int) -> tuple[Ints, Floats]:
        """The documents that use a name, and how much each is a claim."""
        rows = slice(self._starts[name], self._starts[name + 1])
        return self.claims["document"].to_numpy()[rows], self.claims["claim"].to_numpy()[rows]

    def support_of(self, name: int) -> tuple[Ints, Floats]:
        """The documents that use a name, and the weight of each in its footprint, which is usually its claim."""
        if name in self.corrections:
            return self._around(name, self.corrections[name])
        return self.claims_of(name)

    def _around(self, name: int, place: str) -> tuple[Ints, Floats]:
        documents, claim = self.claims_of(name)
        if not place:
            return documents, np.zeros(len(documents))
        space, (latitude, longitude) = self.indexed.space, np.array(place.split(","), float)[:, None]
        distance_m = space.distance_m(space.xy[documents], space.project(latitude, longitude))
        return documents, np.where(distance_m <= space.scale_m / 3, np.maximum(claim, _VOUCHED_FOR), 0)

    def _drawing(self, name: int) -> _Drawing:
        return self.names.at[name, "keys"], self.corrections.get(name)

    def footprint(self, name: int) -> Footprint | None:
        if (drawing := self._drawing(name)) not in self._footprints:
            place = self.corrections.get(name)
            drawn = self.estimator.footprint(*self.claims_of(name)) if place is None else self.footprint_at(name, place)
            self._footprints[drawing] = drawn
        return self._footprints[drawing]

    def footprint_at(self, name: int, place: str) -> Footprint | None:
        """A footprint from the mentions around a place. Its `authors` are still only those who claim the name."""
        documents, support = self._around(name, place)
        drawn = self.estimator.footprint(documents, support)
        return drawn and replace(drawn, authors=self.claimants_within(name, drawn.outer))

    def claimants_within(self, name: int, shape: shapely.Geometry) -> int:
        documents, claim = self.claims_of(name)
        inside = shapely.contains_xy(shape, *self.indexed.space.xy[documents].T)
        return len(pd.unique(self.indexed.author_ids[documents[inside & (claim > 0)]]))

    def stability(self, name: int) -> Stability | None:
        if (drawing := self._drawing(name)) not in self._stabilities:
            drawn = self.footprint(name) is not None
            self._stabilities[drawing] = self.estimator.stability(*self.support_of(name)) if drawn else None
        return self._stabilities[drawing]

    def claims_among(self, documents: Bools) -> pd.DataFrame:
        """The rows of `claims` that some documents make."""
        return self.claims[documents[self.claims["document"]]]

    def shares(self, weights: Floats, threshold: float = THRESHOLD) -> pd.DataFrame:
        """Of some authors, given as weights by document: the share who claim each name, and who use it at all."""
        claims = self.claims_among(weights > 0)
        claims = claims[self.names["score"].to_numpy()[claims["name"]] >= threshold]
        weight = weights[claims["document"]] / max(weights.sum(), 1e-9)
        sums = pd.DataFrame({"claim_share": weight * claims["claim"], "mention_share": weight})
        sums = sums.groupby(claims["name"]).sum()
        return (
            self.names[["key", "term"]]
            .join(sums, how="inner")
            .sort_values("claim_share", ascending=False, kind="stable")
        )

    def at(self, xy: Floats, reach_m: float, threshold: float = THRESHOLD) -> tuple[pd.DataFrame, int]:
        """The names used around a point, as `shares`, and the number of authors there."""
        near, distance_m = self.indexed.space.within(xy, reach_m)
        weights = np.zeros(len(self.indexed.author_ids))
        weights[near] = self.indexed.weights[near] * np.exp(-2 * (distance_m / reach_m) ** 2)
        shares = self.shares(weights, threshold)
        return shares[shares["claim_share"] >= 0.02], len(pd.unique(self.indexed.author_ids[near]))


def pool_mentions(
    indexed: IndexedCorpus, names: pd.DataFrame, phrase_keys: Sequence[str], mentions: pd.DataFrame, excluded: Bools
) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Pool the mentions of each name's `keys`. Returns the names with their counts, and a gazetteer's `claims`."""
    number = {key: name for name, keys in enumerate(names["keys"]) for key in keys}
    phrase, document, probability = (mentions[c].to_numpy() for c in ("phrase", "document", "probability"))
    name = np.array([number.get(key, -1) for key in phrase_keys])[phrase]
    if excluded.any():
        name[excluded[document]] = -1
    order = np.argsort(document, kind="stable")
    name, document, claim, counts = _pool(
        name, document, claiming.strength(probability), order, len(names), indexed.author_ids
    )
    claims = pd.DataFrame({"name": name, "document": document, "claim": claim}, copy=False)
    return names.assign(**dict(zip(("documents", "authors", "claimants"), counts.T, strict=True))), claims


@kernel
def _pool(
    name: Ints, document: Ints, claim: Floats, order: Ints, names: int, author_ids: Ints
) -> tuple[Ints, Ints, Floats, Ints]:
    """From mentions, which `order` sorts by document, the strongest claim of each name and document.

    Also each name's numbers of documents, authors and claimants. A mention with the name -1 is passed over.
    """
    counts, last = np.zeros((names, 3), np.int64), np.full(names, -1, np.int64)
    for i in order:
        if name[i] >= 0 and last[name[i]] != document[i]:
            counts[name[i], 0] += 1
            last[name[i]] = document[i]
    place = np.cumsum(counts[:, 0]) - counts[:, 0] - 1
    size = counts[:, 0].sum()
    owner, documents, claims = np.empty(size, np.int32), np.empty(size, np.int32), np.zeros(size)
    last[:] = -1
    for i in order:
        own = name[i]
        if own >= 0:
            place[own] += last[own] != document[i]
            last[own], at = document[i], place[own]
            owner[at], documents[at], claims[at] = own, document[i], max(claims[at], claim[i])
    latest = np.full((len(author_ids), 2), -1, np.int32)  # by author: the last name used, and the last claimed
    for row in range(size):
        for kind in range(1 + (claims[row] >= 0.5)):
            counts[owner[row], 1 + kind] += latest[author_ids[documents[row]], kind] != owner[row]
            latest[author_ids[documents[row]], kind] = owner[row]
    return owner, documents, claims, counts
