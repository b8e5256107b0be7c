"""Decisions as files: to keep, to edit in a spreadsheet, or to apply to another corpus of the same city."""

from collections.abc import Iterator
from dataclasses import dataclass

import pandas as pd

from geotext.corpus.options import Source
from geotext.errors import InputError
from geotext.names.spelling import spellings
from geotext.names.status import DISPUTED
from geotext.review import decisions
from geotext.review.state import ReviewState, Trouble
from geotext.service import decision_files, queue, reconciling, review
from geotext.service.access import Role
from geotext.service.library import Library
from geotext.service.study import Study
from geotext.workspace import decision_log

_MOST_REMARKS = 12
_NO_EFFECT = "The row has no effect here."


@dataclass(frozen=True)
class Imported:
    """How many decisions were `added`, and `remarks` on those that do not stand."""

    added: int
    remarks: list[str]


def export(library: Library, name: str) -> pd.DataFrame:
    """The whole history, also of a corpus that has been removed."""
    library.access.require(Role.OWNER, "export decisions")
    table = decision_log.read(library.workspace, name)
    if table.empty and name not in library.catalogue().index:
        raise InputError(f"There is no stored corpus named {name!r}, and no decisions under that name.")
    # A spreadsheet would round a long document id. With a letter in front, it leaves it alone.
    return table.assign(value=table["value"].mask(table["action"] == "exclude", "id:" + table["value"]))


def load(library: Library, name: str, source: Source, *, day_first: bool | None = None) -> Imported:
    """Add a file's decisions, all or none. Only `action` and `term` are needed.

    A row that is already in the history is passed over, and one that was edited takes the old one's place.
    """
    library.access.require(Role.OWNER, "import decisions")
    study = review.frozen(library.open(name))
    rows, absent = decision_files.read(source)
    if rows.empty:
        return Imported(0, [])
    new = reconciling.new_decisions(study, rows, absent, day_first=day_first)
    before, after = review.ledger(study), review.ledger_with(study, new)
    undone = reconciling.edited_but_undone(rows, review.history(study))
    remarks = [
        *_on_names(new, before, after),
        *_on_places(study, new),
        *_on_order(new, after),
        *(f"{where}: That decision was undone. {_NO_EFFECT} Add a new row instead." for where in undone["where"]),
    ]
    if len(remarks) > _MOST_REMARKS:
        remarks[_MOST_REMARKS:] = [f"And {len(remarks) - _MOST_REMARKS:,} more."]
    was_disputed = {name.keys[0] for name in before.names if name.status == DISPUTED}
    if disputed := [name.term for name in after.names if name.status == DISPUTED and name.keys[0] not in was_disputed]:
        remarks.append(
            f"Reviewers disagree, so these are disputed until the owner settles them: {', '.join(disputed)}."
        )
    return Imported(decision_log.append(library.workspace, name, new), remarks)


def _on_names(new: pd.DataFrame, before: ReviewState, after: ReviewState) -> Iterator[str]:
    """Name the rows that do not do what they say. A typed slip, or a new name that is taken, is refused."""
    terms = {
        key: name.term
        for name in before.names
        if name.is_candidate and (name.opinions or not name.proposal or name.proposal.score >= queue.WORTH_ASKING)
        for key in name.keys
    }
    for row in new.itertuples():
        problem = after.problems.get(row.id)
        if problem is None or (problem.trouble is Trouble.UNPROPOSED and not row.by_hand):
            continue
        nearest, message = spellings.nearest(problem.key, list(terms)) if problem.key else [], problem.message
        if nearest:
            message += f" The nearest names are: {', '.join([*dict.fromkeys(terms[key] for key in nearest)][:3])}."
        slip = nearest and spellings.is_slip(problem.key, nearest[0])
        if row.by_hand and (slip or problem.trouble is Trouble.TAKEN):
            raise decision_files.refusal(row.where, message)
        outcomes = {Trouble.TAKEN: "The old name is shown beside the new.", Trouble.FALLS: "", Trouble.SPELLING: ""}
        if (name := after.find(row.key)) and name.listed:
            outcomes[Trouble.UNPROPOSED] = "It is added as one."
        yield f"{row.where}: {message} {outcomes.get(problem.trouble, _NO_EFFECT)}".strip()


def _on_places(study: Study, new: pd.DataFrame) -> Iterator[str]:
    """Name the rows whose text or place is not there. A typed place where the name cannot be drawn is refused."""
    for row in new.itertuples():
        if row.action == "exclude" and not study.corpus.has_stable_id([row.value]).any():
            yield f"{row.where}: No text has the id {row.value}. {_NO_EFFECT}"
        if row.action == "wrong_area" and row.value and review.ledger(study).vocabulary.proposals:
            card = queue.card(study, row.key)
            if card is not None and card[0].footprint_at(card[1], row.value) is None:
                message = f"Too few texts mention {row.term} around latitude, longitude {row.value} to draw it there."
                if row.by_hand:
                    raise decision_files.refusal(row.where, message)
                yield f"{row.where}: {message}"


def _on_order(new: pd.DataFrame, after: ReviewState) -> Iterator[str]:
    """Name the typed verdicts whose times put them before one that the same reviewer had already given."""
    imported = set(new["id"])
    for row in new[new["by_hand"] & new["action"].isin(decisions.VERDICTS)].itertuples():
        name = after.find(row.key)
        last = name.opinions.get(decisions.Reviewer.of(row.reviewer, row.link)) if name else None
        if last is not None and last.action != row.action and last.id not in imported:
            yield f"{row.where}: Its reviewer has a later verdict on {row.term}. {_NO_EFFECT}"
