"""The default classifier's features: a post's words, and their kinds."""

from dataclasses import dataclass
from itertools import combinations

import numpy as np
import pandas as pd
from scipy import sparse

from geotext.arrays import Bools, Floats, Ints, expand_ranges, row_ids, to_indptr
from geotext.classify import lexicon, location_tagger
from geotext.classify.preprocessing import LOC, TokenisedPosts
from geotext.text.scanner import SENTENCE

_NAME = "NAME"
_NAME_ZIPF = 4.6  # a rarer word with a capital is taken for a name
type _Block = tuple[Ints, Ints, pd.Series]  # the post and the feature of each use, and the features' names


@dataclass(frozen=True, eq=False)
class PostFeatures:
    """Which features each post (row of `marks`) has, and their `names`.

    They are its lemmas and their pairs, the same with kinds (a vehicle, a place, a name) in place of words, and the
    pairs of kinds that occur together. Kinds are in capitals. `is_word` marks the features that are a single lemma.
    """

    marks: sparse.csr_array
    names: pd.Index
    is_word: Bools

    @classmethod
    def of(cls, texts: pd.Series) -> PostFeatures:
        """Return the features of some posts."""
        post, plain, abstract, symbols = _symbols(TokenisedPosts.of(texts.str.replace(r"@\w+", " ǂuser ", regex=True)))
        is_kind = np.array([symbol.isupper() for symbol in symbols.tolist()], bool)
        blocks = [
            (np.tile(post, 2), np.append(plain, abstract), symbols),
            _neighbours(post, plain, abstract, symbols),
            _together(post, abstract, symbols, is_kind),
        ]
        rows, columns, names = zip(*blocks, strict=True)
        starts = to_indptr(np.array([len(own) for own in names]))
        cells = np.concatenate(rows), np.concatenate([own + start for own, start in zip(columns, starts, strict=False)])
        marks = sparse.csr_array((np.ones(len(cells[0]), bool), cells), (len(texts), starts[-1])).astype(np.float32)
        return cls(marks, pd.Index(pd.concat(names)), np.pad(~is_kind, (0, starts[-1] - len(symbols))))

    @property
    def word_counts(self) -> Floats:
        """Each post's number of different lemmas."""
        return np.asarray(self.marks @ self.is_word, float)

    def only(self, names: pd.Index) -> sparse.csr_array:
        """Return the `marks` of the features that have these names, in that order. Some may be no post's."""
        column = names.get_indexer(self.names)
        known = np.flatnonzero(column >= 0)
        choice = sparse.csr_array((np.ones(len(known), np.float32), (known, column[known])), (len(column), len(names)))
        return sparse.csr_array(self.marks @ choice).sorted_indices()


def _symbols(posts: TokenisedPosts) -> tuple[Ints, Ints, Ints, pd.Series]:
    """Return for each lemma in the posts its post, its symbol and its kind's, and then the symbols themselves."""
    stream, lemmas = posts.stream, [lemma for own in posts.lemmas for lemma in own]
    numbers, symbols = pd.factorize(pd.Series([_NAME, *lemmas, *map(_kind, lemmas)], dtype="str"))
    # A word of slang may stand for several lemmas.
    of_word = to_indptr(np.array([len(own) for own in posts.lemmas], int))
    token, lemma = expand_ranges(of_word[stream.word], np.diff(of_word)[stream.word])
    plain, abstract = numbers[1:].reshape(2, -1)[:, lemma]
    has_capital = (stream.capital & (stream.gap < SENTENCE))[token]
    capitalised = np.unique(abstract[has_capital])
    is_rare = np.zeros(len(symbols), bool)
    is_rare[capitalised] = [
        not own.isupper() and location_tagger.zipf(own) < _NAME_ZIPF for own in symbols[capitalised]
    ]
    abstract[has_capital & is_rare[abstract]] = symbols.get_loc(_NAME)
    return stream.document[token], plain, abstract, pd.Series(symbols)


def _neighbours(post: Ints, plain: Ints, abstract: Ints, symbols: pd.Series) -> _Block:
    """Return the pairs of neighbouring symbols, in either sequence."""
    first = np.flatnonzero(post[1:] == post[:-1])
    feature, pairs = pd.factorize(np.concatenate([own[first] << 32 | own[first + 1] for own in (plain, abstract)]))
    left, right = (symbols.take(own).reset_index(drop=True) for own in (pairs >> 32, pairs & 0xFFFFFFFF))
    return np.tile(post[first], 2), feature, left + " " + right


def _together(post: Ints, abstract: Ints, symbols: pd.Series, is_kind: Bools) -> _Block:
    """Return the pairs of kinds that are anywhere in one post."""
    kinds = symbols[is_kind].sort_values()
    posts_of = [np.bincount(post[abstract == kind], minlength=post.max(initial=0) + 1) > 0 for kind in kinds.index]
    rows = [np.flatnonzero(first & second) for first, second in combinations(posts_of, 2)]
    names = pd.Series([f"{first}&{second}" for first, second in combinations(kinds, 2)], dtype="str")
    feature = row_ids(to_indptr(np.array([len(own) for own in rows], int)))
    return np.concatenate([post[:0], *rows]), feature, names


def _kind(lemma: str) -> str:
    """Return the lemma's kind, or the lemma itself if it has none."""
    if lemma in lexicon.KINDS:
        return lexicon.KINDS[lemma]
    return LOC if lemma in lexicon.PLACES else lemma
