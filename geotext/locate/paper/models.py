"""The three methods of Abbasi and Alesheikh (2023), fitted to a corpus that is prepared as their paper says."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd
from scipy import sparse

from geotext.arrays import Floats, Ints
from geotext.corpus.inputs import CorpusLike
from geotext.locate.default import COVERAGE
from geotext.locate.methods import PaperMethod
from geotext.locate.paper import bag_of_words, topics
from geotext.locate.paper.cells import GridCells
from geotext.locate.paper.concepts import (
    DIMENSIONS,
    MIN_ACCURACY,
    WEIGHTINGS,
    ConceptDirections,
    ConceptRegions,
    ConceptualSpace,
    word_directions,
)
from geotext.locate.paper.topics import TopicSurfaces
from geotext.locate.split import TrainTestSplit, split_by_author
from geotext.spatial.space import Space
from geotext.text.indexed import IndexedCorpus
from geotext.text.stream import TokenStream, tokenise

_BATCH_TEXTS = 1000
_MethodModel = TopicSurfaces | ConceptRegions | ConceptDirections


@dataclass(frozen=True, eq=False)
class PaperCorpus:
    """A corpus with its train/test `split`, and with the phrases whose keys are `place_names` taken out."""

    indexed: IndexedCorpus
    split: TrainTestSplit
    place_names: tuple[str, ...]

    @classmethod
    def of(cls, data: CorpusLike, place_names: Sequence[str] = ()) -> PaperCorpus:
        """Return the data split by author. `place_names` are distinct keys, as `geotext.text.stream.keys` gives."""
        indexed = IndexedCorpus.of(data)
        return cls(indexed, split_by_author(indexed), tuple(place_names))

    @cached_property
    def stream(self) -> TokenStream:
        """The tokens of every document, without the place names."""
        return bag_of_words.remove_phrases(self.indexed.stream, self.place_names)

    @cached_property
    def training_documents(self) -> Ints:
        """The row numbers of the training documents that are long enough for the paper's methods."""
        return np.flatnonzero(self.split.train & bag_of_words.long_enough(self.indexed.stream))

    @cached_property
    def training_stream(self) -> TokenStream:
        """The tokens of `training_documents`, without the place names."""
        return self.stream.take(self.training_documents)

    @cached_property
    def language(self) -> str | None:
        """The code of the corpus's main language, if it is known."""
        return bag_of_words.main_language(self.indexed.stream)

    def select_vocabulary(self) -> pd.DataFrame:
        """Return the `key` and `term` of the frequent nouns and adjectives. Tagging them takes some seconds."""
        return bag_of_words.vocabulary(self.training_stream, self.indexed.zipf, self.language)


@dataclass(frozen=True, eq=False)
class PaperLocator:
    """One of the paper's methods, fitted. It holds what it needs to place new texts, and none of the training texts."""

    space: Space
    model: _MethodModel
    vocabulary_keys: list[str]
    place_names: tuple[str, ...]
    radius80_m: float

    def predict(self, stream: TokenStream) -> pd.DataFrame:
        """Return each text's `x` and `y`, and `radius80_m`, which is the same for all."""
        bags = bag_of_words.bags(bag_of_words.remove_phrases(stream, self.place_names), self.vocabulary_keys)
        return _predict_in_batches(self.model, bags)[["x", "y"]].assign(radius80_m=self.radius80_m)


