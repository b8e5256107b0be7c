"""Semantic signatures: LDA topics as surfaces, after Adams and Janowicz."""

from dataclasses import dataclass

import numpy as np
from scipy import sparse

from geotext.arrays import Floats
from geotext.locate.paper.cells import GridCells, grid_over, kde_surface
from geotext.locate.paper.lda import TopicModel
from geotext.progress import report
from geotext.spatial.space import Space

_ARTICLE_WORDS = 400
_MAX_FITTED = 5000


def default_count(median_words: float) -> int:
    """Return the paper's number of topics: 6 for texts as short as advertisements, and 10 for articles."""
    return 10 if median_words >= _ARTICLE_WORDS else 6


@dataclass(frozen=True, eq=False)
class TopicSurfaces:
    """LDA topics, and where each is written about.

    `means` has each topic's (column's) mean in each cell. `surfaces` has a row per topic: the share of its kernel
    density that is at each of the grid's `nodes`.
    """

    model: TopicModel
    means: Floats
    nodes: Floats
    surfaces: Floats

    @classmethod
    def fit(cls, bags: sparse.csr_array, space: Space, cells: GridCells, count: int) -> TopicSurfaces:
        """Return `count` topics, fitted to a sample of the texts and mapped from them all."""
        report("Finding topics")
        sample = np.random.default_rng(0).permutation(bags.shape[0])[:_MAX_FITTED]
        model = TopicModel.fit(bags[sample], count)
        means = cells.means(model.shares(bags))
        grid = grid_over(space, cells.xy, cells.cell_m)
        surfaces = np.array([kde_surface(grid, cells.xy, mean, cells.cell_m).ravel() for mean in means.T])
        near_data = surfaces.sum(axis=0) > 0.05
        return cls(model, means, grid.nodes[near_data], (surfaces / surfaces.sum(axis=1, keepdims=True))[:, near_data])

    def predict(self, bags: sparse.csr_array) -> tuple[Floats, Floats]:
        """Return the peak of each text's mixture of the surfaces, and its height."""
        mixed = self.model.shares(bags) @ self.surfaces
        return self.nodes[mixed.argmax(axis=1)], mixed.max(axis=1)

    def words(self, limit: int = 6) -> np.ndarray:
        """Return each topic's (row's) most typical words, which are frequent in it and rare in the others."""
        weights = self.model.word_counts
        return np.argsort(-(weights**2) / weights.sum(axis=0), axis=1)[:, :limit]
