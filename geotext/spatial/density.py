"""Kernel density estimation, and the regular grid that surfaces share."""

from dataclasses import dataclass

import numpy as np
import shapely

from geotext import earth
from geotext.arrays import Bools, Floats, Ints, kernel
from geotext.spatial.space import Space

_TRUNCATE = 4.5  # bandwidths; beyond, a Gaussian is under 1e-4 of its peak


@dataclass(frozen=True)
class Grid:
    """Nodes `cell_m` apart on a space's plane. A surface is an array of (rows, columns), south to north."""

    west: float
    south: float
    cell_m: float
    columns: int
    rows: int
    planar: bool = True

    @classmethod
    def around(cls, space: Space, *, margin_m: float, cell_m: float, most: int = 512, xy: Floats | None = None) -> Grid:
        """Return a grid over the documents (or `xy`) and a margin. Cells grow past `cell_m` to keep `most` a side."""
        xy = space.xy if xy is None else xy
        low, high = np.array([[axis.min() - margin_m, axis.max() + margin_m] for axis in xy.T]).T
        cell_m = max(cell_m, float((high - low).max()) / (most - 1))
        columns, rows = np.ceil((high - low) / cell_m).astype(int) + 1
        return cls(float(low[0]), float(low[1]), cell_m, int(columns), int(rows), space.planar)

    @property
    def x(self) -> Floats:
        """The x of each column of nodes."""
        return self.west + self.cell_m * np.arange(self.columns, dtype=float)

    @property
    def y(self) -> Floats:
        """The y of each row of nodes."""
        return self.south + self.cell_m * np.arange(self.rows, dtype=float)

    @property
    def nodes(self) -> Floats:
        """Every node's x and y, in the order of a flattened surface."""
        return np.column_stack([axis.ravel() for axis in np.meshgrid(self.x, self.y)])

    @property
    def width_m(self) -> Floats:
        """The true width of each row's cells, which narrow towards the poles."""
        if self.planar:
            return self.cell_m * np.ones(self.rows)
        return np.asarray(self.cell_m * np.maximum(np.cos(self.y / earth.RADIUS_M), 0.05))

    def nodes_in(self, shape: shapely.Geometry) -> Bools:
        """Return a mask, by row and column, of the nodes inside a shape."""
        inside, (west, south, east, north) = np.zeros((self.rows, self.columns), bool), shape.bounds
        rows, columns = slice(*np.searchsorted(self.y, [south, north])), slice(*np.searchsorted(self.x, [west, east]))
        inside[rows, columns] = shapely.contains_xy(shape, self.x[None, columns], self.y[rows, None])
        return inside

    def place(self, xy: Floats) -> Floats:
        """Return the points in grid coordinates: a row of their fractional columns, and a row of their rows."""
        return np.array([(xy[:, 0] - self.west) / self.cell_m, (xy[:, 1] - self.south) / self.cell_m])

    def nearest(self, xy: Floats) -> tuple[Ints, Ints]:
        """Return the row and column of each point's nearest node, for indexing a surface."""
        column, row = np.rint(self.place(xy))
        return row.clip(0, self.rows - 1).astype(np.int64), column.clip(0, self.columns - 1).astype(np.int64)


def kde(grid: Grid, xy: Floats, bandwidth_m: float, weights: Floats | None = None) -> Floats:
    """Return the weight per square metre at each node, under a Gaussian of standard deviation `bandwidth_m`.

    >>> grid = Grid(west=-500, south=-500, cell_m=10, columns=101, rows=101)
    >>> density = kde(grid, np.zeros((3, 2)), bandwidth_m=50)
    >>> round(float(density.sum()) * grid.cell_m**2, 6)
    3.0
    """
    weights = np.ones(len(xy)) if weights is None else weights.astype(np.float64, copy=False)
    return _binned_kde(grid.place(xy), weights, grid.rows, grid.columns, grid.cell_m, grid.width_m, float(bandwidth_m))


def default_bandwidth_m(space: Space) -> float:
    """Return a round bandwidth that shrinks as the corpus grows: about 300 m for 5,000 listings in a city."""
    return round_figure(0.45 * space.scale_m * len(space) ** (-1 / 6) * (1 if space.planar else 0.5))


def round_figure(metres: float) -> float:
    """Return the nearest of 1, 1.5, 2, 2.5, 3, 4, 5 and 7.5 times a power of ten."""
    power = 10 ** np.floor(np.log10(metres))
    choices = np.array([1, 1.5, 2, 2.5, 3, 4, 5, 7.5, 10]) * power
    return float(choices[np.argmin(np.abs(np.log(choices / metres)))])


@kernel
def _gaussian_kernel(spacing_m: float, bandwidth_m: float, most: int) -> Floats:
    """Return a Gaussian at the nodes, scaled so that smoothing conserves mass however coarse the grid is."""
    reach = min(int(_TRUNCATE * bandwidth_m / spacing_m) + 1, most)
    gaussian = np.empty(2 * reach + 1)
    for i in range(len(gaussian)):
        gaussian[i] = np.exp(-0.5 * ((i - reach) * spacing_m / bandwidth_m) ** 2)
    total = gaussian.sum() * spacing_m if reach < most else bandwidth_m * np.sqrt(2 * np.pi)
    for i in range(len(gaussian)):
        gaussian[i] /= total
    return gaussian


@kernel
def _binned_kde(
    places: Floats, weights: Floats, rows: int, columns: int, cell_m: float, width_m: Floats, bandwidth_m: float
) -> Floats:
    """Return the density: each point is shared among its four nodes, then blurred along rows and across them.

    Empty cells are skipped, which makes a rare term quick.
    """
    binned = np.zeros((rows + 1, columns + 1))
    for i in range(len(weights)):
        x, y = places[0, i], places[1, i]
        if 0 <= x < columns and 0 <= y < rows:
            column, row = int(x), int(y)
            x, y = x - column, y - row
            binned[row, column] += weights[i] * (1 - x) * (1 - y)
            binned[row, column + 1] += weights[i] * x * (1 - y)
            binned[row + 1, column] += weights[i] * (1 - x) * y
            binned[row + 1, column + 1] += weights[i] * x * y
    surface = np.zeros((rows, columns))
    across = along = _gaussian_kernel(cell_m, bandwidth_m, rows)
    along_width_m = 0.0
    line = np.empty(columns)
    for row in range(rows):
        if width_m[row] != along_width_m:
            along = _gaussian_kernel(width_m[row], bandwidth_m, columns)
            along_width_m = width_m[row]
        line[:] = 0
        first, last = columns, 0
        reach = len(along) // 2
        for column in range(columns):
            if binned[row, column]:
                start, last = max(column - reach, 0), min(column + reach + 1, columns)
                first = min(first, start)
                _add_scaled(line[start:last], along[start - column + reach :], binned[row, column])
        if first < last:
            reach = len(across) // 2
            for other in range(max(row - reach, 0), min(row + reach + 1, rows)):
                _add_scaled(surface[other, first:last], line[first:], across[other - row + reach])
    return surface


@kernel
def _add_scaled(target: Floats, source: Floats, weight: float) -> None:
    for i in range(len(target)):
        target[i] += weight * source[i]
