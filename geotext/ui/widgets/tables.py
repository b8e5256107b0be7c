"""Tables under plain headings, and plots."""

import math
from collections.abc import Callable, Mapping
from typing import Any

import pandas as pd
import plotly.graph_objects as go
import streamlit as st

from geotext.ui.widgets import downloads


def percent_column(label: str, explanation: str | None = None) -> Any:
    """Return the format of a column of shares."""
    return st.column_config.NumberColumn(label, format="percent", step=0.01, help=explanation)


def bar_column(label: str, explanation: str | None = None) -> Any:
    """Return the format of a column of bars from 0 to 1."""
    return st.column_config.ProgressColumn(
        label, format="%.2f", min_value=0, max_value=1, width=110, help=explanation, color="#1f6f8b"
    )


def share_bar_column(label: str, most: float) -> Any:
    """Return the format of a column of shares as bars, of which the longest is `most`."""
    return st.column_config.ProgressColumn(
        label,
        format="percent",
        step=0.01,
        min_value=0,
        max_value=max(round(float(most), 2), 0.01),
        width=140,
        color="#1f6f8b",
    )


def number_column(label: str, form: str = "%.2f", explanation: str | None = None) -> Any:
    """Return the format of a column of numbers."""
    return st.column_config.NumberColumn(label, format=form, help=explanation)


def show(
    table: pd.DataFrame,
    columns: Mapping[str, Any],
    *,
    height: int | None = None,
    csv: str | None = None,
    narrowed: bool = True,
    **options: Any,
) -> Any:
    """Show some columns under the given headings. With `csv`, a download follows; see `downloads.table`."""
    shown = pd.DataFrame(table[[name for name in columns if name in table]])
    # Streamlit would cut 65.7% down to 65%, beside a sentence that says 66%.
    steps = {name: form["type_config"].get("step") for name, form in columns.items() if isinstance(form, dict)}
    rounded = shown.round({name: round(-math.log10(step)) for name, step in steps.items() if step})
    with st.container(gap=None):
        state = st.dataframe(
            rounded, column_config=dict(columns), hide_index=True, height=height or "auto", placeholder="", **options
        )
        if csv:
            downloads.table(csv, shown.copy, narrowed=narrowed)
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
    """Show a table in which a click on any cell picks its row."""

    def picked() -> None:
        if cells := st.session_state[key]["selection"]["cells"]:
            on_pick(table.iloc[cells[0][0]])

    show(table, columns, height=height, csv=csv, key=key, on_select=picked, selection_mode="single-cell")


def chart(plot: go.Figure) -> None:
    """Show a plot without its toolbar."""
    st.plotly_chart(plot, config={"displayModeBar": False})


def row_in_address(table: pd.DataFrame, column: str, parameter: str) -> pd.Series:
    """Return the row whose value in a column the address gives as a parameter, or else the first row."""
    matching = table[table[column] == st.query_params.get(parameter)]
    return (matching if len(matching) else table).iloc[0]
