"""What a reviewer is asked next, and how reviewers compare."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from geotext.names import decisions, overrides, retraining
from geotext.service import names, review
from geotext.service.access import Role
from geotext.service.study import Study

WORTH_ASKING = 0.03  # the score below which fewer than one candidate in twenty is a name


@dataclass(frozen=True, eq=False)
class Queue:
    """`waiting` holds rows of the gazetteer's names, next first. `done` counts this reviewer's verdicts."""

    waiting: pd.DataFrame
    done: int


def of(study: Study, reviewer: str, *, second_opinions: bool = False) -> Queue:
    """The most informative names that nobody has judged, then the skipped; or else those that only others have."""
    study.require(Role.REVIEWER, "review names")
    found, log = names.gazetteer(study).names, review.history(study)
    opinions, standing = review.rulings(study).opinions, decisions.in_force(log)
    mine = set(opinions.loc[opinions["reviewer"] == reviewer.strip(), "key"])
    skips = standing[(standing["action"] == "skip") & (standing["reviewer"] == reviewer.strip())]
    skipped = dict(zip(skips["key"], skips.index, strict=True))
    fresh = found["status"] == overrides.UNREVIEWED
    open_ = found[~fresh if second_opinions else fresh & (found["score"] >= WORTH_ASKING)]
    open_ = open_[[not mine.intersection(keys) for keys in open_["keys"]]] if len(open_) else open_
    order = pd.DataFrame(
        {"skip": [skipped.get(key, -1) for key in open_["key"]], "worth": -retraining.informativeness(open_)}
    )
    return Queue(open_.loc[order.sort_values(["skip", "worth"], kind="stable").index], len(mine))


def disagreements(study: Study) -> tuple[pd.DataFrame, pd.DataFrame]:
    """The agreement of each pair of reviewers, and every opinion on the names still in dispute."""
    study.require(Role.REVIEWER, "see reviewers' opinions")
    rulings = review.rulings(study)
    return decisions.agreement(rulings), rulings.opinions[rulings.opinions["key"].isin(rulings.disputed)].sort_values(
        "key"
    )


def merge_targets(study: Study, name: int) -> dict[str, str]:
    """The names that this one might be, likeliest first: as shown, and as a decision would name each.

    The likeliest is the one that its own users' neighbours claim.
    """
    found = names.gazetteer(study)
    used, claim = found.claims_of(name)
    space, weights = study.space, np.zeros(len(study.mapped))
    around = space.nearest(space.xy[used[np.argsort(-claim)[:30]]], 15)
    weights[around] = found.city.weights[around]
    others = found.names[(found.names["score"] >= WORTH_ASKING) & (found.names.index != name)]
    near = found.shares(weights, WORTH_ASKING)["claim_share"].reindex(others.index, fill_value=0)
    others = others.loc[near.sort_values(ascending=False, kind="stable").index]
    return dict(zip(others["term"], others["spelling"], strict=True))


def spellings(study: Study, name: int) -> list[str]:
    """A name's spellings as people wrote them, the most used first."""
    row = names.gazetteer(study).names.loc[name]
    return [
        row["spelling"],
        *(variant for variant in row["variants"].split("|") if variant and variant != row["spelling"]),
    ]
