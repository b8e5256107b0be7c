"""The Terms page."""

from functools import partial

import pandas as pd
import streamlit as st

from geotext.service import spots, terms
from geotext.service.study import Study
from geotext.service.terms import Term
from geotext.ui import exports, maps, tables, text
from geotext.ui.picking import colours_of, pick_terms
from geotext.ui.waiting import for_download, wait
from geotext.views import charts, term_maps, wording
from geotext.views.layers import Layer

_POINTS, _DENSITY, _RELATIVE = "Points", "Density", "Share of local authors"


def show(study: Study) -> None:
    local = wait("Indexing the terms", (study.identity, "terms"), lambda: terms.prepare(study))
    with st.container(horizontal=True, vertical_alignment="center"):
        asked = pick_terms(terms.suggestions(study), key="term")
        view = st.segmented_control(
            "Show",
            views := [_POINTS] * study.access.detail + [_DENSITY, _RELATIVE],
            default=views[0],
            required=True,
            key="show",
            bind="query-params",
            label_visibility="collapsed",
        )
        choices, usual = terms.bandwidths_m(study)
        bandwidth_m = st.selectbox(
            "Smoothing",
            choices,
            choices.index(usual),
            lambda m: f"smoothed over {wording.length(m)}",
            key="bandwidth",
            bind="query-params",
            disabled=view == _POINTS,
            label_visibility="collapsed",
            width=210,
        )
    chosen = [terms.look_up(study, phrase) for phrase in asked or local["term"].head(1)]
    colours = colours_of([term.text for term in chosen])
    used = [term for term in chosen if term.circle is not None]
    verdicts = st.container(gap="xsmall")
    left, right = st.columns([3, 2], gap="large")
    with left:
        drawn = _layers(study, used, colours, view, bandwidth_m)
        spot = _spot(study)
        if spot:
            drawn.append(term_maps.spot(study.space, spot[0], spot[2]))
        maps.show(study, drawn, key=f"terms {study.identity}", height=560, clicks=True)
        if used:
            with st.container(horizontal=True):
                title, relative = wording.term_title([term.text for term in used]), view == _RELATIVE
                exports.figure(study, "term", title, lambda: _layers(study, used, colours, view, bandwidth_m))
                exports.surface(study, "term", lambda: terms.surface(study, used[0], bandwidth_m, relative=relative))
    with verdicts:
        for term in chosen:
            text.lead(
                wording.verdict(term, terms.l_curve(study, term) if term in used else None),
                subject=term.text,
                colour=colours[term.text],
            )
        if not chosen:
            text.lead("No term stands out as local in this corpus. Type any word to see where it is used.")
    with right:
        _lists(study, local, spot)
    if used:
        _evidence(study, used, colours)


def _layers(study: Study, used: list[Term], colours: dict[str, str], view: str, bandwidth_m: float) -> list[Layer]:
    if view == _POINTS or not used:
        return term_maps.of_documents(study, [(term.text, colours[term.text], term.documents) for term in used])
    relative = view == _RELATIVE
    surfaces = [
        (term.text, colours[term.text], terms.surface(study, term, bandwidth_m, relative=relative)) for term in used
    ]
    return term_maps.surfaces(study.space, surfaces, bandwidth_m)


def _spot(study: Study) -> tuple[tuple[float, float], pd.DataFrame, float] | None:
    clicked = maps.last_click(f"terms {study.identity}")
    return clicked and (clicked, *spots.typical_at(study, *clicked))


def _lists(study: Study, local: pd.DataFrame, spot: tuple[object, pd.DataFrame, float] | None) -> None:
    def choose(row: pd.Series) -> None:
        st.session_state["term"] = [row["term"]]

    if spot:
        text.quiet(
            f"Most typical within {wording.length(spot[2])} of your click:"
            if len(spot[1])
            else "No term is typical of the spot you clicked."
        )
        columns = {"term": "Term", "share": tables.share("Authors here"), "corpus_share": tables.share("Everywhere")}
        tables.pick(spot[1], columns, key="typical", on_pick=choose, height=240, csv="typical-here")
    text.quiet(
        "The most local terms. Click one to map it" + ("." if spot else ", or click the map to see what is said there.")
    )
    columns = {
        "term": "Term",
        "locality": tables.bar(
            "How local", "The share of its authors in one area, less the share of all authors who are there."
        ),
        "authors": "Authors",
        "documents": "Texts",
    }
    tables.pick(local, columns, key="local", on_pick=choose, height=200 if spot else 480)
    if for_download(study, "every term's statistics", statistics := partial(terms.statistics, study)):
        tables.downloads("terms", statistics, label="Every term's statistics,")


def _evidence(study: Study, used: list[Term], colours: dict[str, str]) -> None:
    left, right = st.columns([1, 1], gap="large")
    with left:
        st.subheader("How tightly it clusters", anchor=False)
        text.quiet(
            "Ripley's L rises with the share of a term's authors who are within each distance of one another. "
            "A line above its shaded band clusters more than randomly chosen authors of this corpus do."
        )
        plot = st.container()
        border = st.toggle("Correct for the edge of the study area", key="border", bind="query-params")
        curves = [(term.text, colours[term.text], terms.l_curve(study, term, border=border)) for term in used]
        plot.plotly_chart(charts.l_curves(curves), config={"displayModeBar": False})
    if not study.access.detail:
        return
    with right:
        st.subheader("In their own words", anchor=False)
        with st.container(height=470):
            for term in used:
                text.sentences(terms.sentences(study, term, 36 // len(used)), colours[term.text])
