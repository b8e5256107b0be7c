"""The Classify page's tab in which the owner labels the posts that the model is least sure of."""

import re
from collections.abc import Sequence

import pandas as pd
import streamlit as st

from geotext.classify.active_learning import BATCH
from geotext.service import teaching
from geotext.service.analyses import classify, documents
from geotext.service.results import Results
from geotext.service.view import View
from geotext.ui.classify.corpus_picker import pick_training
from geotext.ui.widgets import downloads, layout, tables, text
from geotext.ui.widgets.progress import wait_for
from geotext.views import classify_views, wording

_KEYS = 9
_MAX_CHARACTERS = 1500


def show(results: Results) -> None:
    """Show the tab."""
    training, embeddings = pick_training(results, prefer_another=True)
    if any(corpus.name == results.view.name for corpus in training):
        text.notice("The model learns from this corpus's own labels. To teach it these posts, learn from another.")
    taught = results.get(classify.taught_labels, training)
    # The queue stands still for ten labels at a time, so that no key has to wait for the model.
    learnt = taught[: len(taught) // BATCH * BATCH]
    queue = wait_for("Training on your labels", results, classify.least_sure, training, learnt, embeddings=embeddings)
    skipped: set[str] = st.session_state.setdefault("skipped posts", set())
    queue = queue[~queue["text"].isin({*skipped, *dict(taught)})]
    text.lead(
        f"Label the posts that the model is least sure of. You have labelled {len(taught):,}. It retrains after every "
        f"{BATCH}, and the other tabs use them all."
    )
    left, right = st.columns([3, 2], gap="large")
    with left, st.container(border=True):
        if queue.empty:
            text.caption("No post is left to label.")
        else:
            _card(results, training, queue.iloc[0], skipped)
        if taught:
            st.button("Undo", shortcut="U", on_click=teaching.label_post, args=(results, training, taught[-1][0], None))
    with right:
        if taught:
            labelled = pd.DataFrame(taught[::-1], columns=["text", "label"])
            tables.show(labelled, {"label": "Your label", "text": "Post"}, height=230)
            downloads.table("labels", labelled.copy)
    with layout.explain_errors():
        _curve(results, training)


def _card(results: Results, training: Sequence[View], post: pd.Series, skipped: set[str]) -> None:
    guess = f"The model guesses {post['label']}, at {wording.percent(post['probability'])}."
    text.quotes([(post["text"][:_MAX_CHARACTERS], guess)])
    # A button's key is its post's, so that a second press cannot fall on the next.
    with st.container(horizontal=True):
        for number, label in enumerate(results.get(classify.class_names, training), 1):
            st.button(
                re.sub(r"([^\w\s]|_)", lambda mark: f"&#{ord(mark[0])};", label),  # a label is text, and no Markdown
                key=f"label {post.name} {number}",
                shortcut=str(number) if number <= _KEYS else None,
                on_click=teaching.label_post,
                args=(results, training, post["text"], label),
            )
        st.button(
            "Skip", key=f"skip {post.name}", shortcut="S", type="tertiary", on_click=skipped.add, args=(post["text"],)
        )


def _curve(results: Results, training: Sequence[View]) -> None:
    """Show what labelling would gain, by the corpus's own labels if it has some that the model has not seen."""
    st.subheader("How much labelling helps", anchor=False)
    if not results.get(documents.has, "label") or any(corpus.name == results.view.name for corpus in training):
        text.caption("Choose a corpus that has labels of its own, and learn from another, to measure this here.")
    elif st.toggle("Measure it on this corpus's own labels", key="curve", bind="query-params"):
        curve = wait_for("Labelling and training again", results, classify.learning_curve, training)
        tables.chart(classify_views.learning_curve(curve))
        text.caption("Labels are revealed from one half of the corpus, and the other half is scored. 1 is perfect.")
        downloads.table("learning-curve", curve.copy)
