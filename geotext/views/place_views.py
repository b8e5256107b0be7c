"""Maps of the areas that are described, and plots of their words."""

from html import escape

import numpy as np
import pandas as pd
import plotly.graph_objects as go
import shapely

from geotext.places.association import HIGHER, LOWER
from geotext.places.pairs import AreaPair
from geotext.service.analyses.documents import Backdrop
from geotext.views import charts, layers, place_wording
from geotext.views.layers import Label, Layer, Style
from geotext.views.palette import BLUE, GREY, VERMILION

PAIR_COLOURS = (BLUE, VERMILION)
_DESCRIBED = Style(fill=BLUE, opacity=0.14, line="#7fa9c2", width=0.9)
_PLAIN = Style(fill=GREY, opacity=0.08, line="#aeb4b8", width=0.7)
_THIN = Style(hatched=True, opacity=0.45, line="#aeb4b8", width=0.6)
_ALIKE = Style(fill=BLUE, opacity=0.12, line=BLUE, width=1.8, dashed=True)
_SHADES = ("#f1eef6", "#bdc9e1", "#74a9cf", "#2b8cbe", "#045a8d")  # ColorBrewer's PuBu
_MAX_LABELS, _MAX_DOTS, _LABELLED_EACH = 150, 400, 16


def _chosen_style(colour: str) -> Style:
    return Style(fill=colour, opacity=0.35, line=colour, width=2.5)


def _labels(shapes: pd.DataFrame, authors: pd.Series, first: list[str]) -> Layer:
    """Label the areas that come `first`, and then the most peopled."""
    order = np.lexsort((-authors.fillna(0).to_numpy(float), ~shapes["area"].isin(first)))
    named = []
    for area, shape, shade in shapes.iloc[order[:_MAX_LABELS]].itertuples(index=False):
        if area in first:
            named.append(Label(shape, area, 13))
        elif shade is not None:
            named.append(Label(shade, area, 10.5, "minor"))
    return layers.labels(named)


def areas(shapes: pd.DataFrame, summary: pd.DataFrame, chosen: list[str], alike: list[str]) -> list[Layer]:
    """Return every area by whether it has a portrait, under one or two that are `chosen` and any that are `alike`."""
    drawn, on_top = [], []
    for (area, shape, shade), row in zip(shapes.itertuples(index=False), summary.itertuples(), strict=True):
        tip = f"{area}: {place_wording.FEW if pd.isna(row.authors) else f'{row.authors:,}'} authors"
        drawn.append((shade, _THIN if row.reason else _DESCRIBED if row.findings else _PLAIN, tip))
        if area in chosen:
            on_top.append((shape, _chosen_style(PAIR_COLOURS[chosen.index(area)]), ""))
        elif area in alike:
            on_top.append((shape, _ALIKE, ""))
    key = [(_chosen_style(colour), area) for area, colour in zip(chosen, PAIR_COLOURS, strict=False)]
    key += [(_ALIKE, "described alike")] if alike else []
    key += [(_DESCRIBED, "has words of its own"), (_PLAIN, "none stands out"), (_THIN, "too few authors")]
    return [layers.shapes([*drawn, *on_top]), _labels(shapes, summary["authors"], chosen + alike), layers.legend(key)]


def keeping_in_view(backdrop: Backdrop, shapes: pd.DataFrame, area: str) -> Layer:
    """Return a focus on the map's first view or, if an area lies beyond it, on the nearest town and the area."""
    shape = shapely.union_all(shapes.loc[shapes["area"] == area, "shape"].to_numpy(object))
    views = [shapely.box(*bounds) for bounds in backdrop.settlements.values() or [backdrop.bounds]]
    if shape.is_empty:
        return layers.focus(backdrop.bounds)
    largest = max(shapely.get_parts(shape), key=shapely.area)
    view = min(views, key=largest.distance)
    if view.contains(largest.centroid):
        return layers.focus(view.bounds)
    return layers.focus(shapely.total_bounds([view, largest]), margin=0.05)


