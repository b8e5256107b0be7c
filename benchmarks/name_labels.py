"""What is known of a corpus's phrases, from the published lists and the model-labelled kinds, as training targets."""

from dataclasses import dataclass
from pathlib import Path

import geopandas as gpd
import numpy as np
import pandas as pd

from benchmarks import real_data
from geotext.names.comparison import name_lists
from geotext.names.spelling import lexicon
from geotext.text.indexed import IndexedCorpus
from geotext.text.matching import PhraseMatcher
from geotext.text.stream import keys

_KINDS_FOLDER = Path(__file__).parent / "kinds"
_LISTED_REACH_M = 1_500


@dataclass(frozen=True, eq=False)
class KnownNames:
    """A corpus's `listed` names, as from `name_lists.combine`, and more by canonical form.

    The `doubtful` are neither right nor wrong. `kinds` are model-labelled.
    """

    listed: pd.DataFrame
    doubtful: frozenset[str]
    kinds: dict[str, str]

    @classmethod
    def of(cls, name: str, indexed: IndexedCorpus) -> KnownNames:
        listed = name_lists.combine(indexed.corpus.references)
        doubtful = _forms(real_data.doubtful_keys(name))
        doubtful += listed.loc[_is_used_elsewhere(listed, indexed), "form"].tolist()
        kinds: dict[str, str] = {}
        if (file := _KINDS_FOLDER / f"{name}.txt").exists():
            for line in file.read_text(encoding="utf-8").splitlines():
                kind, _, phrases = line.partition(": ")
                kinds |= dict.fromkeys(_forms(phrases.split("|")), kind)
        return cls(listed, frozenset(doubtful), kinds)

    def describe(self, terms: pd.DataFrame) -> pd.DataFrame:
        """Return for each term whether it is `listed` or `doubtful`, and its `kind`, which may be missing."""
        forms = terms["key"].map(lexicon.canonical)
        as_written = pd.Series(_forms(terms["term"].tolist()), terms.index)
        listed = forms.isin(self.listed["form"])
        misspelt = ~listed & (name_lists.match(terms, self.listed, containing=False) >= 0)
        kind = forms.map(self.kinds).fillna(as_written.map(self.kinds))
        return pd.DataFrame({"listed": listed, "doubtful": forms.isin(self.doubtful) | misspelt, "kind": kind})


def _forms(phrases: list[str]) -> list[str]:
    return [lexicon.canonical(key) for key in keys(phrases)]


def _is_used_elsewhere(listed: gpd.GeoDataFrame, indexed: IndexedCorpus) -> np.ndarray:
    """Return a mask of the listed names, such as Garden, that are used hardly more near their place than anywhere."""
    phrase, start = PhraseMatcher(listed["key"].tolist()).uses(indexed.stream)
    document = indexed.stream.document[start]
    points = gpd.GeoSeries.from_xy(*indexed.space.xy.T)
    elsewhere = np.zeros(len(listed), bool)
    for row in np.unique(phrase):
        if (shape := listed.geometry.iloc[row]) is not None:
            near = np.zeros(len(indexed), bool)
            near[points.sindex.query(indexed.space.project_shape(shape), "dwithin", distance=_LISTED_REACH_M)] = True
            elsewhere[row] = near[document[phrase == row]].mean() < min(2 * near.mean(), 0.9)
    return elsewhere
