"""The found names, each with its spellings, its claims and its footprint."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np
import pandas as pd
import shapely

from geotext.arrays import Bools, Floats, Ints, kernel, row_ids, to_indptr
from geotext.names.detection.claims import CLAIM_THRESHOLD, strength
from geotext.names.detection.scoring import Ranking
from geotext.names.mapping.consensus import drawn_places
from geotext.names.mapping.footprints import Footprint, FootprintEstimator
from geotext.names.mapping.name_table import Correction, describe_names, unreviewed_entries
from geotext.names.mapping.pools import Pools
from geotext.names.spelling.spellings import Vocabulary
from geotext.names.thresholds import MIN_MAP_SCORE
from geotext.text.indexed import IndexedCorpus

_MIN_CORRECTED_SUPPORT = 0.65  # the least weight of a mention in a footprint, where a reviewer says the name belongs
_MIN_LOCAL_SHARE = 0.02
_COUNTS = ("documents", "authors", "claimants")
# All that a name's footprint depends on: its keys, and any correction.
_FootprintKey = tuple[tuple[str, ...], Correction | None]


@dataclass(frozen=True, eq=False)
class Gazetteer:
    """A corpus's names, who claims to be in each, and their footprints. Methods take a name by its row in `names`.

    Attributes
    ----------
    names
        A row per candidate, best first. `keys` are those of all its spellings. The first is its `key`, which is
        written as `spelling`, and so is its `term` unless a reviewer renames it; `variants` lists the others.
        `phrase` is the row of the ranking that its `model_score`, `kind` and `reasons` come from. Review gives it a
        `status` and a `note`, and makes its `score` 1 or 0. It is used by so many `documents` and `authors`, of whom
        `claimants` claim to be in it.
    claims
        A row per `name` and `document` that uses it, with the strength of the `claim` from 0 to 1.
    estimator
        Draws the footprints. Gazetteers under different decisions share it and the footprints that it has drawn, so
        no verdict redraws another name.
    corrections
        The places that reviewers gave to names, as "latitude, longitude", or empty for no footprint; or else the
        outlines that they drew.
    """

    indexed: IndexedCorpus
    names: pd.DataFrame
    claims: pd.DataFrame
    estimator: FootprintEstimator
    corrections: Mapping[int, Correction] = field(default_factory=dict)
    _footprints: dict[_FootprintKey, Footprint | None] = field(default_factory=dict)

    @classmethod
    def of(
        cls, indexed: IndexedCorpus, ranking: Ranking, vocabulary: Vocabulary, excluded: Bools | None = None
    ) -> Gazetteer:
        """Return the model's own names, unreviewed. The documents marked as `excluded` count for none of them."""
        if excluded is None:
            excluded = np.zeros(len(indexed), bool)
        names, _ = describe_names(unreviewed_entries(vocabulary), ranking, vocabulary)
        names, claims = pool_mentions(indexed, names, ranking.phrases["key"].tolist(), ranking.mentions, excluded)
        estimator = FootprintEstimator.of(Pools.of_ranking(indexed, ranking), names, claims, excluded)
        return cls(indexed, names, claims, estimator)

    @property
    def pools(self) -> Pools:
        """The corpus's settlements, and the weights of its sources."""
        return self.estimator.pools

    @cached_property
    def _indptr(self) -> Ints:
        return np.searchsorted(self.claims["name"], np.arange(len(self.names) + 1, dtype=np.int32))

    def find(self, key: str) -> int | None:
        """Return the row of the name that has a spelling with this key, or None."""
        return next((name for name, keys in enumerate(self.names["keys"]) if key in keys), None)

    def with_same_spellings(self, names: pd.DataFrame) -> Gazetteer | None:
        """Return the gazetteer of other `names` without counting mentions again, or None if any has new `keys`."""
        row_of = {keys: name for name, keys in enumerate(self.names["keys"])}
        rows = np.array([row_of.get(keys, -1) for keys in names["keys"]])
        if not len(rows) or rows.min() < 0:
            return None
        slices = [slice(self._indptr[name], self._indptr[name + 1]) for name in rows]
        claims = {"name": row_ids(to_indptr(np.diff(self._indptr)[rows]))}
        for column in ("document", "claim"):
            values = self.claims[column].to_numpy()
            claims[column] = np.concatenate([values[own] for own in slices])
        counts = {column: self.names[column].to_numpy()[rows] for column in _COUNTS}
        return replace(self, names=names.assign(**counts), claims=pd.DataFrame(claims, copy=False))

    def claims_of(self, name: int) -> tuple[Ints, Floats]:
        """Return the documents that use a name, and the strength of each one's claim."""
        rows = slice(self._indptr[name], self._indptr[name + 1])
        return self.claims["document"].to_numpy()[rows], self.claims["claim"].to_numpy()[rows]

    def support_of(self, name: int) -> tuple[Ints, Floats]:
        """Return the documents that use a name, and the weight of each in its footprint, which is usually its claim."""
        if isinstance(place := self.corrections.get(name), str):
            return self._support_around(name, place)
        return self.claims_of(name)

    def _support_around(self, name: int, place: str) -> tuple[Ints, Floats]:
        documents, claim = self.claims_of(name)
        if not place:
            return documents, np.zeros(len(documents))
        space, settlements, xy = self.indexed.space, self.pools.settlements, self._project(place)
        number = settlements.number_at(xy)
        is_near = space.distance_m(space.xy[documents], xy[None]) <= settlements.each[number].space.scale_m / 3
        corrected = np.where(is_near, np.maximum(claim, _MIN_CORRECTED_SUPPORT), 0)
        # A correction in one settlement leaves the name's places in the others as they are.
        return documents, np.where(settlements.labels[documents] == number, corrected, claim)

    def _project(self, place: str) -> Floats:
        return np.asarray(self.indexed.space.project(*np.array(place.split(","), float)[:, None])[0])

    def _settlement_at(self, place: Correction | None) -> int | None:
        return self.pools.settlements.number_at(self._project(place)) if place and isinstance(place, str) else None

    def pools_of(self, name: int) -> Bools:
        """Return a mask of the pools that may place a name: where it scores enough, or a reviewer has put it."""
        return self.pools.wanted(self.names.at[name, "keys"], self._settlement_at(self.corrections.get(name)))

    def _footprint_key(self, name: int) -> _FootprintKey:
        return self.names.at[name, "keys"], self.corrections.get(name)

    def footprint(self, name: int) -> Footprint | None:
        """Return a name's footprint, or None if too few authors agree on a place. It is drawn once."""
        key = self._footprint_key(name)
        if key not in self._footprints:
            correction = self.corrections.get(name, ())
            if isinstance(correction, str):
                self._footprints[key] = self.footprint_at(name, correction)
            else:
                self._footprints[key] = self.footprint_with(name, correction)
        return self._footprints[key]

    def footprint_with(self, name: int, outlines: Sequence[shapely.Geometry]) -> Footprint | None:
        """Return a footprint that is the consensus of any outlines, and in other settlements the estimate."""
        drawn = drawn_places(outlines, self.pools.settlements)
        outlined = [place.settlement for place in drawn]
        wanted = self.pools.wanted(self.names.at[name, "keys"])
        wanted = wanted & [pool.settlement not in outlined for pool in self.pools.each]
        estimate = self.estimator.footprint(*self.claims_of(name), wanted)
        counted = [replace(place, authors=self.claimants_within(name, place.outer)) for place in drawn]
        return Footprint.of([*counted, *(estimate.places if estimate else ())])

    def can_be_at(self, name: int, place: str) -> bool:
        """Return whether the mentions around a place give a footprint that reaches it."""
        footprint, click = self.footprint_at(name, place), shapely.Point(self._project(place))
        return footprint is not None and any(own.outer.dwithin(click, own.bandwidth_m) for own in footprint.places)

    def footprint_at(self, name: int, place: str) -> Footprint | None:
        """Return a footprint from the mentions around a place. Its `authors` are still only those who claim it."""
        settlement = self._settlement_at(place)
        wanted = self.pools.wanted(self.names.at[name, "keys"], settlement)
        footprint = self.estimator.footprint(*self._support_around(name, place), wanted)
        if footprint is None or all(own.settlement != settlement for own in footprint.places):
            return None
        return Footprint.of(
            [
                replace(own, authors=self.claimants_within(name, own.outer)) if own.settlement == settlement else own
                for own in footprint.places
            ]
        )

    def claimants_within(self, name: int, shape: shapely.Geometry) -> int:
        """Return how many authors claim a name, however weakly, from within a shape on the space's plane."""
        documents, claim = self.claims_of(name)
        inside = shapely.contains_xy(shape, *self.indexed.space.xy[documents].T)
        return len(pd.unique(self.indexed.author_ids[documents[inside & (claim > 0)]]))

    def points(self, name: int) -> dict[int, shapely.Point]:
        """Return, by settlement, a point for a name that too few claim for a footprint there."""
        footprint = self.footprint(name)
        placed = {place.settlement for place in footprint.places} if footprint else set()
        if placed >= {pool.settlement for pool in self.pools.each}:
            return {}
        points = self.estimator.points(*self.support_of(name), self.pools_of(name))
        return {settlement: point for settlement, point in points.items() if settlement not in placed}

    def claims_among(self, documents: Bools) -> pd.DataFrame:
        """Return the rows of `claims` that the marked documents make."""
        return self.claims[documents[self.claims["document"]]]

    def shares(self, weights: Floats, threshold: float = MIN_MAP_SCORE) -> pd.DataFrame:
        """Return each name's `claim_share` and `mention_share` among some authors, given as weights by document."""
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

    def at(self, xy: Floats, reach_m: float, threshold: float = MIN_MAP_SCORE) -> tuple[pd.DataFrame, Ints]:
        """Return the names used around a point, as from `shares`, and the documents there."""
        near, distance_m = self.indexed.space.within(xy, reach_m)
        weights = np.zeros(len(self.indexed.author_ids))
        nearness = np.exp(-2 * (distance_m / reach_m) ** 2)
        weights[near] = self.pools.author_weights[near] * self.pools.source_weights[near] * nearness
        shares = self.shares(weights, threshold)
        return shares[shares["claim_share"] >= _MIN_LOCAL_SHARE], near


