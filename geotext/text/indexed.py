"""The indexed corpus that every analysis works on: tokens, positions and authors."""

import threading
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from geotext.arrays import Bools, Floats, Ints, count_by
from geotext.corpus.inputs import CorpusLike, as_corpus
from geotext.corpus.model import Corpus
from geotext.corpus.texts import Texts
from geotext.paging import paged
from geotext.progress import report
from geotext.spatial.anonymity import KAnonymity
from geotext.spatial.population import Population, author_weights
from geotext.spatial.settlements import Settlements
from geotext.spatial.space import Space
from geotext.text import authorship, inflection, languages
from geotext.text.normalisation import is_unspaced
from geotext.text.scanner import SENTENCE
from geotext.text.stream import TokenStream, tokenise

_TITLE_TOKENS = 15
_UNSPACED_TOKENS_PER_WORD = 2.5


class _LazyTokens:
    """Tokenises some texts on the first call, once however many threads ask."""

    def __init__(
        self, texts: Texts, stream: TokenStream | None = None, fetch: Callable[[], TokenStream] | None = None
    ) -> None:
        self._texts = texts
        self._fetch = fetch
        self._stream = stream
        self._lock = threading.Lock()

    def __reduce__(self) -> tuple[Any, ...]:
        """Pickle without the lock, which cannot be."""
        return _LazyTokens, (self._texts, self._stream)

    def __call__(self) -> TokenStream:
        with self._lock:
            if self._stream is None:
                report("Cutting the texts into words")
                self._stream = self._fetch() if self._fetch else tokenise(self._texts, offsets=False)
            return self._stream


