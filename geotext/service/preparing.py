"""Works out, as the owner, the results that a link's holder may read but not start."""

from contextlib import suppress

from geotext.errors import GeotextError, UnsuitableCorpusError
from geotext.service import locating, names, temporal, terms
from geotext.service.library import Library
from geotext.service.study import Study
from geotext.workspace import sharing
from geotext.workspace.database import Workspace


def main_views(study: Study) -> None:
    for work in (names.city_map, terms.prepare, terms.common, temporal.table, locating.prepare, terms.statistics):
        with suppress(UnsuitableCorpusError):
            work(study)


def linked_corpora(workspace: Workspace, public: str | None) -> None:
    """Kept results do not outlast an upgrade, so this is done at each start."""
    linked = [link.corpus for link in sharing.links(workspace) if link.role != "owner"]
    for name in dict.fromkeys(filter(None, [public, *linked])):
        with suppress(GeotextError):
            main_views(Library(workspace).open(name))
