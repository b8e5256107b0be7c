"""The conditional logit that combines several scores of each site into one probability."""

from collections.abc import Callable, Iterable, Sequence

import numpy as np
from scipy import special

from geotext.arrays import Floats, to_indptr
from geotext.locate.candidate_sites import CandidateSites, gaussian_kernel
from geotext.parallel import map_lazily, one_blas_thread

_BATCH = 40  # texts at a time, whose scores then stay in the processor's cache from the loss to the gradient
_HESSIAN_BATCHES = 12
_MAX_STEPS, _MAX_HALVINGS = 30, 12
_TOLERANCE_NATS = 1e-4


def probabilities(scores: Iterable[Floats], sites: CandidateSites, coefficients: Floats) -> Floats:
    """Return each text's (row's) probability at each site, from each feature's `scores` of texts by sites."""
    terms = (coefficient * own for coefficient, own in zip(coefficients.astype(np.float32), scores, strict=True))
    return _softmax(sum(terms, np.log(sites.share, dtype=np.float32)))


def _softmax(logits: Floats) -> Floats:
    return np.asarray(special.softmax(np.maximum(logits - logits.max(axis=1, keepdims=True), -40), axis=1))


def fit(scores: Sequence[Floats], sites: CandidateSites, true_xy: Floats, text_weights: Floats) -> Floats:
    """Return a coefficient per feature, fitted to where the texts really are.

    Each of `scores` is an array of features by some texts by sites. The coefficients have an L2 penalty, so with few
    texts the probabilities stay near the corpus's density.
    """
    batches = [part[:, first : first + _BATCH] for part in scores for first in range(0, part.shape[1], _BATCH)]
    bounds = to_indptr(np.array([batch.shape[1] for batch in batches]))[1:-1]
    weights = np.split((text_weights / text_weights.sum()).astype(np.float32)[:, None], bounds)
    targets = [_near(sites, xy) for xy in np.split(true_xy, bounds)]
    prior, penalty = np.log(sites.share, dtype=np.float32), 1 / text_weights.sum()

    def predict(number: int, coefficients: Floats) -> Floats:
        return _softmax(np.einsum("f,fts->ts", coefficients.astype(np.float32), batches[number]) + prior)

    def loss_and_gradient(coefficients: Floats) -> tuple[float, Floats]:
        def of_batch(number: int) -> Floats:
            predicted, weight, target = predict(number, coefficients), weights[number], targets[number]
            cross_entropy = -(weight * target * np.log(predicted)).sum(dtype=float)
            return np.append(cross_entropy, np.einsum("fts,ts->f", batches[number], (predicted - target) * weight))

        total = np.sum(list(map_lazily(of_batch, range(len(batches)))), axis=0)
        return float(total[0] + penalty * coefficients @ coefficients / 2), total[1:] + penalty * coefficients

    def hessian(coefficients: Floats) -> Floats:
        """Estimate it from some of the texts. That changes the way to the minimum, but not the minimum."""

        def of_batch(number: int) -> Floats:
            predicted, batch = predict(number, coefficients), batches[number]
            centred = batch - np.einsum("fts,ts->ft", batch, predicted)[..., None]
            spread = np.multiply(centred, np.sqrt(predicted * weights[number]), dtype=float).reshape(len(batch), -1)
            return np.asarray(spread @ spread.T)

        sample = range(0, len(batches), max(len(batches) // _HESSIAN_BATCHES, 1))
        total = np.sum(list(map_lazily(of_batch, sample)), axis=0)
        return np.asarray(total / sum(weights[number].sum() for number in sample) + penalty * np.eye(len(total)))

    with one_blas_thread:
        return _newton(loss_and_gradient, hessian, np.zeros(len(scores[0])))


def _near(sites: CandidateSites, xy: Floats) -> Floats:
    """Return a row per point, which shares it among the nearest few sites."""
    distance_m = sites.distances_m(xy)
    nearness = gaussian_kernel(distance_m - distance_m.min(axis=1, keepdims=True), 0.45 * sites.spacing_m)
    return np.asarray(nearness / nearness.sum(axis=1, keepdims=True))


def _newton(
    loss_and_gradient: Callable[[Floats], tuple[float, Floats]], hessian: Callable[[Floats], Floats], point: Floats
) -> Floats:
    """Return the minimum of a convex loss. The features are much alike, so L-BFGS takes several times as many steps."""
    loss, gradient = loss_and_gradient(point)
    for _ in range(_MAX_STEPS):
        step = np.linalg.solve(hessian(point), gradient)
        if step @ gradient / 2 < _TOLERANCE_NATS:
            break
        for halvings in range(_MAX_HALVINGS):
            trial = point - step / 2**halvings
            if (found := loss_and_gradient(trial))[0] < loss:
                point, (loss, gradient) = trial, found
                break
        else:
            break
    return point
