"""Classified posts on a map and through time, and how well models carry from city to city."""

from collections.abc import Iterable, Mapping
from html import escape
from itertools import cycle

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from geotext.classify.experiment import DEFAULT, PLAIN
from geotext.classify.features import GROUPS
from geotext.classify.score_tables import NEMENYI_LEVEL
from geotext.service.analyses.classify import ClassMap
from geotext.views import wording
from geotext.views.charts import figure
from geotext.views.palette import BLUE, BROWN, GREEN, GREY, ORANGE, PURPLE, VERMILION

LEARNER_NAMES = {
    "tree": "Decision tree",
    "ripper": "Rules (RIPPER)",
    "svm": "Linear SVM",
    "bayes": "Naive Bayes",
    "forest": "Random forest",
}


def colours(labels: Iterable[str]) -> dict[str, str]:
    """Return a colour for each distinct label."""
    return dict(zip(sorted(set(labels)), cycle((BLUE, VERMILION, GREEN, PURPLE, ORANGE, BROWN))))


def classes_verdict(classes: ClassMap) -> str:
    """Return a sentence that counts a classified corpus's notable classes."""
    found = ", ".join(f"{count:,} “{label}”" for label, count in classes.counts.head(6).items())
    return f"Of {wording.count(classes.texts, 'text')}, the model marks {found or 'none as out of the ordinary'}."


def timeline(table: pd.DataFrame, colour: Mapping[str, str]) -> go.Figure:
    """Return stacked bars of the posts in each period, from `counts_over_time`."""
    bars = [
        go.Bar(x=rows["date"], y=rows["posts"], name=escape(label), marker={"color": colour[label]})
        for label, rows in table.groupby("label")
    ]
    return figure(bars, "", "Posts", 260).update_layout(barmode="stack", showlegend=True)


def learning_curve(curve: pd.DataFrame) -> go.Figure:
    """Return weighted F1 against the number of labels, for each way of choosing the posts."""
    traces = [
        go.Scatter(x=rows["labels"], y=rows["weighted_f1"], name=chosen, line={"color": colour})
        for (chosen, rows), colour in zip(curve.groupby("chosen", sort=False), (BLUE, GREY), strict=True)
    ]
    return figure(traces, "Posts labelled", "Weighted F1 on posts held back", 300)


def transfer_verdict(summary: pd.DataFrame) -> str:
    """Return the experiment's result in two sentences, from its `summary`."""
    across = summary[summary["scope"] == "across"].set_index("method")["median"]
    papers = summary[(summary["scope"] == summary["scope"].iloc[0]) & summary["method"].isin(list(GROUPS))]
    best = papers.loc[papers["median"].idxmax()]
    theirs = f"The paper's best feature group, {best['method']}, scores {best['median']:.2f}"
    if across.empty:
        return f"{theirs} out of 1 on unseen posts of the same city. Add another labelled corpus to see if it travels."
    return (
        f"Taught in one city and tested in another, the default typically scores {across[DEFAULT]:.2f} out of 1, "
        f"against {across[PLAIN]:.2f} for a plain model of words. {theirs}."
    )


def spread(scores: pd.DataFrame) -> go.Figure:
    """Return box plots of each method's weighted F1 over the cases."""
    boxes = [
        go.Box(
            x=rows["weighted_f1"],
            name=method,
            marker={"color": _method_colour(method), "size": 4},
            line={"width": 1.3},
        )
        for method, rows in scores.groupby("method", sort=False)
    ]
    plot = figure(boxes, "Weighted F1, from 0 to 1", "", 140 + 32 * len(boxes))
    return plot.update_layout(showlegend=False).update_yaxes(autorange="reversed")


def _method_colour(method: str) -> str:
    if method in GROUPS:
        return GREY
    return BROWN if method == PLAIN else BLUE


def matrix(pairs: pd.DataFrame) -> go.Figure:
    """Return a heat map of one method's weighted F1, by the city that trains and the city that is tested."""
    wide = pairs.pivot(index="train", columns="test", values="weighted_f1")
    cells = go.Heatmap(
        z=wide,
        x=wide.columns.map(escape),
        y=wide.index.map(escape),
        text=wide.map(lambda value: "" if np.isnan(value) else f"{value:.2f}"),
        texttemplate="%{text}",
        colorscale=[[0, "#f4e9d8"], [1, "#5aa9cf"]],
        showscale=False,
        hoverongaps=False,
    )
    plot = figure([cells], "Tested in", "Taught in", 200 + 28 * len(wide))
    return plot.update_xaxes(type="category").update_yaxes(type="category", autorange="reversed", showgrid=False)


def critical_distances(ranks: pd.DataFrame, critical: float) -> go.Figure:
    """Return the feature groups by mean rank, with a bar joining those that Nemenyi's test cannot tell apart."""
    rank = ranks["mean_rank"].to_numpy()
    reach = np.searchsorted(rank, rank + critical, side="right") - 1
    cliques = [(i, j) for i, j in enumerate(reach) if j > i and (i == 0 or j > reach[i - 1])]
    traces = [
        go.Scatter(
            x=rank[[i, j]],
            y=[-0.7 - 0.45 * row] * 2,
            mode="lines",
            line={"color": VERMILION, "width": 4},
            name=f"no difference at p = {NEMENYI_LEVEL}",
            showlegend=row == 0,
        )
        for row, (i, j) in enumerate(cliques)
    ]
    height = np.arange(len(rank))[::-1]
    traces.append(
        go.Scatter(
            x=rank,
            y=height,
            text=ranks["method"],
            mode="markers+text",
            textposition="middle right",
            marker={"color": BROWN},
            error_y={
                "symmetric": False,
                "array": 0 * height,
                "arrayminus": height + 0.7 + 0.45 * len(cliques),
                "width": 0,
                "thickness": 0.6,
            },
            showlegend=False,
            cliponaxis=False,
        )
    )
    plot = figure(traces, f"Mean rank, 1 being best (critical distance {critical:.2f})", "", 170 + 26 * len(rank))
    return plot.update_yaxes(visible=False).update_xaxes(range=[1, len(rank) + 0.8], showgrid=False)
