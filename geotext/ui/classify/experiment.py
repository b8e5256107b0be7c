"""The tab of the Classify page that reruns the experiment of Schulz et al."""

import pandas as pd
import streamlit as st

from geotext.classify import score_tables, wordnet
from geotext.classify.experiment import DEFAULT
from geotext.service.analyses import classify
from geotext.service.results import Results
from geotext.ui.classify.corpus_picker import pick_cities
from geotext.ui.widgets import downloads, tables, text
from geotext.ui.widgets.progress import run_job, wait_for
from geotext.views import classify_views

_F1 = "From 0 to 1: how many of a class's posts are found, and how few others are taken for them."
_GROUPS = (
    "The paper's feature groups: Baseline has the words alone. +LOC replaces each mention of a place by one token, and "
    "counts them; +TIME does so for dates and times; +LOC+TIME does both. +TYPES and +CAT add the types and "
    "categories of the things mentioned, and +LOD adds both. +ALL has places, times, types and categories."
)


def show(results: Results) -> None:
    """Show the tab. Only the owner runs the experiment, and others read how the last run came out."""
    if not results.offers(classify.run_and_publish_experiment):
        text.lead(classify_views.transfer_verdict(results.get(classify.published_summary)))
        return
    with st.container(horizontal=True, vertical_alignment="bottom"):
        corpora = pick_cities(results)
        full = st.toggle(
            "The paper's full grid",
            key="full",
            bind="query-params",
            help="Ten feature groups and five learners, within each city too. It takes minutes a city, and resumes.",
        )
    result = wait_for("Comparing the methods", results, classify.run_and_publish_experiment, corpora, quick=not full)
    text.lead(classify_views.transfer_verdict(result["summary"]))
    if result["setup"].at[0, "notes"]:
        text.notice(result["setup"].at[0, "notes"])
        if st.button("Fetch WordNet (11 MB)"):
            run_job("Fetching WordNet", "wordnet", wordnet.fetch)
            st.rerun()
    scopes = {"across": "From city to city", "within": "Within a city"}
    scope = st.segmented_control(
        "Scope",
        result["summary"]["scope"].unique(),
        default=result["summary"].at[0, "scope"],
        format_func=scopes.__getitem__,
        required=True,
        key="scope",
        bind="query-params",
        label_visibility="collapsed",
    )
    shown = {name: rows[rows["scope"] == scope] if "scope" in rows else rows for name, rows in result.items()}
    _compare(shown, with_matrix=scope == "across")
    text.caption(_GROUPS)
    _details(shown)
    downloads.each_table(result, narrowed=False)


def _compare(result: dict[str, pd.DataFrame], *, with_matrix: bool) -> None:
    left, right = st.columns(2, gap="large")
    with left:
        tables.chart(classify_views.spread(score_tables.mean_over_learners(result["scores"])))
        st.subheader("Did abstraction help each learner?", anchor=False)
        columns = {
            "learner": "Learner",
            "baseline": tables.number_column("Words alone", "%.3f", _F1),
            "abstracted": tables.number_column("With abstraction", "%.3f", _F1),
            "p_value": tables.number_column(
                "p", "%.3f", "Under 0.05, the difference is unlikely to be chance (Wilcoxon)."
            ),
        }
        tables.show(result["learners"].replace({"learner": classify_views.LEARNER_NAMES}), columns)
    with right:
        if with_matrix:
            methods = list(result["pairs"]["method"].unique())
            method = st.selectbox("City by city", methods, methods.index(DEFAULT), key="method", bind="query-params")
            tables.chart(classify_views.matrix(result["pairs"][result["pairs"]["method"] == method]))
        if len(result.get("friedman", ())):
            test = result["friedman"].iloc[0]
            st.subheader("The feature groups, ranked", anchor=False)
            text.caption(
                f"If they were all alike, ranks this uneven would have a chance of {test['p_value']:.2g} (Friedman)."
            )
            tables.chart(classify_views.critical_distances(result["ranks"], test["critical_distance"]))


def _details(result: dict[str, pd.DataFrame]) -> None:
    sections = {
        "overlap": (
            "Words that two cities share",
            {"city": "City", "other": "Other", "overlap": tables.percent_column("Shared")},
        ),
        "balance": (
            "Does class balance matter?",
            {
                "city": "City",
                "majority_share": tables.percent_column("Commonest class"),
                "from_others": tables.number_column("Taught elsewhere", "%.3f", _F1),
                "own_baseline": tables.number_column("Taught here", "%.3f", "Needs the full grid."),
            },
        ),
        "concepts": (
            "The commonest types and categories",
            {"name": "Name", "uses": "In notable posts", "uses_in_commonest_class": "In the others"},
        ),
        "rules": ("The rules that RIPPER learnt", {"train": "City", "method": "Features", "rule": "Rule"}),
    }
    for name, (title, columns) in sections.items():
        if name in result:
            with st.expander(title):
                tables.show(result[name], columns)