@dataclass(frozen=True, eq=False)
class IndexedCorpus:
    """The documents that have a reliable position, with their tokens, projected positions and authors.

    Results refer to documents by their row numbers here. The texts are tokenised on first use of `stream`, since
    footprints and maps do without the tokens.

    Attributes
    ----------
    corpus
        The documents themselves.
    space
        Their positions, in metres.

    Examples
    --------
    >>> frame = pd.DataFrame({"text": ["A loft in Fenwick", "Near the pier"], "lat": [38.90, 38.91], "lon": -77.0})
    >>> indexed = IndexedCorpus.of(frame)
    >>> len(indexed), indexed.stream.words[:4]
    (2, ['a', 'loft', 'in', 'fenwick'])
    """

    corpus: Corpus
    space: Space
    _tokens: Callable[[], TokenStream]
    _author_ids: Ints | None = None

    @classmethod
    def of(cls, data: CorpusLike) -> IndexedCorpus:
        """Return the data indexed, or as it is if it already is.

        Parameters
        ----------
        data
            A DataFrame, a GeoDataFrame in any CRS, a path, a list of those, a Corpus, or anything with a `corpus`.
            Columns are guessed, and a GeoDataFrame's active geometry is used rather than any columns of coordinates.
            The data is not changed.

        Raises
        ------
        UnsuitableCorpusError
            If no document has a position.
        """
        if isinstance(data, IndexedCorpus):
            return data
        corpus = as_corpus(data).mapped()
        latitude, longitude = (corpus.documents[axis].to_numpy() for axis in ("latitude", "longitude"))
        return cls(corpus, Space.of(latitude, longitude, corpus.boundary), _LazyTokens(corpus.texts))

    @classmethod
    def on(cls, corpus: Corpus, space: Space, fetch: Callable[[], TokenStream]) -> IndexedCorpus:
        """Return a `Corpus.mapped` whose space is known, with a quicker way to its `stream`, such as a copy on disk."""
        return cls(corpus, space, _LazyTokens(corpus.texts, fetch=fetch))

    def __len__(self) -> int:
        return len(self.space)

    @property
    def author_ids(self) -> Ints:
        """A number per document, the same for one author's documents. Without authors, finding it reads every text."""
        return self.corpus.author_ids if self._author_ids is None else self._author_ids

    @property
    def stream(self) -> TokenStream:
        """The tokens of all the documents."""
        return self._tokens()

    def by_place(self) -> IndexedCorpus:
        """Return the corpus with its authors counted as independent witnesses to what places are called.

        Where many people write at few positions, as in reviews, each position is one author. Otherwise a host's first
        name, which every guest repeats, would pass for the name of the place. Documents that have no author get one
        from `authorship.infer_authors`.
        """
        positions = self.space.position_ids
        anonymous = (self.corpus.documents["author"] == "").to_numpy()
        author_ids = self.corpus.author_codes.astype(np.int64)
        signed = ~anonymous
        if 3 * len(pd.unique(positions[signed])) < len(pd.unique(author_ids[signed])):
            # Whoever has a position to themselves, as hosts do in a file that has listings too, stays one author.
            is_shared = pd.Series(author_ids).groupby(positions).transform("nunique").to_numpy() > 1
            author_ids = np.where(is_shared, author_ids.max() + 1 + positions, author_ids)
        elif not anonymous.any():
            return self
        return self._with_authors(author_ids, anonymous)

    def with_inferred_authors(self) -> IndexedCorpus:
        """Return the corpus with an author from `authorship.infer_authors` for each document that has none."""
        anonymous = (self.corpus.documents["author"] == "").to_numpy()
        return self._with_authors(self.corpus.author_codes.astype(np.int64), anonymous) if anonymous.any() else self

    def _with_authors(self, author_ids: Ints, anonymous: Bools) -> IndexedCorpus:
        if anonymous.any():
            stream = self.stream if anonymous.all() else self.stream.take(anonymous)
            positions = self.space.position_ids[anonymous]
            author_ids[anonymous] = 2 * len(self) + authorship.infer_authors(stream, positions)
        return replace(self, _author_ids=pd.factorize(author_ids)[0].astype(np.int32))

    def with_base_forms(self) -> IndexedCorpus:
        """Return the corpus with each inflected spelling counted as its base word. See `inflection.base_forms`."""
        stream = inflection.base_forms(self.stream, self.languages)
        return self if stream is self.stream else replace(self, _tokens=_LazyTokens(self.corpus.texts, stream))

    def take(self, documents: Bools) -> IndexedCorpus:
        """Return the marked documents, on the same plane."""
        author_ids = pd.factorize(self.author_ids[documents])[0].astype(np.int32)
        stream = self.stream.take(documents).compact()
        corpus = self.corpus.take(documents)
        return IndexedCorpus(corpus, self.space.take(documents), _LazyTokens(corpus.texts, stream), author_ids)

    @cached_property
    def anonymity(self) -> KAnonymity:
        """The test of whether some of the documents have enough authors and positions to be shown."""
        return KAnonymity(self.space, self.author_ids)

    @cached_property
    def population(self) -> Population:
        """All the authors and their positions."""
        return Population(self.space, self.author_ids)

    @cached_property
    def settlements(self) -> Settlements:
        """The separate settlements. Most corpora have one."""
        return Settlements.of(self.space, self.corpus.documents)

    @cached_property
    def weights(self) -> Floats:
        """Each document's weight, such that one author's documents add up to one."""
        return author_weights(self.author_ids)

    @cached_property
    def languages(self) -> list[str]:
        """The codes of up to three main languages, the most used first."""
        return languages.detect(self.stream)

    @cached_property
    def zipf(self) -> Floats:
        """For each of `stream.words`, its Zipf frequency in general use in the corpus's languages."""
        return languages.zipf_frequency(self.stream.words, self.languages)

    @cached_property
    def is_unspaced(self) -> Bools:
        """For each of `stream.words`, whether it is in a script that puts no spaces between words."""
        return np.array([is_unspaced(word) for word in self.stream.words], bool)

    @cached_property
    def sentence(self) -> Ints:
        """For each token, the number of its sentence, counted through the whole corpus."""
        lengths = self.sentence_lengths
        return paged(np.repeat(np.arange(len(lengths), dtype=np.int32), lengths))

    @cached_property
    def sentence_lengths(self) -> Ints:
        """The number of tokens in each sentence of the corpus."""
        return np.diff(np.flatnonzero(np.append(self.stream.gap >= SENTENCE, True))).astype(np.int32)

    @cached_property
    def in_title(self) -> Bools:
        """For each token, whether it is in a title: a short field or, with one long field, a short first sentence."""
        stream = self.stream
        if not len(stream):
            return np.zeros(0, bool)
        lengths = words = np.diff(stream.indptr).reshape(-1, stream.fields)
        if self.is_unspaced.any():
            tokens = np.flatnonzero(self.is_unspaced[stream.word_of_spelling][stream.spelling])
            unspaced = np.diff(np.searchsorted(tokens, stream.indptr)).reshape(lengths.shape)
            words = lengths - unspaced * (1 - 1 / _UNSPACED_TOKENS_PER_WORD)
        short = np.array([field.any() and np.median(field[field > 0]) <= _TITLE_TOKENS for field in words.T])
        if short.any() or stream.fields > 1:
            return paged(np.repeat((short & (words <= 2 * _TITLE_TOKENS)).ravel(), lengths.ravel()))
        first = np.zeros(self.sentence[-1] + 1, bool)
        first[self.sentence[stream.indptr[:-1][lengths[:, 0] > 0]]] = True
        return paged(np.repeat(first & (self.sentence_lengths <= _TITLE_TOKENS), self.sentence_lengths))

    @cached_property
    def can_be_capital(self) -> Bools:
        """For each token, whether its script has capitals and the texts use them, which some sources do not."""
        stream = self.stream
        cased = np.array([spelling[0].lower() != spelling[0].upper() for spelling in stream.spellings], bool)
        is_cased: Bools = cased[stream.spelling]
        is_cased &= 0.01 * is_cased.sum() < stream.capital.sum() < 0.97 * is_cased.sum()
        return paged(is_cased)

    @cached_property
    def has_case(self) -> bool:
        """Whether any of the texts mix capitals and small letters."""
        return bool(self.can_be_capital.any())

    @cached_property
    def case_is_informative(self) -> Bools:
        """For each token, whether a capital would suggest a name: not in a headline, nor at a sentence's start."""
        share = count_by(self.sentence, self.stream.capital, len(self.sentence_lengths)) / self.sentence_lengths
        return paged(
            np.repeat(share < 0.75, self.sentence_lengths) & (self.stream.gap < SENTENCE) & self.can_be_capital
        )

    @cached_property
    def capital_share(self) -> Floats:
        """Each word's share of capitals where `case_is_informative`, or a half if it never stands in such a place."""
        stream, tells = self.stream, self.case_is_informative
        capitalised = count_by(stream.word, tells & stream.capital, len(stream.words))
        return (capitalised + 0.5) / (count_by(stream.word, tells, len(stream.words)) + 1)
