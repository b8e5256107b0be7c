"""Which name a reviewer is asked about next."""

from dataclasses import dataclass

import pandas as pd

from geotext.names.mapping.gazetteer import Gazetteer
from geotext.names.thresholds import MIN_PLAUSIBLE_SCORE
from geotext.review.decisions import Reviewer
from geotext.review.retraining import informativeness
from geotext.review.state import ReviewState
from geotext.review.verdicts import ReviewedName


@dataclass(frozen=True, eq=False)
class ReviewQueue:
    """`waiting` has the `key` and `term` of each name, next first. `done` counts this reviewer's verdicts."""

    waiting: pd.DataFrame
    done: int


def review_queue(
    gazetteer: Gazetteer, state: ReviewState, reviewer: Reviewer, *, second_opinions: bool = False
) -> ReviewQueue:
    """Return the names that nobody has judged: the most informative first, and those this reviewer skipped last.

    With `second_opinions`, return instead the unsettled names that only other reviewers have judged.
    """
    names = gazetteer.names
    priority = dict(zip(names["key"], informativeness(names), strict=True))
    plausible = set(names.loc[names["score"] >= MIN_PLAUSIBLE_SCORE, "key"])

    def is_waiting(name: ReviewedName) -> bool:
        if second_opinions:
            return bool(name.opinions) and reviewer not in name.opinions and name.settlement is None
        return not name.opinions and name.keys[0] in plausible

    waiting = [name for name in state.names if name.is_candidate and is_waiting(name)]
    waiting.sort(key=lambda name: (name.skipped.get(reviewer, -1), -priority.get(name.keys[0], 0)))
    table = pd.DataFrame([(name.keys[0], name.term) for name in waiting], columns=["key", "term"])
    return ReviewQueue(table, done=sum(reviewer in name.opinions for name in state.names))
