"""The Names page's tab of found names that no list has, and of listed names that were missed."""

import streamlit as st

from geotext.names.comparison import audit
from geotext.service.analyses import name_lists
from geotext.service.results import Results
from geotext.ui import availability
from geotext.ui.names.method_picker import METHODS, pick_method
from geotext.ui.widgets import decision_widgets, downloads, tables, text
from geotext.ui.widgets.progress import wait_for


def show(results: Results) -> None:
    """Show the tab."""
    result = wait_for("Matching names to the lists", results, name_lists.audit_names, pick_method(results))
    outcomes, wrong = result.outcomes, result.false_positives
    common = outcomes[outcomes["common"]]
    missed = common[common["outcome"] == audit.MISSED].sort_values("mentions", ascending=False)
    text.lead(
        f"Of the {len(common):,} names on most of your lists, {len(common) - len(missed):,} were found, and "
        f"{(outcomes['outcome'] == audit.NEWLY_FOUND).sum():,} more that fewer lists have. "
        f"{len(wrong):,} found names are on no list."
    )
    left, right = st.columns(2, gap="large")
    with left:
        st.subheader("Found, but on no list", anchor=False)
        text.caption("Some are mistakes, and some are real names that the lists lack.")
        decision_widgets.tick_table(results, wrong, key="false positives", height=380)
    with right:
        st.subheader("On the lists, but missed", anchor=False)
        text.caption(
            ", ".join(f"{count} {cause}" for cause, count in missed["cause"].value_counts().items())
            or "None was missed."
        )
        columns = {"name": "Name", "cause": "Why", "mentions": "Texts that use it", "documents": "Texts from there"}
        tables.show(missed, columns, height=380)
        downloads.table("listed-names", lambda: outcomes.drop(columns=["key", "form"]), (".csv", ".gpkg"))
    if availability.has_tab(results, "names", availability.PAPERS_METHOD):
        _side_by_side(results)


def _side_by_side(results: Results) -> None:
    st.subheader("The two methods side by side", anchor=False)
    both = wait_for("Running both methods", results, name_lists.side_by_side)
    columns = {
        "method": "Method",
        "found": "Listed names found",
        "missed": "Missed",
        "unlisted": "Found, but on no list",
    }
    tables.show(both.assign(method=both["method"].map(METHODS)), columns, width="content", csv="methods")
    text.caption(
        "These counts include reviewers' decisions. They flatter a city that a model learned from. geotext's learned "
        "from the 26 cities in the manual's page on accuracy, and the forest from the first eight of those."
    )
