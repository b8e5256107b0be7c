"""Features for the second model, which compare each candidate with the others once the first has scored them."""

import numpy as np
import pandas as pd
from scipy import sparse, special

from geotext.arrays import Bools, Floats, Ints, expand_ranges, to_indptr
from geotext.names.detection import claims
from geotext.names.detection.candidates import Candidates
from geotext.names.detection.cues import TokenCues, closes_phrase, find_cues
from geotext.names.detection.spatial_features import circle_features, home_features, in_circle
from geotext.names.occurrences import Occurrences
from geotext.spatial.locality import locality
from geotext.text.scanner import PAUSE, SENTENCE

SHORTLIST = 1_500
_HEARTLAND_DOCUMENTS = 60  # a phrase's "heartland" is so many documents nearest to the centre of its claims
_SEPARATE_PLACE_SCORE = 0.5  # a longer phrase that scores this is a place of its own, whatever it contains


def shortlist(candidates: Candidates, first_score: Floats) -> Candidates:
    """Return the best candidates by the first model's score, with the second model's features added."""
    keep = np.zeros(len(first_score), bool)
    keep[np.argsort(-first_score, kind="stable")[:SHORTLIST]] = True
    best = candidates.select_phrases(keep)
    score = first_score[keep]
    uses = best.uses
    columns = {"first_score": special.logit(np.clip(score, 1e-6, 1 - 1e-6))}
    columns |= _overlap_features(uses, score) | _learned_context_features(uses, score) | _list_features(uses, score)
    columns |= _family_features(best.terms["key"], score) | _corpus_features(uses, score)
    features = pd.concat([best.features, pd.DataFrame(columns), _claim_features(uses, score)], axis=1)
    return Candidates(best.terms, uses, features.astype(np.float32))


def _family_features(keys: pd.Series, score: Floats) -> dict[str, Floats]:
    """Return how the other candidates score that end or begin alike. Most that end in "witz" are names in Dresden."""
    families = {
        "ending": keys.str.replace(" ", "").str[-3:],
        "last_word": keys.str.extract(r" (\S+)$", expand=False),
        "first_word": keys.str.extract(r"^(\S+) ", expand=False),
    }
    scores = pd.Series(score, keys.index)
    columns = {}
    for name, family in families.items():
        members = scores.groupby(family)
        others = members.transform("size") - 1
        columns[f"family_{name}"] = ((members.transform("sum") - scores + score.mean()) / (others + 1)).to_numpy()
    # A district's name begins or ends those of its parts, as Belén does Belén Fátima.
    as_first, as_last = (keys.map(scores.groupby(families[end]).sum()).fillna(0) for end in ("first_word", "last_word"))
    return columns | {"family_of_parts": (as_first + as_last).to_numpy()}


def _corpus_features(uses: Occurrences, score: Floats) -> dict[str, Floats]:
    """Return features of how much these texts name neighbourhoods at all, by which scores are calibrated."""
    indexed = uses.indexed
    best = np.zeros(len(indexed))
    np.maximum.at(best, uses.document, score[uses.phrase])
    rank = np.argsort(np.argsort(-score, kind="stable"))
    return {
        "first_rank": (rank + 1) / score.sum(),
        "corpus_naming": np.full(len(score), np.average(best, weights=indexed.weights)),
    }


def _tokens_of_uses(uses: Occurrences) -> tuple[Ints, Ints, Ints]:
    """Return for every token of every use its use and its position, and where each use begins among them."""
    lengths = uses.stop - uses.start
    return *expand_ranges(uses.start, lengths), to_indptr(lengths)[:-1]


def _containing_scores(uses: Occurrences, score: Floats) -> Floats:
    """Return for each use the best score among the longer phrases that contain it there."""
    length = uses.stop - uses.start
    result, score_at = np.zeros(len(uses.start)), np.zeros(len(uses.indexed.stream), np.float32)
    of_length = [np.flatnonzero(length == size) for size in range(int(length.max(initial=0)) + 1)]
    for size, longer in list(enumerate(of_length))[2:]:
        score_at[uses.start[longer]] = score[uses.phrase[longer]]
        for own_size, own in enumerate(of_length[:size]):
            start = uses.start[own]
            around = [score_at[start - shift] for shift in range(size - own_size + 1)]
            result[own] = np.maximum(result[own], np.max(around, axis=0))
        score_at[uses.start[longer]] = 0
    return result


