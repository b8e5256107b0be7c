"""The Locate page's tab for a file of texts."""

import streamlit as st

from geotext.service.access import Role
from geotext.service.analyses import documents, locate
from geotext.service.results import Results
from geotext.ui.widgets import downloads, maps, tables, text, text_upload
from geotext.ui.widgets.progress import wait_for
from geotext.views import locate_views, wording


def show(results: Results) -> None:
    """Show the tab."""
    results.access.require(Role.OWNER, "upload texts")
    text.lead("Upload a table of texts, and download a position for each.")
    texts = text_upload.ask("locate")
    if texts is None:
        return
    table = wait_for("Locating the texts", results, locate.positions, texts)
    left, right = st.columns([3, 2], gap="large")
    with left:
        maps.show(
            results,
            locate_views.positions_map(results.get(documents.projection), table),
            key="many",
            height=520,
        )
    with right:
        text.caption(f"{table['telling'].sum():,} of {wording.count(len(table), 'text')} say something about place.")
        columns = {"id": "Id", "text": "Text", "radius80_m": tables.number_column("80% radius", "%,d m")}
        tables.show(text_upload.with_texts(table, texts), columns, height=430)
        downloads.table("positions", table.copy, downloads.LAYER_FORMATS)
