"""Which of a corpus's languages each sentence, word and document is in."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from geotext.arrays import Bools, Floats, Ints, kernel
from geotext.paging import paged
from geotext.text import languages
from geotext.text.indexed import IndexedCorpus

_MAX_LANGUAGES, _LEAST_SHARE = 6, 0.025
_KNOWN_ZIPF = 2.9
_TELLING_ZIPF = 0.8  # how much commoner a word must be in one language than in the others to count for it
_MIN_SHARE = 0.2  # of a document's telling words
_MIN_WORDS = 3


@dataclass(frozen=True, eq=False)
class LanguageTags:
    """The languages of a corpus's parts, each given as its place in `codes`.

    `of_document` has a bit for each language that a document is written in, and one after those for any other
    language. It is 0 where no word tells. `zipf` is each word's general frequency in its own language.
    """

    codes: list[str]
    of_token: Ints
    of_word: Ints
    of_document: Ints
    zipf: Floats

    def tokens_in(self, code: str) -> Bools:
        """Return a mask of the tokens in the sentences of one language."""
        return np.asarray(self.of_token == (self.codes.index(code) if code in self.codes else -1))


def tag_languages(indexed: IndexedCorpus) -> LanguageTags:
    """Return the languages of the sentences, words and documents, by a vote of the words that belong to one only.

    >>> import pandas as pd
    >>> texts = ["The flat is quiet and bright. Die Wohnung ist ruhig und hell.", "There is a garden with trees."]
    >>> tags = tag_languages(IndexedCorpus.of(pd.DataFrame({"text": texts, "lat": 48.1, "lon": 11.5})))
    >>> tags.codes[:2], tags.of_document.tolist()
    (['en', 'de'], [3, 1])
    """
    stream = indexed.stream
    codes = languages.detect(stream, most=_MAX_LANGUAGES, least_share=_LEAST_SHARE) or ["en"]
    zipf = np.column_stack([languages.zipf_frequency(stream.words, [code]) for code in codes])
    vote, kinds = _votes(zipf, stream.words)[stream.word], len(codes) + 2
    vote[stream.capital & (vote == len(codes))] = kinds - 1  # a name, and no foreign word
    by_document = _tally(stream.document, vote, stream.documents, kinds)[:, :-1]
    by_sentence = _tally(indexed.sentence, vote, indexed.sentence.max(initial=-1) + 1, kinds)[:, : len(codes)]
    main = by_document[:, : len(codes)].argmax(axis=1).astype(np.int8)
    of_token = by_sentence.argmax(axis=1).astype(np.int8)[indexed.sentence]
    is_untold = (by_sentence.sum(axis=1) < 2)[indexed.sentence]
    of_token[is_untold] = main[stream.document[is_untold]]
    of_word = _tally(stream.word, of_token, len(stream.words), len(codes)).argmax(axis=1)
    return LanguageTags(codes, paged(of_token), of_word, _bits(by_document), zipf[np.arange(len(zipf)), of_word])


def _votes(zipf: Floats, words: Sequence[str]) -> Ints:
    """Return the language that each word tells of: one past the last if it is in none, and two if in several."""
    count, ordered = zipf.shape[1], np.sort(zipf, axis=1)
    is_known = ordered[:, -1] >= _KNOWN_ZIPF
    is_telling = is_known & (ordered[:, -1] - (ordered[:, -2] if count > 1 else 0) >= _TELLING_ZIPF)
    is_word = np.array([word.isalpha() for word in words], bool)
    return np.select([is_word & is_telling, is_word & ~is_known], [zipf.argmax(axis=1), count], count + 1).astype(
        np.int8
    )


@kernel
def _tally(row: Ints, column: Ints, rows: int, columns: int) -> Ints:
    counts = np.zeros((rows, columns), np.int32)
    for item in range(len(row)):
        counts[row[item], column[item]] += 1
    return counts


def _bits(votes: Ints) -> Ints:
    is_used = (votes >= _MIN_SHARE * votes.sum(axis=1, keepdims=True)) & (votes >= _MIN_WORDS)
    is_short = ~is_used.any(axis=1) & votes[:, :-1].any(axis=1)
    is_used[is_short, votes[is_short, :-1].argmax(axis=1)] = True
    return np.asarray(is_used @ (1 << np.arange(votes.shape[1])))
