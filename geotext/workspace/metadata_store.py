"""The workspace's table of what the owner has written for each corpus's report."""

from dataclasses import astuple, dataclass

from geotext.workspace.database import Workspace


@dataclass(frozen=True)
class ReportMetadata:
    """The owner's `summary` of the findings, and the `credit` that says where the texts are from."""

    summary: str = ""
    credit: str = ""


def read(workspace: Workspace, corpus: str) -> ReportMetadata:
    """Return what has been written for a corpus, which may be nothing."""
    with workspace.transaction() as database:
        row = database.execute("SELECT summary, credit FROM forewords WHERE corpus = ?", [corpus]).fetchone()
    return ReportMetadata(*row) if row else ReportMetadata()


def write(workspace: Workspace, corpus: str, metadata: ReportMetadata) -> None:
    """Store what has been written for a corpus, in place of anything earlier."""
    with workspace.transaction(writing=True) as database:
        database.execute("INSERT OR REPLACE INTO forewords VALUES (?, ?, ?)", (corpus, *astuple(metadata)))
