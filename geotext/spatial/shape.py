"""Measures whether a term's documents lie at a point, along a line or over an area."""

import numpy as np
import pandas as pd
from scipy import sparse

from geotext.arrays import Floats, Ints, kernel, rows_of, shards
from geotext.parallel import map_parts
from geotext.spatial.space import Space

MEASURES = (
    "near_pairs_m",
    "median_pair_m",
    "width_m",
    "elongation",
    "at_address",
    "at_block",
    "on_narrow_line",
    "on_wide_line",
)
_MIN_POINTS = 3
_MAX_POINTS = 48
_LINES_TRIED = 64
# The first of each pair suits exact positions, and the second those that a publisher has moved for privacy.
_ADDRESS_M, _BLOCK_M = 60.0, 250.0
_NARROW_M, _WIDE_M = 25.0, 120.0


def shape_measures(space: Space, members: sparse.csr_array, author_ids: Ints) -> pd.DataFrame:
    """Return a row of `MEASURES` for each row of `members`, from one document of each of up to 48 authors.

    They are the first decile and the median of the distances between pairs; the standard deviation across the main
    axis, and its ratio to that along it; and the largest share of the other points that lie within 60 m and 250 m of
    one of them, and within 25 m and 120 m of a line through two. All are NaN for fewer than three authors.

    >>> street = Space(np.column_stack([np.arange(9) * 300.0, np.zeros(9)]))
    >>> shape_measures(street, sparse.csr_array(np.ones((1, 9))), np.arange(9)).loc[0, "on_narrow_line"].item()
    1.0
    """
    parts = map_parts(
        lambda rows: _measure(*rows_of(members, rows), space.xy, author_ids),
        shards(np.diff(members.indptr) + 500, 1_000_000),
    )
    return pd.DataFrame(np.concatenate(parts), columns=list(MEASURES))


@kernel
def _measure(indptr: Ints, documents: Ints, xy: Floats, author_ids: Ints) -> Floats:
    measures = np.full((len(indptr) - 1, len(MEASURES)), np.nan)
    last_term = np.full(len(author_ids), -1, np.int32)
    chosen = np.empty(len(author_ids), np.int32)
    for term in range(len(measures)):
        authors = 0
        for document in documents[indptr[term] : indptr[term + 1]]:
            if last_term[author_ids[document]] != term:
                last_term[author_ids[document]] = term
                chosen[authors] = document
                authors += 1
        if authors < _MIN_POINTS:
            continue
        n = min(authors, _MAX_POINTS)
        x, y = np.empty(n), np.empty(n)
        for i in range(n):
            document = chosen[i * authors // n]
            x[i], y[i] = xy[document, 0], xy[document, 1]
        row = measures[term]
        row[0], row[1], row[4], row[5] = _pair_measures(x, y)
        row[2], row[3] = _width_and_elongation(x, y)
        row[6], row[7] = _shares_on_a_line(x, y)
    return measures


@kernel
def _pair_measures(x: Floats, y: Floats) -> tuple[float, float, float, float]:
    n = len(x)
    # Distances are counted in rings an eighth of an octave wide, which spares sorting them.
    rings = np.zeros(200, np.int64)
    at_address = at_block = 0
    for i in range(n):
        address = block = -1  # a point is at no distance from itself
        for j in range(n):
            squared = (x[i] - x[j]) ** 2 + (y[i] - y[j]) ** 2
            address += squared <= _ADDRESS_M**2
            block += squared <= _BLOCK_M**2
            if j < i:
                rings[min(int(4 * np.log2(squared + 1)), len(rings) - 1)] += 1
        at_address, at_block = max(at_address, address), max(at_block, block)
    pairs = n * (n - 1) // 2
    decile = median = within = 0
    for count in rings:
        within += int(count)
        decile += 10 * within < pairs
        median += 2 * within < pairs
    return 2 ** (decile / 8), 2 ** (median / 8), at_address / (n - 1), at_block / (n - 1)


@kernel
def _width_and_elongation(x: Floats, y: Floats) -> tuple[float, float]:
    n = len(x)
    mean_x, mean_y = x.sum() / n, y.sum() / n
    xx = yy = xy = 0.0
    for i in range(n):
        xx += (x[i] - mean_x) ** 2 / n
        yy += (y[i] - mean_y) ** 2 / n
        xy += (x[i] - mean_x) * (y[i] - mean_y) / n
    spread = np.sqrt(((xx - yy) / 2) ** 2 + xy**2)
    across = max((xx + yy) / 2 - spread, 0)
    return np.sqrt(across), np.sqrt(across / ((xx + yy) / 2 + spread + 1))


@kernel
def _shares_on_a_line(x: Floats, y: Floats) -> tuple[float, float]:
    n = len(x)
    most_narrow = most_wide = 2
    for line in range(min(_LINES_TRIED, n * (n - 1) // 2)):
        a, b = line % n, (line + 1 + line // n) % n
        dx, dy = x[b] - x[a], y[b] - y[a]
        length = np.sqrt(dx**2 + dy**2)
        narrow = wide = 0
        for i in range(n):
            offset_m = abs((x[i] - x[a]) * dy - (y[i] - y[a]) * dx) / length  # NaN, and so no line, at one point
            narrow += offset_m <= _NARROW_M
            wide += offset_m <= _WIDE_M
        most_narrow, most_wide = max(most_narrow, narrow), max(most_wide, wide)
    return (most_narrow - 2) / (n - 2), (most_wide - 2) / (n - 2)