def is_standalone(uses: Occurrences, score: Floats) -> Bools:
    """Return a mask of the uses not within a longer candidate that is better, or is likely a place of its own."""
    return _containing_scores(uses, score) < np.clip(score[uses.phrase], 0.05, _SEPARATE_PLACE_SCORE)


def standalone_uses(uses: Occurrences, score: Floats) -> Occurrences:
    """Return the uses that `is_standalone` marks."""
    return uses.take(is_standalone(uses, score))


def _overlap_features(uses: Occurrences, score: Floats) -> dict[str, Floats]:
    """Return features of nesting: "Anne" always lies within a better candidate, and "Ballard Locks" holds one."""
    own = score[uses.phrase]
    longer = _containing_scores(uses, score)
    use, token, begins = _tokens_of_uses(uses)
    length = uses.stop - uses.start
    shorter = np.zeros(len(own))
    for size in range(1, int(length.max())):
        score_at = np.zeros(len(uses.indexed.stream), np.float32)
        score_at[uses.start[length == size]] = own[length == size]
        fits = (token + size <= uses.stop[use]) & (size < length[use])
        shorter = np.maximum(shorter, np.maximum.reduceat(score_at[token] * fits, begins))
    best = np.zeros(len(uses.indexed.stream))
    np.maximum.at(best, token, own[use])
    return {
        "within_longer": uses.mean(longer),
        "beaten_by_longer": uses.mean(longer > own),
        "holds_shorter": uses.mean(shorter),
        "beaten_on_its_words": uses.mean(np.maximum.reduceat(best[token], begins) - own),
        "free_authors": uses.total(longer < np.maximum(own, 0.1)),
    }


def _learned_context_features(uses: Occurrences, score: Floats) -> dict[str, Floats]:
    """Return features of how often the words around a phrase also stand around likely names, in any language."""
    before, after = uses.word_before(), uses.word_after()
    slots = {
        "before": before,
        "after": after,
        "two_before": before.astype(np.int64) << 32 | (uses.word_before(2) + 1),
        "two_after": after.astype(np.int64) << 32 | (uses.word_after(2) + 1),
        "around": before.astype(np.int64) << 32 | (after + 1),
    }
    columns = {}
    for name, slot in slots.items():
        context = pd.factorize(slot)[0]
        pair = pd.factorize(context << 32 | uses.phrase)[0]
        # A phrase's weight in a context is damped by a logarithm, and is left out of that phrase's own feature.
        weight = np.bincount(pair, uses.weight)[pair]
        damped = uses.weight / weight * np.log1p(weight)
        own_damped = np.log1p(weight)
        own = score[uses.phrase]
        usual = (damped * own).sum() / damped.sum()
        named = np.bincount(context, damped * own)[context] - own_damped * own
        share = (named + 2 * usual) / (np.bincount(context, damped)[context] - own_damped + 2)
        columns[f"learned_{name}"] = uses.mean(np.log(np.maximum(share, 1e-4) / usual))
    return columns


def _list_features(uses: Occurrences, score: Floats) -> dict[str, Floats]:
    """Return features of whether a phrase is listed beside likely names, as in "Shaw, Bloomingdale and Eckington"."""
    stream = uses.indexed.stream
    # By token, the score of the best phrase that starts there, and of the best that ends just before it.
    starting, ending = np.zeros((2, len(stream) + 2), np.float32)
    np.maximum.at(starting, uses.start, score[uses.phrase])
    np.maximum.at(ending, uses.stop, score[uses.phrase])
    score_before, score_after = ending[uses.start], starting[uses.stop]
    gap_before, gap_after = stream.gap[uses.start], stream.gap[uses.stop % len(stream)]
    beside = np.maximum(score_before * (gap_before == PAUSE), score_after * (gap_after == PAUSE))
    touching = np.maximum(score_before * (gap_before < PAUSE), score_after * (gap_after < PAUSE))
    # A linked name is one word further off, in the same sentence.
    linked_before = ending[uses.start - 1] * (uses.word_before(2, across=SENTENCE) >= 0)
    linked_after = starting[uses.stop + 1] * (uses.word_after(2, across=SENTENCE) >= 0)
    linked = np.maximum(linked_before, linked_after)
    return {
        "beside_names": uses.mean(beside),
        "linked_to_names": uses.mean(linked),
        "touches_names": uses.mean(touching),
    }


