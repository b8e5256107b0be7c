"""The Terms page: where a word is used, and what is said at a spot."""

import pandas as pd
import streamlit as st

from geotext.service.analyses import documents, terms
from geotext.service.results import Results
from geotext.spatial.surface import Surface
from geotext.ui.widgets import downloads, layout, maps, tables, text
from geotext.ui.widgets.progress import prepared_download, wait_for
from geotext.ui.widgets.term_picker import colours_of, pick_terms
from geotext.views import charts, city_map, term_maps, wording
from geotext.views.layers import Layer

_POINTS, _DENSITY, _RELATIVE = "Points", "Density", "Share of local authors"
_SENTENCES = 36


def show(results: Results) -> None:
    """Show the page."""
    wait_for("Indexing the terms", results, terms.prepare)
    local = wait_for("Indexing the terms", results, terms.most_local)
    with st.container(horizontal=True, vertical_alignment="center"):
        asked = pick_terms(results.get(terms.suggestions), key="term") or local["term"].head(1).tolist()
        style, bandwidth_m = _choose_style(results)
    colours = colours_of(asked)
    used = {phrase: colours[phrase] for phrase in asked if len(results.get(terms.find, phrase).documents)}
    with st.container(gap="xsmall"):
        _verdicts(results, colours, asked)
    left, right = st.columns([3, 2], gap="large")
    with left:
        spot = _map(results, used, style, bandwidth_m)
    with right:
        _lists(results, local, spot)
    if used:
        _evidence(results, used)


def _choose_style(results: Results) -> tuple[str, float]:
    styles = [_POINTS, _DENSITY, _RELATIVE] if results.offers(documents.positions) else [_DENSITY, _RELATIVE]
    style = st.segmented_control(
        "Show", styles, default=styles[0], required=True, key="show", bind="query-params", label_visibility="collapsed"
    )
    choices, usual = results.get(terms.bandwidth_choices_m)
    bandwidth_m = st.selectbox(
        "Smoothing",
        choices,
        choices.index(usual),
        lambda metres: f"smoothed over {wording.distance(metres)}",
        key="bandwidth",
        bind="query-params",
        disabled=style == _POINTS,
        label_visibility="collapsed",
        width=210,
    )
    return style, bandwidth_m


def _verdicts(results: Results, colours: dict[str, str], asked: list[str]) -> None:
    for phrase in asked:
        term, curve = results.get(terms.find, phrase), results.get(terms.l_curve, phrase)
        verdict = wording.term_locality(term, curve, narrowed=bool(results.view.narrowing))
        text.lead(verdict, subject=phrase, colour=colours[phrase])
    if not asked:
        text.lead("No term stands out as local in these texts. Type any word to see where it is used.")


def _map(results: Results, used: dict[str, str], style: str, bandwidth_m: float) -> terms.Spot | None:
    """Show the terms that are `used`, in their colours, with their downloads. Return what is said at any click."""
    space = results.get(documents.projection)

    def surfaces() -> dict[str, Surface]:
        found = {
            phrase: results.get(terms.surface, phrase, bandwidth_m, relative=style == _RELATIVE) for phrase in used
        }
        return {phrase: surface for phrase, surface in found.items() if surface}

    def term_layers() -> list[Layer]:
        if style == _POINTS:
            groups = [(phrase, colour, results.get(terms.distribution, phrase)) for phrase, colour in used.items()]
            return term_maps.distributions(space, groups)
        drawn = [(phrase, used[phrase], surface) for phrase, surface in surfaces().items()]
        return term_maps.surfaces(space, drawn, bandwidth_m)

    def figure_layers() -> list[Layer]:
        return [*term_layers(), *city_map.signposts(results)]

    drawn, spot = term_layers(), None
    if point := maps.chosen_spot(results, "terms"):
        spot = results.get(terms.typical_at, *point)
        drawn.append(term_maps.spot(space, point, spot.radius_m))
    maps.show(results, drawn, key="terms", height=560, clicks=True)
    if used:
        is_default = (style, bandwidth_m) == (_DENSITY, results.get(terms.bandwidth_choices_m)[1])
        as_command = {"term": next(iter(used))} if is_default and len(used) == 1 else None
        with st.container(horizontal=True):
            downloads.figure(results, "term", wording.term_title(list(used)), figure_layers, map_options=as_command)
            downloads.surfaces(results, "term", surfaces)
    return spot


def _lists(results: Results, local: pd.DataFrame, spot: terms.Spot | None) -> None:
    def choose(row: pd.Series) -> None:
        st.session_state["term"] = [row["term"]]

    if spot:
        with layout.answer():
            if spot.terms.empty:
                text.caption("No term is typical of the spot you clicked.")
            else:
                text.caption(f"Most typical within {wording.distance(spot.radius_m)} of your click:")
            columns = {
                "term": "Term",
                "share": tables.percent_column("Of authors here"),
                "corpus_share": tables.percent_column("Everywhere"),
            }
            tables.pick(spot.terms, columns, key="typical", on_pick=choose, height=240, csv="typical-here")
        text.caption("The most local terms. Click one to map it.")
    else:
        text.caption("The most local terms. Click one to map it, or click the map to see what is said there.")
    columns = {
        "term": "Term",
        "locality": tables.bar_column(
            "How local", "The share of its authors in one area, less the share of all authors who are there."
        ),
        "authors": tables.number_column("Authors", "%d", "How many people use these very words, in any phrase."),
        "documents": "Texts",
    }
    tables.pick(local, columns, key="local", on_pick=choose, height=200 if spot else 480)
    if statistics := prepared_download("every term's statistics", results, terms.statistics):
        downloads.table("terms", statistics, label="Every term's statistics,")


def _evidence(results: Results, used: dict[str, str]) -> None:
    left, right = st.columns([1, 1], gap="large")
    with left:
        st.subheader("How tightly it clusters", anchor=False)
        text.caption(
            "Ripley's L rises with the share of a term's authors who are within each distance of one another. "
            "A line above its shaded band clusters more than randomly chosen authors of this corpus do."
        )
        plot = st.container()
        border = st.toggle("Correct for the edge of the study area", key="border", bind="query-params")
        curves = [
            (phrase, colour, results.get(terms.l_curve, phrase, border=border)) for phrase, colour in used.items()
        ]
        with plot:
            tables.chart(charts.l_curves(curves))
    if results.offers(terms.sentences):
        with right:
            st.subheader("In their own words", anchor=False)
            with st.container(height=470):
                for phrase, colour in used.items():
                    text.sentences(results.get(terms.sentences, phrase, _SENTENCES // len(used)), colour)
