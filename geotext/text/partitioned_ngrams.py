"""Counts the n-grams of a corpus of any size, holding only a part of it at a time.

The tokens are first sorted into buckets on disk, each with all the uses of some words and the few tokens that follow
each use. A bucket then has every use of every phrase that starts with its words, and so is counted by itself.
"""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import partial

import numpy as np
import pandas as pd
from scipy import sparse

from geotext import paging
from geotext.arrays import Ints, row_ids, shards, to_indptr
from geotext.parallel import distribute_lazily, map_lazily
from geotext.text import ngrams
from geotext.text.ngrams import NgramCounts
from geotext.text.normalisation import THAI_LETTERS
from geotext.text.scanner import PAUSE
from geotext.text.stream import TokenStream

PART_TOKENS = 2_000_000


def count(stream: TokenStream, *, min_documents: int, max_words: int = 3, every_word: bool = False) -> NgramCounts:
    """Return the terms and the matrix of `ngrams.build`, though for a large stream in another order.

    Buckets are counted on the cluster, if there is one. A large matrix stays on disk.
    """
    build = partial(ngrams.build, min_documents=min_documents, max_words=max_words, every_word=every_word)
    if len(stream) <= PART_TOKENS:
        return build(stream).counts()
    partitions = shards(np.diff(stream.indptr[:: stream.fields]), PART_TOKENS)
    plan = _Plan.of(stream, 1 if every_word else min_documents, max_words)
    spelling, gap, document = (paging.GrowingArray(kind) for kind in (np.int32, stream.gap.dtype, np.int32))
    bounds = []
    for own_spelling, own_gap, own_document, sizes in map_lazily(partial(plan.sorted_runs, stream), partitions):
        bounds.append(len(spelling) + to_indptr(sizes))
        spelling.extend(own_spelling)
        gap.extend(own_gap)
        document.extend(own_document)
    columns = [column.finish() for column in (spelling, gap, document)]

    def read(bucket: int) -> tuple[Ints, ...]:
        runs = tuple(np.concatenate([column[own[bucket] : own[bucket + 1]] for own in bounds]) for column in columns)
        paging.release()
        return runs

    paging.trim()
    terms = []

    def matrices() -> Iterator[sparse.csr_array]:
        count_bucket = partial(_count_bucket, build, plan.vocabulary, stream.documents)
        for counts in distribute_lazily(count_bucket, range(plan.buckets), read):
            terms.append(counts.terms)
            yield counts.matrix

    matrix = paging.stack_rows(matrices(), stream.documents, np.int16)
    paging.trim()
    return NgramCounts(pd.concat(terms, ignore_index=True), matrix)


@dataclass(frozen=True, eq=False)
class _Plan:
    """Which words may be frequent, and the bucket that each one's uses go to.

    Attributes
    ----------
    vocabulary
        An empty stream with only those words and their spellings.
    renumbered
        By spelling of the corpus: its number in the vocabulary, or -1.
    bucket, reach
        By spelling of the vocabulary: its bucket, and the most tokens of a phrase that starts with it.
    """

    vocabulary: TokenStream
    renumbered: Ints
    bucket: Ints
    reach: Ints
    buckets: int

    @classmethod
    def of(cls, stream: TokenStream, min_documents: int, max_words: int) -> _Plan:
        uses, kept = stream.spelling_uses, np.flatnonzero((stream.uses >= min_documents)[stream.word_of_spelling])
        renumbered = np.full(len(uses), -1, np.int32)
        renumbered[kept] = np.arange(len(kept))
        nothing = stream.take(np.empty(0, int))
        vocabulary = replace(replace(nothing, spelling=kept).compact(), spelling=nothing.spelling)
        word = vocabulary.word_of_spelling
        is_thai = np.array([bool(re.match(f"[{THAI_LETTERS}]", own)) for own in vocabulary.spellings], bool)
        reach = np.where(is_thai, ngrams.longest_phrase(max_words), max_words)
        runs = shards(np.bincount(word, uses[kept] * reach), PART_TOKENS * max_words)
        bucket_of_word = row_ids(np.array([0, *(run.stop for run in runs)]))
        return cls(vocabulary, renumbered, bucket_of_word[word].astype(np.uint16), reach, len(runs))

    def sorted_runs(self, stream: TokenStream, rows: slice) -> tuple[Ints, Ints, Ints, Ints]:
        """Return the run of tokens from each use in some documents, by bucket, and each bucket's number of tokens.

        Each token has a spelling, a gap and a document. A run starts with a pause, and ends before a rare word.
        """
        tokens = slice(stream.indptr[rows.start * stream.fields], stream.indptr[rows.stop * stream.fields])
        spelling, gap = self.renumbered[stream.spelling[tokens]], stream.gap[tokens]
        document = row_ids(stream.indptr[:: stream.fields][rows.start : rows.stop + 1]) + np.int32(rows.start)
        ends = np.flatnonzero(np.append((gap[1:] >= PAUSE) | (spelling[1:] < 0), True)) + 1
        starts = np.flatnonzero(spelling >= 0)
        lengths = np.minimum(np.repeat(ends, np.diff(ends, prepend=0))[starts] - starts, self.reach[spelling[starts]])
        bucket = self.bucket[spelling[starts]]
        sizes = np.bincount(bucket, lengths, self.buckets).astype(np.int64)
        order = np.argsort(bucket, kind="stable")
        starts, lengths = starts[order], lengths[order]
        indptr = to_indptr(lengths)
        picks = np.repeat((starts - indptr[:-1]).astype(np.int32), lengths) + np.arange(indptr[-1], dtype=np.int32)
        gap = gap[picks]
        gap[indptr[:-1]] = PAUSE
        return spelling[picks], gap, document[picks], sizes


def _count_bucket(
    build: Callable[..., ngrams.NgramIndex],
    vocabulary: TokenStream,
    documents: int,
    spelling: Ints,
    gap: Ints,
    document: Ints,
) -> NgramCounts:
    """Return the counts of the phrases that start a bucket's runs. This is the part of `count` that a worker does."""
    firsts = np.flatnonzero(np.diff(document, prepend=np.int32(-1)))
    runs = replace(vocabulary, spelling=spelling, gap=gap, indptr=np.append(firsts, len(gap)), fields=1)
    starts = np.flatnonzero(gap >= PAUSE).astype(np.int32)
    index = build(runs, starts=starts)
    own = index.matrix
    matrix = sparse.csr_array((own.data, document[firsts][own.indices], own.indptr), shape=(len(index), documents))
    return NgramCounts(index.terms, matrix)