def two_areas(shapes: pd.DataFrame, summary: pd.DataFrame, first: str, second: str) -> list[Layer]:
    """Return `areas` around two of them. The plot beside it has the key to their colours."""
    bounds = shapely.total_bounds(shapes.loc[shapes["area"].isin([first, second]), "shape"].to_numpy(object))
    focus = [layers.focus(bounds, margin=0.3)] if np.isfinite(bounds).all() else []
    *drawn, _ = areas(shapes, summary, [first, second], [])
    return [*focus, *drawn]


def theme(shapes: pd.DataFrame, shares: pd.DataFrame) -> list[Layer]:
    """Return the areas shaded by their shares of a theme, in equal steps, with the thin ones hatched."""
    known = shares.loc[~shares["thin"], "share"].dropna()
    edges = _round_steps(known.min(), known.max()) if len(known) else np.array([0.0, 1.0])
    colours = _SHADES[-(len(edges) - 1) :] if len(edges) > 2 else _SHADES[2:3]
    styles = [Style(fill=colour, opacity=0.78, line="#ffffff") for colour in colours]
    drawn = []
    for shade, row in zip(shapes["shade"], shares.itertuples(), strict=True):
        if row.thin:
            drawn.append((shade, _THIN, f"{row.area}: too few authors"))
        elif pd.isna(row.share):
            drawn.append((shade, _PLAIN, f"{row.area}: {place_wording.FEW} of {row.area_authors:,} authors"))
        else:
            tip = (
                f"{row.area}: about {place_wording.share(row.share)} ({row.authors:,} of {row.area_authors:,} authors)"
            )
            drawn.append((shade, styles[np.searchsorted(edges[1:-1], row.share, side="right")], tip))
    key: list[tuple[Style | None, str]] = [(None, "Authors who mention it")]
    if len(known):
        key += [(style, f"{100 * edges[i]:g} to {100 * edges[i + 1]:g}%") for i, style in enumerate(styles)]
    if (~shares["thin"] & shares["share"].isna()).any():
        key.append((_PLAIN, place_wording.FEW))
    key.append((_THIN, "too few authors"))
    return [layers.shapes(drawn), _labels(shapes, shares["area_authors"], []), layers.legend(key)]


def _round_steps(low: float, high: float) -> np.ndarray:
    """Return round, evenly spaced edges around two shares, for no more classes than there are shades."""
    for step in np.array([0.1, 0.2, 0.5, 1, 2, 3, 5, 10, 15, 20]) / 100:
        first, last = np.floor(low / step), np.floor(min(high, 0.999) / step) + 1
        if last - first <= len(_SHADES):
            break
    return np.asarray(np.minimum(np.arange(first, last + 1) * step, 1).round(4))


