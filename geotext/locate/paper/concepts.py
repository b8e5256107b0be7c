"""The paper's data-driven conceptual spaces: regional (RCS) and directional (DCS)."""

import warnings
from dataclasses import dataclass
from typing import Literal

import numpy as np
import pandas as pd
from scipy import sparse
from scipy.cluster import hierarchy
from sklearn.cluster import KMeans
from sklearn.exceptions import ConvergenceWarning
from sklearn.metrics import silhouette_score
from sklearn.preprocessing import normalize
from sklearn.svm import LinearSVC
from threadpoolctl import threadpool_limits

from geotext.arrays import Floats, Ints
from geotext.errors import UnsuitableCorpusError
from geotext.locate.paper.cells import GridCells
from geotext.progress import report

Weighting = Literal["tfidf", "ppmi"]
WEIGHTINGS: tuple[Weighting, ...] = ("tfidf", "ppmi")
DIMENSIONS = (5, 10, 20)
MIN_ACCURACY = 0.8
_MAX_REGIONS = 30
_KMEANS_RUNS = 5
_MAX_FITTED = 5000
_MAX_SILHOUETTES = 1500
_MAX_COSINE_DISTANCE = 0.5  # words whose directions are within 60 degrees are clustered


def weigh(bags: sparse.csr_array, weighting: Weighting, share: Floats) -> sparse.csr_array:
    """Return the bags of words weighted by TF-IDF, or by positive pointwise mutual information (PPMI).

    `share` is by word: for TF-IDF its share of the documents, and for PPMI its share of all uses.
    """
    frequency = bags.data / np.repeat(bags.sum(axis=1), np.diff(bags.indptr))
    overall = np.maximum(share[bags.indices], 1e-12)
    values = -frequency * np.log(overall) if weighting == "tfidf" else np.maximum(np.log(frequency / overall), 0)
    return sparse.csr_array((values, bags.indices, bags.indptr), shape=bags.shape)


