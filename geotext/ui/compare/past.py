"""The Compare page's tab of people's names against an earlier snapshot or period."""

import pandas as pd
import streamlit as st

from geotext.errors import UnsuitableCorpusError
from geotext.names.comparison.changes import changes_layer
from geotext.service.analyses import changes as past
from geotext.service.analyses import documents
from geotext.service.results import Results
from geotext.ui import address
from geotext.ui.widgets import downloads, header, maps, tables, text
from geotext.ui.widgets.progress import wait_for
from geotext.views import name_maps, wording


def show(results: Results) -> None:
    """Show the tab. Only the owner chooses what to compare with, and others see the owner's last choice."""
    if results.offers(past.against_baseline):
        changes = wait_for("Comparing the two periods", results, past.against_baseline, _choose_baseline(results))
    else:
        changes = wait_for("Comparing the two periods", results, past.against_published)
    table = changes.table
    if table.empty:
        raise UnsuitableCorpusError(wording.changes_summary(changes))
    text.lead(wording.changes_summary(changes))
    text.caption(" ".join([*wording.what_was_compared(changes), "More listings in a place do not count as change."]))
    row = tables.row_in_address(table, "term", "name")
    left, right = st.columns([1, 1], gap="large")
    with left:
        maps.show(results, name_maps.change(changes.space, row, changes.labels), key="change", height=560)
    with right:
        text.lead(wording.name_change(row, changes.labels), subject=row["term"])
        before, after = (label.removeprefix("the period ") for label in changes.labels)
        columns = {
            "term": "Name",
            "change": "Change",
            "share_before": tables.percent_column(f"Share, {before}"),
            "share_after": tables.percent_column(f"Share, {after}"),
            "claimants_before": f"Claim it, {before}",
            "claimants_after": f"Claim it, {after}",
            "q_value": tables.number_column(
                "q", "%.3f", "Among the changes as sure as this one, the share that would be false alarms."
            ),
        }
        tables.pick(
            table,
            columns,
            key="changes table",
            on_pick=lambda name: address.select(name=name["term"]),
            height=440,
        )
        downloads.table("changes", lambda: changes_layer(changes), downloads.LAYER_FORMATS)


def _choose_baseline(results: Results) -> past.Baseline:
    catalogue, period = header.visitors_catalogue(), results.get(documents.summary).period
    others = catalogue.table()["title"].drop(results.view.name).to_dict()
    choices = ({"": "its own earlier texts"} if period else {}) | others
    with st.container(horizontal=True, vertical_alignment="bottom"):
        other = st.selectbox(
            "Compare with",
            list(choices),
            0 if period else None,
            choices.__getitem__,
            key="with",
            bind="query-params",
            width=300,
            placeholder="Another snapshot of this city",
        )
        swapped = bool(other) and st.toggle("Swap before and after", key="swap", bind="query-params")
        if period and other == "":
            first, last = (time.date() for time in period)
            date = pd.Timestamp(
                st.date_input(
                    "Dividing at", first + (last - first) / 2, first, last, key="at", bind="query-params", width=170
                )
            )
    if other is None:
        raise UnsuitableCorpusError("Choose another snapshot of this city. To add one, load its file on the Load page.")
    if other:
        return past.Baseline(other=other, swapped=swapped)
    return past.Baseline(at=date)
