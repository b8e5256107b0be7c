"""A corpus as the name methods see it, and the uses of phrases within it."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import pandas as pd
from scipy import sparse

from geotext.arrays import Bools, Floats, Ints, owners, pointers
from geotext.names.spelling import lexicon
from geotext.spatial.locality import voice_weights
from geotext.spatial.space import Space
from geotext.text.scanner import PAUSE, SENTENCE
from geotext.text.stream import TokenStream

_TITLE_TOKENS = 15


@dataclass(frozen=True, eq=False)
class City:
    """The same documents three ways: their tokens, their positions and their authors (`Corpus.voices`).

    The tokens are only asked for when needed, since footprints and maps do without them.
    """

    tokens: Callable[[], TokenStream]
    space: Space
    voices: Ints

    @property
    def stream(self) -> TokenStream:
        return self.tokens()

    def by_place(self) -> "City":
        """For reviews and the like, where crowds write at a few positions, a position's texts are one voice.

        Otherwise a host's first name, which every guest repeats, would pass for the name of the place.
        """
        positions = pd.factorize(self.space.xy[:, 0] + 1j * self.space.xy[:, 1])[0].astype(np.int32)
        return replace(self, voices=positions) if 3 * positions.max() < self.voices.max() else self

    def take(self, documents: Bools) -> "City":
        voices = pd.factorize(self.voices[documents])[0].astype(np.int32)
        stream = self.stream.take(documents).compact()
        return City(lambda: stream, self.space.take(documents), voices)

    @cached_property
    def weights(self) -> Floats:
        """By document: its share of its author's one voice."""
        return voice_weights(self.voices)

    @cached_property
    def zipf(self) -> Floats:
        return lexicon.general_frequency(self.stream.words, lexicon.languages(self.stream))

    @cached_property
    def sentence(self) -> Ints:
        return np.cumsum(self.stream.gap >= SENTENCE, dtype=np.int32) - 1

    @cached_property
    def in_title(self) -> Bools:
        """By token: whether it is in a field of short texts or, with one long field, a short first sentence."""
        stream = self.stream
        lengths = np.diff(stream.pointer).reshape(-1, stream.fields)
        short = np.array([field.any() and np.median(field[field > 0]) <= _TITLE_TOKENS for field in lengths.T])
        if short.any() or stream.fields > 1:
            return np.repeat((short & (lengths <= 2 * _TITLE_TOKENS)).ravel(), lengths.ravel())
        first = np.zeros(self.sentence[-1] + 1, bool)
        first[self.sentence[stream.pointer[:-1][lengths[:, 0] > 0]]] = True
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


@dataclass(frozen=True, eq=False)
class Uses:
    """Uses of `count` phrases, phrase by phrase and in reading order. A use is the tokens from `start` to `stop`."""

    city: City
    count: int
    phrase: Ints
    start: Ints
    stop: Ints

    @classmethod
    def of(cls, city: City, tokens: Ints, pointer: Ints, lengths: Ints) -> "Uses":
        phrase = owners(pointer)
        return cls(city, len(lengths), phrase, tokens, (tokens + lengths[phrase]).astype(np.int32))

    def take(self, keep: Bools) -> "Uses":
        return Uses(self.city, self.count, self.phrase[keep], self.start[keep], self.stop[keep])

    def only(self, phrases: Bools) -> "Uses":
        """The uses of some phrases, which are numbered anew."""
        kept = self.take(phrases[self.phrase])
        return Uses(self.city, int(phrases.sum()), (np.cumsum(phrases) - 1)[kept.phrase], kept.start, kept.stop)

    @cached_property
    def document(self) -> Ints:
        return self.city.stream.document[self.start]

    @cached_property
    def mention(self) -> Ints:
        """Numbers the pairs of a phrase and a document."""
        new = (np.diff(self.phrase, prepend=-1) != 0) | (np.diff(self.document, prepend=-1) != 0)
        return np.asarray(np.cumsum(new) - 1)

    @cached_property
    def first_of_mention(self) -> Ints:
        return np.flatnonzero(np.diff(self.mention, prepend=-1))

    @cached_property
    def weight(self) -> Floats:
        """One author's uses of a phrase add up to one."""
        pair = pd.factorize(self.phrase.astype(np.int64) << 32 | self.city.voices[self.document])[0]
        return np.asarray(1 / np.bincount(pair)[pair])

    @cached_property
    def authors(self) -> Floats:
        return self.total(1.0)

    @cached_property
    def members(self) -> sparse.csr_array:
        """Marks each phrase's (row's) documents."""
        first = self.first_of_mention
        pointer = pointers(np.bincount(self.phrase[first], minlength=self.count))
        shape = (self.count, len(self.city.voices))
        return sparse.csr_array((np.ones(len(first), np.int8), self.document[first], pointer), shape=shape)

    def total(self, values: Floats | Bools | float) -> Floats:
        return np.asarray(np.bincount(self.phrase, self.weight * values, self.count))

    def mean(self, values: Floats | Bools, where: Bools | Floats | None = None) -> Floats:
        """By phrase, over its authors. NaN for a phrase with no use `where` it counts."""
        with np.errstate(invalid="ignore", divide="ignore"):
            return (
                self.total(values) / self.authors if where is None else self.total(values * where) / self.total(where)
            )

    def before(self, steps: int = 1, *, across: int = PAUSE) -> Ints:
        """The word so many places before each use, or -1 if a gap of `across` or more lies between."""
        stream = self.city.stream
        joined = np.all([stream.gap[np.maximum(self.start - step, 0)] < across for step in range(steps)], axis=0)
        return np.where(joined, stream.word[np.maximum(self.start - steps, 0)], -1)

    def after(self, steps: int = 1, *, across: int = PAUSE) -> Ints:
        stream, last = self.city.stream, self.stop + steps - 1
        joined = np.all([stream.gap[(self.stop + step) % len(stream)] < across for step in range(steps)], axis=0)
        return np.where(joined, stream.word[last % len(stream)], -1)
