"""Works out ahead of time the results that a link's holder would otherwise wait for."""

from contextlib import suppress

from geotext.errors import GeotextError, UnsuitableCorpusError
from geotext.service.analyses import locate, names, places, temporal, terms
from geotext.service.catalogue import Catalogue
from geotext.service.results import Results
from geotext.service.view import View
from geotext.workspace import link_store
from geotext.workspace.database import Workspace


def main_results(view: View) -> None:
    """Compute what each page opens on, both whole and as a viewer sees it."""
    owner = Results(view)
    for analysis in (names.city_map, terms.prepare, temporal.table, locate.example_phrase, terms.statistics):
        for results in (owner.for_the_public(), owner):
            with suppress(UnsuitableCorpusError):
                results.get(analysis)
    for results in (owner.for_the_public(), owner):
        with suppress(UnsuitableCorpusError):
            results.get(places.describe, places.AreaQuery())


def linked_corpora(workspace: Workspace, public: str | None) -> None:
    """Prepare the public corpus and each that has a link. Kept results do not outlast an upgrade."""
    linked = [link.corpus for link in link_store.links(workspace) if link.role != "owner"]
    for name in dict.fromkeys(filter(None, [public, *linked])):
        with suppress(GeotextError):
            main_results(Catalogue(workspace).open(name))
