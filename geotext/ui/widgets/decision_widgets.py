"""Recording decisions from a page, and saying what came of them."""

from collections.abc import Sequence

import pandas as pd
import streamlit as st

from geotext.errors import GeotextError
from geotext.names.detection.kinds import NOT_NEIGHBOURHOODS
from geotext.review.decisions import DRAWN, Decision, with_keys
from geotext.service import recording
from geotext.service.access import Role
from geotext.service.analyses import decisions
from geotext.service.results import Results
from geotext.ui.widgets import name_widgets, reviewer_name, tables, text

_CORRECTED = "{term} is a right name, and belongs at {value}"
_PHRASES = {
    "accept": "accepted {term}",
    "add": "added {term}",
    "reject": "rejected {term} ({value})",
    "merge": "merged {term} into {value}",
    "wrong_area": "{term} is a right name with a wrong area",
    "draw": "drew an outline of {term}",
    "skip": "skipped {term}",
    "rename": "renamed {term} to {value}",
    "split": "split off {term}",
    "exclude": "excluded text {value}",
    "retrain": "retrained the model",
    "undo": "undid a decision on {term}",
}


def in_words(results: Results, action: str, term: str, value: str) -> str:
    """Return a decision as a phrase, with names as they are shown now."""
    return describe(results, with_keys(pd.DataFrame({"action": [action], "term": term, "value": value})))[0]


def describe(results: Results, rows: pd.DataFrame) -> list[str]:
    """Return rows of the history as phrases, with names as they are shown now."""
    titles = results.get(decisions.renamed_terms)
    said = []
    for row in rows.itertuples():
        term = row.term if row.action == "rename" else titles.get(row.key, row.term)
        value = titles.get(row.value_key, row.value) if row.action == "merge" else row.value
        pattern = _CORRECTED if row.action == "wrong_area" and value else _PHRASES[row.action]
        if (row.action, value) == ("accept", DRAWN):
            pattern = "{term} is a right name, and is where reviewers drew it"
        said.append(pattern.format(term=term, value=value).removesuffix(" ()"))
    return said


def queue_message(said: str = "", *, remarks: Sequence[str] = (), problem: str = "") -> None:
    """Leave a message for `show_message`, which shows it once."""
    st.session_state["message"] = (said, list(remarks), problem)


def record(results: Results, made: Sequence[Decision]) -> None:
    """Record decisions, as a widget's callback."""
    attempt(results, made)


def attempt(results: Results, made: Sequence[Decision]) -> GeotextError | None:
    """Record decisions, and return any refusal. The message is only set once they are on disk."""
    try:
        remarks = recording.decide(results, reviewer_name.current(results.access), made)
    except GeotextError as error:
        queue_message(problem=str(error))
        return error
    what = f"{len(made)} decisions"
    if len(made) == 1:
        what = in_words(results, made[0].action, made[0].term, made[0].value)
    queue_message(f"Saved: {what}.", remarks=remarks)
    return None


def undo(results: Results) -> pd.DataFrame | None:
    """Undo the visitor's last action. Return the log's rows that were undone, or None if it could not be done."""
    try:
        undone = recording.undo(results, reviewer_name.current(results.access))
    except GeotextError as error:
        queue_message(problem=str(error))
        return None
    said = "; ".join(describe(results, undone.head(3))) + (" and more" if len(undone) > 3 else "")
    queue_message(f"Undone: {said}." if said else "There is nothing to undo.")
    return undone


def show_message(*, otherwise: str = "") -> None:
    """Show how the last decision went or, if there was none, any remark that is given.

    It is one element whatever it holds, so the map below keeps its place.
    """
    said, remarks, problem = st.session_state.pop("message", ("", [otherwise] if otherwise else [], ""))
    with st.container(gap="xsmall", key="outcome"):
        if problem:
            text.notice(problem, problem=True)
        else:
            text.caption(said or "\xa0")
        for remark in remarks:
            text.notice(remark)


def tick_table(results: Results, candidates: pd.DataFrame, *, key: str, height: int) -> None:
    """Show a table whose ticked rows can be accepted or rejected at once."""
    columns = {
        "term": "Name",
        "score": name_widgets.SCORE,
        "kind": "Suggested kind",
        "authors": name_widgets.AUTHORS,
        "status": "Review",
    }
    if results.access.role < Role.REVIEWER:
        tables.show(candidates, columns, height=height, csv="candidates")
        return
    # Ticks are by position, so they must not outlive the rows that they were made on.
    widget = f"{key} {hash((*candidates['term'], *candidates['status']))}"
    ticked = tables.show(
        candidates, columns, height=height, csv="candidates", key=widget, on_select="rerun", selection_mode="multi-row"
    )
    chosen = candidates.iloc[ticked["selection"]["rows"]]
    with st.container(horizontal=True, vertical_alignment="center"):
        accepted = [Decision("accept", phrase) for phrase in chosen["spelling"]]
        st.button(
            "Accept ticked", key=f"accept {key}", disabled=chosen.empty, on_click=record, args=(results, accepted)
        )
        category = st.selectbox(
            "As",
            NOT_NEIGHBOURHOODS,
            None,
            key=f"as {key}",
            placeholder="as the suggested kind",
            label_visibility="collapsed",
            width=210,
        )
        kinds = [category or (kind if kind in NOT_NEIGHBOURHOODS else "other") for kind in chosen["kind"]]
        rejected = [Decision("reject", phrase, kind) for phrase, kind in zip(chosen["spelling"], kinds, strict=True)]
        st.button(
            "Reject ticked", key=f"reject {key}", disabled=chosen.empty, on_click=record, args=(results, rejected)
        )
        st.button("Undo", key=f"undo {key}", on_click=undo, args=(results,), type="tertiary", icon=":material/undo:")
    show_message()
