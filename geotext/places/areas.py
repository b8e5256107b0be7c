"""The areas that are described, and which documents are in each."""

from dataclasses import dataclass, field

import geopandas as gpd
import numpy as np
import pandas as pd
import shapely
from scipy import sparse

from geotext.arrays import Ints
from geotext.corpus.areas import columns_by_name, dissolve_by_name
from geotext.errors import InputError, UnsuitableCorpusError
from geotext.names.mapping.name_map import NameMap
from geotext.spatial.density import default_bandwidth_m
from geotext.spatial.space import Space
from geotext.text.indexed import IndexedCorpus

MIN_AREA_AUTHORS = 15  # with fewer, even a word that a third of them use cannot be told from chance
MAX_AREAS = 5_000
DRAWN = "Your shape"
_MIN_CELL_SHARE = 0.5


@dataclass(frozen=True, eq=False)
class AreaSet:
    """Some areas, which may overlap.

    `table` has a row for each: its name as `area`, its `shape` on the corpus's plane, and the part of that to
    `shade` on a map of them all. `members` has a row per area and a column per document. `columns` are the user's
    own, indexed by area.
    """

    table: pd.DataFrame
    members: sparse.csr_array
    columns: pd.DataFrame = field(default_factory=pd.DataFrame)

    def __len__(self) -> int:
        return len(self.table)

    def documents(self, area: int) -> Ints:
        """Return the documents in the area of this row."""
        return np.asarray(self.members.indices[self.members.indptr[area] : self.members.indptr[area + 1]])

    def find(self, name: str) -> int:
        """Return the row of the area that has this name, in any case, or raise InputError."""
        names = self.table["area"]
        for matches in (names == name, names.str.casefold() == name.strip().casefold()):
            if matches.any():
                return int(np.argmax(matches))
        raise InputError(f"There is no area named {name!r}. Some that there are: {', '.join(names.head(8))}.")

    def take(self, rows: Ints) -> AreaSet:
        """Return the areas in some rows."""
        return AreaSet(self.table.iloc[rows].reset_index(drop=True), self.members[rows], self.columns)


def from_name_map(indexed: IndexedCorpus, name_map: NameMap) -> AreaSet:
    """Return each found name's outer footprint, in alphabetical order."""
    names = name_map.areas.sort_values("term", kind="stable")
    if names.empty:
        raise UnsuitableCorpusError(
            "No name has a footprint, so there are no areas to describe. Choose polygons or a column instead."
        )
    shade = name_map.exclusive().reindex(names.index)
    table = pd.DataFrame({"area": names["term"], "shape": names["outer"], "shade": shade.where(shade.notna(), None)})
    return AreaSet(table.reset_index(drop=True), members_of(indexed.space, names["outer"].to_numpy()))


def from_polygons(indexed: IndexedCorpus, polygons: gpd.GeoDataFrame) -> AreaSet:
    """Return a list's polygons, joined by `name`. A column keeps its value where an area's polygons agree on it."""
    joined = dissolve_by_name(polygons)
    if joined.empty:
        raise InputError("The areas must be polygons, and these are only names or points.")
    _check_count(len(joined))
    shapes = np.array([indexed.space.project_shape(shape) for shape in joined.geometry], object)
    members = members_of(indexed.space, shapes)
    if not members.nnz:
        raise InputError("No text lies within those areas. Are they of another city?")
    table = pd.DataFrame({"area": joined["name"], "shape": shapes, "shade": shapes})
    return AreaSet(table, members, columns_by_name(polygons))


def from_column(indexed: IndexedCorpus, column: str) -> AreaSet:
    """Return an area for each value of a column. Its shape is the cells in which most of the texts have that value."""
    values = indexed.corpus.column(column).str.strip()
    codes, names = pd.factorize(values.where(values != ""), sort=True)
    if not len(names):
        raise InputError(f"The column {column!r} is empty, so it gives no areas.")
    _check_count(len(names))
    documents = np.flatnonzero(codes >= 0)
    members = sparse.csr_array((np.ones(len(documents), bool), (codes[documents], documents)), (len(names), len(codes)))
    cell, boxes = grid_cells(indexed.space)
    counts = sparse.csr_array((np.ones(len(documents)), (codes[documents], cell[documents])), (len(names), len(boxes)))
    owned = (counts / np.bincount(cell) > _MIN_CELL_SHARE).tocsr()
    shapes = [shapely.union_all(boxes[cells]) for cells in np.split(owned.indices, owned.indptr[1:-1])]
    return AreaSet(pd.DataFrame({"area": names, "shape": shapes, "shade": shapes}), members)


def with_shape(indexed: IndexedCorpus, areas: AreaSet | None, shape: shapely.Geometry) -> AreaSet:
    """Return an area that was drawn, given on the corpus's plane, ahead of any others."""
    table = pd.DataFrame({"area": [DRAWN], "shape": [shape], "shade": [shape]})
    members = members_of(indexed.space, np.array([shape], object))
    if areas is None:
        return AreaSet(table, members)
    table = pd.concat([table, areas.table], ignore_index=True)
    return AreaSet(table, sparse.vstack([members, areas.members], "csr"), areas.columns)


def grid_cells(space: Space) -> tuple[Ints, np.ndarray]:
    """Return each document's cell in a grid of round coordinates, and the square of each cell that has any."""
    side_m = default_bandwidth_m(space)
    cell, cells = pd.factorize(np.floor(space.xy / side_m) @ np.array([1, 1j]))
    corners = np.column_stack([cells.real, cells.imag])
    return cell, shapely.box(*(corners * side_m).T, *((corners + 1) * side_m).T)


def members_of(space: Space, shapes: np.ndarray) -> sparse.csr_array:
    """Return which documents (columns) lie in each of some shapes on the plane (rows)."""
    rows = []
    for shape in shapes:
        if shape.is_empty:
            rows.append(np.empty(0, int))
            continue
        west, south, east, north = shape.bounds
        near = space.in_square(np.array([west + east, south + north]) / 2, max(east - west, north - south) / 2 + 1)
        shapely.prepare(shape)
        rows.append(np.sort(near[shapely.intersects_xy(shape, *space.xy[near].T)]))
    documents = np.concatenate([np.empty(0, int), *rows])
    indptr = np.cumsum([0, *map(len, rows)])
    return sparse.csr_array((np.ones(len(documents), bool), documents, indptr), (len(shapes), len(space)))


def _check_count(count: int) -> None:
    if count > MAX_AREAS:
        raise InputError(f"That makes {count:,} areas, and {MAX_AREAS:,} is the most that can be described.")
