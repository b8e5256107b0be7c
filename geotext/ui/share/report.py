"""The Share page's first tab: the standalone report, and the map for a slide or a GIS."""

from dataclasses import dataclass, field

import streamlit as st

from geotext.names.thresholds import MIN_MAP_SCORE
from geotext.service import report, report_metadata
from geotext.service.access import Role
from geotext.service.analyses import documents
from geotext.service.results import Results
from geotext.ui.widgets import downloads, layout, name_widgets, text
from geotext.ui.widgets.progress import run_job
from geotext.workspace.metadata_store import ReportMetadata

_BUTTON, _MADE = "make the report", "made report"


@dataclass(frozen=True)
class _MadeReport:
    """The report that the owner asked for, with the view and the choices that it was made from."""

    results: Results
    metadata: ReportMetadata
    excerpts: bool
    html: bytes = field(repr=False)

    def current(self) -> bytes:
        """Return the report, made again if anyone has made a decision since."""
        latest = self.results.refreshed()
        return self.html if latest == self.results else _build(latest, excerpts=self.excerpts)


def show(results: Results) -> None:
    """Show the tab."""
    results.access.require(Role.OWNER, "make the report")
    results.get(documents.backdrop)  # which says so, if there are no positions
    text.lead("One file that opens from disk or an e-mail, on a phone too, with no network and nothing to install.")
    left, right = st.columns([3, 2], gap="large")
    with left:
        stored, keys = (
            report_metadata.read(results.view),
            (f"summary {results.view.name}", f"credit {results.view.name}"),
        )

        def save() -> None:
            report_metadata.save(results, ReportMetadata(*(st.session_state[key] for key in keys)))

        st.text_area(
            "Your summary",
            stored.summary,
            170,
            key=keys[0],
            on_change=save,
            placeholder="What should readers take from it?",
        )
        st.text_input(
            "The data's credit",
            stored.credit,
            key=keys[1],
            on_change=save,
            placeholder=report_metadata.credit(results.view),
        )
        excerpts = st.checkbox("Quote a few sentences for each name and word")
        _offer_report(results, stored, excerpts=excerpts)
    with right:
        st.subheader("What it holds", anchor=False)
        text.caption(
            "The map of names with their footprints and review status, and a search over names and local words. "
            "Results from Compare, Time, Locate and Classify are added if you have opened those views."
        )
        text.caption(
            "No author, no exact position, nothing that rests on fewer than five authors, "
            "and no text unless you tick the box."
        )
        st.subheader("The map, for a slide or a GIS", anchor=False)
        with layout.explain_errors():
            threshold = st.slider(
                "Draw the names from a score of",
                0.1,
                0.95,
                MIN_MAP_SCORE,
                0.05,
                key="figure threshold",
                persist_state="session",
            )
            name_widgets.offer_figure(results.for_the_public(), threshold)
            name_widgets.offer_layer(results.for_the_public(), threshold)
            text.caption("These keep the same rule. Your own copies, with every name and position, are on Names.")


def _offer_report(results: Results, metadata: ReportMetadata, *, excerpts: bool) -> None:
    """Show the button that makes the report and, until anything that it was made from changes, its download."""
    # A widget's state is dropped when the reader leaves the tab, and elsewhere they may add results to the report.
    has_been_away = _BUTTON not in st.session_state
    made: _MadeReport | None = st.session_state.pop(_MADE, None)
    if made and (has_been_away or (made.results, made.metadata, made.excerpts) != (results, metadata, excerpts)):
        made = None
    if st.button("Make the report", type="primary", key=_BUTTON):
        html = run_job("Making the report", (results, metadata, excerpts), lambda: _build(results, excerpts=excerpts))
        made = _MadeReport(results, metadata, excerpts, html)
    if made:
        st.session_state[_MADE] = made
        label, name = f"Download it ({len(made.html) / 1e6:.1f} MB)", downloads.file_name("report", ".html")
        st.download_button(label, made.current, name, "text/html", on_click="ignore", icon=":material/download:")


def _build(results: Results, *, excerpts: bool) -> bytes:
    from geotext.views.report import page  # slow to import

    return page.render(report.collect(results, excerpts=excerpts))