def pair(found: AreaPair) -> go.Figure:
    """Return each term's share in one area against the other. The axes are square roots, so rare terms have room."""
    terms = found.terms.head(_MAX_DOTS)
    x, y = (np.sqrt(terms[f"{side}_share"].fillna(0).to_numpy()) for side in ("first", "second"))
    top = max(x.max(initial=0.1), y.max(initial=0.1)) * 1.06
    tips = np.array(
        [
            f"{escape(row.term)}: {place_wording.share(row.first_share)} and {place_wording.share(row.second_share)}"
            for row in terms.itertuples()
        ],
        object,
    )
    line = {"color": GREY, "width": 1, "dash": "dot"}
    traces = [go.Scatter(x=[0, top], y=[0, top], mode="lines", line=line, hoverinfo="skip", showlegend=False)]
    groups = [("", GREY, "no clear difference")]
    groups += [
        (name, colour, f"more in {escape(name)}") for name, colour in zip(found.names, PAIR_COLOURS, strict=True)
    ]
    colours = terms["said_more_in"].map({name: colour for name, colour, _ in groups}).tolist()
    for name, colour, label in groups:
        own = (terms["said_more_in"] == name).to_numpy()
        marker = {"color": colour, "size": 9 if name else 5, "opacity": 0.9 if name else 0.35}
        traces.append(
            go.Scatter(
                x=x[own], y=y[own], mode="markers", marker=marker, name=label, hovertext=tips[own], hoverinfo="text"
            )
        )
    across, up = (f"Share of authors in {escape(name)}" for name in found.names)
    figure = charts.figure(traces, across, up, 560)
    ticks = np.array([0, 1, 5, 10, 20, 30, 50, 75, 100])
    axis = {"tickvals": np.sqrt(ticks / 100), "ticktext": [f"{tick}%" for tick in ticks], "range": [-0.03 * top, top]}
    is_labelled = terms.groupby("said_more_in").cumcount().to_numpy() < _LABELLED_EACH
    notes = _place_labels(terms["term"][is_labelled].tolist(), x[is_labelled] / top, y[is_labelled] / top)
    annotations = [
        {"x": x[row], "y": y[row], "text": escape(terms["term"].iloc[row]), "font": {"color": colours[row], "size": 13}}
        | note
        for row, note in zip(np.flatnonzero(is_labelled), notes, strict=True)
        if note
    ]
    return figure.update_layout(xaxis=axis, yaxis=axis, annotations=annotations)


def _place_labels(texts: list[str], x: np.ndarray, y: np.ndarray) -> list[dict[str, object]]:
    """Return where each label goes beside its point, given from 0 to 1, or nothing if there is no room."""
    taken: list[tuple[float, float, float]] = []
    placed: list[dict[str, object]] = []
    height = 0.034
    for text, across, up in zip(texts, x, y, strict=True):
        half = 0.0055 * len(text) + 0.008
        placed.append({})
        for side, level in ((1, 0), (-1, 0), (1, 1), (1, -1), (-1, 1), (-1, -1)):
            middle, row = across + side * half, up + level * height * 0.8
            is_free = all(abs(middle - m) > half + h or abs(row - r) >= height * 0.8 for m, r, h in taken)
            if is_free and half - 0.03 <= middle <= 1 - half and row > -0.01:
                taken.append((middle, row, half))
                anchor = "left" if side > 0 else "right"
                placed[-1] = {"showarrow": False, "xanchor": anchor, "xshift": 4 * side, "yshift": 13 * level}
                break
    return placed


def association(words: pd.DataFrame, low: str, high: str) -> go.Figure:
    """Return each word's share where the values are low and where they are high, joined by a line."""
    rows = pd.concat([words[words["goes_with"] == side].head(10) for side in (HIGHER, LOWER)])
    at_low, at_high = rows["share_at_low"].fillna(0).to_numpy(), rows["share_at_high"].fillna(0).to_numpy()
    level = np.arange(len(rows)) + 0.7 * (rows["goes_with"] == LOWER).to_numpy()
    gap = np.full(len(rows), np.nan)
    links = {"x": np.column_stack([at_low, at_high, gap]).ravel(), "y": np.column_stack([level, level, gap]).ravel()}
    traces = [
        go.Scatter(**links, mode="lines", line={"color": "#b9bfc4", "width": 2}, hoverinfo="skip", showlegend=False)
    ]
    for column, name, colour in (("share_at_low", low, VERMILION), ("share_at_high", high, BLUE)):
        tips = rows[column].map(place_wording.share)
        marker = {"color": colour, "size": 11}
        traces.append(
            go.Scatter(
                x=rows[column].fillna(0),
                y=level,
                mode="markers",
                marker=marker,
                name=escape(name),
                hovertext=tips,
                hoverinfo="text",
            )
        )
    figure = charts.figure(traces, "Share of authors who write it", "", 120 + 22 * len(rows))
    labels = {"tickvals": level, "ticktext": rows["term"].map(escape), "autorange": "reversed", "zeroline": False}
    return figure.update_layout(xaxis={"tickformat": ".0%", "rangemode": "tozero"}, yaxis=labels)
