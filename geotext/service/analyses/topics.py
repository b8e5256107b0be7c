"""The topics, regions and directions of Abbasi and Alesheikh, and their experiment.

Their library modules are imported late, since they import scikit-learn. The place names and the note on the tagger
are arguments of the kept results because they change those results.
"""

from typing import TYPE_CHECKING

import pandas as pd

from geotext.locate.methods import Kind, check_kind
from geotext.names.finding import place_name_keys
from geotext.result_tables import Tables
from geotext.service.analyses import names
from geotext.service.analyses.documents import indexed
from geotext.service.cache import cached
from geotext.service.view import View
from geotext.spatial.surface import Surface

if TYPE_CHECKING:
    from geotext.locate.paper.models import PaperCorpus, PaperModels

_PlaceNames = tuple[str, ...]


@cached(documents_only=True)
def tagger_note(view: View) -> str:
    """Return a sentence on why the words could not be tagged as in the paper, or an empty string if they can."""
    from geotext.locate.paper import bag_of_words

    return bag_of_words.tagger_note(bag_of_words.main_language(indexed(view).stream))


def models(view: View) -> PaperModels:
    """Return the paper's models, trained without the names of places."""
    return _models(view, _place_names(view))


def table(view: View, kind: Kind) -> pd.DataFrame:
    """Return a row per topic, region, direction or word, under its number, the most clustered first."""
    from geotext.locate.paper import geo_indicativeness

    check_kind(kind)
    return geo_indicativeness.most_clustered_first(_described(view, kind, _place_names(view), tagger_note(view)))


def surface(view: View, kind: Kind, number: int, *, idw: bool = False) -> Surface:
    """Return the surface of one row of `table`, from cells of five authors or more."""
    from geotext.locate.paper import geo_indicativeness

    described = _described(view, kind, _place_names(view), tagger_note(view))
    return geo_indicativeness.cell_surface(indexed(view).space, described, number, idw=idw)


def experiment(view: View) -> Tables:
    """Return the errors of every method on one split, with and without the names of places."""
    return _experiment(view, _place_names(view), tagger_note(view))


@cached()
def _place_names(view: View) -> _PlaceNames:
    return tuple(place_name_keys(names.gazetteer(view), view.name_lists))


@cached(documents_only=True, size=2)
def _corpus(view: View, place_names: _PlaceNames) -> PaperCorpus:
    from geotext.locate.paper.models import PaperCorpus

    return PaperCorpus.of(indexed(view), place_names)


@cached(documents_only=True, on_disk=True, optional=True)
def _vocabulary(view: View, place_names: _PlaceNames, tagger: str) -> Tables:
    return {"words": _corpus(view, place_names).select_vocabulary()}


@cached(documents_only=True, size=2)
def _models(view: View, place_names: _PlaceNames) -> PaperModels:
    from geotext.locate.paper.models import PaperModels

    vocabulary = _vocabulary(view, place_names, tagger_note(view))["words"]
    return PaperModels(_corpus(view, place_names), vocabulary)


@cached(documents_only=True, on_disk=True, optional=True)
def _described(view: View, kind: Kind, place_names: _PlaceNames, tagger: str) -> Tables:
    from geotext.locate.paper import geo_indicativeness

    return geo_indicativeness.describe(_models(view, place_names), kind)


@cached(documents_only=True, on_disk=True, optional=True)
def _experiment(view: View, place_names: _PlaceNames, tagger: str) -> Tables:
    from geotext.locate.experiment import compare_methods

    return compare_methods(_corpus(view, place_names), lambda corpus: _models(view, corpus.place_names))
