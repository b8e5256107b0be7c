"""The default locator: clues from all the texts, weighed and calibrated on authors that they have not seen."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd
from scipy import optimize, sparse, special

from geotext.arrays import Floats, Ints, row_ids, weighted_quantile
from geotext.errors import UnsuitableCorpusError
from geotext.locate.candidate_sites import CandidateSites, bell
from geotext.locate.term_model import TermMatrices, TermModel
from geotext.parallel import map_parts
from geotext.progress import report
from geotext.spatial.locality import author_weights
from geotext.spatial.space import Space
from geotext.text import near_duplicates, ngrams, phrase_filters
from geotext.text.matching import PhraseMatcher
from geotext.text.scanner import SENTENCE
from geotext.text.stream import TokenStream

COVERAGE = 0.8
LEAST_HELD_OUT = 10
_MOST_HELD_OUT = 2000
_MOST_TOKENS = 8_000_000
_BRIEF_WEIGHT = 0.15
_BATCH = 400
_TOLERANCE = 3.0  # spacings: the point is chosen to be this near, rather than to avoid being very far
_TELLING_NATS = 0.5


@dataclass(frozen=True, eq=False)
class DefaultLocator:
    """`terms` has the `key` and `term` of each clue, and `blend` the weight of each of the clues' surfaces.

    A circle with `circle_mass` of a text's probability held 80% of unseen texts, as did a region with `region_mass`.
    """

    terms: pd.DataFrame
    clues: TermModel
    blend: Floats
    circle_mass: float
    region_mass: float

    @classmethod
    def train(cls, stream: TokenStream, space: Space, author_ids: Ints) -> "DefaultLocator":
        if len(stream) > _MOST_TOKENS:  # the memory that it needs grows with the phrases, at 300 bytes a word
            some = np.random.default_rng(0).random(len(space)) < _MOST_TOKENS / len(stream)
            stream, space, author_ids = stream.take(some).compact(), space.take(some), pd.factorize(author_ids[some])[0]
        held = near_duplicates.hold_out(
            near_duplicates.families(stream, author_ids), min(len(space) / 5, _MOST_HELD_OUT)
        )
        if held.sum() < LEAST_HELD_OUT:
            raise UnsuitableCorpusError(
                f"Locating needs about {5 * LEAST_HELD_OUT} texts with positions, by different authors and not copies "
                "of one another. This corpus has too few."
            )
        report("Finding the words that tell of place")
        sites = CandidateSites.of(space, author_weights(author_ids))
        site, index = sites.nearest(space.xy), ngrams.build(stream, min_documents=2 + len(space) // 250_000)
        mentions, words = TermMatrices.of(stream, row_ids(index.indptr), index.tokens, len(index)), index.terms["words"]
        seen, unseen = np.flatnonzero(~held), np.flatnonzero(held)
        clues, kept = TermModel.learn(sites, mentions.every[seen], words.to_numpy(), site[seen], author_ids[seen])

        report("Checking them on other authors")
        surfaces, weights = clues.surfaces(mentions.take(unseen, kept)), author_weights(author_ids[unseen]) ** 0.5
        # People also ask about a line or two, so single sentences take part in the weighing.
        brief = _one_sentence(stream.take(held))
        asked = TermMatrices.of(brief, *PhraseMatcher(index.terms["key"].iloc[kept].tolist()).uses(brief), len(kept))
        blend = _blend(
            np.concatenate([surfaces, clues.surfaces(asked)], axis=1),
            sites,
            np.tile(space.xy[unseen], (2, 1)),
            np.append(weights, weights * _BRIEF_WEIGHT),
        )
        chance = _chances(surfaces, sites, blend)
        point = _points(sites, chance)
        error_m = space.distance_m(point, space.xy[unseen])
        within = [
            np.interp(error, *curve) for error, *curve in zip(error_m, *_growth(sites, chance, point), strict=True)
        ]
        density = chance @ sites.kernels[0]
        denser = (chance * (density >= density[np.arange(len(unseen)), site[unseen], None])).sum(axis=1)
        masses = [weighted_quantile(np.asarray(mass), weights, COVERAGE) for mass in (within, denser)]

        if held.mean() > 0.03:
            report("Learning from every text")
            del clues, surfaces
            clues, kept = TermModel.learn(sites, mentions.every, words.to_numpy(), site, author_ids)
        return cls(index.terms.loc[kept, ["key", "term"]].reset_index(drop=True), clues, blend, *masses)

    @property
    def sites(self) -> CandidateSites:
        return self.clues.sites

    @property
    def space(self) -> Space:
        return self.sites.space

    @cached_property
    def _phrasebook(self) -> PhraseMatcher:
        return PhraseMatcher(self.terms["key"].tolist())

    def mentions(self, stream: TokenStream) -> TermMatrices:
        return TermMatrices.of(stream, *self._phrasebook.uses(stream), len(self.terms))

    def chances(self, mentions: TermMatrices) -> Floats:
        """Each text's probability of being from each site."""
        return _chances(self.clues.surfaces(mentions), self.sites, self.blend)

    def summarise(self, chance: Floats) -> pd.DataFrame:
        """`x`, `y`, `radius80_m`, and whether the text is `telling`: its surface differs much from the corpus's."""
        point = _points(self.sites, chance)
        radius_m = [
            np.interp(self.circle_mass, mass, m) for m, mass in zip(*_growth(self.sites, chance, point), strict=True)
        ]
        near = self.sites.kernels[1] / self.sites.kernels[1].sum(axis=1, keepdims=True)
        nats = special.rel_entr(chance @ near, self.sites.share @ near).sum(axis=1)
        return pd.DataFrame(
            {"x": point[:, 0], "y": point[:, 1], "radius80_m": radius_m, "telling": nats >= _TELLING_NATS}
        )

    def predict(self, stream: TokenStream) -> pd.DataFrame:
        mentions = self.mentions(stream)

        def batch(first: int) -> pd.DataFrame:
            return self.summarise(self.chances(mentions.take(slice(first, first + _BATCH))))

        return pd.concat(map_parts(batch, range(0, max(stream.documents, 1), _BATCH)), ignore_index=True)

    def reasons(self, mentions: TermMatrices, xy: Floats, most: int = 8) -> pd.DataFrame:
        """The `term`s that drew one text to a point, each with its `share` of the pull and its number of `authors`."""
        text, near = self.clues.scaled(mentions.every), self.sites.kernels[1][self.sites.nearest(xy[None])[0]]
        authors = self.clues.authors[text.indices]
        count = authors.sum(axis=1)
        pull = text.data * (authors @ near - count * (self.sites.share @ near)) / (count + 3)
        table = self.terms.iloc[text.indices].assign(share=pull, authors=count.astype(int))
        # "Eastern Market" is how its rarer word is mostly used, and "near Eastern" is not.
        counts, words = dict(zip(table["key"], count, strict=True)), table["key"].str.split(" ")
        whole = [
            0 < 0.3 * min(counts.get(w[0], 0), counts.get(w[-1], 0)) <= n for w, n in zip(words, count, strict=True)
        ]
        table = table.assign(rank=pull * words.map(len) ** 2)[(pull > 0) & np.array(whole, bool)]
        table = phrase_filters.distinct(table.sort_values("rank", ascending=False), most).drop(columns="rank")
        return table.assign(share=table["share"] / table["share"].sum()).sort_values("share", ascending=False)

    def to_tables(self) -> dict[str, pd.DataFrame]:
        authors = self.clues.authors.tocoo()
        return {
            "terms": self.terms.assign(weight=self.clues.weight),
            "sites": pd.DataFrame(self.sites.xy, columns=["x", "y"]).assign(share=self.sites.share),
            "authors": pd.DataFrame({"term": authors.row, "site": authors.col, "authors": authors.data}),
            "pull": pd.DataFrame({"pull": self.clues.pull.ravel()}, copy=False),
            "figures": pd.DataFrame(
                {"value": [self.clues.usual_norm, self.circle_mass, self.region_mass, *self.blend]}
            ),
        }

    @classmethod
    def from_tables(cls, space: Space, tables: dict[str, pd.DataFrame]) -> "DefaultLocator":
        terms, counts = tables["terms"], tables["authors"]
        sites = CandidateSites(space, tables["sites"][["x", "y"]].to_numpy(), tables["sites"]["share"].to_numpy())
        shape = (len(terms), len(sites))
        authors = sparse.csr_array((counts["authors"], (counts["term"], counts["site"])), shape=shape)
        usual_norm, circle_mass, region_mass, *blend = tables["figures"]["value"].tolist()
        pull = tables["pull"]["pull"].to_numpy().reshape(shape)
        clues = TermModel(sites, terms["weight"].to_numpy(), authors, pull, usual_norm)
        return cls(terms[["key", "term"]], clues, np.array(blend), circle_mass, region_mass)


