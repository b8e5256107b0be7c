"""Latent Dirichlet allocation, by the variational EM of Blei, Ng and Jordan (2003).

It gives the results of scikit-learn's `LatentDirichletAllocation`, whose loop over the texts is far slower.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy import sparse, special

from geotext.arrays import Floats, Ints, kernel, row_ids, rows_of, shards, values_of
from geotext.parallel import map_parts

_PASSES = 12
_MAX_STEPS = 100
_TOLERANCE = 0.01  # the mean change of a text's parameters at which they have settled
_SHARD_WORDS = 30_000


@dataclass(frozen=True, eq=False)
class TopicModel:
    """The Dirichlet parameters of each topic's (row's) words, as `word_counts`. Both priors are 1 / topics."""

    word_counts: Floats

    @classmethod
    def fit(cls, bags: sparse.csr_array, topics: int) -> TopicModel:
        """Return the model of some texts' bags of words."""
        random = np.random.RandomState(0)
        model, text = cls(random.gamma(100, 0.01, (topics, bags.shape[1]))), row_ids(bags.indptr)
        for _ in range(_PASSES):
            gamma = model._infer(bags, random.gamma(100, 0.01, (bags.shape[0], topics)))
            by_text, by_word = _geometric_means(gamma), model._by_word
            likelihood = np.einsum("ut,ut->u", by_text[text], by_word[bags.indices]) + 1e-300
            surprise = sparse.csr_array((bags.data / likelihood, bags.indices, bags.indptr), bags.shape)
            model = cls(1 / topics + (by_word * (surprise.T @ by_text)).T)
        return model

    def shares(self, bags: sparse.csr_array) -> Floats:
        """Return each text's mixture of topics."""
        gamma = self._infer(bags, np.ones((bags.shape[0], len(self.word_counts))))
        return np.asarray(gamma / gamma.sum(axis=1, keepdims=True))

    @cached_property
    def _by_word(self) -> Floats:
        return np.ascontiguousarray(_geometric_means(self.word_counts).T)

    def _infer(self, bags: sparse.csr_array, first: Floats) -> Floats:
        def of_some(rows: slice) -> Floats:
            counts = values_of(bags, rows).astype(float)
            return _variational_counts(*rows_of(bags, rows), counts, self._by_word, first[rows])

        return np.concatenate(map_parts(of_some, shards(np.diff(bags.indptr), _SHARD_WORDS)))


def _geometric_means(parameters: Floats) -> Floats:
    """Return exp(E[log p]) under each row's Dirichlet distribution."""
    return np.asarray(np.exp(special.digamma(parameters) - special.digamma(parameters.sum(axis=1, keepdims=True))))


@kernel
def _variational_counts(indptr: Ints, words: Ints, counts: Floats, by_word: Floats, gamma: Floats) -> Floats:
    """Return each text's Dirichlet parameters, by mean-field updates from a first `gamma`, which is overwritten."""
    topics = by_word.shape[1]
    weights, credit = np.empty(topics), np.empty(topics)
    for text, own in enumerate(gamma):
        for _ in range(_MAX_STEPS):
            for topic in range(topics):
                weights[topic], credit[topic] = _exp_digamma(own[topic]), 0
            for at in range(indptr[text], indptr[text + 1]):
                row, likelihood = by_word[words[at]], 1e-300
                for topic in range(topics):
                    likelihood += weights[topic] * row[topic]
                for topic in range(topics):
                    credit[topic] += counts[at] / likelihood * row[topic]
            change = 0.0
            for topic in range(topics):
                updated = 1 / topics + weights[topic] * credit[topic]
                change += abs(updated - own[topic])
                own[topic] = updated
            if change < _TOLERANCE * topics:
                break
    return gamma


@kernel
def _exp_digamma(x: float) -> float:
    """Return exp(digamma(x)), by the recurrence up to 6 and the asymptotic series from there."""
    shift = 0.0
    while x < 6:
        shift += 1 / x
        x += 1
    square = 1 / (x * x)
    return float(x * np.exp(-shift - 0.5 / x - square * (1 / 12 - square * (1 / 120 - square / 252))))