@dataclass(frozen=True, eq=False)
class PaperModels:
    """The paper's three models of one corpus. Each is fitted when it is first used.

    Parameters
    ----------
    corpus
        The prepared corpus. The models learn from its `training_documents`.
    vocabulary
        The result of `corpus.select_vocabulary()`.

    References
    ----------
    Abbasi and Alesheikh (2023). docs/abbasi.md lists the choices that the paper leaves open.

    Examples
    --------
    >>> import geotext
    >>> models = PaperModels.of(PaperCorpus.of(geotext.load("example-saltmere"), ["fenwick", "copper quay"]))
    >>> "fenwick" in models.vocabulary["key"].tolist()
    False
    >>> from geotext.locate.prediction import predict_positions
    >>> list(predict_positions(models.locator("lda"), ["A quiet cottage with a garden"]))
    ['id', 'latitude', 'longitude', 'radius80_m', 'text']
    """

    corpus: PaperCorpus
    vocabulary: pd.DataFrame

    @classmethod
    def of(cls, corpus: PaperCorpus) -> PaperModels:
        """Return the models over the vocabulary that the paper would choose for the corpus."""
        return cls(corpus, corpus.select_vocabulary())

    @property
    def documents(self) -> Ints:
        """The training texts' row numbers in the corpus."""
        return self.corpus.training_documents

    @cached_property
    def space(self) -> Space:
        """The training texts' positions."""
        indexed = self.corpus.indexed
        return indexed.space.take(np.isin(np.arange(len(indexed)), self.documents))

    @cached_property
    def author_ids(self) -> Ints:
        """The training texts' authors."""
        return self.corpus.indexed.author_ids[self.documents]

    def bags_of(self, stream: TokenStream) -> sparse.csr_array:
        """Return how often each text (row) uses each word of the vocabulary."""
        return bag_of_words.bags(stream, self.vocabulary["key"].tolist())

    @cached_property
    def bags(self) -> sparse.csr_array:
        """The training texts' bags of words."""
        return self.bags_of(self.corpus.training_stream)

    @cached_property
    def cells(self) -> GridCells:
        """The grid cells that hold enough authors."""
        return GridCells.of(self.space, self.author_ids)

    @cached_property
    def concepts(self) -> ConceptualSpace:
        """The conceptual space that RCS and DCS share."""
        return ConceptualSpace.fit(self.bags)

    @cached_property
    def lda(self) -> TopicSurfaces:
        """The topics and their surfaces."""
        median_words = float(np.median(np.bincount(self.corpus.training_stream.document)))
        return TopicSurfaces.fit(self.bags, self.space, self.cells, topics.default_count(median_words))

    @cached_property
    def rcs(self) -> ConceptRegions:
        """The regions of the conceptual space."""
        return ConceptRegions.fit(self.concepts, self.bags, self.cells)

    @cached_property
    def dcs(self) -> ConceptDirections:
        """The directions in the conceptual space."""
        return ConceptDirections.fit(self.concepts, self.bags, self.cells)

    def predict_test_texts(self, method: PaperMethod) -> pd.DataFrame:
        """Return `x`, `y` and the method's own measure of `confidence` for each test text of the corpus."""
        bags = self.bags_of(self.corpus.stream.take(self.corpus.split.test))
        return _predict_in_batches(getattr(self, method), bags)

    def locator(self, method: PaperMethod) -> PaperLocator:
        """Return one method's locator, whose radius covers 80% of its errors on the test texts."""
        space = self.corpus.indexed.space
        predicted = self.predict_test_texts(method)[["x", "y"]].to_numpy()
        error_m = space.distance_m(predicted, space.xy[self.corpus.split.test])
        return PaperLocator(
            space=space,
            model=getattr(self, method),
            vocabulary_keys=self.vocabulary["key"].tolist(),
            place_names=self.corpus.place_names,
            radius80_m=float(np.quantile(error_m, COVERAGE)),
        )

    def compare_spaces(self) -> pd.DataFrame:
        """Return how well words have directions under each weighting and dimensionality: the paper's Table 4."""
        rows = []
        for weighting in WEIGHTINGS:
            for dimensions in DIMENSIONS:
                _, accuracy = word_directions(ConceptualSpace.fit(self.bags, weighting, dimensions), self.bags)
                rows.append((weighting, dimensions, len(accuracy), accuracy.mean(), (accuracy > MIN_ACCURACY).sum()))
        return pd.DataFrame(rows, columns=["weighting", "dimensions", "words", "mean_accuracy", "directions"])

    def similar_texts(self, text: str, away_from: Floats, limit: int = 8) -> pd.DataFrame:
        """Return the training texts most like a text, at least a cell from a point of the plane, and one per author.

        The columns are `document`, `similarity` (the cosine in the conceptual space) and `distance_m`. There are no
        rows if the text has none of the space's words.
        """
        stream = bag_of_words.remove_phrases(tokenise(pd.DataFrame({"text": [text]})), self.corpus.place_names)
        bag = self.bags_of(stream)
        point = self.concepts.transform(bag)[0]
        points = self.concepts.transform(self.bags)
        cosine = points @ point / np.maximum(np.linalg.norm(points, axis=1) * np.linalg.norm(point), 1e-12)
        distance_m = self.space.distance_m(self.space.xy, away_from[None])
        table = pd.DataFrame({"document": self.documents, "similarity": cosine, "distance_m": distance_m})
        order = np.argsort(-cosine, kind="stable")
        order = order[distance_m[order] >= self.cells.cell_m]
        order = order[~pd.Series(self.author_ids[order]).duplicated()]
        if bag[:, self.concepts.words].nnz == 0:
            return table.head(0)
        return table.iloc[order[:limit]].reset_index(drop=True)


def _predict_in_batches(model: _MethodModel, bags: sparse.csr_array) -> pd.DataFrame:
    batches = [model.predict(bags[first : first + _BATCH_TEXTS]) for first in range(0, bags.shape[0], _BATCH_TEXTS)]
    return pd.DataFrame(np.vstack([np.column_stack(batch) for batch in batches]), columns=["x", "y", "confidence"])
