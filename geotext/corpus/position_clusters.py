"""Tells from positions alone whether a corpus is of one settlement or of several."""

from collections.abc import Iterator

import numpy as np
import pandas as pd
from scipy import sparse
from scipy.sparse.csgraph import connected_components
from scipy.spatial import KDTree

from geotext import earth, paging
from geotext.arrays import Floats, Ints, renumber_by_size

MIN_POSITIONS = 50  # fewer are too few to find names in
MAX_SETTLEMENTS = 60
_GAP_M = 15_000  # the least stretch of empty country between two settlements
_CELL_M = 2_000
_STEPS_PER_DEGREE = 10_000_000
_MIN_NEAR = 5  # positions within `_GAP_M`; fewer are strays, which link nothing
_MIN_SEPARATION = 3  # the distance between two centres, over the sum of the two median radii
_VILLAGE_SHARE = 0.1
_MAX_RADIUS_M = 200_000
_MIN_SETTLED_SHARE = 0.8


class _Cluster:
    """Some cells, with the distances from their middle within which half, most and all of their positions lie."""

    def __init__(self, centres: Floats, counts: Ints) -> None:
        self.centres, self.size = centres, counts.sum()
        self.middle = np.average(centres, axis=0, weights=counts)
        distance_m = np.maximum(np.linalg.norm(centres - self.middle, axis=1), _CELL_M / 2)
        radii_m = np.quantile(distance_m, [0.5, 0.95, 1], weights=counts, method="inverted_cdf")
        self.median_m, self.reach_m, self.furthest_m = radii_m.tolist()

    def distance_m(self, other: _Cluster) -> float:
        return float(np.linalg.norm(self.middle - other.middle))

    def is_outskirts_of(self, larger: _Cluster) -> bool:
        """Return whether it is close for the two's size, or is a village that the larger one's sprawl could span."""
        if self.distance_m(larger) < _MIN_SEPARATION * (self.median_m + larger.median_m):
            return True
        is_village = self.size < _VILLAGE_SHARE * larger.size
        return bool(is_village and np.linalg.norm(larger.centres - self.middle, axis=1).min() < larger.reach_m)


def label_settlements(latitude: Floats, longitude: Floats) -> Ints:
    """Return for each position the number of its settlement, from 0 for the one with the most rows.

    A settlement has 50 or more distinct positions, and 15 km of nearly empty country around it. One that is near
    another for their size is that one's outskirts. Every other position goes to the settlement that it is nearest to.
    Positions that are strewn over a country or the world are all numbered 0, as those of one city are.

    Parameters
    ----------
    latitude, longitude
        In degrees, with none missing.

    Examples
    --------
    >>> street = np.linspace(0, 0.05, 100)
    >>> labels = label_settlements(np.append(47.6 + street[:60], 38.9 + street), np.repeat([-122.3, -77.0], [60, 100]))
    >>> labels[[0, -1]].tolist()
    [1, 0]
    """
    undivided = np.zeros(len(latitude), np.int32)
    distinct = _distinct(position_keys(latitude, longitude))
    if len(distinct) < 2 * MIN_POSITIONS:
        return undivided
    cell_keys, centres, counts = _cells(distinct)
    clusters = _dense_clusters(centres, counts)
    if not 1 < len(clusters) <= 4 * MAX_SETTLEMENTS:
        return undivided
    settled = np.concatenate(clusters)
    if counts[settled].sum() < _MIN_SETTLED_SHARE * counts.sum():
        return undivided
    clusters = _join_outskirts(clusters, centres, counts)
    is_region = any(_Cluster(centres[cells], counts[cells]).furthest_m > _MAX_RADIUS_M for cells in clusters)
    if is_region or not 1 < len(clusters) <= MAX_SETTLEMENTS:
        return undivided
    number = np.repeat(np.arange(len(clusters)), [len(cells) for cells in clusters])
    nearest_settled = KDTree(centres[np.concatenate(clusters)]).query(centres)[1]
    cells = (np.searchsorted(cell_keys, _cell_keys(own)) for own in _points(position_keys(latitude, longitude)))
    return renumber_by_size(np.concatenate([number[nearest_settled][own] for own in cells]))


