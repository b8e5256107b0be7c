"""A linear SVM for each class against the rest. Each function returns or reads weights by feature and class.

The last feature of every post is 1, for the bias.
"""

import numpy as np
from scipy import optimize, sparse, special
from sklearn.svm import LinearSVC

from geotext.arrays import Bools, Floats, Ints

_C = 0.2
_SELF_TRAINING_ROUNDS = 3
_FOLDS = 3
_MAX_MARGIN = 1.3  # divided by the root of a class's posts and these few more
_MARGIN_PRIOR_POSTS = 4
_FALSE_ALARMS = 0.6  # for each post of a class


def fit(posts: sparse.csr_array, class_ids: Ints, classes: int, post_weights: Floats | float = 1.0) -> Floats:
    """Return the weights for some labelled posts."""
    return _fit(posts, class_ids, class_ids[:0], classes, post_weights)


def self_train(
    posts: sparse.csr_array, class_ids: Ints, margins: Floats, post_weights: Floats, guess_balance: float
) -> Floats:
    """Return the weights after learning from the first posts' labels, and then from guesses about the others.

    At a `guess_balance` of 1 a class's guesses together weigh as much as the rest's, and at 0 each weighs alike.
    """
    size, classes = len(class_ids), len(margins)
    weights = fit(posts[:size], class_ids, classes, post_weights[:size])
    for _ in range(_SELF_TRAINING_ROUNDS):
        guesses = (posts[size:] @ weights + margins).argmax(axis=1)
        weights = _fit(posts, class_ids, guesses, classes, post_weights, guess_balance)
    return weights


def calibrate(posts: sparse.csr_array, class_ids: Ints, classes: int) -> tuple[Floats, float]:
    """Return a margin to add to each class's score, and the temperature to divide by, from cross-validation."""
    fold = np.empty(len(class_ids), int)
    shuffled = np.random.default_rng(0).permutation(len(class_ids))
    fold[shuffled[np.argsort(class_ids[shuffled], kind="stable")]] = np.arange(len(class_ids)) % _FOLDS
    scores = np.empty((len(class_ids), classes))
    for held_out in fold == np.arange(_FOLDS)[:, None]:
        scores[held_out] = posts[held_out] @ fit(posts[~held_out], class_ids[~held_out], classes)
    margins = _margins(scores, class_ids)
    return margins, _temperature(scores + margins, class_ids)


def _margins(scores: Floats, class_ids: Ints) -> Floats:
    """Return how much to raise each class's score: more for a small class, but never so as to raise many false alarms.

    A few posts show little of their class's variety, so its unseen posts score too low.
    """
    margins = []
    for label, size in enumerate(np.bincount(class_ids)):
        others = scores[class_ids != label]
        shortfalls = np.sort(others.max(axis=1) - others[:, label])
        harmless = shortfalls[min(int(_FALSE_ALARMS * size), len(shortfalls) - 1)]
        margins.append(min(harmless, _MAX_MARGIN / np.sqrt(size + _MARGIN_PRIOR_POSTS)))
    return np.array(margins)


def _temperature(scores: Floats, class_ids: Ints) -> float:
    def loss(log_temperature: float) -> float:
        log_probabilities = special.log_softmax(scores / np.exp(log_temperature), axis=1)
        return float(log_temperature**2 - log_probabilities[np.arange(len(scores)), class_ids].sum())

    return float(np.exp(optimize.minimize_scalar(loss, bounds=(-3, 2), method="bounded").x))


def _fit(
    posts: sparse.csr_array,
    class_ids: Ints,
    guesses: Ints,
    classes: int,
    post_weights: Floats | float,
    guess_balance: float = 1.0,
) -> Floats:
    weights = np.zeros((posts.shape[1], classes))
    # With two classes, one model serves both.
    for label in [1] if classes == 2 else range(classes):
        own = class_ids == label
        if own.any() and not own.all():
            balance = np.append(_balance(own), _balance(guesses == label) ** guess_balance)
            model = LinearSVC(C=_C, dual=True, tol=0.01, fit_intercept=False, max_iter=10_000, random_state=0)
            model.fit(posts, np.append(own, guesses == label), sample_weight=balance * post_weights)
            weights[:, label] = model.coef_[0]
        else:
            weights[-1, label] = 1 if own.any() else -1
    if classes == 2:
        weights[:, 0] = -weights[:, 1]
    return weights


def _balance(own: Bools) -> Floats:
    """Return a weight for each post, such that the marked ones together weigh as much as the others."""
    side = own.astype(int)
    return np.asarray(0.5 * len(own) / np.bincount(side)[side])
