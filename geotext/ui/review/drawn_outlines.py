"""The Review page's tab of the outlines that reviewers drew: their consensus, and how well they agree."""

import pandas as pd
import streamlit as st

from geotext.names.status import DISPUTED
from geotext.review.decisions import DRAWN, Decision
from geotext.service.analyses import documents, names, review
from geotext.service.results import Results
from geotext.ui import address
from geotext.ui.widgets import decision_widgets, downloads, maps, name_widgets, tables, text
from geotext.ui.widgets.progress import wait_for
from geotext.views import outline_maps, wording

_COLUMNS = {
    "term": "Name",
    "outlines": tables.number_column("Outlines", "%d"),
    "agreement": tables.percent_column("Agreement", "How much two of the outlines typically overlap."),
    "status": "Review",
}


def show(results: Results) -> None:
    """Show the tab."""
    found = wait_for("Finding names", results, review.drawn_outlines)
    if found.by_name.empty:
        text.lead("Nobody has drawn an outline yet.")
        text.caption(
            "Choose “Draw it” on a name. The owner can ask residents to draw too, with a reviewer's link for each. "
            "A name's footprint is then the ground inside at least half of their outlines."
        )
        decision_widgets.show_message()
        return
    row = tables.row_in_address(found.by_name, "key", "drawn")
    own = found.each[found.each["key"] == row["key"]]
    evidence = results.get(names.evidence, row["key"])
    footprint = evidence.footprint if evidence else None
    left, right = st.columns([3, 2], gap="large")
    with left:
        outlines = list(zip(own.geometry, own["reviewer"], strict=True))
        drawn = outline_maps.consensus(results.get(documents.projection), footprint, outlines)
        maps.show(results, [*drawn, name_widgets.context_labels(results, without=row["key"])], key="outlines")
    with right:
        text.heading(row["term"])
        text.lead(wording.outline_agreement(row))
        tables.pick(
            found.by_name,
            _COLUMNS,
            key="drawn names",
            on_pick=lambda picked: address.select(drawn=picked["key"]),
            height=260,
        )
        downloads.table(
            "outlines", lambda: found.each.drop(columns=["key", "value"]), (".gpkg", ".geojson"), label="Every outline,"
        )
        if results.access.is_owner:
            _settle(results, found.by_name, row, own)
        decision_widgets.show_message()


def _settle(results: Results, by_name: pd.DataFrame, row: pd.Series, own: pd.DataFrame) -> None:
    def offer(label: str, made: list[Decision]) -> None:
        st.button(label, on_click=decision_widgets.record, args=(results, made))

    with st.container(horizontal=True, vertical_alignment="bottom"):
        values = dict(zip(own["reviewer"], own["value"], strict=True))
        who = st.selectbox("The outline of", list(values), key=f"outline of {row['key']}", width=180)
        offer("Use it alone", [Decision("draw", row["spelling"], values[who], final=True)])
        offer("Use the consensus", [Decision("accept", row["spelling"], DRAWN, final=True)])
    disputed = by_name.loc[by_name["status"] == DISPUTED, "spelling"]
    if len(disputed) > 1:
        made = [Decision("accept", spelling, DRAWN, final=True) for spelling in disputed]
        offer(f"Settle all {len(made)} disputed names by their consensus", made)
