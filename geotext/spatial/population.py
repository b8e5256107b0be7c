"""All of a corpus's authors and where they are, which any one term's authors are compared with."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from geotext.arrays import Floats, Ints
from geotext.spatial.space import Space

_BACKGROUND_POINTS = 1_000


def author_weights(author_ids: Ints) -> Floats:
    """Return a weight per document, such that each author's documents add up to one."""
    return np.asarray((1 / np.maximum(np.bincount(author_ids), 1))[author_ids])


@dataclass(frozen=True, eq=False)
class Population:
    """Each document's position and author, with what would be slow to work out again for every term."""

    space: Space
    author_ids: Ints

    @cached_property
    def background(self) -> Floats:
        """A systematic sample of `Space.points`, weighted by author, that stands for the corpus's own density."""
        order = self.space.south_to_north
        ranked = author_weights(self.author_ids[order])
        np.cumsum(ranked, out=ranked)
        picks = np.searchsorted(ranked, (np.arange(_BACKGROUND_POINTS) + 0.5) / _BACKGROUND_POINTS * ranked[-1])
        return self.space.to_cartesian(self.space.xy[order[picks]])

    @cached_property
    def one_document_each(self) -> Ints:
        """A random document of each author."""
        return self.one_per_author(np.arange(len(self.space), dtype=np.int32), np.random.default_rng(0))

    def one_per_author(self, documents: Ints, random: np.random.Generator) -> Ints:
        """Return one of these documents for each of their authors, drawn at random."""
        shuffled = random.permutation(documents)
        return np.asarray(shuffled[~pd.Index(self.author_ids[shuffled]).duplicated()])
