"""Recording reviewers' decisions."""

import uuid
from collections.abc import Sequence
from dataclasses import asdict, dataclass, replace
from datetime import UTC, datetime

import pandas as pd

from geotext.errors import InputError
from geotext.names import decisions, reasons
from geotext.service.access import Role
from geotext.service.study import Study
from geotext.text.stream import keys
from geotext.workspace import log

_MAX_CHARACTERS = 2_000


@dataclass(frozen=True)
class Decision:
    """`decisions.ACTIONS` says what `value` holds. A `final` one is the owner's, and settles any dispute."""

    action: str
    term: str = ""
    value: str = ""
    note: str = ""
    final: bool = False


def frozen(study: Study) -> Study:
    """For one run of a page. Names are numbered by rank, so another's decision part-way would swap them."""
    if study.workspace is None or study.decisions is not None:
        return study
    return replace(study, decisions=log.counts(study.workspace).get(study.name, 0))


def history(study: Study) -> pd.DataFrame:
    """Every decision ever made on the corpus, oldest first, with the `key` of its term."""
    if study.workspace is None:
        return pd.DataFrame(columns=[*log.COLUMNS, "key"], dtype="str").astype({"final": bool})
    workspace, count = study.workspace, frozen(study).decisions

    def read() -> pd.DataFrame:
        table = log.read(workspace, study.name, count)
        return table.assign(key=pd.array(keys(table["term"].tolist()), dtype="str"))

    return study.recent(("history", count), read)


def rulings(study: Study, so_far: pd.DataFrame | None = None) -> decisions.Rulings:
    """What the history comes to, or its first rows `so_far`."""
    known = history(study) if so_far is None else so_far
    return study.recent(("rulings", *known["id"].tolist()), lambda: decisions.settle(known))


def check(decision: Decision) -> None:
    action, value = decision.action, decision.value
    if action not in decisions.ACTIONS:
        raise InputError(f"{action!r} is not an action. The actions are: {', '.join(decisions.ACTIONS)}.")
    if max(map(len, (decision.term, value, decision.note))) > _MAX_CHARACTERS:
        raise InputError(f"A name or note can have at most {_MAX_CHARACTERS:,} characters.")
    if action not in ("exclude", "retrain", "undo") and not any(map(str.isalnum, decision.term)):
        raise InputError(f"To {action.replace('_', ' ')}, a name is needed.")
    if action in ("merge", "rename", "exclude", "undo") and not any(map(str.isalnum, value)):
        raise InputError(f"To {action}, {decisions.ACTIONS[action]} is needed.")
    if action == "reject" and value not in ("", *reasons.NOT_NEIGHBOURHOODS):
        raise InputError(f"{value!r} is not a category. The categories are: {', '.join(reasons.NOT_NEIGHBOURHOODS)}.")
    if action == "wrong_area" and value:
        place = pd.to_numeric(pd.Series(value.split(",")), errors="coerce").abs().tolist()
        if len(place) != 2 or not (place[0] <= 90 and place[1] <= 180):
            raise InputError(f"{value!r} is not a place. Write it as latitude, longitude.")


def now() -> str:
    return datetime.now(UTC).isoformat(timespec="microseconds")


def decide(study: Study, reviewer: str, made: Sequence[Decision]) -> None:
    """Records decisions as one step, which one undo takes back. They are on disk when this returns."""
    study.require(Role.REVIEWER, "record decisions")
    study = replace(study, decisions=None)
    if any(decision.final or decision.action == "retrain" for decision in made):
        study.require(Role.OWNER, "settle disputes or retrain")
    if study.access.name and reviewer.strip() != study.access.name:
        study.require(Role.OWNER, "decide under another's name")
    if study.workspace is None:
        raise InputError("Decisions need a stored corpus. Import the file first.")
    if not reviewer.strip() or len(reviewer) > 100:
        raise InputError("Give a name of up to 100 characters, so that others can see who decided.")
    for decision in made:
        check(decision)
        if (
            decision.action == "undo"
            and not history(study).query("id == @decision.value and reviewer == @reviewer.strip()").size
        ):
            study.require(Role.OWNER, "undo the decisions of others")
        if decision.action in ("add", "merge"):
            named = decision.term if decision.action == "add" else decision.value
            if not len(study.stream.find(keys([named])[0])):
                raise InputError(f"No text in this corpus uses “{named}”, so it cannot be put on the map.")
    time = now()
    rows = [
        asdict(decision) | {"id": f"d{uuid.uuid4().hex[:16]}", "time": time, "reviewer": reviewer.strip(), "link": ""}
        for decision in made
    ]
    if rows:
        log.append(study.workspace, study.name, pd.DataFrame(rows))


def undo(study: Study, reviewer: str) -> pd.DataFrame:
    """Takes back the reviewer's last step, and gives its decisions."""
    own = decisions.in_force(history(replace(study, decisions=None)))
    own = own[own["reviewer"] == reviewer.strip()]
    last = own[own["time"] == own["time"].max()]
    decide(
        study, reviewer, [Decision("undo", term, undone) for term, undone in zip(last["term"], last["id"], strict=True)]
    )
    return last
