"""The Review page's tab of every decision made, with their export and import."""

import streamlit as st

from geotext.errors import AmbiguousInputError
from geotext.review.decisions import Reviewer, display_names
from geotext.service import recording
from geotext.service.analyses import decisions
from geotext.service.results import Results
from geotext.ui.widgets import decision_widgets, downloads, header, layout, tables, text, uploads
from geotext.ui.widgets.progress import wait_for
from geotext.views import wording


def show(results: Results) -> None:
    """Show the tab."""
    log, catalogue = results.get(decisions.history).iloc[::-1], header.visitors_catalogue()
    wait_for("Finding names", results, decisions.renamed_terms)
    text.lead(f"Every decision is kept, with who made it and when. There are {len(log):,}.")
    called = display_names(log)
    shown = log.assign(
        said=decision_widgets.describe(results, log),
        time=log["time"].str[:19].str.replace("T", " "),
        reviewer=[called[Reviewer(*row)] for row in zip(log["reviewer"], log["link"], strict=True)],
    )
    tables.show(
        shown,
        {
            "time": "When (UTC)",
            "reviewer": "Reviewer",
            "said": "Decision",
            "note": "Note",
            "final": "Settles a dispute",
        },
        csv=None if results.access.is_owner else "history",
        narrowed=False,
    )
    if not results.access.is_owner:
        return
    downloads.table("decisions", lambda: recording.export_decisions(catalogue, results.view.name), narrowed=False)
    left, right = st.columns(2, gap="large")
    with left, layout.explain_errors():
        upload = uploads.uploader(
            "Import decisions from a file",
            key=f"decisions for {results.view.name}",
            explanation="As exported here, edited or not. Only the columns action and term are needed.",
        )
        order = _date_order(upload.id) if upload else None
        if upload and st.button("Import"):
            try:
                _report(
                    "Imported",
                    recording.import_decisions(catalogue, results.view.name, upload.files[0], day_first=order),
                )
            except AmbiguousInputError as error:
                if error.option != "day_first":
                    raise
                st.session_state[f"doubt {upload.id}"] = error
            st.rerun()
    with right, layout.explain_errors():
        others = catalogue.table().query("decisions > 0")["title"].drop(results.view.name, errors="ignore").to_dict()
        other = st.selectbox("Or apply those of another corpus of this city", list(others), None, others.__getitem__)
        if other and st.button("Apply"):
            _report(
                "Applied",
                recording.import_decisions(catalogue, results.view.name, recording.export_decisions(catalogue, other)),
            )
            st.rerun()
    decision_widgets.show_message()


def _date_order(file_id: str) -> bool | None:
    """Once a file's times have proved ambiguous, ask whether the day comes first."""
    doubt: AmbiguousInputError | None = st.session_state.get(f"doubt {file_id}")
    if doubt is None:
        return None
    text.notice(doubt.question)
    answer = st.selectbox("Your answer", list(doubt.choices), None, key=f"order {file_id}")
    return bool(doubt.choices[answer]) if answer else None


def _report(verb: str, imported: recording.ImportOutcome) -> None:
    decision_widgets.queue_message(f"{verb} {wording.count(imported.added, 'new decision')}.", remarks=imported.remarks)
