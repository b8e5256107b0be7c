"""The default method: ranks a city's phrases as neighbourhood names, with no name list."""

import math

import numpy as np
import pandas as pd

from geotext.arrays import Ints
from geotext.errors import UnsuitableCorpusError
from geotext.names.detection import claims, reranking
from geotext.names.detection.merging import RankedPart, merge, pool
from geotext.names.detection.parts import Part, divide
from geotext.names.detection.scoring import Ranking, RankingModel, score_phrases, shipped_model
from geotext.names.occurrences import Occurrences
from geotext.names.spelling.spellings import Vocabulary
from geotext.parallel import map_lazily
from geotext.progress import report
from geotext.text.indexed import IndexedCorpus
from geotext.text.matching import PhraseMatcher

PART_TOKENS = 6_000_000
_ENOUGH_DOCUMENTS = 100_000


def rank(indexed: IndexedCorpus, model: RankingModel | None = None) -> Ranking:
    """Return a corpus's phrases, scored as neighbourhood names by the default method, which needs no name list.

    Gradient-boosted trees score each candidate by how it is written and where it is used. A second model scores the
    best 1,500 again, with features that compare them with one another. Then spellings of one name are grouped.

    Each settlement, and each kind of text in it, is ranked apart and at its own scale. The result is then a
    `merging.MergedRanking`, which still has one row per phrase.

    A part of over six million tokens is split at random into samples, which bounds the memory. A phrase has its mean
    score in the samples, or in as many as hold 100,000 documents. All are searched for mentions.

    Parameters
    ----------
    indexed
        The corpus, usually after `IndexedCorpus.by_place`.
    model
        By default the shipped model.

    Returns
    -------
    The `phrases`, their `mentions` and their features. See `Ranking` for the columns.

    Examples
    --------
    >>> import geotext
    >>> ranking = rank(IndexedCorpus.of(geotext.load("example-saltmere")))
    >>> ranking.phrases.set_index("term").loc[["Fenwick", "Garrow Station"], "kind"].tolist()
    ['neighbourhood', 'station']
    """
    if model is None:
        model = shipped_model()
    parts = divide(indexed)
    if len(parts) == 1:
        return _rank_part(indexed, model)
    ranked, refusals = [], []
    for part in parts:
        own = part.indexed(indexed)
        try:
            ranking = _rank_part(own, model)
        except UnsuitableCorpusError as refusal:
            refusals.append(refusal)
        else:
            ranked.append(_ranked(part, own, ranking))
    if not ranked:
        raise refusals[0]
    return merge(ranked, len(indexed))


def _rank_part(indexed: IndexedCorpus, model: RankingModel) -> Ranking:
    """Return the ranking of one kind of text in one settlement, scored a sample at a time if it is large."""
    n_samples = len(indexed.stream) // PART_TOKENS + 1
    if n_samples == 1:
        return score_phrases(indexed, model)
    sample_of_document = np.random.default_rng(0).permutation(len(indexed)) % n_samples
    samples = []
    for number in range(min(n_samples, math.ceil(_ENOUGH_DOCUMENTS * n_samples / len(indexed)))):
        own = indexed.take(sample_of_document == number)
        part = Part(0, np.flatnonzero(sample_of_document == number))
        samples.append(_ranked(part, own, score_phrases(own, model)))
    del own
    phrases, evidence = pool(samples)
    matcher = PhraseMatcher(phrases["key"].tolist())
    score = phrases["score"].to_numpy()

    def search(number: int) -> tuple[Ints, pd.DataFrame]:
        sample = indexed.take(is_in := sample_of_document == number)
        phrase, start = matcher.uses(sample.stream)
        uses = Occurrences(sample, len(phrases), phrase, start, (start + matcher.lengths[phrase]).astype(np.int32))
        mentions = claims.mentions(reranking.standalone_uses(uses, score), score)
        mentions["document"] = np.flatnonzero(is_in).astype(np.int32)[mentions["document"]]
        return np.diff(uses.document_matrix.indptr), mentions

    report("Finding every mention of the names")
    counts, found = zip(*map_lazily(search, range(n_samples)), strict=True)
    # In this order, pooling a name's spellings needs no sorting.
    mentions = pd.concat(found).sort_values("document", kind="stable", ignore_index=True)
    return Ranking(phrases.assign(documents=sum(counts)), mentions, evidence)


def _ranked(part: Part, own: IndexedCorpus, ranking: Ranking) -> RankedPart:
    return RankedPart(part, ranking, Vocabulary.of(own, ranking).detected_names, own.author_ids)
