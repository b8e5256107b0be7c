"""Finds the phrases that could be names, and computes the features that need no model."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from geotext.arrays import Bools
from geotext.errors import UnsuitableCorpusError
from geotext.names.detection import context_features, word_features
from geotext.names.detection.cues import find_cues, names_a_street
from geotext.names.detection.spatial_features import circle_features, home_features, in_circle
from geotext.names.occurrences import Occurrences
from geotext.names.spelling import lexicon
from geotext.spatial.locality import locality
from geotext.text import ngrams
from geotext.text.indexed import IndexedCorpus

MAX_WORDS = 5
MIN_AUTHORS_PER_CANDIDATE = 3
_MAX_CANDIDATES = 10_000
_FRAGMENT_SHARE = 0.95
# Japanese and Korean join their small words on, so it is these that show a phrase to be more than a name.
_CLAUSE = (
    r"[\p{Han}\p{Katakana}]\p{Hiragana}(?:\p{Hiragana}|$)|^\p{Hiragana}[\p{Han}\p{Katakana}]"
    r"|\p{Hangul}{2}(?:에|에서|의|까지|은|는|을|를) |\p{Hangul} \p{Hangul}+ |\p{Hangul}(?:니다|세요)"
)
_TOO_LITTLE = (
    f"No phrase is used by {MIN_AUTHORS_PER_CANDIDATE} or more authors in one part of the map, "
    "so there are no names to find. "
    "This needs some hundreds of texts, by different people in different places."
)


@dataclass(frozen=True, eq=False)
class Candidates:
    """Candidate phrases. `terms` (as in `NgramIndex.terms`) and `features` have a row per phrase of `uses`."""

    terms: pd.DataFrame
    uses: Occurrences
    features: pd.DataFrame

    def select_phrases(self, keep: np.ndarray) -> Candidates:
        """Return the marked candidates, numbered anew."""
        terms, features = (table[keep].reset_index(drop=True) for table in (self.terms, self.features))
        return Candidates(terms, self.uses.select_phrases(keep), features)


def find_candidates(indexed: IndexedCorpus) -> Candidates:
    """Return up to 10,000 phrases that three or more authors use and that are local or capitalised, with features.

    The inflected forms of a phrase count as one, and a use within a street's name counts for the street alone.
    """
    indexed = indexed.with_base_forms()
    stream = indexed.stream
    min_documents = max(MIN_AUTHORS_PER_CANDIDATE, stream.documents // 12_000)
    index = ngrams.build(stream, min_documents=min_documents, max_words=MAX_WORDS)
    if not len(index):
        raise UnsuitableCorpusError(_TOO_LITTLE)
    keep = _well_formed(indexed, index)
    keep[keep] = ~_is_fragment(index.terms[keep])
    index = index.take(keep)
    uses = Occurrences.of(indexed, index.tokens, index.indptr, index.terms["words"].to_numpy())
    in_street = names_a_street(uses)
    street_share = np.bincount(uses.phrase, in_street, uses.n_phrases) / index.terms["uses"].to_numpy()
    uses = uses.take(~in_street)
    has_authors = uses.authors > MIN_AUTHORS_PER_CANDIDATE - 0.5
    terms = index.terms.assign(street_share=street_share)[has_authors].reset_index(drop=True)
    uses = uses.select_phrases(has_authors)

    cues = find_cues(uses)
    claimed = uses.take(cues.inside | cues.head | (indexed.in_title[uses.start] & ~cues.near))
    circles = locality(indexed.population, uses.document_matrix)
    claimed_circles = locality(indexed.population, claimed.document_matrix)
    last_token = uses.stop - 1
    capitalised = np.nan_to_num(uses.mean(stream.capital[last_token], indexed.case_is_informative[last_token]), nan=0.5)
    promise = np.maximum(_excess_share(circles), _excess_share(claimed_circles)) + 0.3 * capitalised
    keep = ((promise > 0.15) & (promise.rank(ascending=False, method="first") <= _MAX_CANDIDATES)).to_numpy()
    if not keep.any():
        raise UnsuitableCorpusError(_TOO_LITTLE)

    uses = uses.select_phrases(keep)
    terms, circles, claimed_circles = (t[keep].reset_index(drop=True) for t in (terms, circles, claimed_circles))
    cues = find_cues(uses)
    signs = {"inside": cues.inside, "near": cues.near, "head": cues.head, "title": indexed.in_title[uses.start]}
    has_claims = claimed_circles["authors"] >= 2 * MIN_AUTHORS_PER_CANDIDATE
    at_home = in_circle(uses, claimed_circles.where(has_claims, circles, axis=0))
    features = [
        terms.pop("street_share"),
        context_features.features(uses, cues),
        word_features.features(uses, terms),
        circle_features(indexed, circles, ""),
        circle_features(indexed, claimed_circles, "said_inside_"),
        home_features(uses, at_home, signs, "home_"),
        pd.DataFrame(_kind_of_text(indexed), terms.index),
    ]
    return Candidates(terms, uses, pd.concat(features, axis=1).astype(np.float32))


def _kind_of_text(indexed: IndexedCorpus) -> dict[str, float]:
    """Return the features that all of a corpus's phrases share, which tell titles from ads, reports and tags."""
    stream = indexed.stream
    return {
        "corpus_title_share": indexed.in_title.mean(),
        "corpus_sentence_tokens": len(stream) / (indexed.sentence[-1] + 1),
    }


