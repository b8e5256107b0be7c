"""Finds the passages that several authors share word for word, such as an agency's template."""

from typing import NamedTuple

import numpy as np
import pandas as pd

from geotext.arrays import Bools, Ints, kernel
from geotext.text.indexed import IndexedCorpus
from geotext.text.matching import digests
from geotext.text.scanner import FIELD, SENTENCE

# Strangers do write the same few words. A token of Chinese, Japanese or Thai is about half a word.
_RUN_WORDS, _SENTENCE_WORDS = 10, 7
# A passage that more authors have than this is the site's own, such as a generated title, and no agency's.
_MAX_TEMPLATE_AUTHORS, _MAX_TEMPLATE_SHARE = 100, 0.02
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
    passage, first, last = _passages(stream.word, stream.gap, hashes, halves)
    author, count = author_ids[stream.document], author_ids.max() + 1
    priority = np.zeros(count, np.int64)
    np.add.at(priority, author, digests(stream.words).view(np.int64)[stream.word])
    rank = np.argsort(np.argsort(priority, kind="stable")).astype(np.int32)
    numbers, distinct = pd.factorize(passage, size_hint=len(passage))
    copied, shared, is_shared = _mark_copies(numbers, len(distinct), first, last, rank[author])

    first, last = first[is_shared], last[is_shared]
    uses = pd.DataFrame({"author": author[first], "passage": passage[is_shared]})
    uses["spread"] = uses.groupby("passage")["author"].transform("nunique")
    is_sites = (uses["spread"] > max(_MAX_TEMPLATE_AUTHORS, _MAX_TEMPLATE_SHARE * count)).to_numpy()
    # So is one that runs on from the site's words into an author's own.
    edges = np.bincount(first[is_sites], minlength=len(stream) + 1) - np.bincount(
        last[is_sites] + 1, minlength=len(stream) + 1
    )
    in_sites = np.cumsum(edges) > 0
    uses = uses[~in_sites[first] & ~in_sites[last]]
    widest = uses.sort_values(["spread", "passage"]).drop_duplicates("author", keep="last")
    is_templated = 2 * np.bincount(author, shared, count) >= np.bincount(author, minlength=count)
    is_templated[author_ids[(indexed.corpus.documents["author"] == "").to_numpy()]] = True
    widest = widest[is_templated[widest["author"]]]
    joined = np.arange(count)
    joined[widest["author"]] = count + pd.factorize(widest["passage"])[0]
    return Boilerplate(copied, pd.factorize(joined[author_ids])[0].astype(np.int32))


@kernel
def _passages(word: Ints, gap: Ints, hashes: Ints, halves: Ints) -> tuple[Ints, Ints, Ints]:
    """Return the hash, first token and last token of each run of words, and of each sentence that is shorter."""
    passage = np.empty(len(word) * 8 // 7 + 1, np.int64)
    firsts, lasts = np.empty(len(passage), np.int32), np.empty(len(passage), np.int32)
    count = 0
    for first in range(len(word)):
        digest = length = 0
        may_be_sentence = gap[first] >= SENTENCE
        for last in range(first, len(word)):
            digest = digest * _MULTIPLIER + hashes[word[last]]
            length += halves[word[last]]
            following = gap[last + 1] if last + 1 < len(word) else FIELD
            is_run = length >= 2 * _RUN_WORDS
            if is_run or (may_be_sentence and following >= SENTENCE and length >= 2 * _SENTENCE_WORDS):
                passage[count], firsts[count], lasts[count] = digest, first, last
                count += 1
            may_be_sentence &= following < SENTENCE
            if is_run or following == FIELD:
                break
    return passage[:count], firsts[:count], lasts[:count]


@kernel
def _mark_copies(passage: Ints, passages: int, first: Ints, last: Ints, rank: Ints) -> tuple[Bools, Bools, Bools]:
    """Return masks of the tokens that are copied, of those that are shared, and of the uses of shared passages."""
    keeper, other = np.full(passages, -1, np.int32), np.full(passages, 2**31 - 1, np.int32)
    for use in range(len(passage)):
        keeper[passage[use]] = max(keeper[passage[use]], rank[first[use]])
        other[passage[use]] = min(other[passage[use]], rank[first[use]])
    is_shared = (keeper != other)[passage]
    copied, shared = np.zeros(len(rank), np.bool_), np.zeros(len(rank), np.bool_)
    for use in range(len(passage)):
        if not is_shared[use]:
            continue
        shared[first[use] : last[use] + 1] = True
        if keeper[passage[use]] != rank[first[use]]:
            copied[first[use] : last[use] + 1] = True
    return copied, shared, is_shared
