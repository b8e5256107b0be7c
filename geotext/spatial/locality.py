"""Measures how local a term is, against the corpus's own density and counting each author once."""

from functools import partial

import numpy as np
import pandas as pd
from scipy import sparse

from geotext.arrays import Floats, Ints, kernel, rows_of, shards
from geotext.parallel import distribute
from geotext.spatial.pattern_kernels import chord_to_arc
from geotext.spatial.population import Population
from geotext.spatial.space import Space

SHARD_USES = 500_000
_CENTRES_TRIED = 24
_RINGS = 48


def locality(population: Population, members: sparse.csr_array) -> pd.DataFrame:
    """Return the circle in which each term is most over-represented. `members` marks a term's documents in each row.

    The circle has `radius_m` around the document `centre`. It holds `share` of the term's `authors` and
    `corpus_share` of everyone. `locality` is the difference, less what chance gives so few authors: from 0 to 1.
    """
    space, author_ids = population.space, population.author_ids
    background = np.ascontiguousarray(population.background.T)
    smallest_m = space.scale_m / (32 if space.planar else 256)

    def arguments(rows: slice) -> tuple[Space, Ints, Ints, Ints]:
        indptr, documents = rows_of(members, rows)
        return space.of_documents(documents), indptr, documents, author_ids[documents]

    runs = shards(np.diff(members.indptr) + 200, SHARD_USES)
    parts = distribute(partial(_shard, background, smallest_m), runs, arguments)
    table = pd.DataFrame(np.concatenate(parts), columns=["authors", "centre", "radius_m", "share", "corpus_share"])
    table["locality"] = (table["share"] - table["corpus_share"] - 1.25 / np.sqrt(table["authors"])).clip(lower=0)
    return table.astype({"authors": int, "centre": int})


def _shard(
    background: Floats, smallest_m: float, uses: Space, indptr: Ints, documents: Ints, author_ids: Ints
) -> Floats:
    """Call the kernel from Python, since a kernel that is sent to a worker would be compiled again there."""
    return _best_circles(indptr, documents, uses.points, author_ids, background, smallest_m, uses.radius_m)


@kernel
def _shares_within_radii(
    axes: Floats, weights: Floats, x: float, y: float, z: float, smallest_m: float, rings: Floats
) -> None:
    """Fill `rings` with the share of the weight within each of the radii smallest_m * 2 ** (k / 4) of a point."""
    squared = np.empty(len(weights))
    for i in range(len(weights)):
        squared[i] = (
            max(((axes[0, i] - x) ** 2 + (axes[1, i] - y) ** 2 + (axes[2, i] - z) ** 2) / smallest_m**2, 0.5) ** 2
        )
    rings[:] = 0
    # A float's exponent is its logarithm, at no cost.
    bits = squared.view(np.int64)
    for i in range(len(bits)):
        rings[min(max((bits[i] >> 52) - 1022, 0), len(rings) - 1)] += weights[i]
    for k in range(1, len(rings)):
        rings[k] += rings[k - 1]
    total = rings[-1]
    for k in range(len(rings)):
        rings[k] /= total


@kernel
def _best_circles(
    indptr: Ints,
    documents: Ints,
    points: Floats,
    author_ids: Ints,
    background: Floats,
    smallest_m: float,
    radius_m: float,
) -> Floats:
    """Return a row per term: its authors, and its best circle's centre, radius, share and corpus share.

    `documents`, `points` and `author_ids` each have an entry for every use.
    """
    circles = np.zeros((len(indptr) - 1, 5))
    documents_by_author = np.zeros(author_ids.max() + 1 if len(author_ids) else 0, np.int32)
    term_shares, corpus_shares = np.empty(_RINGS), np.empty(_RINGS)
    equal_weights = np.ones(background.shape[1])
    for term in range(len(circles)):
        first, n = indptr[term], indptr[term + 1] - indptr[term]
        if n == 0:
            continue
        authors = author_ids[first : first + n]
        axes, weights = np.empty((3, n)), np.empty(n)
        for author in authors:
            documents_by_author[author] += 1
        for i, author in enumerate(authors):
            axes[0, i], axes[1, i], axes[2, i] = points[first + i, 0], points[first + i, 1], points[first + i, 2]
            weights[i] = 1 / documents_by_author[author]
        for author in authors:
            documents_by_author[author] = 0
        # The centre is the document, of a few tried, with the most of the term close around it.
        centre, best = 0, -1.0
        for i in range(0, n, (n - 1) // _CENTRES_TRIED + 1):
            _shares_within_radii(axes, weights, axes[0, i], axes[1, i], axes[2, i], smallest_m, term_shares)
            closeness = 0.0
            for k in range(_RINGS):
                closeness += term_shares[k] ** 2
            if closeness > best:
                centre, best = i, closeness
        x, y, z = axes[0, centre], axes[1, centre], axes[2, centre]
        _shares_within_radii(axes, weights, x, y, z, smallest_m, term_shares)
        _shares_within_radii(background, equal_weights, x, y, z, smallest_m, corpus_shares)
        ring = 0
        for k in range(_RINGS):
            if term_shares[k] - corpus_shares[k] > term_shares[ring] - corpus_shares[ring]:
                ring = k
        circles[term, 0] = round(weights.sum())
        circles[term, 1] = documents[first + centre]
        circles[term, 2] = chord_to_arc(smallest_m * 2 ** (ring / 4), radius_m)
        circles[term, 3] = term_shares[ring]
        circles[term, 4] = corpus_shares[ring]
    return circles
