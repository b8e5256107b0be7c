"""Finds the words for the whole city, which people add to the name of any part of it."""

from weakref import WeakKeyDictionary

import numpy as np
from scipy import sparse

from geotext.arrays import Bools
from geotext.names.spelling import lexicon
from geotext.spatial.locality import locality
from geotext.text.indexed import IndexedCorpus

_MOST_USED = 4
_MIN_SHARE = 0.01  # of the documents
_MAX_ZIPF = 4.7  # above this lie French and National, which begin the names of famous places
_MAX_LOCALITY = 0.22
_MAX_LOCALITY_OF_COMMONEST = 0.35
_found: WeakKeyDictionary[IndexedCorpus, Bools] = WeakKeyDictionary()


def city_words(indexed: IndexedCorpus) -> Bools:
    """Return a mask, over the vocabulary, of the most used proper nouns that are tied to no one part of the map.

    Their possessives are marked too.
    """
    if indexed not in _found:
        _found[indexed] = _find(indexed)
    return _found[indexed]


def without_city(key: str, indexed: IndexedCorpus) -> str:
    """Return a phrase's key less any `city_words`."""
    is_city, numbers = city_words(indexed), indexed.stream.word_numbers
    return " ".join(word for word in key.split(" ") if word not in numbers or not is_city[numbers[word]])


def _find(indexed: IndexedCorpus) -> Bools:
    stream = indexed.stream
    uses = stream.uses
    is_cue = lexicon.marked(stream, frozenset().union(*lexicon.CONTEXT.values(), *lexicon.KINDS.values()))
    is_proper = indexed.capital_share > 0.7 if indexed.has_case else indexed.zipf < 5.3
    is_long = np.array([len(word) > 3 and word.isalpha() for word in stream.words], bool)
    uses = uses * (is_proper & is_long & ~is_cue)
    uses = uses * (uses >= max(_MIN_SHARE * stream.documents, uses.max() / 4))
    most_used = np.argsort(-uses, kind="stable")[: min(_MOST_USED, np.count_nonzero(uses))]
    marked = np.zeros(len(uses), bool)
    if len(most_used):
        used_in = [np.bincount(stream.document[stream.word == word], minlength=len(indexed)) > 0 for word in most_used]
        circles = locality(indexed.population, sparse.csr_array(np.array(used_in)))
        marked[most_used] = (circles["locality"] < _MAX_LOCALITY) & (indexed.zipf[most_used] < _MAX_ZIPF)
        marked[most_used[0]] = circles.at[0, "locality"] < _MAX_LOCALITY_OF_COMMONEST  # the centre uses it most
    with_s = frozenset(stream.words[word] + "s" for word in np.flatnonzero(marked).tolist())
    return marked | lexicon.marked(stream, with_s)
