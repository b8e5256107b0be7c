"""The document-term matrices that the default locator reads."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

import numpy as np
from scipy import sparse

from geotext.arrays import Bools, Floats, Ints
from geotext.locate.context_weights import ContextWeights
from geotext.text.scanner import SENTENCE
from geotext.text.stream import TokenStream


@dataclass(frozen=True, eq=False)
class TermMatrices:
    """Three matrices of texts by terms: `all_uses`, those that are `capitalised`, and those in a `first_sentence`.

    A use has a higher value early in a text, with a capital, and among words that say that the text is there.
    """

    all_uses: sparse.csr_array
    capitalised: sparse.csr_array
    first_sentence: sparse.csr_array

    @classmethod
    def of(cls, stream: TokenStream, term: Ints, token: Ints, lengths: Ints, context: ContextWeights) -> TermMatrices:
        """Return the matrices of some uses, given term by term in reading order. A text's strongest use alone counts.

        `lengths` are the terms', in words.
        """
        factors = context.factors(stream, token, lengths.astype(np.int32)[term])
        value, capitalised, in_first_sentence = _values(stream, token, factors)
        matrix = partial(_strongest, stream, term, token, len(lengths))
        return cls(matrix(value), matrix(value * capitalised), matrix(value * in_first_sentence))

    @staticmethod
    def all_uses_of(stream: TokenStream, term: Ints, token: Ints, factors: Floats, terms: int) -> sparse.csr_array:
        """Return `all_uses` alone, given the uses' `ContextWeights.factors`."""
        return _strongest(stream, term, token, terms, _values(stream, token, factors)[0])

    def take(self, texts: Ints | slice = slice(None), terms: Ints | slice = slice(None)) -> TermMatrices:
        """Return some rows and columns of the matrices."""
        return self._map(lambda matrix: matrix[texts][:, terms])

    def keep_terms(self, terms: Bools) -> TermMatrices:
        """Return matrices of the same shape, as if the texts used only the marked terms."""
        mask = sparse.diags_array(terms, dtype=np.float32)
        return self._map(lambda matrix: matrix @ mask)

    def _map(self, function: Callable[[sparse.csr_array], sparse.csr_array]) -> TermMatrices:
        return TermMatrices(function(self.all_uses), function(self.capitalised), function(self.first_sentence))


def _values(stream: TokenStream, token: Ints, factors: Floats) -> tuple[Floats, Bools, Bools]:
    """Return each use's value, and whether it is capitalised, and in its text's first sentence."""
    text_start = stream.indptr[:: stream.fields][stream.document]
    sentence = np.cumsum(stream.gap >= SENTENCE, dtype=np.int32)
    in_first_sentence = sentence == sentence[text_start]
    by_token = (1 + (np.arange(len(stream)) - text_start).astype(np.float32) / 30) ** -0.15
    by_token[stream.capital] *= 1.37
    by_token[in_first_sentence] *= 1.17
    return factors * by_token[token], stream.capital[token], in_first_sentence[token]


def _strongest(stream: TokenStream, term: Ints, token: Ints, terms: int, values: Floats) -> sparse.csr_array:
    document = stream.document[token]
    firsts = np.flatnonzero((np.diff(term, prepend=-1) != 0) | (np.diff(document, prepend=-1) != 0))
    strongest = np.maximum.reduceat(values, firsts)
    uses = firsts[strongest > 0]
    return sparse.csr_array((strongest[strongest > 0], (document[uses], term[uses])), shape=(stream.documents, terms))
