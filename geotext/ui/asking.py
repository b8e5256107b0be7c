"""Uploading texts for a model to answer."""

import pandas as pd
import streamlit as st

from geotext.corpus import questions
from geotext.corpus.options import Upload
from geotext.corpus.texts import join_fields
from geotext.ui import text
from geotext.ui.waiting import wait


def upload(key: str) -> tuple[str, pd.DataFrame] | None:
    """What identifies the uploaded file, and its texts."""
    file = st.file_uploader("A table with a column of texts", key=f"texts to {key}", label_visibility="collapsed")
    if file is None:
        text.quiet("CSV, Excel, Parquet or JSON, with a column of text and perhaps one of ids. It is not stored.")
        return None
    if st.session_state.get("asked", (None,))[0] != file.file_id:
        read = wait("Reading the file", file.file_id, lambda: questions.read(Upload(file.name, file.getvalue())))
        st.session_state["asked"] = (file.file_id, read)
    texts = st.session_state["asked"][1]
    text.quiet(f"Reading the text from: {', '.join(texts.columns)}.")
    return file.file_id, texts


def with_texts(answers: pd.DataFrame, texts: pd.DataFrame, most: int = 2000) -> pd.DataFrame:
    """The first answers, each beside its text."""
    return answers.head(most).assign(text=join_fields(texts.head(most)))
