"""Finds many known phrases in new texts at once."""

from collections.abc import Sequence

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from geotext.arrays import Bools, Ints, expand_ranges, to_indptr
from geotext.text.scanner import PAUSE
from geotext.text.stream import TokenStream

_MULTIPLIER = np.uint64(0x9E3779B97F4A7C15)
_CHUNK_TOKENS = 2_000_000


def digests(words: Sequence[str]) -> Ints:
    """Return a 64-bit hash of each word, the same in every stream and every process."""
    return np.asarray(pd.util.hash_array(np.array(words, object), categorize=False))


class PhraseMatcher:
    """Finds a fixed list of phrases in any token stream, by hashes of their words.

    `keys` are distinct phrases, in the form that `stream.keys` returns.
    """

    def __init__(self, keys: Sequence[str]) -> None:
        split = pc.split_pattern(pa.array(keys, pa.large_string()), " ")
        self.lengths = pc.list_value_length(split).to_numpy().astype(np.int64)
        numbered = split.flatten().dictionary_encode()
        words = digests(numbered.dictionary.to_pylist())[numbered.indices.to_numpy()]
        starts = to_indptr(self.lengths)[:-1]
        hashes = words[starts]
        beginnings = [hashes[:0]]
        for step in range(1, self.lengths.max(initial=0)):
            longer = self.lengths > step
            beginnings.append(hashes[longer])
            hashes[longer] = hashes[longer] * _MULTIPLIER + words[starts[longer] + step]
        # The phrases, and after them whatever else begins one. The last flag is for a hash that is not found.
        prefixes = np.concatenate(beginnings)
        self._codes = pd.Index(np.append(hashes, pd.unique(prefixes[~pd.Index(prefixes).isin(hashes)])))
        self._goes_on = np.append(self._codes.isin(prefixes), False)

    def uses(self, stream: TokenStream) -> tuple[Ints, Ints]:
        """Return the phrase's number and the first token of each match, sorted by phrase and then in reading order."""
        word_hashes = digests(stream.words)
        code_of_word = self._codes.get_indexer(word_hashes)
        phrases = [np.empty(0, np.int32)]
        firsts = [np.empty(0, np.int32)]
        for start in range(0, len(stream), _CHUNK_TOKENS):
            words = stream.word[start : start + _CHUNK_TOKENS]
            tokens = start + np.flatnonzero((code_of_word >= 0)[words]).astype(np.int32)
            found, length = code_of_word[stream.word[tokens]], 1
            while len(tokens):
                is_phrase = (found >= 0) & (found < len(self.lengths))
                phrases.append(found[is_phrase].astype(np.int32))
                firsts.append(tokens[is_phrase])
                following = (tokens + length) % len(stream)  # a text's first token is never joined to the one before
                joined = self._goes_on[found] & (stream.gap[following] < PAUSE)
                hashes = (
                    self._codes.to_numpy()[found[joined]] * _MULTIPLIER + word_hashes[stream.word[following[joined]]]
                )
                tokens, found, length = tokens[joined], self._codes.get_indexer(hashes), length + 1
        # One sort of the pairs takes a fraction of the time of a stable sort by phrase.
        pairs = np.concatenate(phrases).astype(np.int64) << 32 | np.concatenate(firsts)
        pairs.sort()
        return (pairs >> 32).astype(np.int32), pairs.astype(np.int32)

    def covered(self, stream: TokenStream) -> Bools:
        """Return a mask of the tokens that are part of a match."""
        phrase, first = self.uses(stream)
        marks = np.zeros(len(stream), bool)
        marks[expand_ranges(first, self.lengths[phrase])[1]] = True
        return marks
