"""What the report's search finds: names and local terms, each with its map and its L curve."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from geotext.names.spelling.spellings import contains_phrase
from geotext.progress import report
from geotext.service import names, terms
from geotext.service.study import Study
from geotext.views import charts, name_maps, term_maps, wording
from geotext.views.layers import Layer
from geotext.views.palette import BLUE

_MOST_NAMES, _MOST_TERMS = 150, 100
_EXCERPTS = 4
Entry = dict[str, Any]


def pack(drawn: Sequence[Layer]) -> list[list[Any]]:
    """As map.js takes them."""
    return [[layer.spec, layer.data] for layer in drawn]


def plot(figure: go.Figure) -> dict[str, Any]:
    """The little of a figure that report.js draws. Plotly's own script would fill the whole report."""

    def numbers(values: Any) -> list[float | None]:
        return [float(f"{value:.4g}") if np.isfinite(value) else None for value in np.asarray(values, float)]

    traces = [
        {
            "x": numbers(trace.x),
            "y": numbers(trace.y),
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


def _curve(study: Study, term: terms.Term, label: str) -> dict[str, Any] | None:
    return None if term.circle is None else plot(charts.l_curves([(label, BLUE, terms.l_curve(study, term))]))


def _quoted(table: pd.DataFrame) -> list[list[str]]:
    return list(table[["before", "match", "after"]].head(_EXCERPTS).to_numpy().tolist())


def of_names(study: Study, quoting: Study | None) -> list[Entry]:
    """`quoting` is the same corpus as someone who may read it, if there are to be excerpts."""
    report("Drawing each name")
    found, areas, entries = names.gazetteer(study), names.city_map(study).areas, list[Entry]()
    for name in areas.sort_values("authors", ascending=False, kind="stable").index[:_MOST_NAMES]:
        report(done=len(entries) / len(areas))
        row, footprint, nobody = found.names.loc[name], found.footprint(name), np.empty((0, 2))
        area_km2 = study.space.area_m2(areas.at[name, "outer"]) / 1e6
        entries.append(
            {
                "term": row["term"],
                "also": row["variants"].replace("|", ", "),
                "status": row["status"],
                "authors": int(row["authors"]),
                "area_km2": round(area_km2, 1),
                "says": f"{wording.claims(row, area_km2)} Review: {row['status']}.",
                "map": pack(name_maps.footprint(study.space, footprint, None, nobody, nobody)),
                "plot": _curve(study, terms.look_up(study, row["spelling"]), "this name"),
                "quotes": _quoted(names.sentences(quoting, name)) if quoting else [],
            }
        )
    return entries


def of_terms(study: Study, quoting: Study | None) -> list[Entry]:
    report("Drawing each local term")
    named = set(names.candidates(study, "default").loc[names.city_map(study).areas.index, "keys"].explode())
    local, bandwidth_m, entries = terms.most_local(study), terms.bandwidths_m(study)[1], list[Entry]()
    # "Fenwick Market" is worth its place, but "Welcome to Fenwick" only repeats a name.
    holds_a_name = np.array([any(contains_phrase(key, name) for name in named) for key in local["key"]], bool)
    repeats = local["key"].isin(named) | (holds_a_name & local["term"].str.contains(r"(?:^| )\p{Ll}"))
    for text in local.loc[~repeats, "term"][:_MOST_TERMS]:
        report(done=len(entries) / _MOST_TERMS)
        term = terms.look_up(study, text)
        surface = terms.surface(study, term, bandwidth_m, relative=False)
        if term.circle is not None and not surface.regions[0].is_empty:
            entries.append(
                {
                    "term": text,
                    "also": "",
                    "says": f"It {wording.verdict(term, terms.l_curve(study, term))}",
                    "map": pack(term_maps.surfaces(study.space, [(text, BLUE, surface)], bandwidth_m)),
                    "plot": _curve(study, term, "this term"),
                    "quotes": _quoted(terms.sentences(quoting, term)) if quoting else [],
                }
            )
    return entries
