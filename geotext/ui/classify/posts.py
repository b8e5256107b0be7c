"""The Classify page's tabs for one post, and for a file of them."""

from collections.abc import Sequence

import streamlit as st

from geotext.service.access import Role
from geotext.service.analyses import classify
from geotext.service.results import Results
from geotext.service.view import View
from geotext.ui.classify.corpus_picker import pick_training
from geotext.ui.widgets import downloads, tables, text, text_upload
from geotext.ui.widgets.progress import wait_for
from geotext.views import wording

_EXAMPLE = "Two cars collided on Bramble Street at 5pm, right lane blocked"


def one_post(results: Results) -> None:
    """Show the classes of a post that the reader types, and the words that decided."""
    training, embeddings = pick_training(results)
    placeholder = f"Paste a post and press Enter. Below is “{_EXAMPLE}”."
    post = st.text_input("Post", key="text", bind="query-params", placeholder=placeholder) or _EXAMPLE
    explanation = wait_for("Learning the classes", results, classify.explain, training, post, embeddings=embeddings)
    best = explanation.probabilities.index[0]
    text.lead(f"is the likeliest class, at {wording.percent(explanation.probabilities[best])}.", subject=best)
    _say_if_taught(results, training)
    if not explanation.familiar:
        text.notice(
            "This post is unlike those that taught the model: much shorter, in other words, or on a new topic. "
            "So the model is less sure of it."
        )
    left, middle, right = st.columns([2, 1, 1], gap="large")
    with left:
        st.subheader("Places and times in it", anchor=False)
        text.marked(explanation.pieces)
        text.caption(f"As the paper abstracts it: {' '.join(explanation.tokens)}")
        if explanation.categories:
            text.caption(f"Its words' categories in WordNet: {', '.join(explanation.categories)}")
    with middle:
        st.subheader("Classes", anchor=False)
        text.shares((label, chance, "") for label, chance in explanation.probabilities.head(8).items())
    with right:
        st.subheader("The words that decided", anchor=False)
        text.shares((row.word, row.share, "") for row in explanation.reasons.itertuples())
        if explanation.reasons.empty:
            text.caption("No single word did.")


def many_posts(results: Results) -> None:
    """Show the class of each post in an uploaded file."""
    results.access.require(Role.OWNER, "upload texts")
    text.lead("Upload a table of posts, and download a class for each.")
    training, embeddings = pick_training(results)
    texts = text_upload.ask("classify")
    if texts is None:
        return
    table = wait_for(
        "Classifying", results, classify.classify, training, texts, embeddings=embeddings, taught_on=results.view
    )
    _say_if_taught(results, training)
    if warning := wording.unfamiliar(1 - table["familiar"].mean()):
        text.notice(f"{warning} For that, load the file as a corpus.")
    columns = {"id": "Id", "text": "Text", "label": "Class", "probability": tables.percent_column("How sure")}
    tables.show(text_upload.with_texts(table, texts), columns, height=430)
    downloads.table("classes", table.copy, narrowed=False)


def _say_if_taught(results: Results, training: Sequence[View]) -> None:
    if taught := results.get(classify.taught_labels, training):
        text.caption(
            f"The model has also learnt from the {wording.count(len(taught), 'label')} that you gave in “Teach it”."
        )
