"""Finds the neighbourhood names of a corpus, for any analysis that needs them."""

from collections.abc import Mapping
from typing import Protocol, runtime_checkable

import geopandas as gpd
import pandas as pd

from geotext.corpus.inputs import CorpusLike
from geotext.names.comparison import name_lists as lists
from geotext.names.detection import ranker
from geotext.names.detection.kinds import OTHER_PLACES
from geotext.names.mapping.gazetteer import Gazetteer
from geotext.names.spelling.spellings import Vocabulary
from geotext.names.thresholds import MIN_MAP_SCORE
from geotext.text.indexed import IndexedCorpus


@runtime_checkable
class HasReviewedNames(Protocol):
    """Anything that knows its own names and the decisions on them, such as the result of `geotext.load`."""

    def reviewed_names(self) -> Gazetteer:
        """Return the names as the reviewers have left them."""


def find_gazetteer(data: CorpusLike) -> Gazetteer:
    """Return the neighbourhood names that the texts use, with their spellings, claims and footprints.

    The shipped model scores each phrase by how it is written and where it is used. It needs no list of names.

    Parameters
    ----------
    data
        A DataFrame, a GeoDataFrame in any CRS, a path or a corpus. A corpus from `geotext.load` gives its names as
        reviewed.

    Returns
    -------
    A `Gazetteer`. Its `names` has a row per candidate, best first, with `term`, `score`, `variants`, `kind`,
    `reasons`, `status`, `documents`, `authors` and `claimants` among its columns. Footprints are drawn on request.

    Examples
    --------
    >>> import geotext
    >>> names = find_gazetteer(geotext.load("example-saltmere")).names.set_index("term")
    >>> names.loc["North Bellcote", ["variants", "kind", "status"]].tolist()
    ['NoBe', 'neighbourhood', 'not reviewed']
    """
    if not isinstance(data, pd.DataFrame) and isinstance(data, HasReviewedNames):
        return data.reviewed_names()
    indexed = IndexedCorpus.of(data).by_place()
    ranking = ranker.rank(indexed)
    return Gazetteer.of(indexed, ranking, Vocabulary.of(indexed, ranking))


def place_name_keys(gazetteer: Gazetteer, name_lists: Mapping[str, gpd.GeoDataFrame]) -> list[str]:
    """Return the sorted keys of the listed names, the found neighbourhoods, and the candidates that are other places.

    Other places are landmarks, streets, stations and institutions. `name_lists` may be empty.
    """
    names = gazetteer.names
    places = names[(names["score"] >= MIN_MAP_SCORE) | names["kind"].isin(OTHER_PLACES)]
    listed = lists.combine(name_lists)["key"] if name_lists else []
    return sorted({*listed, *places["keys"].explode()})
