"""The Time page's first tab: whether a word is local always, in season, or once."""

import pandas as pd
import streamlit as st

from geotext.service.analyses import documents, temporal, terms
from geotext.service.results import Results
from geotext.temporal.series import WordSeries
from geotext.temporal.words import Method, most_striking_word
from geotext.ui.widgets import downloads, maps, tables, text
from geotext.ui.widgets.progress import wait_for, wait_for_texts
from geotext.ui.widgets.term_picker import colours_of, pick_terms
from geotext.views import term_maps, time_views, wording
from geotext.views.layers import Layer
from geotext.views.time_views import PATTERN_NAMES

_METHODS: dict[Method, str] = {
    "default": "Default method",
    "sin-mean": "Paper's SIN-MEAN",
    "sin-median": "Paper's SIN-MEDIAN",
}
_MAX_ROWS = 400


def show(results: Results) -> None:
    """Show the tab."""
    controls = st.container(horizontal=True, vertical_alignment="center")
    search = controls.container()
    method = controls.selectbox(
        "Method",
        list(_METHODS),
        format_func=_METHODS.__getitem__,
        key="method",
        bind="query-params",
        label_visibility="collapsed",
        width=210,
    )
    table = wait_for("Following each word through time", results, temporal.table, method)
    scales = wait_for("Following each word through time", results, temporal.scales, method)
    wait_for_texts(results)
    with search:
        asked = pick_terms(table["term"].head(3000).tolist(), key="word")
    if not asked and (striking := most_striking_word(table)):
        asked = [striking]
    colours, followed = colours_of(asked), []
    with st.container(gap="xsmall"):
        for word in asked:
            series = results.get(temporal.word_series, word, method)
            text.lead(_verdict(results, word, series, scales.usual_m), subject=word, colour=colours[word])
            if series:
                followed.append((colours[word], series))

    left, right = st.columns([1, 1], gap="large")
    with left:
        maps.show(results, _layers(results, followed), key="time", height=520)
    with right:
        _list(table, paper=method != "default")
        downloads.table("time", lambda: table.drop(columns="spark"), label="Every word,")

    left, right = st.columns([3, 2], gap="large")
    if followed:
        left.subheader("Through time", anchor=False)
        with left:
            window = time_views.duration(scales.window_days)
            text.caption(
                f"Each point is a window of {window}. The lower it is, the closer together the word's authors were."
            )
            tables.chart(time_views.series_plot(followed, scales.usual_m if method == "default" else None))
            for column, (_, series) in zip(st.columns(len(followed)), followed, strict=True):
                with column:
                    text.facts(
                        (f"{series.text}: {title.lower()}", fact)
                        for title, fact in time_views.cycle_facts(series.summary)
                    )
            every_series = pd.concat(series.series.assign(term=series.text) for _, series in followed)
            downloads.table("series", every_series.copy, label="The series,")
    with right:
        st.subheader("All the words", anchor=False)
        text.caption("Local words are on the left. Those that change most with time are at the top.")
        tables.chart(time_views.spread_and_swing(table))


def _verdict(results: Results, word: str, series: WordSeries | None, usual_m: float) -> str:
    term = results.get(terms.find, word)
    if not len(term.documents):
        return wording.why_unused(term, narrowed=bool(results.view.narrowing))
    verdict = time_views.verdict(series, usual_m)
    if series and series.summary.get("pattern") == "moving" and results.offers(temporal.uses_in_order):
        return verdict + time_views.PLAY
    return verdict


def _layers(results: Results, followed: list[tuple[str, WordSeries]]) -> list[Layer]:
    """A map that plays through time or, for a visitor who may not see positions, each word's density."""
    if followed and results.offers(temporal.uses_in_order):
        uses = [(series.text, colour, results.get(temporal.uses_in_order, series.text)) for colour, series in followed]
        return time_views.player(results.get(temporal.timeline), uses, followed[0][1].summary.get("most_local_on"))
    groups = [(series.text, colour, results.get(terms.distribution, series.text)) for colour, series in followed]
    return term_maps.distributions(results.get(documents.projection), groups)


def _list(table: pd.DataFrame, *, paper: bool) -> None:
    if table.empty:
        text.caption("No word has a fit that this method would keep.")
        return
    counts = table["pattern"].value_counts()
    pattern = st.pills(
        "Pattern",
        [name for key, name in PATTERN_NAMES.items() if key in counts],
        key="pattern",
        bind="query-params",
        label_visibility="collapsed",
    )
    shown = table.assign(pattern=table["pattern"].map(PATTERN_NAMES))
    shown = shown if pattern is None else shown[shown["pattern"] == pattern]
    text.caption(f"{len(shown):,} words, the most local first. Click one to follow it.")
    shown = shown.head(_MAX_ROWS)
    repeats = paper | (shown["pattern"] == PATTERN_NAMES["recurring"])
    shown = shown.assign(km=shown["c_m"] / 1000, repeats=shown["period_days"].map(time_views.period).where(repeats, ""))
    columns = {
        "term": "Word",
        "pattern": "Pattern",
        "km": tables.number_column(
            "Spread", "%.2f km", "How far apart its authors usually are, with any cycle taken out."
        ),
        "spark": st.column_config.LineChartColumn(
            "Through time", y_min=0, y_max=float(table["c_m"].quantile(0.9)) * 1.2, color="#1f6f8b", width=120
        ),
        "repeats": "Repeats",
        "authors": "Authors",
    }
    tables.pick(
        shown,
        columns,
        key=f"words {pattern}",
        on_pick=lambda row: st.session_state.update(word=[row["term"]]),
        height=390,
    )
