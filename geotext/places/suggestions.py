"""Suggests more words for a theme: those that the corpus uses in the same company."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy import sparse

from geotext.places.themes import Theme
from geotext.places.usage import WORD_KIND, TermUsage
from geotext.text.stream import keys

_MAX_WORDS = 5_000
_MAX_TOKENS = 3_000_000
_MIN_SIMILARITY = 0.08


@dataclass(frozen=True, eq=False)
class WordContexts:
    """The commonest `words` (`key` and `term`), and a row of unit `vectors` for each."""

    usage: TermUsage
    words: pd.DataFrame
    vectors: sparse.csr_array

    @classmethod
    def of(cls, usage: TermUsage) -> WordContexts:
        """Return each word's positive pointwise mutual information with the two words on either side of it.

        Contexts are smoothed as by Levy, Goldberg and Dagan (2015).
        """
        tagged = usage.tagged
        stream, sentence = tagged.lemmas.stream, tagged.indexed.sentence
        terms = usage.terms.assign(uses=np.diff(usage.indptr))
        words = terms[(terms["words"] == 1) & (terms["kind"] == WORD_KIND)].nlargest(_MAX_WORDS, "uses")
        tokens = np.concatenate([np.empty(0, int), *map(usage.uses, words.index)])
        row = np.repeat(np.arange(len(words)), words["uses"])
        step = len(tokens) // _MAX_TOKENS + 1
        tokens, row = tokens[::step], row[::step]
        blocks = []
        for offset in (-2, -1, 1, 2):
            other = np.clip(tokens + offset, 0, len(stream) - 1)
            near = (sentence[other] == sentence[tokens]) & (other == tokens + offset)
            pairs = (np.ones(near.sum(), np.float32), (row[near], stream.word[other[near]]))
            counts = sparse.csr_array(pairs, (len(words), len(stream.words))).tocoo()
            context = counts.sum(axis=0) ** 0.75
            ratio = counts.data * context.sum() / (words["uses"].to_numpy()[counts.row] / step * context[counts.col])
            # Something seen once is mostly chance.
            counts.data = np.maximum(np.log(ratio), 0) * (1 - 0.7 / counts.data)
            blocks.append(counts)
        vectors = sparse.hstack(blocks, "csr")
        vectors = sparse.diags_array(1 / np.maximum(np.sqrt(vectors.power(2).sum(axis=1)), 1e-9)) @ vectors
        return cls(usage, words[["key", "term"]].reset_index(drop=True), vectors)

    def suggest(self, theme: Theme, most: int = 12) -> list[str]:
        """Return the words whose contexts are most like those of a theme's."""
        tagged = self.usage.tagged
        given = [tagged.lemmas.key(key, tagged.languages.codes) for key in keys(theme.words)]
        is_given = self.words["key"].isin(given).to_numpy()
        if not is_given.any():  # a theme of phrases goes by their words
            is_given = self.words["key"].isin(" ".join(given).split()).to_numpy()
        similarity = self.vectors @ (is_given @ self.vectors) / max(is_given.sum(), 1)
        best = np.argsort(-similarity, kind="stable")
        best = best[~is_given[best] & (similarity[best] >= _MIN_SIMILARITY / np.sqrt(max(is_given.sum(), 1)))]
        return list(self.words["term"].iloc[best[:most]])
