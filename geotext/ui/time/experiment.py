"""The tab of the Time page that reruns the geotagging experiment of Han et al."""

import streamlit as st

from geotext.service.analyses import temporal
from geotext.service.results import Results
from geotext.ui.widgets import downloads, tables, text
from geotext.ui.widgets.progress import wait_for
from geotext.views import time_views


def show(results: Results) -> None:
    """Show the tab."""
    answer = st.container()
    choices = results.get(temporal.place_sources)
    names = {"group": "The corpus's groups", "grid": "A grid"}
    source = st.selectbox(
        "Places", choices, format_func=lambda key: names.get(key, key), key="places", bind="query-params", width=280
    )
    result = wait_for("Comparing the geotaggers", results, temporal.experiment, places_from=source)
    setup = result["setup"].iloc[0]
    with answer:
        text.lead(time_views.geotagging_verdict(result))
    left, right = st.columns([3, 2], gap="large")
    with left:
        in_metres = st.toggle("Show the error as a distance", key="metres", bind="query-params")
        tables.chart(time_views.accuracy(result["accuracy"], in_metres=in_metres))
        text.caption(
            f"Each method learns from the {setup['training_texts']:,} texts before "
            f"{setup['tested_from']:%d %B %Y}, with places from {setup['places_from']}. "
            "WHOLE ranks words by their spread over the whole period; SIN-MEAN and SIN-MEDIAN, from Han et al. (2016), "
            "take a fitted cycle out first. The dashed lines do not depend on the number of words."
        )
    with right:
        columns = {
            "words": "Words",
            "method": "Method",
            "against": "Against",
            "gain": st.column_config.NumberColumn("Gain", format="percent", step=0.001),
            "p_value": tables.number_column(
                "p", "%.3f", "Under 0.05, the difference is unlikely to be chance (McNemar's test)."
            ),
        }
        tables.show(result["significance"].iloc[::-1], columns, height=420)
        downloads.each_table(result)