def pool_mentions(
    indexed: IndexedCorpus, names: pd.DataFrame, phrase_keys: Sequence[str], mentions: pd.DataFrame, excluded: Bools
) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Return the names with their counts, and a gazetteer's `claims`, from the mentions of each name's `keys`."""
    name_of = {key: name for name, keys in enumerate(names["keys"]) for key in keys}
    phrase, document, probability = (mentions[c].to_numpy() for c in ("phrase", "document", "probability"))
    name = np.array([name_of.get(key, -1) for key in phrase_keys])[phrase]
    if excluded.any():
        name[excluded[document]] = -1
    order = np.argsort(document, kind="stable")
    name, document, claim, counts = _strongest_claims(
        name, document, strength(probability), order, len(names), indexed.author_ids, CLAIM_THRESHOLD
    )
    claims = pd.DataFrame({"name": name, "document": document, "claim": claim}, copy=False)
    return names.assign(**dict(zip(_COUNTS, counts.T, strict=True))), claims


@kernel
def _strongest_claims(
    name: Ints, document: Ints, claim: Floats, order: Ints, name_count: int, author_ids: Ints, claim_threshold: float
) -> tuple[Ints, Ints, Floats, Ints]:
    """Return the name, document and strongest claim of each such pair, from mentions that `order` sorts by document.

    Also return each name's numbers of documents, authors and claimants. A mention with the name -1 is passed over.
    """
    counts = np.zeros((name_count, 3), np.int64)
    last_document = np.full(name_count, -1, np.int64)
    for i in order:
        if name[i] >= 0 and last_document[name[i]] != document[i]:
            counts[name[i], 0] += 1
            last_document[name[i]] = document[i]

    size = counts[:, 0].sum()
    names = np.empty(size, np.int32)
    documents = np.empty(size, np.int32)
    claims = np.zeros(size)
    last_row = np.cumsum(counts[:, 0]) - counts[:, 0] - 1
    last_document[:] = -1
    for i in order:
        if name[i] < 0:
            continue
        if last_document[name[i]] != document[i]:
            last_document[name[i]] = document[i]
            last_row[name[i]] += 1
        row = last_row[name[i]]
        names[row] = name[i]
        documents[row] = document[i]
        claims[row] = max(claims[row], claim[i])

    # The rows are in order of name, so an author is new to a name unless it is the last that they used.
    last_used = np.full(len(author_ids), -1, np.int32)
    last_claimed = np.full(len(author_ids), -1, np.int32)
    for row in range(size):
        author = author_ids[documents[row]]
        if last_used[author] != names[row]:
            last_used[author] = names[row]
            counts[names[row], 1] += 1
        if claims[row] >= claim_threshold and last_claimed[author] != names[row]:
            last_claimed[author] = names[row]
            counts[names[row], 2] += 1
    return names, documents, claims, counts
