"""The Locate page: one text, or a file of them."""

import streamlit as st

from geotext.service import documents, locating, names, signatures
from geotext.service.access import Role
from geotext.service.study import Study
from geotext.ui import asking, context, exports, maps, tables, text
from geotext.ui.waiting import wait
from geotext.views import locate_views, name_maps, wording


def one_text(study: Study) -> None:
    wait("Learning which words go where", (study.identity, "locator"), lambda: locating.prepare(study))
    example = locating.example(study)
    asked = (
        st.text_input(
            "Text",
            key="text",
            bind="query-params",
            placeholder=f"Type or paste a text and press Enter. The map shows “{example}”.",
            label_visibility="collapsed",
        )
        or example
    )
    answer = locating.answer(study, asked)
    text.lead(locate_views.verdict(answer))
    left, right = st.columns([7, 3], gap="large")
    with left:
        drawn = [*locate_views.answer_map(study.space, answer), name_maps.context(study.space, names.signposts(study))]
        maps.show(study, drawn, key=f"locate {study.identity}", height=560)
        exports.surface(study, "probability", lambda: answer.surface)
    with right:
        if len(answer.neighbourhoods):
            st.subheader("Likeliest neighbourhoods", anchor=False)
            text.shares((row.term, row.probability, "") for row in answer.neighbourhoods.itertuples())
        if len(answer.reasons):
            st.subheader("The words that decided", anchor=False)
            text.shares(
                (row.term, row.share, wording.count(row.authors, "author")) for row in answer.reasons.itertuples()
            )
        text.quiet(f"Best guess: {answer.latitude:.4f}, {answer.longitude:.4f}")
    if study.access.detail and st.toggle("Similar texts elsewhere", key="similar", bind="query-params"):
        with context.explained():
            _similar(study, asked, answer)


def _similar(study: Study, asked: str, answer: locating.Answer) -> None:
    found = wait(
        "Building the conceptual space",
        (study.identity, "similar", asked),
        lambda: signatures.similar(study, asked, answer.xy),
    )
    if found.empty:
        text.quiet("This text has none of the common words by which texts are compared. Describe the place itself.")
        return
    quoted = documents.quote(study, found["document"].to_numpy())["text"]
    text.quotes(
        (quote, f"{wording.length(row.distance_m)} away, {row.similarity:.0%} alike")
        for quote, row in zip(quoted, found.itertuples(), strict=True)
    )


def many_texts(study: Study) -> None:
    study.require(Role.OWNER, "upload texts")
    text.lead("Upload a table of texts, and download a position for each.")
    if (asked := asking.upload("locate")) is None:
        return
    identity, texts = asked
    key = (study.identity, "locate", identity)
    table = wait("Locating the texts", key, lambda: study.recent(key, lambda: locating.locate(study, texts)))
    left, right = st.columns([3, 2], gap="large")
    with left:
        maps.show(study, locate_views.positions_map(study.space, table), key=f"many {study.identity}", height=520)
    with right:
        text.quiet(f"{table['telling'].sum():,} of {wording.count(len(table), 'text')} say something about place.")
        columns = {"id": "Id", "text": "Text", "radius80_m": tables.figure("80% radius", "%,d m")}
        tables.show(asking.with_texts(table, texts), columns, height=430)
        tables.downloads("positions", table.copy, tables.LAYER_FORMATS)
