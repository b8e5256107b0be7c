"""The second round of evidence: each candidate against the others, once a first model has ranked them."""

import numpy as np
import pandas as pd
from scipy import sparse, special

from geotext.arrays import Floats, Ints, row_ids, to_indptr
from geotext.names.detection import claims
from geotext.names.detection.candidates import Candidates, geography
from geotext.names.occurrences import Occurrences
from geotext.spatial.locality import locality
from geotext.text.scanner import PAUSE, SENTENCE

SHORTLIST = 1_500
_A_PLACE_OF_ITS_OWN = 0.5


def shortlist(candidates: Candidates, first_score: Floats) -> Candidates:
    """The best candidates with all their features."""
    keep = np.zeros(len(first_score), bool)
    keep[np.argsort(-first_score, kind="stable")[:SHORTLIST]] = True
    best, score = candidates.only(keep), first_score[keep]
    uses = best.uses
    columns = {"first_score": special.logit(np.clip(score, 1e-6, 1 - 1e-6))}
    columns |= _overlaps(uses, score) | _learned_cues(uses, score) | _company(uses, score)
    features = pd.concat([best.features, pd.DataFrame(columns), _ground(uses, score)], axis=1).astype(np.float32)
    return Candidates(best.terms, uses, features)


def spans(uses: Occurrences) -> tuple[Ints, Ints, Ints]:
    """Every token of every use: its use, its token, and where each use's tokens begin among them."""
    indptr = to_indptr(uses.stop - uses.start)
    use = row_ids(indptr)
    return use, uses.start[use] + np.arange(len(use)) - indptr[use], indptr[:-1]


def longer_scores(uses: Occurrences, score: Floats) -> Floats:
    """For each use, the best score among the longer phrases that contain it there."""
    length, result = uses.stop - uses.start, np.zeros(len(uses.start))
    for size in range(2, int(length.max(initial=0)) + 1):
        at = np.zeros(len(uses.indexed.stream), np.float32)
        at[uses.start[length == size]] = score[uses.phrase[length == size]]
        for shift in range(size):
            holds = (length < size) & (shift + length <= size)
            result[holds] = np.maximum(result[holds], at[uses.start[holds] - shift])
    return result


def free_uses(uses: Occurrences, score: Floats) -> Occurrences:
    """The uses that are not part of a longer candidate that is better, or likely enough to be a place of its own."""
    return uses.take(longer_scores(uses, score) < np.clip(score[uses.phrase], 0.05, _A_PLACE_OF_ITS_OWN))


def _overlaps(uses: Occurrences, score: Floats) -> dict[str, Floats]:
    """ "Anne" lies within a better candidate wherever it is used, and "Ballard Locks" holds one."""
    own, longer = score[uses.phrase], longer_scores(uses, score)
    use, token, begins = spans(uses)
    length = uses.stop - uses.start
    shorter = np.zeros(len(own))
    for size in range(1, int(length.max())):
        at = np.zeros(len(uses.indexed.stream), np.float32)
        at[uses.start[length == size]] = own[length == size]
        fits = (token + size <= uses.stop[use]) & (size < length[use])
        shorter = np.maximum(shorter, np.maximum.reduceat(at[token] * fits, begins))
    best = np.zeros(len(uses.indexed.stream))
    np.maximum.at(best, token, own[use])
    return {
        "within_longer": uses.mean(longer),
        "beaten_by_longer": uses.mean(longer > own),
        "holds_shorter": uses.mean(shorter),
        "beaten_on_its_words": uses.mean(np.maximum.reduceat(best[token], begins) - own),
        "free_authors": uses.total(longer < np.maximum(own, 0.1)),
    }


