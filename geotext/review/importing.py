"""Prepares the import of a file of decisions: the rows that it adds to the log, and remarks on them."""

from collections.abc import Iterator, Mapping

import pandas as pd

from geotext.corpus.model import Corpus
from geotext.names.status import DISPUTED
from geotext.review import decisions, reconciling
from geotext.review.card import GazetteerWithUnmerged, why_misplaced
from geotext.review.decision_files import DecisionFile, row_error
from geotext.review.remarks import ROW_HAS_NO_EFFECT, on_imported_rows
from geotext.review.state import ReviewState

_MAX_REMARKS = 12


def prepare_import(
    file: DecisionFile,
    log: pd.DataFrame,
    state: ReviewState,
    *,
    corpus: Corpus,
    gazetteer_with: GazetteerWithUnmerged,
    links: Mapping[str, str],
    day_first: bool | None = None,
) -> tuple[pd.DataFrame, list[str]]:
    """Return the rows that a file adds to the log, and remarks on those that will not stand.

    Nothing is stored. A row that is already in the log is passed over, and one that was edited takes the old one's
    place. A likely mistake in a typed row raises `InputError`.

    Parameters
    ----------
    file
        From `decision_files.read`. It must have rows.
    log, state
        The decisions so far, and what they come to.
    corpus
        The documents that an exclusion may name.
    gazetteer_with
        As for `find_card`. It is called only if a row moves a name to another place.
    links
        The name on each reviewer's link to this corpus, by the link's id.
    day_first
        How to read a date such as 01/02/2025. It is worked out if not given.
    """
    new = reconciling.new_rows(file, log, state, links=links, day_first=day_first)
    after = ReviewState(state.vocabulary, decisions.extended(log, new))
    remarks = [
        *on_imported_rows(new, state, after),
        *_on_texts_and_places(new, state, corpus, gazetteer_with),
        *_on_outdated_verdicts(new, after),
    ]
    for where in reconciling.edited_but_undone(file.rows, log)["where"]:
        remarks.append(f"{where}: That decision was undone. {ROW_HAS_NO_EFFECT} Add a new row instead.")
    if len(remarks) > _MAX_REMARKS:
        remarks = [*remarks[:_MAX_REMARKS], f"And {len(remarks) - _MAX_REMARKS:,} more."]

    was_disputed = {name.keys[0] for name in state.names if name.status == DISPUTED}
    disputed = [name.term for name in after.names if name.status == DISPUTED and name.keys[0] not in was_disputed]
    if disputed:
        remarks.append(
            f"Reviewers disagree, so these are disputed until the owner settles them: {', '.join(disputed)}."
        )
    return new, remarks


def _on_texts_and_places(
    new: pd.DataFrame, state: ReviewState, corpus: Corpus, gazetteer_with: GazetteerWithUnmerged
) -> Iterator[str]:
    """Remark on rows whose text or place is not there. A typed place where the name cannot be drawn is refused."""
    for row in new.itertuples():
        if row.action == "exclude" and not corpus.has_stable_id([row.value]).any():
            yield f"{row.where}: No text has the id {row.value}. {ROW_HAS_NO_EFFECT}"
        if message := why_misplaced(state, row.action, row.key, row.value, gazetteer_with):
            if row.by_hand:
                raise row_error(row.where, message)
            yield f"{row.where}: {message}"


def _on_outdated_verdicts(new: pd.DataFrame, after: ReviewState) -> Iterator[str]:
    """Remark on typed verdicts whose times put them before one that the same reviewer had already given."""
    imported = set(new["id"])
    for row in new[new["by_hand"] & new["action"].isin(decisions.VERDICTS)].itertuples():
        name = after.find(row.key)
        last = name.opinions.get(decisions.Reviewer.of(row.reviewer, row.link)) if name else None
        if last is not None and last.action != row.action and last.id not in imported:
            yield f"{row.where}: Its reviewer has a later verdict on {row.term}. {ROW_HAS_NO_EFFECT}"
