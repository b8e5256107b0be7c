"""The Classify page's tab of the posts that one city's model gets wrong in another."""

import streamlit as st

from geotext.errors import UnsuitableCorpusError
from geotext.service.analyses import classify
from geotext.service.results import Results
from geotext.ui.classify.corpus_picker import pick_cities
from geotext.ui.widgets import downloads, tables, text
from geotext.ui.widgets.progress import wait_for


def show(results: Results) -> None:
    """Show the tab."""
    corpora = pick_cities(results)
    cities = results.get(classify.city_titles, corpora)
    if len(cities) < 2:
        raise UnsuitableCorpusError("This needs two labelled corpora: one to learn from and one to test.")
    with st.container(horizontal=True):
        train = st.selectbox("Taught in", cities, key="train", bind="query-params")
        test = st.selectbox("Tested in", [city for city in cities if city != train], key="test", bind="query-params")
    table = wait_for("Testing", results, classify.mistakes, corpora, train, test)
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
        tables.show(
            counts, {"truth": "Labelled", "label": "Taken for", "posts": "Posts"}, csv="confusion", narrowed=False
        )
        downloads.table("mistakes", wrong.copy, label="Every mistake,", narrowed=False)
