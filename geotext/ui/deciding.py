"""Recording decisions from a page."""

from collections.abc import Sequence

import pandas as pd
import streamlit as st

from geotext.errors import GeotextError
from geotext.names.detection.explanations import NOT_NEIGHBOURHOODS
from geotext.review.decisions import Decision, with_keys
from geotext.service import review
from geotext.service.access import Role
from geotext.service.study import Study
from geotext.ui import identity, tables, text
from geotext.ui.names import SCORE

_CORRECTED = "{term} is a right name, and belongs at {value}"
_SAID = {
    "accept": "accepted {term}",
    "add": "added {term}",
    "reject": "rejected {term} ({value})",
    "merge": "merged {term} into {value}",
    "wrong_area": "{term} is a right name with a wrong area",
    "skip": "skipped {term}",
    "rename": "renamed {term} to {value}",
    "split": "split off {term}",
    "exclude": "excluded text {value}",
    "retrain": "retrained the model",
    "undo": "undid a decision on {term}",
}


def in_words(study: Study, action: str, term: str, value: str) -> str:
    """A decision as a phrase, with names as they are shown now."""
    return describe(study, with_keys(pd.DataFrame({"action": [action], "term": term, "value": value})))[0]


def describe(study: Study, rows: pd.DataFrame) -> list[str]:
    """Rows of the history as phrases, with names as they are shown now."""
    titles = {name.keys[0]: name.new_term for name in review.ledger(study).names if name.new_term}
    said = []
    for row in rows.itertuples():
        term = row.term if row.action == "rename" else titles.get(row.key, row.term)
        value = titles.get(row.value_key, row.value) if row.action == "merge" else row.value
        pattern = _CORRECTED if row.action == "wrong_area" and value else _SAID[row.action]
        said.append(pattern.format(term=term, value=value).removesuffix(" ()"))
    return said


def tell(said: str = "", *, remarks: Sequence[str] = (), problem: str = "") -> None:
    """Leave word for `confirmation`, which shows it once."""
    st.session_state["outcome"] = (said, list(remarks), problem)


def record(study: Study, made: Sequence[Decision]) -> None:
    """For a widget's callback."""
    attempt(study, made)


def attempt(study: Study, made: Sequence[Decision]) -> GeotextError | None:
    """Record decisions, and return any refusal. The confirmation is only set once they are on disk."""
    try:
        remarks = review.decide(study, identity.reviewer(study.access), made)
    except GeotextError as error:
        tell(problem=str(error))
        return error
    what = f"{len(made)} decisions"
    if len(made) == 1:
        what = in_words(study, made[0].action, made[0].term, made[0].value)
    tell(f"Saved: {what}.", remarks=remarks)
    return None


def undo(study: Study) -> pd.DataFrame | None:
    """For a widget's callback. Returns the decisions that were taken back, unless it was refused."""
    try:
        undone = review.undo(study, identity.reviewer(study.access))
    except GeotextError as error:
        tell(problem=str(error))
        return None
    said = "; ".join(describe(study, undone.head(3))) + (" and more" if len(undone) > 3 else "")
    tell(f"Undone: {said}." if said else "There is nothing to undo.")
    return undone


def confirmation() -> None:
    """One element, whatever it holds, so that the map below keeps its place."""
    said, remarks, problem = st.session_state.pop("outcome", ("", [], ""))
    with st.container(gap="xsmall"):
        if problem:
            text.notice(problem, problem=True)
        else:
            text.quiet(said or "\xa0")
        for remark in remarks:
            text.notice(remark)


def in_bulk(study: Study, candidates: pd.DataFrame, *, key: str, height: int) -> None:
    """A table whose ticked rows can be accepted or rejected at once."""
    columns = {"term": "Name", "score": SCORE, "kind": "Suggested kind", "authors": "Authors", "status": "Review"}
    if study.access.role < Role.REVIEWER:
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
        st.button("Accept ticked", key=f"accept {key}", disabled=chosen.empty, on_click=record, args=(study, accepted))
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
        st.button("Reject ticked", key=f"reject {key}", disabled=chosen.empty, on_click=record, args=(study, rejected))
        st.button("Undo", key=f"undo {key}", on_click=undo, args=(study,), type="tertiary", icon=":material/undo:")
    confirmation()
