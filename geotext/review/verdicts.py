"""One name's opinions from its reviewers, and the verdict that they come to."""

from dataclasses import dataclass, field

from geotext.names.spelling import spellings
from geotext.names.spelling.spellings import Proposal
from geotext.names.status import ACCEPTED, DISPUTED, MISPLACED, REJECTED, UNREVIEWED
from geotext.review.decisions import Reviewer

_STATUS = {"accept": ACCEPTED, "add": ACCEPTED, "reject": REJECTED, "wrong_area": MISPLACED, "merge": UNREVIEWED}


@dataclass(frozen=True, eq=False)
class Opinion:
    """One reviewer's verdict on a name, given by way of the phrase `key`. `order` is its place in the log.

    An approval is of the `area` that the reviewer saw or gave: None for the model's, a place as
    "latitude, longitude", or empty for no footprint at all. A merge has a `target`, and a split opposes one.
    A merge also holds the verdict that it `replaced`, which returns if the merge is taken back.
    """

    id: str
    order: int
    reviewer: Reviewer
    key: str
    action: str
    value: str
    note: str
    area: str | None = None
    target: "Name | None" = None
    replaced: "Opinion | None" = None

    @property
    def stance(self) -> str:
        """The same for verdicts that agree. Rejections do whatever their categories, and corrections their places."""
        if self.target is not None:
            return f"merge into {self.target.keys[0]}"
        if self.action in ("reject", "split"):
            return self.action
        return {None: "accept", "": "withdraw"}.get(self.area, "correct")


@dataclass(eq=False)
class Name:
    """A name and what has been decided about it. `keys` are its spellings', and the first is that of `spelling`.

    It is `listed` among the names if the model proposed it or a reviewer brought it in, and `used` if any text has it.
    """

    keys: list[str]
    spelling: str
    proposal: Proposal | None = None
    listed: bool = True
    used: bool = True
    title: str = ""
    note: str = ""
    opinions: dict[Reviewer, Opinion] = field(default_factory=dict)
    settlement: Opinion | None = None
    skipped: dict[Reviewer, int] = field(default_factory=dict)
    was_merged: bool = False

    @property
    def is_candidate(self) -> bool:
        return self.listed and self.used

    @property
    def term(self) -> str:
        return self.title or self.spelling

    def could_be_another(self, key: str) -> bool:
        """Whether a spelling differs from the label by more than spacing, an article or an abbreviation."""
        label = self.keys[0]
        return key in self.keys[1:] and (key == f"{label}s" or spellings.skeleton(key) != spellings.skeleton(label))

    @property
    def verdict(self) -> Opinion | None:
        """The owner's settlement, or else the latest opinion if all agree."""
        if self.settlement or not self.opinions:
            return self.settlement
        agreed = len({opinion.stance for opinion in self.opinions.values()}) == 1
        return max(self.opinions.values(), key=lambda opinion: opinion.order) if agreed else None

    @property
    def status(self) -> str:
        if verdict := self.verdict:
            return _STATUS[verdict.action]
        return DISPUTED if self.opinions else UNREVIEWED

    @property
    def area(self) -> str | None:
        return verdict.area if (verdict := self.verdict) else None

    @property
    def merged_into(self) -> "Name | None":
        target = verdict.target if (verdict := self.verdict) else None
        return target if target is not None and target.used else None
