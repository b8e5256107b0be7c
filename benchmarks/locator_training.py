"""Rebuilds data/models/term-weights.npz from the real corpora: python -m benchmarks.locator_training"""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy import optimize, sparse, special

from benchmarks import real_data
from geotext.arrays import Floats, Ints, row_ids
from geotext.locate.default import DefaultLocator, random_sentences
from geotext.locate.weight_network import BANDWIDTHS, MODEL_FILE, WeightNetwork
from geotext.spatial.population import author_weights
from geotext.text.indexed import IndexedCorpus
from geotext.text.stream import TokenStream, tokenise

# By corpus, how many different quarters of its authors are asked about. Those with long texts are few, so they give
# more. No city that `benchmarks.locating` scores is among them.
TRAINING = {
    **dict.fromkeys(("dublin", "munich", "hong-kong", "medellin-ads", "cleveland-ads"), 4),
    **dict.fromkeys(("melbourne", "san-diego", "new-orleans", "new-york", "zurich", "quebec", "beijing"), 1),
    **dict.fromkeys(("budapest-reports", "dresden-photos"), 2),
}
_MAX_TEXTS = 9_000
_TEXTS_BY_AUTHOR = 3
_SAMPLED_SITES = 24
_SENTENCE_WEIGHT = 0.15
_HIDDEN = 32
_PENALTY = 1e-4
_OUTPUT_SCALE = 0.1


@dataclass(frozen=True)
class Examples:
    """Texts for a sampled softmax, each with its true site first and then some drawn ones.

    `logits` are by text and site, from the locator without the network, and `offsets` allow for how the sites were
    drawn. `text`, `features` and `log_ratios` (by bandwidth and site) have a row for each term of each text.
    """

    logits: Floats
    offsets: Floats
    weights: Floats
    text: Ints
    features: Floats
    log_ratios: Floats

    @classmethod
    def of(cls, locator: DefaultLocator, stream: TokenStream, true_site: Ints, weights: Floats) -> Examples:
        matrices, model, share = locator.term_matrices(stream), locator.term_model, locator.sites.share
        probabilities = locator.probabilities(matrices).astype(float)
        proposal = probabilities**0.7 * share**0.3
        proposal /= proposal.sum(axis=1, keepdims=True)
        random = np.random.default_rng(0)
        sites = np.column_stack([true_site, [random.choice(len(share), _SAMPLED_SITES, p=own) for own in proposal]])
        logits, offsets = (
            np.take_along_axis(np.log(ratio), sites, axis=1) for ratio in (probabilities / share, share / proposal)
        )
        text, terms = row_ids(matrices.all_uses.indptr), matrices.all_uses.indices
        used, term = np.unique(terms, return_inverse=True)
        log_ratios = [model.log_ratios(used, bandwidth)[term[:, None], sites[text]] for bandwidth in range(BANDWIDTHS)]
        return cls(logits, offsets, weights, text, model.use_features(matrices), np.stack(log_ratios, axis=1))


def examples(name: str, quarters: int) -> list[Examples]:
    """Return whole texts and single sentences, each scored by a locator that has not seen its author."""
    indexed = IndexedCorpus.of(real_data.read(name))
    random = np.random.default_rng(0)
    is_sampled = (random.permutation(len(indexed)) < _MAX_TEXTS) & ~indexed.corpus.text().duplicated().to_numpy()
    authors = indexed.author_ids
    quarter = random.integers(4, size=int(authors.max()) + 1)[authors]
    is_early = pd.Series(is_sampled).groupby(authors).cumsum().to_numpy() <= _TEXTS_BY_AUTHOR
    found = []
    for number in range(quarters):
        # Every second time the last field is left out, as a listing's overview often is.
        stream = tokenise(indexed.corpus.texts.frame().iloc[:, :2]) if number % 2 else indexed.stream
        seen, asked = is_sampled & (quarter != number), is_sampled & (quarter == number) & is_early
        asked &= np.diff(stream.indptr[:: stream.fields]) > 0
        training = (stream.take(seen).compact(), indexed.space.take(seen), pd.factorize(authors[seen])[0])
        locator = DefaultLocator.train(*training, network=_SilentNetwork(*np.empty((4, 0))))
        true_site, weights = locator.sites.nearest(indexed.space.xy[asked]), author_weights(authors[asked]) ** 0.5
        found.append(Examples.of(locator, stream.take(asked), true_site, weights))
        found.append(Examples.of(locator, random_sentences(stream.take(asked)), true_site, weights * _SENTENCE_WEIGHT))
    print(name, sum(len(own.weights) for own in found), "texts", flush=True)
    return found


