"""geotext: what a city's words say about its places.

Every analysis takes a DataFrame, a GeoDataFrame in any CRS, a path or a corpus, and returns a (Geo)DataFrame. Start
with `read`, `load` and `find_names`.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from geotext.version import __version__ as __version__

if TYPE_CHECKING:
    from geotext.api.experiments import evaluate_classify, evaluate_locate, evaluate_names, evaluate_time
    from geotext.api.names import against_official, compare, find_names, label_points
    from geotext.api.places import associate, compare_areas, describe_areas, names_by_area, theme_shares
    from geotext.api.prediction import classify_texts, explain_location, geo_indicativeness, locate_texts, similar_texts
    from geotext.api.reading import StoredCorpus, load, read
    from geotext.api.report import write_report
    from geotext.api.terms import term_statistics, word_series, words_in_time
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
    "associate",
    "classify_texts",
    "compare",
    "compare_areas",
    "describe_areas",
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
    "names_by_area",
    "read",
    "similar_texts",
    "term_statistics",
    "theme_shares",
    "word_series",
    "words_in_time",
    "write_report",
]
_NAMES_BY_MODULE = {
    "api.reading": ("StoredCorpus", "load", "read"),
    "api.terms": ("term_statistics", "word_series", "words_in_time"),
    "api.names": ("against_official", "compare", "find_names", "label_points"),
    "api.prediction": ("classify_texts", "explain_location", "geo_indicativeness", "locate_texts", "similar_texts"),
    "api.report": ("write_report",),
    "api.places": ("associate", "compare_areas", "describe_areas", "names_by_area", "theme_shares"),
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
