"""One section of the report."""

from collections.abc import Sequence
from dataclasses import dataclass

import pandas as pd
import plotly.graph_objects as go

from geotext.views.layers import Layer


@dataclass(frozen=True, eq=False)
class Section:
    """One result in the report: a sentence, a table, and perhaps a map or a plot.

    A table with long cells is shown `as_cards`: one for each row, headed by its first cell.
    """

    title: str
    lead: str
    table: pd.DataFrame
    layers: Sequence[Layer] = ()
    plot: go.Figure | None = None
    as_cards: bool = False
