"""The tab of the Names page that reruns the experiment of McKenzie et al."""

import streamlit as st

from geotext.names.paper.published_results import WHY_SPLIT_BY_NAME, WHY_THEY_DIFFER
from geotext.service.analyses import name_lists
from geotext.service.results import Results
from geotext.ui.widgets import downloads, header, tables, text
from geotext.ui.widgets.progress import wait_for
from geotext.views import charts
from geotext.views.wording import PREDICTOR_NAMES

_FIGURES = {
    "model": "Model",
    "threshold": tables.number_column("Threshold"),
    "f": tables.number_column("F", "%.3f", "The harmonic mean of precision and recall: 1 is perfect."),
    "precision": tables.number_column("Precision", "%.3f", "The share of the chosen phrases that are names."),
    "recall": tables.number_column("Recall", "%.3f", "The share of the names that were chosen."),
    "f_unseen": tables.number_column("F, unseen", "%.3f", "With the threshold picked from the training half alone."),
    "paper_f": tables.number_column("Paper's F", "%.3f"),
    "paper_seattle_f": tables.number_column("Paper's F, Seattle", "%.3f"),
    "paper_montreal_f": tables.number_column("Paper's F, Montréal", "%.3f"),
}


def show(results: Results) -> None:
    """Show the tab."""
    text.lead(
        "McKenzie et al. (2018) told names from other phrases by geometry alone. "
        "This reruns their experiment on your corpus and lists."
    )
    results.get(name_lists.require_lists)
    catalogue = header.visitors_catalogue()
    titles = catalogue.table()["title"].drop(results.view.name).to_dict()
    with st.container(horizontal=True, vertical_alignment="bottom"):
        others = st.multiselect(
            "Also test on",
            list(titles),
            format_func=titles.__getitem__,
            key="others",
            bind="query-params",
            placeholder="Other cities with lists",
        )
        splits = st.selectbox(
            "Half splits",
            [10, 100],
            key="splits",
            bind="query-params",
            help="The paper made 100, which takes some minutes.",
            width=140,
        )
        running = st.toggle("Run", key="run", bind="query-params")
    if not running:
        text.caption("Turn on “Run” to see the result.")
        return
    tested = tuple((name, header.open_corpus(name)) for name in others)
    result = wait_for("Running the experiment", results, name_lists.experiment, tested, splits=splits)
    st.subheader("The forest, trained on one half and tested on the other", anchor=False)
    tables.show(result["forest"], _FIGURES)
    text.caption(WHY_THEY_DIFFER)
    st.subheader("Tested on names that it has not seen", anchor=False)
    tables.show(result["splits"], {"split": "Split"} | _FIGURES)
    text.caption(WHY_SPLIT_BY_NAME)
    if "transfer" in result:
        st.subheader("Trained here, tested elsewhere", anchor=False)
        tables.show(result["transfer"], {"city": "City"} | _FIGURES)
    left, right = st.columns(2, gap="large")
    with left:
        st.subheader("F at each threshold", anchor=False)
        tables.chart(charts.thresholds(result["thresholds"]))
        st.subheader("Each predictor alone", anchor=False)
        single = result["predictors"].assign(predictor=result["predictors"]["predictor"].map(PREDICTOR_NAMES))
        tables.show(single, {"predictor": "Predictor"} | _FIGURES)
    with right:
        st.subheader("What the forest relies on", anchor=False)
        tables.chart(charts.importance(result["importance"]))
        st.subheader("Its false positives", anchor=False)
        tables.show(
            result["false_positives"],
            {
                "term": "Phrase",
                "score": tables.number_column("Score"),
                "category": "Suggested kind",
                "on_one_list": "On one list",
            },
            height=220,
        )
    st.subheader("Correlations", anchor=False)
    tables.chart(charts.correlations(result["correlations"]))
    downloads.each_table(result)
