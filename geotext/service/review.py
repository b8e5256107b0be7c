"""Recording reviewers' decisions."""

from collections.abc import Sequence
from dataclasses import replace

import pandas as pd

from geotext.errors import InputError
from geotext.names.spelling.spellings import Vocabulary
from geotext.review import decisions, recording
from geotext.review.decisions import Decision, Reviewer
from geotext.review.state import ReviewState
from geotext.service import proposals
from geotext.service.access import Access, Role
from geotext.service.study import Study
from geotext.workspace import decision_log


def frozen(study: Study) -> Study:
    """For one run of a page. Names are numbered by rank, so another's decision part-way would swap them."""
    if study.workspace is None or study.decisions is not None:
        return study
    return replace(study, decisions=decision_log.counts(study.workspace).get(study.name, 0))


def history(study: Study) -> pd.DataFrame:
    """Every decision ever made on the corpus, oldest first, with the keys of its term and its value."""
    if study.workspace is None:
        return decisions.empty_log()
    workspace, count = study.workspace, frozen(study).decisions
    return study.recent(
        ("history", count), lambda: decisions.with_keys(decision_log.read(workspace, study.name, count))
    )


def replay(study: Study, rows: pd.DataFrame, vocabulary: Vocabulary) -> ReviewState:
    return study.recent(("ledger", vocabulary, *rows["id"].tolist()), lambda: ReviewState(vocabulary, rows))


def ledger(study: Study) -> ReviewState:
    """What the corpus's decisions come to."""
    return replay(study, history(study), proposals.any_vocabulary(study))


def reviewer_of(study: Study, name: str) -> Reviewer:
    return Reviewer.of(name.strip(), study.access.link)


def usual_name(access: Access) -> str:
    return access.name or decisions.OWNER_NAME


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
    log = history(study)
    if recording.undoes_others(log, reviewer_of(study, reviewer), made):
        study.require(Role.OWNER, "undo the decisions of others")
    rows, remarks = recording.prepare_rows(
        log,
        ledger(study),
        Reviewer(reviewer, study.access.link),
        made,
        resettles=study.access.is_owner and reviewer == usual_name(study.access),
        seen=None if seen.decisions in (None, study.decisions) else ledger(seen),
    )
    if len(rows):
        decision_log.append(study.workspace, study.name, rows)
    return remarks


def undo(study: Study, reviewer: str) -> pd.DataFrame:
    """Take back the reviewer's last step, and return its decisions."""
    last = recording.last_step(history(replace(study, decisions=None)), reviewer_of(study, reviewer))
    decide(study, reviewer, recording.undo_decisions(last))
    return last
