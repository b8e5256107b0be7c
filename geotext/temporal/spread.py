"""How far apart a word's authors are, window by window.

The measure is the geometric mean of the distances between authors, softened at short range. An arithmetic mean is
ruled by a few far-off uses, and a median does not see a cluster until it holds seven uses in ten.

The code works with its logarithm, the log spread: the mean over pairs of log sqrt(1 + (distance / softening)²). A
relative log spread is a word's less the whole corpus's in the same window.
"""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy import sparse

from geotext.arrays import Floats, Ints, kernel
from geotext.temporal.timeline import STEPS_PER_WINDOW, Timeline

MIN_USES = 8  # a window with fewer borrows the uses nearest to it in time
_MAX_PAIRS = 2_000
_CORPUS_MIN_USES = 60
_CORPUS_MAX_PAIRS = 100_000
_NOISE_SAMPLES = 2_000


@dataclass(frozen=True, eq=False)
class ThinnedUses:
    """Words' uses, thinned so that no author dominates, and each word's number of `authors`.

    Those of word w are `documents[indptr[w] : indptr[w + 1]]`, numbered and ordered as in the timeline.
    """

    indptr: Ints
    documents: Ints
    authors: Ints

    @classmethod
    def of(cls, timeline: Timeline, uses: sparse.csr_array) -> ThinnedUses:
        """Return the words' uses, thinned to one per author per window, and to a quota for each author."""
        indptr, documents = uses.indptr.astype(np.int64), uses.indices.astype(np.int64)
        author_ids = timeline.author_ids
        if author_ids.max(initial=0) > len(author_ids):  # as in a shard, whose tallies by author would be mostly gaps
            author_ids = pd.factorize(author_ids)[0]
        return cls(*_thin(indptr, documents, author_ids.astype(np.int32, copy=False), timeline.step))


@dataclass(frozen=True, eq=False)
class CorpusSpread:
    """How far apart all the corpus's authors are, which is what each word is measured against.

    Attributes
    ----------
    timeline
        The dated documents and their windows.
    log_spread, author_counts
        The corpus's log spread and its number of authors, by window.
    noise
        The standard deviation that chance gives the log spread of n uses, times √n.
    """

    timeline: Timeline
    log_spread: Floats
    author_counts: Floats
    noise: float

    @classmethod
    def of(cls, timeline: Timeline) -> CorpusSpread:
        """Measure the corpus as if it were one word that every document uses."""
        size, softening = len(timeline.days), softening_m(timeline)
        author_ids = timeline.author_ids.astype(np.int32, copy=False)
        indptr, documents, _ = _thin(np.array([0, size]), np.arange(size), author_ids, timeline.step)
        (log_spread,), (author_counts,) = _log_spread_by_window(
            indptr,
            documents,
            timeline.points,
            timeline.step,
            timeline.windows,
            softening,
            _CORPUS_MAX_PAIRS,
            _CORPUS_MIN_USES,
        )
        # What chance gives: small random sets of documents that are close in time.
        random = np.random.default_rng(0)
        centres = random.integers(0, len(documents), (_NOISE_SAMPLES, 1))
        samples = documents[(centres + random.integers(-150, 150, (_NOISE_SAMPLES, MIN_USES))) % len(documents)]
        windows = np.minimum(timeline.step[samples[:, 0]], timeline.windows - 1)
        sampled = np.array([mean_log_distance(timeline.points, sample, softening, _MAX_PAIRS) for sample in samples])
        deviation = max(float(np.nanstd(sampled - log_spread[windows])), 0.05)
        return cls(timeline, log_spread, author_counts, deviation * MIN_USES**0.5)

    @property
    def usual_log_spread(self) -> float:
        """The mean of the windows' log spreads, weighted by their authors."""
        occupied = self.author_counts > 0
        return float(np.average(self.log_spread[occupied], weights=self.author_counts[occupied]))

    @property
    def usual_m(self) -> float:
        """How far apart the corpus's authors usually are."""
        return float(self.to_metres(np.zeros(1))[0])

    def to_metres(self, relative: Floats) -> Floats:
        """Return relative log spreads as distances, in the corpus as it usually is."""
        space = self.timeline.space
        squared = np.maximum(np.exp(2 * (relative + self.usual_log_spread)) - 1, 0)
        distance_m = softening_m(self.timeline) * np.sqrt(squared)
        if not space.planar:  # so far it is a chord
            distance_m = 2 * space.radius_m * np.arcsin(np.minimum(distance_m / (2 * space.radius_m), 1))
        return np.asarray(np.minimum(distance_m, space.diameter_m))


def softening_m(timeline: Timeline) -> float:
    """Return the distance well below which two positions count as the same spot."""
    return timeline.space.scale_m / (32 if timeline.space.planar else 256)


