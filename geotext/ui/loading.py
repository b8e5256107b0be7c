"""The Load page's upload: read, preview, correct, store."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from pathlib import PurePosixPath
from typing import Any

import pandas as pd
import streamlit as st
from streamlit.runtime.uploaded_file_manager import UploadedFile

from geotext.corpus.model import Corpus
from geotext.corpus.options import Columns, ReadOptions, Upload
from geotext.errors import AmbiguousInputError, InputError
from geotext.service import documents, links, replacement
from geotext.service.lru import LruCache
from geotext.service.study import Study
from geotext.ui import context, maps, shell, tables, text
from geotext.ui.waiting import wait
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
_GUESS, _NONE = "(as guessed)", "(none)"
# From a stored corpus's name, and whether to start afresh, to the result of `replacement.read_successor`.
_Successor = Callable[[str, bool], tuple[Corpus, list[str]]]


def uploads(files: Sequence[UploadedFile]) -> tuple[Upload, ...]:
    return tuple(Upload(file.name, file.getvalue()) for file in files)


def show() -> None:
    files = st.file_uploader(
        "Files of geotagged text", accept_multiple_files=True, key="files", label_visibility="collapsed"
    )
    if not files:
        text.quiet(
            "CSV, Excel, JSON, Parquet, GeoJSON, GeoPackage, KML or a zipped shapefile, packed or not. "
            "Several files become one "
            "corpus. For a real city, take its listings.csv.gz from insideairbnb.com/get-the-data: "
            "it needs no settings."
        )
        return
    upload = " ".join(file.file_id for file in files)
    preview, corrections = st.container(), st.expander("Correct the columns")
    extras, extra_ids = _extras(upload)
    answers: dict[str, Any] = st.session_state.setdefault(f"answers {upload}", {})
    options, shelf = replace(extras, **answers), context.library()
    held: LruCache = st.session_state.setdefault("uploaded", LruCache(4))

    def kept(label: str, key: tuple[object, ...], work: Any) -> Any:
        with preview:
            return wait(label, key, lambda: held.get(key, work))

    try:
        parsing = (upload, options.encoding, options.separator, options.layer)
        found = kept("Reading the file", parsing, lambda: shelf.parse(uploads(files), options))
        with corrections:
            options = replace(options, columns=_columns(found, upload))
        settings = (*parsing, extra_ids, options.columns, options.crs, options.trust_positions, *answers.items())
        study = kept("Working out the columns", settings, lambda: Study(shelf.assemble(found, options)))
    except AmbiguousInputError as error:
        with preview:
            _ask(error, answers)
    except InputError as error:
        with preview:
            text.notice(str(error), problem=True)
            text.quiet(
                "The options that this names are below, under “Correct the columns” and “Boundary, "
                "name lists and other options”."
            )
    else:
        with preview:

            def successor(name: str, fresh: bool) -> tuple[Corpus, list[str]]:
                def read(chosen: ReadOptions) -> Corpus:
                    return study.corpus if chosen is options else shelf.assemble(found, chosen)

                key = (*settings, shelf.entry(name).folder, fresh)
                work = partial(replacement.read_successor, shelf, name, options, read, fresh=fresh)
                return wait("Applying the boundary", key, lambda: held.get(key, work))

            _preview(study, PurePosixPath(files[0].name).name.split(".")[0], successor)


def _extras(upload: str) -> tuple[ReadOptions, tuple[str, ...]]:
    with st.expander("Boundary, name lists and other options"):
        columns = st.columns(3)
        boundary = columns[0].file_uploader(
            "City boundary", key=f"boundary {upload}", help="Texts more than 1 km outside it are set aside."
        )
        lists = columns[1].file_uploader(
            "Name lists",
            accept_multiple_files=True,
            key=f"lists {upload}",
            help="Polygons, points or plain names, to check the found names against.",
        )
        places = columns[2].file_uploader(
            "Places",
            key=f"places {upload}",
            help="If the texts have no positions: a file of ids and positions to join, such as listings for reviews.",
        )
        crs, encoding, separator = (
            column.text_input(label, placeholder=example, key=f"{label} {upload}").strip() or None
            for column, (label, example) in zip(
                columns, (("CRS", "EPSG:26918"), ("Encoding", "windows-1252"), ("Separator", "; or tab")), strict=True
            )
        )
        trusting = st.checkbox(
            "Map every position, even those that are far off or look like a default", key=f"trust {upload}"
        )
    options = ReadOptions(
        boundary=uploads([boundary])[0] if boundary else None,
        references=uploads(lists),
        places=uploads([places])[0] if places else None,
        crs=crs,
        encoding=encoding,
        separator=separator,
        trust_positions=trusting,
    )
    return options, tuple(file.file_id for file in (boundary, *lists, places) if file)


def _columns(found: Sequence[tuple[str, pd.DataFrame]], upload: str) -> Columns:
    headers = list(dict.fromkeys(column for _, table in found for column in table.select_dtypes("str")))
    chosen: dict[str, Any] = {
        "text": tuple(st.multiselect("Text", headers, placeholder=_GUESS, key=f"text {upload}", select_all=False))
        or None
    }
    for (role, label), column in zip(_ROLES.items(), st.columns(4) * 2, strict=True):
        choice = column.selectbox(label, [_GUESS, _NONE, *headers], key=f"{role} {upload}")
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
        text.quiet("Give its code below, under “Boundary, name lists and other options”.")


def _preview(study: Study, stem: str, successor: _Successor) -> None:
    corpus, summary = study.corpus, documents.summary(study)
    left, right = st.columns([1, 1], gap="large")
    with right:
        text.lead(f"{wording.size(summary)} can be loaded.")
        labels = {"text": "Text"} | _ROLES | {"position": "Position"}
        text.quiet(" · ".join(f"{labels[role]}: {', '.join(names)}" for role, names in corpus.columns.items() if names))
        remarks(study, key="new")
        tables.show(corpus.text(slice(50)).to_frame("text"), {"text": "The first texts"}, height=180)
        name = st.text_input("Name this corpus", stem, key=f"name {stem}").strip()
        with context.explained():
            _store(corpus, name, successor)
    with left, context.explained():
        maps.show(
            study,
            [layers.points(documents.backdrop(study).points, BLUE, radius=_radius(corpus), opacity=0.5)],
            key="preview",
            height=440,
        )


def _store(corpus: Corpus, name: str, successor: _Successor) -> None:
    """The button that stores the corpus, after saying what it would take over from one that has the name."""
    shelf, revoking = context.library(), False
    taken = shelf.check_name(name)
    replacing = taken and st.checkbox(
        "A corpus has this name already. Replace it, keeping its decisions", key=f"replace {name}"
    )
    if replacing:
        fresh = not st.checkbox("Keep its boundary and name lists, unless new ones are given", value=True)
        try:
            replacing_corpus, said = successor(name, fresh)
        except AmbiguousInputError as error:
            raise InputError(f"{error.question} Untick the box above, or give new ones below.") from None
        if outside := len(corpus) - len(replacing_corpus):
            said = [*said, f"Set aside for being outside the boundary: {wording.count(outside, 'text')}."]
        corpus = replacing_corpus
        text.quiet(" ".join(said))
        if passed_on := replacement.describe_links(shelf, name):
            text.notice(passed_on)
            revoking = st.checkbox("Revoke these links instead")
    if st.button("Load and find its names", type="primary", disabled=taken and not replacing):
        if revoking:
            links.revoke_all(shelf, name)
        with st.spinner("Storing the corpus"):
            shelf.store(name, corpus, replacing=replacing)
        context.choose(name)
        del st.session_state["uploaded"]
        st.switch_page(shell.page("overview"))


def _radius(corpus: Corpus) -> float:
    return 3 if len(corpus) < 1000 else 1.2


def remarks(study: Study, *, key: str) -> None:
    """What the reader set aside or has to say, with the rows to download."""
    for note in study.corpus.notes:
        text.quiet(note)
    if reasons := documents.summary(study).set_aside:
        text.quiet("Rows set aside: " + "; ".join(f"{count:,} {reason}" for reason, count in reasons.items()) + ".")
        tables.downloads("set-aside", lambda: documents.set_aside(study), label="Rows set aside,", key=key)