@dataclass(frozen=True, eq=False)
class ConceptualSpace:
    """A space of few dimensions in which similar texts lie close together.

    It is the classical MDS of the distances between texts' unit vectors over `words`, the tenth with most weight.
    That equals their principal components, which need a matrix of word pairs and none of document pairs.
    """

    weighting: Weighting
    share: Floats
    words: Ints
    mean_vector: Floats
    axes: Floats

    @classmethod
    def fit(cls, bags: sparse.csr_array, weighting: Weighting = "ppmi", dimensions: int = 20) -> ConceptualSpace:
        """Return the space of some texts' bags of words."""
        share = (bags > 0).mean(axis=0) if weighting == "tfidf" else bags.sum(axis=0) / bags.sum()
        weights = weigh(bags, weighting, share)
        words = np.argsort(-weights.sum(axis=0), kind="stable")[: max(len(share) // 10, max(DIMENSIONS))]
        unit = normalize(weights[:, words])
        mean_vector = unit.mean(axis=0)
        _, axes = np.linalg.eigh((unit.T @ unit).toarray() / unit.shape[0] - np.outer(mean_vector, mean_vector))
        return cls(weighting, share, words, mean_vector, axes[:, ::-1][:, :dimensions])

    def transform(self, bags: sparse.csr_array) -> Floats:
        """Return each text's coordinates in the space."""
        unit = normalize(weigh(bags, self.weighting, self.share)[:, self.words])
        return np.asarray(unit @ self.axes - self.mean_vector @ self.axes)


def _sample_rows(count: int) -> Ints:
    return np.random.default_rng(0).permutation(count)[:_MAX_FITTED]


@dataclass(frozen=True, eq=False)
class ConceptRegions:
    """The regional conceptual space (RCS): k-means clusters of the texts.

    `region` is by training text, `prototype` is the text nearest each region's centre, and `texts_by_cell` counts
    each region's (column's) texts in each cell.
    """

    concepts: ConceptualSpace
    model: KMeans
    region: Ints
    prototype: Ints
    cells: GridCells
    texts_by_cell: Floats

    @classmethod
    def fit(cls, concepts: ConceptualSpace, bags: sparse.csr_array, cells: GridCells) -> ConceptRegions:
        """Return the regions, as many as give the best silhouette."""
        report("Dividing the conceptual space into regions")
        points = concepts.transform(bags)
        sample = points[_sample_rows(len(points))]
        silhouette_sample = sample[:_MAX_SILHOUETTES]
        distinct_points = len(np.unique(silhouette_sample.round(6), axis=0))
        models, silhouettes = [], []
        with threadpool_limits(1, "openmp"):  # on so few points, its threads only wait for one another
            for count in range(2, min(_MAX_REGIONS, distinct_points - 1) + 1):
                report(done=count / _MAX_REGIONS)
                model = KMeans(count, n_init=_KMEANS_RUNS, random_state=0).fit(sample)
                models.append(model)
                silhouettes.append(silhouette_score(silhouette_sample, model.labels_[: len(silhouette_sample)]))
        if not models:
            raise UnsuitableCorpusError("The texts are too much alike to be divided into regions.")
        model = models[np.argmax(silhouettes)]
        distance = model.transform(points)
        region = distance.argmin(axis=1)
        texts_by_cell = (cells.members() @ _one_hot(region, model.n_clusters)).toarray()
        return cls(concepts, model, region, distance.argmin(axis=0), cells, texts_by_cell)

    def predict(self, bags: sparse.csr_array) -> tuple[Floats, Floats]:
        """Return the centre of the cell with most texts of each text's region, and its share of them."""
        region = self.model.predict(self.concepts.transform(bags))
        share = self.texts_by_cell.max(axis=0) / np.maximum(self.texts_by_cell.sum(axis=0), 1)
        return self.cells.xy[self.texts_by_cell.argmax(axis=0)[region]], share[region]

    def words(self, bags: sparse.csr_array, limit: int = 5) -> Ints:
        """Return the words that each region's (row's) texts use most, compared with all the texts."""
        members = _one_hot(self.region, self.model.n_clusters)
        used = (bags > 0).astype(float)
        share = (members.T @ used).toarray() / np.maximum(members.sum(axis=0), 1)[:, None]
        return np.argsort(used.mean(axis=0) - share, axis=1)[:, :limit]


def _one_hot(labels: Ints, count: int) -> sparse.csr_array:
    return sparse.csr_array((np.ones(len(labels)), (np.arange(len(labels)), labels)), shape=(len(labels), count))


def word_directions(concepts: ConceptualSpace, bags: sparse.csr_array) -> tuple[Floats, Floats]:
    """Return for each word of the space the unit normal of a linear SVM, and its balanced accuracy on other texts."""
    sample = bags[_sample_rows(bags.shape[0])]
    points = concepts.transform(sample)
    uses = (sample[:, concepts.words] > 0).toarray().T
    is_test = np.arange(len(points)) % 4 == 0
    normals = np.zeros((len(uses), points.shape[1]))
    accuracy = np.full(len(uses), 0.5)
    for word, used in enumerate(uses):
        report(done=word / len(uses))
        has_both_classes = all(0 < used[side].mean() < 1 for side in (is_test, ~is_test))
        if not has_both_classes:
            continue
        with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
            model = LinearSVC(class_weight="balanced", random_state=0).fit(points[~is_test], used[~is_test])
        truth = used[is_test]
        correct = model.predict(points[is_test]) == truth
        normals[word] = model.coef_[0]
        accuracy[word] = (correct[truth].mean() + correct[~truth].mean()) / 2
    return normalize(normals), accuracy


@dataclass(frozen=True, eq=False)
class ConceptDirections:
    """The directional conceptual space (DCS): clusters of the directions along which words' use increases.

    `words` has each accurately predicted `word`, its `accuracy` and the number of its `direction`. `vectors` has a
    unit vector per direction, and `profiles` each cell's mean projection onto them, scaled to unit length.
    """

    concepts: ConceptualSpace
    words: pd.DataFrame
    vectors: Floats
    cells: GridCells
    profiles: Floats

    @classmethod
    def fit(cls, concepts: ConceptualSpace, bags: sparse.csr_array, cells: GridCells) -> ConceptDirections:
        """Return the directions of the words that a linear SVM predicts accurately."""
        report("Finding a direction for each word")
        normals, accuracy = word_directions(concepts, bags)
        strong = np.flatnonzero(accuracy > MIN_ACCURACY)
        if len(strong) < 2:
            raise UnsuitableCorpusError(f"Fewer than two words have a direction that is {MIN_ACCURACY:.0%} accurate.")
        tree = hierarchy.linkage(normals[strong], "average", "cosine").clip(0)
        direction = hierarchy.fcluster(tree, _MAX_COSINE_DISTANCE, "distance") - 1
        vectors = normalize(_one_hot(direction, direction.max() + 1).T @ normals[strong])
        words = pd.DataFrame({"word": concepts.words[strong], "accuracy": accuracy[strong], "direction": direction})
        profiles = normalize(cells.means(concepts.transform(bags) @ vectors.T))
        return cls(concepts, words.sort_values("accuracy", ascending=False, kind="stable"), vectors, cells, profiles)

    def project(self, bags: sparse.csr_array) -> Floats:
        """Return how far each text (row) lies along each direction."""
        return self.concepts.transform(bags) @ self.vectors.T

    def predict(self, bags: sparse.csr_array) -> tuple[Floats, Floats]:
        """Return the centre of the cell whose profile is at the least angle from each text, and that angle's cosine."""
        cosines = normalize(self.project(bags)) @ self.profiles.T
        return self.cells.xy[cosines.argmax(axis=1)], cosines.max(axis=1)
