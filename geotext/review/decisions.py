"""What a decision is, and the log of them: a DataFrame with a row per decision, oldest first, that only grows."""

import uuid
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from typing import NamedTuple

import pandas as pd

from geotext.errors import InputError
from geotext.names.detection.kinds import NOT_NEIGHBOURHOODS
from geotext.review import outlines
from geotext.text.stream import keys

# `link` is the id of the link by which the reviewer came in, and empty for the owner at the machine.
COLUMNS = ["id", "time", "reviewer", "action", "term", "value", "note", "final", "link"]
# A decision is about the phrase `key`, shown as `term`. `value` completes it:
ACTIONS = {
    "accept": "the place that a correction had given the name, if any, or 'drawn' for its outlines' consensus",
    "add": "",
    "reject": "a category",
    "merge": "the name to merge into",
    "wrong_area": "the right place as 'latitude, longitude', if known",
    "draw": "its outline, as WKT in longitude and latitude",
    "skip": "",
    "rename": "the new name",
    "split": "",
    "exclude": "a document's id",
    "retrain": "'lists' to learn from the name lists too",
    "undo": "the id of the decision to undo",
}
VERDICTS = ("accept", "add", "reject", "merge", "wrong_area", "draw")
DRAWN = "drawn"  # the correction of a name that has outlines
ABOUT_A_NAME = (*VERDICTS, "skip", "rename", "split")
OWNER_NAME = "Owner"  # under which the owner decides, unless they type another
IMPORTED = "imported"  # for a file's rows that name no reviewer, which are the owner's word
_MAX_CHARACTERS = 2_000


@dataclass(frozen=True)
class Decision:
    """One of the `ACTIONS`, which says what `value` holds. A `final` decision is the owner's, and settles a dispute."""

    action: str
    term: str = ""
    value: str = ""
    note: str = ""
    final: bool = False


class Reviewer(NamedTuple):
    """Who decided. The holder of a link is told apart by the link, whatever name is on it."""

    name: str
    link: str = ""

    @classmethod
    def of(cls, name: str, link: str) -> Reviewer:
        """Return the reviewer that a row of the log counts for. An imported row that names nobody is the owner's."""
        if name == IMPORTED and not link:
            return cls(OWNER_NAME)
        return cls(name, link)


def check_decision(decision: Decision) -> None:
    """Raise `InputError` if the action is unknown, or the term or value does not suit it."""
    action, value = decision.action, decision.value
    if action not in ACTIONS:
        raise InputError(f"{action!r} is not an action. The actions are: {', '.join(ACTIONS)}.")
    if action == "draw":
        if len(value) > outlines.MAX_CHARACTERS:
            raise InputError(f"An outline can have at most {outlines.MAX_CHARACTERS:,} characters. Simplify it.")
        outlines.from_value(value)
        value = ""
    if max(len(decision.term), len(value), len(decision.note)) > _MAX_CHARACTERS:
        raise InputError(f"A name or note can have at most {_MAX_CHARACTERS:,} characters.")
    if action in ABOUT_A_NAME and not any(map(str.isalnum, decision.term)):
        raise InputError(f"To {action.replace('_', ' ')}, a name is needed.")
    if action in ("merge", "rename", "exclude", "undo") and not any(map(str.isalnum, value)):
        raise InputError(f"To {action}, {ACTIONS[action]} is needed.")
    if action == "reject" and value not in ("", *NOT_NEIGHBOURHOODS):
        raise InputError(f"{value!r} is not a category. The categories are: {', '.join(NOT_NEIGHBOURHOODS)}.")
    if action == "wrong_area" and value and not is_place(value):
        raise InputError(f"{value!r} is not a place. Write it as latitude, longitude.")


def is_place(value: str) -> bool:
    """Return whether a value is a latitude and a longitude, with a comma between."""
    try:
        latitude, longitude = map(float, value.split(","))
    except ValueError:
        return False
    return abs(latitude) <= 90 and abs(longitude) <= 180


def empty_log() -> pd.DataFrame:
    """Return a log with no decisions, `with_keys`."""
    return with_keys(pd.DataFrame(columns=COLUMNS, dtype="str").astype({"final": bool}))


def with_keys(rows: pd.DataFrame) -> pd.DataFrame:
    """Return the rows with `key` and `value_key`, the normalised forms of `term` and `value`.

    The functions of this package expect a log to have both.
    """
    normalised = pd.array(keys([*rows["term"], *rows["value"]]), dtype="str")
    return rows.assign(key=normalised[: len(rows)], value_key=normalised[len(rows) :])


def extended(log: pd.DataFrame, rows: pd.DataFrame) -> pd.DataFrame:
    """Return the log with more rows, in order of time."""
    return pd.concat([log, rows[log.columns]], ignore_index=True).sort_values("time", kind="stable")


def new_id() -> str:
    """Return a random id for a decision."""
    return f"d{uuid.uuid4().hex[:16]}"


def next_time(log: pd.DataFrame) -> str:
    """Return the time for a new decision: now, or just after the last one if the clock has been put back since."""
    time = datetime.now(UTC)
    if len(log):
        time = max(time, datetime.fromisoformat(log["time"].iloc[-1]) + timedelta(microseconds=1))
    return time.isoformat(timespec="microseconds")


def in_force(log: pd.DataFrame) -> pd.DataFrame:
    """Return the log without the undos and the decisions that they took back."""
    is_undo = log["action"] == "undo"
    return log[~is_undo & ~log["id"].isin(log.loc[is_undo, "value"])]


def made_by(log: pd.DataFrame, reviewer: Reviewer) -> pd.DataFrame:
    """Return one reviewer's rows of the log."""
    own = [Reviewer.of(*row) == reviewer for row in zip(log["reviewer"], log["link"], strict=True)]
    return log[pd.array(own, dtype=bool)]


def display_names(log: pd.DataFrame) -> dict[Reviewer, str]:
    """Return what to call each reviewer. The link is added where its name could pass for someone else's."""
    reviewers = {Reviewer(*row) for row in zip(log["reviewer"], log["link"], strict=True)} | {Reviewer(OWNER_NAME)}
    names = [reviewer.name.casefold() for reviewer in reviewers]
    displayed = {}
    for reviewer in reviewers:
        ambiguous = names.count(reviewer.name.casefold()) > 1
        displayed[reviewer] = (
            f"{reviewer.name} (link {reviewer.link})" if reviewer.link and ambiguous else reviewer.name
        )
    return displayed