def position_keys(latitude: Floats, longitude: Floats) -> Ints:
    """Return a number for each position, the same for those that agree to a centimetre."""
    return paging.by_batch(_position_keys, latitude, longitude)


def _position_keys(latitude: Floats, longitude: Floats) -> Ints:
    keys = np.round(latitude * _STEPS_PER_DEGREE).astype(np.int64) << 32
    keys += np.round((longitude + 180) * _STEPS_PER_DEGREE).astype(np.int64)
    return keys


def _distinct(keys: Ints) -> Ints:
    keys.sort()
    return np.asarray(keys[np.append(True, keys[1:] != keys[:-1])[: len(keys)]])


def _points(keys: Ints) -> Iterator[Floats]:
    """Yield the positions with these keys in three dimensions, some at a time."""
    for first in range(0, len(keys), paging.BATCH_ROWS):
        own = keys[first : first + paging.BATCH_ROWS]
        yield _cartesian((own >> 32) / _STEPS_PER_DEGREE, (own & 0xFFFFFFFF) / _STEPS_PER_DEGREE - 180)


def _cartesian(latitude: Floats, longitude: Floats) -> Floats:
    north, east = np.radians(latitude), np.radians(longitude)
    unit: Floats = np.column_stack([np.cos(north) * np.cos(east), np.cos(north) * np.sin(east), np.sin(north)])
    return unit * earth.RADIUS_M


def _cell_keys(points: Floats) -> Ints:
    """Return a number for each point's cell of a cubic grid."""
    steps = np.floor((points + earth.RADIUS_M) / _CELL_M).astype(np.int64)
    return np.asarray(steps[:, 0] << 40 | steps[:, 1] << 20 | steps[:, 2])


def _cells(positions: Ints) -> tuple[Ints, Floats, Ints]:
    """Return the keys of the cells that hold the positions, in order, and each one's mean point and number of them."""
    sums = [pd.DataFrame(own).assign(count=1).groupby(_cell_keys(own)).sum() for own in _points(positions)]
    total = pd.concat(sums).groupby(level=0).sum()
    counts = total.pop("count").to_numpy()
    return total.index.to_numpy(), total.to_numpy() / counts[:, None], counts


def _dense_clusters(centres: Floats, counts: Ints) -> list[Ints]:
    """Return the cells of each cluster that is large enough, as DBSCAN would link them."""
    pairs = KDTree(centres).query_pairs(_GAP_M, output_type="ndarray")
    first, second = pairs.T
    near = counts + np.bincount(first, counts[second], len(counts)) + np.bincount(second, counts[first], len(counts))
    dense = near >= _MIN_NEAR
    links = pairs[dense[first] & dense[second]]
    graph = sparse.coo_array((np.ones(len(links), bool), tuple(links.T)), shape=(len(counts), len(counts)))
    component = connected_components(graph, directed=False)[1]
    large = np.flatnonzero(np.bincount(component, counts) >= MIN_POSITIONS)
    return [np.flatnonzero(component == number) for number in large]


def _join_outskirts(clusters: list[Ints], centres: Floats, counts: Ints) -> list[Ints]:
    """Join each cluster to the nearest larger one whose outskirts it is."""
    joined: list[Ints] = []
    cores: list[_Cluster] = []
    for cells in sorted(clusters, key=lambda cells: -counts[cells].sum()):
        cluster = _Cluster(centres[cells], counts[cells])
        larger = [number for number, core in enumerate(cores) if cluster.is_outskirts_of(core)]
        if larger:
            nearest = min(larger, key=lambda number: cluster.distance_m(cores[number]))
            joined[nearest] = np.append(joined[nearest], cells)
        else:
            joined.append(cells)
            cores.append(cluster)
    return joined
