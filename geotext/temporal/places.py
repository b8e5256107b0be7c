"""The places that a geotagger chooses among: a column's values, a name list's polygons, or a grid's cells."""

from collections.abc import Mapping

import geopandas as gpd
import numpy as np
import pandas as pd

from geotext.arrays import Ints
from geotext.corpus.areas import polygon_lists
from geotext.errors import InputError
from geotext.spatial.density import round_figure
from geotext.spatial.space import Space
from geotext.text.indexed import IndexedCorpus

NameLists = Mapping[str, gpd.GeoDataFrame]


def place_sources(indexed: IndexedCorpus, name_lists: NameLists) -> list[str]:
    """Return what can divide the corpus into places, the default first: "group", each list of polygons, "grid"."""
    sources = [*polygon_lists(name_lists), "grid"]
    if indexed.corpus.documents["group"].replace("", None).nunique() > 1:
        return ["group", *sources]
    return sources


def default_source(indexed: IndexedCorpus, name_lists: NameLists, cell_m: float | None = None) -> str:
    """Return "grid" if a cell's width is given, and otherwise the first of `place_sources`."""
    return "grid" if cell_m is not None else place_sources(indexed, name_lists)[0]


def assign_places(
    indexed: IndexedCorpus, source: str, name_lists: NameLists, cell_m: float | None = None
) -> tuple[Ints, str]:
    """Return each document's place number, or -1 for none, and a phrase that says where the places are from.

    `source` is "grid", the title of a name list that has polygons, or a column of the corpus.
    """
    space = indexed.space
    if source == "grid":
        if cell_m is None:
            cell_m = round_figure(space.scale_m / (2 if space.planar else 8))
        elif not cell_m > 0:
            raise InputError("A grid's cells must be wider than 0 m.")
        return _from_grid(space, cell_m), f"a grid of {cell_m:,.0f} m"
    if source in polygon_lists(name_lists):
        return _from_polygons(space, name_lists[source].geometry), f"the list {source}"
    values = indexed.corpus.column(source).replace("", None)
    return np.asarray(pd.factorize(values)[0]), f"the column {source}"


def _from_polygons(space: Space, polygons: pd.Series) -> Ints:
    """Where polygons overlap, the smallest wins."""
    place_ids = np.full(len(space), -1)
    shapes = [space.project_shape(shape) for shape in polygons if shape is not None]
    for number, shape in enumerate(sorted(shapes, key=lambda shape: -shape.area)):
        place_ids[space.inside(shape)] = number
    return place_ids


def _from_grid(space: Space, cell_m: float) -> Ints:
    column, row = np.floor(space.xy / cell_m).T
    # A complex number holds both, so that one pass numbers the cells.
    return np.asarray(pd.factorize(column + 1j * row)[0])
