"""A gazetteer for those who may see only what many authors agree on."""

from dataclasses import dataclass, field, replace

import numpy as np
import pandas as pd

from geotext.arrays import Bools
from geotext.names.mapping.footprints import Footprint, Stability
from geotext.names.mapping.gazetteer import Gazetteer
from geotext.spatial.anonymity import MIN_AUTHORS_SHOWN, KAnonymity
from geotext.text.stream import keys

WITHHELD = -1.0  # a score below every threshold


@dataclass(frozen=True, eq=False)
class KAnonymousGazetteer(Gazetteer):
    """Names and spellings that too few use are withheld, and so are reviewers' notes and thinly peopled footprints."""

    whole: Gazetteer = field(kw_only=True)
    anonymity: KAnonymity = field(kw_only=True)

    @classmethod
    def over(cls, whole: Gazetteer, anonymity: KAnonymity, common: set[str]) -> "KAnonymousGazetteer":
        """`common` holds the keys of the phrases that enough authors use."""
        names, claims = whole.names, whole.claims
        shown = anonymity.safe_groups(claims["name"].to_numpy(), claims["document"].to_numpy(), len(names))
        spellings = names["variants"].str.split("|").explode()
        spellings = spellings[[key in common for key in keys(spellings.tolist())]]
        variants = spellings.groupby(level=0).agg("|".join).reindex(names.index, fill_value="").astype("str")
        names = names.assign(score=np.where(shown, names["score"], WITHHELD), variants=variants, note="")
        names["claimants"] = names["claimants"].astype("Int64").where(names["claimants"] >= MIN_AUTHORS_SHOWN)
        return cls(whole.indexed, names, claims, whole.estimator, whole.corrections, whole=whole, anonymity=anonymity)

    def claims_among(self, documents: Bools) -> pd.DataFrame:
        """Without the names that too few of these documents use, and the claims that too few of them make."""
        claims = super().claims_among(documents)
        name, document, claim = (claims[column].to_numpy() for column in ("name", "document", "claim"))
        used = self.anonymity.safe_groups(name, document, len(self.names))
        claimed = self.anonymity.safe_groups(name[claim > 0], document[claim > 0], len(self.names))
        return claims.assign(claim=claim * claimed[name])[used[name]]

    def footprint(self, name: int) -> Footprint | None:
        if (drawing := self._drawing(name)) not in self._footprints:
            self._footprints[drawing] = self._crowded(name)
        return self._footprints[drawing]

    def _crowded(self, name: int) -> Footprint | None:
        found = self.whole.footprint(name)
        if found is None:
            return None
        documents, support = self.support_of(name)
        outer, core = (self.anonymity.safe_parts(shape, documents[support > 0]) for shape in (found.outer, found.core))
        authors = found.authors if outer.equals(found.outer) else min(found.authors, self.claimants_within(name, outer))
        if authors < MIN_AUTHORS_SHOWN:
            return None
        return replace(found, outer=outer, core=outer if core.is_empty else core, authors=authors)

    def stability(self, name: int) -> Stability | None:
        footprint, found = self.footprint(name), self.whole.stability(name)
        if footprint is None or found is None:
            return None
        return replace(found, band=found.band & footprint.outer.buffer(2 * footprint.bandwidth_m))