def _learned_cues(uses: Occurrences, score: Floats) -> dict[str, Floats]:
    """How much the words around a phrase keep company with the other likely names, in whatever language."""
    before, after = uses.before(), uses.after()
    slots = {
        "before": before,
        "after": after,
        "two_before": before.astype(np.int64) << 32 | (uses.before(2) + 1),
        "two_after": after.astype(np.int64) << 32 | (uses.after(2) + 1),
        "around": before.astype(np.int64) << 32 | (after + 1),
    }
    columns = {}
    for name, slot in slots.items():
        context = pd.factorize(slot)[0]
        pair = pd.factorize(context << 32 | uses.phrase)[0]
        # Each phrase's say in a context is damped, and a phrase has no say about itself.
        weight = np.bincount(pair, uses.weight)[pair]
        say = uses.weight / weight * np.log1p(weight)
        own, own_say = score[uses.phrase], np.log1p(weight)
        usual = (say * own).sum() / say.sum()
        named = np.bincount(context, say * own)[context] - own_say * own
        share = (named + 2 * usual) / (np.bincount(context, say)[context] - own_say + 2)
        columns[f"learned_{name}"] = uses.mean(np.log(np.maximum(share, 1e-4) / usual))
    return columns


def _company(uses: Occurrences, score: Floats) -> dict[str, Floats]:
    """Whether the phrase is listed beside likely names, as in "Shaw, Bloomingdale and Eckington"."""
    stream = uses.indexed.stream
    opening, closing = np.zeros((2, len(stream) + 2), np.float32)
    np.maximum.at(opening, uses.start, score[uses.phrase])
    np.maximum.at(closing, uses.stop, score[uses.phrase])
    gap_after = stream.gap[uses.stop % len(stream)]
    beside = np.maximum(
        closing[uses.start] * (stream.gap[uses.start] == PAUSE), opening[uses.stop] * (gap_after == PAUSE)
    )
    linked = np.maximum(
        closing[uses.start - 1] * (uses.before(2, across=SENTENCE) >= 0),
        opening[uses.stop + 1] * (uses.after(2, across=SENTENCE) >= 0),
    )
    touching = np.maximum(
        closing[uses.start] * (stream.gap[uses.start] < PAUSE), opening[uses.stop] * (gap_after < PAUSE)
    )
    return {
        "beside_names": uses.mean(beside),
        "linked_to_names": uses.mean(linked),
        "touches_names": uses.mean(touching),
    }


def _ground(uses: Occurrences, score: Floats) -> pd.DataFrame:
    """Who claims to be in it, where they are, and whether they have a better name for their place."""
    indexed = uses.indexed
    free = free_uses(uses, score)
    probability = claims.probabilities(free, score)
    first, claim = free.first_of_mention, claims.strength(probability)
    phrase, document = free.phrase[first], free.document[first]
    best, runner_up = np.zeros((2, len(indexed.author_ids)))
    backed = claim * score[phrase]
    np.maximum.at(best, document, backed)
    np.maximum.at(runner_up, document, backed * (backed < best[document]))
    rival = np.where(backed < best[document], best[document], runner_up[document])
    claimed = free.take(claim[free.mention] > 0.5)
    where = locality(indexed.space, claimed.members, indexed.author_ids)
    nearest = indexed.space.nearest(indexed.space.xy[where["centre"]], 60)
    matrix = sparse.csr_array((claim, (phrase, document)), shape=uses.members.shape)
    around = matrix[np.repeat(np.arange(uses.count), nearest.shape[1]), nearest.ravel()].reshape(nearest.shape)
    weights, seen = indexed.weights[nearest], where["authors"].where(where["authors"] > 0) * 0
    columns = {
        "claim": free.mean(probability[free.mention]),
        "claim_share": free.mean(claim[free.mention]),
        "claimants": free.total(claim[free.mention]),
        "claims_another": free.mean(rival[free.mention]),
        "claimants_claim_another": free.mean(rival[free.mention], claim[free.mention]),
        "sole_claimants": free.total((claim * (1 - rival))[free.mention]),
        "heartland_share": (around * weights).sum(axis=1) / weights.sum(axis=1) + seen,
        "heartland_dominance": (around * weights).sum(axis=1)
        / ((np.maximum(best[nearest], around) * weights).sum(axis=1) + 1)
        + seen,
    }
    return pd.concat([pd.DataFrame(columns), geography(indexed, where, "claimed_")], axis=1)
