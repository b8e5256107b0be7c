"""The Locate page's first tab: where one text is from, and why."""

import streamlit as st

from geotext.service.analyses import documents, locate
from geotext.service.results import Results
from geotext.ui.widgets import downloads, layout, maps, name_widgets, text
from geotext.ui.widgets.progress import wait_for
from geotext.views import locate_views, wording


def show(results: Results) -> None:
    """Show the tab."""
    example = wait_for("Learning which words go where", results, locate.example_phrase)
    asked = (
        st.text_input(
            "Text",
            key="text",
            bind="query-params",
            placeholder="Type or paste a text and press Enter",
            label_visibility="collapsed",
        )
        or example
    )
    answer = wait_for("Locating the text", results, locate.explain, asked)
    text.caption("\xa0" if st.session_state["text"] else f"As an example, here is “{example}”.")
    text.lead(locate_views.verdict(answer))
    left, right = st.columns([7, 3], gap="large")
    with left:
        drawn = [
            *locate_views.answer_map(results.get(documents.projection), answer),
            name_widgets.context_labels(results),
        ]
        maps.show(results, drawn, key="locate", height=560)
        if answer.informative:
            downloads.surfaces(results, "probability", lambda: {asked: answer.surface}, column="text")
    with right:
        if len(answer.neighbourhoods):
            st.subheader("Likeliest neighbourhoods", anchor=False)
            text.shares((row.term, row.probability, "") for row in answer.neighbourhoods.itertuples())
        if len(answer.reasons):
            st.subheader("The words that decided", anchor=False)
            text.shares(
                (row.term, row.share, wording.count(row.authors, "author")) for row in answer.reasons.itertuples()
            )
        if answer.informative:
            text.caption(f"Best guess: {answer.latitude:.4f}, {answer.longitude:.4f}")
    if results.offers(locate.similar_texts) and st.toggle(
        "Similar texts elsewhere", key="similar", bind="query-params"
    ):
        with layout.explain_errors():
            _similar(results, asked)


def _similar(results: Results, asked: str) -> None:
    found = wait_for("Building the conceptual space", results, locate.similar_texts, asked)
    if found.empty:
        text.caption("This text has none of the common words by which texts are compared. Describe the place itself.")
        return
    quoted = results.get(documents.openings, found["document"].to_numpy())
    text.quotes(
        (quote, f"{wording.distance(row.distance_m)} away, {row.similarity:.0%} alike")
        for quote, row in zip(quoted, found.itertuples(), strict=True)
    )
