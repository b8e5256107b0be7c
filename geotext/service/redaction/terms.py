"""Terms, as viewers get them."""

from dataclasses import replace

import numpy as np
import pandas as pd

from geotext.service.analyses import (
    documents,
    terms,
)
from geotext.service.analyses.documents import indexed
from geotext.service.cache import cached
from geotext.service.redaction.common import anonymity_of, are_safe, is_safe_term, on_safe_grid, safe_keys
from geotext.service.redaction.registry import replaces
from geotext.service.view import View
from geotext.spatial.anonymity import MIN_AUTHORS_SHOWN
from geotext.spatial.density import round_figure
from geotext.spatial.surface import Surface
from geotext.terms import density, statistics, typical
from geotext.terms.search import Term
from geotext.text.matching import PhraseMatcher


@replaces(terms.statistics)
def _statistics(view: View, *, min_count: int | None = None, paper: bool = False, border: bool = False) -> pd.DataFrame:
    table = terms.statistics(view, min_count=min_count, paper=paper, border=border)
    return table[are_safe(view, table["term"])].drop(columns=["latitude", "longitude"])


@cached(documents_only=True)
def _phrases(view: View) -> pd.DataFrame:
    table = terms.phrases(view)
    return table[table["key"].isin(safe_keys(view))].drop(columns="centre")


@replaces(terms.most_local)
@cached(documents_only=True)
def _most_local(view: View) -> pd.DataFrame:
    return statistics.most_local(_phrases(view))


@replaces(terms.suggestions)
@cached(documents_only=True)
def _suggestions(view: View) -> list[str]:
    return statistics.search_suggestions(_phrases(view))


@replaces(terms.find)
def _find(view: View, text: str) -> Term:
    """A phrase that too few authors use looks just like one that nobody uses."""
    term = terms.find(view, text)
    if term.hot_spot is not None and is_safe_term(view, text):
        return replace(term, hot_spot=term.hot_spot.drop("centre"))
    return replace(term, documents=term.documents[:0].copy(), hot_spot=None, withheld=True)


@replaces(terms.l_curve)
def _l_curve(view: View, text: str, *, border: bool = False) -> pd.DataFrame | None:
    return terms.l_curve(view, text, border=border) if is_safe_term(view, text) else None


@replaces(terms.surface)
@cached(documents_only=True, size=32)
def _surface(view: View, text: str, bandwidth_m: float | None = None, *, relative: bool = False) -> Surface | None:
    whole = terms.surface(view, text, bandwidth_m, relative=relative) if is_safe_term(view, text) else None
    return on_safe_grid(view, whole).anonymised(anonymity_of(view), terms.find(view, text).documents) if whole else None


@replaces(terms.distribution)
def _distribution(view: View, text: str) -> terms.Distribution:
    return terms.Distribution(surface=_surface(view, text), bandwidth_m=documents.usual_bandwidth_m(view))


@replaces(terms.peak)
def _peak(view: View, text: str) -> tuple[float, float] | None:
    bandwidth_m = terms.peak_bandwidth_m(view)
    numbers, shares = (_surface(view, text, bandwidth_m, relative=relative) for relative in (False, True))
    return density.peak(indexed(view).space, numbers, shares) if numbers and shares else None


@cached(documents_only=True)
def _matcher(view: View) -> PhraseMatcher:
    return PhraseMatcher(_phrases(view)["key"].tolist())


@replaces(terms.typical_at)
@cached(documents_only=True, size=8)
def _typical_at(view: View, latitude: float, longitude: float) -> terms.Spot:
    """The radius is rounded, or three clicks would give away the farthest author's position."""
    radius_m = round_figure(
        1.25 * typical.spot_radius_m(indexed(view), latitude, longitude, documents.usual_bandwidth_m(view))
    )
    table = typical.typical_terms(
        indexed(view),
        _phrases(view),
        latitude,
        longitude,
        radius_m=radius_m,
        min_authors=MIN_AUTHORS_SHOWN,
        matcher=_matcher(view),
    )
    space, stream = indexed(view).space, indexed(view).stream
    around, _ = space.within(space.project(np.array([latitude]), np.array([longitude]))[0], radius_m)
    used_there = [np.intersect1d(stream.documents_of(stream.find(key)), around) for key in table["key"]]
    return terms.Spot(table[np.array([anonymity_of(view).is_safe(used) for used in used_there], bool)], radius_m)
