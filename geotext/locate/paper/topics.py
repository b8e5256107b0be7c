"""Semantic signatures: LDA topics as surfaces, after Adams and Janowicz."""

from dataclasses import dataclass

import numpy as np
from scipy import sparse
from sklearn.decomposition import LatentDirichletAllocation

from geotext.arrays import Floats, Ints, kernel, rows_of, shards, values_of
from geotext.locate.paper.cells import GridCells, grid_over, kde_surface
from geotext.parallel import map_parts
from geotext.progress import report
from geotext.spatial.space import Space

_ARTICLE_WORDS = 400
_MAX_FITTED = 5000
_SHARD_WORDS = 100_000


def default_count(median_words: float) -> int:
    """Return the paper's number of topics: 6 for texts as short as advertisements, and 10 for articles."""
    return 10 if median_words >= _ARTICLE_WORDS else 6


@dataclass(frozen=True, eq=False)
class TopicSurfaces:
    """LDA topics, and where each is written about.

    `means` has each topic's (column's) mean in each cell. `surfaces` has a row per topic: the share of its kernel
    density that is at each of the grid's `nodes`.
    """

    model: LatentDirichletAllocation
    means: Floats
    nodes: Floats
    surfaces: Floats

    @classmethod
    def fit(cls, bags: sparse.csr_array, space: Space, cells: GridCells, count: int) -> TopicSurfaces:
        """Return `count` topics, fitted to a sample of the texts and mapped from them all."""
        report("Finding topics")
        sample = np.random.default_rng(0).permutation(bags.shape[0])[:_MAX_FITTED]
        model = LatentDirichletAllocation(count, max_iter=12, mean_change_tol=0.01, random_state=0).fit(bags[sample])
        means = cells.means(topic_shares(model, bags))
        grid = grid_over(space, cells.xy, cells.cell_m)
        surfaces = np.array([kde_surface(grid, cells.xy, mean, cells.cell_m).ravel() for mean in means.T])
        near_data = surfaces.sum(axis=0) > 0.05
        return cls(model, means, grid.nodes[near_data], (surfaces / surfaces.sum(axis=1, keepdims=True))[:, near_data])

    def predict(self, bags: sparse.csr_array) -> tuple[Floats, Floats]:
        """Return the peak of each text's mixture of the surfaces, and its height."""
        mixed = topic_shares(self.model, bags) @ self.surfaces
        return self.nodes[mixed.argmax(axis=1)], mixed.max(axis=1)

    def words(self, limit: int = 6) -> np.ndarray:
        """Return each topic's (row's) most typical words, which are frequent in it and rare in the others."""
        weights = self.model.components_
        return np.argsort(-(weights**2) / weights.sum(axis=0), axis=1)[:, :limit]


def topic_shares(model: LatentDirichletAllocation, bags: sparse.csr_array) -> Floats:
    """Return each text's mixture of topics, as `model.transform` does in a loop that is far slower."""
    by_word = np.ascontiguousarray(model.exp_dirichlet_component_.T, float)
    settings = (float(model.doc_topic_prior_), model.mean_change_tol, model.max_doc_update_iter)

    def of_some(rows: slice) -> Floats:
        return _variational_counts(*rows_of(bags, rows), values_of(bags, rows).astype(float), by_word, *settings)

    counts = np.concatenate(map_parts(of_some, shards(np.diff(bags.indptr), _SHARD_WORDS)))
    return np.asarray(counts / counts.sum(axis=1, keepdims=True))


@kernel
def _variational_counts(
    indptr: Ints, words: Ints, counts: Floats, by_word: Floats, prior: float, tolerance: float, most_steps: int
) -> Floats:
    """Return each text's Dirichlet parameters, by the mean-field updates of Blei, Ng and Jordan (2003)."""
    topics = by_word.shape[1]
    gamma = np.ones((len(indptr) - 1, topics))
    weights, credit = np.empty(topics), np.empty(topics)
    for text, own in enumerate(gamma):
        for _ in range(most_steps):
            for topic in range(topics):
                weights[topic], credit[topic] = _exp_digamma(own[topic]), 0
            for at in range(indptr[text], indptr[text + 1]):
                row, likelihood = by_word[words[at]], 1e-300
                for topic in range(topics):
                    likelihood += weights[topic] * row[topic]
                for topic in range(topics):
                    credit[topic] += counts[at] / likelihood * row[topic]
            change = 0.0
            for topic in range(topics):
                updated = prior + weights[topic] * credit[topic]
                change += abs(updated - own[topic])
                own[topic] = updated
            if change < tolerance * topics:
                break
    return gamma


@kernel
def _exp_digamma(x: float) -> float:
    """Return exp(digamma(x)), by the recurrence up to 6 and the asymptotic series from there."""
    shift = 0.0
    while x < 6:
        shift += 1 / x
        x += 1
    square = 1 / (x * x)
    return float(x * np.exp(-shift - 0.5 / x - square * (1 / 12 - square * (1 / 120 - square / 252))))
