"""Words in time: plots, the map that plays, and sentences."""

from collections.abc import Sequence
from html import escape

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from geotext.arrays import Floats
from geotext.significance import SIGNIFICANCE_LEVEL
from geotext.temporal import experiment
from geotext.temporal.series import WordSeries
from geotext.temporal.timeline import Timeline
from geotext.views import layers, wording
from geotext.views.charts import figure
from geotext.views.layers import Layer
from geotext.views.palette import BLUE, BROWN, GREEN, GREY, ORANGE, PURPLE, VERMILION, translucent

PATTERN_COLOURS = {
    "permanent": BLUE,
    "recurring": GREEN,
    "transient": VERMILION,
    "moving": PURPLE,
    "widespread": "#b4babe",
}
PATTERN_NAMES = {
    "permanent": "Always local",
    "recurring": "In season",
    "transient": "For a while",
    "moving": "On the move",
    "widespread": "Not local",
}
_ROUND_PERIODS = {
    1: "every day",
    7: "every week",
    14: "every fortnight",
    30.4: "every month",
    182.6: "twice a year",
    365.25: "every year",
}
PLAY = " Press play to follow it."
_MAX_DOTS = 500


def duration(days: float) -> str:
    """Return a length of time in words, such as "3 weeks"."""
    for limit, length, unit in ((2, 1 / 24, "hour"), (21, 1, "day"), (80, 7, "week"), (690, 30.44, "month")):
        if days < limit:
            return wording.count(max(round(days / length), 1), unit)
    return f"{days / 365.25:.2g} years"


def period(days: float) -> str:
    """Return how often a cycle repeats, such as "every year"."""
    near = (words for length, words in _ROUND_PERIODS.items() if abs(days / length - 1) < 0.05)
    return next(near, f"every {duration(days)}")


def verdict(word_series: WordSeries | None, usual_m: float) -> str:
    """Return a sentence on a word's pattern, which is to follow the word itself."""
    if word_series is None:
        return "is used too little for this method to follow it through time."
    row = word_series.summary
    if "pattern" not in row:
        c = wording.distance(row["c_m"]) if row["c_m"] >= 0 else "below zero, which no distance can be"
        return (
            f"has an inherent spread (C) of {c}; the paper's fit swings by {wording.distance(row['amplitude_m'])} "
            f"{period(row['period_days'])}."
        )
    apart = f"typically {wording.distance(row['c_m'])} apart" if row["c_m"] >= 10 else "at one spot"
    others = [period(days) for days in row[["second_period_days", "third_period_days"]].dropna()]
    also = f" It also swings {' and '.join(others)}." if others else ""
    cycle = period(row["period_days"])
    peak = f"{row['most_local_on']:%B %Y}"
    return {
        "permanent": f"is always local: its authors are {apart}, against {wording.distance(usual_m)} for all authors.",
        "recurring": f"comes to one place {cycle}, "
        f"and {'is hardly used' if row['only_in_season'] else 'spreads out'} in between.{also}",
        "transient": f"was local for a while, most of all around {peak}.",
        "moving": "is local, but to different places at different times.",
        "widespread": f"is not tied to one place: its authors are {apart}, "
        f"against {wording.distance(usual_m)} for all authors.",
    }[row["pattern"]]


def cycle_facts(row: pd.Series) -> list[tuple[str, str]]:
    """Return the titles and texts of a word's period, swing and sureness, from its `WordSeries.summary`."""
    facts = []
    if row.get("pattern", "recurring") == "recurring":
        facts.append(("Period", f"{row['period_days']:,.{0 if row['period_days'] >= 10 else 1}f} days"))
        facts.append(
            ("Amplitude", f"{wording.distance(row['amplitude_m'])} either side of {wording.distance(row['c_m'])}")
        )
    if pd.notna(q_value := row.get("q_value")):
        odds = f"about 1 in {float(f'{1 / max(q_value, 1e-9):.1g}'):,.0f}" if q_value > 1e-4 else "under 1 in 10,000"
        facts.append(
            ("How sure", f"Of the words with a pattern this clear, {odds} would have it with the dates shuffled.")
        )
    elif "pattern" in row:
        facts.append(
            ("How sure", "Where it is used changes no more than with the dates shuffled. How often may change.")
        )
    return facts


def player(timeline: Timeline, words: Sequence[tuple[str, str, Floats]], first: pd.Timestamp | None) -> list[Layer]:
    """Return the layers of a map that plays the words' uses through time, opening around the date `first`.

    Each word is its text, its colour, and a row per use of longitude, latitude and day of the timeline.
    """
    # Few uses need a longer exposure than the analysis's window, or most frames would be empty.
    span = float(timeline.days[-1])
    window = max(timeline.window_days, min(12 * span / max(len(trail) for _, _, trail in words), span / 12))
    starts = np.arange(0, max(span - window / 2, window / 4), window / 2)
    form = "%d %b %Y" if window >= 2 else "%d %b %H:%M"
    begin, end = timeline.dates(starts), timeline.dates(np.minimum(starts + window, span))
    layer = Layer(
        "player",
        np.concatenate([trail for _, _, trail in words]).astype("<f4").tobytes(),
        words=[{"colour": colour, "uses": len(trail)} for _, colour, trail in words],
        frames=[
            [start, start + window, f"{a:{form}} to {b:{form}}"] for start, a, b in zip(starts, begin, end, strict=True)
        ],
        first=0 if first is None else int(np.abs(begin + (end - begin) / 2 - first).argmin()),
    )
    rows = [*((colour, text) for text, colour, _ in words), (translucent(words[0][1], 0.25), "at other times")]
    return [layer, layers.legend(rows)]


