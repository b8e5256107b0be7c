"""What the owner says about a corpus, for its report and figures."""

from geotext.service.access import Role
from geotext.service.study import Study
from geotext.workspace import sharing
from geotext.workspace.sharing import ReportMetadata


def read(study: Study) -> ReportMetadata:
    return sharing.report_metadata(study.workspace, study.name) if study.workspace else ReportMetadata()


def save(study: Study, written: ReportMetadata) -> None:
    study.require(Role.OWNER, "write the report's summary")
    if study.workspace:
        sharing.save_report_metadata(study.workspace, study.name, written)


def by_hosts(study: Study) -> bool:
    return study.corpus.columns.get("author") == ["host_id"]


def credit(study: Study) -> str:
    """The owner's words, or else what the corpus itself shows."""
    if study.corpus.invented:
        return "An invented example, which says nothing about any real city"
    if written := read(study).credit:
        return written
    airbnb = by_hosts(study) and {"room_type", "calculated_host_listings_count"} <= set(study.corpus.attributes)
    return "Listings from Inside Airbnb, CC BY 4.0" if airbnb else "The source of the texts has not been given"
