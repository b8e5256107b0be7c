"""How far apart a word's authors are, window by window.

The measure is the geometric mean of the distances between authors, softened at short range. An arithmetic mean is
ruled by a few far-off uses, and a median does not see a cluster until it holds seven uses in ten.
"""

from dataclasses import dataclass

import numpy as np
from scipy import sparse

from geotext.arrays import Floats, Ints, kernel
from geotext.temporal.timeline import STEPS_PER_WINDOW, Timeline

MIN_USES = 8  # a window with fewer borrows the uses nearest to it in time
_PAIRS = 2_000


@dataclass(frozen=True, eq=False)
class ThinnedUses:
    """Those of word w are `documents[pointer[w]:pointer[w + 1]]`, numbered and ordered as in the timeline."""

    indptr: Ints
    documents: Ints
    authors: Ints

    @classmethod
    def of(cls, timeline: Timeline, members: sparse.csr_array) -> "ThinnedUses":
        """Keeps one use an author a window, and no more of anyone's than a few times a typical author's."""
        return cls(
            *_thin(
                members.indptr.astype(np.int64),
                members.indices.astype(np.int64),
                timeline.author_ids.astype(np.int64),
                timeline.step,
            )
        )


@dataclass(frozen=True, eq=False)
class CorpusSpread:
    """The corpus's own `level` and number of authors in each window; `noise` is the level's deviation for one use."""

    timeline: Timeline
    level: Floats
    author_ids: Floats
    noise: float

    @classmethod
    def of(cls, timeline: Timeline) -> "CorpusSpread":
        count, softening = len(timeline.days), softening_m(timeline)
        documents = _thin(np.array([0, count]), np.arange(count), timeline.author_ids.astype(np.int64), timeline.step)[
            1
        ]
        level, author_ids = _levels(
            np.array([0, len(documents)]),
            documents,
            timeline.points,
            timeline.step,
            timeline.windows,
            softening,
            50 * _PAIRS,
            60,
        )
        random = np.random.default_rng(0)
        around = random.integers(0, len(documents), (2_000, 1)) + random.integers(-150, 150, (2_000, MIN_USES))
        drawn = documents[around % len(documents)]
        windows = np.minimum(timeline.step[drawn[:, 0]], timeline.windows - 1)
        chance = np.array([level_of(timeline.points, row, softening, _PAIRS) for row in drawn]) - level[0, windows]
        return cls(timeline, level[0], author_ids[0], max(float(np.nanstd(chance)), 0.05) * MIN_USES**0.5)

    @property
    def usual(self) -> float:
        heard = self.author_ids > 0
        return float(np.average(self.level[heard], weights=self.author_ids[heard]))

    @property
    def usual_m(self) -> float:
        return float(self.metres(np.zeros(1))[0])

    def metres(self, relative: Floats) -> Floats:
        """A level relative to the corpus's at the time, as a distance in the corpus as it usually is."""
        space = self.timeline.space
        chord = softening_m(self.timeline) * np.sqrt(np.maximum(np.exp(2 * (relative + self.usual)) - 1, 0))
        if space.planar:
            return np.asarray(np.minimum(chord, space.diameter_m))
        return np.asarray(
            np.minimum(2 * space.radius_m * np.arcsin(np.minimum(chord / (2 * space.radius_m), 1)), space.diameter_m)
        )


def softening_m(timeline: Timeline) -> float:
    """Distances well below this are all "the same spot"."""
    return timeline.space.scale_m / (32 if timeline.space.planar else 256)


def series(corpus_spread: CorpusSpread, uses: ThinnedUses) -> tuple[Floats, Floats]:
    """By word and window: the level less the corpus's own (NaN if the word is not used), and the number of uses."""
    timeline = corpus_spread.timeline
    level, count = _levels(
        uses.indptr,
        uses.documents,
        timeline.points,
        timeline.step,
        timeline.windows,
        softening_m(timeline),
        _PAIRS,
        MIN_USES,
    )
    level -= corpus_spread.level
    return level, np.where(np.isnan(level), 0, count)


