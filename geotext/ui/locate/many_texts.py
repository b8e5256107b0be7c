"""The Locate page's tab for a file of texts."""

import streamlit as st

from geotext.corpus.texts import join_fields
from geotext.service.access import Role
from geotext.service.analyses import documents, locate
from geotext.service.results import Results
from geotext.text.quotes import shortened
from geotext.ui.widgets import downloads, layout, maps, tables, text, text_upload
from geotext.ui.widgets.progress import wait_for
from geotext.views import locate_views, wording


def show(results: Results) -> None:
    """Show the tab."""
    results.access.require(Role.OWNER, "upload texts")
    text.lead("Upload a table of texts, and download a position for each.")
    texts = text_upload.ask("locate")
    if texts is None:
        return
    table = wait_for("Locating the texts", results, locate.positions_with_neighbourhoods, texts)
    space = results.get(documents.projection)
    # Kept with the texts that it is a row of, so that another file starts with none.
    state = st.session_state.setdefault("chosen text", {})
    if state.get("texts") is not texts:
        state.update(texts=texts, row=None, click=maps.last_click(results, "many"))
    if (click := maps.last_click(results, "many")) and click != state["click"]:
        state.update(click=click, row=locate_views.nearest_row(space, table, click))
    text.caption(
        f"{table['telling'].sum():,} of {wording.count(len(table), 'text')} say something about place. "
        "Click a row to see its dot, or a dot to read its text."
    )
    left, right = st.columns(2, gap="large")
    with left:
        maps.show(results, locate_views.positions_map(space, table, state["row"]), key="many", height=520, clicks=True)
    with right:
        if (row := state["row"]) is not None:
            chosen = table.iloc[row]
            place = chosen["likely_neighbourhood"] if chosen["telling"] else "says nothing about place"
            with layout.answer():
                text.quotes([(shortened(join_fields(texts.texts.iloc[[row]])).iloc[0], place)])
        shown = text_upload.with_texts(table, texts).reset_index(drop=True)
        columns = {
            "id": "Id",
            "text": st.column_config.TextColumn("Text", width=150),
            "likely_neighbourhood": "Neighbourhood",
            "latitude": tables.number_column("Latitude", "%.4f"),
            "longitude": tables.number_column("Longitude", "%.4f"),
            "radius80_m": tables.number_column("80% radius", "%,.0f m"),
        }
        tables.pick(shown, columns, key="located texts", on_pick=lambda own: state.update(row=own.name), height=400)
        downloads.table("neighbourhoods", table.copy, label="This table as")
        text.caption("The files below give every text a point, and mark the telling ones.")
        downloads.table("positions", results.get(locate.positions, texts).copy, downloads.LAYER_FORMATS)