def _excess_share(circles: pd.DataFrame) -> pd.Series:
    """Return how much more of each phrase than of the corpus lies in its circle, less a margin for few authors."""
    return circles["share"] - circles["corpus_share"] - 1 / np.sqrt(circles["authors"])


def _is_fragment(terms: pd.DataFrame) -> Bools:
    """Return a mask of the phrases that are nearly always part of the same longer one."""
    keys, uses = terms["key"].tolist(), terms["uses"].tolist()
    in_longer: dict[str, int] = {}
    for key, count in zip(keys, uses, strict=True):
        for part in (key.partition(" ")[2], key.rpartition(" ")[0]):
            in_longer[part] = max(in_longer.get(part, 0), count)
    return np.asarray(np.array([in_longer.get(key, 0) for key in keys]) >= _FRAGMENT_SHARE * np.array(uses))


def _well_formed(indexed: IndexedCorpus, index: ngrams.NgramIndex) -> np.ndarray:
    """Return a mask that leaves out phrases with a stop word at either end, such as "to Dupont" and "Ballard is"."""
    stream, zipf = indexed.stream, indexed.zipf
    first = index.tokens[index.indptr[:-1]]
    length = index.terms["words"].to_numpy()
    first_word, last_word = stream.word[first], stream.word[first + length - 1]
    is_name_word = lexicon.marked(stream, lexicon.CONTEXT["qualifier"] | lexicon.CONTEXT["generic"])
    is_stop_word = (zipf >= 5.9) & (indexed.capital_share <= 0.5) & ~is_name_word & ~indexed.is_unspaced
    # In "De Pijp" and "First Hill" the first word is part of the name, as its capital shows.
    is_article = lexicon.marked(stream, lexicon.CONTEXT["article"] - {"the"})[first_word]
    starts_a_name = (
        (is_article | (zipf[first_word] < 6.2))
        & (length > 1)
        & (index.terms["term"].str.match(r"\p{Lu}").to_numpy() | (not indexed.has_case))
    )
    key = index.terms["key"]
    has_letters = key.str.contains(r"\pL.*\pL").to_numpy() & (key.str.len() <= 80)
    ends_well = ~is_stop_word[last_word] | key.str.fullmatch(r"\pL+ \d\d?").to_numpy()  # "Dublin 4"
    one_script = indexed.is_unspaced[first_word] == indexed.is_unspaced[last_word]
    is_clause = index.terms["term"].str.contains(_CLAUSE).to_numpy()
    return np.array((~is_stop_word[first_word] | starts_a_name) & ends_well & has_letters & one_script & ~is_clause)
