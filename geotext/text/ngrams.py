"""The n-gram index: every phrase that enough documents use, and where."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd
from scipy import sparse

from geotext.arrays import Bools, Ints, kernel, shards, to_indptr
from geotext.parallel import map_parts
from geotext.text.normalisation import THAI_LETTERS
from geotext.text.scanner import JOINERS, PAUSE
from geotext.text.stream import TokenStream

PAPER_MIN_USES = 50
PAPER_DEVIATIONS = 4
PAPER_MIN_CHARACTERS = 3
_SHARD_USES = 200_000
_MAX_THAI_TOKENS = 12
# The columns of the tally that `_extend` keeps for each following word. The last document is stored plus one.
_USES, _DOCUMENTS, _LAST_DOCUMENT, _NEXT_SLOT = range(4)


@dataclass(frozen=True, eq=False)
class NgramCounts:
    """An n-gram index's `terms` and `matrix`, without the positions of the uses, which double its size."""

    terms: pd.DataFrame
    matrix: sparse.csr_array


@dataclass(frozen=True, eq=False)
class NgramIndex:
    """The frequent n-grams of a token stream, and where each is used.

    `terms` has a row per n-gram: its `key`, commonest spelling (`term`), `words`, `uses` and `documents`.
    The uses of term t start at the tokens `tokens[indptr[t]:indptr[t + 1]]`, in reading order.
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
        if rows[-1] < 2**31:
            rows = rows.astype(np.int32)  # or scipy would widen the column indices to match
        documents, counts = _count_documents(self.tokens, self.indptr, self.stream.document, rows[-1])
        return sparse.csr_array((counts, documents, rows), shape=(len(self), self.stream.documents))

    def counts(self) -> NgramCounts:
        """Return the terms and the term-document matrix alone."""
        return NgramCounts(self.terms, self.matrix)

    def uses(self, term: int) -> Ints:
        """Return the first token of each use of the term in this row of `terms`."""
        return self.tokens[self.indptr[term] : self.indptr[term + 1]]

    def take(self, keep: Bools) -> NgramIndex:
        """Return an index of the terms that a mask marks."""
        uses = self.terms["uses"].to_numpy()
        terms = self.terms[keep].reset_index(drop=True)
        return NgramIndex(self.stream, terms, self.tokens[np.repeat(keep, uses)], to_indptr(uses[keep]))


def default_min_documents(documents: int) -> int:
    """Return how many documents must use a term: 3 in a corpus of 500, 10 in 5,000, 140 in a million."""
    return max(2, round(0.14 * documents**0.5))


def longest_phrase(max_words: int) -> int:
    """Return the most tokens that a phrase can have, which a Thai one may reach."""
    return max(max_words, _MAX_THAI_TOKENS) if max_words > 1 else 1


def build(
    stream: TokenStream,
    *,
    min_documents: int = 1,
    min_uses: int = 1,
    max_words: int = 3,
    every_word: bool = False,
    starts: Ints | None = None,
) -> NgramIndex:
    """Return the index of all phrases of up to `max_words` words that have enough documents and uses.

    With `every_word`, a single word needs only one use. With `starts`, a phrase counts only from those tokens.

    Phrases grow a word at a time. Only a frequent phrase can start a frequent one, so no other is counted. A Thai
    token is less than a syllable, so Thai phrases grow to twelve.

    >>> from geotext.text.stream import tokenise
    >>> stream = tokenise(pd.DataFrame({"text": ["Loft in Old Town", "Old Town, by the pier"]}))
    >>> build(stream, min_documents=2).terms["term"].tolist()
    ['Old', 'Town', 'Old Town']
    """
    spellings = np.array(stream.spellings, object)
    words = np.array(stream.words, object)
    joiners = np.array(JOINERS, object)
    levels = []
    postings = []

    def grow(length: int, tokens: Ints, indptr: Ints) -> tuple[Ints, Ints, Ints, Ints]:
        least = (1, 1) if every_word and length == 1 else (min_documents, min_uses)
        longer, offsets, documents = _extend(
            tokens, indptr, length - 1, stream.word, stream.gap, stream.document, len(words), *least
        )
        example = _commonest_spelling(longer, offsets, length, stream.spelling, stream.gap)
        return longer, np.diff(offsets), documents, example

    # The start is one empty phrase, which is used at every token.
    tokens = np.arange(len(stream), dtype=np.int32) if starts is None else starts
    uses = np.array([len(tokens)])
    for length in range(1, longest_phrase(max_words) + 1):
        indptr = to_indptr(uses)
        runs = [indptr[run.start : run.stop + 1] for run in shards(uses, max(_SHARD_USES, len(words)))]
        parts = map_parts(lambda run: grow(length, tokens[run[0] : run[-1]], run - run[0]), runs)  # noqa: B023
        tokens, uses, documents, example = map(np.concatenate, zip(*parts, strict=True))
        del parts
        key = words[stream.word[example]]
        term = spellings[stream.spelling[example]]
        for step in range(1, length):
            key = key + " " + words[stream.word[example + step]]
            term = term + joiners[stream.gap[example + step]] + spellings[stream.spelling[example + step]]
        levels.append((key, term, np.full(len(key), length), uses, documents))
        postings.append(tokens)
        if length >= max_words:
            is_thai = pd.Series(term, dtype="str").str.fullmatch(f"[{THAI_LETTERS}]+").to_numpy()
            if not is_thai.any():
                break
            tokens, uses = tokens[np.repeat(is_thai, uses)], uses[is_thai]
    columns = zip(("key", "term", "words", "uses", "documents"), zip(*levels, strict=True), strict=True)
    terms = pd.DataFrame({name: np.concatenate(parts) for name, parts in columns}).astype({"key": "str", "term": "str"})
    return NgramIndex(stream, terms, np.concatenate(postings), to_indptr(terms["uses"].to_numpy()))


def paper_index(stream: TokenStream, *, min_uses: int = PAPER_MIN_USES) -> NgramIndex:
    """Return the index of the n-grams that McKenzie et al. (2018) keep.

    Those have at least 50 uses and 3 characters, and at most 4 standard deviations more uses than the mean. The
    deviation is over the n-grams used 50 times. Over all of them, most used once, it is so small that the cut removes
    the best-known neighbourhoods.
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
    """Return the uses, their offsets and the document counts of the frequent phrases of `length` + 1 words."""
    longer = np.empty(len(tokens), np.int32)
    most = len(tokens) // max(min_documents, min_uses, 1) + 1
    starts = np.zeros(most + 1, np.int64)
    documents = np.empty(most, np.int64)
    following = np.empty(len(tokens), np.int32)
    seen = np.empty(words, np.int32)
    tally = np.zeros((words, 4), np.int32)
    count = 0
    for phrase in range(len(indptr) - 1):
        distinct = 0
        for use in range(indptr[phrase], indptr[phrase + 1]):
            at = tokens[use] + length
            following[use] = -1
            if length == 0 or (at < len(word) and gap[at] < PAUSE):
                w = following[use] = word[at]
                if tally[w, _USES] == 0:
                    seen[distinct] = w
                    distinct += 1
                tally[w, _USES] += 1
                tally[w, _DOCUMENTS] += tally[w, _LAST_DOCUMENT] != document[at] + 1
                tally[w, _LAST_DOCUMENT] = document[at] + 1
        for w in seen[:distinct]:
            tally[w, _NEXT_SLOT] = -1
            if tally[w, _DOCUMENTS] >= min_documents and tally[w, _USES] >= min_uses:
                tally[w, _NEXT_SLOT] = starts[count]
                documents[count] = tally[w, _DOCUMENTS]
                starts[count + 1] = starts[count] + tally[w, _USES]
                count += 1
            tally[w, _USES] = tally[w, _DOCUMENTS] = tally[w, _LAST_DOCUMENT] = 0
        for use in range(indptr[phrase], indptr[phrase + 1]):
            w = following[use]
            if w >= 0 and tally[w, _NEXT_SLOT] >= 0:
                longer[tally[w, _NEXT_SLOT]] = tokens[use]
                tally[w, _NEXT_SLOT] += 1
    return longer[: starts[count]], starts[: count + 1], documents[:count]


