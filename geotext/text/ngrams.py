"""The n-gram index: every phrase that enough documents use, and where."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd
from scipy import sparse

from geotext.arrays import Bools, Ints, kernel, to_indptr
from geotext.parallel import map_parts, shards
from geotext.text.scanner import JOINERS, PAUSE
from geotext.text.stream import TokenStream

PAPER_MIN_USES = 50
PAPER_DEVIATIONS = 4
PAPER_MIN_CHARACTERS = 3
_SHARD_USES = 200_000


@dataclass(frozen=True, eq=False)
class NgramCounts:
    """An index's `terms` and `matrix`, without the uses that take as much room again."""

    terms: pd.DataFrame
    matrix: sparse.csr_array


@dataclass(frozen=True, eq=False)
class NgramIndex:
    """`terms` has a row per n-gram: its `key`, commonest spelling (`term`), `words`, `uses` and `documents`.

    The uses of term t start at the tokens `tokens[pointer[t]:pointer[t + 1]]`, in reading order.
    """

    stream: TokenStream
    terms: pd.DataFrame
    tokens: Ints
    indptr: Ints

    def __len__(self) -> int:
        return len(self.terms)

    @cached_property
    def matrix(self) -> sparse.csr_array:
        """How often each term (row) is used in each document (column), up to 32,767."""
        rows = to_indptr(self.terms["documents"].to_numpy())
        rows = rows.astype(np.int32) if rows[-1] < 2**31 else rows  # or the columns would be widened to match
        documents, counts = _count_documents(self.tokens, self.indptr, self.stream.document, rows[-1])
        return sparse.csr_array((counts, documents, rows), shape=(len(self), self.stream.documents))

    def counts(self) -> NgramCounts:
        return NgramCounts(self.terms, self.matrix)

    def uses(self, term: int) -> Ints:
        return self.tokens[self.indptr[term] : self.indptr[term + 1]]

    def take(self, keep: Bools) -> "NgramIndex":
        uses = self.terms["uses"].to_numpy()
        terms = self.terms[keep].reset_index(drop=True)
        return NgramIndex(self.stream, terms, self.tokens[np.repeat(keep, uses)], to_indptr(uses[keep]))


def default_min_documents(documents: int) -> int:
    """Grows with the square root of the corpus: 3 for 500 documents, 10 for 5,000, 140 for a million."""
    return max(2, round(0.14 * documents**0.5))


def build(stream: TokenStream, *, min_documents: int = 1, min_uses: int = 1, max_words: int = 3) -> NgramIndex:
    """Grows phrases a word at a time. Only a frequent phrase can start a frequent one, so no other is counted."""
    spellings = np.array(stream.spellings, object)
    words, joiners = np.array(stream.words, object), np.array(JOINERS, object)
    levels, postings = [], []

    def grow(length: int, tokens: Ints, indptr: Ints) -> tuple[Ints, Ints, Ints, Ints]:
        longer, starts, documents = _extend(
            tokens, indptr, length - 1, stream.word, stream.gap, stream.document, len(words), min_documents, min_uses
        )
        example = _commonest_spelling(longer, starts, length, stream.spelling, stream.gap)
        return longer, np.diff(starts), documents, example

    tokens, uses = np.arange(len(stream), dtype=np.int32), np.array([len(stream)])
    for length in range(1, max_words + 1):
        indptr = to_indptr(uses)
        runs = [indptr[run.start : run.stop + 1] for run in shards(uses, max(_SHARD_USES, len(words)))]
        parts = map_parts(lambda run: grow(length, tokens[run[0] : run[-1]], run - run[0]), runs)  # noqa: B023
        tokens, uses, documents, example = map(np.concatenate, zip(*parts, strict=True))
        del parts
        key, term = words[stream.word[example]], spellings[stream.spelling[example]]
        for step in range(1, length):
            key = key + " " + words[stream.word[example + step]]
            term = term + joiners[stream.gap[example + step]] + spellings[stream.spelling[example + step]]
        levels.append((key, term, np.full(len(key), length), uses, documents))
        postings.append(tokens)
    columns = zip(("key", "term", "words", "uses", "documents"), zip(*levels, strict=True), strict=True)
    terms = pd.DataFrame({name: np.concatenate(parts) for name, parts in columns}).astype({"key": "str", "term": "str"})
    return NgramIndex(stream, terms, np.concatenate(postings), to_indptr(terms["uses"].to_numpy()))


