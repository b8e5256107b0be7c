"""A table of terms on the Places page, and the sentences behind the one that is picked."""

from collections.abc import Mapping
from typing import Any

import pandas as pd
import streamlit as st

from geotext.service.analyses import places
from geotext.service.analyses.places import AreaQuery
from geotext.service.results import Results
from geotext.ui import address
from geotext.ui.widgets import tables, text
from geotext.views.palette import BLUE

_ROW_PIXELS = 35


def pick_term(table: pd.DataFrame, columns: Mapping[str, Any], *, key: str, most_rows: int) -> None:
    """Show terms, of which a click puts one in the address."""
    height = _ROW_PIXELS * (min(len(table), most_rows) + 1) + 3
    tables.pick(table, columns, key=key, on_pick=lambda row: address.select(said=row["term"]), height=height)


def show_sentences(results: Results, query: AreaQuery, table: pd.DataFrame, area: str | None = None) -> None:
    """Show the sentences of the address's term, or else of the table's first, to those who may read them."""
    if not results.offers(places.term_sentences):
        return
    row = tables.row_in_address(table, "term", "said")
    area = row.get("said_more_in", area)
    with st.container(gap="xsmall"):
        text.caption(
            f"“{row['term']}” in their own words{f', in {area}' if area else ''}. Click another row for its sentences."
        )
        with st.container(height=170):
            text.sentences(results.get(places.term_sentences, query, row["term"], area), BLUE)
