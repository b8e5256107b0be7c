"""What the report's search finds: names and local terms, each with its map and its L curve, and landmarks."""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd
import plotly.graph_objects as go
import shapely

from geotext.names.mapping.name_map import NameMap
from geotext.service.report import NameEntry, TermEntry
from geotext.spatial.space import Space
from geotext.views import charts, layers, name_maps, term_maps, wording
from geotext.views.layers import Layer
from geotext.views.palette import BLUE

_EXCERPTS = 4
SearchEntry = dict[str, Any]


def pack(drawn: Sequence[Layer]) -> list[list[Any]]:
    """Return layers in the form that map.js takes."""
    return [[layer.spec, layer.points_base64] for layer in drawn]


def plot(figure: go.Figure) -> dict[str, Any]:
    """Return the little of a figure that report.js draws. Plotly's own script would fill the whole report."""
    traces = [
        {
            "x": _numbers(trace.x),
            "y": _numbers(trace.y),
            "name": None if trace.showlegend is False else trace.name,
            "colour": trace.fillcolor or trace.line.color,
            "band": trace.fill == "tonexty",
            "dashed": trace.line.dash in ("dot", "dash"),
        }
        for trace in figure.data
        if trace.mode != "markers"
    ]
    layout = figure.layout
    percent = layout.yaxis.tickformat == ".0%"
    return {
        "traces": traces,
        "x": layout.xaxis.title.text,
        "y": layout.yaxis.title.text,
        "percent": percent,
        "range": layout.xaxis.range,
    }


def of_name(space: Space, entry: NameEntry) -> SearchEntry:
    """Return what the report shows of one name."""
    row, area_km2 = entry.evidence.row, entry.evidence.area_km2
    basis = wording.footprint_basis(entry.evidence.footprint) if entry.evidence.footprint else ""
    return {
        "term": row["term"],
        "also": row["variants"].replace("|", ", "),
        "status": row["status"],
        "authors": int(row["authors"]),
        "area_km2": round(area_km2 or 0.0, 1),
        "says": f"{wording.name_summary(row, area_km2)} {basis} Review: {row['status']}.",
        "map": pack(name_maps.footprint(space, entry.evidence)),
        "plot": _curve(entry.l_curve, "this name"),
        "quotes": _quoted(entry.sentences),
    }


def of_term(space: Space, entry: TermEntry, bandwidth_m: float) -> SearchEntry:
    """Return what the report shows of one local term."""
    return {
        "term": entry.term.text,
        "also": "",
        "says": f"It {wording.term_locality(entry.term, entry.l_curve)}",
        "map": pack(term_maps.surfaces(space, [(entry.term.text, BLUE, entry.surface)], bandwidth_m)),
        "plot": _curve(entry.l_curve, "this term"),
        "quotes": _quoted(entry.sentences),
    }


def of_landmarks(space: Space, landmarks: pd.DataFrame, name_map: NameMap, radius_m: float) -> list[SearchEntry]:
    """Return what the report shows of each landmark: a ring on the map of names, and what people call the area."""
    areas, found = name_map.exclusive(), []
    for row in landmarks.itertuples():
        ring = space.shape_in_degrees(space.circle(np.array(row.point.coords[0]), radius_m))
        says = f"{wording.count(row.authors, 'author')} mention it, most of all around here."
        for name in areas.index[shapely.contains(areas.to_numpy(), row.point)]:
            says += f" People there say that they are in {name_map.areas.at[name, 'term']}."
        outline = layers.shapes([(ring.simplify(ring.length / 500), term_maps.RING, "")], z=500)
        drawn = pack([layers.focus(ring.bounds, margin=1.2), outline])
        found.append({"term": row.term, "also": row.variants.replace("|", ", "), "says": says, "map": drawn})
    return [entry | {"over_city": True, "plot": None, "quotes": []} for entry in found]


def _curve(l_curve: pd.DataFrame | None, label: str) -> dict[str, Any] | None:
    """Return the `plot` of an L curve. A report has hundreds, for which Plotly would take seconds."""
    if l_curve is None:
        return None
    x, low, high, own = (_numbers(l_curve[name] / 1000) for name in ("radius_m", "low_m", "high_m", "authors_l_m"))
    lines = [(low, None, None), (high, "chance", charts.chance_colour(BLUE)), (own, label, BLUE)]
    traces = [
        {"x": x, "y": y, "name": name, "colour": colour, "band": y is high, "dashed": False}
        for y, name, colour in lines
    ]
    return {"traces": traces, "x": charts.L_AXES[0], "y": charts.L_AXES[1], "percent": False, "range": None}


def _numbers(values: Any) -> list[float | None]:
    return [float(f"{value:.4g}") if math.isfinite(value) else None for value in np.asarray(values, float).tolist()]


def _quoted(sentences: pd.DataFrame | None) -> list[list[str]]:
    if sentences is None:
        return []
    return list(sentences[["before", "match", "after"]].head(_EXCERPTS).to_numpy().tolist())
