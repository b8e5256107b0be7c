"""The token stream: the one tokenisation from which n-grams, contexts and excerpts all derive."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import pairwise

import numpy as np
import pandas as pd
import pyarrow as pa

from geotext.arrays import Bools, Ints, kernel, row_ids, to_indptr
from geotext.corpus.texts import Texts
from geotext.errors import UnsuitableCorpusError
from geotext.paging import GrowingArray, factorize, paged, release
from geotext.parallel import distribute_lazily
from geotext.result_tables import Tables, array_tables, table_arrays
from geotext.text import packed_strings, scanner
from geotext.text.normalisation import fold

MAX_TOKENS = 2_000_000_000  # tokens are numbered in 32 bits
_COUNTED_AT_ONCE = 8_000_000
_TEXTS = ("spellings", "words")
_NUMBERS = ("word_of_spelling", "spelling", "gap", "indptr")


@dataclass(frozen=True, eq=False)
class Partition:
    """The tokens of some documents, numbered by the partition's own spellings."""

    spellings: list[str]
    spelling: Ints
    gap: Ints
    offset: Ints
    lengths: Ints


@dataclass(frozen=True, eq=False)
class TokenStream:
    """Every token of a corpus in reading order: document by document, and field by field within each.

    A token has a `spelling` (as written, so with its case), a `word` (without case or accents), the `gap` before
    it (a constant of `scanner`, which also marks sentences) and, if asked for, its byte `offset` in its field.
    Field f of document d holds the tokens from `indptr[d * fields + f]` to the next entry of `indptr`.
    """

    spellings: Sequence[str]
    words: Sequence[str]
    word_of_spelling: Ints
    spelling: Ints
    gap: Ints
    offset: Ints
    indptr: Ints
    fields: int

    def __len__(self) -> int:
        return len(self.spelling)

    @property
    def documents(self) -> int:
        """The number of documents."""
        return (len(self.indptr) - 1) // self.fields

    @cached_property
    def word(self) -> Ints:
        """For each token, its index in `words`."""
        return paged(self.word_of_spelling[self.spelling])

    @cached_property
    def document(self) -> Ints:
        """For each token, its document's row number."""
        return paged(row_ids(self.indptr[:: self.fields]))

    @cached_property
    def spelling_uses(self) -> Ints:
        """For each of `spellings`, its number of tokens."""
        uses = np.zeros(len(self.spellings), np.int64)
        for first in range(0, len(self), _COUNTED_AT_ONCE):
            uses += np.bincount(self.spelling[first : first + _COUNTED_AT_ONCE], minlength=len(uses))
            if first:
                release()
        return uses

    @cached_property
    def uses(self) -> Ints:
        """For each of `words`, its number of tokens."""
        return np.bincount(self.word_of_spelling, self.spelling_uses, len(self.words)).astype(np.int64)

    @cached_property
    def word_numbers(self) -> dict[str, int]:
        """Each word's index in `words`."""
        return {word: number for number, word in enumerate(self.words)}

    @cached_property
    def spelling_is_capital(self) -> Bools:
        """For each of `spellings`, whether it starts with a capital."""
        return np.array([spelling[0].isupper() for spelling in self.spellings], bool)

    @cached_property
    def capital(self) -> Bools:
        """For each token, whether it starts with a capital."""
        return paged(self.spelling_is_capital[self.spelling])

    def with_words(self, of_word: Ints) -> TokenStream:
        """Return the stream in which each word counts as another, such as its lemma."""
        if np.array_equal(of_word, np.arange(len(self.words))):
            return self
        changed = replace(self, word_of_spelling=of_word[self.word_of_spelling])
        vars(changed)["word_numbers"] = self.word_numbers  # which is large, and the same
        return changed

    def without(self, tokens: Bools) -> TokenStream:
        """Return the same documents without the marked tokens. No phrase spans the hole that one leaves."""
        kept = np.flatnonzero(~tokens)
        gaps = self.gap[:0]
        if len(kept):
            # A kept token's gap becomes the widest since the kept token before it, and a removed one is a pause.
            widened = np.where(tokens, np.maximum(self.gap, scanner.PAUSE), self.gap)[: kept[-1] + 1]
            gaps = np.maximum.reduceat(widened, np.append(0, kept[:-1] + 1))
        return replace(
            self,
            spelling=self.spelling[kept],
            gap=gaps,
            offset=self._offsets(kept),
            indptr=np.searchsorted(kept, self.indptr),
        )

    def take(self, documents: Bools | Ints) -> TokenStream:
        """Return the stream of some documents. Words keep their numbers, so some may have no use."""
        rows = np.flatnonzero(documents) if documents.dtype == bool else documents.astype(np.int64)
        lengths = np.diff(self.indptr[rows[:, None] * self.fields + np.arange(self.fields + 1)])
        indptr = to_indptr(lengths.ravel())
        shifts = (self.indptr[rows * self.fields] - indptr[: -1 : self.fields]).astype(np.int32)
        kept = np.repeat(shifts, lengths.sum(axis=1)) + np.arange(indptr[-1], dtype=np.int32)
        return replace(
            self, spelling=self.spelling[kept], gap=self.gap[kept], offset=self._offsets(kept), indptr=indptr
        )

    def _offsets(self, tokens: Ints) -> Ints:
        return self.offset[tokens] if len(self.offset) else self.offset

    def compact(self) -> TokenStream:
        """Return the stream without the spellings and words that have no use."""
        spelling, used = pd.factorize(self.spelling)
        word_of_spelling, words = pd.factorize(self.word_of_spelling[used])
        return replace(
            self,
            spellings=[self.spellings[number] for number in used.tolist()],
            words=[self.words[number] for number in words.tolist()],
            word_of_spelling=word_of_spelling.astype(np.int32),
            spelling=spelling.astype(np.int32),
        )

    def to_tables(self) -> Tables:
        """Return the stream, without its offsets, as plain tables."""
        texts = {name: packed_strings.to_series(getattr(self, name)).to_frame(name) for name in _TEXTS}
        return texts | array_tables(**{name: np.asarray(getattr(self, name)) for name in _NUMBERS})

    @classmethod
    def from_tables(cls, tables: Tables, *, fields: int) -> TokenStream:
        """Return the stream that `to_tables` wrote."""
        spellings, words = (packed_strings.from_arrow(pa.chunked_array(tables[name][name])) for name in _TEXTS)
        word_of_spelling, spelling, gap, indptr = table_arrays(tables, *_NUMBERS)
        return cls(spellings, words, word_of_spelling, spelling, gap, np.empty(0, np.int32), indptr, fields)

    def keys(self) -> list[str]:
        """Return the words of each field, with a space between."""
        words = [self.words[word] for word in self.word.tolist()]
        return [" ".join(words[first:stop]) for first, stop in pairwise(self.indptr.tolist())]

    def field(self, tokens: Ints) -> Ints:
        """Return the number of the field that each of these tokens is in."""
        return self._cells(tokens) % self.fields

    def _cells(self, tokens: Ints) -> Ints:
        return np.searchsorted(self.indptr, tokens, side="right") - 1

    def find(self, key: str, *, across: int = scanner.PAUSE) -> Ints:
        """Return the first token of each use of a phrase, given as its `key`, with no gap of `across` or more in it."""
        numbers = [self.word_numbers.get(word, -1) for word in key.split(" ")]
        tokens = _marked(self.spelling[: max(0, len(self) - len(numbers) + 1)], self.word_of_spelling == numbers[0])
        for step, number in enumerate(numbers[1:], 1):
            following = self.word_of_spelling[self.spelling[tokens + step]]
            tokens = tokens[(following == number) & (self.gap[tokens + step] < across)]
        return tokens

    def documents_of(self, tokens: Ints) -> Ints:
        """Return the `document` of some tokens, without working out every token's."""
        return (self._cells(tokens) // self.fields).astype(np.int32)


@kernel
def _marked(spelling: Ints, is_marked: Bools) -> Ints:
    """Return the tokens whose spellings a mask marks."""
    tokens, count = np.empty(len(spelling), np.int32), 0
    for token in range(len(spelling)):
        if is_marked[spelling[token]]:
            tokens[count] = token
            count += 1
    return tokens[:count].astype(np.int64)


def tokenise(texts: Texts | pd.DataFrame, *, offsets: bool = True) -> TokenStream:
    """Return the token stream of texts that have a row per document and a column per field.

    Without `offsets` the stream is smaller, but excerpts cannot be cut from it.

    >>> tokenise(pd.DataFrame({"text": ["Café in St. Mary's"]})).words
    ['cafe', 'in', 'st', 'marys']
    """
    if not isinstance(texts, Texts):
        texts = Texts.of(texts)
    partitions = distribute_lazily(tokenise_partition, texts.partitions(), lambda part: (part.frame(), offsets))
    return merge(partitions, fields=len(texts.fields))


def tokenise_partition(texts: pd.DataFrame, offsets: bool) -> Partition:
    """Return the tokens of some documents. This is the part of `tokenise` that a worker does."""
    columns = [pa.chunked_array(column.astype("str")).cast(pa.large_string()) for _, column in texts.items()]
    joined = pa.concat_arrays(
        [pa.array([], pa.large_string()), *(chunk for column in columns for chunk in column.chunks)]
    )
    _, bounds_buffer, data_buffer = joined.buffers()
    bounds = np.frombuffer(bounds_buffer, np.int64, len(joined) + 1).copy()
    raw = data_buffer.to_pybytes()[: bounds[-1]]
    data = np.frombuffer(raw, np.uint8)
    # The bytes lie field by field, and the tokens are wanted document by document.
    order = np.arange(len(joined)).reshape(len(columns), -1).T.flatten()
    starts, stops, gap, indptr = scanner.find_tokens(data, bounds, order, scanner.character_classes(data))
    spelling, firsts = scanner.number_spellings(data, starts, stops)
    spellings = [raw[a:b].decode() for a, b in zip(starts[firsts].tolist(), stops[firsts].tolist(), strict=True)]
    lengths = np.diff(indptr)
    offset = starts - np.repeat(bounds[order], lengths) if offsets else starts[:0]
    return Partition(spellings, spelling, gap, offset.astype(np.int32), lengths)


def merge(partitions: Iterable[Partition], *, fields: int) -> TokenStream:
    """Return one stream from consecutive partitions, the same wherever the documents were divided."""
    spelling, gap, offset, indptr = map(GrowingArray, (np.int32, np.uint8, np.int32, np.int64))
    indptr.extend(np.zeros(1))
    own_spellings, bounds = [], [0]
    for part in partitions:
        indptr.extend(len(spelling) + np.cumsum(part.lengths))
        own_spellings.append(pa.array(part.spellings, pa.large_string()))
        spelling.extend(part.spelling)
        bounds.append(len(spelling))
        gap.extend(part.gap)
        offset.extend(part.offset)
        if len(spelling) > MAX_TOKENS:
            raise UnsuitableCorpusError(
                f"This has more than {MAX_TOKENS:,} words, the most that can be indexed. Narrow it."
            )
    spellings, numbers = _number(own_spellings)
    tokens = spelling.finish()
    for own, (first, stop) in zip(numbers, pairwise(bounds), strict=True):
        tokens[first:stop] = own[tokens[first:stop]]
        if first:
            release()
    del own_spellings, numbers
    folded = (list(map(fold, batch)) for batch in packed_strings.batches(spellings))
    words, word_numbers = _number([pa.array(batch, pa.large_string()) for batch in folded])
    return TokenStream(
        spellings=spellings,
        words=words,
        word_of_spelling=np.concatenate([np.empty(0, np.int32), *word_numbers]),
        spelling=tokens,
        gap=gap.finish(),
        offset=offset.finish(),
        indptr=indptr.finish(),
        fields=fields,
    )


def _number(parts: list[pa.Array]) -> tuple[Sequence[str], list[Ints]]:
    """Return the distinct strings in the order in which they first come, and each part's strings as their numbers."""
    numbers, distinct = factorize(pa.chunked_array(parts, pa.large_string()))
    return packed_strings.from_arrow(distinct), np.split(numbers, np.cumsum([len(part) for part in parts], dtype=int))[
        :-1
    ]


def keys(phrases: Sequence[str]) -> list[str]:
    """Return phrases in the form in which they are matched: folded words with a space between.

    >>> keys(["Côte-des-Neiges"])
    ['cote des neiges']
    """
    if not len(phrases):  # as in an empty log of decisions, which then need not wait for numba to start
        return []
    return tokenise(pd.DataFrame({"phrase": pd.array(list(phrases), dtype="str")}), offsets=False).keys()
