"""The default method: ranks a city's phrases as neighbourhood names, with no name list."""

import numpy as np
import pandas as pd

from geotext.arrays import Ints
from geotext.errors import UnsuitableCorpusError
from geotext.names.detection import claims, reranking
from geotext.names.detection.merging import RankedPart, merge
from geotext.names.detection.parts import divide
from geotext.names.detection.scoring import Ranking, RankingModel, score_phrases, shipped_model
from geotext.names.occurrences import Occurrences
from geotext.names.spelling.spellings import Vocabulary
from geotext.parallel import map_parts
from geotext.progress import report
from geotext.text.indexed import IndexedCorpus
from geotext.text.matching import PhraseMatcher

PART_TOKENS = 6_000_000


def rank(indexed: IndexedCorpus, model: RankingModel | None = None) -> Ranking:
    """Return a corpus's phrases, scored as neighbourhood names by the default method, which needs no name list.

    Gradient-boosted trees score each candidate by how it is written and where it is used. A second model scores the
    best 1,500 again, with features that compare them with one another. Then spellings of one name are grouped.

    Each settlement, and each kind of text in it, is ranked apart and at its own scale. The result is then a
    `merging.MergedRanking`, which still has one row per phrase.

    A part of over six million tokens is split at random into samples. The phrases are scored on the first, and
    all are searched for mentions. That bounds the memory, and keeps the features at the scale of the training.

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
            ranked.append(RankedPart(part, ranking, Vocabulary.of(own, ranking).detected_names, own.author_ids))
    if not ranked:
        raise refusals[0]
    return merge(ranked, len(indexed))


def _rank_part(indexed: IndexedCorpus, model: RankingModel) -> Ranking:
    """Return the ranking of one kind of text in one settlement, scored on a sample if it is large."""
    n_samples = len(indexed.stream) // PART_TOKENS + 1
    if n_samples == 1:
        return score_phrases(indexed, model)
    sample_of_document = np.random.default_rng(0).permutation(len(indexed)) % n_samples
    ranking = score_phrases(indexed.take(sample_of_document == 0), model)
    phrases = ranking.phrases
    matcher = PhraseMatcher(phrases["key"].tolist())
    score = phrases["score"].to_numpy()

    def search(number: int) -> tuple[Ints, pd.DataFrame]:
        sample = indexed.take(sample_of_document == number)
        phrase, start = matcher.uses(sample.stream)
        uses = Occurrences(sample, len(phrases), phrase, start, (start + matcher.lengths[phrase]).astype(np.int32))
        return np.diff(uses.document_matrix.indptr), claims.mentions(reranking.standalone_uses(uses, score), score)

    report("Finding every mention of the names")
    counts, found = zip(*map_parts(search, range(1, n_samples)), strict=True)
    documents, mentions_by_sample = phrases["documents"].to_numpy() + sum(counts), [ranking.mentions, *found]
    for number, mentions in enumerate(mentions_by_sample):
        mentions["document"] = np.flatnonzero(sample_of_document == number).astype(np.int32)[mentions["document"]]
    # In this order, pooling a name's spellings needs no sorting.
    mentions = pd.concat(mentions_by_sample).sort_values("document", kind="stable", ignore_index=True)
    return Ranking(phrases.assign(documents=documents), mentions, ranking.evidence)
