"""The conditional logit that combines several scores of each site into one probability."""

from collections.abc import Sequence

import numpy as np
from scipy import optimize, special

from geotext.arrays import Floats, to_indptr
from geotext.locate.candidate_sites import CandidateSites, gaussian_kernel
from geotext.parallel import map_parts, one_blas_thread

_BATCH = 40


def probabilities(scores: Floats, sites: CandidateSites, coefficients: Floats) -> Floats:
    """Return each text's (row's) probability at each site, from `scores` of features by texts by sites."""
    logits = np.einsum("f,fts->ts", coefficients.astype(np.float32), scores) + np.log(sites.share, dtype=np.float32)
    return np.asarray(special.softmax(np.maximum(logits - logits.max(axis=1, keepdims=True), -40), axis=1))


def fit(scores: Sequence[Floats], sites: CandidateSites, true_xy: Floats, text_weights: Floats) -> Floats:
    """Return a coefficient per feature, fitted to where the texts really are. `scores` are of some texts each.

    The coefficients have an L2 penalty, so with few texts the probabilities stay near the corpus's density.
    """
    distance_m = sites.distances_m(true_xy)
    target = gaussian_kernel(distance_m - distance_m.min(axis=1, keepdims=True), 0.45 * sites.spacing_m)
    target /= target.sum(axis=1, keepdims=True)
    weight = (text_weights / text_weights.sum()).astype(np.float32)[:, None]
    penalty = 1 / text_weights.sum()
    # A few texts at a time, whose scores then stay in the processor's cache from the loss to the gradient.
    batches = [part[:, first : first + _BATCH] for part in scores for first in range(0, part.shape[1], _BATCH)]
    bounds = to_indptr(np.array([batch.shape[1] for batch in batches]))
    # The features are much alike. In whitened coordinates the search takes tens of steps and not hundreds.
    with one_blas_thread:
        whitening = _whitening(scores)

    def loss_and_gradient(whitened: Floats) -> tuple[float, Floats]:
        coefficients = whitening @ whitened

        def of_batch(number: int) -> Floats:
            rows, batch = slice(*bounds[number : number + 2]), batches[number]
            predicted = probabilities(batch, sites, coefficients)
            cross_entropy = -(weight[rows] * target[rows] * np.log(predicted)).sum(dtype=float)
            return np.append(cross_entropy, np.einsum("fts,ts->f", batch, (predicted - target[rows]) * weight[rows]))

        total = np.sum(map_parts(of_batch, range(len(batches))), axis=0)
        loss = total[0] + penalty * coefficients @ coefficients / 2
        return float(loss), whitening.T @ (total[1:] + penalty * coefficients)

    best = optimize.minimize(
        loss_and_gradient, np.zeros(len(whitening)), jac=True, method="L-BFGS-B", options={"maxiter": 40, "ftol": 1e-5}
    )
    return np.asarray(whitening @ best.x)


def _whitening(scores: Sequence[Floats]) -> Floats:
    """Return the matrix that decorrelates the features, estimated from at most 100 of the texts."""
    step = sum(part.shape[1] for part in scores) // 100 + 1
    sample = np.concatenate([part[:, ::step] for part in scores], axis=1)
    sample = (sample - sample.mean(axis=2, keepdims=True)).reshape(len(sample), -1).astype(float)
    variances, axes = np.linalg.eigh(sample @ sample.T / sample.shape[1])
    return np.asarray(axes / np.sqrt(variances + 1e-3))
