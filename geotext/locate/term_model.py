"""What each term says about place, and the scores that a text's terms give to each candidate site."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy import sparse

from geotext.arrays import Bools, Floats, Ints
from geotext.locate import ridge
from geotext.locate.candidate_sites import CandidateSites
from geotext.locate.first_uses import FirstUses
from geotext.locate.term_matrices import TermMatrices
from geotext.spatial.anonymity import MIN_AUTHORS_SHOWN
from geotext.spatial.locality import author_weights

PRIOR_AUTHORS = 3  # each term is smoothed as if this many more authors, spread like the corpus, had used it
_MIN_CONCENTRATION = 0.01
_MAX_COEFFICIENTS = 120_000_000


@dataclass(frozen=True, eq=False)
class TermModel:
    """Ridge regression and naive Bayes from terms onto sites, over the terms whose use is spatially concentrated.

    Attributes
    ----------
    weight
        By term: how much it says about place.
    authors
        Terms by sites: how many authors use the term there.
    coefficients
        Terms by sites: the ridge regression's.
    median_norm
        The Euclidean length of a typical training text's weighted terms.
    """

    sites: CandidateSites
    weight: Floats
    authors: sparse.csr_array
    coefficients: Floats
    median_norm: float

    @classmethod
    def fit(cls, uses: FirstUses, texts: sparse.csr_array, site: Ints, author_ids: Ints) -> tuple[TermModel, Ints]:
        """Return the model of some texts, and the columns of `texts` that it kept."""
        sites, count, concentration = uses.sites, uses.count, uses.concentration
        rarity = np.log(2 * len(np.unique(author_ids)) / np.maximum(count, 1))
        weight = concentration**0.35 * (count - 1) / (count + 0.5) * uses.term_lengths**-0.6 * rarity

        concentrated = np.flatnonzero(concentration >= _MIN_CONCENTRATION)
        most_useful_first = np.argsort(-(weight * np.sqrt(count))[concentrated], kind="stable")
        kept = np.sort(concentrated[most_useful_first[: _MAX_COEFFICIENTS // len(sites)]])
        weight = weight[kept].astype(np.float32)

        norms = _norms(texts[:, kept], weight)
        median_norm = float(np.median(norms[norms > 0])) if norms.any() else 1.0
        penalty = author_weights(author_ids) ** -0.5
        coefficients = ridge.fit(_scaled(texts[:, kept], weight, median_norm), site, len(sites), penalty)
        return cls(sites, weight, uses.authors[kept], coefficients, median_norm), kept

    @cached_property
    def widely_used(self) -> Bools:
        """By term: whether enough authors use it, at more than one site, that it cannot point to one home."""
        return np.asarray((self.authors.sum(axis=1) >= MIN_AUTHORS_SHOWN) & (np.diff(self.authors.indptr) > 1))

    def scaled(self, texts: sparse.csr_array) -> sparse.csr_array:
        """Return the texts as the ridge regression reads them: weighted by term, and partly normalised."""
        return _scaled(texts, self.weight, self.median_norm)

    def site_scores(self, matrices: TermMatrices) -> Floats:
        """Return an array of features by texts by sites. Each feature scores how well each text suits each site.

        For a text with no known term, each feature is the same at every site.
        """
        share = self.sites.share.astype(np.float32)
        densities = np.array([share @ weights for weights in self.sites.kernels])
        scores = [
            *self._density_scores(matrices, np.vstack([share, densities[1:]])),
            *self._ridge_scores(matrices, densities),
            *self._naive_bayes_scores(matrices, densities),
        ]
        return np.stack(scores, dtype=np.float32)

    def _density_scores(self, matrices: TermMatrices, densities: Floats) -> list[Floats]:
        """Terms favour crowded sites already. These scores let the density count for less, the more terms there are."""
        norm = _norms(matrices.all_uses, self.weight)[:, None]
        return [norm / (norm + self.median_norm / 2) * np.log(density) for density in densities]

    def _ridge_scores(self, matrices: TermMatrices, densities: Floats) -> list[Floats]:
        """Smooth the regression's output at each bandwidth, and give it both as a log ratio and as it is."""
        predicted = self.scaled(matrices.all_uses) @ self.coefficients
        scores = []
        for weights, density in zip(self.sites.kernels, densities, strict=True):
            smoothed = predicted @ weights
            scores += [np.log(np.maximum(smoothed, 0) / density + 0.3), 5 * smoothed]
        return scores

    def _naive_bayes_scores(self, matrices: TermMatrices, densities: Floats) -> list[Floats]:
        """Sum the logs of how many times likelier each term makes each site, at the two middle bandwidths."""
        used = np.unique(matrices.all_uses.indices)
        matrices = matrices.take(terms=used)
        authors = self.authors[used]
        shrinkage = 0.9 / (authors.sum(axis=1)[:, None] + PRIOR_AUTHORS)
        matrices_by_bandwidth = {
            1: (matrices.all_uses, matrices.capitalised, matrices.first_sentence),
            2: (matrices.all_uses,),
        }
        scores = []
        for bandwidth, text_matrices in matrices_by_bandwidth.items():
            # In place, since this array of terms by sites is large.
            log_ratio = authors @ (self.sites.kernels[bandwidth] / densities[bandwidth])
            log_ratio += PRIOR_AUTHORS
            log_ratio *= shrinkage
            log_ratio += 0.1
            np.log(log_ratio, out=log_ratio)
            for texts in text_matrices:
                weighted = texts.multiply(self.weight[used]).tocsr()
                scores.append((weighted @ log_ratio) / np.sqrt(weighted.sum(axis=1) + 3)[:, None])
        return scores


def _norms(texts: sparse.csr_array, weight: Floats) -> Floats:
    return np.asarray(np.sqrt(texts.multiply(texts) @ weight**2))


def _scaled(texts: sparse.csr_array, weight: Floats, median_norm: float) -> sparse.csr_array:
    """Scale each text halfway to unit length, so that one with few terms stays less sure than one with many."""
    scale = 1 / np.sqrt(np.maximum(_norms(texts, weight), 1e-6) * median_norm)
    values = texts.data * weight[texts.indices] * np.repeat(scale, np.diff(texts.indptr))
    return sparse.csr_array((values.astype(np.float32), texts.indices, texts.indptr), shape=texts.shape)