class _SilentNetwork(WeightNetwork):
    def weights(self, features: Floats) -> Floats:
        return np.zeros((len(features), BANDWIDTHS), np.float32)


def fit(batches: list[Examples]) -> WeightNetwork:
    """Return the network that makes the true sites likeliest, when its scores are added to the locator's own."""
    sample = np.vstack([batch.features[::20] for batch in batches])
    mean, deviation = sample.mean(axis=0), sample.std(axis=0)
    total_weight = sum(batch.weights.sum() for batch in batches)
    hidden = np.random.default_rng(0).normal(0, 0.7 / len(mean) ** 0.5, (len(mean), _HIDDEN))
    # The network's four arrays, for standardised features, and then the weight of the locator's own logits.
    start = [hidden, np.zeros(_HIDDEN), np.zeros((_HIDDEN, BANDWIDTHS)), np.zeros(BANDWIDTHS), np.ones(1)]

    def unpack(flat: Floats) -> tuple[WeightNetwork, float]:
        pieces = np.split(flat.astype(np.float32), np.cumsum([array.size for array in start[:-1]]))
        hidden, hidden_bias, output, output_bias, own = (p.reshape(a.shape) for p, a in zip(pieces, start, strict=True))
        hidden = hidden / deviation[:, None]
        outputs = (output * _OUTPUT_SCALE, output_bias * _OUTPUT_SCALE)
        return WeightNetwork(hidden, hidden_bias - mean @ hidden, *outputs), float(own[0])

    def loss_and_gradient(flat: Floats) -> tuple[float, Floats]:
        losses, gradients = zip(*(_loss_and_gradients(batch, *unpack(flat)) for batch in batches), strict=True)
        hidden, hidden_bias, output, output_bias, own = (
            np.sum(parts, axis=0) for parts in zip(*gradients, strict=True)
        )
        hidden = (hidden - np.outer(mean, hidden_bias)) / deviation[:, None]
        gradient = np.r_[hidden.ravel(), hidden_bias, np.r_[output.ravel(), output_bias] * _OUTPUT_SCALE, own]
        return float(sum(losses) / total_weight + _PENALTY * flat @ flat / 2), gradient / total_weight + _PENALTY * flat

    flat = np.concatenate([array.ravel() for array in start])
    best = optimize.minimize(loss_and_gradient, flat, jac=True, method="L-BFGS-B", options={"maxiter": 120})
    print(f"log loss {loss_and_gradient(flat)[0]:.3f} without the network, {best.fun:.3f} with it")
    return unpack(best.x)[0]


def _loss_and_gradients(batch: Examples, network: WeightNetwork, own_weight: float) -> tuple[float, list[Floats]]:
    """Return the summed log loss, and its gradient for each of the network's arrays and for `own_weight`."""
    uses = len(batch.text)
    by_text = sparse.csr_array((np.ones(uses, np.float32), (batch.text, np.arange(uses))), (len(batch.weights), uses))
    activations = network.activations(batch.features)
    added = by_text @ np.einsum("ub,ubs->us", network.weights(batch.features), batch.log_ratios)
    log_probabilities = special.log_softmax(own_weight * batch.logits + added + batch.offsets, axis=1)
    at_logits = np.exp(log_probabilities)
    at_logits[:, 0] -= 1
    at_logits = (at_logits * batch.weights[:, None]).astype(np.float32)
    at_output = np.einsum("us,ubs->ub", at_logits[batch.text], batch.log_ratios)
    at_hidden = at_output @ network.output.T * (activations > 0)
    return float(-batch.weights @ log_probabilities[:, 0]), [
        batch.features.T @ at_hidden,
        at_hidden.sum(axis=0),
        activations.T @ at_output,
        at_output.sum(axis=0),
        (at_logits * batch.logits).sum(),
    ]


if __name__ == "__main__":
    np.savez_compressed(MODEL_FILE, **vars(fit([own for corpus in TRAINING.items() for own in examples(*corpus)])))
