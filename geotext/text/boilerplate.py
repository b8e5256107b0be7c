"""Finds the passages that several authors share word for word, such as an agency's template."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
import pandas as pd

from geotext import paging
from geotext.arrays import Bools, Ints, kernel
from geotext.parallel import map_lazily
from geotext.result_tables import writable
from geotext.text.indexed import IndexedCorpus
from geotext.text.matching import digests
from geotext.text.scanner import FIELD, SENTENCE

# Strangers do write the same few words. A token of Chinese, Japanese or Thai is about half a word.
_RUN_WORDS, _SENTENCE_WORDS = 10, 7
# A passage that more authors have than this is the site's own, such as a generated title, and no agency's.
_MAX_TEMPLATE_AUTHORS, _MAX_TEMPLATE_SHARE = 100, 0.02
_PART_TOKENS = 4_000_000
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
    copied, shared, in_sites = np.zeros((3, len(stream)), bool)

    # The passages are divided by their hashes, so that a part holds every use of its own.
    parts = len(stream) // _PART_TOKENS + 1
    found = map_lazily(
        lambda part: _shared_uses(*_passages(stream.word, stream.gap, bounds, rank, hashes, halves, part, parts)),
        range(parts),
    )

    def of_agencies() -> Iterator[pd.DataFrame]:
        for uses in found:
            is_sites = uses["spread"] > max(_MAX_TEMPLATE_AUTHORS, _MAX_TEMPLATE_SHARE * count)
            for marks, own in ((shared, uses), (copied, uses[uses.pop("is_copy")]), (in_sites, uses[is_sites])):
                _mark(marks, writable(own["first"]), writable(own["last"]))
            yield uses[~is_sites]

    widest = pd.DataFrame({"rank": [], "passage": [], "spread": []}, dtype=int)
    for uses in paging.batches(paging.stack_frames(of_agencies())):
        # A passage that runs on from the site's words into an author's own is no agency's either.
        uses = pd.concat([widest, uses.loc[~in_sites[uses["first"]] & ~in_sites[uses["last"]], widest.columns]])
        uses = uses[uses["spread"] == uses.groupby("rank")["spread"].transform("max")]
        widest = uses.groupby("rank", as_index=False).max()
    widest["author"] = by_rank[widest["rank"]]
    shared_tokens = _sums_by_author(shared.view(np.int8), np.arange(2), bounds, author_ids, count)
    is_templated = 2 * shared_tokens >= np.bincount(author_ids, np.diff(bounds), count)
    is_templated[author_ids[(indexed.corpus.documents["author"] == "").to_numpy()]] = True
    widest = widest[is_templated[widest["author"]]]
    joined = np.arange(count)
    joined[widest["author"]] = count + pd.factorize(widest["passage"])[0]
    return Boilerplate(copied, pd.factorize(joined[author_ids])[0].astype(np.int32))


def _shared_uses(passage: Ints, first: Ints, last: Ints, rank: Ints) -> pd.DataFrame:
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
    return pd.DataFrame(columns | {"spread": spread[number], "is_copy": keeper[number] != rank}, copy=False)


@kernel
def _passages(
    word: Ints, gap: Ints, bounds: Ints, rank: Ints, hashes: Ints, halves: Ints, part: int, parts: int
) -> tuple[Ints, Ints, Ints, Ints]:
    """Return the hash, first token, last token and author's rank of one part's runs of words and shorter sentences."""
    passage = np.empty(len(word) * 8 // 7 + 1, np.int64)  # memory is taken only as it is filled
    firsts, lasts = np.empty(len(passage), np.int32), np.empty(len(passage), np.int32)
    ranks, count = np.empty(len(passage), np.int32), 0
    for document in range(len(rank)):
        for first in range(bounds[document], bounds[document + 1]):
            digest = length = 0
            may_be_sentence = gap[first] >= SENTENCE
            for last in range(first, len(word)):
                digest = digest * _MULTIPLIER + hashes[word[last]]
                length += halves[word[last]]
                following = gap[last + 1] if last + 1 < len(word) else FIELD
                is_run = length >= 2 * _RUN_WORDS
                is_sentence = may_be_sentence and following >= SENTENCE and length >= 2 * _SENTENCE_WORDS
                if (is_run or is_sentence) and (digest >> 32 & 0xFFFFFFFF) * parts >> 32 == part:
                    passage[count], firsts[count], lasts[count], ranks[count] = digest, first, last, rank[document]
                    count += 1
                may_be_sentence &= following < SENTENCE
                if is_run or following == FIELD:
                    break
    return passage[:count], firsts[:count], lasts[:count], ranks[:count]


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
