"""The indexed corpus that every analysis works on: tokens, positions and authors."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import pandas as pd

from geotext.arrays import Bools, Floats, Ints
from geotext.spatial.locality import author_weights
from geotext.spatial.space import Space
from geotext.text import languages
from geotext.text.scanner import SENTENCE
from geotext.text.stream import TokenStream

_TITLE_TOKENS = 15


@dataclass(frozen=True, eq=False)
class IndexedCorpus:
    """The same documents three ways: their tokens, their positions and their authors (`Corpus.author_ids`).

    The tokens are only asked for when needed, since footprints and maps do without them.
    """

    tokens: Callable[[], TokenStream]
    space: Space
    author_ids: Ints

    @property
    def stream(self) -> TokenStream:
        return self.tokens()

    def by_place(self) -> "IndexedCorpus":
        """For reviews and the like, where crowds write at a few positions, a position's texts are one voice.

        Otherwise a host's first name, which every guest repeats, would pass for the name of the place.
        """
        positions = pd.factorize(self.space.xy[:, 0] + 1j * self.space.xy[:, 1])[0].astype(np.int32)
        return replace(self, author_ids=positions) if 3 * positions.max() < self.author_ids.max() else self

    def take(self, documents: Bools) -> "IndexedCorpus":
        author_ids = pd.factorize(self.author_ids[documents])[0].astype(np.int32)
        stream = self.stream.take(documents).compact()
        return IndexedCorpus(lambda: stream, self.space.take(documents), author_ids)

    @cached_property
    def weights(self) -> Floats:
        """By document: its share of its author's one voice."""
        return author_weights(self.author_ids)

    @cached_property
    def zipf(self) -> Floats:
        return languages.zipf_frequency(self.stream.words, languages.detect(self.stream))

    @cached_property
    def sentence(self) -> Ints:
        return np.cumsum(self.stream.gap >= SENTENCE, dtype=np.int32) - 1

    @cached_property
    def in_title(self) -> Bools:
        """By token: whether it is in a field of short texts or, with one long field, a short first sentence."""
        stream = self.stream
        lengths = np.diff(stream.indptr).reshape(-1, stream.fields)
        short = np.array([field.any() and np.median(field[field > 0]) <= _TITLE_TOKENS for field in lengths.T])
        if short.any() or stream.fields > 1:
            return np.repeat((short & (lengths <= 2 * _TITLE_TOKENS)).ravel(), lengths.ravel())
        first = np.zeros(self.sentence[-1] + 1, bool)
        first[self.sentence[stream.indptr[:-1][lengths[:, 0] > 0]]] = True
        return np.asarray((first & (np.bincount(self.sentence) <= _TITLE_TOKENS))[self.sentence])

    @cached_property
    def has_case(self) -> bool:
        """False for a script without capitals, and for text that was put into one case."""
        return bool(0.01 < self.stream.capital.mean() < 0.97)

    @cached_property
    def case_tells(self) -> Bools:
        """By token: whether a capital would mean something, as it does not in a headline or to start a sentence."""
        share = np.bincount(self.sentence, self.stream.capital) / np.bincount(self.sentence)
        return (share < 0.75)[self.sentence] & (self.stream.gap < SENTENCE) & self.has_case

    @cached_property
    def capital_share(self) -> Floats:
        """By word: how often it has a capital where that tells. A half if it never stands in such a place."""
        word, words = self.stream.word[self.case_tells], len(self.stream.words)
        return (np.bincount(word, self.stream.capital[self.case_tells], words) + 0.5) / (
            np.bincount(word, minlength=words) + 1
        )