@kernel
def _thin(indptr: Ints, documents: Ints, author_ids: Ints, step: Ints) -> tuple[Ints, Ints, Ints]:
    kept, starts = np.empty(indptr[-1] - indptr[0], np.int64), np.zeros(len(indptr), np.int64)
    authors = np.zeros(len(indptr) - 1, np.int64)
    size = author_ids.max() + 1  # they are numbered in the whole corpus, of which this may be a period
    last, total, seen = np.zeros(size, np.int32), np.zeros(size, np.int32), np.zeros(size, np.int32)
    end = 0
    for word in range(len(authors)):
        begin = end
        for document in documents[indptr[word] : indptr[word + 1]]:
            voice = author_ids[document]
            if total[voice] == 0 or step[document] - last[voice] >= STEPS_PER_WINDOW:
                authors[word] += total[voice] == 0
                last[voice], kept[end] = step[document], document
                total[voice] += 1
                end += 1
        candidates = kept[begin:end].copy()
        # The geometric mean over authors: summed over uses, each author's logarithm comes `total` times.
        typical = 0.0
        for document in candidates:
            typical += np.log(total[author_ids[document]]) / total[author_ids[document]] / authors[word]
        most, end = int(max(3 * np.exp(typical), authors[word] / 20)), begin
        for document in candidates:
            voice = author_ids[document]
            seen[voice] += 1
            if seen[voice] * most // total[voice] > (seen[voice] - 1) * most // total[voice]:
                kept[end] = document
                end += 1
        for document in candidates:
            total[author_ids[document]] = seen[author_ids[document]] = 0
        starts[word + 1] = end
    return starts, kept[:end], authors


@kernel
def summed_level(points: Floats, documents: Ints, offset: int, pairs: int, softening_m: float) -> float:
    """Over the first documents, each with the one `offset` places on, round a ring: the sum of their levels.

    A pair's level is log sqrt(1 + (distance / softening)²). One logarithm serves for a product of many.
    """
    total, product, scale, other = 0.0, 1.0, softening_m**-2, offset
    for i in range(pairs):
        a, b = documents[i], documents[other]
        product *= 1 + scale * (
            (points[a, 0] - points[b, 0]) ** 2 + (points[a, 1] - points[b, 1]) ** 2 + (points[a, 2] - points[b, 2]) ** 2
        )
        if product > 1e250:
            total, product = total + np.log(product), 1.0
        other = other + 1 if other + 1 < len(documents) else 0
    return float(total + np.log(product)) / 2


@kernel
def level_of(points: Floats, documents: Ints, softening_m: float, most_pairs: int) -> float:
    """The mean level of all pairs or, if they are too many, of a sample in which each document counts equally."""
    n = len(documents)
    if n < 2:
        return np.nan
    total, pairs, offsets = 0.0, 0, min(n // 2, max(most_pairs // n, 4))
    for k in range(offsets):
        offset = 1 + (2 * k + 1) * (n // 2) // (2 * offsets)
        count = n // 2 if 2 * offset == n else n
        total, pairs = total + summed_level(points, documents, offset, count, softening_m), pairs + count
    return total / pairs


@kernel
def _levels(
    indptr: Ints,
    documents: Ints,
    points: Floats,
    step: Ints,
    windows: int,
    softening_m: float,
    most_pairs: int,
    least: int,
) -> tuple[Floats, Floats]:
    level, count = np.full((len(indptr) - 1, windows), np.nan), np.zeros((len(indptr) - 1, windows))
    for word in range(len(level)):
        own = documents[indptr[word] : indptr[word + 1]]
        first = last = 0
        for window in range(windows):
            while first < len(own) and step[own[first]] < window:
                first += 1
            while last < len(own) and step[own[last]] < window + STEPS_PER_WINDOW:
                last += 1
            if last > first:
                a, b = first, last
                while b - a < min(least, len(own)):
                    if b == len(own) or (
                        a > 0 and window - step[own[a - 1]] <= step[own[b]] - window - STEPS_PER_WINDOW + 1
                    ):
                        a -= 1
                    else:
                        b += 1
                level[word, window], count[word, window] = (
                    level_of(points, own[a:b], softening_m, most_pairs),
                    last - first,
                )
    return level, count
