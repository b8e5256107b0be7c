"""What a corpus shows about each term, in numbers that mean the same in any city and language."""

import numpy as np
import pandas as pd

from geotext.arrays import Bools, Floats, Ints
from geotext.locate.context_weights import ContextWeights
from geotext.locate.first_uses import FirstUses
from geotext.text.scanner import SENTENCE
from geotext.text.stream import TokenStream

_WORDS_READ = 3  # only a Thai phrase has more tokens


def term_traits(stream: TokenStream, uses: FirstUses, context: ContextWeights, terms: Ints) -> pd.DataFrame:
    """Return a row of traits for each of some terms, which must all have an author."""
    count, lengths = uses.count[terms], uses.term_lengths[terms]
    first_use = np.searchsorted(uses.term, terms)
    # A row for each place in a term. A short term repeats its last word.
    words = stream.word[uses.token[first_use] + np.minimum(np.arange(_WORDS_READ)[:, None], lengths - 1)]

    def mean(by_use: Floats | Bools) -> Floats:
        return np.asarray(np.bincount(uses.term, by_use, len(uses.count))[terms] / count)

    def of_words(by_term: Floats) -> Floats:
        is_word = uses.term_lengths[uses.term] == 1
        by_word = np.zeros(len(stream.words))
        by_word[stream.word[uses.token[is_word]]] = by_term[uses.term[is_word]]
        return by_word[words]

    last_token = uses.token + uses.term_lengths[uses.term] - 1
    traits = {
        "authors": np.log(np.minimum(count, 1000)),
        "one_author": count == 1,
        "rarity": np.log(np.minimum(uses.count.max(initial=1) / count, 3000)),
        "concentration": np.sqrt(uses.concentration[terms]),
        "two_words": lengths == 2,
        "three_words": lengths > 2,
        "capitalised_share": mean(stream.capital[uses.token]),
        "usual_context": mean(np.log(context.factors(stream, uses.token, last_token))),
        "rarest_word_excess": np.log1p(of_words(uses.count).min(axis=0)) - np.log1p(count),
        "word_concentration": np.sqrt(of_words(uses.concentration).max(axis=0)),
        "word_capitalised_share": _capitalised_shares(stream)[words].max(axis=0),
        "word_length": np.log1p(np.array([len(word) for word in stream.words])[words].max(axis=0)),
        "has_number": np.array([word[:1].isdigit() for word in stream.words])[words].any(axis=0),
    }
    return pd.DataFrame(traits).astype(np.float32)


def _capitalised_shares(stream: TokenStream) -> Floats:
    """Return by word how often it has a capital within a sentence, shrunk where it is seldom there."""
    word, capital = (column[stream.gap < SENTENCE] for column in (stream.word, stream.capital))
    size = len(stream.words)
    return np.asarray((np.bincount(word, capital, size) + 0.3) / (np.bincount(word, minlength=size) + 1))
