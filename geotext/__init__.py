"""geotext: what a city's words say about its places.

Every analysis takes a DataFrame, a GeoDataFrame in any CRS, a path or a corpus, and returns a (Geo)DataFrame. Start
with `read`, `load` and `find_names`.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from geotext.version import __version__ as __version__

if TYPE_CHECKING:
    from geotext.api.analyses import (
        against_official,
        classify_texts,
        compare,
        explain_location,
        find_names,
        geo_indicativeness,
        label_points,
        locate_texts,
        similar_texts,
        term_statistics,
        word_series,
        words_in_time,
        write_report,
    )
    from geotext.api.experiments import evaluate_classify, evaluate_locate, evaluate_names, evaluate_time
    from geotext.api.reading import StoredCorpus, load, read
    from geotext.classify.dbpedia import DBpedia
    from geotext.classify.estimator import PostClassifier
    from geotext.corpus.model import Corpus
    from geotext.corpus.narrowing import Narrowing
    from geotext.errors import GeotextError
    from geotext.locate.estimator import TextLocator
    from geotext.names.estimator import NameFinder

__all__ = [
    "Corpus",
    "DBpedia",
    "GeotextError",
    "NameFinder",
    "Narrowing",
    "PostClassifier",
    "StoredCorpus",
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
    "label_points",
    "load",
    "locate_texts",
    "read",
    "similar_texts",
    "term_statistics",
    "word_series",
    "words_in_time",
    "write_report",
]
_NAMES_BY_MODULE = {
    "api.reading": ("StoredCorpus", "load", "read"),
    "api.analyses": (
        "against_official",
        "classify_texts",
        "compare",
        "explain_location",
        "find_names",
        "geo_indicativeness",
        "label_points",
        "locate_texts",
        "similar_texts",
        "term_statistics",
        "word_series",
        "words_in_time",
        "write_report",
    ),
    "api.experiments": ("evaluate_classify", "evaluate_locate", "evaluate_names", "evaluate_time"),
    "classify.dbpedia": ("DBpedia",),
    "classify.estimator": ("PostClassifier",),
    "corpus.model": ("Corpus",),
    "corpus.narrowing": ("Narrowing",),
    "errors": ("GeotextError",),
    "locate.estimator": ("TextLocator",),
    "names.estimator": ("NameFinder",),
}


def __getattr__(name: str) -> Any:
    """Import on first use, so that `geotext --help` does not wait for pandas and numba."""
    for module, names in _NAMES_BY_MODULE.items():
        if name in names:
            return getattr(import_module(f"geotext.{module}"), name)
    raise AttributeError(f"module 'geotext' has no attribute {name!r}")


def __dir__() -> list[str]:
    return [*__all__, "__version__"]
