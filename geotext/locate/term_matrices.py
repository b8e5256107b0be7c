"""The document-term matrices that the default locator reads."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from scipy import sparse

from geotext.arrays import Bools, Ints
from geotext.text.scanner import SENTENCE
from geotext.text.stream import TokenStream


@dataclass(frozen=True, eq=False)
class TermMatrices:
    """Three matrices of texts by terms: `all_uses`, those that are `capitalised`, and those in a `first_sentence`.

    A use has a higher value early in a text and with a capital, since that is how a text says where it is.
    """

    all_uses: sparse.csr_array
    capitalised: sparse.csr_array
    first_sentence: sparse.csr_array

    @classmethod
    def of(cls, stream: TokenStream, term: Ints, token: Ints, term_count: int) -> TermMatrices:
        """Return the matrices of some uses, given term by term in reading order. A text's first use alone counts."""
        document = stream.document[token]
        is_first_use = (np.diff(term, prepend=-1) != 0) | (np.diff(document, prepend=-1) != 0)
        term, token, document = term[is_first_use], token[is_first_use], document[is_first_use]
        text_start = stream.indptr[:: stream.fields][document]
        sentence = np.cumsum(stream.gap >= SENTENCE, dtype=np.int32)
        capitalised = stream.capital[token]
        in_first_sentence = sentence[token] == sentence[text_start]
        earliness = (1 + (token - text_start) / 30) ** -0.25
        value = ((1 + 0.7 * capitalised) * (1 + 0.3 * in_first_sentence) * earliness).astype(np.float32)

        def matrix(uses: Bools | slice) -> sparse.csr_array:
            return sparse.csr_array((value[uses], (document[uses], term[uses])), shape=(stream.documents, term_count))

        return cls(matrix(slice(None)), matrix(capitalised), matrix(in_first_sentence))

    def take(self, texts: Ints | slice = slice(None), terms: Ints | slice = slice(None)) -> TermMatrices:
        """Return some rows and columns of the matrices."""
        return self._map(lambda matrix: matrix[texts][:, terms])

    def keep_terms(self, terms: Bools) -> TermMatrices:
        """Return matrices of the same shape, as if the texts used only the marked terms."""
        mask = sparse.diags_array(terms, dtype=np.float32)
        return self._map(lambda matrix: matrix @ mask)

    def _map(self, function: Callable[[sparse.csr_array], sparse.csr_array]) -> TermMatrices:
        return TermMatrices(function(self.all_uses), function(self.capitalised), function(self.first_sentence))