def _one_sentence(stream: TokenStream) -> TokenStream:
    """Of each text, the sentence around a token drawn at random."""
    sentence, bounds = np.cumsum(stream.gap >= SENTENCE), stream.indptr[:: stream.fields]
    drawn = bounds[:-1] + (np.random.default_rng(0).random(stream.documents) * np.diff(bounds)).astype(int)
    return stream.without(sentence != sentence[drawn[stream.document]])


def _chances(surfaces: Floats, sites: CandidateSites, blend: Floats) -> Floats:
    logits = np.tensordot(blend.astype(np.float32), surfaces, 1) + np.log(sites.share, dtype=np.float32)
    return np.asarray(special.softmax(np.maximum(logits - logits.max(axis=1, keepdims=True), -40), axis=1))


def _blend(surfaces: Floats, sites: CandidateSites, truth: Floats, weights: Floats) -> Floats:
    """A conditional logit, fitted to where the texts really are. With few texts it stays near the corpus's density."""
    truth_m = sites.distances_m(truth)
    target = bell(truth_m - truth_m.min(axis=1, keepdims=True), 0.45 * sites.spacing_m)
    target /= target.sum(axis=1, keepdims=True)
    flat, weight = surfaces.reshape(len(surfaces), -1), (weights / weights.sum()).astype(np.float32)[:, None]
    sample = surfaces[:, :: len(truth_m) // 100 + 1]
    sample = (sample - sample.mean(axis=2, keepdims=True)).reshape(len(surfaces), -1).astype(float)
    # The surfaces are much alike. In coordinates where they are not, the search takes tens of steps and not hundreds.
    spread, axes = np.linalg.eigh(sample @ sample.T / sample.shape[1])
    turn = axes / np.sqrt(spread + 1e-3)
    stiffness = 1 / weights.sum()

    def loss(turned: Floats) -> tuple[float, Floats]:
        step = turn @ turned
        chance = _chances(surfaces, sites, step)
        slope = flat @ ((chance - target) * weight).ravel() + stiffness * step
        return float(-(weight * target * np.log(chance)).sum(dtype=float) + stiffness * step @ step / 2), turn.T @ slope

    best = optimize.minimize(
        loss, np.zeros(len(turn)), jac=True, method="L-BFGS-B", options={"maxiter": 40, "ftol": 1e-5}
    )
    return np.asarray(turn @ best.x)


def _points(sites: CandidateSites, chance: Floats) -> Floats:
    """The least expected logarithm of the distance: at the best site first, and then between the sites."""
    tolerance_m = _TOLERANCE * sites.spacing_m
    xy: Floats = sites.xy[np.argmin(chance @ np.log1p(sites.between_m / np.float32(tolerance_m)), axis=1)]
    for _ in range(3):
        distance_m = np.hypot(sites.distances_m(xy), sites.spacing_m / 2)
        pull = chance / (distance_m * (distance_m + tolerance_m))
        xy = sites.space.from_cartesian(pull @ sites.points / pull.sum(axis=1, keepdims=True))
    return xy


def _growth(sites: CandidateSites, chance: Floats, xy: Floats) -> tuple[Floats, Floats]:
    """For each text: growing radii around its point, and the probability within each."""
    distance_m = np.hypot(sites.distances_m(xy), sites.spacing_m / 2)
    order = np.argsort(distance_m, axis=1)
    ordered = np.take_along_axis(chance, order, axis=1)
    return np.take_along_axis(distance_m, order, axis=1), np.cumsum(ordered, axis=1) - ordered / 2
