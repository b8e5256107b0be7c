"""Recording reviewers' decisions."""

import uuid
from collections.abc import Sequence
from dataclasses import asdict, dataclass, replace
from datetime import UTC, datetime, timedelta

import pandas as pd

from geotext.errors import InputError, NameTakenError
from geotext.names.detection import explanations
from geotext.names.spelling.spellings import Vocabulary
from geotext.names.status import DISPUTED
from geotext.review import decisions
from geotext.review.decisions import Reviewer
from geotext.review.state import ReviewState, Trouble
from geotext.service import proposals
from geotext.service.access import Access, Role
from geotext.service.study import Study
from geotext.text.stream import keys
from geotext.workspace import decision_log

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
    return replace(study, decisions=decision_log.counts(study.workspace).get(study.name, 0))


def history(study: Study) -> pd.DataFrame:
    """Every decision ever made on the corpus, oldest first, with the keys of its term and its value."""
    if study.workspace is None:
        return with_keys(pd.DataFrame(columns=decision_log.COLUMNS, dtype="str").astype({"final": bool}))
    workspace, count = study.workspace, frozen(study).decisions
    return study.recent(("history", count), lambda: with_keys(decision_log.read(workspace, study.name, count)))


def with_keys(rows: pd.DataFrame) -> pd.DataFrame:
    found = pd.array(keys([*rows["term"], *rows["value"]]), dtype="str")
    return rows.assign(key=found[: len(rows)], value_key=found[len(rows) :])


def replay(study: Study, rows: pd.DataFrame, vocabulary: Vocabulary) -> ReviewState:
    return study.recent(("ledger", vocabulary, *rows["id"].tolist()), lambda: ReviewState(vocabulary, rows))


def ledger(study: Study) -> ReviewState:
    """What the corpus's decisions come to."""
    return replay(study, history(study), proposals.any_vocabulary(study))


def ledger_with(study: Study, new: pd.DataFrame) -> ReviewState:
    """What they would come to if some more were recorded. `new` is `with_keys`, as the history is."""
    stored = history(study)
    rows = pd.concat([stored, new[stored.columns]], ignore_index=True)
    return replay(study, rows.sort_values("time", kind="stable"), proposals.any_vocabulary(study))


def reviewer_of(study: Study, name: str) -> Reviewer:
    return Reviewer.of(name.strip(), study.access.link)


def usual_name(access: Access) -> str:
    return access.name or decisions.OWNER_NAME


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
    if action == "reject" and value not in ("", *explanations.NOT_NEIGHBOURHOODS):
        raise InputError(
            f"{value!r} is not a category. The categories are: {', '.join(explanations.NOT_NEIGHBOURHOODS)}."
        )
    if action == "wrong_area" and value and not decisions.is_place(value):
        raise InputError(f"{value!r} is not a place. Write it as latitude, longitude.")


def new_id() -> str:
    return f"d{uuid.uuid4().hex[:16]}"


def next_time(study: Study) -> str:
    """Now, or just after the last decision if the clock has been put back since."""
    times = [datetime.fromisoformat(last) + timedelta(microseconds=1) for last in history(study)["time"].tail(1)]
    return max([datetime.now(UTC), *times]).isoformat(timespec="microseconds")


def decide(study: Study, reviewer: str, made: Sequence[Decision]) -> list[str]:
    """Record decisions as one step, which one undo takes back. They are on disk when this returns.

    One that could change nothing is refused. Returns the reasons why any others do not stand, such as a dispute.
    """
    study.require(Role.REVIEWER, "record decisions")
    seen, study, reviewer = study, frozen(replace(study, decisions=None)), reviewer.strip()
    if any(decision.final or decision.action == "retrain" for decision in made):
        study.require(Role.OWNER, "settle disputes or retrain")
    if study.access.name and reviewer != study.access.name:
        study.require(Role.OWNER, "decide under another's name")
    if study.workspace is None:
        raise InputError("Decisions need a stored corpus. Import the file first.")
    if not reviewer or len(reviewer) > 100:
        raise InputError("Give a name of up to 100 characters, so that others can see who decided.")
    if not made:
        return []
    for decision in made:
        check(decision)
    undone = {decision.value for decision in made if decision.action == "undo"}
    if undone and not undone <= set(decisions.made_by(history(study), reviewer_of(study, reviewer))["id"]):
        study.require(Role.OWNER, "undo the decisions of others")

    rows = with_keys(pd.DataFrame(map(asdict, made)))
    rows = rows.assign(id=[new_id() for _ in made], time=next_time(study), reviewer=reviewer, link=study.access.link)
    before = ledger(study)
    subjects = [before.find(key) for key in rows["key"]]
    if study.access.owns and reviewer == usual_name(study.access):
        # An owner's word on a settled name is the new settlement.
        settled = pd.Series([bool(name and name.settlement) for name in subjects])
        rows["final"] |= rows["action"].isin([*decisions.VERDICTS, "split"]) & settled
    if seen.decisions not in (None, study.decisions):
        _refuse_if_redrawn(ledger(seen), before, rows.loc[rows["action"] == "accept", "key"])
    # An acceptance holds the place that it saw, which then outlasts an undo of the correction.
    places = pd.Series([name and name.area for name in subjects], dtype="str").fillna("")
    rows["value"] = rows["value"].mask((rows["action"] == "accept") & (rows["value"] == ""), places)
    remarks = _remarks(ledger_with(study, rows), rows)
    decision_log.append(study.workspace, study.name, rows)
    return remarks


def _refuse_if_redrawn(seen: ReviewState, current: ReviewState, accepted: pd.Series) -> None:
    """Raise if someone has changed the shape of a name since the reviewer's page was drawn."""
    parts = {known: known.standing() for known in (seen, current)}

    def drawing(known: ReviewState, key: str) -> object:
        name = known.find(key)
        return name and (name.area, [part.keys for part in parts[known].get(known.whole(name), ())])

    for key in accepted:
        if (name := current.find(key)) and drawing(seen, key) not in (None, drawing(current, key)):
            raise InputError(f"Someone has just changed {name.term}, so nothing was saved. Look at it again.")


def _remarks(after: ReviewState, rows: pd.DataFrame) -> list[str]:
    """Raise for a decision that would do nothing, and say of the others where they do not stand."""
    remarks = []
    for row in rows.itertuples():
        problem, name = after.problems.get(row.id), after.find(row.key)
        trouble = problem and problem.trouble
        if problem and problem.other is not None:
            raise NameTakenError(problem.message, term=problem.other.term, spelling=problem.other.spelling)
        if problem and (trouble is Trouble.POINTLESS or (trouble is Trouble.UNUSED and row.action in ("add", "merge"))):
            raise InputError(f"{problem.message} Nothing was saved.")
        if problem and trouble in (Trouble.FALLS, Trouble.SPELLING):
            remarks.append(problem.message)
        elif problem and trouble is not Trouble.UNPROPOSED:
            remarks.append(f"{problem.message} So this has no effect on the map.")
        elif name and row.action in (*decisions.VERDICTS, "split") and name.status == DISPUTED:
            remarks.append(f"Another reviewer disagrees, so {name.term} is disputed until the owner settles it.")
    return remarks


def undo(study: Study, reviewer: str) -> pd.DataFrame:
    """Take back the reviewer's last step, and return its decisions."""
    own = decisions.made_by(decisions.in_force(history(replace(study, decisions=None))), reviewer_of(study, reviewer))
    last = own[own["time"] == own["time"].max()]
    decide(
        study, reviewer, [Decision("undo", term, undone) for term, undone in zip(last["term"], last["id"], strict=True)]
    )
    return last
