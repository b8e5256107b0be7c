"""A k-anonymous gazetteer, which shows only what rests on enough authors."""

from dataclasses import dataclass, field, replace

import numpy as np
import pandas as pd
import shapely

from geotext.arrays import Bools
from geotext.names.detection.claims import CLAIM_THRESHOLD
from geotext.names.mapping.footprints import Footprint
from geotext.names.mapping.gazetteer import Gazetteer
from geotext.names.mapping.places import Place
from geotext.spatial.anonymity import MIN_AUTHORS_SHOWN, KAnonymity
from geotext.text.stream import keys

WITHHELD = -1.0  # a score below every threshold


@dataclass(frozen=True, eq=False)
class KAnonymousGazetteer(Gazetteer):
    """Withholds reviewers' notes, and the names, spellings and parts of footprints that rest on too few authors."""

    original: Gazetteer = field(kw_only=True)
    anonymity: KAnonymity = field(kw_only=True)

    @classmethod
    def over(cls, original: Gazetteer, anonymity: KAnonymity, common: set[str]) -> KAnonymousGazetteer:
        """Return the k-anonymous form of a gazetteer. `common` has the keys of the phrases that enough authors use."""
        names, claims = original.names, original.claims
        shown = anonymity.safe_groups(claims["name"].to_numpy(), claims["document"].to_numpy(), len(names))
        spellings = names["variants"].str.split("|").explode()
        spellings = spellings[[key in common for key in keys(spellings.tolist())]]
        variants = spellings.groupby(level=0).agg("|".join).reindex(names.index, fill_value="").astype("str")
        names = names.assign(score=np.where(shown, names["score"], WITHHELD), variants=variants, note="")
        strong = claims[claims["claim"] >= CLAIM_THRESHOLD]
        claimed = anonymity.safe_groups(strong["name"].to_numpy(), strong["document"].to_numpy(), len(names))
        names["claimants"] = names["claimants"].astype("Int64").where(claimed)
        return cls(
            original.indexed,
            names,
            claims,
            original.estimator,
            original.corrections,
            original=original,
            anonymity=anonymity,
        )

    def claims_among(self, documents: Bools) -> pd.DataFrame:
        """Return these documents' claims, without names that too few of them use or claims that too few make."""
        claims = super().claims_among(documents)
        name, document, claim = (claims[column].to_numpy() for column in ("name", "document", "claim"))
        used = self.anonymity.safe_groups(name, document, len(self.names))
        claimed = self.anonymity.safe_groups(name[claim > 0], document[claim > 0], len(self.names))
        return claims.assign(claim=claim * claimed[name])[used[name]]

    def footprint(self, name: int) -> Footprint | None:
        """Return the parts of a name's footprint that have enough authors, or None if there are none."""
        key = self._footprint_key(name)
        if key not in self._footprints:
            self._footprints[key] = self._anonymous_footprint(name)
        return self._footprints[key]

    def _anonymous_footprint(self, name: int) -> Footprint | None:
        footprint = self.original.footprint(name)
        if footprint is None or self.names.at[name, "score"] == WITHHELD:
            return None
        return Footprint.of([shown for place in footprint.places if (shown := self._anonymous_place(name, place))])

    def _anonymous_place(self, name: int, place: Place) -> Place | None:
        documents, support = self.support_of(name)
        if place.drawn_by:  # its shape owes nothing to the authors, though its count does
            inside = shapely.contains_xy(place.outer, *self.indexed.space.xy[documents].T)
            return place if self.anonymity.is_safe(documents[inside & (support > 0)]) else replace(place, authors=0)
        outer = self.anonymity.safe_parts(place.outer, documents[support > 0])
        core = self.anonymity.safe_parts(place.core, documents[support > 0])
        authors = place.authors
        if not outer.equals(place.outer):
            authors = min(authors, self.claimants_within(name, outer))
        if authors < MIN_AUTHORS_SHOWN:
            return None
        band = place.band & outer.buffer(2 * place.bandwidth_m)
        core = outer if core.is_empty else core
        return replace(place, outer=outer, core=core, band=band, authors=authors, evidence=np.empty(0))

    def points(self, name: int) -> dict[int, shapely.Point]:
        """Return none, since a point may be one author's position."""
        return {}
