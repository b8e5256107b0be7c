"""The default locator: a model of terms from all the texts, combined and calibrated on authors it has not seen."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd
from scipy import sparse, special

from geotext import paging
from geotext.arrays import Bools, Floats, Ints, weighted_quantile
from geotext.errors import UnsuitableCorpusError
from geotext.locate import conditional_logit
from geotext.locate.candidate_sites import CandidateSites
from geotext.locate.context_weights import ContextWeights
from geotext.locate.term_matrices import TermMatrices
from geotext.locate.term_model import PRIOR_AUTHORS, TermModel
from geotext.locate.term_traits import TermWords
from geotext.locate.training_texts import TrainingTexts
from geotext.locate.weight_network import WeightNetwork, shipped_network
from geotext.parallel import map_parts
from geotext.progress import report
from geotext.result_tables import Tables, array_tables, table_arrays
from geotext.spatial.population import author_weights
from geotext.spatial.space import Space
from geotext.text import near_duplicates, partitioned_ngrams, phrase_filters
from geotext.text.matching import PhraseMatcher
from geotext.text.scanner import SENTENCE
from geotext.text.stream import TokenStream

COVERAGE = 0.8  # the share of texts that lie within their radius
_MIN_HELD_OUT = 10
_MAX_HELD_OUT = 2000
_REFIT_ABOVE_SHARE = 0.03  # with less than this held out, fitting again on every text gains too little
_DRAFT_PASSES, _DRAFT_ABOVE_TEXTS = 1, 20_000  # a first fit that only serves to calibrate can be rough
# A phrase needs two texts, and one more for each so many texts or tokens of the corpus, which bounds the terms.
_TEXTS_PER_USE, _TOKENS_PER_USE = 250_000, 8_000_000
_CSR_ARRAYS = ("data", "indices", "indptr")
_SENTENCE_WEIGHT = 0.15
_BATCH_TEXTS = (400, 1600)  # a longer batch shares more of the work on its terms, and takes more memory
_SHARPNESS = 1.3  # the point trusts the likeliest sites a little more than the radius does
_TOLERANCE_SPACINGS = 5.0  # the point is chosen to be this near, rather than to avoid being very far
_MIN_INFORMATIVE_NATS = 0.5
_MAX_INFORMATIVE_RADIUS = 0.75  # of the radius of a text that says nothing


@dataclass(frozen=True, eq=False)
class DefaultLocator:
    """Gives a text a probability at each of some candidate sites, and from those a point and a calibrated radius.

    Ridge regression and naive Bayes score the sites at several bandwidths, and a conditional logit combines the
    scores. docs/locate.md gives the steps and the accuracy.

    Attributes
    ----------
    terms
        The `key` and `term` of each term of `term_model`.
    context
        How much a use of a term counts, by the words around it.
    logit_coefficients
        The weight of each of the term model's site scores.
    circle_mass, region_mass
        The probability that a circle, or a highest-density region, had to hold to cover 80% of unseen texts.

    Examples
    --------
    >>> import geotext
    >>> from geotext.text.indexed import IndexedCorpus
    >>> from geotext.text.stream import tokenise
    >>> city = IndexedCorpus.of(geotext.load("example-saltmere"))
    >>> locator = DefaultLocator.train(city.stream, city.space, city.author_ids)
    >>> list(locator.predict(tokenise(pd.DataFrame({"text": ["A loft in Fenwick"]}))))
    ['x', 'y', 'radius80_m', 'telling']
    """

    terms: pd.DataFrame
    context: ContextWeights
    term_model: TermModel
    logit_coefficients: Floats
    circle_mass: float
    region_mass: float

    @classmethod
    def train(
        cls, stream: TokenStream, space: Space, author_ids: Ints, *, network: WeightNetwork | None = None
    ) -> DefaultLocator:
        """Return the locator for some texts, their positions and their authors."""
        network = network or shipped_network()
        group_ids = near_duplicates.separable_groups(stream, author_ids)
        held_out = near_duplicates.hold_out(group_ids, min(len(space) / 5, _MAX_HELD_OUT))
        if held_out.sum() < _MIN_HELD_OUT:
            raise UnsuitableCorpusError(
                f"Locating needs about {5 * _MIN_HELD_OUT} texts with positions, by different authors and not copies "
                "of one another. This corpus has too few."
            )

        report("Finding the words that tell of place")
        sites = CandidateSites.of(space, author_weights(author_ids))
        site = sites.nearest(space.xy)
        min_documents = 2 + len(space) // _TEXTS_PER_USE + len(stream) // _TOKENS_PER_USE
        terms = partitioned_ngrams.count(stream, min_documents=min_documents, every_word=True).terms
        terms = terms.sort_values("key", ignore_index=True)  # so that no sum depends on how the corpus was divided
        spelt, matcher = TermWords.of(stream, terms), PhraseMatcher(terms["key"].tolist())
        corpus = TrainingTexts(stream, sites, site, author_ids, matcher)
        paging.trim()
        context = corpus.fit_context(~held_out)
        counts, seen_texts, seen = corpus.read(~held_out, context)
        will_refit = held_out.mean() > _REFIT_ABOVE_SHARE
        passes = _DRAFT_PASSES if will_refit and len(space) > _DRAFT_ABOVE_TEXTS else 0
        model, kept = TermModel.fit(spelt, counts, [seen_texts], site[seen], author_ids[seen], network, passes=passes)

        report("Checking them on other authors")
        unseen, whole_texts = np.flatnonzero(held_out), stream.take(held_out).compact()
        weights = author_weights(author_ids[unseen]) ** 0.5
        # People also ask about a line or two, so the logit is fitted to single sentences as well.
        scores, sentence_scores = (
            _all_scores(model, TermMatrices.of(own, *matcher.uses(own), matcher.lengths, context).take(terms=kept))
            for own in (whole_texts, random_sentences(whole_texts))
        )
        if will_refit:
            del model  # to free its memory
        coefficients = conditional_logit.fit(
            [scores, sentence_scores],
            sites,
            np.tile(space.xy[unseen], (2, 1)),
            np.append(weights, weights * _SENTENCE_WEIGHT),
        )
        probabilities = conditional_logit.probabilities(scores, sites, coefficients)
        circle_mass = weighted_quantile(_circle_masses(sites, probabilities, space.xy[unseen]), weights, COVERAGE)
        region_mass = weighted_quantile(_region_masses(sites, probabilities, site[unseen]), weights, COVERAGE)

        if will_refit:
            report("Learning from every text")
            del scores, sentence_scores, probabilities  # to free their memory first
            more_counts, more_texts, more = corpus.read(held_out, context)
            counts, rows = counts + more_counts, np.append(seen, more)
            model, kept = TermModel.fit(spelt, counts, [seen_texts, more_texts], site[rows], author_ids[rows], network)
        terms = terms.loc[kept, ["key", "term"]].reset_index(drop=True)
        return cls(terms, context, model, coefficients, circle_mass, region_mass)

    @property
    def sites(self) -> CandidateSites:
        """The candidate sites."""
        return self.term_model.sites

    @property
    def space(self) -> Space:
        """The space on whose plane the predictions lie."""
        return self.sites.space

    @cached_property
    def _matcher(self) -> PhraseMatcher:
        return PhraseMatcher(self.terms["key"].tolist())

    def term_matrices(self, stream: TokenStream) -> TermMatrices:
        """Return the texts' uses of the locator's terms."""
        return TermMatrices.of(stream, *self._matcher.uses(stream), self._matcher.lengths, self.context)

    def probabilities(self, matrices: TermMatrices) -> Floats:
        """Return each text's (row's) probability of being from each site."""
        scores = self.term_model.site_scores(matrices)
        return conditional_logit.probabilities(scores, self.sites, self.logit_coefficients)

    def summarise(self, probabilities: Floats, has_clue: Bools) -> pd.DataFrame:
        """Return each text's `x`, `y`, `radius80_m` and `telling`, from its probabilities.

        `telling` is True if it `has_clue`, their Kullback-Leibler divergence from the corpus's own density is 0.5 or
        more, and the radius is clearly less than a text with no known word gets.
        """
        xy, radius_m = self._circles(probabilities)
        smoothing = self.sites.kernels[1] / self.sites.kernels[1].sum(axis=1, keepdims=True)
        divergence = special.rel_entr(probabilities @ smoothing, self.sites.share @ smoothing).sum(axis=1)
        informative = has_clue & (divergence >= _MIN_INFORMATIVE_NATS) & (radius_m <= self._max_informative_radius_m)
        return pd.DataFrame({"x": xy[:, 0], "y": xy[:, 1], "radius80_m": radius_m, "telling": informative})

    @cached_property
    def _max_informative_radius_m(self) -> float:
        return _MAX_INFORMATIVE_RADIUS * float(self._circles(self.sites.share[None])[1][0])

    def _circles(self, probabilities: Floats) -> tuple[Floats, Floats]:
        xy = _best_points(self.sites, probabilities)
        by_text = zip(*_mass_by_radius(self.sites, probabilities, xy), strict=True)
        return xy, np.array([np.interp(self.circle_mass, mass, radii) for radii, mass in by_text])

    def predict(self, stream: TokenStream) -> pd.DataFrame:
        """Return a row per text, with the columns of `summarise`."""
        matrices, size = self.term_matrices(stream), int(np.clip(stream.documents // 4, *_BATCH_TEXTS))

        def predict_batch(first: int) -> pd.DataFrame:
            batch = matrices.take(slice(first, first + size))
            return self.summarise(self.probabilities(batch), self.term_model.has_clue(batch))

        return pd.concat(map_parts(predict_batch, range(0, max(stream.documents, 1), size)), ignore_index=True)

    def deciding_terms(self, matrices: TermMatrices, xy: Floats, limit: int = 8) -> pd.DataFrame:
        """Return the terms that drew one text to a point: `key`, `term`, its `share` of the pull, and its `authors`."""
        text = sum(self.term_model.learned_weights(matrices), self.term_model.scaled(matrices.all_uses)).maximum(0)
        nearness = self.sites.kernels[1][self.sites.nearest(xy[None])[0]]
        authors = self.term_model.authors[text.indices]
        count = authors.sum(axis=1)
        excess_nearby = authors @ nearness - count * (self.sites.share @ nearness)
        pull = text.data * excess_nearby / (count + PRIOR_AUTHORS)
        table = self.terms.iloc[text.indices].assign(share=pull, authors=count.astype(int))
        lengths = table["key"].str.count(" ") + 1
        table = table.assign(rank=pull * lengths**2)[(pull > 0) & _is_whole_phrase(table["key"], count)]
        table = phrase_filters.drop_overlapping(table.sort_values("rank", ascending=False), limit).drop(columns="rank")
        return table.assign(share=table["share"] / table["share"].sum()).sort_values("share", ascending=False)

    def to_tables(self) -> Tables:
        """Return the locator as plain tables, which `from_tables` reads."""
        model = self.term_model
        scalars = np.array([model.median_norm, self.circle_mass, self.region_mass, *self.logit_coefficients])
        return {
            "terms": self.terms.assign(weight=model.weight),
            "traits": model.traits,
            "sites": pd.DataFrame(self.sites.xy, columns=["x", "y"]).assign(share=self.sites.share),
            "context_words": pd.DataFrame({"word": self.context.words}),
            **array_tables(**{name: getattr(model.authors, name) for name in _CSR_ARRAYS}),
            **array_tables(ridge=model.coefficients.ravel(), context=self.context.coefficients, scalars=scalars),
        }

    @classmethod
    def from_tables(cls, space: Space, tables: Tables) -> DefaultLocator:
        """Return the locator that `to_tables` wrote. `space` is the one that it was trained in."""
        terms = tables["terms"]
        sites = CandidateSites(space, tables["sites"][["x", "y"]].to_numpy(), tables["sites"]["share"].to_numpy())
        ridge, context_coefficients, scalars = table_arrays(tables, "ridge", "context", "scalars")
        authors = sparse.csr_array(tuple(table_arrays(tables, *_CSR_ARRAYS)), shape=(len(terms), len(sites)))
        median_norm, circle_mass, region_mass, *logit_coefficients = scalars.tolist()
        coefficients = ridge.reshape(-1, len(sites))
        model = TermModel(
            sites, terms["weight"].to_numpy(), authors, tables["traits"], coefficients, median_norm, shipped_network()
        )
        context = ContextWeights(pd.Index(tables["context_words"]["word"]), context_coefficients)
        return cls(terms[["key", "term"]], context, model, np.array(logit_coefficients), circle_mass, region_mass)


def _all_scores(model: TermModel, matrices: TermMatrices) -> Floats:
    """Return the `site_scores` as one array of features by texts by sites, which is on disk if it is large."""
    scores = paging.GrowingArray(np.float32)
    for feature in model.site_scores(matrices):
        scores.extend(feature.ravel())
    paging.trim()
    return scores.finish().reshape(-1, matrices.all_uses.shape[0], len(model.sites))


def random_sentences(stream: TokenStream) -> TokenStream:
    """Cut each text down to the sentence around a token drawn at random."""
    sentence = np.cumsum(stream.gap >= SENTENCE)
    bounds = stream.indptr[:: stream.fields]
    drawn = bounds[:-1] + (np.random.default_rng(0).random(stream.documents) * np.diff(bounds)).astype(int)
    return stream.without(sentence != sentence[drawn[stream.document]])


def _is_whole_phrase(keys: pd.Series, author_counts: Floats) -> Bools:
    """Mark the phrases that make up much of their rarer end word's use: "Eastern Market", but not "near Eastern"."""
    count_of = dict(zip(keys, author_counts, strict=True))
    whole = []
    for key, count in count_of.items():
        words = key.split(" ")
        rarer_end = min(count_of.get(words[0], 0), count_of.get(words[-1], 0))
        whole.append(rarer_end > 0 and count >= 0.3 * rarer_end)
    return np.array(whole, bool)


