"""Records reviewers' decisions: from a page, or from a file."""

import threading
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial

import pandas as pd

from geotext.corpus.options import Source
from geotext.errors import InputError
from geotext.review import decision_files, importing, log_rows
from geotext.review.decisions import OWNER_NAME, Decision, Reviewer
from geotext.service.access import Access, Role
from geotext.service.analyses import decisions, review
from geotext.service.catalogue import Catalogue
from geotext.service.results import Results
from geotext.workspace import decision_log, link_store

_one_at_a_time: dict[Reviewer, threading.Lock] = defaultdict(threading.Lock)


@dataclass(frozen=True)
class ImportOutcome:
    """How many decisions were `added`, and `remarks` on those that do not stand."""

    added: int
    remarks: list[str]


def default_name(access: Access) -> str:
    """Return the name under which a visitor decides, unless they are the owner and type another."""
    return access.name or OWNER_NAME


def reviewer_of(access: Access, name: str) -> Reviewer:
    """Return the reviewer that a visitor is when they decide under a name."""
    return Reviewer.of(name.strip(), access.link)


def decide(results: Results, reviewer: str, made: Sequence[Decision]) -> list[str]:
    """Record decisions as one step, which one undo takes back. They are on disk when this returns.

    `results` is what the reviewer saw. A decision that could change nothing is refused. Returns the reasons why any
    others do not stand, such as a dispute. A key that was pressed twice is recorded once.
    """
    with _one_at_a_time[reviewer_of(results.access, reviewer)]:
        return _decide(results, reviewer, made)


def _decide(results: Results, reviewer: str, made: Sequence[Decision]) -> list[str]:
    access, seen, current, reviewer = results.access, results.view, results.view.refreshed(), reviewer.strip()
    access.require(Role.REVIEWER, "record decisions")
    if any(decision.final or decision.action == "retrain" for decision in made):
        access.require(Role.OWNER, "settle disputes or retrain")
    if access.name and reviewer != access.name:
        access.require(Role.OWNER, "decide under another's name")
    if current.dataset.workspace is None:
        raise InputError("Decisions need a stored corpus. Import the file first.")
    log = decisions.history(current)
    if seen != current and log_rows.is_repeat(log, decisions.history(seen), reviewer_of(access, reviewer), made):
        return []
    if log_rows.undoes_others(log, reviewer_of(access, reviewer), made):
        access.require(Role.OWNER, "undo the decisions of others")
    rows, remarks = log_rows.prepare_rows(
        log,
        decisions.review_state(current),
        Reviewer(reviewer, access.link),
        made,
        resettles=access.is_owner and reviewer == default_name(access),
        seen=None if seen == current else decisions.review_state(seen),
    )
    for row in rows[~rows["final"]].itertuples():
        if refusal := review.why_not_there(seen, row.action, row.key, row.value):
            raise InputError(f"{refusal} Nothing was saved.")
    if len(rows):
        decision_log.append(current.dataset.workspace, current.name, rows)
    return remarks


def undo(results: Results, reviewer: str) -> pd.DataFrame:
    """Take back the reviewer's last step, and return its decisions."""
    log = results.refreshed().get(decisions.history)
    last = log_rows.last_step(log, reviewer_of(results.access, reviewer))
    decide(results, reviewer, log_rows.undo_decisions(last))
    return last


def export_decisions(catalogue: Catalogue, name: str) -> pd.DataFrame:
    """Return a corpus's whole history as a table for a file, even if the corpus has been removed."""
    catalogue.access.require(Role.OWNER, "export decisions")
    table = decision_log.read(catalogue.workspace, name)
    if table.empty and name not in catalogue.table().index:
        raise InputError(f"There is no stored corpus named {name!r}, and no decisions under that name.")
    return decision_files.for_export(table)


def import_decisions(
    catalogue: Catalogue, name: str, source: Source, *, day_first: bool | None = None
) -> ImportOutcome:
    """Add a file's decisions, all or none. Only the columns `action` and `term` are needed.

    A row that is already in the history is passed over, and one that was edited takes the old one's place.
    """
    catalogue.access.require(Role.OWNER, "import decisions")
    view, file = catalogue.open(name), decision_files.read(source)
    if file.rows.empty:
        return ImportOutcome(0, [])
    links = link_store.links(catalogue.workspace)
    new, remarks = importing.prepare_import(
        file,
        decisions.history(view),
        decisions.review_state(view),
        corpus=view.dataset.corpus,
        gazetteer_with=partial(review.gazetteer_with_unmerged, view),
        links={link.id: link.name for link in links if link.corpus == name and link.role == "reviewer"},
        day_first=day_first,
    )
    return ImportOutcome(decision_log.append(catalogue.workspace, name, new), remarks)
