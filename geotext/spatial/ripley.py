"""Ripley's L for one term, with an envelope from random authors of the same corpus."""

import zlib

import numpy as np
import pandas as pd
from scipy import sparse

from geotext.arrays import Ints
from geotext.spatial.density import round_figure
from geotext.spatial.population import Population
from geotext.spatial.predictors import PAPER, RipleySettings, measure
from geotext.spatial.space import Space

SUBSETS = 39  # the lowest and highest of 39 bound 95% of outcomes at each radius
_MAX_POINTS = 400


def default_bin_m(space: Space) -> float:
    """Return the paper's 500 m for anything the size of a city, and otherwise a bin in proportion to the corpus."""
    return PAPER.bin_m if 1_200 <= space.scale_m <= 15_000 else round_figure(space.scale_m / 6)


def curve(population: Population, documents: Ints, key: str, settings: RipleySettings) -> pd.DataFrame:
    """Return L by `radius_m`: of all the term's documents (`l_m`), and of one document per author (`authors_l_m`).

    `low_m` and `high_m` bound L for random sets of as many of the corpus's authors, so `authors_l_m` above them
    means more clustered than the corpus itself. For speed the comparison draws at most 400 authors.
    """
    random = np.random.default_rng(zlib.crc32(key.encode()))
    space, everyone = population.space, population.one_document_each
    # The first authors to come up in a shuffle would be the prolific ones.
    term_sample = random.permutation(population.one_per_author(documents, random))[:_MAX_POINTS]
    rows = [documents, term_sample, *(random.choice(everyone, len(term_sample), replace=False) for _ in range(SUBSETS))]
    indptr = np.cumsum([0, *map(len, rows)])
    members = sparse.csr_array(
        (np.ones(indptr[-1], np.int8), np.concatenate(rows), indptr), shape=(len(rows), len(space))
    )
    curves = measure(space, members, [key] * len(rows), settings, pairs_only=True)[1]
    low, high = np.fmin.reduce(curves[2:]), np.fmax.reduce(curves[2:])
    return pd.DataFrame(
        {"radius_m": settings.radii_m, "l_m": curves[0], "authors_l_m": curves[1], "low_m": low, "high_m": high}
    )
