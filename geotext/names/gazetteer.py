"""The found names, each with its spellings, its claims and its footprint."""

from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
import pandas as pd

from geotext.arrays import Floats, Ints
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

    @classmethod
    def of(cls, city: City, ranking: Ranking) -> "Gazetteer":
        phrases = ranking.phrases
        heads = phrases[phrases["head"] == phrases.index].sort_values("score", ascending=False, kind="stable")
        number = pd.Series(np.arange(len(heads)), heads.index)
        mentions = ranking.mentions[phrases["spelling"].to_numpy()[ranking.mentions["phrase"]]]
        name = number[phrases["head"].to_numpy()[mentions["phrase"]]].to_numpy()
        claims = (
            mentions.groupby([name, "document"])["probability"].max().rename_axis(["name", "document"]).reset_index()
        )
        claims["claim"] = claiming.strength(claims.pop("probability").to_numpy())

        spellings = spellings_in_order(ranking)
        terms: dict[int, list[str]] = {}
        keys: dict[int, list[str]] = {}
        for head, term, key in spellings[["head", "term", "key"]].itertuples(index=False):
            if head not in terms or key.removesuffix("s") not in keys[head]:  # "Shaw's" is not worth listing
                terms.setdefault(head, []).append(term)
            keys.setdefault(head, []).append(key)
        names = heads.drop(columns=["head", "spelling"]).reset_index(names="phrase")
        names["term"] = pd.array([_as_name(terms[head][0]) for head in heads.index], dtype="str")
        names["spelling"] = names["term"]
        names["variants"] = pd.array(["|".join(terms[head][1:]) for head in heads.index], dtype="str")
        names["keys"] = [tuple(keys[head]) for head in heads.index]
        by_author = claims.groupby(["name", city.voices[claims["document"]]])["claim"].max()
        counts = {
            "documents": claims.groupby("name").size(),
            "authors": by_author.groupby("name").size(),
            "claimants": (by_author >= 0.5).groupby("name").sum(),
        }
        return cls(city, names.assign(**{k: v.reindex(names.index, fill_value=0) for k, v in counts.items()}), claims)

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
        return self.ground.stability(*self.claims_of(name)) if self.footprint(name) else None

    def shares(self, weights: Floats, threshold: float = THRESHOLD) -> pd.DataFrame:
        """Of some authors, given as weights by document: the share who claim each name, and who use it at all."""
        claims = self.claims[self.names["score"].to_numpy()[self.claims["name"]] >= threshold]
        weight = weights[claims["document"]] / max(weights.sum(), 1e-9)
        sums = (
            pd.DataFrame({"claim_share": weight * claims["claim"], "mention_share": weight})
            .groupby(claims["name"])
            .sum()
        )
        return (
            self.names[["key", "term"]]
            .join(sums, how="inner")
            .sort_values("claim_share", ascending=False, kind="stable")
        )

    def at(self, xy: Floats, reach_m: float, threshold: float = THRESHOLD) -> tuple[pd.DataFrame, int]:
        """The names used around a point, as `shares`, and the number of authors there."""
        space = self.city.space
        distance = space.distance_m(space.xy, xy[None]) / reach_m
        weights = self.city.weights * np.exp(-2 * distance**2) * (distance < 1)
        shares = self.shares(weights, threshold)
        return shares[shares["claim_share"] >= 0.02], len(np.unique(self.city.voices[weights > 0]))


def spellings_in_order(ranking: Ranking) -> pd.DataFrame:
    """The phrases that are spellings. A name goes by its first: the most claimed that is itself a plausible name."""
    phrases, mentions = ranking.phrases, ranking.mentions
    claimed = np.bincount(mentions["phrase"], mentions["probability"] ** 2, len(phrases))
    plausible = phrases["score"] >= 0.3 * phrases["score"].to_numpy()[phrases["head"]]
    ordered = phrases.iloc[np.lexsort((-claimed, ~plausible))]
    return ordered[ordered["spelling"]]


def _as_name(term: str) -> str:
    return " ".join(word[:1].upper() + word[1:] for word in term.split(" ")) if term.islower() else term
