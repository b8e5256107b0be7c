"""geotext: what a city's words say about its places."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from geotext.classify.dbpedia import DBpedia
    from geotext.corpus.model import Corpus
    from geotext.corpus.narrowing import Narrowing
    from geotext.errors import GeotextError
    from geotext.service.api import (
        against_official,
        classify_texts,
        compare,
        evaluate_classify,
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
    from geotext.service.estimator import NameFinder, PostClassifier, TextLocator
    from geotext.views.report.page import write_report

__all__ = [
    "Corpus",
    "DBpedia",
    "GeotextError",
    "NameFinder",
    "Narrowing",
    "PostClassifier",
    "TextLocator",
    "against_official",
    "classify_texts",
    "compare",
    "evaluate_classify",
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
    "write_report",
]
_HOMES = {
    "DBpedia": "classify.dbpedia",
    "PostClassifier": "service.estimator",
    "TextLocator": "service.estimator",
    "Corpus": "corpus.model",
    "Narrowing": "corpus.narrowing",
    "GeotextError": "errors",
    "NameFinder": "service.estimator",
    "write_report": "views.report.page",
}


def __getattr__(name: str) -> Any:
    """Imports on first use, so that `geotext --help` does not wait for pandas and numba."""
    if name not in __all__:
        raise AttributeError(f"module 'geotext' has no attribute {name!r}")
    return getattr(import_module(f"geotext.{_HOMES.get(name, 'service.api')}"), name)
