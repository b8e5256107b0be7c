"""What each term says about place, and the surfaces that a text's terms add up to."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd
from scipy import sparse

from geotext.arrays import Bools, Floats, Ints, kernel, row_ids
from geotext.locate import ridge
from geotext.locate.candidate_sites import CandidateSites
from geotext.spatial.anonymity import MIN_AUTHORS_SHOWN
from geotext.spatial.locality import author_weights
from geotext.text.scanner import SENTENCE
from geotext.text.stream import TokenStream

_LEAST_CONCENTRATION = 0.01
_MOST_WEIGHTS = 120_000_000


@dataclass(frozen=True, eq=False)
class TermMatrices:
    """Texts by terms. A term is worth more early in a text and with a capital, as a claim to be somewhere is."""

    every: sparse.csr_array
    capital: sparse.csr_array
    opening: sparse.csr_array

    @classmethod
    def of(cls, stream: TokenStream, term: Ints, token: Ints, terms: int) -> "TermMatrices":
        """From uses, which come term by term and in reading order. Only a text's first use of a term counts."""
        document = stream.document[token]
        first = (np.diff(term, prepend=-1) != 0) | (np.diff(document, prepend=-1) != 0)
        term, token, document = term[first], token[first], document[first]
        start = stream.indptr[:: stream.fields][document]
        sentence = np.cumsum(stream.gap >= SENTENCE, dtype=np.int32)
        capital, opening = stream.capital[token], sentence[token] == sentence[start]
        value = ((1 + 0.7 * capital) * (1 + 0.3 * opening) * (1 + (token - start) / 30) ** -0.25).astype(np.float32)
        return cls(
            *(
                sparse.csr_array((value[some], (document[some], term[some])), shape=(stream.documents, terms))
                for some in (slice(None), capital, opening)
            )
        )

    def take(self, texts: Ints | slice = slice(None), terms: Ints | slice = slice(None)) -> "TermMatrices":
        return TermMatrices(*(matrix[texts][:, terms] for matrix in (self.every, self.capital, self.opening)))

    def only(self, terms: Bools) -> "TermMatrices":
        """As if the texts had none of the other terms."""
        return TermMatrices(
            *(
                matrix @ sparse.diags_array(terms, dtype=np.float32)
                for matrix in (self.every, self.capital, self.opening)
            )
        )


