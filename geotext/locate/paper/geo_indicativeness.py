"""How strongly the paper's topics, regions, directions and words are tied to places, as tables and surfaces."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from geotext.arrays import Floats, Ints
from geotext.corpus.inputs import CorpusLike
from geotext.locate.methods import Kind, check_kind
from geotext.locate.paper.cells import GridCells, grid_over, idw_surface, kde_surface
from geotext.locate.paper.models import PaperCorpus, PaperModels
from geotext.result_tables import Tables
from geotext.spatial.density import Grid, kde
from geotext.spatial.space import Space
from geotext.spatial.surface import Surface

_CONTOUR_STEPS = (0.05, 0.3, 0.55, 0.8)  # of the way from an ordinary cell's value to the highest


def geo_indicativeness(data: CorpusLike, kind: Kind = "topics", *, place_names: Sequence[str] = ()) -> pd.DataFrame:
    """Measure how far each topic, region, direction or word belongs to a part of the map.

    Each has a mean in every 1 km cell. Following Abbasi and Alesheikh (2023), it is geo-indicative if those means
    have a low Shannon entropy and a high Moran's I.

    Parameters
    ----------
    data
        Texts with positions: a DataFrame, a GeoDataFrame, a path or a corpus.
    kind
        "topics" (LDA), "regions" (RCS), "directions" (DCS) or "words".
    place_names
        The distinct keys of the phrases to take out of the texts first.

    Returns
    -------
    A row for each, under its number and the most clustered first: `words`, `entropy`, `moran_i`, its `p_value` and
    `q_value`, and `geo_indicative`. Regions add their number of `texts`, their prototype `document` and its
    `prototype_from_hot_spot_m`. Directions add their `accuracy` and their most prominent `document`.

    Examples
    --------
    >>> import geotext
    >>> table = geo_indicativeness(geotext.load("example-saltmere"), "words")
    >>> bool(table.set_index("words").at["Fenwick", "geo_indicative"])
    True
    """
    check_kind(kind)
    return most_clustered_first(describe(PaperModels.of(PaperCorpus.of(data, place_names)), kind))


def describe(models: PaperModels, kind: Kind) -> Tables:
    """Return a `table` with a row per topic, region, direction or word, and their values in the `cells`.

    `cells` has `x`, `y`, `cell_m`, and a column for each row of the table, named by its number.
    """
    check_kind(kind)
    describers = {"topics": _topics, "regions": _regions, "directions": _directions, "words": _words}
    table, values = describers[kind](models)
    return {"table": table, "cells": _cell_table(models.cells, values)}


def most_clustered_first(described: Tables) -> pd.DataFrame:
    """Return the table from `describe`, sorted by Moran's I. Its index still holds each row's number."""
    return described["table"].sort_values("moran_i", ascending=False, kind="stable")


def cell_surface(space: Space, described: Tables, number: int, *, idw: bool = False) -> Surface:
    """Return a smooth surface of one topic's, region's, direction's or word's values in the grid's cells.

    `number` is its row in the tables from `describe`. Kernel density smooths it, or with `idw` inverse distance.
    """
    cells = described["cells"]
    xy = cells[["x", "y"]].to_numpy()
    cell_m = cells["cell_m"].iloc[0]
    grid = grid_over(space, xy, cell_m)
    interpolate = idw_surface if idw else kde_surface
    values = interpolate(grid, xy, cells[str(number)].to_numpy(), cell_m)
    low, high = np.quantile(values[grid.nearest(xy)], [0.4, 1])
    levels = [float(low + (high - low) * step) for step in _CONTOUR_STEPS]
    return Surface.of("Mean in cells of five authors or more", grid, values, levels)


def _topics(models: PaperModels) -> tuple[pd.DataFrame, Floats]:
    table = models.cells.indicativeness(models.lda.means)
    table.insert(0, "words", [_word_list(models, words) for words in models.lda.words()])
    return table, models.lda.means


def _words(models: PaperModels) -> tuple[pd.DataFrame, Floats]:
    """A word's value in a cell is the share of the cell's authors who use it."""
    means = models.cells.means((models.bags > 0).astype(float), by_author=True)
    table = models.cells.indicativeness(means)
    table.insert(0, "words", models.vocabulary["term"].to_numpy())
    return table, means


def _regions(models: PaperModels) -> tuple[pd.DataFrame, Floats]:
    """A region's value in a cell is its number of texts there. It is tested as a share of the cell's texts."""
    regions = models.rcs
    space = models.space
    cell_m = models.cells.cell_m
    grid = Grid.around(space, margin_m=cell_m, cell_m=cell_m / 5)
    members = [space.xy[regions.region == region] for region in range(len(regions.prototype))]
    hot_spots = grid.nodes[[kde(grid, xy, cell_m / 2).argmax() for xy in members]]
    table = pd.DataFrame(
        {
            "words": [_word_list(models, words) for words in regions.words(models.bags)],
            "texts": [len(xy) for xy in members],
            "document": models.documents[regions.prototype],
            "prototype_from_hot_spot_m": space.distance_m(space.xy[regions.prototype], hot_spots),
        }
    )
    shares = regions.texts_by_cell / regions.texts_by_cell.sum(axis=1, keepdims=True)
    return table.join(models.cells.indicativeness(shares)), regions.texts_by_cell


def _directions(models: PaperModels) -> tuple[pd.DataFrame, Floats]:
    """A direction's value is the similarity to its most prominent text, which falls from 1 to 0 along it."""
    along = models.dcs.project(models.bags)
    similarity = models.cells.means((along - along.min(axis=0)) / np.ptp(along, axis=0))
    by_direction = models.dcs.words.groupby("direction")
    table = pd.DataFrame(
        {
            "words": [_word_list(models, words.to_numpy()[:5]) for _, words in by_direction["word"]],
            "accuracy": by_direction["accuracy"].mean().to_numpy(),
            "document": models.documents[along.argmax(axis=0)],
        }
    )
    return table.join(models.cells.indicativeness(similarity)), similarity


def _word_list(models: PaperModels, words: Ints) -> str:
    return ", ".join(models.vocabulary["term"].iloc[words])


def _cell_table(cells: GridCells, values: Floats) -> pd.DataFrame:
    columns = ["x", "y", *map(str, range(values.shape[1]))]
    return pd.DataFrame(np.column_stack([cells.xy, values]), columns=columns).assign(cell_m=cells.cell_m)
