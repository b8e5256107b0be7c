"""What the owner says about a corpus, for its report and figures: a summary, and the data's credit."""

from geotext.service.access import Role
from geotext.service.results import Results
from geotext.service.view import View
from geotext.workspace import metadata_store
from geotext.workspace.metadata_store import ReportMetadata

_INSIDE_AIRBNB_COLUMNS = {"room_type", "calculated_host_listings_count"}


def read(view: View) -> ReportMetadata:
    """Return what the owner has written, which is nothing for a corpus that is not stored."""
    workspace = view.dataset.workspace
    return metadata_store.read(workspace, view.name) if workspace else ReportMetadata()


def save(results: Results, metadata: ReportMetadata) -> None:
    """Store what the owner has written."""
    results.access.require(Role.OWNER, "write the report's summary")
    if workspace := results.view.dataset.workspace:
        metadata_store.write(workspace, results.view.name, metadata)


def is_by_hosts(view: View) -> bool:
    """Return whether the authors are the hosts of holiday lets."""
    return view.dataset.corpus.columns.get("author") == ["host_id"]


def credit(view: View) -> str:
    """Return the data's credit: the owner's words, or else what the corpus itself shows."""
    if view.invented:
        return "An invented example, which says nothing about any real city"
    if written := read(view).credit:
        return written
    if is_by_hosts(view) and set(view.dataset.corpus.attributes) >= _INSIDE_AIRBNB_COLUMNS:
        return "Listings from Inside Airbnb, CC BY 4.0"
    return "The source of the texts has not been given"
