"""Turns a reviewer's decisions into new rows of the log, and finds what an undo takes back."""

from collections.abc import Sequence
from dataclasses import asdict

import pandas as pd

from geotext.errors import InputError
from geotext.review import decisions, remarks
from geotext.review.decisions import Decision, Reviewer
from geotext.review.state import ReviewState

_MAX_NAME_CHARACTERS = 100


def prepare_rows(
    log: pd.DataFrame,
    state: ReviewState,
    reviewer: Reviewer,
    made: Sequence[Decision],
    *,
    resettles: bool = False,
    seen: ReviewState | None = None,
) -> tuple[pd.DataFrame, list[str]]:
    """Return the rows that record some decisions as one step, and remarks on those that will not stand.

    Nothing is stored. A decision that is malformed, or that could change nothing, raises `InputError`.

    Parameters
    ----------
    log, state
        The decisions so far, and what they come to.
    reviewer, made
        Who decides, and what. One undo takes back all of these.
    resettles
        Whether this reviewer's verdict on a settled name is the new settlement, as the owner's is.
    seen
        The state that the reviewer was looking at, if others have decided since. Accepting a name whose footprint has
        changed in between is refused.

    Returns
    -------
    The rows, with the log's columns, and a sentence for each decision that is disputed or has no effect.

    Examples
    --------
    >>> from geotext.names.spelling.spellings import Vocabulary
    >>> log = decisions.empty_log()
    >>> rows, _ = prepare_rows(log, ReviewState(Vocabulary(None), log), Reviewer("Ana"), [Decision("skip", "Fenwick")])
    >>> rows.loc[0, ["reviewer", "action", "key"]].tolist()
    ['Ana', 'skip', 'fenwick']
    """
    if not reviewer.name or len(reviewer.name) > _MAX_NAME_CHARACTERS:
        raise InputError(f"Give a name of up to {_MAX_NAME_CHARACTERS} characters, so that others can see who decided.")
    if not made:
        return decisions.empty_log(), []
    for decision in made:
        decisions.check_decision(decision)

    rows = decisions.with_keys(pd.DataFrame(map(asdict, made))).assign(
        id=[decisions.new_id() for _ in made], time=decisions.next_time(log), reviewer=reviewer.name, link=reviewer.link
    )
    names = [state.find(key) for key in rows["key"]]
    accepts = rows["action"] == "accept"
    if resettles:
        settled = pd.Series([name is not None and name.settlement is not None for name in names])
        # One more outline joins a consensus that is settled, and does not replace it.
        is_consensus = pd.Series([name is not None and name.outlines == name.all_outlines != () for name in names])
        joins = is_consensus & (rows["action"] == "draw")
        rows["final"] |= rows["action"].isin([*decisions.VERDICTS, "split"]) & settled & ~joins
    if seen is not None:
        _refuse_if_redrawn(seen, state, rows.loc[accepts, "key"])
    # An acceptance records the corrected place that it saw, which then outlasts an undo of the correction.
    places = pd.Series([name.correction if name and not name.outlines else None for name in names], dtype="str")
    rows["value"] = rows["value"].mask(accepts & (rows["value"] == ""), places.fillna(""))
    after = ReviewState(state.vocabulary, decisions.extended(log, rows))
    return rows, remarks.on_decisions(rows, after)


def _refuse_if_redrawn(seen: ReviewState, current: ReviewState, accepted_keys: pd.Series) -> None:
    """Raise if an accepted name's correction or spellings, and so its footprint, differ between two states."""
    groups = {state: state.merge_groups() for state in (seen, current)}

    def footprint_inputs(state: ReviewState, key: str) -> object:
        name = state.find(key)
        if name is None:
            return None
        members = groups[state].get(state.resolve_merges(name), ())
        return name.correction, name.outlines, [member.keys for member in members]

    for key in accepted_keys:
        name = current.find(key)
        if name is not None and footprint_inputs(seen, key) not in (None, footprint_inputs(current, key)):
            raise InputError(f"Someone has just changed {name.term}, so nothing was saved. Look at it again.")


def last_step(log: pd.DataFrame, reviewer: Reviewer) -> pd.DataFrame:
    """Return the rows that an undo takes back: the reviewer's latest that are still in force."""
    own = decisions.made_by(decisions.in_force(log), reviewer)
    return own[own["time"] == own["time"].max()]


def is_repeat(log: pd.DataFrame, seen_log: pd.DataFrame, reviewer: Reviewer, made: Sequence[Decision]) -> bool:
    """Return whether the decisions are the reviewer's last step, sent again before they saw that it was saved."""
    last = last_step(log, reviewer)
    if len(last) != len(made) or last["id"].isin(seen_log["id"]).any():
        return False
    return all(
        (row.action, row.term, row.note) == (decision.action, decision.term, decision.note)
        and row.final >= decision.final
        # `prepare_rows` may have given an acceptance a value.
        and (row.value == decision.value or (decision.action, decision.value) == ("accept", ""))
        for row, decision in zip(last.itertuples(), made, strict=True)
    )


def undo_decisions(rows: pd.DataFrame) -> list[Decision]:
    """Return the decisions that take back some rows of the log."""
    return [Decision("undo", term, row_id) for term, row_id in zip(rows["term"], rows["id"], strict=True)]


def undoes_others(log: pd.DataFrame, reviewer: Reviewer, made: Sequence[Decision]) -> bool:
    """Return whether any of the decisions undoes something that is not this reviewer's own."""
    undone = {decision.value for decision in made if decision.action == "undo"}
    return bool(undone) and not undone <= set(decisions.made_by(log, reviewer)["id"])
