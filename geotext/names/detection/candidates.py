"""Finds the phrases that could be names, and computes the features that need no model."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from geotext.errors import UnsuitableCorpusError
from geotext.names.detection import context_features
from geotext.names.occurrences import Occurrences
from geotext.names.spelling import lexicon
from geotext.spatial.locality import locality
from geotext.text import ngrams
from geotext.text.indexed import IndexedCorpus

MAX_WORDS = 5
MIN_AUTHORS_PER_CANDIDATE = 3
_MAX_CANDIDATES = 15_000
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

    def select_phrases(self, keep: np.ndarray) -> "Candidates":
        """Return the marked candidates, numbered anew."""
        terms, features = (table[keep].reset_index(drop=True) for table in (self.terms, self.features))
        return Candidates(terms, self.uses.select_phrases(keep), features)


def find_candidates(indexed: IndexedCorpus) -> Candidates:
    """Return up to 15,000 phrases that three or more authors use and that are local or capitalised, with features."""
    stream = indexed.stream
    index = ngrams.build(
        stream, min_documents=max(MIN_AUTHORS_PER_CANDIDATE, stream.documents // 12_000), max_words=MAX_WORDS
    )
    if not len(index):
        raise UnsuitableCorpusError(_TOO_LITTLE)
    index = index.take(_well_formed(indexed, index))
    uses = Occurrences.of(indexed, index.tokens, index.indptr, index.terms["words"].to_numpy())
    cues = context_features.find_cues(uses)
    claimed = uses.take(cues.inside | cues.head | (indexed.in_title[uses.start] & ~cues.near))
    circles = locality(indexed.space, uses.document_matrix, indexed.author_ids)
    claimed_circles = locality(indexed.space, claimed.document_matrix, indexed.author_ids)

    last_token = uses.stop - 1
    capitalised = np.nan_to_num(uses.mean(stream.capital[last_token], indexed.case_is_informative[last_token]), nan=0.5)
    promise = np.maximum(_excess_share(circles), _excess_share(claimed_circles)) + 0.3 * capitalised
    keep = ((circles["authors"] >= MIN_AUTHORS_PER_CANDIDATE) & (promise > 0.15)).to_numpy()
    keep = keep & (promise.where(keep).rank(ascending=False, method="first") <= _MAX_CANDIDATES).to_numpy()
    if not keep.any():
        raise UnsuitableCorpusError(_TOO_LITTLE)

    uses = uses.select_phrases(keep)
    features = [
        context_features.features(uses),
        spatial_features(indexed, circles[keep].reset_index(drop=True), ""),
        spatial_features(indexed, claimed_circles[keep].reset_index(drop=True), "said_inside_"),
    ]
    return Candidates(index.terms[keep].reset_index(drop=True), uses, pd.concat(features, axis=1).astype(np.float32))


def _excess_share(circles: pd.DataFrame) -> pd.Series:
    """Return how much more of each phrase than of the corpus lies in its circle, less a margin for few authors."""
    return circles["share"] - circles["corpus_share"] - 1 / np.sqrt(circles["authors"])


def spatial_features(indexed: IndexedCorpus, circles: pd.DataFrame, prefix: str) -> pd.DataFrame:
    """Return the features of where each phrase is used, from the `circles` that `locality` gives."""
    neighbours = circles["corpus_share"] * indexed.weights.sum()
    columns = {
        "locality": circles["locality"],
        "excess": circles["share"] - circles["corpus_share"],
        "circle_share": circles["share"],
        "circle_corpus_share": circles["corpus_share"],
        "circle_radius_m": circles["radius_m"] if indexed.space.planar else np.nan,
        "circle_radius": circles["radius_m"] / indexed.space.scale_m,
        "prevalence": circles["share"] * circles["authors"] / (neighbours + 5),
    }
    return pd.DataFrame(columns).where(circles["authors"] > 0).add_prefix(prefix)


def _well_formed(indexed: IndexedCorpus, index: ngrams.NgramIndex) -> np.ndarray:
    """Return a mask that leaves out phrases with a stop word at either end, such as "to Dupont" and "Ballard is"."""
    stream, zipf = indexed.stream, indexed.zipf
    first = index.tokens[index.indptr[:-1]]
    length = index.terms["words"].to_numpy()
    first_word, last_word = stream.word[first], stream.word[first + length - 1]
    is_name_word = lexicon.marked(stream, lexicon.CONTEXT["qualifier"] | lexicon.CONTEXT["generic"])[:-1]
    is_stop_word = (zipf >= 5.9) & (indexed.capital_share <= 0.5) & ~is_name_word
    # In "De Pijp" and "First Hill" the first word is part of the name, as its capital shows.
    is_article = lexicon.marked(stream, lexicon.CONTEXT["article"] - {"the"})[first_word]
    starts_a_name = (
        (is_article | (zipf[first_word] < 6.2))
        & (length > 1)
        & (index.terms["term"].str.match(r"\p{Lu}").to_numpy() | (not indexed.has_case))
    )
    has_letters = index.terms["key"].str.contains(r"\pL.*\pL").to_numpy() & (index.terms["key"].str.len() <= 80)
    return np.asarray((~is_stop_word[first_word] | starts_a_name) & ~is_stop_word[last_word] & has_letters)
