"""Uploading texts for a model to answer."""

from collections.abc import Hashable

import pandas as pd
import streamlit as st

from geotext.corpus import header_detection, query_texts
from geotext.corpus.options import Upload
from geotext.corpus.texts import join_fields
from geotext.errors import InputError
from geotext.service.lru import LruCache
from geotext.ui import text
from geotext.ui.waiting import wait


def upload(key: str) -> tuple[Hashable, query_texts.QueryTexts] | None:
    """Ask for a file and its columns. Returns what identifies that choice, and the rows."""
    file = st.file_uploader("A table with a column of texts", key=f"texts to {key}", label_visibility="collapsed")
    if file is None:
        text.quiet(
            "CSV, Excel, Parquet or JSON, with a column of text. You get your rows back with the answers beside them. "
            "The file is not stored."
        )
        return None
    held: LruCache = st.session_state.setdefault("asked", LruCache(2))
    upload = Upload(file.name, file.getvalue())
    found = wait("Reading the file", file.file_id, lambda: held.get(file.file_id, lambda: query_texts.parse(upload)))
    headers = [column for column in found[0][1].select_dtypes("str") if column != header_detection.OVERFLOW]
    guessed = query_texts.guess_columns(found)
    with st.container(horizontal=True):
        chosen = st.multiselect(
            "The text is in", headers, guessed.text, key=f"text of {file.file_id}", select_all=False, width=420
        )
        id_column = st.selectbox(
            "The ids are in",
            ["", *headers],
            ["", *headers].index(guessed.id or ""),
            lambda column: column or "(none: count from 1)",
            key=f"id of {file.file_id}",
            width=240,
        )
    if not chosen:
        raise InputError("Choose the column that holds the text.")
    identity = (file.file_id, tuple(chosen), id_column)
    return identity, held.get(identity, lambda: query_texts.from_tables(found, text=chosen, id_column=id_column))


def with_texts(answers: pd.DataFrame, asked: query_texts.QueryTexts, most: int = 2000) -> pd.DataFrame:
    """The first answers, each beside the text as it was read."""
    return answers.head(most).assign(text=join_fields(asked.texts.head(most)))
