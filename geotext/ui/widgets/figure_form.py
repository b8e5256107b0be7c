"""The choice of a figure's extent, size, resolution and inset."""

from typing import Any

import streamlit as st

from geotext.errors import InputError
from geotext.ui.widgets import text
from geotext.views.figure_options import AUTOMATIC, DEFAULT_DPI, MIDDLE, WHOLE, FigureOptions

_TYPED = "typed"
_EXTENTS = {WHOLE: "The whole area", MIDDLE: "Its crowded middle", _TYPED: "These bounds…"}
_SIZES = {
    AUTOMATIC: "The city's shape",
    "slide": "A slide",
    "page": "A page",
    "square": "A square",
    "column": "A column",
    _TYPED: "These millimetres…",
}
_INSETS = {AUTOMATIC: "If it is crowded", "yes": "Always", "no": "Never"}
_KEPT: dict[str, Any] = {"persist_state": "session"}


def ask(stem: str) -> FigureOptions | None:
    """Show the choices behind a button, and return them, or say why they cannot be drawn and return None."""

    def choose(label: str, choices: dict[str, str], typed: str = "", example: str = "") -> str:
        key = f"figure {stem} {label}"
        chosen = str(st.selectbox(label, list(choices), format_func=choices.__getitem__, key=key, **_KEPT))
        if chosen != _TYPED:
            return chosen
        return str(st.text_input(typed, placeholder=example, key=f"{key} typed", **_KEPT) or next(iter(choices)))

    with st.popover("Size and frame", icon=":material/crop:", type="tertiary"):
        extent = choose("Extent", _EXTENTS, "West, south, east, north", "11.5, 48.1, 11.6, 48.2")
        size = choose("Size", _SIZES, "Width and height", "180x120")
        inset = choose("Enlarge the middle", _INSETS)
        dpi = st.selectbox("Dots an inch", (100, DEFAULT_DPI, 300, 600), 1, key=f"figure {stem} dpi", **_KEPT)
    try:
        return FigureOptions(extent, size, dpi, inset)
    except InputError as error:
        text.notice(error.on_page, problem=True)
        return None
