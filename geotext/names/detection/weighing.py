"""Weighs the parts of a corpus against one another, by how often their authors say where they are."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from geotext.arrays import Floats, Ints
from geotext.names.detection.claims import strength
from geotext.names.detection.parts import Part
from geotext.spatial.population import author_weights

_FULL_WEIGHT_RATIO = 0.5  # a source that says where it is this often, against the leading one, counts in full
_MIN_WEIGHT = 1e-4


@dataclass(frozen=True, eq=False)
class PartClaims:
    """A `part` that was read alone, with its documents' `author_ids` and its `mentions` by its own row numbers.

    `name_score` is each phrase's chance of being a name.
    """

    part: Part
    author_ids: Ints
    mentions: pd.DataFrame
    name_score: Floats

    @property
    def claiming_share(self) -> float:
        """The share of its authors who claim a name, each by the chance that it is one."""
        claiming = np.zeros(len(self.author_ids))
        claims = strength(self.mentions["probability"].to_numpy()) * self.name_score[self.mentions["phrase"]]
        np.maximum.at(claiming, self.mentions["document"].to_numpy(), claims)
        return float(np.average(claiming, weights=author_weights(self.author_ids)))

    def mentions_in_whole(self) -> pd.DataFrame:
        """Return its mentions with each `document` numbered as in the whole corpus."""
        return self.mentions.assign(document=self.part.documents.astype(np.int32)[self.mentions["document"]])


@dataclass(frozen=True, eq=False)
class Weighing:
    """How much each part of a corpus counts.

    Attributes
    ----------
    parts
        A row per part: its `settlement`, its `claiming_share`, and the `weight` that this earns it against the
        settlement's other parts, up to 1.
    documents
        A row per document: its `part`, or -1 if it is in none, and its `author` as that part counts them.
    """

    parts: pd.DataFrame
    documents: pd.DataFrame

    @classmethod
    def of(cls, each: Sequence[PartClaims], n_documents: int) -> Weighing:
        """Weigh some parts. A settlement's leading part is the one that is both large and often says where it is."""
        share = pd.Series([own.claiming_share for own in each])
        settlement = pd.Series([own.part.settlement for own in each])
        authors = pd.Series([own.author_ids.max() + 1 for own in each])
        leader = (share**2 * authors).groupby(settlement).transform("idxmax")
        ratio = (share + 1e-9) / (_FULL_WEIGHT_RATIO * share[leader].to_numpy() + 1e-9)
        weight = (ratio**2).clip(_MIN_WEIGHT, 1)
        part, author = np.full((2, n_documents), -1, np.int32)
        for number, own in enumerate(each):
            part[own.part.documents] = number
            author[own.part.documents] = author.max() + 1 + own.author_ids
        return cls(
            pd.DataFrame({"settlement": settlement, "claiming_share": share, "weight": weight}),
            pd.DataFrame({"part": part, "author": author}),
        )
