"""Located texts, the paper's surfaces, and the errors of each method."""

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from geotext.arrays import Floats
from geotext.locate.explanation import REGION_PROBABILITIES, LocationExplanation
from geotext.spatial.space import Space
from geotext.spatial.surface import Surface
from geotext.views import layers, wording
from geotext.views.charts import figure
from geotext.views.layers import Layer, Style
from geotext.views.palette import BLUE, BROWN, GREEN, GREY, INK, ORANGE, PURPLE, VERMILION

METHOD_NAMES = {
    "default": "Default",
    "lda": "Topics (LDA)",
    "rcs": "Regions (RCS)",
    "dcs": "Directions (DCS)",
    "centre": "Always the centre",
    "random": "At random",
}
_COLOURS = dict(zip(METHOD_NAMES, (BLUE, ORANGE, GREEN, PURPLE, BROWN, GREY), strict=True))
_RING = Style(line=INK, width=1.5, dashed=True)
_STRENGTHS = ("above the usual", "high", "higher", "highest")


def verdict(answer: LocationExplanation) -> str:
    """Return a sentence or two on where a text is from, and how sure that is."""
    if not answer.informative:
        return "This text says little or nothing about place, so there is no best guess."
    radius = wording.distance(answer.radius80_m)
    coverage = f"Four times in five, a text like this is within {radius} of the dot."
    best = answer.neighbourhoods.head(1).query("probability >= 0.3")
    if best.empty:
        return coverage
    return f"This is most likely from {best['term'].iloc[0]}. {coverage}"


def answer_map(space: Space, answer: LocationExplanation) -> list[Layer]:
    """Return the map layers of one text's point, radius and probability regions, if it tells of place."""
    if not answer.informative:
        return []
    circle = space.shape_in_degrees(space.circle(answer.xy, answer.radius80_m))
    bands, key = layers.nested(
        [space.shape_in_degrees(shape) for shape in answer.surface.regions],
        BLUE,
        [f"{band:.0%} region" for band in REGION_PROBABILITIES],
    )
    return [
        layers.focus(circle.bounds, margin=0.9),
        layers.shapes([*bands, (circle, _RING, "")]),
        layers.points(space.to_lonlat(answer.xy[None]), VERMILION, radius=5, opacity=1, z=630),
        layers.legend([(VERMILION, "best guess"), (_RING, "80% radius"), *key]),
    ]


def positions_map(space: Space, table: pd.DataFrame, chosen: int | None) -> list[Layer]:
    """Return the map layers of the located texts that tell of place, with the radius of any `chosen` row."""
    xy = space.project(table["latitude"].to_numpy(), table["longitude"].to_numpy())
    dots = layers.points(space.to_lonlat(xy[table["telling"].to_numpy()]), VERMILION)
    if chosen is None or not table["telling"].iloc[chosen]:
        return [dots, layers.legend([(VERMILION, "a located text")])]
    circle = space.shape_in_degrees(space.circle(xy[chosen], table["radius80_m"].iloc[chosen]))
    return [
        dots,
        layers.shapes([(circle, _RING, "")]),
        layers.points(space.to_lonlat(xy[[chosen]]), INK, radius=6, opacity=1, z=630),
        layers.legend([(VERMILION, "a located text"), (INK, "the chosen text"), (_RING, "80% radius")]),
    ]


def nearest_row(space: Space, table: pd.DataFrame, spot: tuple[float, float]) -> int | None:
    """Return the row of the dot of `positions_map` that is nearest to a latitude and longitude, if there are dots."""
    rows = np.flatnonzero(table["telling"])
    xy = space.project(table["latitude"].to_numpy()[rows], table["longitude"].to_numpy()[rows])
    clicked = space.project(np.array(spot[:1]), np.array(spot[1:]))
    return int(rows[space.distance_m(xy, np.broadcast_to(clicked, xy.shape)).argmin()]) if len(rows) else None


def signature_map(space: Space, surface: Surface, title: str, marked: tuple[Floats, str] | None) -> list[Layer]:
    """Return the map layers of a topic's, region's, direction's or word's surface, with a labelled point if any."""
    bands, key = layers.nested([space.shape_in_degrees(shape) for shape in surface.regions], PURPLE, _STRENGTHS)
    if marked is None:
        return [layers.shapes(bands), layers.legend([(None, title), *key])]
    return [
        layers.shapes(bands),
        layers.points(marked[0], VERMILION, radius=5, opacity=1),
        layers.legend([(None, title), *key, (VERMILION, marked[1])]),
    ]


def error_map(degrees: Floats, error_m: Floats, scale_m: float) -> list[Layer]:
    """Return the map layers of the test texts at their true positions, coloured by error.

    The classes follow the corpus's size and not the errors, so that methods can be compared.
    """
    near, far = (float(f"{scale_m * share:.1g}") for share in (0.2, 0.7))
    classes = [
        (error_m <= near, BLUE, f"within {wording.distance(near)}"),
        ((error_m > near) & (error_m <= far), ORANGE, f"within {wording.distance(far)}"),
        (error_m > far, VERMILION, "farther off"),
    ]
    key = [(None, "Where the text was, and its error"), *((colour, label) for _, colour, label in classes)]
    return [*(layers.points(degrees[rows], colour) for rows, colour, _ in classes), layers.legend(key)]


def _lines(table: pd.DataFrame, x: str, y: str) -> list[go.Scatter]:
    return [
        go.Scatter(
            x=rows[x],
            y=rows[y],
            name=METHOD_NAMES[method],
            mode="lines",
            line={"color": _COLOURS[method], "dash": "dot" if method in ("centre", "random") else "solid"},
        )
        for method, rows in table.groupby("method", sort=False)
    ]


def error_curves(curves: pd.DataFrame) -> go.Figure:
    """Return the plot of each method's cumulative distribution of errors."""
    table = curves.assign(km=curves["error_m"] / 1000)
    plot = figure(_lines(table, "km", "share"), "Error (km)", "Texts placed at least this well", 400)
    return plot.update_yaxes(tickformat=".0%").update_xaxes(range=[0, table.query("share <= 0.9")["km"].max()])


def answered(table: pd.DataFrame) -> go.Figure:
    """Return the plot of each method's median error when it answers only for the texts that it is surest of."""
    lines = _lines(table.assign(km=table["median_m"] / 1000), "answered", "km")
    plot = figure(lines, "Share of texts answered, surest first", "Median error (km)", 400)
    return plot.update_xaxes(tickformat=".0%").update_yaxes(rangemode="tozero")


def experiment_verdict(summary: pd.DataFrame) -> str:
    """Return the experiment's result in words, from the summary's rows for one treatment of place names."""
    median = summary.set_index("method")["median_m"]
    said = f"Half of {summary['texts'].iloc[0]:,} unseen texts are placed within {wording.distance(median['default'])}"
    papers = median.drop(["default", "centre", "random"])
    if len(papers):
        said += f". The best of the paper's methods, {papers.idxmin().upper()}, gets {wording.distance(papers.min())}"
    return f"{said}, and always naming the centre gets {wording.distance(median['centre'])}."
