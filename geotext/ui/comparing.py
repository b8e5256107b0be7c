"""The two tabs of the Compare page."""

import pandas as pd
import streamlit as st

from geotext.errors import UnsuitableCorpusError
from geotext.service import comparison, documents, evaluation, official_lines
from geotext.service.study import Study
from geotext.ui import context, maps, names, tables, text
from geotext.ui.waiting import wait
from geotext.views import name_maps, wording


def _picked(table: pd.DataFrame, column: str, parameter: str) -> pd.Series:
    """The row that the address names, or else the first."""
    matching = table[table[column] == st.query_params.get(parameter)]
    return (matching if len(matching) else table).iloc[0]


def official(study: Study) -> None:
    with st.container(horizontal=True, vertical_alignment="bottom"):
        title = st.selectbox(
            "Official list", evaluation.polygon_lists(study), key="list", bind="query-params", width=280
        )
        view = st.segmented_control(
            "View",
            ["By official area", "By name"],
            default="By official area",
            required=True,
            key="by",
            bind="query-params",
            label_visibility="collapsed",
        )
    lines = wait("Comparing", (names.found(study), "lines", title), lambda: official_lines.against_lines(study, title))
    by_name = view == "By name"
    (_by_name if by_name else _by_area)(study, lines)
    tables.downloads(
        "against-official", lambda: official_lines.lines_layer(study, lines, by_name=by_name), tables.LAYER_FORMATS
    )


def _by_area(study: Study, lines: official_lines.Lines) -> None:
    row = _picked(lines.areas, "area", "within")
    text.lead(wording.official_area(row))
    left, right = st.columns([1, 1], gap="large")
    with left:
        maps.show(study, name_maps.area_verdicts(study.space, lines.areas, chosen=row["area"]), key="areas")
    with right:
        columns = {
            "area": "Official area",
            "says_official": tables.share("Say so"),
            "top_name": "People's name",
            "says_top": tables.share("Say that"),
            "authors": "Authors",
        }
        text.quiet("Largest differences first. Click a row.")
        tables.pick(
            lines.areas,
            columns,
            key="areas table",
            on_pick=lambda area: st.query_params.update(within=area["area"]),
            height=360,
        )
        text.quiet(f"In {row['area']}, the share of authors who say that they are in:")
        used = lines.shares[lines.shares["area"] == row["area"]].head(5)
        text.shares(
            (name.term, name.claim_share, f"({wording.percent(name.mention_share)} mention it)")
            for name in used.itertuples()
        )


def _by_name(study: Study, lines: official_lines.Lines) -> None:
    table = lines.names
    if table.empty:
        raise UnsuitableCorpusError("No name has a footprint to compare yet.")
    row = _picked(table, "term", "name")
    if row["official"]:
        said = (
            f"spills over the official line with {wording.percent(row['spill_share'])} of its footprint, "
            f"and leaves {wording.percent(row['unclaimed_share'])} of the official area unclaimed."
        )
    else:
        said = "is not on this list at all."
    text.lead(said, subject=row["term"])
    left, right = st.columns([1, 1], gap="large")
    with left:
        maps.show(study, name_maps.official_name(study.space, row), key="lines")
    with right:
        columns = {
            "term": "Name",
            "overlap": tables.share("Overlap", "The ground that both cover, out of the ground that either does."),
            "spill_share": tables.share("Spills over"),
            "unclaimed_share": tables.share("Unclaimed"),
            "official": "Official area",
            "authors": "Authors",
        }
        text.quiet("The surest differences first, then the names that the list lacks. Click a row.")
        tables.pick(
            table,
            columns,
            key="lines table",
            on_pick=lambda name: st.query_params.update(name=name["term"]),
            height=570,
        )


def _choose_past(study: Study) -> comparison.StudyChanges:
    shelf, period = context.library(), documents.summary(study).period
    others = shelf.catalogue()["title"].drop(study.name).to_dict()
    choices = ({"": "its own earlier texts"} if period else {}) | others
    with st.container(horizontal=True, vertical_alignment="bottom"):
        other = st.selectbox(
            "Compare with",
            list(choices),
            0 if period else None,
            choices.__getitem__,
            key="with",
            bind="query-params",
            width=300,
            placeholder="Another snapshot of this city",
        )
        swapped = bool(other) and st.toggle("Swap before and after", key="swap", bind="query-params")
        if period and other == "":
            first, last = (time.date() for time in period)
            date = pd.Timestamp(
                st.date_input(
                    "Dividing at", first + (last - first) / 2, first, last, key="at", bind="query-params", width=170
                )
            )
    if other is None:
        raise UnsuitableCorpusError("Choose another snapshot of this city. To add one, load its file on the Load page.")
    snapshot = context.open_alike(other) if other else None

    def compare() -> comparison.StudyChanges:
        if snapshot is None:
            return comparison.publish(study, comparison.across(study, date))
        snapshot_first = comparison.is_later(snapshot, study) == swapped
        sides = (snapshot, study) if snapshot_first else (study, snapshot)
        return comparison.publish(study, comparison.between(*sides, keep_order=True), other=other)

    key = (study.identity, "changes", study.decisions, snapshot.identity if snapshot else date, swapped)
    return wait("Comparing the two periods", key, compare)


def past(study: Study) -> None:
    changes = _choose_past(study) if study.access.is_owner else comparison.latest(study)
    table = changes.table
    if table.empty:
        raise UnsuitableCorpusError(wording.changes(changes))
    text.lead(wording.changes(changes))
    text.quiet(" ".join([*wording.what_was_compared(changes), "More listings in a place do not count as change."]))
    row = _picked(table, "term", "name")
    left, right = st.columns([1, 1], gap="large")
    with left:
        maps.show(changes.study, name_maps.change(changes.study.space, row, changes.labels), key="change", height=560)
    with right:
        text.lead(wording.name_change(row, changes.labels), subject=row["term"])
        before, after = (label.removeprefix("the period ") for label in changes.labels)
        columns = {
            "term": "Name",
            "change": "Change",
            "share_before": tables.share(f"Share, {before}"),
            "share_after": tables.share(f"Share, {after}"),
            "claimants_before": f"Authors, {before}",
            "claimants_after": f"Authors, {after}",
            "q_value": tables.figure(
                "q", "%.3f", "Among the changes as sure as this one, the share that would be false alarms."
            ),
        }
        tables.pick(
            table,
            columns,
            key="changes table",
            on_pick=lambda name: st.query_params.update(name=name["term"]),
            height=440,
        )
        tables.downloads("changes", lambda: comparison.changes_layer(changes), tables.LAYER_FORMATS)
