"""Tells claims ("our flat in Ballard") from passing mentions ("ten minutes from Ballard").

A logistic regression learns this from the corpus itself, in any language and without labels: a wording marks a claim
if those who use it are surrounded by other authors who claim the same name.
"""

import numpy as np
import pandas as pd
from scipy import sparse, special

from geotext.arrays import Floats, Ints, kernel
from geotext.names.detection.cues import ContextCues, find_cues
from geotext.names.models import logistic
from geotext.names.occurrences import Occurrences
from geotext.names.thresholds import MIN_MAP_SCORE
from geotext.text.indexed import IndexedCorpus
from geotext.text.scanner import SENTENCE

CLAIM_THRESHOLD = 0.5  # the claim strength (see `strength`) from which a mention counts as a claim
_NEIGHBOURS = 40
_MAX_TRAINING_MENTIONS = 400  # per name, so that the largest names do not dominate the fit


def claim_probabilities(uses: Occurrences, name_score: Floats) -> Floats:
    """Return for each mention the probability that its document is in the place named.

    `name_score` is each phrase's probability of being a neighbourhood's name. The likely names give the training data.
    """
    if not len(uses.start):
        return np.empty(0)
    cues = find_cues(uses)
    first = uses.first_of_mention
    phrase, document = uses.phrase[first], uses.document[first]
    prior = _prior_log_odds(uses, cues)
    x = _context_matrix(uses, cues, name_score)
    counts = np.bincount(phrase, minlength=uses.n_phrases)
    rank = np.arange(len(phrase)) - np.searchsorted(phrase, phrase)
    is_sampled = rank % (counts[phrase] // _MAX_TRAINING_MENTIONS + 1) == 0
    training = np.flatnonzero((name_score[phrase] > MIN_MAP_SCORE) & is_sampled)
    if not len(training):
        return np.asarray(special.expit(prior))
    weights = (name_score[phrase] * np.add.reduceat(uses.weight, first))[training]
    naming = np.unique(document[name_score[phrase] > MIN_MAP_SCORE])
    target = _neighbour_agreement(uses.indexed, phrase, document, special.expit(prior) ** 3 / 0.4, training, naming)
    correction = logistic.fit(x[training], target, weights=weights, offset=prior[training], ridge=3)
    return np.asarray(special.expit(prior + x @ correction))


def strength(probability: Floats) -> Floats:
    """Return how much each mention counts as a claim, from 0 to 1.

    It is 0 up to a probability of 0.35, or thousands of passing mentions would outweigh the claims, and 1 from 0.9.
    """
    return np.clip((probability - 0.35) / 0.55, 0, 1)


def mentions(uses: Occurrences, name_score: Floats | None) -> pd.DataFrame:
    """Return a row per `phrase` and `document`, with the `probability` that the mention is a claim.

    Without a `name_score` for each phrase, nothing is fitted, and the probability comes from cue words alone.
    """
    first = uses.first_of_mention
    if name_score is None:
        probability = special.expit(_prior_log_odds(uses, find_cues(uses)))
    else:
        probability = claim_probabilities(uses, name_score)
    return pd.DataFrame({"phrase": uses.phrase[first], "document": uses.document[first], "probability": probability})


def _prior_log_odds(uses: Occurrences, cues: ContextCues) -> Floats:
    """Return each mention's log-odds of being a claim, from cue words alone."""
    title = uses.indexed.in_title[uses.start]
    by_use = np.select([cues.near, cues.head | cues.inside, title, cues.listed], [-2.0, 1.0, 1.0, -1.5], -0.7)
    return np.maximum.reduceat(by_use, uses.first_of_mention)


def _context_matrix(uses: Occurrences, cues: ContextCues, name_score: Floats) -> sparse.csr_array:
    """Return a row per mention that one-hot encodes the words around its uses and their place in the text."""
    indexed, stream = uses.indexed, uses.indexed.stream
    first = uses.first_of_mention
    title = indexed.in_title[uses.start]
    field = stream.field(uses.start)
    sentences_in = indexed.sentence[uses.start] - indexed.sentence[stream.indptr[uses.document * stream.fields + field]]
    sure = name_score[uses.phrase] > MIN_MAP_SCORE
    starts = np.unique(uses.start[sure])
    names_before = np.searchsorted(starts, uses.start) - np.searchsorted(
        starts, stream.indptr[uses.document * stream.fields]
    )
    names_in_text = np.bincount(uses.document[first], sure[first], stream.documents)[uses.document]
    names_in_sentence = np.bincount(indexed.sentence[starts], minlength=indexed.sentence[-1] + 1)[
        indexed.sentence[uses.start]
    ]
    repeats = np.bincount(uses.mention_ids)[uses.mention_ids]
    slots = [
        np.zeros(len(title), int),
        uses.phrase,  # any mention of "downtown" is less likely to be a claim than one of a quiet suburb
        uses.word_before() * 2 + title,
        uses.word_after() * 2 + title,
        *(uses.word_before(steps, across=SENTENCE) for steps in (2, 3, 4)),
        *(uses.word_after(steps, across=SENTENCE) for steps in (1, 2, 3)),
        field * 8 + np.minimum(sentences_in, 4),
        np.minimum(names_before, 4),
        np.minimum(names_in_text, 6).astype(int),
        np.minimum(names_in_sentence, 4),
        np.minimum(repeats, 4),
        np.isin(uses.stop, starts) * (uses.word_after() >= 0),  # "downtown Ballard"
        cues.inside + 2 * cues.near + 4 * cues.head + 8 * cues.listed + 16 * title,
    ]
    # Each slot is one categorical feature, and each of its values gets a column.
    columns, distinct = pd.factorize(
        np.concatenate([slot.astype(np.int64) * len(slots) + i for i, slot in enumerate(slots)])
    )
    shares = np.tile(1 / repeats, len(slots))
    return sparse.csr_array(
        (shares, (np.tile(uses.mention_ids, len(slots)), columns)), shape=(len(first), len(distinct))
    )


def _neighbour_agreement(
    indexed: IndexedCorpus, phrase: Ints, document: Ints, claim: Floats, training: Ints, naming: Ints
) -> Floats:
    """Return the training targets, from 0 to 1: how much the neighbours claim the name, relative to its core area.

    Neighbours are sought among the documents `naming` some place. Among reports to a city, few others would be found.
    """
    places, row = np.unique(document[training], return_inverse=True)
    is_naming = np.zeros(len(indexed), bool)
    is_naming[naming] = True
    nearest = naming[indexed.space.take(is_naming).nearest(indexed.space.xy[places], _NEIGHBOURS)].astype(np.int64)
    support = _neighbour_claim_share(
        phrase, document, claim, training, row, nearest, indexed.author_ids, indexed.weights
    )
    # Measured among the surest claims, or a name that is mentioned everywhere would seem at home everywhere.
    sure = claim[training] ** 3
    squares = np.bincount(phrase[training], sure * support**2)[phrase[training]]
    sums = np.bincount(phrase[training], sure * support)[phrase[training]]
    core_support = squares / (sums + 1e-9)
    return np.clip(support / (0.7 * core_support + 0.02), 0, 1) ** 2


@kernel
def _neighbour_claim_share(
    phrase: Ints,
    document: Ints,
    claim: Floats,
    training: Ints,
    row: Ints,
    nearest: Ints,
    author_ids: Ints,
    weights: Floats,
) -> Floats:
    """Return for each training mention the share of the other authors nearby who claim the same phrase."""
    support = np.empty(len(training))
    claims = np.zeros(len(author_ids))  # by document, for the phrase whose mentions run from start to stop
    start = stop = 0
    for i, mention in enumerate(training):
        if mention >= stop:
            for other in range(start, stop):
                claims[document[other]] = 0
            start = stop = mention
            while start > 0 and phrase[start - 1] == phrase[mention]:
                start -= 1
            while stop < len(phrase) and phrase[stop] == phrase[mention]:
                stop += 1
            for other in range(start, stop):
                claims[document[other]] = claim[other]
        agreed = 0.0
        total = 1.0  # an imagined neighbour who makes no claim
        for neighbour in nearest[row[i]]:
            if author_ids[neighbour] != author_ids[document[mention]]:
                agreed += claims[neighbour] * weights[neighbour]
                total += weights[neighbour]
        support[i] = agreed / total
    return support
