"""Finds the passages that several authors share word for word, such as an agency's template."""

from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from geotext import paging
from geotext.arrays import Bools, Ints, kernel
from geotext.parallel import map_lazily
from geotext.text.indexed import IndexedCorpus
from geotext.text.matching import digests
from geotext.text.scanner import FIELD, SENTENCE

# Strangers do write the same few words. A token of Chinese, Japanese or Thai is about half a word.
_RUN_WORDS, _SENTENCE_WORDS = 10, 7
# A passage that more authors have than this is the site's own, such as a generated title, and no agency's.
_MAX_TEMPLATE_AUTHORS, _MAX_TEMPLATE_SHARE = 100, 0.02
_PART_TOKENS = 3_000_000
_MULTIPLIER = 0x3779B97F4A7C15


class Boilerplate(NamedTuple):
    """A mask of the tokens that are `copied`, and `author_ids` in which those who fill in one template are one."""

    copied: Bools
    author_ids: Ints


def find_boilerplate(indexed: IndexedCorpus) -> Boilerplate:
    """Return the passages that several authors have, and who writes from a template.

    A passage is any ten words in a row, or a whole sentence of seven. Numbers are all alike, since templates have them
    filled in. Each is left to one of its authors, chosen by the texts alone and not by their order or positions.

    Authors are joined by the most widespread of their passages, if half of what they write is shared. Where the file
    names no author, one passage is enough. Links go no further, or a few stock phrases would chain a city together.

    >>> texts = ["Loft. We manage 40 flats in this town.", "We manage 41 flats in this town.", "A room"]
    >>> frame = pd.DataFrame({"text": texts, "author": ["a", "b", "c"], "lat": 48.1, "lon": 11.5})
    >>> found = find_boilerplate(IndexedCorpus.of(frame))
    >>> int(found.copied.sum()), found.author_ids.tolist()
    (7, [0, 0, 1])
    """
    stream, author_ids = indexed.stream, indexed.author_ids
    hashes = digests(["0" if word[0].isdigit() else word for word in stream.words]).view(np.int64)
    halves = np.where(indexed.is_unspaced, 1, 2).astype(np.int8)
    count, bounds = author_ids.max() + 1, np.ascontiguousarray(stream.indptr[:: stream.fields])
    priority = _sums_by_author(stream.word, digests(stream.words).view(np.int64), bounds, author_ids, count)
    by_rank = np.argsort(priority, kind="stable").astype(np.int32)
    rank = np.argsort(by_rank).astype(np.int32)[author_ids]
    copied, shared, in_sites = (np.zeros(len(stream), bool) for _ in range(3))

    # The passages are divided by their hashes, so that a part holds every use of its own.
    parts = len(stream) // _PART_TOKENS + 1
    found = map_lazily(
        lambda part: _shared_uses(*_passages(stream.word, stream.gap, bounds, rank, hashes, halves, part, parts)),
        range(parts),
    )
    of_agencies = {name: paging.GrowingArray(np.int32) for name in ("first", "last", "rank", "spread")}
    of_agencies["passage"] = paging.GrowingArray(np.int64)
    for uses in found:
        is_sites = uses["spread"] > max(_MAX_TEMPLATE_AUTHORS, _MAX_TEMPLATE_SHARE * count)
        for marks, own in ((shared, slice(None)), (copied, uses["is_copy"]), (in_sites, is_sites)):
            _mark(marks, uses["first"][own], uses["last"][own])
        for name, column in of_agencies.items():
            column.extend(uses[name][~is_sites])

    widest_spread, widest_passage = np.zeros(count, np.int32), np.zeros(count, np.int64)
    columns = [column.finish() for column in of_agencies.values()]
    for start in range(0, len(columns[0]), _PART_TOKENS):
        first, last, *others = (column[start : start + _PART_TOKENS] for column in columns)
        # A passage that runs on from the site's words into an author's own is no agency's either.
        is_own = ~in_sites[first] & ~in_sites[last]
        _keep_widest(widest_spread, widest_passage, *(column[is_own] for column in others))
        paging.release()
    widest = pd.DataFrame({"author": by_rank, "passage": widest_passage})[widest_spread > 0]
    shared_tokens = _sums_by_author(shared.view(np.int8), np.arange(2), bounds, author_ids, count)
    is_templated = 2 * shared_tokens >= np.bincount(author_ids, np.diff(bounds), count)
    is_templated[author_ids[(indexed.corpus.documents["author"] == "").to_numpy()]] = True
    widest = widest[is_templated[widest["author"]]]
    joined = np.arange(count)
    joined[widest["author"]] = count + pd.factorize(widest["passage"])[0]
    return Boilerplate(copied, pd.factorize(joined[author_ids])[0].astype(np.int32))


