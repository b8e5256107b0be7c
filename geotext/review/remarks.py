"""What a reviewer is told about a decision that does not do what it says, and when it is refused instead.

There are two policies. A decision made on a page is refused if it could change nothing. A file may hold another
corpus's history, so its rows are kept with a remark, and only a likely mistake in a typed row is refused.

================  ==============================  =====================================
ProblemKind       made on a page                  imported from a file
================  ==============================  =====================================
UNUSED            refused for an add or a merge   refused if typed and a likely typo
NOT_A_CANDIDATE   kept, with no remark            as above; no remark unless typed
NAME_TAKEN        refused, with an offer to merge refused if typed
NO_CHANGE         refused                         remark
the others        remark                          remark
================  ==============================  =====================================
"""

from collections.abc import Iterator

import pandas as pd

from geotext.errors import InputError, NameTakenError
from geotext.names.spelling import spellings
from geotext.names.status import DISPUTED
from geotext.names.thresholds import MIN_PLAUSIBLE_SCORE
from geotext.review.decision_files import row_error
from geotext.review.decisions import VERDICTS
from geotext.review.state import ProblemKind, ReviewState

ROW_HAS_NO_EFFECT = "The row has no effect here."
# Such a decision does have an effect, and the problem's own message says which.
_TAKES_EFFECT = (ProblemKind.TARGET_REJECTED, ProblemKind.ONLY_A_SPELLING)
_MAX_SUGGESTIONS = 3


def on_decisions(rows: pd.DataFrame, after: ReviewState) -> list[str]:
    """Return remarks on rows made on a page, or raise for one that is refused. `after` includes the rows."""
    remarks = []
    for row in rows.itertuples():
        problem = after.problems.get(row.id)
        if problem is None or problem.kind is ProblemKind.NOT_A_CANDIDATE:
            name = after.find(row.key)
            if name is not None and row.action in (*VERDICTS, "split") and name.status == DISPUTED:
                remarks.append(f"Another reviewer disagrees, so {name.term} is disputed until the owner settles it.")
            elif name is not None and row.action == "merge" and name.all_outlines:
                remarks.append(f"The outlines of {name.term} are kept, but are not used while it is merged.")
        elif problem.other is not None:
            raise NameTakenError(problem.message, term=problem.other.term, spelling=problem.other.spelling)
        elif problem.kind is ProblemKind.NO_CHANGE or (
            problem.kind is ProblemKind.UNUSED and row.action in ("add", "merge")
        ):
            raise InputError(f"{problem.message} Nothing was saved.")
        elif problem.kind in _TAKES_EFFECT:
            remarks.append(problem.message)
        else:
            remarks.append(f"{problem.message} So this has no effect on the map.")
    return remarks


def on_imported_rows(rows: pd.DataFrame, before: ReviewState, after: ReviewState) -> Iterator[str]:
    """Yield remarks on rows from `reconciling.new_rows`, or raise for one that is refused."""
    terms = _suggestible_terms(before)
    for row in rows.itertuples():
        problem = after.problems.get(row.id)
        if problem is None or (problem.kind is ProblemKind.NOT_A_CANDIDATE and not row.by_hand):
            continue
        message = problem.message
        nearest = spellings.nearest(problem.key, list(terms)) if problem.key else []
        if nearest:
            suggestions = list(dict.fromkeys(terms[key] for key in nearest))
            message += f" The nearest names are: {', '.join(suggestions[:_MAX_SUGGESTIONS])}."
        is_typo = bool(nearest) and spellings.is_typo(problem.key, nearest[0])
        if row.by_hand and (is_typo or problem.kind is ProblemKind.NAME_TAKEN):
            raise row_error(row.where, message)

        name = after.find(row.key)
        if problem.kind in _TAKES_EFFECT:
            yield f"{row.where}: {message}"
        elif problem.kind is ProblemKind.NAME_TAKEN:
            yield f"{row.where}: {message} The old name is shown beside the new."
        elif problem.kind is ProblemKind.NOT_A_CANDIDATE and name is not None and name.proposed:
            yield f"{row.where}: {message} It is added as one."
        else:
            yield f"{row.where}: {message} {ROW_HAS_NO_EFFECT}"


def _suggestible_terms(state: ReviewState) -> dict[str, str]:
    """Return the names that a typo might have been meant for, by the keys of their spellings."""
    terms: dict[str, str] = {}
    for name in state.names:
        plausible = name.detected is None or name.detected.score >= MIN_PLAUSIBLE_SCORE
        if name.is_candidate and (name.opinions or plausible):
            terms |= dict.fromkeys(name.keys, name.term)
    return terms
