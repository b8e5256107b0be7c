from dataclasses import dataclass

import pytest

from geotext.service import recording, themes
from geotext.service.analyses import changes, classify, documents
from geotext.service.catalogue import Catalogue
from geotext.service.results import Results
from geotext.service.view import View
from geotext.workspace.database import Workspace

from . import planted
from .planted import CITY, OTHER


@dataclass(frozen=True)
class Shared:
    """A workspace in which `city` is shared and `other` is not."""

    catalogue: Catalogue
    city: View
    other: View

    def compare_with(self, **baseline):
        """Make a baseline the one that links show, and return the owner's result."""
        return Results(self.city).get(changes.against_baseline, changes.Baseline(**baseline))


@pytest.fixture(scope="session")
def shared(tmp_path_factory):
    """Both corpora, reviewed, with the results that only the owner can publish."""
    catalogue = Catalogue(Workspace.at(tmp_path_factory.mktemp("planted")))
    for name, corpus, decisions in (
        (CITY, planted.city(), planted.DECISIONS),
        (OTHER, planted.other_corpus(), planted.OTHER_DECISIONS),
    ):
        catalogue.store(name, corpus)
        recording.decide(Results(catalogue.open(name)), "Ottoline", decisions)
    city, other = catalogue.open(CITY), catalogue.open(OTHER)
    themes.save(Results(city), planted.THEME)
    themes.share_columns(Results(city), ["label", "floor"])
    both = (city.documents_only(), other.documents_only())
    classify.classify_corpus(city, both)
    classify.run_and_publish_experiment(city, both, quick=True)
    return Shared(catalogue, city, other)


@pytest.fixture(scope="session")
def detector(shared):
    return planted.Detector(documents.indexed(shared.city))


@pytest.fixture
def planted_workspace(shared, catalogue, small_fits, monkeypatch):
    """Makes pages open the shared workspace, whose comparison is with the other corpus."""
    monkeypatch.setenv("GEOTEXT_WORKSPACE", str(shared.catalogue.workspace.path))
    shared.compare_with(other=OTHER)
