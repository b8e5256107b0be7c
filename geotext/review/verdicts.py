"""One name's opinions from its reviewers, and the verdict that they come to."""

from dataclasses import dataclass, field

from geotext.names.spelling import spellings
from geotext.names.spelling.spellings import DetectedName
from geotext.names.status import ACCEPTED, DISPUTED, MISPLACED, OUTLINED, REJECTED, UNREVIEWED
from geotext.review.decisions import DRAWN, Reviewer

_STATUS = {
    "accept": ACCEPTED,
    "add": ACCEPTED,
    "reject": REJECTED,
    "wrong_area": MISPLACED,
    "draw": OUTLINED,
    "merge": UNREVIEWED,
}


@dataclass(frozen=True, eq=False)
class Opinion:
    """One reviewer's verdict on a name, given by way of the phrase `key`. `order` is its place in the log.

    An approval has the `correction` that the reviewer saw or gave: None for the model's own footprint, a place as
    "latitude, longitude", `DRAWN`, or empty for no footprint at all. It has the `outline` that this reviewer drew, and
    a settlement any `sole_outline` that stands without the others. A merge has a `target`, and a split opposes one.
    A merge also holds the verdict that it `replaced`, which returns if the merge is taken back.
    """

    id: str
    order: int
    reviewer: Reviewer
    key: str
    action: str
    value: str
    note: str
    correction: str | None = None
    target: ReviewedName | None = None
    replaced: Opinion | None = None
    outline: str = ""
    sole_outline: str = ""

    @property
    def stance(self) -> str:
        """A label shared by opinions that agree, whatever a rejection's category or a correction's place."""
        if self.target is not None:
            return f"merge into {self.target.keys[0]}"
        if self.action in ("reject", "split"):
            return self.action
        if self.correction is None:
            return "accept"
        return "correct" if self.correction else "withdraw"


@dataclass(eq=False)
class ReviewedName:
    """A name and what has been decided about it.

    Attributes
    ----------
    keys, spelling
        The keys of its spellings, and how the first of them is written.
    detected
        The model's name that it began as, if any.
    proposed, used
        Whether the model or a reviewer put it forward as a name, and whether any text has it.
    new_term
        What a reviewer renamed it to.
    opinions, settlement
        Each reviewer's latest opinion, and the owner's final one.
    skipped
        Where in the log each reviewer last skipped it.
    """

    keys: list[str]
    spelling: str
    detected: DetectedName | None = None
    proposed: bool = True
    used: bool = True
    new_term: str = ""
    note: str = ""
    opinions: dict[Reviewer, Opinion] = field(default_factory=dict)
    settlement: Opinion | None = None
    skipped: dict[Reviewer, int] = field(default_factory=dict)
    was_merged: bool = False

    @property
    def is_candidate(self) -> bool:
        """Whether the model or a reviewer proposed the name, and some document uses it."""
        return self.proposed and self.used

    @property
    def term(self) -> str:
        """The name as it is shown."""
        return self.new_term or self.spelling

    def is_distinct_spelling(self, key: str) -> bool:
        """Return whether a spelling differs from the main one beyond spacing, an article or an abbreviation."""
        if key not in self.keys[1:]:
            return False
        main = self.keys[0]
        return key == f"{main}s" or spellings.normal_form(key) != spellings.normal_form(main)

    @property
    def verdict(self) -> Opinion | None:
        """The owner's settlement, or else the latest opinion if all agree, or else None."""
        if self.settlement or not self.opinions:
            return self.settlement
        agreed = len({opinion.stance for opinion in self.opinions.values()}) == 1
        return max(self.opinions.values(), key=lambda opinion: opinion.order) if agreed else None

    @property
    def status(self) -> str:
        """One of the statuses in `geotext.names.status`."""
        if self.outlines:
            return OUTLINED
        if verdict := self.verdict:
            return _STATUS[verdict.action]
        return DISPUTED if self.opinions else UNREVIEWED

    @property
    def correction(self) -> str | None:
        """The verdict's correction of the footprint, as in `Opinion`."""
        if self.outlines:
            return DRAWN
        verdict = self.verdict
        return None if verdict is None or verdict.correction == DRAWN else verdict.correction

    @property
    def outlines(self) -> tuple[str, ...]:
        """The outlines whose consensus is the footprint. Any outline says more than a click, unless that is settled."""
        verdict = self.verdict
        if verdict is None or not verdict.correction or (self.settlement and verdict.correction != DRAWN):
            return ()
        if self.settlement and verdict.sole_outline:
            return (verdict.sole_outline,)
        return self.all_outlines

    @property
    def all_outlines(self) -> tuple[str, ...]:
        """Each reviewer's outline, whatever the verdict."""
        return tuple(sorted(opinion.outline for opinion in self.opinions.values() if opinion.outline))

    @property
    def has_merge_opinion(self) -> bool:
        """Whether any reviewer has merged it into another name, whatever the others say."""
        return any(opinion.target for opinion in self.opinions.values())

    @property
    def merged_into(self) -> ReviewedName | None:
        """The name that the verdict merges it into, if any text uses that."""
        target = verdict.target if (verdict := self.verdict) else None
        return target if target is not None and target.used else None
