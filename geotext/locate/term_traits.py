"""What a corpus shows about each term, in numbers that mean the same in any city and language."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from geotext.arrays import Floats, Ints, count_by
from geotext.locate.training_texts import TermCounts
from geotext.text.scanner import SENTENCE
from geotext.text.stream import TokenStream

_WORDS_READ = 3  # only a Thai phrase has more tokens


@dataclass(frozen=True, eq=False)
class TermWords:
    """Each term's `key` and its length in words and, if it is one word, its `capitalised_share`.

    Every word of a term must be a term too.
    """

    keys: pd.Series
    lengths: Ints
    capitalised_share: Floats

    @classmethod
    def of(cls, stream: TokenStream, terms: pd.DataFrame) -> TermWords:
        """Return the words of a stream's n-grams."""
        word = pd.Index(stream.words, dtype="str").get_indexer(terms["key"])
        return cls(terms["key"], terms["words"].to_numpy(), _capitalised_shares(stream)[word])

    def words(self, terms: Ints) -> Ints:
        """Return some terms' words, as terms, with a row for each place. A short term repeats its last word."""
        split = pc.split_pattern(pa.array(self.keys.iloc[terms].tolist(), pa.large_string()), " ")
        singles = np.flatnonzero(self.lengths == 1)
        numbers = singles[pd.Index(self.keys.iloc[singles]).get_indexer(split.flatten().to_pandas())]
        places = np.minimum(np.arange(_WORDS_READ)[:, None], self.lengths[terms] - 1)
        return np.asarray(numbers[split.offsets.to_numpy()[:-1] + places])


def term_traits(spelt: TermWords, counts: TermCounts, terms: Ints) -> pd.DataFrame:
    """Return a row of traits for each of some terms, which must all have an author."""
    authors, words = counts.authors, spelt.words(terms)
    count, lengths = authors.count[terms], spelt.lengths[terms]
    traits = {
        "authors": np.log(np.minimum(count, 1000)),
        "one_author": count == 1,
        "rarity": np.log(np.minimum(authors.count.max(initial=1) / count, 3000)),
        "concentration": np.sqrt(authors.concentration[terms]),
        "two_words": lengths == 2,
        "three_words": lengths > 2,
        "capitalised_share": counts.capitals[terms] / count,
        "usual_context": counts.context[terms] / count,
        "rarest_word_excess": np.log1p(authors.count[words].min(axis=0)) - np.log1p(count),
        "word_concentration": np.sqrt(authors.concentration[words].max(axis=0)),
        "word_capitalised_share": spelt.capitalised_share[words].max(axis=0),
        "word_length": np.log1p(spelt.keys.str.len().to_numpy()[words].max(axis=0)),
        "has_number": spelt.keys.str[:1].str.isdigit().to_numpy()[words].any(axis=0),
    }
    return pd.DataFrame({name: values.astype(np.float32) for name, values in traits.items()})


def _capitalised_shares(stream: TokenStream) -> Floats:
    """Return by word how often it has a capital within a sentence, shrunk where it is seldom there."""
    uses = count_by(stream.spelling, stream.gap < SENTENCE, len(stream.spellings))
    word, size = stream.word_of_spelling, len(stream.words)
    capitalised = np.bincount(word, uses * stream.spelling_is_capital, size)
    return np.asarray((capitalised + 0.3) / (np.bincount(word, uses, size) + 1))
