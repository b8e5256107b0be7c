"""Semantic signatures: LDA topics as surfaces, after Adams and Janowicz."""

from dataclasses import dataclass

import numpy as np
from scipy import sparse
from sklearn.decomposition import LatentDirichletAllocation

from geotext.arrays import Floats
from geotext.locate.cells import GridCells, grid_over, kde_surface
from geotext.progress import report
from geotext.spatial.space import Space

_ARTICLE_WORDS = 400
_MOST_FITTED = 5000


def default_count(median_words: float) -> int:
    """The paper's 6 for advertisements, and 10 for articles."""
    return 10 if median_words >= _ARTICLE_WORDS else 6


@dataclass(frozen=True, eq=False)
class TopicSurfaces:
    """`means` has each topic's (column's) mean in each cell, and `surfaces` its share of its KDE at each of `nodes`."""

    model: LatentDirichletAllocation
    means: Floats
    nodes: Floats
    surfaces: Floats

    @classmethod
    def fit(cls, bags: sparse.csr_array, space: Space, cells: GridCells, count: int) -> "TopicSurfaces":
        report("Finding topics")
        sample = np.random.default_rng(0).permutation(bags.shape[0])[:_MOST_FITTED]
        model = LatentDirichletAllocation(count, max_iter=12, mean_change_tol=0.01, random_state=0).fit(bags[sample])
        means, grid = cells.means(model.transform(bags)), grid_over(space, cells.xy, cells.cell_m)
        surfaces = np.array([kde_surface(grid, cells.xy, mean, cells.cell_m).ravel() for mean in means.T])
        held = surfaces.sum(axis=0) > 0.05
        return cls(model, means, grid.nodes[held], (surfaces / surfaces.sum(axis=1, keepdims=True))[:, held])

    def predict(self, bags: sparse.csr_array) -> tuple[Floats, Floats]:
        """The peak of each text's mixture of the surfaces, and its height."""
        mixed = self.model.transform(bags) @ self.surfaces
        return self.nodes[mixed.argmax(axis=1)], mixed.max(axis=1)

    def words(self, most: int = 6) -> np.ndarray:
        """Each topic's most typical words: frequent in it, and rare in the others."""
        weights = self.model.components_
        return np.argsort(-(weights**2) / weights.sum(axis=0), axis=1)[:, :most]