def series_plot(words: Sequence[tuple[str, WordSeries]], usual_m: float | None) -> go.Figure:
    """Return a plot of the words' distances, smoothed and fitted, above their uses. Each comes with its colour."""
    traces = []
    for i, (colour, word_series) in enumerate(words):
        series, name = word_series.series, escape(word_series.text)
        shared = {"x": series["date"], "hovertemplate": "%{y:,.2f} km<extra></extra>"}
        traces += [
            go.Scatter(
                y=series["distance_m"] / 1000,
                mode="markers",
                marker={"color": translucent(colour, 0.3), "size": 4},
                showlegend=False,
                **shared,
            ),
            go.Scatter(
                y=series["smooth_m"] / 1000, mode="lines", line={"color": colour, "width": 2.2}, name=name, **shared
            ),
            go.Scatter(
                y=series["fitted_m"] / 1000,
                mode="lines",
                line={"color": colour, "width": 1.2, "dash": "dash"},
                name="fitted",
                showlegend=i == 0,
                **shared,
            ),
            go.Scatter(
                x=series["date"],
                y=series["uses"],
                yaxis="y2",
                mode="lines",
                fill="tozeroy",
                line={"color": colour, "width": 1},
                fillcolor=translucent(colour, 0.2),
                showlegend=False,
                hovertemplate="%{y} uses<extra></extra>",
            ),
        ]
    if usual_m is not None:
        ends = words[0][1].series["date"].iloc[[0, -1]]
        traces.append(
            go.Scatter(
                x=ends, y=[usual_m / 1000] * 2, mode="lines", line={"color": GREY, "dash": "dot"}, name="all authors"
            )
        )
    return figure(traces, "", "Distance between authors (km)", 430).update_layout(
        xaxis={"anchor": "y2"},
        yaxis={"domain": [0.28, 1], "rangemode": "tozero"},
        yaxis2={"domain": [0, 0.2], "title": {"text": "Uses"}, "rangemode": "tozero"},
    )


def spread_and_swing(table: pd.DataFrame) -> go.Figure:
    """Return a scatter plot of C against α, for the most used words of each pattern."""
    traces = [
        go.Scatter(
            x=rows["c_m"] / 1000,
            y=rows["amplitude_m"] / 1000,
            mode="markers",
            name=PATTERN_NAMES[pattern],
            hovertext=rows["term"].map(escape),
            hoverinfo="text",
            marker={"color": PATTERN_COLOURS[pattern], "size": 6, "opacity": 0.7},
        )
        for pattern in reversed(PATTERN_NAMES)
        if len(rows := table[table["pattern"] == pattern].nlargest(_MAX_DOTS, "documents"))
    ]
    return figure(traces, "Usual distance between authors, C (km)", "Size of its swing, α (km)", 430)


def accuracy(table: pd.DataFrame, *, in_metres: bool = False) -> go.Figure:
    """Return a plot of each geotagger's accuracy, or its median error, against its number of words."""
    colours = dict(zip((*experiment.PAPER_METHODS, experiment.DEFAULT), (BROWN, ORANGE, VERMILION, BLUE), strict=True))
    levels = {experiment.DATED: GREEN, experiment.UNDATED: PURPLE, experiment.BASELINE: GREY}
    ends = table.loc[table["method"] == "WHOLE", "words"].iloc[[0, -1]]
    traces = []
    if in_metres:
        table = table.assign(accuracy=table["median_error_m"] / 1000)
    for name, rows in table.groupby("method", sort=False):
        if name in levels:
            line = {"color": levels[name], "dash": "dash"}
            traces.append(go.Scatter(x=ends, y=[rows["accuracy"].iloc[0]] * 2, name=name, mode="lines", line=line))
        else:
            traces.append(go.Scatter(x=rows["words"], y=rows["accuracy"], name=name, line={"color": colours[name]}))
    title, form = ("Median error (km)", ",.3~g") if in_metres else ("Placed correctly", ".0%")
    return figure(traces, "Most local words used", title, 420).update_yaxes(tickformat=form, rangemode="tozero")


def geotagging_verdict(tables: dict[str, pd.DataFrame]) -> str:
    """Return the geotagging experiment's result in a few sentences."""
    setup = tables["setup"].iloc[0]
    right = tables["accuracy"].groupby("method")["accuracy"].max()
    error_m = tables["accuracy"].groupby("method")["median_error_m"].min()
    tests = tables["significance"].query("method == @experiment.DATED").set_index("against")
    papers, date = tests.loc[list(experiment.PAPER_METHODS)], tests.loc[experiment.UNDATED]
    beats = ((papers["gain"] > 0) & (papers["p_value"] < SIGNIFICANCE_LEVEL)).all()
    effect = (
        f"{'adds' if date['gain'] > 0 else 'costs'} {abs(date['gain']) * 100:.1f} points"
        if date["p_value"] < SIGNIFICANCE_LEVEL
        else "makes no clear difference"
    )
    return (
        f"With every word and the date, {right[experiment.DATED]:.1%} of {setup['cases']:,} later "
        f"{setup['unit']} are put in the right one of "
        f"{setup['places']:,} places. That {'beats' if beats else 'does not clearly beat'} the paper's three methods "
        f"(at best {right[list(experiment.PAPER_METHODS)].max():.1%}); "
        f"always naming the commonest place gets {right[experiment.BASELINE]:.1%}. "
        f"The date itself {effect}. Half are placed within {wording.distance(error_m[experiment.DATED])}, against "
        f"{wording.distance(error_m[list(experiment.PAPER_METHODS)].min())} at best for the paper's methods."
    )
