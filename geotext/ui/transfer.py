"""The Classify page's tabs on whether a model carries from one city to another."""

import pandas as pd
import streamlit as st

from geotext.classify import prediction, score_tables, wordnet
from geotext.classify.experiment import DEFAULT
from geotext.classify.labelled import check_labels
from geotext.errors import UnsuitableCorpusError
from geotext.service import transfer
from geotext.service.access import Role
from geotext.service.study import Study
from geotext.ui import context, tables, text
from geotext.ui.classifying import choose_corpora
from geotext.ui.waiting import wait
from geotext.views import classify_views

_F1 = "From 0 to 1: how many of a class's posts are found, and how few others are taken for them."


def _cities(study: Study) -> dict[str, Study]:
    study.require(Role.OWNER, "start the experiment")
    catalogue = context.library().catalogue().query("labelled")
    alike = catalogue.index[catalogue["invented"] == study.corpus.invented]
    return choose_corpora("Cities", sorted(alike, key=lambda name: name != study.name)[:3], key="cities")


def experiment(study: Study) -> None:
    if not study.access.is_owner:
        text.lead(classify_views.transfer_verdict(transfer.latest(study)))
        return
    with st.container(horizontal=True, vertical_alignment="bottom"):
        studies = _cities(study)
        full = st.toggle(
            "The paper's full grid",
            key="full",
            bind="query-params",
            help="Ten feature groups and five learners, within each city too. It takes minutes a city, and resumes.",
        )
    check_labels(transfer.cities_of(studies))
    source = wordnet.find()
    key = ("transfer", *(city.identity for city in studies.values()), full, source is None)
    result = wait(
        "Comparing the methods", key, lambda: study.recent(key, lambda: transfer.experiment(studies, quick=not full))
    )
    if study.name in studies:
        transfer.publish(study, result)
    text.lead(classify_views.transfer_verdict(result["summary"]))
    if source is None:
        text.notice(result["setup"].at[0, "notes"])
        if st.button("Fetch WordNet (11 MB)"):
            wait("Fetching WordNet", "wordnet", wordnet.fetch)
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
    _details(shown)
    tables.download_all(result)


def _compare(result: dict[str, pd.DataFrame], *, with_matrix: bool) -> None:
    left, right = st.columns(2, gap="large")
    with left:
        tables.chart(classify_views.spread(score_tables.mean_over_learners(result["scores"])))
        st.subheader("Did abstraction help each learner?", anchor=False)
        columns = {
            "learner": "Learner",
            "baseline": tables.figure("Words alone", "%.3f", _F1),
            "abstracted": tables.figure("With abstraction", "%.3f", _F1),
            "p_value": tables.figure("p", "%.3f", "Under 0.05, the difference is unlikely to be chance (Wilcoxon)."),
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
            text.quiet(
                f"If they were all alike, ranks this uneven would have a chance of {test['p_value']:.2g} (Friedman)."
            )
            tables.chart(classify_views.critical_distances(result["ranks"], test["critical_distance"]))


def _details(result: dict[str, pd.DataFrame]) -> None:
    sections = {
        "overlap": (
            "Words that two cities share",
            {"city": "City", "other": "Other", "overlap": tables.share("Shared")},
        ),
        "balance": (
            "Does class balance matter?",
            {
                "city": "City",
                "majority_share": tables.share("Commonest class"),
                "from_others": tables.figure("Taught elsewhere", "%.3f", _F1),
                "own_baseline": tables.figure("Taught here", "%.3f", "Needs the full grid."),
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


def mistakes(study: Study) -> None:
    cities = transfer.cities_of(_cities(study))
    if len(cities) < 2:
        raise UnsuitableCorpusError("This needs two labelled corpora: one to learn from and one to test.")
    with st.container(horizontal=True):
        train = st.selectbox("Taught in", list(cities), key="train", bind="query-params")
        test = st.selectbox("Tested in", [city for city in cities if city != train], key="test", bind="query-params")
    key = ("mistakes", cities[train].digest, cities[test].digest)
    table = wait("Testing", key, lambda: study.recent(key, lambda: prediction.find_mistakes(cities, train, test)))
    wrong = table[~table["right"]]
    if wrong.empty:
        text.lead(f"The default gets all {len(table):,} posts right.")
        return
    text.lead(f"The default gets {len(wrong):,} of {len(table):,} posts wrong. Those that it was surest of come first.")
    left, right = st.columns([3, 2], gap="large")
    with left, st.container(height=520):
        text.quotes(
            (row.text, f"Labelled {row.truth}; taken for {row.label} at {row.probability:.0%}")
            for row in wrong.head(100).itertuples()
        )
    with right:
        counts = (
            table.groupby(["truth", "label"]).size().reset_index(name="posts").sort_values("posts", ascending=False)
        )
        tables.show(counts, {"truth": "Labelled", "label": "Taken for", "posts": "Posts"}, csv="confusion")
        tables.downloads("mistakes", wrong.copy, label="Every mistake,")
