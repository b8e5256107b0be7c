"""geotext: what a city's words say about its places."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from geotext.corpus.model import Corpus, Narrowing
    from geotext.errors import GeotextError
    from geotext.service.api import (
        against_official,
        compare,
        evaluate_locate,
        evaluate_names,
        evaluate_time,
        explain_location,
        find_names,
        geo_indicativeness,
        load,
        locate_texts,
        read,
        similar_texts,
        term_statistics,
        word_series,
        words_in_time,
    )
    from geotext.service.estimator import NameFinder, TextLocator

__all__ = [
    "Corpus",
    "GeotextError",
    "NameFinder",
    "Narrowing",
    "TextLocator",
    "against_official",
    "compare",
    "evaluate_locate",
    "evaluate_names",
    "evaluate_time",
    "explain_location",
    "find_names",
    "geo_indicativeness",
    "load",
    "locate_texts",
    "read",
    "similar_texts",
    "term_statistics",
    "word_series",
    "words_in_time",
]
_HOMES = {
    "TextLocator": "service.estimator",
    "Corpus": "corpus.model",
    "Narrowing": "corpus.model",
    "GeotextError": "errors",
    "NameFinder": "service.estimator",
}


def __getattr__(name: str) -> Any:
    """Imports on first use, so that `geotext --help` does not wait for pandas and numba."""
    if name not in __all__:
        raise AttributeError(f"module 'geotext' has no attribute {name!r}")
    return getattr(import_module(f"geotext.{_HOMES.get(name, 'service.api')}"), name)
