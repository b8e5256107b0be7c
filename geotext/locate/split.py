"""The train/test split on which the paper's methods are fitted, and all methods are compared."""

from dataclasses import dataclass

import numpy as np

from geotext.arrays import Bools, Ints
from geotext.errors import UnsuitableCorpusError
from geotext.text import near_duplicates
from geotext.text.indexed import IndexedCorpus

_MAX_TEST_TEXTS = 5000


@dataclass(frozen=True, eq=False)
class TrainTestSplit:
    """Masks of the documents to `train` and to `test` on.

    `group_ids` gives one number to an author's texts and their near-copies. No group is on both sides.
    """

    train: Bools
    test: Bools
    group_ids: Ints


def split_by_author(indexed: IndexedCorpus) -> TrainTestSplit:
    """Return four fifths of the documents to train on, and at most 5,000 of the others to test."""
    group_ids = near_duplicates.separable_groups(indexed.stream, indexed.author_ids)
    held_out = near_duplicates.hold_out(group_ids, len(group_ids) / 5, seed=1)
    if not held_out.any():
        raise UnsuitableCorpusError("This needs texts by many different authors, so that some can be held back.")
    test = np.zeros(len(held_out), bool)
    test[np.random.default_rng(0).permutation(np.flatnonzero(held_out))[:_MAX_TEST_TEXTS]] = True
    return TrainTestSplit(~held_out, test, group_ids)
