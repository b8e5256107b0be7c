"""The log of reviewers' decisions: the actions, who made each, and which have not been undone."""

from typing import NamedTuple

import pandas as pd

# A decision is about the phrase `key`, shown as `term`. `value` completes it:
ACTIONS = {
    "accept": "the place that a correction had given the name, if any",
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
VERDICTS = ("accept", "add", "reject", "merge", "wrong_area")
ABOUT_A_NAME = (*VERDICTS, "skip", "rename", "split")
OWNER_NAME = "Owner"  # under which the owner decides, unless they type another
IMPORTED = "imported"  # for a file's rows that name no reviewer, which are the owner's word


class Reviewer(NamedTuple):
    """Who decided. The holder of a link is told apart by the link, whatever name is on it."""

    name: str
    link: str = ""

    @classmethod
    def of(cls, name: str, link: str) -> "Reviewer":
        return cls(OWNER_NAME if name == IMPORTED and not link else name, link)


def is_place(value: str) -> bool:
    """Whether a value is a latitude and a longitude."""
    try:
        latitude, longitude = map(float, value.split(","))
    except ValueError:
        return False
    return abs(latitude) <= 90 and abs(longitude) <= 180


def in_force(log: pd.DataFrame) -> pd.DataFrame:
    """The log, oldest first, without what was undone."""
    undoing = log["action"] == "undo"
    return log[~undoing & ~log["id"].isin(log.loc[undoing, "value"])]


def made_by(log: pd.DataFrame, reviewer: Reviewer) -> pd.DataFrame:
    own = [Reviewer.of(*row) == reviewer for row in zip(log["reviewer"], log["link"], strict=True)]
    return log[pd.array(own, dtype=bool)]


def display_names(log: pd.DataFrame) -> dict[Reviewer, str]:
    """What to call each reviewer of a log. A link is named too where its label could pass for someone else."""
    reviewers = {Reviewer(*row) for row in zip(log["reviewer"], log["link"], strict=True)} | {Reviewer(OWNER_NAME)}
    labels = [reviewer.name.casefold() for reviewer in reviewers]
    return {
        reviewer: f"{reviewer.name} (link {reviewer.link})"
        if reviewer.link and labels.count(reviewer.name.casefold()) > 1
        else reviewer.name
        for reviewer in reviewers
    }
