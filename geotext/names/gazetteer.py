"""The found names, each with its spellings, its claims and its footprint."""

from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
import pandas as pd

from geotext.arrays import Floats, Ints, kernel
from geotext.names import claims as claiming
from geotext.names.city import City
from geotext.names.finder import Ranking
from geotext.names.footprints import Footprint, Ground, Stability

THRESHOLD = 0.25  # the score from which a name is put on the map


@dataclass(frozen=True, eq=False)
class Gazetteer:
    """`names` is best first. `claims` has a row per `name` and `document` that uses it, with the `claim` from 0 to 1.

    A name's `key` is that of its best phrase (row `phrase` of the ranking), and `keys` are those of all its spellings.
    `spelling` is the most claimed of them, and so is `term` unless a reviewer renames it.
    """

    city: City
    names: pd.DataFrame
    claims: pd.DataFrame
    _footprints: dict[int, Footprint | None] = field(default_factory=dict)
    _stabilities: dict[int, Stability | None] = field(default_factory=dict)

    @classmethod
    def of(cls, city: City, ranking: Ranking) -> "Gazetteer":
        phrases = ranking.phrases
        heads = phrases[phrases["head"] == phrases.index].sort_values("score", ascending=False, kind="stable")
        number = np.full(len(phrases), -1)
        number[heads.index] = np.arange(len(heads))
        name_of = np.where(phrases["spelling"], number[phrases["head"]], -1)
        phrase, document, probability = (ranking.mentions[c].to_numpy() for c in ("phrase", "document", "probability"))
        order = np.argsort(document, kind="stable")
        name, document, claim, counts = _pool(
            name_of[phrase], document, claiming.strength(probability), order, len(heads), city.voices
        )
        claims = pd.DataFrame({"name": name, "document": document, "claim": claim}, copy=False)

        spellings = spellings_in_order(ranking)
        terms: dict[int, list[str]] = {}
        keys: dict[int, list[str]] = {}
        for head, term, key in zip(*(spellings[column].tolist() for column in ("head", "term", "key")), strict=True):
            if head not in terms or key.removesuffix("s") not in keys[head]:  # "Shaw's" is not worth listing
                terms.setdefault(head, []).append(term)
            keys.setdefault(head, []).append(key)
        names = heads.drop(columns=["head", "spelling"]).reset_index(names="phrase")
        names["term"] = pd.array([_as_name(terms[head][0]) for head in heads.index], dtype="str")
        names["spelling"] = names["term"]
        names["variants"] = pd.array(["|".join(terms[head][1:]) for head in heads.index], dtype="str")
        names["keys"] = [tuple(keys[head]) for head in heads.index]
        names[["documents", "authors", "claimants"]] = counts
        return cls(city, names, claims)

    @cached_property
    def ground(self) -> Ground:
        return Ground.of(self.city, self.claims, self.names["score"].to_numpy())

    @cached_property
    def _starts(self) -> Ints:
        return np.searchsorted(self.claims["name"], np.arange(len(self.names) + 1))

    def claims_of(self, name: int) -> tuple[Ints, Floats]:
        """The documents that use a name, and how much each is a claim."""
        rows = slice(self._starts[name], self._starts[name + 1])
        return self.claims["document"].to_numpy()[rows], self.claims["claim"].to_numpy()[rows]

    def footprint(self, name: int) -> Footprint | None:
        if name not in self._footprints:
            self._footprints[name] = self.ground.footprint(*self.claims_of(name))
        return self._footprints[name]

    def stability(self, name: int) -> Stability | None:
        if name not in self._stabilities:
            self._stabilities[name] = self.ground.stability(*self.claims_of(name)) if self.footprint(name) else None
        return self._stabilities[name]

    def shares(self, weights: Floats, threshold: float = THRESHOLD) -> pd.DataFrame:
        """Of some authors, given as weights by document: the share who claim each name, and who use it at all."""
        claims = self.claims[(weights > 0)[self.claims["document"]]]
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
        near, distance_m = self.city.space.within(xy, reach_m)
        weights = np.zeros(len(self.city.voices))
        weights[near] = self.city.weights[near] * np.exp(-2 * (distance_m / reach_m) ** 2)
        shares = self.shares(weights, threshold)
        return shares[shares["claim_share"] >= 0.02], len(pd.unique(self.city.voices[near]))


def spellings_in_order(ranking: Ranking) -> pd.DataFrame:
    """The phrases that are spellings. A name goes by its first: the most claimed that is itself a plausible name."""
    phrases, mentions = ranking.phrases, ranking.mentions
    claimed = np.bincount(mentions["phrase"], mentions["probability"] ** 2, len(phrases))
    plausible = phrases["score"] >= 0.3 * phrases["score"].to_numpy()[phrases["head"]]
    ordered = phrases.iloc[np.lexsort((-claimed, ~plausible))]
    return ordered[ordered["spelling"]]


def _as_name(term: str) -> str:
    return " ".join(word[:1].upper() + word[1:] for word in term.split(" ")) if term.islower() else term


@kernel
def _pool(
    name: Ints, document: Ints, claim: Floats, order: Ints, names: int, voices: Ints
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
    latest = np.full((len(voices), 2), -1, np.int32)  # by author: the last name used, and the last claimed
    for row in range(size):
        for kind in range(1 + (claims[row] >= 0.5)):
            counts[owner[row], 1 + kind] += latest[voices[documents[row]], kind] != owner[row]
            latest[voices[documents[row]], kind] = owner[row]
    return owner, documents, claims, counts
