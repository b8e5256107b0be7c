"""How the texts to be classified differ from those that taught the model, and how far it can be trusted on each."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy import sparse

from geotext.arrays import Bools, Floats, Ints
from geotext.text import languages
from geotext.text.stream import tokenise

FAMILIAR = 0.75  # the reliability from which a text is like those that taught the model
_TOLERANCE = 3  # a feature may be so many times rarer in the new texts, as a class may, before it counts for less
_IDF_POWER = 0.5
_MANY_POSTS = 500
_SMALL_WORD_ZIPF = 5.5
_STYLE_DISTANCES = (0.14, 0.18)  # up to which two sets of texts are of one kind, and from which they are not
_NOVEL_SHARES = (0.1, 0.35)
_LOST_SHARES = (0.2, 0.45)
_MAX_DOUBT = 0.4
_USUAL_QUANTILE = 0.05


@dataclass(frozen=True, eq=False)
class Shift:
    """A `scale` for each feature, and three measures of the new texts from 0 to 1.

    `same_kind` is whether they use small words as the labelled texts do, as posts about another event would and
    advertisements would not. `lost` is how much of the model's evidence is in words that they lack.
    `novel` is the share of them that have words of their own.
    """

    scale: Floats
    same_kind: float = 1.0
    lost: float = 0.0
    novel: float = 0.0

    @property
    def reliability(self) -> float:
        """How much of the model's sureness the new texts deserve."""
        return 1 - _MAX_DOUBT * max(self.lost, 1 - self.same_kind)


def no_shift(labelled: sparse.csr_array) -> Shift:
    """Return the scales for texts like the labelled ones, by which a rare feature counts for a little more."""
    return Shift(np.log1p(1 / _rates(labelled)) ** _IDF_POWER)


def novel_share(labelled: sparse.csr_array, class_ids: Ints, new: sparse.csr_array) -> float:
    """Return the share of the new posts that have a word which is common in them, and far rarer in every class."""
    greatest = np.max([_rates(labelled[class_ids == label]) for label in np.unique(class_ids)], axis=0)
    expected, found = _TOLERANCE * greatest * new.shape[0], new.sum(axis=0)
    is_novel = (found > expected + 3 * np.sqrt(expected) + 1) & (found >= 0.01 * new.shape[0])
    return float(np.mean(new @ is_novel > 0))


def measure_shift(
    labelled: sparse.csr_array, new: sparse.csr_array, evidence: Floats, is_small_word: Bools, novel: float
) -> Shift:
    """Return the shift between two matrices of posts by features. `evidence` is each feature's weight in a model.

    A model of one flood learns its town's name, and finds it in no post about a tornado. So a feature that the new
    texts lack is scaled down before training, and the model must learn from what both have. For texts of another kind
    that would only make false alarms, so there nothing is scaled. Nor is it unless a `novel` share of them has words
    of its own: otherwise a class's words are missing because the class is.
    """
    before, after = _rates(labelled), _rates(new)
    # Among few texts, smoothing by a whole post would make every absent word look common.
    seen = after - max(1 - new.shape[0] / _MANY_POSTS, 0) / (new.shape[0] + 1)
    kept = np.minimum(1, _TOLERANCE * seen / before) ** np.interp(novel, _NOVEL_SHARES, (0, 1))
    lost = (evidence * before) @ (1 - kept) / max(float(evidence @ before), 1e-12)
    distance = _hellinger(labelled.sum(axis=0)[is_small_word], new.sum(axis=0)[is_small_word])
    same_kind = float(np.interp(distance, _STYLE_DISTANCES, (1, 0)))
    idf = np.log1p(2 / (before + same_kind * after + (1 - same_kind) * before)) ** _IDF_POWER
    # Only the guesses can teach a feature that no labelled text has. Without them it would just drown the others.
    taught = np.where(labelled.sum(axis=0) > 0, 1, same_kind)
    return Shift(kept**same_kind * idf * taught, same_kind, float(np.interp(lost, _LOST_SHARES, (0, 1))), novel)


def small_words(names: np.ndarray, texts: pd.Series) -> Bools:
    """Return a mask of the features that tell a style and no topic: very common words, links, handles and numbers."""
    codes = languages.detect(tokenise(texts.iloc[:: len(texts) // 1000 + 1].to_frame()))
    is_common = languages.zipf_frequency(names.tolist(), codes) >= _SMALL_WORD_ZIPF
    return np.asarray(is_common | np.isin(names, ["URL", "D", "ǂuser"]))


@dataclass(frozen=True)
class Familiarity:
    """The `count` of known words, and their `share` of its words, that all but a few labelled texts reach."""

    count: float
    share: float

    @classmethod
    def of(cls, known: Floats, words: Floats) -> Familiarity:
        """Return what is usual, from each labelled text's numbers of words that others have too, and in all."""
        count, share = (np.quantile(own, _USUAL_QUANTILE) for own in (known, known / np.maximum(words, 1)))
        return cls(max(float(count), 1), max(float(share), 0.1))

    def reliability(self, known: Floats, words: Floats) -> Floats:
        """Return from 0 to 1 how much each text gives the model to go on."""
        return np.asarray(np.minimum(known / self.count, 1) * np.minimum(known / np.maximum(words, 1) / self.share, 1))


def _rates(posts: sparse.csr_array) -> Floats:
    return np.asarray((posts.sum(axis=0) + 1) / (posts.shape[0] + 1))


def _hellinger(first: Floats, second: Floats) -> float:
    """Return the squared Hellinger distance between two sets of counts, less what their being samples adds."""
    if not first.sum() or not second.sum():
        return float(first.sum() != second.sum())
    noise = np.count_nonzero(first + second) / 8 * (1 / first.sum() + 1 / second.sum())
    return float(1 - np.sqrt(first / first.sum() * second / second.sum()).sum() - noise)
