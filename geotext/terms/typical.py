"""The terms that are typical of one spot."""

import numpy as np
import pandas as pd
from scipy import sparse, special

from geotext.spatial.population import author_weights
from geotext.text import phrase_filters
from geotext.text.indexed import IndexedCorpus
from geotext.text.matching import PhraseMatcher

_SPOT_AUTHORS = 40
_MAX_TEXTS = 10_000


def spot_radius_m(indexed: IndexedCorpus, latitude: float, longitude: float, least_m: float) -> float:
    """Return how far around a point to look: `least_m`, widened until it holds forty authors."""
    distance_m = _distances_m(indexed, latitude, longitude)
    nearest = np.argpartition(distance_m, min(_MAX_TEXTS, len(distance_m) - 1))[:_MAX_TEXTS]
    nearest = nearest[np.argsort(distance_m[nearest])]
    last = min(int(np.searchsorted(np.cumsum(indexed.weights[nearest]), _SPOT_AUTHORS)), len(nearest) - 1)
    return float(max(least_m, distance_m[nearest[last]]))


def typical_terms(
    indexed: IndexedCorpus,
    phrases: pd.DataFrame,
    latitude: float,
    longitude: float,
    *,
    radius_m: float,
    min_authors: float = 2.5,
    most: int = 12,
    matcher: PhraseMatcher | None = None,
) -> pd.DataFrame:
    """Return the terms that are most over-represented around a point.

    Parameters
    ----------
    indexed
        The corpus.
    phrases
        The terms to choose among, from `statistics.whole_phrases`.
    latitude, longitude, radius_m
        The spot. `spot_radius_m` suggests a radius.
    min_authors
        How many authors there must use a term. One who uses it in half of their texts counts as a half.
    most
        How many terms to return.
    matcher
        A matcher for the phrases' keys, which saves time when many spots are asked about.

    Returns
    -------
    DataFrame
        `term`, its `share` of the authors there, its `corpus_share`, and the `surprise` that it is sorted by, which
        is the Kullback-Leibler divergence of the one share from the other.

    Examples
    --------
    >>> import geotext
    >>> from geotext.terms.search import find_term
    >>> from geotext.terms.statistics import count_terms, whole_phrases
    >>> indexed = IndexedCorpus.of(geotext.load("example-saltmere"))
    >>> there = indexed.corpus.documents.iloc[find_term(indexed, "in Dunmarrow").documents]
    >>> phrases = whole_phrases(indexed, count_terms(indexed))
    >>> typical_terms(indexed, phrases, *there[["latitude", "longitude"]].median(), radius_m=400)["term"].iloc[0]
    'Dunmarrow'
    """
    around = np.flatnonzero(_distances_m(indexed, latitude, longitude) <= radius_m)
    around = around[:: len(around) // _MAX_TEXTS + 1]
    weights = author_weights(indexed.author_ids[around])
    texts = indexed.stream.take(around).compact()
    term, token = (matcher or PhraseMatcher(phrases["key"].tolist())).uses(texts)
    members = sparse.csr_array((np.ones(len(term), bool), (term, texts.document[token])), (len(phrases), len(around)))
    authors = members @ weights
    share, overall = np.minimum(authors / max(weights.sum(), 1e-9), 1), phrases["author_share"].to_numpy()
    surprise = special.rel_entr(share, overall) + special.rel_entr(1 - share, np.maximum(1 - overall, 1e-9))
    table = phrases[["key", "term"]].assign(share=share, corpus_share=overall, surprise=surprise)
    table = table[(share > overall) & (authors >= min_authors)]
    return phrase_filters.drop_overlapping(table.sort_values("surprise", ascending=False), most)


def _distances_m(indexed: IndexedCorpus, latitude: float, longitude: float) -> np.ndarray:
    space = indexed.space
    return space.distance_m(space.xy, space.project(np.array([latitude]), np.array([longitude])))