def _claim_features(uses: Occurrences, score: Floats) -> pd.DataFrame:
    """Return features of who claims to be in each place, where they are, and whether they claim another name too."""
    indexed = uses.indexed
    standalone = standalone_uses(uses, score)
    probability = claims.claim_probabilities(standalone, score)
    claim = claims.strength(probability)
    first = standalone.first_of_mention
    phrase, document = standalone.phrase[first], standalone.document[first]
    # By document, its strongest claim to a likely name and its second strongest.
    best, runner_up = np.zeros((2, len(indexed.author_ids)))
    weighted_claim = claim * score[phrase]
    np.maximum.at(best, document, weighted_claim)
    is_outdone = weighted_claim < best[document]
    np.maximum.at(runner_up, document, weighted_claim * is_outdone)
    rival = np.where(is_outdone, best[document], runner_up[document])
    claimed = standalone.take(claim[standalone.mention_ids] >= claims.CLAIM_THRESHOLD)
    circles = locality(indexed.population, claimed.document_matrix)
    nearest = indexed.space.nearest(indexed.space.xy[circles["centre"]], _HEARTLAND_DOCUMENTS)
    matrix = sparse.csr_array((claim, (phrase, document)), shape=uses.document_matrix.shape)
    phrase_of_cell = np.repeat(np.arange(uses.n_phrases), nearest.shape[1])
    around = matrix[phrase_of_cell, nearest.ravel()].reshape(nearest.shape)
    weights = indexed.weights[nearest]
    claims_of_phrase = (around * weights).sum(axis=1)
    claims_of_any_name = (np.maximum(best[nearest], around) * weights).sum(axis=1)
    is_claimed = circles["authors"] > 0
    columns = {
        "claim": standalone.mean(probability[standalone.mention_ids]),
        "claim_share": standalone.mean(claim[standalone.mention_ids]),
        "claimants": standalone.total(claim[standalone.mention_ids]),
        "claims_another": standalone.mean(rival[standalone.mention_ids]),
        "claimants_claim_another": standalone.mean(rival[standalone.mention_ids], claim[standalone.mention_ids]),
        "sole_claimants": standalone.total((claim * (1 - rival))[standalone.mention_ids]),
        "heartland_share": np.where(is_claimed, claims_of_phrase / weights.sum(axis=1), np.nan),
        "heartland_dominance": np.where(is_claimed, claims_of_phrase / (claims_of_any_name + 1), np.nan),
    }
    signs = {
        "claim": claim[standalone.mention_ids],
        "claims_another": rival[standalone.mention_ids],
        "title": indexed.in_title[standalone.start],
        "inside": TokenCues.at(indexed, standalone.token_before())["inside"],
        "closes_phrase": closes_phrase(standalone),
    }
    home = home_features(standalone, in_circle(standalone, circles), signs, "claimed_home_")
    cues = find_cues(standalone)
    for name, sign in {"title": signs["title"], "inside": cues.inside | cues.head, "near": cues.near}.items():
        marks = sparse.csr_array((np.maximum.reduceat(sign, first), (phrase, document)), shape=matrix.shape)
        marked = marks[phrase_of_cell, nearest.ravel()].reshape(nearest.shape)
        columns[f"heartland_{name}"] = np.where(is_claimed, np.average(marked, axis=1, weights=weights), np.nan)
    return pd.concat([pd.DataFrame(columns), circle_features(indexed, circles, "claimed_"), home], axis=1)
