"""Which tabs and pages have anything for a visitor. The owner gets them all, since each tells them what it needs."""

from collections.abc import Callable, Mapping

import streamlit as st

from geotext.errors import GeotextError
from geotext.service.analyses import changes, classify, documents, name_lists, names, places, temporal, topics
from geotext.service.results import Results

type _Check = Callable[[Results], object]  # true if there is something to show; it may raise instead
PAPERS_METHOD = "The paper's forest"  # a choice on several tabs
_EXPERIMENT = "The paper's experiment"


def _never(_: Results) -> bool:
    return False


def _has_lists(results: Results) -> bool:
    results.get(name_lists.require_lists)
    return True


def _has_polygons(results: Results) -> bool:
    return bool(results.get(name_lists.polygon_lists))


def _has_numbers(results: Results) -> bool:
    queries = [places.AreaQuery(list=title) for title in results.get(name_lists.polygon_lists)]
    return bool(results.get(places.column_choices).numbers) or any(
        results.get(places.polygon_numbers, query) for query in queries
    )


def _has_geotagging(results: Results) -> bool:
    return any(results.get(temporal.experiment, places_from=own) for own in results.get(temporal.place_sources)[:1])


# By page, the tabs that may have nothing. A page of `_ONLY_THESE` has no others.
_CHECKS: Mapping[str, Mapping[str, _Check]] = {
    "names": {
        "Against your lists": _has_lists,
        PAPERS_METHOD: lambda results: len(results.get(names.candidates, "paper")),
        "Who is left out": _has_polygons,
        _EXPERIMENT: lambda results: results.get(name_lists.experiment, (), splits=10),
    },
    "places": {
        "Themes": lambda results: results.offers(places.suggestions) or results.get(places.stored_themes),
        "Your numbers": _has_numbers,
    },
    "review": {"Retrain": _never},
    "compare": {
        "From the official lines": _has_polygons,
        "From the past": lambda results: results.get(changes.against_published),
    },
    "time": {"Words": lambda results: results.get(documents.has, "time"), _EXPERIMENT: _has_geotagging},
    "locate": {
        "Many texts": _never,
        "Topics and directions": lambda results: len(results.get(topics.table, "topics")),
        _EXPERIMENT: lambda results: results.get(topics.experiment),
    },
    "classify": {
        "On the map": lambda results: results.get(classify.class_map),
        **dict.fromkeys(("One post", "Many posts", "Teach it", "Mistakes"), _never),
        _EXPERIMENT: lambda results: len(results.get(classify.published_summary)),
    },
}
_ONLY_THESE = ("compare", "time", "classify")
_ON_A_MAP = ("terms", "names", "places", "review", "compare", "time", "locate")


def has_tab(results: Results, page: str, tab: str) -> bool:
    """Return whether a tab has anything for this visitor. Once it has, it is not asked again."""
    check = _CHECKS.get(page, {}).get(tab)
    known: set[tuple[str, ...]] = st.session_state.setdefault("available tabs", set())
    if results.access.is_owner or check is None or (key := (results.view.documents_digest, page, tab)) in known:
        return True
    try:
        if is_available := bool(check(results)):
            known.add(key)
    except GeotextError:
        return False
    return is_available


def has_page(results: Results, page: str) -> bool:
    """Return whether a page has anything for this visitor."""
    if results.access.is_owner:
        return True
    if page in _ON_A_MAP and not results.get(documents.has, "latitude"):
        return False
    return page not in _ONLY_THESE or any(has_tab(results, page, tab) for tab in _CHECKS[page])
