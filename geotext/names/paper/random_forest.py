"""The method of McKenzie, Liu, Hu and Lee (2018): a random forest over 24 spatial statistics of each n-gram."""

from functools import cache

import numpy as np
import pandas as pd
import shapely

from geotext.arrays import Bools
from geotext.corpus.inputs import CorpusLike
from geotext.errors import UnsuitableCorpusError
from geotext.names.models.tree_ensemble import TreeEnsemble
from geotext.progress import report
from geotext.resources import DATA
from geotext.spatial.predictors import PREDICTORS, predictors
from geotext.spatial.space import Space
from geotext.text import ngrams
from geotext.text.indexed import IndexedCorpus

FOREST_FILE = DATA / "models" / "paper-forest.npz"
THRESHOLD = 0.35  # the paper's: the share of the trees that must vote for a name


def paper_ngrams(data: CorpusLike) -> pd.DataFrame:
    """Return the n-grams that McKenzie et al. (2018) would judge, with their 24 spatial predictors and convex hulls.

    As in the paper, only the first document at each position is read, and an n-gram has up to three words and is
    used at least 50 times.

    Parameters
    ----------
    data
        A DataFrame, a GeoDataFrame, a path or a corpus.

    Returns
    -------
    A row per n-gram: `key`, `term`, `documents`, `uses`, `words`, a column for each of `PREDICTORS`, and the convex
    `hull` of its documents, as WKB in degrees. A hull's corners are exact positions.

    Examples
    --------
    >>> import geotext
    >>> table = paper_ngrams(geotext.load("example-saltmere")).set_index("term")
    >>> shapely.from_wkb(table.at["Fenwick", "hull"]).geom_type
    'Polygon'
    """
    indexed = IndexedCorpus.of(data)
    thinned = IndexedCorpus.of(indexed.corpus.take(_one_per_position(indexed.space)))
    report("Measuring where each phrase is used")
    described, index = _describe(thinned)
    degrees = thinned.space.to_lonlat(thinned.space.xy)
    hulls = []
    for documents in np.split(index.matrix.indices, index.matrix.indptr[1:-1]):
        # A line is much quicker to build than a MultiPoint, but needs two points, so a lone one is repeated.
        points = np.resize(degrees[documents], (max(len(documents), 2), 2))
        hulls.append(shapely.LineString(points).convex_hull)
    return described.assign(hull=shapely.to_wkb(hulls))


def rank(described: pd.DataFrame, forest: TreeEnsemble | None = None) -> pd.DataFrame:
    """Return the n-grams, likeliest name first, as the random forest of McKenzie et al. (2018) scores them.

    Parameters
    ----------
    described
        One city's n-grams, from `paper_ngrams`.
    forest
        By default the shipped forest, which was trained on eight cities.

    Returns
    -------
    The same rows with a `score`: the share of the trees that vote for a name. The paper takes those from 0.35 up.

    Examples
    --------
    >>> import geotext
    >>> score = rank(paper_ngrams(geotext.load("example-saltmere"))).set_index("term")["score"]
    >>> bool(score["Fenwick"] > score.median())
    True
    """
    if forest is None:
        forest = shipped_forest()
    score = np.round(forest.predict(scale_predictors(described)), 4)
    return described.assign(score=score).sort_values("score", ascending=False, kind="stable")


def _one_per_position(space: Space) -> Bools:
    """Return a mask of the first document at each position. The paper keeps only those, as advertisers repeat ads."""
    return ~np.asarray(pd.DataFrame(space.xy).duplicated())


def _describe(indexed: IndexedCorpus) -> tuple[pd.DataFrame, ngrams.NgramIndex]:
    """Return the paper's n-grams with their predictors, and their index. `indexed` has one document per position."""
    index = ngrams.paper_index(indexed.stream)
    if not len(index):
        raise UnsuitableCorpusError(
            f"The paper's method needs phrases that are used {ngrams.PAPER_MIN_USES} times, counting one text per "
            "position, and this corpus has none. The default method manages with less."
        )
    return index.terms.join(predictors(indexed.space, index.matrix, index.terms["key"])), index


def scale_predictors(described: pd.DataFrame) -> pd.DataFrame:
    """Return the predictors, min-max scaled from 0 to 1 within their city, as in section 4.3.

    Ripley's L grows with the study area, so without this every phrase of a larger city would look like a name.
    """
    x = described[list(PREDICTORS)]
    return (x - x.min()) / (x.max() - x.min())


@cache
def shipped_forest() -> TreeEnsemble:
    """Return the fitted forest that comes with geotext."""
    return TreeEnsemble.load(FOREST_FILE)
