"""What reviewers have decided, and what stands once undos, disagreements and the owner's word are counted."""

from dataclasses import dataclass
from itertools import combinations

import numpy as np
import pandas as pd

# A decision is about the phrase `key`, shown as `term`. `value` completes it:
ACTIONS = {
    "accept": "",
    "add": "",
    "reject": "a category",
    "merge": "the name to merge into",
    "wrong_area": "the right place as 'latitude, longitude', if known",
    "skip": "",
    "rename": "the new name",
    "split": "",
    "exclude": "a document's id",
    "retrain": "'lists' to learn from the name lists too",
    "undo": "the id of the decision to undo",
}
_VERDICTS = ("accept", "add", "reject", "merge", "wrong_area")


@dataclass(frozen=True, eq=False)
class Rulings:
    """`opinions` is each reviewer's latest verdict on each key; `verdicts`, by key, are those that stand.

    A verdict stands if all who gave one agree, or if the owner marked it final. The other keys are `disputed`.
    """

    opinions: pd.DataFrame
    verdicts: pd.DataFrame
    disputed: frozenset[str]
    renames: dict[str, str]
    splits: frozenset[str]
    excluded: frozenset[str]
    notes: dict[str, str]


def in_force(log: pd.DataFrame) -> pd.DataFrame:
    """The log, oldest first, without what was undone."""
    undoing = log["action"] == "undo"
    return log[~undoing & ~log["id"].isin(log.loc[undoing, "value"])]


def settle(log: pd.DataFrame) -> Rulings:
    log = in_force(log).reset_index(drop=True)
    by_action = {action: log[log["action"] == action] for action in ("rename", "split", "exclude")}
    last_split = dict(zip(by_action["split"]["key"], by_action["split"].index, strict=True))
    given = log[log["action"].isin(_VERDICTS)]
    split_since = given.index < np.array([last_split.get(key, -1) for key in given["key"].tolist()], int)
    given = given[(given["action"] != "merge") | ~split_since]
    # Two rejections agree whatever their categories, but two merges only if they are into the same name.
    stance = given["action"].replace("add", "accept") + given["value"].str.casefold().where(
        given["action"] == "merge", ""
    )
    opinions = given.assign(stance=stance).drop_duplicates(["key", "reviewer"], keep="last")
    final = given[given["final"]].drop_duplicates("key", keep="last")
    open_ = opinions[~opinions["key"].isin(final["key"])]
    agreed = open_.groupby("key")["stance"].transform("nunique") == 1
    verdicts = pd.concat([final, open_[agreed].drop_duplicates("key", keep="last")]).sort_index()
    noted = log[log["note"] != ""]
    return Rulings(
        opinions=opinions,
        verdicts=verdicts[["key", "term", "action", "value"]].set_index("key"),
        disputed=frozenset(open_.loc[~agreed, "key"]),
        renames=dict(zip(by_action["rename"]["key"], by_action["rename"]["value"], strict=True)),
        splits=frozenset(last_split),
        excluded=frozenset(by_action["exclude"]["value"]),
        notes=dict(zip(noted["key"], noted["note"], strict=True)),
    )


def agreement(rulings: Rulings) -> pd.DataFrame:
    """For each pair of reviewers: how many `names` both judged, the share `agreed`, and Cohen's `kappa`."""
    stances = rulings.opinions.pivot(index="key", columns="reviewer", values="stance")
    rows = []
    for a, b in combinations(stances.columns, 2):
        both = stances[[a, b]].dropna()
        if len(both):
            agreed = (both[a] == both[b]).mean()
            chance = (both[a].value_counts(normalize=True) * both[b].value_counts(normalize=True)).sum()
            rows.append((a, b, len(both), agreed, (agreed - chance) / (1 - chance) if chance < 1 else float("nan")))
    return pd.DataFrame(rows, columns=["reviewer", "other", "names", "agreed", "kappa"])
