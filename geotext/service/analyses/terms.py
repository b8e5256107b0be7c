"""Where terms are used."""

from dataclasses import dataclass

import pandas as pd

from geotext.arrays import Floats, Ints
from geotext.progress import report
from geotext.result_tables import Tables
from geotext.service.analyses import documents
from geotext.service.analyses.documents import indexed
from geotext.service.cache import cached
from geotext.service.view import View
from geotext.spatial.surface import Surface
from geotext.terms import density, search, typical
from geotext.terms import statistics as term_statistics
from geotext.terms.search import Term
from geotext.text.indexed import IndexedCorpus
from geotext.text.matching import PhraseMatcher
from geotext.text.ngrams import NgramCounts

_TERMS_HELD = 32


@dataclass(frozen=True, eq=False)
class Spot:
    """The terms that are typical within `radius_m` of a point, as `typical.typical_terms` gives them."""

    terms: pd.DataFrame
    radius_m: float


@dataclass(frozen=True, eq=False)
class Distribution:
    """Where some documents are: their `points` in degrees, or else a `surface` smoothed over `bandwidth_m`."""

    points: Floats | None = None
    surface: Surface | None = None
    bandwidth_m: float = 0.0


@cached(documents_only=True, size=2)
def counts(view: View, min_count: int | None = None) -> NgramCounts:
    """Return the corpus's n-grams, and which documents use each."""
    return term_statistics.count_terms(indexed(view), min_count)


def statistics(view: View, *, min_count: int | None = None, paper: bool = False, border: bool = False) -> pd.DataFrame:
    """Return a row per n-gram, most local first, with the paper's 24 predictors and the centre of its hot spot."""
    return _statistics(view, min_count, paper, border)["terms"]


@cached(documents_only=True, on_disk=True)
def _statistics(view: View, min_count: int | None, paper: bool, border: bool) -> Tables:
    corpus = indexed(view)
    counted = term_statistics.count_terms(corpus, min_count, paper=True) if paper else counts(view, min_count)
    circles = term_statistics.hot_spots(corpus, counted)
    if view.dataset.workspace and not paper and min_count is None:  # spares the dashboard and maps counting again
        _phrases.offer(view, lambda: {"phrases": term_statistics.whole_phrases(corpus, counted, circles=circles)})
        _widely_used.offer(view, lambda: _used_by_enough(corpus, counted))
    return {"terms": term_statistics.measure_terms(corpus, counted, circles=circles, border=border)}


def phrases(view: View) -> pd.DataFrame:
    """Return the terms that are not fragments of others, most local first."""
    return _phrases(view)["phrases"]


@cached(documents_only=True, on_disk=True)
def _phrases(view: View) -> Tables:
    return {"phrases": term_statistics.whole_phrases(indexed(view), counts(view))}


def widely_used(view: View) -> pd.DataFrame:
    """Return the `key` of each n-gram that enough authors use, at enough positions, for it to be shown to others."""
    return _widely_used(view)["keys"]


@cached(documents_only=True, on_disk=True)
def _widely_used(view: View) -> Tables:
    return _used_by_enough(indexed(view), counts(view))


def _used_by_enough(corpus: IndexedCorpus, counted: NgramCounts) -> Tables:
    return {"keys": counted.terms.loc[corpus.anonymity.safe_rows(counted.matrix), ["key"]]}


@cached(documents_only=True)
def most_local(view: View) -> pd.DataFrame:
    """Return the most local terms, without those that overlap a more local one."""
    return term_statistics.most_local(phrases(view))


@cached(documents_only=True)
def suggestions(view: View) -> list[str]:
    """Return the terms that the search box offers."""
    return term_statistics.search_suggestions(phrases(view))


@cached(documents_only=True)
def prepare(view: View) -> None:
    """Do the slow work that a first look at any term would wait for. On a first launch, that compiles the kernels."""
    for text in most_local(view)["term"].head(1):
        report("Measuring the first term")
        l_curve(view, text)
        surface(view, text)


@cached(documents_only=True, size=_TERMS_HELD)
def find(view: View, text: str) -> Term:
    """Return the documents that use any word, phrase or symbol."""
    return search.find_term(indexed(view), text)


def sentences(view: View, text: str, most: int = 60) -> pd.DataFrame:
    """Return sentences that use a term, one for each author."""
    return search.sentences(indexed(view), find(view, text), most)


@cached(documents_only=True, size=_TERMS_HELD)
def l_curve(view: View, text: str, *, border: bool = False) -> pd.DataFrame | None:
    """Return a term's Ripley's L beside what chance gives, or None if it is not used."""
    term = find(view, text)
    return search.l_curve(indexed(view), term, border=border) if len(term.documents) else None


def bandwidth_choices_m(view: View) -> tuple[list[float], float]:
    """Return sensible bandwidths, and the default among them."""
    return density.bandwidth_choices_m(documents.settlements(view).largest.space)


@cached(documents_only=True, size=_TERMS_HELD)
def surface(view: View, text: str, bandwidth_m: float | None = None, *, relative: bool = False) -> Surface | None:
    """Return a term's texts per km², or if `relative` its share of local authors. None if it is not used."""
    return surface_of(view, find(view, text).documents, bandwidth_m, relative=relative)


def surface_of(
    view: View, numbers: Ints, bandwidth_m: float | None = None, *, relative: bool = False
) -> Surface | None:
    """Return the density of the documents with these numbers, or None if there are none."""
    if not len(numbers):
        return None
    everyone = _author_density(view, bandwidth_m or documents.usual_bandwidth_m(view))
    return density.density_surface(indexed(view), numbers, everyone, relative=relative)


@cached(documents_only=True, size=8)
def _author_density(view: View, bandwidth_m: float) -> density.AuthorDensity:
    return density.AuthorDensity.of(indexed(view), bandwidth_m)


def distribution(view: View, text: str) -> Distribution:
    """Return where a term is used."""
    return Distribution(documents.positions(view, find(view, text).documents))


def peak_bandwidth_m(view: View) -> float:
    """Return the bandwidth at which `peak` looks for the heart of a phrase's uses."""
    return 2 * documents.usual_bandwidth_m(view)


def peak(view: View, text: str) -> tuple[float, float] | None:
    """Return the latitude and longitude at the heart of a phrase's uses, such as a street's."""
    numbers, shares = (surface(view, text, peak_bandwidth_m(view), relative=relative) for relative in (False, True))
    return density.peak(indexed(view).space, numbers, shares) if numbers and shares else None


@cached(documents_only=True, size=8)
def typical_at(view: View, latitude: float, longitude: float) -> Spot:
    """Return the terms that are most over-represented around a point."""
    radius_m = typical.spot_radius_m(indexed(view), latitude, longitude, documents.usual_bandwidth_m(view))
    table = typical.typical_terms(
        indexed(view), phrases(view), latitude, longitude, radius_m=radius_m, matcher=_matcher(view)
    )
    return Spot(table, radius_m)


@cached(documents_only=True)
def _matcher(view: View) -> PhraseMatcher:
    return PhraseMatcher(phrases(view)["key"].tolist())
