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
from geotext.locate.cells import GridCells
from geotext.progress import report

Weighting = Literal["tfidf", "ppmi"]
WEIGHTINGS: tuple[Weighting, ...] = ("tfidf", "ppmi")
DIMENSIONS = (5, 10, 20)
LEAST_ACCURACY = 0.8
_MOST_REGIONS, _RUNS = 30, 5
_MOST_FITTED, _MOST_SILHOUETTES = 5000, 1500
_SAME_DIRECTION = 0.5  # one less the cosine of 60 degrees


def weigh(bags: sparse.csr_array, weighting: Weighting, share: Floats) -> sparse.csr_array:
    """`share` is by word: for TF-IDF its share of the documents, and for PPMI its share of all uses."""
    frequency = bags.data / np.repeat(bags.sum(axis=1), np.diff(bags.indptr))
    known = np.maximum(share[bags.indices], 1e-12)
    values = -frequency * np.log(known) if weighting == "tfidf" else np.maximum(np.log(frequency / known), 0)
    return sparse.csr_array((values, bags.indices, bags.indptr), shape=bags.shape)


@dataclass(frozen=True, eq=False)
class ConceptualSpace:
    """Classical MDS of the distances between texts' unit vectors over the top tenth of the `words`.

    That equals their principal components, which need a matrix of word pairs and none of document pairs.
    """

    weighting: Weighting
    share: Floats
    words: Ints
    middle: Floats
    axes: Floats

    @classmethod
    def fit(cls, bags: sparse.csr_array, weighting: Weighting = "ppmi", dimensions: int = 20) -> "ConceptualSpace":
        share = (bags > 0).mean(axis=0) if weighting == "tfidf" else bags.sum(axis=0) / bags.sum()
        weights = weigh(bags, weighting, share)
        words = np.argsort(-weights.sum(axis=0), kind="stable")[: max(len(share) // 10, max(DIMENSIONS))]
        unit = normalize(weights[:, words])
        middle = unit.mean(axis=0)
        _, axes = np.linalg.eigh((unit.T @ unit).toarray() / unit.shape[0] - np.outer(middle, middle))
        return cls(weighting, share, words, middle, axes[:, ::-1][:, :dimensions])

    def place(self, bags: sparse.csr_array) -> Floats:
        unit = normalize(weigh(bags, self.weighting, self.share)[:, self.words])
        return np.asarray(unit @ self.axes - self.middle @ self.axes)


def _sample(count: int) -> Ints:
    return np.random.default_rng(0).permutation(count)[:_MOST_FITTED]


@dataclass(frozen=True, eq=False)
class ConceptRegions:
    """Each training text's `region`, each region's `prototype` text, and its number of texts in each cell."""

    concepts: ConceptualSpace
    model: KMeans
    region: Ints
    prototype: Ints
    cells: GridCells
    shared: Floats

    @classmethod
    def fit(cls, concepts: ConceptualSpace, bags: sparse.csr_array, cells: GridCells) -> "ConceptRegions":
        report("Dividing the conceptual space into regions")
        points = concepts.place(bags)
        sample = points[_sample(len(points))]
        judged = sample[:_MOST_SILHOUETTES]
        scored = []
        with threadpool_limits(1, "openmp"):  # on so few points, its threads only wait for one another
            for count in range(2, min(_MOST_REGIONS, len(np.unique(judged.round(6), axis=0)) - 1) + 1):
                report(done=count / _MOST_REGIONS)
                model = KMeans(count, n_init=_RUNS, random_state=0).fit(sample)
                scored.append((silhouette_score(judged, model.labels_[: len(judged)]), model))
        if not scored:
            raise UnsuitableCorpusError("The texts are too much alike to be divided into regions.")
        model = max(scored, key=lambda pair: pair[0])[1]
        distance = model.transform(points)
        region = distance.argmin(axis=1)
        shared = (cells.members() @ _marks(region, model.n_clusters)).toarray()
        return cls(concepts, model, region, distance.argmin(axis=0), cells, shared)

    def predict(self, bags: sparse.csr_array) -> tuple[Floats, Floats]:
        """The cell with most texts in each text's region, and its share of them."""
        region = self.model.predict(self.concepts.place(bags))
        share = self.shared.max(axis=0) / np.maximum(self.shared.sum(axis=0), 1)
        return self.cells.xy[self.shared.argmax(axis=0)[region]], share[region]

    def words(self, bags: sparse.csr_array, most: int = 5) -> Ints:
        """The words that each region's texts use most, beyond the others."""
        marks, used = _marks(self.region, self.model.n_clusters), (bags > 0).astype(float)
        share = (marks.T @ used).toarray() / np.maximum(marks.sum(axis=0), 1)[:, None]
        return np.argsort(used.mean(axis=0) - share, axis=1)[:, :most]


def _marks(region: Ints, count: int) -> sparse.csr_array:
    return sparse.csr_array((np.ones(len(region)), (np.arange(len(region)), region)), shape=(len(region), count))


def word_directions(concepts: ConceptualSpace, bags: sparse.csr_array) -> tuple[Floats, Floats]:
    """For each word of the space: the unit normal of a linear SVM, and its balanced accuracy on texts left out."""
    sample = bags[_sample(bags.shape[0])]
    points, uses = concepts.place(sample), (sample[:, concepts.words] > 0).toarray().T
    tested = np.arange(len(points)) % 4 == 0
    normals, accuracy = np.zeros((len(uses), points.shape[1])), np.full(len(uses), 0.5)
    for word, used in enumerate(uses):
        report(done=word / len(uses))
        if all(0 < used[side].mean() < 1 for side in (tested, ~tested)):
            with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
                model = LinearSVC(class_weight="balanced", random_state=0).fit(points[~tested], used[~tested])
            right, truth = model.predict(points[tested]) == used[tested], used[tested]
            normals[word], accuracy[word] = model.coef_[0], (right[truth].mean() + right[~truth].mean()) / 2
    return normalize(normals), accuracy


@dataclass(frozen=True, eq=False)
class ConceptDirections:
    """`words` has each strong `word`, its `accuracy` and its `direction`. `profiles` are mean projections."""

    concepts: ConceptualSpace
    words: pd.DataFrame
    vectors: Floats
    cells: GridCells
    profiles: Floats

    @classmethod
    def fit(cls, concepts: ConceptualSpace, bags: sparse.csr_array, cells: GridCells) -> "ConceptDirections":
        report("Finding a direction for each word")
        normals, accuracy = word_directions(concepts, bags)
        strong = np.flatnonzero(accuracy > LEAST_ACCURACY)
        if len(strong) < 2:
            raise UnsuitableCorpusError(f"Fewer than two words have a direction that is {LEAST_ACCURACY:.0%} accurate.")
        tree = hierarchy.linkage(normals[strong], "average", "cosine").clip(0)
        direction = hierarchy.fcluster(tree, _SAME_DIRECTION, "distance") - 1
        vectors = normalize(_marks(direction, direction.max() + 1).T @ normals[strong])
        words = pd.DataFrame({"word": concepts.words[strong], "accuracy": accuracy[strong], "direction": direction})
        profiles = normalize(cells.means(concepts.place(bags) @ vectors.T))
        return cls(concepts, words.sort_values("accuracy", ascending=False, kind="stable"), vectors, cells, profiles)

    def project(self, bags: sparse.csr_array) -> Floats:
        return self.concepts.place(bags) @ self.vectors.T

    def predict(self, bags: sparse.csr_array) -> tuple[Floats, Floats]:
        """The cell at the least angle from each text, and the cosine of that angle."""
        cosines = normalize(self.project(bags)) @ self.profiles.T
        return self.cells.xy[cosines.argmax(axis=1)], cosines.max(axis=1)
