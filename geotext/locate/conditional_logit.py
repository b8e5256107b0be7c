"""The conditional logit that combines several scores of each site into one probability."""

import numpy as np
from scipy import optimize, special

from geotext.arrays import Floats
from geotext.locate.candidate_sites import CandidateSites, gaussian_kernel


def probabilities(scores: Floats, sites: CandidateSites, coefficients: Floats) -> Floats:
    """Return each text's (row's) probability at each site, from `scores` of features by texts by sites."""
    logits = np.tensordot(coefficients.astype(np.float32), scores, 1) + np.log(sites.share, dtype=np.float32)
    return np.asarray(special.softmax(np.maximum(logits - logits.max(axis=1, keepdims=True), -40), axis=1))


def fit(scores: Floats, sites: CandidateSites, true_xy: Floats, text_weights: Floats) -> Floats:
    """Return a coefficient per feature, fitted to where the texts really are.

    The coefficients have an L2 penalty, so with few texts the probabilities stay near the corpus's density.
    """
    distance_m = sites.distances_m(true_xy)
    target = gaussian_kernel(distance_m - distance_m.min(axis=1, keepdims=True), 0.45 * sites.spacing_m)
    target /= target.sum(axis=1, keepdims=True)
    flat_scores = scores.reshape(len(scores), -1)
    weight = (text_weights / text_weights.sum()).astype(np.float32)[:, None]
    penalty = 1 / text_weights.sum()
    # The features are much alike. In whitened coordinates the search takes tens of steps and not hundreds.
    whitening = _whitening(scores)

    def loss_and_gradient(whitened: Floats) -> tuple[float, Floats]:
        coefficients = whitening @ whitened
        predicted = probabilities(scores, sites, coefficients)
        cross_entropy = -(weight * target * np.log(predicted)).sum(dtype=float)
        gradient = flat_scores @ ((predicted - target) * weight).ravel() + penalty * coefficients
        return float(cross_entropy + penalty * coefficients @ coefficients / 2), whitening.T @ gradient

    best = optimize.minimize(
        loss_and_gradient, np.zeros(len(whitening)), jac=True, method="L-BFGS-B", options={"maxiter": 40, "ftol": 1e-5}
    )
    return np.asarray(whitening @ best.x)


def _whitening(scores: Floats) -> Floats:
    """Return the matrix that decorrelates the features, estimated from at most 100 of the texts."""
    sample = scores[:, :: scores.shape[1] // 100 + 1]
    sample = (sample - sample.mean(axis=2, keepdims=True)).reshape(len(scores), -1).astype(float)
    variances, axes = np.linalg.eigh(sample @ sample.T / sample.shape[1])
    return np.asarray(axes / np.sqrt(variances + 1e-3))
