"""The Classify page: one post, a file of them, and a whole corpus on the map."""

import numpy as np
import pandas as pd
import streamlit as st

from geotext.classify import embeddings
from geotext.errors import UnsuitableCorpusError
from geotext.service import classifying, documents
from geotext.service.access import Role
from geotext.service.study import Study
from geotext.ui import asking, context, maps, tables, text
from geotext.ui.waiting import wait
from geotext.views import classify_views, term_maps, wording

_EXAMPLE = "Two cars collided on Bramble Street at 5pm, right lane blocked"


def choose_corpora(label: str, default: list[str], *, key: str) -> dict[str, Study]:
    """Some of the labelled corpora."""
    shelf = context.library()
    titles = shelf.catalogue().query("labelled")["title"]
    chosen = st.multiselect(
        label,
        titles.index,
        default,
        key=key,
        bind="query-params",
        select_all=False,
        placeholder="Choose labelled corpora",
    )
    if not chosen:
        raise UnsuitableCorpusError(
            "Choose a corpus whose texts have labels. To add one, load it with its label column."
        )
    return {name: wait("Opening the corpus", ("open", shelf, name), lambda n=name: shelf.open(n)) for name in chosen}  # type: ignore[misc]


def _teachers(study: Study, *, elsewhere: bool = False) -> tuple[list[Study], bool]:
    """The corpora to learn from, and whether to use embeddings. An invented one is offered only to another."""
    catalogue = context.library().catalogue().query("labelled")
    others = catalogue.index[(catalogue["invented"] == study.corpus.invented) & (catalogue.index != study.name)]
    own = [study.name] * (study.name in catalogue.index)
    default = [*others, *own] if elsewhere and study.corpus.invented else [*own, *others]
    with st.container(horizontal=True, vertical_alignment="bottom"):
        teachers = choose_corpora("Learn from", default[:1], key="from")
        embedded = embeddings.installed() and st.toggle(
            "Use a language model",
            key="embeddings",
            bind="query-params",
            help="Better and slower. It downloads 90 MB once.",
        )
    return list(teachers.values()), embedded


def one_post(study: Study) -> None:
    study.require(Role.OWNER, "train a classifier")
    teachers, embedded = _teachers(study)
    placeholder = f"Paste a post and press Enter. Below is “{_EXAMPLE}”."
    post = st.text_input("Post", key="text", bind="query-params", placeholder=placeholder) or _EXAMPLE
    reading = wait(
        "Learning the classes",
        ("reading", *(teacher.identity for teacher in teachers), post, embedded),
        lambda: classifying.read(teachers, post, embedded=embedded),
    )
    best = reading.probabilities.index[0]
    text.lead(f"is the likeliest class, at {wording.percent(reading.probabilities[best])}.", subject=best)
    left, middle, right = st.columns([2, 1, 1], gap="large")
    with left:
        st.subheader("Places and times in it", anchor=False)
        text.marked(reading.pieces)
        text.quiet(f"As the paper abstracts it: {' '.join(reading.tokens)}")
        if reading.categories:
            text.quiet(f"Its words' categories in WordNet: {', '.join(reading.categories)}")
    with middle:
        st.subheader("Classes", anchor=False)
        text.shares((label, chance, "") for label, chance in reading.probabilities.head(8).items())
    with right:
        st.subheader("The words that decided", anchor=False)
        text.shares((row.word, row.share, "") for row in reading.reasons.itertuples())
        if reading.reasons.empty:
            text.quiet("No single word did.")


def many_posts(study: Study) -> None:
    study.require(Role.OWNER, "upload texts")
    text.lead("Upload a table of posts, and download a class for each.")
    teachers, embedded = _teachers(study)
    if (asked := asking.upload("classify")) is None:
        return
    identity, texts = asked
    key = ("classify", *(teacher.identity for teacher in teachers), identity, embedded)
    table = wait(
        "Classifying", key, lambda: study.recent(key, lambda: classifying.classify(teachers, texts, embedded=embedded))
    )
    columns = {"id": "Id", "text": "Text", "label": "Class", "probability": tables.share("How sure")}
    tables.show(asking.with_texts(table, texts), columns, height=430)
    tables.downloads("classes", table.copy)


def on_the_map(study: Study) -> None:
    documents.backdrop(study)
    if study.access.is_owner:
        teachers, embedded = _teachers(study, elsewhere=True)
        classes = wait(
            "Classifying the corpus",
            (study.identity, "classes", *(teacher.identity for teacher in teachers), embedded),
            lambda: classifying.classes_of(study, teachers, embedded=embedded),
        )
        if any(teacher.name == study.name for teacher in teachers):
            text.quiet("The model learnt from these same texts, so it mostly repeats their labels.")
    else:
        classes = classifying.latest(study)
    text.lead(classify_views.classes_verdict(classes))
    notable = classes[classes["notable"]]
    colours = classify_views.colours(notable["label"])
    left, right = st.columns([3, 2], gap="large")
    with left:
        members = [(label, colours[label], rows.index.to_numpy()) for label, rows in notable.groupby("label")]
        drawn = term_maps.of_documents(study, members)
        maps.show(study, drawn, key=f"classes {study.identity}", height=560)
    with right:
        if len(counts := classifying.timeline(study, classes)):
            tables.chart(classify_views.timeline(counts, colours))
        if study.access.detail and len(notable):
            _surest(study, notable, height=270 if len(counts) else 520)
        if study.access.is_owner:
            tables.downloads("classes", lambda: _with_places(study, classes), tables.LAYER_FORMATS)


def _surest(study: Study, notable: pd.DataFrame, *, height: int) -> None:
    rows = notable.sort_values("probability", ascending=False).groupby("label").head(8)
    with st.container(height=height):
        remarks = (f"{row.label}, {wording.percent(row.probability)}" for row in rows.itertuples())
        text.quotes(zip(documents.quote(study, rows.index.to_numpy())["text"], remarks, strict=True))


def _with_places(study: Study, classes: pd.DataFrame) -> pd.DataFrame:
    table = documents.with_ids(study, classes[["label", "probability"]].assign(document=np.arange(len(classes))))
    return table.assign(time=study.mapped.documents["time"])
