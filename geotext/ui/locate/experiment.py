"""The tab of the Locate page that reruns the experiment of Abbasi and Alesheikh."""

import pandas as pd
import streamlit as st

from geotext.locate.experiment import KEPT, REMOVED
from geotext.service.analyses import documents, topics
from geotext.service.results import Results
from geotext.ui.widgets import downloads, maps, tables, text
from geotext.ui.widgets.progress import wait_for
from geotext.views import locate_views, wording
from geotext.views.locate_views import METHOD_NAMES

_NAMES = {"With place names": KEPT, "Without place names": REMOVED}


def show(results: Results) -> None:
    """Show the tab."""
    result = wait_for("Comparing the methods", results, topics.experiment)
    answer = st.container()
    chosen = st.segmented_control(
        "Place names",
        list(_NAMES),
        default=next(iter(_NAMES)),
        required=True,
        key="names",
        bind="query-params",
        label_visibility="collapsed",
    )
    shown = {
        name: rows[rows["place_names"] == _NAMES[chosen]] for name, rows in result.items() if "place_names" in rows
    }
    with answer:
        text.lead(locate_views.experiment_verdict(shown["summary"]))
    left, right = st.columns(2, gap="large")
    with left:
        tables.chart(locate_views.error_curves(shown["curves"]))
    with right:
        tables.chart(locate_views.answered(shown["answered"]))
    _summary(shown["summary"])
    setup = result["setup"].iloc[0]
    text.caption(
        f"Each method learns from {setup['training_texts']:,} texts, and is tested on others by other authors. "
        f"Brackets give 95% intervals. {setup['notes']}"
    )
    if "errors" in shown:
        _mistakes(results, shown["errors"])
    downloads.each_table({name: table for name, table in result.items() if name != "errors"})


def _summary(summary: pd.DataFrame) -> None:
    def interval(average: str) -> list[str]:
        ends = summary[[f"{average}_m", f"{average}_low_m", f"{average}_high_m"]].map(wording.distance)
        return [f"{value} ({low} to {high})" for value, low, high in ends.itertuples(index=False)]

    columns = {
        "method": "Method",
        "median": "Median error",
        "mean": "Mean error",
        "within_1km": tables.percent_column("Within 1 km"),
        "inside_radius80": tables.percent_column("Inside its 80% radius"),
    }
    described = summary.assign(
        method=summary["method"].map(METHOD_NAMES), median=interval("median"), mean=interval("mean")
    )
    tables.show(described, columns)


def _mistakes(results: Results, errors: pd.DataFrame) -> None:
    st.subheader("Where it goes wrong", anchor=False)
    method = st.selectbox(
        "Method",
        errors["method"].unique(),
        format_func=METHOD_NAMES.__getitem__,
        key="method",
        bind="query-params",
        label_visibility="collapsed",
        width=220,
    )
    rows = errors[errors["method"] == method]
    left, right = st.columns([1, 1], gap="large")
    with left:
        degrees = results.get(documents.positions, rows["document"].to_numpy())
        drawn = locate_views.error_map(degrees, rows["error_m"].to_numpy(), results.get(documents.projection).scale_m)
        maps.show(results, drawn, key="errors", height=480)
    with right, st.container(height=480):
        worst = rows.nlargest(15, "error_m")
        quoted = results.get(documents.openings, worst["document"].to_numpy())
        text.quotes(zip(quoted, (f"{wording.distance(m)} off" for m in worst["error_m"]), strict=True))
