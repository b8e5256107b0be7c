"""The corpus that a page is about: choosing it, narrowing it, and keeping both in the address."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import replace
from datetime import date
from typing import Any

import pandas as pd
import streamlit as st

from geotext.corpus.narrowing import Narrowing
from geotext.errors import GeotextError, InputError, NotAllowedError, UnsuitableCorpusError
from geotext.service import documents, evaluation, review
from geotext.service.library import Library
from geotext.service.study import Study
from geotext.ui import gate, identity, text
from geotext.ui.waiting import wait
from geotext.workspace.database import Workspace


def library() -> Library:
    return Library(Workspace.at(), gate.visitor())


def choose(name: str) -> None:
    """Makes this the corpus of the next page shown."""
    st.session_state["corpus"] = name


def _switch(name: str) -> None:
    choose(name)
    for parameter in ("spot", "name"):
        st.query_params.pop(parameter, None)


def header(title: str, *, dates: bool = False) -> Study:
    """The page's title, with the choice of corpus beside it and, with `dates`, of a period."""
    shelf = library()
    titles = shelf.catalogue()["title"].to_dict()
    if not titles:
        raise NotAllowedError("The corpus that this link is for is no longer here.")
    wanted = st.session_state.get("corpus") or st.query_params.get("corpus")
    with st.container(horizontal=True, vertical_alignment="center"):
        st.title(title, anchor=False, width="stretch")
        name = st.selectbox(
            "Corpus",
            list(titles),
            list(titles).index(wanted) if wanted in titles else 0,
            titles.__getitem__,
            key=f"corpus:{wanted}",
            on_change=lambda: _switch(st.session_state[f"corpus:{wanted}"]),
            label_visibility="collapsed",
            width=280,
        )
        narrowing = st.container(horizontal=True, width="content")
    if wanted is not None and wanted not in titles:
        text.notice(f"There is no corpus named “{wanted}” for you here, so this is another one.", problem=True)
    choose(name)
    if st.query_params.get("corpus") != name:
        st.query_params.pop(gate.LINK_PARAMETER, None)  # it is put back at the end
        st.query_params["corpus"] = name
    identity.keep_in_address(shelf.access)
    whole = wait("Opening the corpus", ("open", shelf, name), lambda: shelf.open(name))
    part = Narrowing()
    if shelf.access.is_owner:
        with narrowing:
            part = _narrow(whole)
            if dates and documents.summary(whole).period:
                part = _between(part)
    elif st.query_params.keys() & {"values", "area", "author", "since", "until"}:
        text.notice("This address is of a part of the corpus, which only the owner can choose. You see the whole.")
    st.session_state["narrowing"] = part
    study = review.frozen(shelf.open(name, part))
    if len(study.corpus) < len(whole.corpus):
        text.notice(f"Narrowed to {len(study.corpus):,} of {len(whole.corpus):,} texts.")
    if study.corpus.invented:
        text.quiet(
            "An invented example: its places, hosts and texts are generated, and say nothing about any real city."
        )
    return study


def open_alike(name: str) -> Study:
    """Another corpus, narrowed as this page's is."""
    shelf, part = library(), st.session_state["narrowing"]
    try:
        return wait("Opening the corpus", ("open", shelf, name, part.digest), lambda: shelf.open(name, part))
    except (InputError, UnsuitableCorpusError) as error:
        raise UnsuitableCorpusError(f"{name} cannot be narrowed as this corpus is. {error}") from None


def _narrow(whole: Study) -> Narrowing:
    kept: dict[str, Any] = {"bind": "query-params", "persist_state": "session"}
    with st.popover("Narrow", icon=":material/filter_alt:"):
        categories = documents.categories(whole)
        column = st.selectbox("By a column", list(categories), None, key="column", **kept)
        values = st.multiselect("With the value", categories[column], key="values", **kept) if column else []
        polygons = evaluation.named_areas(whole)
        area = st.selectbox(
            "By an area",
            sorted(polygons),
            None,
            key="area",
            disabled=not polygons,
            help="The polygons of the corpus's name lists.",
            **kept,
        )
        author = st.selectbox(
            "By an author", documents.authors(whole).index, None, key="author", help="Most prolific first.", **kept
        )
    return Narrowing(
        column=column if values else None, values=tuple(values), area=polygons.get(area or ""), author=author
    )


def _between(part: Narrowing) -> Narrowing:
    anytime: dict[str, Any] = {
        "min_value": date(1700, 1, 1),
        "max_value": date(2200, 1, 1),
        "format": "YYYY-MM-DD",
        "bind": "query-params",
    }
    with st.popover("Dates", icon=":material/date_range:"):
        since = st.date_input("From", None, key="since", **anytime)
        until = st.date_input("To", None, key="until", **anytime)
    return replace(
        part, since=since and pd.Timestamp(since), before=until and pd.Timestamp(until) + pd.Timedelta(days=1)
    )


@contextmanager
def explained() -> Iterator[None]:
    """If the corpus cannot serve this part of a page, says what it needs and lets the rest go on."""
    try:
        yield
    except GeotextError as error:
        text.notice(str(error))


def tabs(study: Study, views: Mapping[str, Callable[[Study], None]]) -> None:
    """Only the open tab is worked out."""
    for tab, show in zip(
        st.tabs(list(views), key="tab", on_change="rerun", bind="query-params"), views.values(), strict=True
    ):
        if tab.open:
            with tab, explained():
                show(study)
