"""The paper's three methods on one prepared corpus, and the tables that describe what they found."""

from dataclasses import dataclass
from functools import cached_property
from typing import Literal

import numpy as np
import pandas as pd
from scipy import sparse

from geotext.arrays import Floats, Ints
from geotext.locate import bag_of_words, topics
from geotext.locate.cells import GridCells
from geotext.locate.concepts import (
    DIMENSIONS,
    LEAST_ACCURACY,
    WEIGHTINGS,
    ConceptDirections,
    ConceptRegions,
    ConceptualSpace,
    word_directions,
)
from geotext.locate.topics import TopicSurfaces
from geotext.spatial.density import Grid, kde
from geotext.spatial.space import Space
from geotext.text.stream import TokenStream

Method = Literal["lda", "rcs", "dcs"]
METHODS: tuple[Method, ...] = ("lda", "rcs", "dcs")
_BATCH = 1000


@dataclass(frozen=True, eq=False)
class PaperModels:
    """The training texts. `documents` are their numbers in the corpus, and `vocabulary` is from `bag_of_words`."""

    stream: TokenStream
    space: Space
    author_ids: Ints
    documents: Ints
    vocabulary: pd.DataFrame

    def bags_of(self, stream: TokenStream) -> sparse.csr_array:
        return bag_of_words.bags(stream, self.vocabulary["key"].tolist())

    @cached_property
    def bags(self) -> sparse.csr_array:
        return self.bags_of(self.stream)

    @cached_property
    def cells(self) -> GridCells:
        return GridCells.of(self.space, self.author_ids)

    @cached_property
    def concepts(self) -> ConceptualSpace:
        return ConceptualSpace.fit(self.bags)

    @cached_property
    def lda(self) -> TopicSurfaces:
        count = topics.default_count(float(np.median(np.bincount(self.stream.document))))
        return TopicSurfaces.fit(self.bags, self.space, self.cells, count)

    @cached_property
    def rcs(self) -> ConceptRegions:
        return ConceptRegions.fit(self.concepts, self.bags, self.cells)

    @cached_property
    def dcs(self) -> ConceptDirections:
        return ConceptDirections.fit(self.concepts, self.bags, self.cells)

    def predict(self, method: Method, stream: TokenStream) -> pd.DataFrame:
        """`x`, `y`, and the method's own measure of `confidence`."""
        model, bags = getattr(self, method), self.bags_of(stream)
        parts = [model.predict(bags[first : first + _BATCH]) for first in range(0, bags.shape[0], _BATCH)]
        return pd.DataFrame(np.vstack([np.column_stack(part) for part in parts]), columns=["x", "y", "confidence"])

    def _spelt(self, words: Ints) -> str:
        return ", ".join(self.vocabulary["term"].iloc[words])

    def _by_cell(self, means: Floats) -> pd.DataFrame:
        columns = ["x", "y", *map(str, range(means.shape[1]))]
        return pd.DataFrame(np.column_stack([self.cells.xy, means]), columns=columns).assign(cell_m=self.cells.cell_m)

    def describe_topics(self) -> dict[str, pd.DataFrame]:
        table = self.cells.indicativeness(self.lda.means)
        table.insert(0, "words", [self._spelt(words) for words in self.lda.words()])
        return {"table": table, "cells": self._by_cell(self.lda.means)}

    def describe_words(self) -> dict[str, pd.DataFrame]:
        """A word's value in a cell is the share of its authors who use it."""
        means = self.cells.means((self.bags > 0).astype(float), by_author=True)
        table = self.cells.indicativeness(means)
        table.insert(0, "words", self.vocabulary["term"].to_numpy())
        return {"table": table, "cells": self._by_cell(means)}

    def describe_regions(self) -> dict[str, pd.DataFrame]:
        regions, space, cell_m = self.rcs, self.space, self.cells.cell_m
        grid = Grid.around(space, margin_m=cell_m, cell_m=cell_m / 5)
        members = [space.xy[regions.region == region] for region in range(len(regions.prototype))]
        hot_spots = grid.nodes[[kde(grid, xy, cell_m / 2).argmax() for xy in members]]
        table = pd.DataFrame(
            {
                "words": [self._spelt(words) for words in regions.words(self.bags)],
                "texts": [len(xy) for xy in members],
                "document": self.documents[regions.prototype],
                "prototype_from_hot_spot_m": space.distance_m(space.xy[regions.prototype], hot_spots),
            }
        )
        shares = regions.shared / regions.shared.sum(axis=1, keepdims=True)
        return {"table": table.join(self.cells.indicativeness(shares)), "cells": self._by_cell(regions.shared)}

    def describe_directions(self) -> dict[str, pd.DataFrame]:
        """A text's similarity to the most prominent one falls from 1 to 0 along the direction."""
        along, grouped = self.dcs.project(self.bags), self.dcs.words.groupby("direction")
        similarity = self.cells.means((along - along.min(axis=0)) / np.ptp(along, axis=0))
        table = pd.DataFrame(
            {
                "words": [self._spelt(words.to_numpy()[:5]) for _, words in grouped["word"]],
                "accuracy": grouped["accuracy"].mean().to_numpy(),
                "document": self.documents[along.argmax(axis=0)],
            }
        )
        return {"table": table.join(self.cells.indicativeness(similarity)), "cells": self._by_cell(similarity)}

    def compare_spaces(self) -> pd.DataFrame:
        """How well words have directions under each weighting and number of dimensions: the paper's Table 4."""
        rows = []
        for weighting in WEIGHTINGS:
            for dimensions in DIMENSIONS:
                accuracy = word_directions(ConceptualSpace.fit(self.bags, weighting, dimensions), self.bags)[1]
                rows.append((weighting, dimensions, len(accuracy), accuracy.mean(), (accuracy > LEAST_ACCURACY).sum()))
        return pd.DataFrame(rows, columns=["weighting", "dimensions", "words", "mean_accuracy", "directions"])

    def similar(self, text: TokenStream, away_from: Floats, most: int) -> pd.DataFrame:
        """The `document`s at the least angle from one text, a cell or more from a point, and one to an author."""
        points, asked = self.concepts.place(self.bags), self.bags_of(text)
        point = self.concepts.place(asked)[0]
        cosine = points @ point / np.maximum(np.linalg.norm(points, axis=1) * np.linalg.norm(point), 1e-12)
        distance_m = self.space.distance_m(self.space.xy, away_from[None])
        table = pd.DataFrame({"document": self.documents, "similarity": cosine, "distance_m": distance_m})
        order = np.argsort(-cosine, kind="stable")
        order = order[distance_m[order] >= self.cells.cell_m]
        order = order[~pd.Series(self.author_ids[order]).duplicated()]
        return table.iloc[order[: most if asked[:, self.concepts.words].nnz else 0]].reset_index(drop=True)
