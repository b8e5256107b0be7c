"""The Load page's upload: read, preview, correct, store."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from pathlib import PurePosixPath
from typing import Any

import streamlit as st

from geotext.corpus import formats
from geotext.corpus.model import Corpus
from geotext.corpus.options import ReadOptions
from geotext.corpus.tables import LAYER
from geotext.errors import AmbiguousInputError, InputError
from geotext.service import appending, replacement
from geotext.service.analyses import documents
from geotext.service.lru import LruCache
from geotext.service.results import Results
from geotext.service.view import View
from geotext.ui import address, shell
from geotext.ui.load import storing
from geotext.ui.load.corrections import KEPT, ROLES, Corrections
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

_FILES = "files"
_PREVIEW_ROWS = 50


def show() -> None:
    """Show the uploader and, once it has files, their preview and the button that stores them."""
    uploaded = uploads.uploader("Files of geotagged text", key=_FILES, several=True, show_label=False)
    files, upload = uploaded.files, uploaded.id
    if not files:
        text.caption(
            f"{formats.READABLE}, packed or not. Several files become one corpus. For a real city, take its "
            "listings.csv.gz from insideairbnb.com/get-the-data: it needs no settings."
        )
        return
    preview, corrections = st.container(), Corrections(upload)
    extras, extra_ids = _extras(upload)
    options, catalogue = replace(extras, **corrections.settings), header.visitors_catalogue()
    held: LruCache = st.session_state.setdefault("uploaded", LruCache(4))

    def kept(label: str, key: tuple[object, ...], work: Any) -> Any:
        with preview:
            return run_job(label, key, lambda: held.get(key, work))

    try:
        parsing = (upload, options.encoding, options.separator, options.layer, options.header_row)
        found = kept("Reading the file", parsing, lambda: catalogue.parse(files, options))
        options = replace(options, columns=corrections.columns(found))
        settings = (*parsing, extra_ids, options.columns, options.trust_positions, *corrections.settings.values())
        corpus, view = kept("Working out the columns", settings, lambda: _with_view(catalogue.assemble(found, options)))
    except AmbiguousInputError as error:
        with preview:
            corrections.ask(error)
    except InputError as error:
        with preview:
            text.notice(error.on_page, problem=True)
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
            layers_read = [table.sample.attrs[LAYER] for _, table in found if LAYER in table.sample.attrs]
            _preview(corpus, layers_read, Results(view, catalogue.access), store)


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
        trusting = st.checkbox(
            "Map every position, even those that are far off or look like a default", key=f"trust {upload}", **KEPT
        )
    options = ReadOptions(
        boundary=boundary.files[0] if boundary else None,
        references=lists.files,
        context=context.files,
        places=places.files[0] if places else None,
        trust_positions=trusting,
    )
    return options, (boundary.id, lists.id, places.id)


def _preview(corpus: Corpus, layers_read: Sequence[str], results: Results, store: Callable[[], None]) -> None:
    summary = results.get(documents.summary)
    left, right = st.columns([1, 1], gap="large")
    with right:
        text.lead(f"{wording.corpus_size(summary)} can be loaded. {wording.with_positions(corpus)}")
        labels = {"text": "Text"} | ROLES | {"position": "Position"}
        read = {"Sheet or layer": layers_read} | {labels[role]: names for role, names in corpus.columns.items()}
        text.caption(" · ".join(f"{label}: {', '.join(names)}" for label, names in read.items() if names))
        if dates := wording.date_span(corpus.documents["time"]):
            text.caption(f"Its dates are read as {dates}.")
        show_remarks(results, key="new")
        _first_documents(corpus)
        with layout.explain_errors():
            store()
    with left, layout.explain_errors():
        maps.show(
            results,
            [layers.points(results.get(documents.backdrop).points, BLUE, radius=_radius(corpus), opacity=0.5)],
            key="preview",
            height=440,
        )


def _first_documents(corpus: Corpus) -> None:
    """Show some documents as they were read, with the month in words, so that a wrong order of dates is seen."""
    first = corpus.documents.head(_PREVIEW_ROWS).assign(text=corpus.text(slice(_PREVIEW_ROWS)).to_numpy())
    columns = {
        "text": st.column_config.TextColumn("The first texts", width=230),
        "time": st.column_config.DatetimeColumn("Date", format="D MMM YYYY, HH:mm"),
        "latitude": tables.number_column("Latitude", "%.4f"),
        "longitude": tables.number_column("Longitude", "%.4f"),
        **{role: ROLES[role] for role in ("author", "label", "group", "id")},
    }
    is_filled = (first.notna() & (first != "")).any()
    tables.show(first, {name: form for name, form in columns.items() if is_filled[name]}, height=180)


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
