"""The paper's grid of 1 km cells: means by cell, their entropy and Moran's I, and surfaces through them."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd
from scipy import sparse, special
from scipy.spatial import KDTree

from geotext.arrays import Floats, Ints
from geotext.errors import UnsuitableCorpusError
from geotext.significance import FALSE_DISCOVERY_RATE, q_values
from geotext.spatial.anonymity import MIN_AUTHORS_SHOWN
from geotext.spatial.autocorrelation import moran
from geotext.spatial.density import Grid, kde, round_figure
from geotext.spatial.space import Space

_PAPER_CELL_M = 1000.0


@dataclass(frozen=True, eq=False)
class GridCells:
    """The square cells that hold enough authors to be shown.

    `xy` has their centres. By document, `cell` is the number of its cell, or -1 if that has too few authors.
    """

    cell_m: float
    xy: Floats
    cell: Ints
    author_ids: Ints

    @classmethod
    def of(cls, space: Space, author_ids: Ints) -> GridCells:
        """Return the cells of some documents. They are 1 km wide in a city, and may be wider beyond."""
        cell_m = _PAPER_CELL_M if space.planar else max(_PAPER_CELL_M, round_figure(space.scale_m / 20))
        squares, cell = np.unique(np.floor(space.xy / cell_m), axis=0, return_inverse=True)
        enough = pd.Series(author_ids).groupby(cell).nunique().to_numpy() >= MIN_AUTHORS_SHOWN
        if enough.sum() < 4:
            raise UnsuitableCorpusError(
                f"The paper's methods need four cells of {cell_m / 1000:g} km that each hold {MIN_AUTHORS_SHOWN} "
                f"authors. This corpus has {enough.sum()}."
            )
        cell_of_square = np.where(enough, np.cumsum(enough) - 1, -1)
        return cls(cell_m, (squares[enough] + 0.5) * cell_m, cell_of_square[cell], author_ids)

    def members(self, *, by_author: bool = False) -> sparse.csr_array:
        """Return a matrix of cells by documents. With `by_author`, an author's documents in a cell add up to one."""
        inside = np.flatnonzero(self.cell >= 0)
        weights = np.ones(len(inside))
        if by_author:
            cell_and_author = pd.factorize(self.cell[inside].astype(np.int64) << 32 | self.author_ids[inside])[0]
            weights = 1 / np.bincount(cell_and_author)[cell_and_author]
        return sparse.csr_array((weights, (self.cell[inside], inside)), shape=(len(self.xy), len(self.cell)))

    def means(self, values: Floats | sparse.csr_array, *, by_author: bool = False) -> Floats:
        """Return each cell's (row's) mean of each column of `values`, which has a row per document."""
        members = self.members(by_author=by_author)
        sums = members @ values
        if sparse.issparse(sums):
            sums = sums.toarray()
        return np.asarray(sums / members.sum(axis=1)[:, None])

    @cached_property
    def neighbours(self) -> sparse.csr_array:
        """The queen contiguity matrix: 1 for two cells that share a side or a corner."""
        first, second = KDTree(self.xy).query_pairs(1.5 * self.cell_m, output_type="ndarray").T
        ends = (np.append(first, second), np.append(second, first))
        return sparse.csr_array((np.ones(len(ends[0])), ends), shape=(len(self.xy),) * 2)

    def indicativeness(self, means: Floats) -> pd.DataFrame:
        """Return a row per column of `means`: `entropy`, `moran_i`, `p_value`, `q_value` and `geo_indicative`."""

        # Sparse cells have noisier means and lie side by side, so the test shuffles values of equal variance.
        authors = self.members(by_author=True).sum(axis=1)
        standardised = (means - np.average(means, axis=0, weights=authors)) * np.sqrt(authors)[:, None]
        table = moran(standardised, self.neighbours)
        table["moran_i"] = moran(means, self.neighbours, permutations=0)["moran_i"]
        table.insert(0, "entropy", special.entr(means / np.maximum(means.sum(axis=0), 1e-300)).sum(axis=0))
        table["q_value"] = q_values(table["p_value"].to_numpy(), len(table))
        return table.assign(geo_indicative=table["q_value"] <= FALSE_DISCOVERY_RATE)


def grid_over(space: Space, xy: Floats, cell_m: float) -> Grid:
    """Return a raster grid, up to four times finer than the cells, that covers those centred at `xy`."""
    return Grid.around(space, xy=xy, margin_m=2.5 * cell_m, cell_m=cell_m / 4, most=256)


def kde_surface(grid: Grid, xy: Floats, means: Floats, cell_m: float) -> Floats:
    """Return the cells' means smoothed with a bandwidth of three quarters of a cell, in the means' own units."""
    return kde(grid, xy, 0.75 * cell_m, means) * cell_m**2


def idw_surface(grid: Grid, xy: Floats, means: Floats, cell_m: float) -> Floats:
    """Return the 12 nearest means weighted by inverse squared distance, and 0 more than a cell from the data."""
    distance_m, nearest = KDTree(xy).query(grid.nodes, k=[*range(1, min(12, len(xy)) + 1)])
    weights = np.maximum(distance_m, 1.0) ** -2
    values = (weights * means[nearest]).sum(axis=1) / weights.sum(axis=1)
    return np.where(distance_m[:, 0] <= cell_m, values, 0).reshape(grid.rows, grid.columns)
