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
_STRENGTHS = ("above the usual", "high", "higher", "highest")


def verdict(answer: LocationExplanation) -> str:
    """Return a sentence or two on where a text is from, and how sure that is."""
    radius = wording.distance(answer.radius80_m)
    if not answer.informative:
        return (
            "This text says little or nothing about place. The dot is only where texts usually are, "
            f"and it could be anywhere within {radius} of it."
        )
    coverage = f"Four times in five, a text like this is within {radius} of the dot."
    best = answer.neighbourhoods.head(1).query("probability >= 0.3")
    if best.empty:
        return coverage
    return f"This is most likely from {best['term'].iloc[0]}. {coverage}"


def answer_map(space: Space, answer: LocationExplanation) -> list[Layer]:
    """Return the map layers of one text's point, radius and probability regions."""
    circle = space.shape_in_degrees(space.circle(answer.xy, answer.radius80_m))
    ring = Style(line=INK, width=1.5, dashed=True)
    bands, key = layers.nested(
        [space.shape_in_degrees(shape) for shape in answer.surface.regions],
        BLUE,
        [f"{band:.0%} region" for band in REGION_PROBABILITIES],
    )
    return [
        layers.focus(circle.bounds, margin=0.9 if answer.informative else 0.05),
        layers.shapes([*bands, (circle, ring, "")]),
        layers.points(space.to_lonlat(answer.xy[None]), VERMILION, radius=5, opacity=1, z=630),
        layers.legend([(VERMILION, "best guess"), (ring, "80% radius"), *key]),
    ]


def positions_map(space: Space, table: pd.DataFrame) -> list[Layer]:
    """Return the map layers of many located texts. Those that say little about place are grey."""
    degrees = space.to_lonlat(space.project(table["latitude"].to_numpy(), table["longitude"].to_numpy()))
    informative = table["telling"].to_numpy() if "telling" in table else np.ones(len(table), bool)
    return [
        layers.points(degrees[~informative], GREY),
        layers.points(degrees[informative], VERMILION),
        layers.legend([(VERMILION, "a located text"), (GREY, "says nothing about place")]),
    ]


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
