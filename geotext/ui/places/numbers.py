"""The Places page's words, themes and names against one of the user's own numbers."""

import pandas as pd
import streamlit as st

from geotext.places.association import Association
from geotext.places.name_shares import Period
from geotext.service.analyses import documents, places
from geotext.service.analyses.places import AreaQuery, Measure
from geotext.service.results import Results
from geotext.ui.places import evidence
from geotext.ui.widgets import choices, downloads, layout, tables, text
from geotext.ui.widgets.progress import wait_for
from geotext.views import place_views, place_wording

_PERIODS: dict[str, Period] = {"All together": "all", "Year": "year", "Quarter": "quarter", "Month": "month"}
_LIKELY = ("income", "stratum", "price", "rent", "poverty", "value")


def show(results: Results, query: AreaQuery) -> None:
    """Show the tab."""
    of_areas = results.get(places.polygon_numbers, query.areas_only)
    measures = {f"{column} (of the areas)": Measure(column, of_polygons=True) for column in of_areas}
    measures |= {column: Measure(column) for column in results.get(places.column_choices).numbers}
    measure = None
    if measures:
        options = sorted(
            measures, key=lambda label: next((i for i, word in enumerate(_LIKELY) if word in label.lower()), 99)
        )
        measure = measures[choices.from_address("Number", options, "number", clears=["said"])]
        with layout.explain_errors():
            _association(results, query, measure)
    else:
        whose = "your file" if results.access.is_owner else "the documents that the owner has shared"
        text.notice(
            f"This needs a column of numbers, such as income or price, in {whose} or in the polygons chosen above."
        )
    _tidy_table(results, query, measure)


def _association(results: Results, query: AreaQuery, measure: Measure) -> None:
    themes, column = tuple(results.get(places.stored_themes)), measure.column
    found = wait_for("Comparing neighbours", results, places.associate, query, measure, themes)
    text.lead(place_wording.association(found, column))
    text.caption(
        f"{place_wording.NOT_CAUSE} Any two things that vary smoothly over a city will seem related, so a word is "
        f"shown only if it also goes with {column} among close neighbours, in many parts of the city."
    )
    if len(found.words):
        left, right = st.columns([1, 1], gap="large")
        with left:
            low, high = (place_wording.amount(value) for value in (found.low, found.high))
            tables.chart(place_views.association(found.words, f"{column} up to {low}", f"{column} from {high}"))
        with right:
            evidence.pick_term(*_readable(found.words, "Word"), key=f"words with {column}", most_rows=8)
            evidence.show_sentences(results, query, found.words)
    if len(found.unproven):
        with st.expander("Words that differ across the city, though not among neighbours"):
            text.caption(
                f"These are no findings. They may belong to a part of the city, and have nothing to do with {column}."
            )
            tables.show(*_readable(found.unproven.drop(columns="goes_with"), "Word"))
    _names_and_themes(found, column)
    downloads.table("association", found.table, label="Words, themes and names,")


def _names_and_themes(found: Association, column: str) -> None:
    left, right = st.columns([1, 1], gap="large")
    with left:
        st.subheader("At the edges of names", anchor=False)
        text.caption(place_wording.edges(found, column))
        if len(found.names):
            tables.show(*_readable(found.names, "Name"), height=213)
    with right:
        st.subheader("Themes", anchor=False)
        if len(found.themes):
            tables.show(*_readable(found.themes, "Theme"))
        else:
            text.caption("Themes that are saved on the Themes tab are tested here.")


def _readable(table: pd.DataFrame, heading: str) -> tuple[pd.DataFrame, dict[str, str]]:
    shares = {side: table[f"share_at_{side}"].map(place_wording.share) for side in ("low", "high")}
    return table.assign(**shares), {
        "term": heading,
        "goes_with": "Goes with",
        "low": "Lowest third",
        "high": "Highest third",
    }


def _tidy_table(results: Results, query: AreaQuery, measure: Measure | None) -> None:
    st.subheader("Names by area and period", anchor=False)
    text.caption(
        "A tidy table of who claims which name, with the polygons' own columns, to see where a name is spreading."
    )
    periods = _PERIODS if results.get(documents.summary).period else {"All together": _PERIODS["All together"]}
    if "source" in results.get(places.column_choices).areas:
        periods = periods | {"File": "source"}
    with st.container(horizontal=True, vertical_alignment="bottom"):
        period = periods[choices.from_address("Period", list(periods), "period", width=200)]
        table = wait_for("Counting the names", results, places.names_used, query.areas_only, period, measure)
        downloads.table("names-by-area", table.copy, label=f"{len(table):,} rows,")
