"""The method of McKenzie, Liu, Hu and Lee (2018): a random forest over 24 spatial statistics of each n-gram."""

from functools import cache

import numpy as np
import pandas as pd

from geotext.arrays import Bools
from geotext.errors import UnsuitableCorpusError
from geotext.names.models.tree_ensemble import TreeEnsemble
from geotext.resources import DATA
from geotext.spatial.predictors import PREDICTORS, predictors
from geotext.spatial.space import Space
from geotext.text import ngrams
from geotext.text.indexed import IndexedCorpus

FOREST_FILE = DATA / "models" / "paper-forest.npz"
THRESHOLD = 0.35


def one_per_position(space: Space) -> Bools:
    """The paper keeps the first listing at each position, because advertisers repeat theirs."""
    return ~np.asarray(pd.DataFrame(space.xy).duplicated())


def describe(indexed: IndexedCorpus) -> tuple[pd.DataFrame, ngrams.NgramIndex]:
    """The paper's n-grams with their predictors, and their index. `indexed` has one document per position."""
    index = ngrams.paper_index(indexed.stream)
    if not len(index):
        raise UnsuitableCorpusError(
            f"The paper's method needs phrases that are used {ngrams.PAPER_MIN_USES} times, counting one text per "
            "position, and this corpus has none. The default method manages with less."
        )
    return index.terms.join(predictors(indexed.space, index.matrix, index.terms["key"])), index


def scaled(described: pd.DataFrame) -> pd.DataFrame:
    """The predictors from 0 to 1 within their city, as in section 4.3.

    L grows with the study area, so without this every phrase of a larger city would look like a name.
    """
    x = described[list(PREDICTORS)]
    return (x - x.min()) / (x.max() - x.min())


@cache
def shipped_forest() -> TreeEnsemble:
    return TreeEnsemble.load(FOREST_FILE)


def rank(described: pd.DataFrame, forest: TreeEnsemble | None = None) -> pd.DataFrame:
    """The described n-grams, best first, with the share of trees that vote for each as `score`."""
    score = np.round((forest or shipped_forest()).predict(scaled(described)), 4)
    return described.assign(score=score).sort_values("score", ascending=False, kind="stable")
