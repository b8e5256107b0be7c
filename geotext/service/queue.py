"""What a reviewer is asked next, and how reviewers compare."""

from dataclasses import dataclass
from itertools import combinations

import numpy as np
import pandas as pd

from geotext.names.mapping.gazetteer import Gazetteer
from geotext.names.status import DISPUTED, REJECTED
from geotext.review import decisions, retraining
from geotext.review.verdicts import Name
from geotext.service import names, review
from geotext.service.access import Role
from geotext.service.study import Study

WORTH_ASKING = 0.03  # the score below which fewer than one candidate in twenty is a name


@dataclass(frozen=True, eq=False)
class Queue:
    """`waiting` has the `key` and `term` of each name, next first. `done` counts this reviewer's verdicts."""

    waiting: pd.DataFrame
    done: int


def of(study: Study, reviewer: str, *, second_opinions: bool = False) -> Queue:
    """The most informative names that nobody has judged, then the skipped; or else those that only others have."""
    study.require(Role.REVIEWER, "review names")
    study = review.frozen(study)
    found, ledger, me = names.gazetteer(study).names, review.ledger(study), review.reviewer_of(study, reviewer)
    worth = dict(zip(found["key"], retraining.informativeness(found), strict=True))
    likely = set(found.loc[found["score"] >= WORTH_ASKING, "key"])

    def waits(name: Name) -> bool:
        if second_opinions:
            return bool(name.opinions) and me not in name.opinions and name.settlement is None
        return not name.opinions and name.keys[0] in likely

    present = [name for name in ledger.names if name.is_candidate]
    waiting = sorted(filter(waits, present), key=lambda name: (name.skipped.get(me, -1), -worth.get(name.keys[0], 0)))
    table = pd.DataFrame([(name.keys[0], name.term) for name in waiting], columns=["key", "term"])
    return Queue(table, sum(me in name.opinions for name in ledger.names))


def card(study: Study, key: str) -> tuple[Gazetteer, int] | None:
    """A gazetteer in which the name with this spelling stands by itself, even if it has been merged, and its row."""
    study.require(Role.REVIEWER, "review names")
    ledger = review.ledger(study)
    name = ledger.find(key)
    if name is None or not name.is_candidate:
        return None
    found = names.gazetteer(study, apart=None if ledger.whole(name) is name else name.keys[0])
    return found, int(found.names.index[found.names["key"] == name.keys[0]][0])


def disagreements(study: Study) -> tuple[pd.DataFrame, pd.DataFrame]:
    """The agreement of each pair of reviewers, and every opinion on the names still in dispute.

    An opinion's `action`, `spelling` and `value` are those of the decision that would settle the name its way.
    """
    study.require(Role.REVIEWER, "see reviewers' opinions")
    called, rows = decisions.display_names(review.history(study)), []
    for name in review.ledger(study).names:
        for opinion in name.opinions.values():
            corrects = opinion.area is not None
            rows.append(
                {
                    "id": opinion.id,
                    "key": name.keys[0],
                    "term": name.term,
                    "spelling": name.spelling,
                    "reviewer": called[opinion.reviewer],
                    "action": "wrong_area" if corrects else opinion.action,
                    "value": opinion.area if corrects else opinion.value,
                    "note": opinion.note,
                    "stance": opinion.stance,
                    "disputed": name.status == DISPUTED,
                }
            )
    columns = ["id", "key", "term", "spelling", "reviewer", "action", "value", "note", "stance", "disputed"]
    opinions = pd.DataFrame(rows, columns=columns).astype({"disputed": bool})
    return _agreement(opinions), opinions[opinions["disputed"]].sort_values("term", kind="stable")


def _agreement(opinions: pd.DataFrame) -> pd.DataFrame:
    """For each pair of reviewers: how many `names` both judged, the share `agreed`, and Cohen's `kappa`."""
    stances = opinions.pivot(index="key", columns="reviewer", values="stance")
    rows = []
    for a, b in combinations(stances.columns, 2):
        both = stances[[a, b]].dropna()
        if len(both):
            agreed = (both[a] == both[b]).mean()
            chance = (both[a].value_counts(normalize=True) * both[b].value_counts(normalize=True)).sum()
            rows.append((a, b, len(both), agreed, (agreed - chance) / (1 - chance) if chance < 1 else float("nan")))
    return pd.DataFrame(rows, columns=["reviewer", "other", "names", "agreed", "kappa"])


def merge_targets(study: Study, found: Gazetteer, name: int) -> dict[str, str]:
    """The names that this one might be, likeliest first: as shown, and as a decision would name each.

    First comes any that a reviewer has merged it into, and then those that its own users' neighbours claim.
    """
    used, claim = found.claims_of(name)
    space, weights = study.space, np.zeros(len(study.mapped))
    if len(used):
        around = space.nearest(space.xy[used[np.argsort(-claim)[:30]]], 15)
        weights[around] = found.indexed.weights[around]
    others = found.names[(found.names["status"] != REJECTED) & (found.names.index != name)]
    near = found.shares(weights, WORTH_ASKING)["claim_share"].reindex(others.index, fill_value=0)
    ledger = review.ledger(study)
    own = ledger.find(found.names.at[name, "key"])
    merges = [opinion.target for opinion in own.opinions.values() if opinion.target] if own else []
    proposed = others["key"].isin([ledger.whole(target, apart=own).keys[0] for target in merges])
    likelihood = (near * others["score"] + proposed)[proposed | (others["score"] >= WORTH_ASKING)]
    others = others.loc[likelihood.sort_values(ascending=False, kind="stable").index]
    return dict(zip(others["term"], others["spelling"], strict=True))


def spellings(study: Study, found: Gazetteer, name: int) -> list[str]:
    """The spellings that could be split off a name, as people wrote them."""
    return review.ledger(study).vocabulary.variants(found.names.at[name, "keys"])
