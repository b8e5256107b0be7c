"""The paper's ten feature groups."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

import numpy as np
from scipy import sparse
from sklearn.feature_extraction.text import CountVectorizer, TfidfTransformer

from geotext.arrays import Ints
from geotext.classify.knowledge import Concepts
from geotext.classify.preprocessing import DATE, LOC, TIME, TokenisedPosts
from geotext.errors import UnsuitableCorpusError

MIN_POSTS = 2  # a feature needs so many training posts
TYPES, CAT = "TYPES", "CAT"
GROUPS = {
    "Baseline": (),
    "+ALL": (LOC, TIME, TYPES, CAT),
    "+LOC": (LOC,),
    "+TIME": (TIME,),
    "+LOD": (TYPES, CAT),
    "+LOC+TIME": (LOC, TIME),
    "+LOC+LOD": (LOC, TYPES, CAT),
    "+TIME+LOD": (TIME, TYPES, CAT),
    "+TYPES": (TYPES,),
    "+CAT": (CAT,),
}


def needs_knowledge(group: str) -> bool:
    """Return whether the feature group has types or categories."""
    return TYPES in GROUPS[group] or CAT in GROUPS[group]


def bigrams(tokens: Sequence[str]) -> list[str]:
    """Return each pair of neighbouring tokens, joined by a space."""
    return [f"{first} {second}" for first, second in pairwise(tokens)]


def count_features(features: Iterable[list[str]]) -> tuple[sparse.csr_array, np.ndarray]:
    """Return the matrix of posts by features, and the features' names."""
    vectorizer = CountVectorizer(analyzer=list, dtype=np.float32)
    # One more row, since the vectorizer refuses an empty vocabulary.
    matrix = sparse.csr_array(vectorizer.fit_transform([*features, [""]]))
    return matrix[:-1, 1:], vectorizer.get_feature_names_out()[1:]


@dataclass(frozen=True, eq=False)
class FeatureCounts:
    """Posts by features, and the features' names. All cities are counted together, so that their columns agree."""

    counts: sparse.csr_array
    names: np.ndarray

    @classmethod
    def of(cls, posts: TokenisedPosts, group: str, concepts: Sequence[Concepts]) -> FeatureCounts:
        """Return the counts of one of `GROUPS`. `concepts` has an entry per post, if the group needs them."""
        parts = GROUPS[group]
        replaced = []
        if LOC in parts:
            replaced.append(LOC)
        if TIME in parts:
            replaced += [DATE, TIME]
        rows = []
        for post, (text, tokens) in enumerate(zip(posts.texts, posts.paper_tokens(replaced), strict=True)):
            row = tokens + bigrams(tokens) + ["count:!"] * text.count("!") + ["count:?"] * text.count("?")
            row += ["count:capitals"] * sum(map(str.isupper, text))
            row += [f"count:{'places' if token == LOC else 'times'}" for token in tokens if token in replaced]
            if TYPES in parts:
                row += [f"type:{name}" for name in concepts[post].types]
            if CAT in parts:
                row += [f"category:{name}" for name in concepts[post].categories]
            rows.append(row)
        return cls(*count_features(rows))

    @cached_property
    def _single_words(self) -> np.ndarray:
        return np.array([" " not in name and ":" not in name for name in self.names], bool)

    def take(self, rows: Ints, columns: Ints) -> FeatureCounts:
        """Return the counts of these posts and features."""
        return FeatureCounts(self.counts[rows][:, columns], self.names[columns])

    def known_columns(self, train: Ints) -> Ints:
        """Return the columns that two training posts or more have."""
        known = np.flatnonzero((self.counts[train] > 0).sum(axis=0) >= MIN_POSTS)
        if not len(known):
            raise UnsuitableCorpusError("No word is in two of the labelled texts, so there is nothing to learn from.")
        return known

    def for_training(self, train: Ints) -> tuple[sparse.csr_array, np.ndarray]:
        """Return every post's counts and TF-IDF of the features that the training posts know, and their names."""
        known = self.known_columns(train)
        words = known[self._single_words[known]]
        blocks = [self.counts[:, known]]
        if len(words):
            blocks.append(TfidfTransformer().fit(self.counts[train][:, words]).transform(self.counts[:, words]))
        matrix = sparse.csr_array(sparse.hstack(blocks), dtype=np.float32)
        matrix.indices, matrix.indptr = matrix.indices.astype(np.int32), matrix.indptr.astype(np.int32)
        return matrix, np.append(self.names[known], "tfidf:" + self.names[words])