@kernel
def _commonest_spelling(tokens: Ints, indptr: Ints, length: int, spelling: Ints, gap: Ints) -> Ints:
    """Return, for each phrase, the first token of a use in its commonest spelling."""
    examples = np.empty(len(indptr) - 1, np.int64)
    forms = np.empty((64, 3), np.int64)  # digest, uses, first token
    for phrase in range(len(examples)):
        distinct = best = 0
        for token in tokens[indptr[phrase] : indptr[phrase + 1]]:
            digest = np.int64(spelling[token])
            for at in range(token + 1, token + length):
                digest = (digest * 8 + gap[at]) * 0x3779B97F4A7C15 + spelling[at]
            form = 0
            while form < distinct and forms[form, 0] != digest:
                form += 1
            if form == len(forms):
                continue
            if form == distinct:
                forms[form, 0], forms[form, 1], forms[form, 2] = digest, 0, token
                distinct += 1
            forms[form, 1] += 1
            if forms[form, 1] > forms[best, 1]:
                best = form
        examples[phrase] = forms[best, 2]
    return examples


@kernel
def _count_documents(tokens: Ints, indptr: Ints, document: Ints, size: int) -> tuple[Ints, Ints]:
    """Return the column indices and the counts of the term-document matrix."""
    documents = np.empty(size, np.int32)
    counts = np.zeros(size, np.int16)
    entry = -1
    for phrase in range(len(indptr) - 1):
        last = -1
        for token in tokens[indptr[phrase] : indptr[phrase + 1]]:
            entry += document[token] != last
            last = documents[entry] = document[token]
            counts[entry] += counts[entry] < 2**15 - 1
    return documents, counts
