"""The Time page."""

import pandas as pd
import streamlit as st

from geotext.service import temporal, terms
from geotext.service.study import Study
from geotext.ui import maps, tables, text
from geotext.ui.picking import colours_of, pick_terms
from geotext.ui.waiting import for_words, wait
from geotext.views import term_maps, time_views
from geotext.views.time_views import PATTERN_NAMES

_METHODS: dict[temporal.Method, str] = {
    "default": "Default method",
    "sin-mean": "Paper's SIN-MEAN",
    "sin-median": "Paper's SIN-MEDIAN",
}
_MOST_ROWS = 400


def words(study: Study) -> None:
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
    table = wait(
        "Following each word through time",
        (study.identity, "time", method),
        lambda: (temporal.table(study, method), temporal.usual_m(study))[0],
    )
    for_words(study)
    with search:
        asked = pick_terms(table["term"].head(3000).tolist(), key="word") or temporal.striking(table)
    colours, usual_m = colours_of(asked), temporal.usual_m(study)
    by_word = {word: temporal.course(study, word, method) for word in asked}
    with st.container(gap="xsmall"):
        for word, series in by_word.items():
            said = time_views.verdict(series, usual_m)
            if study.access.detail and series and series.summary.get("pattern") == "moving":
                said += time_views.PLAY
            text.lead(said, subject=word, colour=colours[word])
    followed = [(colours[word], series) for word, series in by_word.items() if series]

    left, right = st.columns([1, 1], gap="large")
    with left:
        if followed and study.access.detail:
            trails = [(series.text, colour, temporal.trail(study, series.text)) for colour, series in followed]
            drawn = time_views.player(temporal.timeline(study), trails, followed[0][1].summary.get("most_local_on"))
        else:
            groups = [(series.text, colour, terms.look_up(study, series.text).documents) for colour, series in followed]
            drawn = term_maps.of_documents(study, groups)
        maps.show(study, drawn, key=f"time {study.identity}", height=520)
    with right:
        _list(table, paper=method != "default")
        tables.downloads("time", lambda: table.drop(columns="spark"), label="Every word,")

    left, right = st.columns([3, 2], gap="large")
    if followed:
        left.subheader("Through time", anchor=False)
        with left:
            window = time_views.duration(temporal.window_days(study, method))
            text.quiet(
                f"Each dot is a window of {window}. The lower the line, the closer together the word's authors were."
            )
            tables.chart(time_views.series_plot(followed, usual_m if method == "default" else None))
    with right:
        st.subheader("All the words", anchor=False)
        text.quiet("Local words are on the left. Those that change most with time are at the top.")
        tables.chart(time_views.spread_and_swing(table))


def _list(table: pd.DataFrame, *, paper: bool) -> None:
    if table.empty:
        text.quiet("No word has a fit that this method would keep.")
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
    text.quiet(f"{len(shown):,} words, the most local first. Click one to follow it.")
    shown = shown.head(_MOST_ROWS)
    repeats = paper | (shown["pattern"] == PATTERN_NAMES["recurring"])
    shown = shown.assign(km=shown["c_m"] / 1000, repeats=shown["period_days"].map(time_views.period).where(repeats, ""))
    columns = {
        "term": "Word",
        "pattern": "Pattern",
        "km": tables.figure("Spread", "%.2f km", "How far apart its authors usually are, with any cycle taken out."),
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


def geotagging(study: Study) -> None:
    temporal.timeline(study)
    answer = st.container()
    choices = temporal.place_choices(study)
    names = {"group": "The corpus's groups", "grid": "A grid"}
    source = st.selectbox(
        "Places", choices, format_func=lambda key: names.get(key, key), key="places", bind="query-params", width=280
    )
    result = wait(
        "Comparing the geotaggers",
        (study.identity, "geotagging", source),
        lambda: temporal.experiment(study, places_from=source),
    )
    setup = result["setup"].iloc[0]
    with answer:
        text.lead(time_views.geotagging_verdict(result))
    left, right = st.columns([3, 2], gap="large")
    with left:
        tables.chart(time_views.accuracy(result["accuracy"]))
        text.quiet(
            f"Each method learns from the {setup['training_texts']:,} texts before "
            f"{setup['tested_from']:%d %B %Y}, with places from {setup['places_from']}. "
            "WHOLE ranks words by their spread over the whole period; SIN-MEAN and SIN-MEDIAN, from Han et al. (2016), "
            "take a fitted cycle out first. The dashed lines do not depend on the number of words."
        )
    with right:
        columns = {
            "words": "Words",
            "method": "Method",
            "against": "Against",
            "gain": st.column_config.NumberColumn("Gain", format="percent", step=0.001),
            "p_value": tables.figure(
                "p", "%.3f", "Under 0.05, the difference is unlikely to be chance (McNemar's test)."
            ),
        }
        tables.show(result["significance"].iloc[::-1], columns, height=420)
        tables.download_all(result)
