"""The Names page's tab on the areas whose names were missed, and how they differ from the rest."""

import pandas as pd
import streamlit as st

from geotext.names.comparison import audit
from geotext.service.analyses import documents, name_lists
from geotext.service.results import Results
from geotext.ui.names.method_picker import pick_method
from geotext.ui.widgets import downloads, maps, tables, text
from geotext.ui.widgets.progress import wait_for
from geotext.views import charts, name_maps, wording


def show(results: Results) -> None:
    """Show the tab."""
    method = pick_method(results)
    wait_for("Matching names to the lists", results, name_lists.audit_names, method)
    lists = results.get(name_lists.polygon_lists)
    left, right = st.columns([3, 2], gap="large")
    title = right.selectbox("List", lists, key="list", bind="query-params")
    areas, contrast = results.get(name_lists.bias, title, method)
    with left:
        maps.show(results, name_maps.bias(results.get(documents.projection), areas), key="bias")
    with right:
        density = contrast.set_index("attribute").loc["documents_per_km2"]
        missed = int((areas["outcome"] == audit.MISSED).sum())
        said = f"No name was found for {missed} of the list's {wording.count(len(areas), 'area')}."
        if 0 < missed < len(areas):
            said += (
                f" Those have a median of {density['missed_median']:,.0f} texts per km², "
                f"against {density['found_median']:,.0f} in the others."
            )
        text.lead(said)
        text.caption("A blank on the map of names is often a place where few people write, not a place without a name.")
        titles = {name: name.replace("_", " ").capitalize() for name in contrast["attribute"]} | {
            "documents_per_km2": "Texts per km²"
        }
        columns = {
            "attribute": "Median of",
            "found_median": tables.number_column("Where found", "compact"),
            "missed_median": tables.number_column("Where missed", "compact"),
            "p_value": tables.number_column(
                "p", "%.3f", "The chance of so large a gap if found and missed areas were alike (Mann-Whitney)."
            ),
        }
        tables.show(contrast.assign(attribute=contrast["attribute"].map(titles)), columns, csv="found-and-missed")
        if own := [name for name in titles if name != "documents_per_km2"]:
            attribute = st.selectbox(
                "Set against", own, format_func=titles.__getitem__, key="attribute", bind="query-params"
            )
            tables.chart(charts.bias(pd.DataFrame(areas), attribute, titles[attribute]))
        elif results.access.is_owner:
            text.caption("To see who is left out, load a list whose polygons have a numeric column, such as income.")
        downloads.table("bias", lambda: areas, (".csv", ".gpkg"))
