"""What a reviewer is asked next, and how reviewers compare."""

import pandas as pd

from geotext.names.mapping.gazetteer import Gazetteer
from geotext.review import disputes, queue
from geotext.service import names, review
from geotext.service.access import Role
from geotext.service.study import Study


def of(study: Study, reviewer: str, *, second_opinions: bool = False) -> queue.ReviewQueue:
    study.require(Role.REVIEWER, "review names")
    study = review.frozen(study)
    asked = review.reviewer_of(study, reviewer)
    return queue.review_queue(names.gazetteer(study), review.ledger(study), asked, second_opinions=second_opinions)


def card(study: Study, key: str) -> queue.ReviewCard | None:
    study.require(Role.REVIEWER, "review names")
    return queue.find_card(review.ledger(study), key, lambda unmerged: names.gazetteer(study, apart=unmerged))


def disagreements(study: Study) -> tuple[pd.DataFrame, pd.DataFrame]:
    """The agreement of each pair of reviewers, and every opinion on the names still in dispute."""
    study.require(Role.REVIEWER, "see reviewers' opinions")
    opinions = disputes.opinion_table(review.history(study), review.ledger(study))
    return disputes.reviewer_agreement(opinions), disputes.disputed_opinions(opinions)


def merge_targets(study: Study, found: Gazetteer, name: int) -> dict[str, str]:
    return queue.merge_targets(found, review.ledger(study), name)


def spellings(study: Study, found: Gazetteer, name: int) -> list[str]:
    return queue.splittable_spellings(found, review.ledger(study), name)
