"""Plots. Plotly reads some tags in its labels, so users' text is escaped on the way in."""

from collections.abc import Sequence
from html import escape

import pandas as pd
import plotly.graph_objects as go

from geotext.spatial.predictors import BINS, STEPS_PER_BIN
from geotext.views.name_maps import OUTCOME_COLOURS
from geotext.views.palette import BLUE, GREY, TERMS, VERMILION, translucent
from geotext.views.wording import PREDICTOR_NAMES

L_AXES = ("Distance (km)", "Ripley's L (km)")


def figure(traces: Sequence[object], x: str, y: str, height: int = 360) -> go.Figure:
    """Return a figure in the dashboard's layout, with the titles `x` and `y` on its axes."""
    layout = {
        "template": {},
        "height": height,
        "margin": {"l": 10, "r": 10, "t": 10, "b": 10},
        "legend": {"orientation": "h", "y": 1.02, "yanchor": "bottom", "traceorder": "normal"},
        "xaxis": {"title": {"text": x}},
        "yaxis": {"title": {"text": y}},
    }
    return go.Figure(traces, layout)


def chance_colour(colour: str) -> str:
    """Return the colour of the band that chance gives, beside a curve of this colour."""
    return translucent(colour, 0.16)


def l_curves(terms: Sequence[tuple[str, str, pd.DataFrame]]) -> go.Figure:
    """Return the L curves of some terms, each given as its text, its colour and its `ripley.curve`."""
    traces = []
    for i, (text, colour, curve) in enumerate(terms):
        km = curve / 1000
        x, name = km["radius_m"], escape(text)
        bins = km.iloc[1:].groupby([step // STEPS_PER_BIN for step in range(BINS * STEPS_PER_BIN)]).mean()
        band = {"x": x, "mode": "lines", "line": {"width": 0}, "hoverinfo": "skip"}
        traces += [
            go.Scatter(y=km["low_m"], showlegend=False, **band),
            go.Scatter(
                y=km["high_m"],
                fill="tonexty",
                fillcolor=chance_colour(colour),
                name="chance",
                showlegend=i == 0,
                **band,
            ),
            go.Scatter(x=x, y=km["authors_l_m"], mode="lines", line={"color": colour, "width": 2.5}, name=name),
            go.Scatter(
                x=bins["radius_m"],
                y=bins["l_m"],
                mode="markers",
                marker={"color": colour, "symbol": "diamond-open", "size": 8},
                name="the paper's ten bins, all texts",
                showlegend=i == 0,
            ),
        ]
    return figure(traces, *L_AXES)


def thresholds(sweep: pd.DataFrame) -> go.Figure:
    """Return each forest's F against its threshold."""
    traces = [
        go.Scatter(x=rows["threshold"], y=rows["f"], name=model, line={"color": colour})
        for (model, rows), colour in zip(sweep.groupby("model", sort=False), TERMS, strict=False)
    ]
    return figure(traces, "Threshold", "Mean F on the test halves")


def importance(table: pd.DataFrame) -> go.Figure:
    """Return bars of each predictor's Gini importance."""
    rows = table.iloc[::-1]
    bars = go.Bar(
        x=rows["gini_importance"], y=rows["predictor"].map(PREDICTOR_NAMES), orientation="h", marker={"color": BLUE}
    )
    return figure([bars], "Share of the decrease in Gini impurity", "", 560)


def correlations(table: pd.DataFrame) -> go.Figure:
    """Return a heat map of the predictors' correlations."""
    names = [PREDICTOR_NAMES.get(name, "Is a name") for name in table["predictor"]]
    scale = [[0, VERMILION], [0.5, "#f7f7f7"], [1, BLUE]]
    cells = go.Heatmap(
        z=table.drop(columns="predictor"), x=names, y=names, zmin=-1, zmax=1, colorscale=scale, colorbar={"title": "r"}
    )
    return figure([cells], "", "", 640).update_yaxes(autorange="reversed")


def bias(areas: pd.DataFrame, attribute: str, title: str) -> go.Figure:
    """Return a plot of each area's density of texts against one of its attributes."""
    traces = [
        go.Scatter(
            x=rows[attribute],
            y=rows["documents_per_km2"],
            mode="markers",
            name=outcome,
            hovertext=rows["name"].map(escape),
            marker={"color": OUTCOME_COLOURS.get(outcome, GREY), "size": 9, "opacity": 0.8},
        )
        for outcome, rows in areas.groupby("outcome")
    ]
    return figure(traces, escape(title), "Texts per km²")
