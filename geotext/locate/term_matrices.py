"""The document-term matrices that the default locator reads."""

from collections.abc import Callable
from dataclasses import dataclass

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
        document = stream.document[token]
        firsts = np.flatnonzero((np.diff(term, prepend=-1) != 0) | (np.diff(document, prepend=-1) != 0))
        text_start = stream.indptr[:: stream.fields][document]
        sentence = np.cumsum(stream.gap >= SENTENCE, dtype=np.int32)
        capitalised = stream.capital[token]
        in_first_sentence = sentence[token] == sentence[text_start]
        value = context.factors(stream, token, token + lengths.astype(np.int32)[term] - 1)
        value *= (1 + (token - text_start).astype(np.float32) / 30) ** -0.15
        value[capitalised] *= 1.37
        value[in_first_sentence] *= 1.17

        def matrix(values: Floats) -> sparse.csr_array:
            strongest = np.maximum.reduceat(values, firsts)
            uses = firsts[strongest > 0]
            entries = (document[uses], term[uses])
            return sparse.csr_array((strongest[strongest > 0], entries), shape=(stream.documents, len(lengths)))

        return cls(matrix(value), matrix(value * capitalised), matrix(value * in_first_sentence))

    def take(self, texts: Ints | slice = slice(None), terms: Ints | slice = slice(None)) -> TermMatrices:
        """Return some rows and columns of the matrices."""
        return self._map(lambda matrix: matrix[texts][:, terms])

    def keep_terms(self, terms: Bools) -> TermMatrices:
        """Return matrices of the same shape, as if the texts used only the marked terms."""
        mask = sparse.diags_array(terms, dtype=np.float32)
        return self._map(lambda matrix: matrix @ mask)

    def _map(self, function: Callable[[sparse.csr_array], sparse.csr_array]) -> TermMatrices:
        return TermMatrices(function(self.all_uses), function(self.capitalised), function(self.first_sentence))
