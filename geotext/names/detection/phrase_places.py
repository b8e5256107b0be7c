"""Where each phrase's claims gather, for telling whether two spellings are used in one place."""

import numpy as np
import pandas as pd

from geotext.arrays import Floats, Ints, kernel, to_indptr
from geotext.text.indexed import IndexedCorpus

_MAX_MENTIONS = 2_000  # per phrase; a sample of so many places it well enough
_SHRINKING_STEPS = 2


def phrase_places(indexed: IndexedCorpus, mentions: pd.DataFrame, n_phrases: int) -> pd.DataFrame:
    """Return a row per phrase, from its `mentions`, which are weighted by how likely they are to be claims.

    The columns are the number of `mentions`, the centre's `x` and `y`, the median distance from it (`spread_m`), the
    effective number of `authors`, and the mean probability of a claim (`claimed`).
    """
    mentions = mentions.sort_values("phrase", kind="stable")
    phrase, document, claim = (mentions[column].to_numpy() for column in ("phrase", "document", "probability"))
    counts = np.bincount(phrase, minlength=n_phrases)
    weights = claim**2 * np.sqrt(indexed.weights[document])
    space = indexed.space
    x, y, spread_m = _centres_and_spreads(to_indptr(counts), space.xy[document], weights).T
    authors = np.bincount(
        np.unique(phrase.astype(np.int64) << 32 | indexed.author_ids[document]) >> 32, None, n_phrases
    )

    def total(values: Floats) -> Floats:
        return np.asarray(np.bincount(phrase, values, n_phrases))

    with np.errstate(invalid="ignore"):
        effective = np.fmin(total(weights) ** 2 / total(weights**2), authors)
        claimed = np.nan_to_num(total(claim * indexed.weights[document]) / total(indexed.weights[document]))
    spread_m = np.maximum(spread_m, space.scale_m / 20)
    return pd.DataFrame(
        {"mentions": counts, "x": x, "y": y, "spread_m": spread_m, "authors": effective, "claimed": claimed}
    )


@kernel
def _weighted_median(values: Floats, weights: Floats) -> float:
    remaining = weights.sum() / 2
    last = 0
    for last in np.argsort(values):
        remaining -= weights[last]
        if remaining <= 0:
            break
    return values[last]  # type: ignore[no-any-return]


@kernel
def _centres_and_spreads(indptr: Ints, xy: Floats, weights: Floats) -> Floats:
    """Return each phrase's centre and spread. The centre is the median of the nearer half, so strays do not pull it."""
    result = np.full((len(indptr) - 1, 3), np.nan)
    for phrase in range(len(result)):
        start, stop = indptr[phrase], indptr[phrase + 1]
        if start == stop:
            continue
        step = (stop - start) // _MAX_MENTIONS + 1
        x, y, weight = xy[start:stop:step, 0].copy(), xy[start:stop:step, 1].copy(), weights[start:stop:step].copy()
        nearer, distance = weight.copy(), np.empty(len(x))
        for _ in range(_SHRINKING_STEPS + 1):
            result[phrase, 0], result[phrase, 1] = _weighted_median(x, nearer), _weighted_median(y, nearer)
            for i in range(len(x)):
                distance[i] = np.hypot(x[i] - result[phrase, 0], y[i] - result[phrase, 1])
            result[phrase, 2] = _weighted_median(distance, weight)
            for i in range(len(x)):
                nearer[i] = weight[i] * (distance[i] <= result[phrase, 2])
    return result
