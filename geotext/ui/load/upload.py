"""The Load page's upload: read, preview, correct, store."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from pathlib import PurePosixPath
from typing import Any

import pandas as pd
import streamlit as st

from geotext.corpus.model import Corpus
from geotext.corpus.options import Columns, ReadOptions
from geotext.errors import AmbiguousInputError, InputError
from geotext.service import appending, replacement
from geotext.service.analyses import documents
from geotext.service.lru import LruCache
from geotext.service.results import Results
from geotext.service.view import View
from geotext.ui import address, shell
from geotext.ui.load import storing
from geotext.ui.widgets import (
    downloads,
    header,
    layout,
    maps,
    tables,
    text,
    uploads,
)
from geotext.ui.widgets.progress import run_job
from geotext.views import layers, wording
from geotext.views.palette import BLUE

_ROLES = {
    "lat": "Latitude",
    "lon": "Longitude",
    "position": "Or one column of positions",
    "id": "Id",
    "time": "Date or time",
    "author": "Author",
    "label": "Label",
    "group": "Group",
}
_FILES = "files"
_KEPT: dict[str, Any] = {"persist_state": "session"}  # a choice outlasts a look at another page, as the files do
_GUESS, _NONE = "(as guessed)", "(none)"


def show() -> None:
    """Show the uploader and, once it has files, their preview and the button that stores them."""
    uploaded = uploads.uploader("Files of geotagged text", key=_FILES, several=True, show_label=False)
    files, upload = uploaded.files, uploaded.id
    if not files:
        text.caption(
            "CSV, Excel, JSON, Parquet, GeoJSON, GeoPackage, KML or a zipped shapefile, packed or not. "
            "Several files become one "
            "corpus. For a real city, take its listings.csv.gz from insideairbnb.com/get-the-data: "
            "it needs no settings."
        )
        return
    preview, corrections = st.container(), st.expander("Correct the columns")
    extras, extra_ids = _extras(upload)
    answers: dict[str, Any] = st.session_state.setdefault(f"answers {upload}", {})
    options, catalogue = replace(extras, **answers), header.visitors_catalogue()
    held: LruCache = st.session_state.setdefault("uploaded", LruCache(4))

    def kept(label: str, key: tuple[object, ...], work: Any) -> Any:
        with preview:
            return run_job(label, key, lambda: held.get(key, work))

    try:
        parsing = (upload, options.encoding, options.separator, options.layer)
        found = kept("Reading the file", parsing, lambda: catalogue.parse(files, options))
        with corrections:
            options = replace(options, columns=_columns(found, upload))
        settings = (*parsing, extra_ids, options.columns, options.crs, options.trust_positions, *answers.items())
        corpus, view = kept("Working out the columns", settings, lambda: _with_view(catalogue.assemble(found, options)))
    except AmbiguousInputError as error:
        with preview:
            _ask(error, answers)
    except InputError as error:
        with preview:
            text.notice(str(error), problem=True)
            text.caption(
                "The options that this names are below, under “Correct the columns” and “Boundary, "
                "name lists and other options”."
            )
    else:
        with preview:

            def read_replacement(name: str, fresh: bool) -> tuple[Corpus, list[str]]:
                def read(chosen: ReadOptions) -> Corpus:
                    return corpus if chosen is options else catalogue.assemble(found, chosen)

                key = (*settings, catalogue.entry(name).folder, fresh)
                work = partial(replacement.read_replacement, catalogue, name, options, read, fresh=fresh)
                return run_job("Applying the boundary", key, lambda: held.get(key, work))

            def prepare_addition(name: str) -> appending.PendingAddition:
                key = (*settings, catalogue.entry(name).folder, "append")
                work = partial(appending.prepare, catalogue, name, found, options)
                return run_job("Looking for rows that are already there", key, lambda: held.get(key, work))

            stem = PurePosixPath(files[0].name).name.split(".")[0]
            store = partial(storing.show, corpus, stem, read_replacement, prepare_addition, _loaded)
            _preview(corpus, Results(view, catalogue.access), store)


def _with_view(corpus: Corpus) -> tuple[Corpus, View]:
    return corpus, View.of(corpus)


def _extras(upload: str) -> tuple[ReadOptions, tuple[str, ...]]:
    with st.expander("Boundary, name lists and other options"):
        columns = st.columns(3)
        with columns[0]:
            boundary = uploads.uploader(
                "City boundary", key=f"boundary {upload}", explanation="Texts more than 1 km outside it are set aside."
            )
        with columns[1]:
            lists = uploads.uploader(
                "Name lists",
                key=f"lists {upload}",
                several=True,
                explanation="Polygons, points or plain names, to check the found names against.",
            )
        with columns[2]:
            places = uploads.uploader(
                "Places",
                key=f"places {upload}",
                explanation="If the texts have no positions: a file of ids and positions to join, such as listings "
                "for reviews.",
            )
        context = uploads.uploader(
            "Context layers",
            key=f"context {upload}",
            several=True,
            explanation="Lines or polygons of water, parks or streets, to draw on every map.",
        )
        crs, encoding, separator = (
            column.text_input(label, placeholder=example, key=f"{label} {upload}", **_KEPT).strip() or None
            for column, (label, example) in zip(
                columns, (("CRS", "EPSG:26918"), ("Encoding", "windows-1252"), ("Separator", "; or tab")), strict=True
            )
        )
        trusting = st.checkbox(
            "Map every position, even those that are far off or look like a default", key=f"trust {upload}", **_KEPT
        )
    options = ReadOptions(
        boundary=boundary.files[0] if boundary else None,
        references=lists.files,
        context=context.files,
        places=places.files[0] if places else None,
        crs=crs,
        encoding=encoding,
        separator=separator,
        trust_positions=trusting,
    )
    return options, (boundary.id, lists.id, places.id)


def _columns(found: Sequence[tuple[str, pd.DataFrame]], upload: str) -> Columns:
    headers = list(dict.fromkeys(column for _, table in found for column in table.select_dtypes("str")))
    chosen: dict[str, Any] = {
        "text": tuple(
            st.multiselect("Text", headers, placeholder=_GUESS, key=f"text {upload}", select_all=False, **_KEPT)
        )
        or None
    }
    for (role, label), column in zip(_ROLES.items(), st.columns(4) * 2, strict=True):
        choice = column.selectbox(label, [_GUESS, _NONE, *headers], key=f"{role} {upload}", **_KEPT)
        chosen[role] = {_GUESS: None, _NONE: ""}.get(choice, choice)
    return Columns(**chosen)


def _ask(error: AmbiguousInputError, answers: dict[str, Any]) -> None:
    text.notice(error.question)
    if error.choices:
        answer = error.choices.get(
            st.selectbox("Your answer", list(error.choices), None, key=f"answer {error.question}", width=360) or ""
        )
        if answer is not None:
            answers[error.option] = answer
            st.rerun()
    else:
        text.caption("Give its code below, under “Boundary, name lists and other options”.")


def _preview(corpus: Corpus, results: Results, store: Callable[[], None]) -> None:
    summary = results.get(documents.summary)
    left, right = st.columns([1, 1], gap="large")
    with right:
        text.lead(f"{wording.corpus_size(summary)} can be loaded.")
        labels = {"text": "Text"} | _ROLES | {"position": "Position"}
        text.caption(
            " · ".join(f"{labels[role]}: {', '.join(names)}" for role, names in corpus.columns.items() if names)
        )
        show_remarks(results, key="new")
        tables.show(corpus.text(slice(50)).to_frame("text"), {"text": "The first texts"}, height=180)
        with layout.explain_errors():
            store()
    with left, layout.explain_errors():
        maps.show(
            results,
            [layers.points(results.get(documents.backdrop).points, BLUE, radius=_radius(corpus), opacity=0.5)],
            key="preview",
            height=440,
        )


def _loaded(name: str) -> None:
    address.switch_corpus(name)
    uploads.forget_with(_FILES)
    del st.session_state["uploaded"]
    st.switch_page(shell.page("overview"))


def _radius(corpus: Corpus) -> float:
    return 3 if len(corpus) < 1000 else 1.2


def show_remarks(results: Results, *, key: str) -> None:
    """Show the reader's notes on a corpus, and offer the rows that it set aside."""
    remarks = results.get(documents.reading_remarks)
    for note in remarks.notes:
        text.caption(note)
    if remarks.set_aside:
        counts = "; ".join(f"{count:,} {reason}" for reason, count in remarks.set_aside.items())
        text.caption(f"Rows set aside: {counts}.")
        rows = partial(results.get, documents.set_aside)
        downloads.table("set-aside", rows, label="Rows set aside,", key=key, narrowed=False)
