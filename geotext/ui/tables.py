"""Tables under plain headings, plots, and downloads."""

import math
from collections.abc import Callable, Mapping, Sequence
from functools import partial
from typing import Any

import pandas as pd
import plotly.graph_objects as go
import streamlit as st

from geotext.corpus import writing

LAYER_FORMATS = (".csv", ".gpkg", ".geojson")
_FORMATS = {".csv": "CSV", ".gpkg": "GeoPackage", ".geojson": "GeoJSON"}


def share(label: str, explanation: str | None = None) -> Any:
    return st.column_config.NumberColumn(label, format="percent", step=0.01, help=explanation)


def bar(label: str, explanation: str | None = None) -> Any:
    return st.column_config.ProgressColumn(
        label, format="%.2f", min_value=0, max_value=1, width=110, help=explanation, color="#1f6f8b"
    )


def figure(label: str, form: str = "%.2f", explanation: str | None = None) -> Any:
    return st.column_config.NumberColumn(label, format=form, help=explanation)


def show(
    table: pd.DataFrame,
    columns: Mapping[str, Any],
    *,
    height: int | None = None,
    csv: str | None = None,
    **options: Any,
) -> Any:
    """Only the given columns, under the given headings. With `csv`, a download of that name follows."""
    shown = pd.DataFrame(table[[name for name in columns if name in table]])
    # Streamlit would cut 65.7% down to 65%, beside a sentence that says 66%.
    steps = {name: form["type_config"].get("step") for name, form in columns.items() if isinstance(form, dict)}
    rounded = shown.round({name: round(-math.log10(step)) for name, step in steps.items() if step})
    with st.container(gap=None):
        state = st.dataframe(
            rounded, column_config=dict(columns), hide_index=True, height=height or "auto", placeholder="", **options
        )
        if csv:
            downloads(csv, shown.copy)
    return state


def pick(
    table: pd.DataFrame,
    columns: Mapping[str, Any],
    *,
    key: str,
    on_pick: Callable[[pd.Series], object],
    height: int | None = None,
    csv: str | None = None,
) -> None:
    """A table in which a click on any cell picks its row."""

    def picked() -> None:
        if cells := st.session_state[key]["selection"]["cells"]:
            on_pick(table.iloc[cells[0][0]])

    show(table, columns, height=height, csv=csv, key=key, on_select=picked, selection_mode="single-cell")


def downloads(
    stem: str, build: Callable[[], pd.DataFrame], formats: Sequence[str] = (".csv",), *, label: str = "", key: str = ""
) -> None:
    """A button for each format. The file is only built on a click."""

    def contents(suffix: str) -> bytes:
        return writing.to_bytes(build(), suffix, layer=stem)

    with st.container(horizontal=True, width="content"):
        for suffix in formats:
            download(f"{label} {_FORMATS[suffix]}".strip(), partial(contents, suffix), f"{stem}{suffix}", key=key)


def download(label: str, build: Callable[[], bytes], file: str, *, key: str = "") -> None:
    st.download_button(
        label, build, file, key=f"download {key}{file}", on_click="ignore", icon=":material/download:", type="tertiary"
    )


def download_all(results: Mapping[str, pd.DataFrame]) -> None:
    with st.container(horizontal=True):
        for name, table in results.items():
            downloads(name, table.copy, label=name.replace("_", " ").capitalize())


def chart(plot: go.Figure) -> None:
    st.plotly_chart(plot, config={"displayModeBar": False})
