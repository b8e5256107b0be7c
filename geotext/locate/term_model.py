"""What each term says about place, and the scores that a text's terms give to each candidate site."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd
from scipy import sparse

from geotext import paging
from geotext.arrays import Bools, Floats, Ints, row_ids
from geotext.locate import ridge
from geotext.locate.candidate_sites import CandidateSites
from geotext.locate.term_matrices import TermMatrices
from geotext.locate.term_traits import TermWords, term_traits
from geotext.locate.training_texts import TermCounts
from geotext.locate.weight_network import WeightNetwork
from geotext.parallel import map_lazily, map_parts
from geotext.spatial.anonymity import MIN_AUTHORS_SHOWN
from geotext.spatial.population import author_weights

PRIOR_AUTHORS = 3  # each term is smoothed as if this many more authors, spread like the corpus, had used it
_MIN_CONCENTRATION = 0.01
_MAX_COEFFICIENTS = 120_000_000
_TERMS_AT_ONCE = 4000


@dataclass(frozen=True, eq=False)
class TermModel:
    """Ridge regression and naive Bayes from terms onto sites, over the terms whose use is spatially concentrated.

    After those terms come the words of a single author, such as a small street's name. Only the network weighs them.

    Attributes
    ----------
    weight
        By term: how much it says about place.
    authors
        Terms by sites: how many authors use the term there.
    traits
        By term: what the network is told about it.
    coefficients
        The concentrated terms by sites: the ridge regression's, packed.
    median_norm
        The Euclidean length of a typical training text's weighted terms.
    """

    sites: CandidateSites
    weight: Floats
    authors: sparse.csr_array
    traits: pd.DataFrame
    coefficients: Ints
    median_norm: float
    network: WeightNetwork

    @classmethod
    def fit(
        cls,
        spelt: TermWords,
        counts: TermCounts,
        texts: Sequence[sparse.csr_array],
        site: Ints,
        author_ids: Ints,
        network: WeightNetwork,
        *,
        passes: int = 0,
    ) -> tuple[TermModel, Ints]:
        """Return the model of some texts, which come in one or more matrices, and the columns that it kept.

        The regression makes so many `passes` over the texts, or by default a number that suits them.
        """
        sites, count, concentration = counts.authors.sites, counts.authors.count, counts.authors.concentration
        rarity = np.log(2 * len(np.unique(author_ids)) / np.maximum(count, 1))
        weight = concentration**0.35 * (count - 1) / (count + 0.5) * spelt.lengths**-0.6 * rarity

        concentrated = np.flatnonzero(concentration >= _MIN_CONCENTRATION)
        most_useful_first = np.argsort(-(weight * np.sqrt(count))[concentrated], kind="stable")
        regressed = np.sort(concentrated[most_useful_first[: _MAX_COEFFICIENTS // len(sites)]])
        kept = np.append(regressed, np.flatnonzero((count == 1) & (spelt.lengths == 1)))
        regressed_weight = weight[regressed].astype(np.float32)

        blocks = [(matrix, rows) for matrix in texts for rows in paging.row_blocks(matrix)]
        cut = map_lazily(lambda block: block[0][block[1]][:, regressed], blocks)
        scaled = paging.stack_rows(cut, len(regressed), np.float32)
        norms = np.concatenate([_norms(scaled[rows], regressed_weight) for rows in paging.row_blocks(scaled)])
        median_norm = float(np.median(norms[norms > 0])) if norms.any() else 1.0
        for rows in paging.row_blocks(scaled):
            entries = slice(scaled.indptr[rows.start], scaled.indptr[rows.stop])
            scaled.data[entries] = _scaled(scaled[rows], regressed_weight, median_norm).data
        paging.trim()
        coefficients = ridge.fit(
            scaled, site, sites.kernels[1], author_weights(author_ids) ** -0.5, passes=passes, packed=True
        )
        traits, authors = term_traits(spelt, counts, kept), counts.authors.by_site[kept]
        return cls(sites, weight[kept].astype(np.float32), authors, traits, coefficients, median_norm, network), kept

    @cached_property
    def widely_used(self) -> Bools:
        """By term: whether enough authors use it, at more than one site, that it cannot point to one home."""
        return np.asarray((self.authors.sum(axis=1) >= MIN_AUTHORS_SHOWN) & (np.diff(self.authors.indptr) > 1))

    def has_clue(self, matrices: TermMatrices) -> Bools:
        """Mark the texts that have a concentrated term, or one author's word that is a name.

        One author's ordinary word moves a guess for the better on average, but it is no reason to show one.
        """
        return np.asarray(matrices.all_uses @ self._is_clue > 0)

    @cached_property
    def _is_clue(self) -> Bools:
        return np.asarray((self.traits["one_author"] == 0) | (self.traits["word_capitalised_share"] > 0.5))

    def scaled(self, texts: sparse.csr_array) -> sparse.csr_array:
        """Return the texts as the ridge regression reads them: weighted by term, and partly normalised."""
        return _scaled(texts, self.weight, self.median_norm)

    def site_scores(self, matrices: TermMatrices) -> Iterator[Floats]:
        """Yield each feature as an array of texts by sites, which scores how well each text suits each site.

        For a text with no known term, each feature is the same at every site.
        """
        densities = self.sites.densities
        yield from self._density_scores(matrices, np.vstack([self.sites.share.astype(np.float32), densities[1:]]))
        yield from self._ridge_scores(matrices, densities)
        yield from self._naive_bayes_scores(matrices)

    def use_features(self, matrices: TermMatrices) -> Floats:
        """Return what the network reads, with a row for each stored entry of `matrices.all_uses`."""
        uses = matrices.all_uses
        text, term = row_ids(uses.indptr), uses.indices
        strength = uses.data * self.weight[term]
        of_use = [
            np.log(uses.data),
            np.log1p(strength),
            np.log1p(np.bincount(text, strength))[text],
            *(
                np.isin(_cells(uses), _cells(part), assume_unique=True)
                for part in (matrices.capitalised, matrices.first_sentence)
            ),
        ]
        return np.column_stack([*of_use, self.traits.to_numpy()[term]]).astype(np.float32)

    def learned_weights(self, matrices: TermMatrices) -> list[sparse.csr_array]:
        """Return the network's weights as a matrix of texts by terms for each bandwidth."""
        uses, weights = matrices.all_uses, self.network.weights(self.use_features(matrices))
        return [sparse.csr_array((own, uses.indices, uses.indptr), shape=uses.shape, copy=True) for own in weights.T]

    def log_ratios(self, terms: Ints, bandwidth: int) -> Floats:
        """Return the log of how many times likelier each of some terms (rows) makes each site."""
        authors = self.authors[terms]
        # In place, since this array of terms by sites is large.
        ratios = self.sites.relative_smoothers[bandwidth].smooth(authors)
        ratios += PRIOR_AUTHORS
        ratios *= 0.9 / (authors.sum(axis=1)[:, None] + PRIOR_AUTHORS)
        ratios += 0.1
        return np.asarray(np.log(ratios, out=ratios))

    def _density_scores(self, matrices: TermMatrices, densities: Floats) -> Iterator[Floats]:
        """Terms favour crowded sites already. These scores let the density count for less, the more terms there are."""
        norm = _norms(matrices.all_uses, self.weight)[:, None].astype(np.float32)
        return (norm / (norm + self.median_norm / 2) * np.log(density) for density in densities)

    def _ridge_scores(self, matrices: TermMatrices, densities: Floats) -> Iterator[Floats]:
        """Smooth the regression's output at each bandwidth, and give it both as a log ratio and as it is."""
        texts = self.scaled(matrices.all_uses)[:, : len(self.coefficients)].tocsc()
        used, predicted = np.flatnonzero(np.diff(texts.indptr)), np.zeros((texts.shape[0], len(self.sites)), np.float32)
        for some in np.array_split(used, len(used) // _TERMS_AT_ONCE + 1):
            predicted += texts[:, some].tocsr() @ ridge.unpack(self.coefficients[some])
        for weights, density in zip(self.sites.kernels, densities, strict=True):
            smoothed = predicted @ weights
            yield np.log(np.maximum(smoothed, 0) / density + 0.3)
            yield 5 * smoothed

    def _naive_bayes_scores(self, matrices: TermMatrices) -> list[Floats]:
        """Sum the terms' log ratios: with the network's weights, and at the two middle bandwidths with their own."""
        used = np.unique(matrices.all_uses.indices)
        plain_by_bandwidth = [
            (),
            (matrices.all_uses, matrices.capitalised, matrices.first_sentence),
            (matrices.all_uses,),
        ]
        learned = self.learned_weights(matrices)

        def at_bandwidth(bandwidth: int) -> list[Floats]:
            weights = [learned[bandwidth][:, used]]
            for texts in plain_by_bandwidth[bandwidth]:
                weighted = texts[:, used].multiply(self.weight[used]).tocsr()
                weights.append(weighted.multiply(1 / np.sqrt(weighted.sum(axis=1) + 3)[:, None]))
            stacked = sparse.vstack(weights, format="csc", dtype=np.float32)
            scores = np.zeros((stacked.shape[0], len(self.sites)), np.float32)
            for first in range(0, len(used), _TERMS_AT_ONCE):
                some = slice(first, first + _TERMS_AT_ONCE)
                scores += stacked[:, some].tocsr() @ self.log_ratios(used[some], bandwidth)
            return np.split(scores, len(weights))

        return [score for scores in map_parts(at_bandwidth, range(len(learned))) for score in scores]


def _cells(matrix: sparse.csr_array) -> Ints:
    """Return one number for each stored entry's row and column."""
    return np.asarray(row_ids(matrix.indptr).astype(np.int64) << 32 | matrix.indices)


def _norms(texts: sparse.csr_array, weight: Floats) -> Floats:
    return np.asarray(np.sqrt(texts.power(2) @ weight**2))


def _scaled(texts: sparse.csr_array, weight: Floats, median_norm: float) -> sparse.csr_array:
    """Scale each text halfway to unit length, so that one with few terms stays less sure than one with many."""
    scale = 1 / np.sqrt(np.maximum(_norms(texts, weight), 1e-6) * median_norm)
    values = texts.data * weight[texts.indices] * np.repeat(scale, np.diff(texts.indptr))
    return sparse.csr_array((values.astype(np.float32), texts.indices, texts.indptr), shape=texts.shape)
