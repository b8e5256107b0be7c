"""The Review page's table of every candidate, for deciding on many at once."""

import streamlit as st

from geotext.service.results import Results
from geotext.ui.widgets import decision_widgets, name_widgets, reviewer_name


def show(results: Results) -> None:
    """Show the tab."""
    found = name_widgets.candidates(results)
    with st.container(horizontal=True, vertical_alignment="center"):
        reviewer_name.ask(results.access)
        kinds = st.multiselect(
            "Kind",
            sorted(set(found["kind"])),
            key="kind",
            bind="query-params",
            placeholder="Every kind",
            label_visibility="collapsed",
            width=280,
        )
        statuses = st.multiselect(
            "Review",
            sorted(set(found["status"])),
            key="status",
            bind="query-params",
            placeholder="Reviewed or not",
            label_visibility="collapsed",
            width=280,
        )
    shown = found[found["kind"].isin(kinds or found["kind"]) & found["status"].isin(statuses or found["status"])]
    decision_widgets.tick_table(results, shown, key="all", height=520)