def relative_log_spread(corpus_spread: CorpusSpread, uses: ThinnedUses) -> tuple[Floats, Floats]:
    """Return, by word and window, the relative log spread (NaN where the word is not used) and the number of uses."""
    timeline = corpus_spread.timeline
    log_spread, count = _log_spread_by_window(
        uses.indptr,
        uses.documents,
        timeline.points,
        timeline.step,
        timeline.windows,
        softening_m(timeline),
        _MAX_PAIRS,
        MIN_USES,
    )
    log_spread -= corpus_spread.log_spread
    return log_spread, np.where(np.isnan(log_spread), 0, count)


@kernel
def _thin(indptr: Ints, documents: Ints, author_ids: Ints, step: Ints) -> tuple[Ints, Ints, Ints]:
    """Return the fields of `ThinnedUses`."""
    kept = np.empty(indptr[-1] - indptr[0], np.int64)
    kept_indptr = np.zeros(len(indptr), np.int64)
    authors = np.zeros(len(indptr) - 1, np.int64)
    size = author_ids.max() + 1  # they are numbered in the whole corpus, of which this may be a period
    last_step, total, seen = np.zeros(size, np.int32), np.zeros(size, np.int32), np.zeros(size, np.int32)
    end = 0
    for word in range(len(authors)):
        # First, one use an author a window.
        begin = end
        for document in documents[indptr[word] : indptr[word + 1]]:
            author = author_ids[document]
            if total[author] == 0 or step[document] - last_step[author] >= STEPS_PER_WINDOW:
                authors[word] += total[author] == 0
                last_step[author] = step[document]
                total[author] += 1
                kept[end] = document
                end += 1
        candidates = kept[begin:end].copy()
        # The geometric mean over authors: summed over uses, each author's logarithm comes `total` times.
        log_typical = 0.0
        for document in candidates:
            log_typical += np.log(total[author_ids[document]]) / total[author_ids[document]] / authors[word]
        # Then at most `quota` of each author's, evenly spaced among them.
        quota = int(max(3 * np.exp(log_typical), authors[word] / 20))
        end = begin
        for document in candidates:
            author = author_ids[document]
            seen[author] += 1
            due_now = seen[author] * quota // total[author]
            due_before = (seen[author] - 1) * quota // total[author]
            if due_now > due_before:
                kept[end] = document
                end += 1
        for document in candidates:
            total[author_ids[document]] = seen[author_ids[document]] = 0
        kept_indptr[word + 1] = end
    return kept_indptr, kept[:end], authors


@kernel
def sum_log_distances(points: Floats, documents: Ints, offset: int, pairs: int, softening_m: float) -> float:
    """Return the sum of log sqrt(1 + (distance / softening)²) over some pairs of the documents.

    Each of the first `pairs` documents is paired with the one `offset` places later, wrapping round at the end.
    """
    total = 0.0
    product = 1.0  # one logarithm serves for a product of many
    scale = softening_m**-2
    other = offset
    for i in range(pairs):
        a, b = documents[i], documents[other]
        product *= 1 + scale * (
            (points[a, 0] - points[b, 0]) ** 2 + (points[a, 1] - points[b, 1]) ** 2 + (points[a, 2] - points[b, 2]) ** 2
        )
        if product > 1e250:
            total += np.log(product)
            product = 1.0
        other = other + 1 if other + 1 < len(documents) else 0
    return float(total + np.log(product)) / 2


@kernel
def mean_log_distance(points: Floats, documents: Ints, softening_m: float, max_pairs: int) -> float:
    """Return the documents' log spread, over all pairs or else over a sample in which each document counts equally."""
    n = len(documents)
    if n < 2:
        return np.nan
    total = 0.0
    pairs = 0
    offsets = min(n // 2, max(max_pairs // n, 4))
    for k in range(offsets):
        offset = 1 + (2 * k + 1) * (n // 2) // (2 * offsets)
        count = n // 2 if 2 * offset == n else n  # half-way round, each pair would come twice
        total += sum_log_distances(points, documents, offset, count, softening_m)
        pairs += count
    return total / pairs


@kernel
def _log_spread_by_window(
    indptr: Ints,
    documents: Ints,
    points: Floats,
    step: Ints,
    windows: int,
    softening_m: float,
    max_pairs: int,
    min_uses: int,
) -> tuple[Floats, Floats]:
    """Return the log spread and the number of uses, by word and window."""
    log_spread = np.full((len(indptr) - 1, windows), np.nan)
    count = np.zeros((len(indptr) - 1, windows))
    for word in range(len(log_spread)):
        uses = documents[indptr[word] : indptr[word + 1]]
        first = last = 0
        for window in range(windows):
            while first < len(uses) and step[uses[first]] < window:
                first += 1
            while last < len(uses) and step[uses[last]] < window + STEPS_PER_WINDOW:
                last += 1
            if last > first:
                # Too few uses are joined by the nearest in time, from either side.
                a, b = first, last
                while b - a < min(min_uses, len(uses)):
                    if b == len(uses) or (
                        a > 0 and window - step[uses[a - 1]] <= step[uses[b]] - window - STEPS_PER_WINDOW + 1
                    ):
                        a -= 1
                    else:
                        b += 1
                log_spread[word, window] = mean_log_distance(points, uses[a:b], softening_m, max_pairs)
                count[word, window] = last - first
    return log_spread, count
