"""The phrases that could be names, with the evidence that needs no model."""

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
MIN_AUTHORS = 3
_MOST = 15_000
_TOO_LITTLE = (
    f"No phrase is used by {MIN_AUTHORS} or more authors in one part of the map, "
    "so there are no names to find. "
    "This needs some hundreds of texts, by different people in different places."
)


@dataclass(frozen=True, eq=False)
class Candidates:
    """`terms` (as in `Index.terms`) and `features` have a row for each phrase of `uses`."""

    terms: pd.DataFrame
    uses: Occurrences
    features: pd.DataFrame

    def only(self, keep: np.ndarray) -> "Candidates":
        terms, features = (table[keep].reset_index(drop=True) for table in (self.terms, self.features))
        return Candidates(terms, self.uses.only(keep), features)


def gather(indexed: IndexedCorpus) -> Candidates:
    stream = indexed.stream
    index = ngrams.build(stream, min_documents=max(MIN_AUTHORS, stream.documents // 12_000), max_words=MAX_WORDS)
    if not len(index):
        raise UnsuitableCorpusError(_TOO_LITTLE)
    index = index.take(_well_formed(indexed, index))
    uses = Occurrences.of(indexed, index.tokens, index.indptr, index.terms["words"].to_numpy())
    said = context_features.cues(uses)
    claimed = uses.take(said.inside | said.head | (indexed.in_title[uses.start] & ~said.near))
    where, where_claimed = (locality(indexed.space, some.members, indexed.author_ids) for some in (uses, claimed))
    proper = np.nan_to_num(uses.mean(indexed.stream.capital[uses.stop - 1], indexed.case_tells[uses.stop - 1]), nan=0.5)
    excess = [w["share"] - w["corpus_share"] - 1 / np.sqrt(w["authors"]) for w in (where, where_claimed)]
    promise = np.maximum(*excess) + 0.3 * proper
    keep = ((where["authors"] >= MIN_AUTHORS) & (promise > 0.15)).to_numpy()
    keep = keep & (promise.where(keep).rank(ascending=False, method="first") <= _MOST).to_numpy()
    if not keep.any():
        raise UnsuitableCorpusError(_TOO_LITTLE)
    uses, where, where_claimed = uses.only(keep), *(w[keep].reset_index(drop=True) for w in (where, where_claimed))
    features = [
        context_features.features(uses),
        geography(indexed, where, ""),
        geography(indexed, where_claimed, "said_inside_"),
    ]
    return Candidates(index.terms[keep].reset_index(drop=True), uses, pd.concat(features, axis=1).astype(np.float32))


def geography(indexed: IndexedCorpus, where: pd.DataFrame, prefix: str) -> pd.DataFrame:
    """Features from the result of `locality`."""
    neighbours = where["corpus_share"] * indexed.weights.sum()
    columns = {
        "locality": where["locality"],
        "excess": where["share"] - where["corpus_share"],
        "circle_share": where["share"],
        "circle_corpus_share": where["corpus_share"],
        "circle_radius_m": where["radius_m"] if indexed.space.planar else np.nan,
        "circle_radius": where["radius_m"] / indexed.space.scale_m,
        "prevalence": where["share"] * where["authors"] / (neighbours + 5),
    }
    return pd.DataFrame(columns).where(where["authors"] > 0).add_prefix(prefix)


def _well_formed(indexed: IndexedCorpus, index: ngrams.NgramIndex) -> np.ndarray:
    """Leaves out phrases with a small word at either end, such as "to Dupont" and "Ballard is"."""
    stream, zipf = indexed.stream, indexed.zipf
    first = index.tokens[index.indptr[:-1]]
    length = index.terms["words"].to_numpy()
    opening, closing = stream.word[first], stream.word[first + length - 1]
    naming = lexicon.marked(stream, lexicon.CONTEXT["qualifier"] | lexicon.CONTEXT["generic"])[:-1]
    small = (zipf >= 5.9) & (indexed.capital_share <= 0.5) & ~naming
    # "De Pijp" and "First Hill" own their first words, as their capitals show.
    article = lexicon.marked(stream, lexicon.CONTEXT["article"] - {"the"})[opening]
    owned = (
        (article | (zipf[opening] < 6.2))
        & (length > 1)
        & (index.terms["term"].str.match(r"\p{Lu}").to_numpy() | (not indexed.has_case))
    )
    lettered = index.terms["key"].str.contains(r"\pL.*\pL").to_numpy() & (index.terms["key"].str.len() <= 80)
    return np.asarray((~small[opening] | owned) & ~small[closing] & lettered)
