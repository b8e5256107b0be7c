"""How local each of a corpus's terms is."""

import numpy as np
import pandas as pd

from geotext import paging
from geotext.errors import InputError, UnsuitableCorpusError
from geotext.parallel import map_lazily
from geotext.progress import report
from geotext.spatial.locality import locality
from geotext.spatial.predictors import RipleySettings, predictors
from geotext.text import ngrams, partitioned_ngrams, phrase_filters
from geotext.text.indexed import IndexedCorpus
from geotext.text.ngrams import NgramCounts

_SUGGESTIONS = 1500


def count_terms(indexed: IndexedCorpus, min_count: int | None = None, *, paper: bool = False) -> NgramCounts:
    """Return the n-grams of up to three words that `min_count` documents use, a number that by default suits the size.

    With `paper`, the filters are those of McKenzie et al. (2018), and `min_count` counts uses.
    """
    if min_count is not None and min_count < 1:
        raise InputError("The least number of documents must be 1 or more.")
    stream = indexed.stream
    report("Counting phrases")
    if paper:
        return ngrams.paper_index(stream, min_uses=min_count or ngrams.PAPER_MIN_USES).counts()
    return partitioned_ngrams.count(stream, min_documents=min_count or ngrams.default_min_documents(len(indexed)))


def hot_spots(indexed: IndexedCorpus, counts: NgramCounts) -> pd.DataFrame:
    """Return, for each term, the circle in which it is most over-represented: the columns of `locality`."""
    if counts.terms.empty:
        raise UnsuitableCorpusError("No term is used often enough to measure. Lower the bar with --min-count.")
    report("Measuring where each term is used")
    return locality(indexed.population, counts.matrix)


def measure_terms(
    indexed: IndexedCorpus, counts: NgramCounts, *, circles: pd.DataFrame | None = None, border: bool = False
) -> pd.DataFrame:
    """Return the spatial statistics of each term, the most local first.

    Parameters
    ----------
    indexed
        The corpus.
    counts
        Its terms, from `count_terms`.
    circles
        Their `hot_spots`, if those are known already.
    border
        Whether to apply border correction to Ripley's L.

    Returns
    -------
    DataFrame
        `term`, `documents`, `uses`, `words`, `authors`, `locality`, `radius_m`, the 24 predictors of McKenzie et al.
        (2018), and the `latitude` and `longitude` of the hot spot. `locality` is the share of the term's authors in
        the hot spot, less the share of all authors there, less 1.25 / sqrt(authors).

    Examples
    --------
    >>> import geotext
    >>> indexed = IndexedCorpus.of(geotext.load("example-saltmere"))
    >>> table = measure_terms(indexed, count_terms(indexed, 100)).set_index("term")
    >>> bool(table.at["Fenwick", "locality"] > table.at["wifi", "locality"])
    True
    """
    if circles is None:
        circles = hot_spots(indexed, counts)
    report("Measuring how each term is spread")
    measured = predictors(indexed.space, counts.matrix, counts.terms["key"].tolist(), RipleySettings(border=border))
    longitude, latitude = (
        indexed.corpus.documents[axis].to_numpy()[circles["centre"]] for axis in ("longitude", "latitude")
    )
    parts = [
        counts.terms[["term", "documents", "uses", "words"]],
        circles[["authors", "locality", "radius_m"]],
        measured,
    ]
    table = pd.concat(parts, axis=1).assign(latitude=latitude, longitude=longitude)
    return table.sort_values(
        ["locality", "documents", "words"], ascending=[False, False, True], kind="stable", ignore_index=True
    )


def whole_phrases(indexed: IndexedCorpus, counts: NgramCounts, *, circles: pd.DataFrame | None = None) -> pd.DataFrame:
    """Return the terms that are not fragments of others, the most local first, under their numbers in `counts`.

    Each has its hot spot and its `author_share` of the corpus. `circles` are the `hot_spots`, if known already.
    """
    is_whole, members = phrase_filters.is_whole_phrase(counts.terms), counts.matrix
    weights, blocks = indexed.weights, paging.row_blocks(members)
    authors = np.concatenate(list(map_lazily(lambda rows: members[rows].astype(bool) @ weights, blocks)))
    if circles is None:
        report("Finding the most local terms")
        of_whole = paging.take_rows(members, is_whole)
        circles = locality(indexed.population, of_whole).set_axis(np.flatnonzero(is_whole))
    table = counts.terms[is_whole].join(circles).assign(author_share=authors[is_whole] / indexed.weights.sum())
    return table.sort_values(["locality", "documents", "words"], ascending=[False, False, True], kind="stable")


def most_local(phrases: pd.DataFrame, most: int = 300) -> pd.DataFrame:
    """Return the most local of `whole_phrases`, without those that overlap a more local one."""
    return phrase_filters.drop_overlapping(phrases.query("locality > 0"), most)


def search_suggestions(phrases: pd.DataFrame) -> list[str]:
    """Return what a search box should offer of `whole_phrases`: the most local, and then the most used."""
    local, used = phrases["term"].head(_SUGGESTIONS), phrases.nlargest(_SUGGESTIONS, "documents")["term"]
    return list(dict.fromkeys([*local, *used]))
