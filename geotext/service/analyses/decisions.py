"""The log of decisions that a view includes, and what they come to."""

from dataclasses import dataclass, field

import pandas as pd

from geotext.names.spelling.spellings import Vocabulary
from geotext.review import decisions
from geotext.review.state import ReviewState
from geotext.service.analyses import ranking
from geotext.service.cache import cached
from geotext.service.view import View
from geotext.workspace import decision_log


@dataclass(frozen=True)
class HashableLog:
    """Rows of the log as part of a cache key. A row never changes, so its id stands for it."""

    ids: tuple[str, ...]
    rows: pd.DataFrame = field(compare=False)

    @classmethod
    def of(cls, rows: pd.DataFrame) -> HashableLog:
        return cls(tuple(rows["id"].tolist()), rows)


@cached()
def history(view: View) -> pd.DataFrame:
    """Return every decision in the view, oldest first, with the keys of its term and its value."""
    if view.dataset.workspace is None:
        return decisions.empty_log()
    return decisions.with_keys(decision_log.read(view.dataset.workspace, view.name, view.decisions.rows))


def is_reviewed(view: View) -> bool:
    """Return whether any decision other than a skip is in force."""
    return bool((decisions.in_force(history(view))["action"] != "skip").any())


def review_state(view: View) -> ReviewState:
    """Return what stands for each name, after the view's decisions."""
    return replay(view, HashableLog.of(history(view)), ranking.any_vocabulary(view))


@cached(documents_only=True, size=8)
def replay(view: View, log: HashableLog, vocabulary: Vocabulary) -> ReviewState:
    """Return what some decisions come to under a vocabulary."""
    return ReviewState(vocabulary, log.rows)


def renamed_terms(view: View) -> dict[str, str]:
    """Return the new name of each name that has been renamed, by its key."""
    return {name.keys[0]: name.new_term for name in review_state(view).names if name.new_term}