def _best_points(sites: CandidateSites, probabilities: Floats) -> Floats:
    """Return each text's point of least expected log distance: the best site, then moved between the sites."""
    tolerance_m = _TOLERANCE_SPACINGS * sites.spacing_m
    probabilities = probabilities**_SHARPNESS
    xy: Floats = sites.xy[np.argmin(probabilities @ np.log1p(sites.pairwise_m / np.float32(tolerance_m)), axis=1)]
    for _ in range(3):
        distance_m = np.hypot(sites.distances_m(xy), sites.spacing_m / 2)
        weights = probabilities / (distance_m * (distance_m + tolerance_m))
        xy = sites.space.from_cartesian(weights @ sites.points / weights.sum(axis=1, keepdims=True))
    return xy


def _mass_by_radius(sites: CandidateSites, probabilities: Floats, xy: Floats) -> tuple[Floats, Floats]:
    """Return, for each text, increasing radii around its point, and the probability within each."""
    distance_m = np.hypot(sites.distances_m(xy), sites.spacing_m / 2)
    order = np.argsort(distance_m, axis=1)
    ordered = np.take_along_axis(probabilities, order, axis=1)
    return np.take_along_axis(distance_m, order, axis=1), np.cumsum(ordered, axis=1) - ordered / 2


def _circle_masses(sites: CandidateSites, probabilities: Floats, true_xy: Floats) -> Floats:
    """Return the probability in the smallest circle around each text's point that reaches its true position."""
    xy = _best_points(sites, probabilities)
    errors_m = sites.space.distance_m(xy, true_xy)
    radii_m, masses = _mass_by_radius(sites, probabilities, xy)
    return np.array(
        [np.interp(error, radii, mass) for error, radii, mass in zip(errors_m, radii_m, masses, strict=True)]
    )


def _region_masses(sites: CandidateSites, probabilities: Floats, true_site: Ints) -> Floats:
    """Return the probability in each text's smallest highest-density region that holds its true site."""
    density = probabilities @ sites.kernels[0]
    at_true_site = density[np.arange(len(true_site)), true_site, None]
    return np.asarray((probabilities * (density >= at_true_site)).sum(axis=1))