@dataclass(frozen=True, eq=False)
class TermModel:
    """For each term that tells of place: its `weight`, its `authors` at each site, and its `pull` towards each.

    `usual_norm` is the length of a typical text's weighted terms.
    """

    sites: CandidateSites
    weight: Floats
    authors: sparse.csr_array
    pull: Floats
    usual_norm: float

    @classmethod
    def learn(
        cls, sites: CandidateSites, texts: sparse.csr_array, words: Ints, site: Ints, author_ids: Ints
    ) -> tuple["TermModel", Ints]:
        """Also gives the columns of `texts` that were kept. `words` are the terms' lengths."""
        by_term = texts.T.tocsr()
        term = row_ids(by_term.indptr)
        once = ~pd.Series(term.astype(np.int64) << 32 | author_ids[by_term.indices]).duplicated().to_numpy()
        authors = sparse.csr_array(
            (np.ones(once.sum(), np.float32), (term[once], site[by_term.indices[once]])), shape=(len(words), len(sites))
        )
        count, near = authors.sum(axis=1), np.mean(sites.kernels, axis=0)
        chance = sites.share @ near @ sites.share
        close = _closeness(authors.indptr.astype(np.int64), authors.indices.astype(np.int32), authors.data, near)
        concentration = np.clip((close - chance) / max(1 - chance, 1e-6), 0, 1)
        rarity = np.log(2 * len(np.unique(author_ids)) / np.maximum(count, 1))
        weight = concentration**0.35 * (count - 1) / (count + 0.5) * words**-0.6 * rarity
        kept = np.flatnonzero(concentration >= _LEAST_CONCENTRATION)
        kept = np.sort(kept[np.argsort(-(weight * np.sqrt(count))[kept], kind="stable")[: _MOST_WEIGHTS // len(sites)]])
        weight = weight[kept].astype(np.float32)
        norms = _norms(texts[:, kept], weight)
        usual = float(np.median(norms[norms > 0])) if norms.any() else 1.0
        pull = ridge.fit(_scaled(texts[:, kept], weight, usual), site, len(sites), author_weights(author_ids) ** -0.5)
        return cls(sites, weight, authors[kept], pull, usual), kept

    @cached_property
    def widely_used(self) -> Bools:
        """By term: whether enough authors use it, at more than one site, that it points to nobody's door."""
        return np.asarray((self.authors.sum(axis=1) >= MIN_AUTHORS_SHOWN) & (np.diff(self.authors.indptr) > 1))

    def scaled(self, texts: sparse.csr_array) -> sparse.csr_array:
        return _scaled(texts, self.weight, self.usual_norm)

    def surfaces(self, mentions: TermMatrices) -> Floats:
        """Several opinions (first axis) on how well each text suits each site, for a model to weigh.

        For a text with no clue, each is the same at every site.
        """
        kernels, share = self.sites.kernels, self.sites.share.astype(np.float32)
        around = np.array([share @ near for near in kernels])
        regressed = self.scaled(mentions.every) @ self.pull
        # Clues favour crowded sites already, so the density counts for less the more clues there are.
        norm = _norms(mentions.every, self.weight)[:, None]
        opinions = [norm / (norm + self.usual_norm / 2) * np.log(prior) for prior in np.vstack([share, around[1:]])]
        for near, prior in zip(kernels, around, strict=True):
            smooth = regressed @ near
            opinions += [np.log(np.maximum(smooth, 0) / prior + 0.3), 5 * smooth]
        used = np.unique(mentions.every.indices)
        mentions, authors, weight = mentions.take(terms=used), self.authors[used], self.weight[used]
        shrink = 0.9 / (authors.sum(axis=1)[:, None] + 3)
        for scale, kinds in ((1, (mentions.every, mentions.capital, mentions.opening)), (2, (mentions.every,))):
            # Naive Bayes: how many times likelier each term makes each site, as if 3 more authors were anywhere.
            ratio = authors @ (kernels[scale] / around[scale])
            ratio += 3
            ratio *= shrink
            ratio += 0.1
            np.log(ratio, out=ratio)
            for kind in kinds:
                weighted = kind.multiply(weight).tocsr()
                opinions.append((weighted @ ratio) / np.sqrt(weighted.sum(axis=1) + 3)[:, None])
        return np.stack(opinions, dtype=np.float32)


def _norms(texts: sparse.csr_array, weight: Floats) -> Floats:
    return np.asarray(np.sqrt(texts.multiply(texts) @ weight**2))


def _scaled(texts: sparse.csr_array, weight: Floats, usual_norm: float) -> sparse.csr_array:
    """Halfway to unit length, so that a text with few clues stays less sure than one with many."""
    scale = 1 / np.sqrt(np.maximum(_norms(texts, weight), 1e-6) * usual_norm)
    values = texts.data * weight[texts.indices] * np.repeat(scale, np.diff(texts.indptr))
    return sparse.csr_array((values.astype(np.float32), texts.indices, texts.indptr), shape=texts.shape)


@kernel
def _closeness(indptr: Ints, site: Ints, authors: Floats, near: Floats) -> Floats:
    """For each term, the mean nearness of two different authors who use it."""
    means = np.zeros(len(indptr) - 1)
    for term in range(len(means)):
        total = count = 0.0
        for i in range(indptr[term], indptr[term + 1]):
            row, others = near[site[i]], 0.0
            for j in range(indptr[term], i):
                others += authors[j] * row[site[j]]
            total += authors[i] * (2 * others + authors[i] - 1)
            count += authors[i]
        means[term] = total / max(count * (count - 1), 1)
    return means
