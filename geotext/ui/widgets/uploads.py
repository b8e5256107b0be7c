"""A file uploader whose files outlast a move to another tab or page."""

from dataclasses import dataclass

import streamlit as st

from geotext.corpus.options import Upload
from geotext.ui.widgets import text

_HELD = "uploaded files"


@dataclass(frozen=True)
class UploadedFiles:
    """The `files` of one uploader, and an `id` that is the same for as long as they are."""

    id: str = ""
    files: tuple[Upload, ...] = ()

    def __bool__(self) -> bool:
        return bool(self.files)


def uploader(
    label: str, *, key: str, several: bool = False, explanation: str | None = None, show_label: bool = True
) -> UploadedFiles:
    """Show an uploader, and return its files. Streamlit forgets them once it is out of sight, so they are held here."""
    held: dict[str, UploadedFiles] = st.session_state.setdefault(_HELD, {})

    def hold() -> None:
        given = st.session_state[key]
        files = given if several else list(filter(None, [given]))
        forget_with(key)
        held[key] = UploadedFiles(
            " ".join(file.file_id for file in files), tuple(Upload(file.name, file.getvalue()) for file in files)
        )

    in_sight = st.file_uploader(
        label,
        accept_multiple_files=several,
        key=key,
        on_change=hold,
        help=explanation,
        label_visibility="visible" if show_label else "collapsed",
    )
    uploaded = held.get(key, UploadedFiles())
    if uploaded and not in_sight:
        with st.container(horizontal=True, vertical_alignment="center"):
            with st.container(width="content"):
                text.caption(f"Using {', '.join(file.name for file in uploaded.files)}, which you uploaded earlier.")
            st.button("Remove", key=f"remove {key}", on_click=forget_with, args=(key,))
    return uploaded


def forget_with(key: str) -> None:
    """Drop the files that an uploader holds, and those of any uploaders that have its id in their keys."""
    held: dict[str, UploadedFiles] = st.session_state.get(_HELD, {})
    if uploaded := held.pop(key, None):
        for dependent in [other for other in held if uploaded.id in other]:
            del held[dependent]
