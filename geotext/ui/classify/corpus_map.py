"""The Classify page's first tab: the whole corpus classified, on the map and through time."""

import streamlit as st

from geotext.service.analyses import classify, documents
from geotext.service.results import Results
from geotext.ui.classify.corpus_picker import pick_training
from geotext.ui.widgets import choices, downloads, maps, tables, text
from geotext.ui.widgets.progress import wait_for
from geotext.views import classify_views, term_maps, wording

_MAP_ALL = "(no class)"


def show(results: Results) -> None:
    """Show the tab. Only the owner chooses what to learn from, and others see the owner's last result."""
    space = results.get(documents.projection)
    if results.offers(classify.classify_corpus):
        training, embeddings = pick_training(results, prefer_another=True)
        labels = [*results.get(classify.class_names, training), _MAP_ALL]
        background = choices.from_address("Leave off the map", labels, "background", width=220)
        wait_for(
            "Classifying the corpus",
            results,
            classify.classify_corpus,
            training,
            embeddings=embeddings,
            background=background,
        )
        if any(corpus.name == results.view.name for corpus in training):
            text.caption("The model learnt from these same texts, so it mostly repeats their labels.")
    classes = results.get(classify.class_map)
    text.lead(classify_views.classes_verdict(classes))
    if warning := wording.unfamiliar(results.get(classify.unfamiliar_share), may_teach=results.access.is_owner):
        text.notice(warning)
    colours = classify_views.colours(classes.distributions)
    left, right = st.columns([3, 2], gap="large")
    with left:
        groups = [(label, colours[label], distribution) for label, distribution in classes.distributions.items()]
        maps.show(results, term_maps.distributions(space, groups), key="classes", height=560)
    with right:
        if len(classes.over_time):
            tables.chart(classify_views.timeline(classes.over_time, colours))
        if classes.distributions and results.offers(classify.surest_posts):
            posts = results.get(classify.surest_posts)
            with st.container(height=270 if len(classes.over_time) else 520):
                text.quotes(
                    (row.text, f"{row.label}, {wording.percent(row.probability)}") for row in posts.itertuples()
                )
        if results.offers(classify.classes_layer):
            downloads.table("classes", lambda: results.get(classify.classes_layer), downloads.LAYER_FORMATS)
