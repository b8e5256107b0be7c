"""Uploading texts for a model to answer."""

import pandas as pd
import streamlit as st

from geotext.corpus import header_detection, query_texts
from geotext.corpus.texts import join_fields
from geotext.errors import InputError
from geotext.service.lru import LruCache
from geotext.ui.widgets import text, uploads
from geotext.ui.widgets.progress import run_job


def ask(purpose: str) -> query_texts.QueryTexts | None:
    """Ask for a file and its columns, and return its rows once there is one. `purpose` tells uploaders apart."""
    upload = uploads.uploader("A table with a column of texts", key=f"texts to {purpose}", show_label=False)
    if not upload:
        text.caption(
            "CSV, Excel, Parquet or JSON, with a column of text. You get your rows back with the answers beside them. "
            "The file is not stored."
        )
        return None
    held: LruCache = st.session_state.setdefault(f"tables to {purpose}", LruCache(2))
    found = run_job(
        "Reading the file", upload.id, lambda: held.get(upload.id, lambda: query_texts.parse(upload.files[0]))
    )
    headers = [column for column in found[0][1].select_dtypes("str") if column != header_detection.OVERFLOW]
    guessed = query_texts.guess_columns(found)
    with st.container(horizontal=True):
        chosen = st.multiselect(
            "The text is in",
            headers,
            guessed.text,
            key=f"text of {upload.id}",
            select_all=False,
            persist_state="session",
            width=420,
        )
        id_column = st.selectbox(
            "The ids are in",
            ["", *headers],
            ["", *headers].index(guessed.id or ""),
            lambda column: column or "(none: count from 1)",
            key=f"id of {upload.id}",
            persist_state="session",
            width=240,
        )
    if not chosen:
        raise InputError("Choose the column that holds the text.")
    choice = (upload.id, tuple(chosen), id_column)
    return held.get(choice, lambda: query_texts.from_tables(found, text=chosen, id_column=id_column))


def with_texts(answers: pd.DataFrame, asked: query_texts.QueryTexts, most: int = 2000) -> pd.DataFrame:
    """Return the first answers, each beside the text as it was read."""
    return answers.head(most).assign(text=join_fields(asked.texts.head(most)))
