"""Who claims to be in a place, as against merely mentioning it.

The corpus teaches this itself, in any language: a way of putting it is a claim if those who use it are in the thick
of the others who use the same name.
"""

import numpy as np
import pandas as pd
from scipy import sparse, special

from geotext.arrays import Floats, Ints, kernel
from geotext.names.detection import context_features
from geotext.names.models import logistic
from geotext.names.occurrences import Occurrences
from geotext.text.indexed import IndexedCorpus
from geotext.text.scanner import SENTENCE

CLAIM_THRESHOLD = 0.5  # the claim strength (see `strength`) from which a mention counts as a claim
_NEIGHBOURS = 40
_MOST_JUDGED = 400  # mentions of one name that teach the model; more would only let the largest names speak for all


def probabilities(uses: Occurrences, trust: Floats) -> Floats:
    """For each mention (see `Occurrences.mention`), how likely its document is to be in the place named.

    `trust` is how sure it is that each phrase is a neighbourhood's name; the sure ones do the teaching.
    """
    if not len(uses.start):
        return np.empty(0)
    first, said = uses.first_of_mention, context_features.cues(uses)
    phrase, document = uses.phrase[first], uses.document[first]
    prior = _by_cue(uses, said)
    x = _contexts(uses, said, trust)
    counts = np.bincount(phrase, minlength=uses.count)
    rank = np.arange(len(phrase)) - np.searchsorted(phrase, phrase)
    teach = np.flatnonzero((trust[phrase] > 0.25) & (rank % (counts[phrase] // _MOST_JUDGED + 1) == 0))
    if not len(teach):
        return np.asarray(special.expit(prior))
    weights = (trust[phrase] * np.add.reduceat(uses.weight, first))[teach]
    target = _agreement(uses.indexed, phrase, document, special.expit(prior) ** 3 / 0.4, teach)
    correction = logistic.fit(x[teach], target, weights=weights, offset=prior[teach], ridge=3)
    return np.asarray(special.expit(prior + x @ correction))


def strength(probability: Floats) -> Floats:
    """How much a mention counts as a claim. Passing mentions count for nothing, or thousands would outvote it."""
    return np.clip((probability - 0.35) / 0.55, 0, 1)


def mentions(uses: Occurrences, trust: Floats | None) -> pd.DataFrame:
    """A row per `phrase` and `document`, with the `probability` of a claim: by cue words alone, without `trust`."""
    first = uses.first_of_mention
    probability = (
        special.expit(_by_cue(uses, context_features.cues(uses))) if trust is None else probabilities(uses, trust)
    )
    return pd.DataFrame({"phrase": uses.phrase[first], "document": uses.document[first], "probability": probability})


def _by_cue(uses: Occurrences, said: context_features.Cues) -> Floats:
    """Each mention's log-odds of being a claim, before the corpus has taught anything."""
    title = uses.indexed.in_title[uses.start]
    by_use = np.select([said.near, said.head | said.inside, title, said.listed], [-2.0, 1.0, 1.0, -1.5], -0.7)
    return np.maximum.reduceat(by_use, uses.first_of_mention)


def _contexts(uses: Occurrences, said: context_features.Cues, trust: Floats) -> sparse.csr_array:
    """A row per mention, marking the words around its uses and where in the text they come."""
    indexed, stream = uses.indexed, uses.indexed.stream
    first, title = uses.first_of_mention, uses.indexed.in_title[uses.start]
    field = stream.field(uses.start)
    sentences_in = indexed.sentence[uses.start] - indexed.sentence[stream.indptr[uses.document * stream.fields + field]]
    sure = trust[uses.phrase] > 0.25
    starts = np.unique(uses.start[sure])
    names_before = np.searchsorted(starts, uses.start) - np.searchsorted(
        starts, stream.indptr[uses.document * stream.fields]
    )
    names_in_text = np.bincount(uses.document[first], sure[first], stream.documents)[uses.document]
    names_in_sentence = np.bincount(indexed.sentence[starts], minlength=indexed.sentence[-1] + 1)[
        indexed.sentence[uses.start]
    ]
    repeats = np.bincount(uses.mention)[uses.mention]
    slots = [
        np.zeros(len(title), int),
        uses.phrase,  # any mention of "downtown" is less likely to be a claim than one of a quiet suburb
        uses.before() * 2 + title,
        uses.after() * 2 + title,
        *(uses.before(steps, across=SENTENCE) for steps in (2, 3, 4)),
        *(uses.after(steps, across=SENTENCE) for steps in (1, 2, 3)),
        field * 8 + np.minimum(sentences_in, 4),
        np.minimum(names_before, 4),
        np.minimum(names_in_text, 6).astype(int),
        np.minimum(names_in_sentence, 4),
        np.minimum(repeats, 4),
        np.isin(uses.stop, starts) * (uses.after() >= 0),  # "downtown Ballard"
        said.inside + 2 * said.near + 4 * said.head + 8 * said.listed + 16 * title,
    ]
    columns, distinct = pd.factorize(
        np.concatenate([slot.astype(np.int64) * len(slots) + i for i, slot in enumerate(slots)])
    )
    shares = np.tile(1 / repeats, len(slots))
    return sparse.csr_array((shares, (np.tile(uses.mention, len(slots)), columns)), shape=(len(first), len(distinct)))


def _agreement(indexed: IndexedCorpus, phrase: Ints, document: Ints, claim: Floats, judged: Ints) -> Floats:
    """For the judged mentions, from 0 to 1: how much the authors around claim the name, against its heartland's."""
    places, row = np.unique(document[judged], return_inverse=True)
    nearest = indexed.space.nearest(indexed.space.xy[places], _NEIGHBOURS)
    support = _support(phrase, document, claim, judged, row, nearest, indexed.author_ids, indexed.weights)
    # Measured among the surest claims, or a name that is mentioned everywhere would seem at home everywhere.
    sure = claim[judged] ** 3
    squares, sums = (np.bincount(phrase[judged], sure * support**power)[phrase[judged]] for power in (2, 1))
    heartland = squares / (sums + 1e-9)
    return np.clip(support / (0.7 * heartland + 0.02), 0, 1) ** 2


@kernel
def _support(
    phrase: Ints,
    document: Ints,
    claim: Floats,
    judged: Ints,
    row: Ints,
    nearest: Ints,
    author_ids: Ints,
    weights: Floats,
) -> Floats:
    support, claims = np.empty(len(judged)), np.zeros(len(author_ids))
    start = stop = 0
    for i, mention in enumerate(judged):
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
        agreed, total = 0.0, 1.0
        for neighbour in nearest[row[i]]:
            if author_ids[neighbour] != author_ids[document[mention]]:
                agreed += claims[neighbour] * weights[neighbour]
                total += weights[neighbour]
        support[i] = agreed / total
    return support
