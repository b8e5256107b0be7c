"""Recording decisions from a page."""

from collections.abc import Sequence

import pandas as pd
import streamlit as st

from geotext.errors import GeotextError
from geotext.names.reasons import NOT_NEIGHBOURHOODS
from geotext.service import review
from geotext.service.access import Role
from geotext.service.review import Decision
from geotext.service.study import Study
from geotext.ui import tables, text
from geotext.ui.names import SCORE

DEFAULT_REVIEWER = "Owner"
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


def reviewer(study: Study) -> str:
    """The name on the link. The owner may give any."""
    usual = study.access.name or DEFAULT_REVIEWER
    return str(st.session_state.get("reviewer", usual)) if study.access.owns else usual


def in_words(action: str, term: str, value: str) -> str:
    return _SAID[action].format(term=term, value=value).removesuffix(" ()")


def record(study: Study, made: Sequence[Decision]) -> None:
    """For a widget's callback. The confirmation is only set once the decisions are on disk."""
    try:
        review.decide(study, reviewer(study), made)
        what = in_words(made[0].action, made[0].term, made[0].value) if len(made) == 1 else f"{len(made)} decisions"
        st.session_state["outcome"] = (f"Saved: {what}.", False)
    except GeotextError as error:
        st.session_state["outcome"] = (str(error), True)


def undo(study: Study) -> None:
    try:
        undone = review.undo(study, reviewer(study))
        said = "; ".join(in_words(row.action, row.term, row.value) for row in undone.head(3).itertuples())
        st.session_state["outcome"] = (
            f"Undone: {said}{' and more' * (len(undone) > 3)}." if said else "There is nothing to undo.",
            False,
        )
    except GeotextError as error:
        st.session_state["outcome"] = (str(error), True)


def confirmation() -> None:
    said, problem = st.session_state.pop("outcome", ("", False))
    if problem:
        text.notice(said, problem=True)
    else:
        text.quiet(said or "\xa0")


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