def _shared_uses(passage: Ints, first: Ints, last: Ints, rank: Ints) -> dict[str, Any]:
    """Return the uses of the passages that several authors have, with that number as `spread`.

    A use `is_copy` unless its author has the highest rank of them.
    """
    number = pd.factorize(passage)[0]
    pairs = np.sort(number << 32 | rank)
    pairs = pairs[np.diff(pairs, prepend=-1) != 0]
    spread = np.bincount(pairs >> 32).astype(np.int32)
    keeper = pairs[np.cumsum(spread) - 1] & 0xFFFFFFFF
    is_shared = (spread > 1)[number]
    number, rank = number[is_shared], rank[is_shared]
    columns = {"passage": passage[is_shared], "first": first[is_shared], "last": last[is_shared], "rank": rank}
    return columns | {"spread": spread[number], "is_copy": keeper[number] != rank}


@kernel
def _passages(
    word: Ints, gap: Ints, bounds: Ints, rank: Ints, hashes: Ints, halves: Ints, part: int, parts: int
) -> tuple[Ints, Ints, Ints, Ints]:
    """Return the hash, first token, last token and author's rank of one part's runs of words and shorter sentences."""
    passage = np.empty(len(word) * 8 // 7 + 1, np.int64)  # memory is taken only as it is filled
    firsts, lasts = np.empty(len(passage), np.int32), np.empty(len(passage), np.int32)
    ranks, count = np.empty(len(passage), np.int32), 0
    powers = np.ones(2 * _RUN_WORDS, np.int64)
    for exponent in range(1, len(powers)):
        powers[exponent] = powers[exponent - 1] * _MULTIPLIER
    for document in range(len(rank)):
        # The run is a window with a rolling hash, from `first` to just before `stop`.
        stop, end, digest, length = bounds[document], bounds[document + 1], 0, 0
        for first in range(bounds[document], end):
            while length < 2 * _RUN_WORDS and stop < end and (stop == first or gap[stop] != FIELD):
                digest = digest * _MULTIPLIER + hashes[word[stop]]
                length += halves[word[stop]]
                stop += 1
            if gap[first] >= SENTENCE:
                last, own_digest, own_length = first, hashes[word[first]], np.int64(halves[word[first]])
                while last + 1 < stop and gap[last + 1] < SENTENCE:
                    last += 1
                    own_digest = own_digest * _MULTIPLIER + hashes[word[last]]
                    own_length += halves[word[last]]
                if 2 * _SENTENCE_WORDS <= own_length < 2 * _RUN_WORDS and _part_of(own_digest, parts) == part:
                    passage[count], firsts[count], lasts[count], ranks[count] = own_digest, first, last, rank[document]
                    count += 1
            if length >= 2 * _RUN_WORDS and _part_of(digest, parts) == part:
                passage[count], firsts[count], lasts[count], ranks[count] = digest, first, stop - 1, rank[document]
                count += 1
            digest -= hashes[word[first]] * powers[stop - 1 - first]
            length -= halves[word[first]]
    return passage[:count], firsts[:count], lasts[:count], ranks[:count]


@kernel
def _part_of(digest: int, parts: int) -> int:
    return (digest >> 32 & 0xFFFFFFFF) * parts >> 32


@kernel
def _keep_widest(widest_spread: Ints, widest_passage: Ints, rank: Ints, spread: Ints, passage: Ints) -> None:
    """Update each author's most widespread passage. Of equals, it is the one with the highest hash."""
    for use, own in enumerate(rank):
        if (spread[use], passage[use]) > (widest_spread[own], widest_passage[own]):
            widest_spread[own], widest_passage[own] = spread[use], passage[use]


@kernel
def _mark(marks: Bools, first: Ints, last: Ints) -> None:
    for use in range(len(first)):
        marks[first[use] : last[use] + 1] = True


@kernel
def _sums_by_author(kind: Ints, value: Ints, bounds: Ints, author_ids: Ints, authors: int) -> Ints:
    """Return each author's sum of the `value` of each of their tokens' `kind`."""
    sums = np.zeros(authors, np.int64)
    for document, author in enumerate(author_ids):
        for token in range(bounds[document], bounds[document + 1]):
            sums[author] += value[kind[token]]
    return sums