def paper_index(stream: TokenStream, *, min_uses: int = PAPER_MIN_USES) -> NgramIndex:
    """The n-grams of McKenzie et al.: used 50 times, of 3 characters, and within 4 standard deviations of the mean.

    The deviation is over the n-grams used 50 times. Over all of them, most used once, it is so small that the cut
    removes the best-known neighbourhoods.
    """
    index = build(stream, min_uses=min_uses)
    uses = index.terms["uses"]
    usual = uses <= uses.mean() + PAPER_DEVIATIONS * uses.std(ddof=0)
    return index.take((usual & (index.terms["term"].str.len() >= PAPER_MIN_CHARACTERS)).to_numpy())


@kernel
def _extend(
    tokens: Ints,
    indptr: Ints,
    length: int,
    word: Ints,
    gap: Ints,
    document: Ints,
    words: int,
    min_documents: int,
    min_uses: int,
) -> tuple[Ints, Ints, Ints]:
    """From the uses of phrases of `length` words, those of the frequent phrases that are a word longer."""
    longer = np.empty(len(tokens), np.int32)
    most = len(tokens) // max(min_documents, min_uses, 1) + 1
    starts, documents = np.zeros(most + 1, np.int64), np.empty(most, np.int64)
    following = np.empty(len(tokens), np.int32)
    met = np.empty(words, np.int32)
    tally = np.zeros((words, 4), np.int32)  # uses, documents, last document + 1, next free place
    count = 0
    for phrase in range(len(indptr) - 1):
        kinds = 0
        for use in range(indptr[phrase], indptr[phrase + 1]):
            at = tokens[use] + length
            following[use] = -1
            if length == 0 or (at < len(word) and gap[at] < PAUSE):
                w = following[use] = word[at]
                if tally[w, 0] == 0:
                    met[kinds] = w
                    kinds += 1
                tally[w, 0] += 1
                tally[w, 1] += tally[w, 2] != document[at] + 1
                tally[w, 2] = document[at] + 1
        for w in met[:kinds]:
            tally[w, 3] = -1
            if tally[w, 1] >= min_documents and tally[w, 0] >= min_uses:
                tally[w, 3], documents[count] = starts[count], tally[w, 1]
                starts[count + 1] = starts[count] + tally[w, 0]
                count += 1
            tally[w, 0] = tally[w, 1] = tally[w, 2] = 0
        for use in range(indptr[phrase], indptr[phrase + 1]):
            w = following[use]
            if w >= 0 and tally[w, 3] >= 0:
                longer[tally[w, 3]] = tokens[use]
                tally[w, 3] += 1
    return longer[: starts[count]], starts[: count + 1], documents[:count]


@kernel
def _commonest_spelling(tokens: Ints, indptr: Ints, length: int, spelling: Ints, gap: Ints) -> Ints:
    """For each phrase, the first token of a use in its commonest spelling."""
    examples = np.empty(len(indptr) - 1, np.int64)
    forms = np.empty((64, 3), np.int64)  # digest, uses, first token
    for phrase in range(len(examples)):
        kinds = best = 0
        for token in tokens[indptr[phrase] : indptr[phrase + 1]]:
            digest = np.int64(spelling[token])
            for at in range(token + 1, token + length):
                digest = (digest * 8 + gap[at]) * 0x3779B97F4A7C15 + spelling[at]
            form = 0
            while form < kinds and forms[form, 0] != digest:
                form += 1
            if form == len(forms):
                continue
            if form == kinds:
                forms[form, 0], forms[form, 1], forms[form, 2] = digest, 0, token
                kinds += 1
            forms[form, 1] += 1
            if forms[form, 1] > forms[best, 1]:
                best = form
        examples[phrase] = forms[best, 2]
    return examples


@kernel
def _count_documents(tokens: Ints, indptr: Ints, document: Ints, size: int) -> tuple[Ints, Ints]:
    documents, counts = np.empty(size, np.int32), np.zeros(size, np.int16)
    entry = -1
    for phrase in range(len(indptr) - 1):
        last = -1
        for token in tokens[indptr[phrase] : indptr[phrase + 1]]:
            entry += document[token] != last
            last = documents[entry] = document[token]
            counts[entry] += counts[entry] < 2**15 - 1
    return documents, counts
