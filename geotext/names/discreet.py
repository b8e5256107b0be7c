"""A gazetteer for those who may see only what many authors agree on."""

from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np

from geotext.names.footprints import Footprint, Ground, Stability
from geotext.names.gazetteer import Gazetteer
from geotext.spatial.crowd import Crowd
from geotext.text.stream import keys

WITHHELD = -1.0  # a score below every threshold


@dataclass(frozen=True, eq=False)
class Discreet(Gazetteer):
    """Names and spellings that too few use are withheld, and so are reviewers' notes and thinly peopled footprints."""

    whole: Gazetteer = field(kw_only=True)
    crowd: Crowd = field(kw_only=True)

    @classmethod
    def over(cls, whole: Gazetteer, crowd: Crowd, common: set[str]) -> "Discreet":
        """`common` holds the keys of the phrases that enough authors use."""
        names, claims = whole.names, whole.claims
        shown = crowd.enough_in_groups(claims["name"].to_numpy(), claims["document"].to_numpy(), len(names))
        spellings = names["variants"].str.split("|").explode()
        spellings = spellings[[key in common for key in keys(spellings.tolist())]]
        variants = spellings.groupby(level=0).agg("|".join).reindex(names.index, fill_value="").astype("str")
        names = names.assign(score=np.where(shown, names["score"], WITHHELD), variants=variants, note="")
        return cls(whole.city, names, claims, whole=whole, crowd=crowd)

    @cached_property
    def ground(self) -> Ground:
        return self.whole.ground

    def footprint(self, name: int) -> Footprint | None:
        if name not in self._footprints:
            found = self.whole.footprint(name)
            if found:
                documents, claim = self.claims_of(name)
                outer = self.crowd.crowded(found.outer, documents[claim > 0])
                core = self.crowd.crowded(found.core, documents[claim > 0])
                found = None if outer.is_empty else replace(found, outer=outer, core=outer if core.is_empty else core)
            self._footprints[name] = found
        return self._footprints[name]

    def stability(self, name: int) -> Stability | None:
        footprint, found = self.footprint(name), self.whole.stability(name)
        if footprint is None or found is None:
            return None
        return replace(found, band=found.band & footprint.outer.buffer(2 * footprint.bandwidth_m))
