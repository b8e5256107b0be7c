"""The tabs of the Names page that set found names against the corpus's lists."""

import pandas as pd
import streamlit as st

from geotext.names.comparison import audit
from geotext.service import evaluation, names
from geotext.service.study import Study
from geotext.ui import deciding, maps, tables, text
from geotext.ui import names as shown
from geotext.ui.waiting import wait
from geotext.views import charts, name_maps, wording

METHODS: dict[names.Method, str] = {"default": "geotext's method", "paper": "The paper's forest"}


def _checked(study: Study, method: names.Method) -> evaluation.Audit:
    names.listed(study)
    return wait(
        "Matching names to the lists", (shown.found(study), "audit", method), lambda: evaluation.check(study, method)
    )


def choose_method() -> names.Method:
    return st.segmented_control(
        "Method",
        list(METHODS),
        default="default",
        required=True,
        format_func=METHODS.__getitem__,
        key="method",
        bind="query-params",
        label_visibility="collapsed",
    )


def mistakes(study: Study) -> None:
    result = _checked(study, choose_method())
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
        text.quiet("Some are mistakes, and some are real names that the lists lack.")
        deciding.in_bulk(study, wrong, key="false positives", height=380)
    with right:
        st.subheader("On the lists, but missed", anchor=False)
        text.quiet(
            ", ".join(f"{count} {cause}" for cause, count in missed["cause"].value_counts().items())
            or "None was missed."
        )
        columns = {"name": "Name", "cause": "Why", "mentions": "Texts that use it", "documents": "Texts from there"}
        tables.show(missed, columns, height=380)
        tables.downloads("listed-names", lambda: outcomes.drop(columns=["key", "form"]), (".csv", ".gpkg"))
    st.subheader("The two methods side by side", anchor=False)
    both = wait("Running both methods", (shown.found(study), "both"), lambda: evaluation.side_by_side(study))
    columns = {
        "method": "Method",
        "found": "Listed names found",
        "missed": "Missed",
        "unlisted": "Found, but on no list",
    }
    tables.show(both.assign(method=both["method"].map(METHODS)), columns, width="content", csv="methods")
    text.quiet(
        "These counts include reviewers' decisions. Both models learned from Washington, Seattle, Montréal, Boston, "
        "Vancouver, New York, Amsterdam and Valencia, so for those cities the counts flatter them."
    )


def bias(study: Study) -> None:
    result = _checked(study, choose_method())
    lists = evaluation.polygon_lists(study)
    left, right = st.columns([3, 2], gap="large")
    title = right.selectbox("List", lists, key="list", bind="query-params")
    areas, contrast = evaluation.bias(study, title, result)
    with left:
        maps.show(study, name_maps.bias(study.space, areas), key="bias")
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
        text.quiet("A blank on the map of names is often a place where few people write, not a place without a name.")
        titles = {name: name.replace("_", " ").capitalize() for name in contrast["attribute"]} | {
            "documents_per_km2": "Texts per km²"
        }
        columns = {
            "attribute": "Median of",
            "found_median": tables.figure("Where found", "compact"),
            "missed_median": tables.figure("Where missed", "compact"),
            "p_value": tables.figure(
                "p", "%.3f", "The chance of so large a gap if found and missed areas were alike (Mann-Whitney)."
            ),
        }
        tables.show(contrast.assign(attribute=contrast["attribute"].map(titles)), columns, csv="found-and-missed")
        if own := [name for name in titles if name != "documents_per_km2"]:
            attribute = st.selectbox(
                "Set against", own, format_func=titles.__getitem__, key="attribute", bind="query-params"
            )
            st.plotly_chart(
                charts.bias(pd.DataFrame(areas), attribute, titles[attribute]), config={"displayModeBar": False}
            )
        else:
            text.quiet("To see who is left out, load a list whose polygons have a numeric column, such as income.")
        tables.downloads("bias", lambda: areas, (".csv", ".gpkg"))
