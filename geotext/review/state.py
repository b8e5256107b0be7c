"""Replays the log of decisions over the model's names, to find what stands for each.

Decisions are about phrases, not rows, so they outlast new data and settings.
"""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from enum import Enum, auto
from typing import Any

import pandas as pd

from geotext.names.detection.kinds import OTHER_PLACES
from geotext.names.spelling import spellings
from geotext.names.spelling.spellings import Vocabulary
from geotext.names.spelling.string_similarity import without_joined_head
from geotext.names.status import REJECTED
from geotext.names.thresholds import MIN_MAP_SCORE
from geotext.review.decisions import ABOUT_A_NAME, DRAWN, OWNER_NAME, VERDICTS, Reviewer, in_force, is_place
from geotext.review.verdicts import Opinion, ReviewedName

_APPROVALS = ("accept", "add", "wrong_area", "draw")


class ProblemKind(Enum):
    """The reasons why a decision may not do what it says."""

    UNUSED = auto()  # no text uses the phrase
    NOT_A_CANDIDATE = auto()  # texts use it, but it was no candidate
    NAME_TAKEN = auto()  # a new name that another already has
    NO_CHANGE = auto()  # there is nothing for it to change
    OVERRULED = auto()  # the owner has settled the name otherwise
    TARGET_REJECTED = auto()  # it is merged into a rejected name
    ONLY_A_SPELLING = auto()  # the phrase is only a spelling of some name


@dataclass(frozen=True)
class Problem:
    """Why a decision does not do what it says. It is about the phrase `key`, or about the name `other`."""

    kind: ProblemKind
    message: str
    key: str = ""
    other: ReviewedName | None = None


class ReviewState:
    """What a log of decisions comes to. The log must be `decisions.with_keys`.

    Attributes
    ----------
    names
        Every name with its decisions: those that the model detected, and then any that a decision named.
    excluded
        The stable ids of the documents that are left out of every footprint.
    problems
        By a decision's id, why it does not do what it says.
    """

    def __init__(self, vocabulary: Vocabulary, log: pd.DataFrame) -> None:
        self.vocabulary = vocabulary
        self.names = [
            ReviewedName(list(detected.keys), vocabulary.label(detected.keys[0]), detected)
            for detected in vocabulary.detected_names
        ]
        self.excluded: set[str] = set()
        self.problems: dict[str, Problem] = {}
        self._by_key = {key: name for name in self.names for key in name.keys}
        self._new_term_keys: dict[ReviewedName, str] = {}
        for order, row in enumerate(in_force(log).itertuples()):
            self._apply(order, row)

    def find(self, key: str) -> ReviewedName | None:
        """Return the name that has this spelling, or else the one that has been renamed to it."""
        name = self._by_key.get(key)
        if name is not None and name.is_candidate:
            return name
        return next((other for other, new_term in self._new_term_keys.items() if new_term == key), name)

    def resolve_merges(self, name: ReviewedName, *, unmerged: ReviewedName | None = None) -> ReviewedName:
        """Return the name that this one is merged into, however indirectly, or itself.

        Any merge of the name `unmerged` into another is ignored.
        """
        path = [name]
        while path[-1] is not unmerged and (target := path[-1].merged_into):
            if target in path:  # of merges in a circle, the last has no effect
                return max(path[path.index(target) :], key=lambda other: other.verdict.order if other.verdict else 0)
            path.append(target)
        return path[-1]

    def merge_groups(self, *, unmerged: ReviewedName | None = None) -> dict[ReviewedName, list[ReviewedName]]:
        """Return the names to be shown, each with its members: itself first, and then those merged into it."""
        present = [name for name in self.names if name.is_candidate]
        roots = {name: self.resolve_merges(name, unmerged=unmerged) for name in present}
        groups = {name: [name] for name in present if roots[name] is name}
        for name in present:
            if roots[name] is not name:
                groups[roots[name]].append(name)
        return groups

    def labels(self, groups: dict[ReviewedName, list[ReviewedName]]) -> dict[ReviewedName, str]:
        """Return how each of the `merge_groups` is shown. A new name that another has gains the old in brackets."""
        name_of = {key: name for name, members in groups.items() for member in members for key in member.keys}
        labels = {name: name.spelling for name in groups}
        for name, key in self._new_term_keys.items():
            if name in groups:
                is_taken = name_of.setdefault(key, name) is not name
                labels[name] = f"{name.new_term} ({name.spelling})" if is_taken else name.new_term
        return labels

    def _apply(self, order: int, row: Any) -> None:
        name = self.find(row.key)
        if row.action == "exclude":
            self.excluded.add(row.value)
        elif row.action in ABOUT_A_NAME:
            name = self._name_decided_on(row)
            if row.action in VERDICTS:
                name = self._record_verdict(name, order, row)
            elif row.action == "skip":
                name.skipped[Reviewer.of(row.reviewer, row.link)] = order
            elif row.action == "rename":
                name = self._rename(name, row)
            else:
                name = self._split(name, order, row)
        if name is not None and row.note:
            name.note = row.note

    def _name_decided_on(self, row: Any) -> ReviewedName:
        """Return the name that a decision is about. A phrase that belongs to no name becomes one."""
        known = self.find(row.key)
        if row.action in _APPROVALS:
            name = self._name_for_approval(row.key, row.term)
        else:
            name = known or self._create(row.key, row.term)
        if row.action in ("merge", "split"):
            name.proposed = True
        if not name.used:
            self._report(row, ProblemKind.UNUSED, self._unused(row.term), key=row.key)
        elif row.action != "add" and name.detected is None and not (known and known.proposed):
            self._report(row, ProblemKind.NOT_A_CANDIDATE, f"“{row.term}” is not among the candidates.", key=row.key)
        return name

    def _name_for_approval(self, key: str, term: str) -> ReviewedName:
        """Return the name that an approved phrase stands for. It joins any name that is spelt almost the same."""
        known = self.find(key)
        if known is not None and known.proposed:
            return known
        name = next(self._spelt_alike(key), None)
        forms = self.vocabulary.forms_in_use(key)
        if name is None:
            name = known or self._create(key, term)
            name.proposed = True
        else:
            forms = [form for form in forms if form == key]
        self._by_key[key] = name
        for form in forms:
            other = self._by_key.get(form, name)
            # The uses of "the Wharf" are among those of "Wharf" already.
            counted = any(spellings.contains_phrase(form, own) for own in name.keys)
            if not counted and (other is name or not other.proposed):
                name.keys.append(form)
                self._by_key[form] = name
        return name

    def _spelt_alike(self, key: str) -> Iterator[ReviewedName]:
        """Yield the candidates spelt almost as a phrase is, and then likely ones without a word such as "district"."""
        candidates = [name for name in self.names if name.is_candidate]
        likely = [name for name in candidates if name.detected and name.detected.score >= MIN_MAP_SCORE]
        for form, names in ((key, candidates), (spellings.without_head_word(key), likely)):
            wanted = spellings.normal_form(form)
            yield from (name for name in names if spellings.normal_form(name.keys[0]) == wanted)
            yield from (name for name in names if wanted in map(spellings.normal_form, name.keys))

    def _create(self, key: str, term: str) -> ReviewedName:
        used = key in self.vocabulary.terms or bool(self.vocabulary.forms_in_use(key))
        name = ReviewedName([key], self.vocabulary.label(key, term), proposed=False, used=used)
        self._by_key[key] = name
        self.names.append(name)
        return name

    def _record_verdict(self, name: ReviewedName, order: int, row: Any) -> ReviewedName:
        """Record a reviewer's opinion, and return the name that it proved to be about."""
        reviewer = Reviewer.of(row.reviewer, row.link)
        correction = None
        target = None
        replaced = None
        if row.action == "merge":
            target = self._merge_target(name, row)
            if target is None:
                return name
            name = self._detach_if_minor_spelling(name, row)
            replaced = name.opinions.get(reviewer)
            if replaced is not None and replaced.action in ("merge", "split"):
                replaced = replaced.replaced
        elif row.action in ("accept", "add"):
            name = self._separate_opposite_verdicts(name, row)
            correction = (
                row.value if is_place(row.value) or (row.value == DRAWN and name.all_outlines) else name.correction
            )
        else:
            name = self._detach_if_minor_spelling(name, row)
            name = self._separate_opposite_verdicts(name, row)
            if row.action == "reject" and row.value in OTHER_PLACES:
                self._detach_districts_named_after(name, row.key)
        if row.action in ("wrong_area", "draw"):
            correction = DRAWN if row.action == "draw" else row.value
            # To give a place is to agree with those who only said that the area was wrong.
            for other, earlier in name.opinions.items():
                if earlier.correction == "":
                    name.opinions[other] = replace(earlier, correction=correction)

        opinion = Opinion(
            row.id, order, reviewer, row.key, row.action, row.value, row.note, correction, target, replaced
        )
        if correction == DRAWN:
            opinion = _with_outlines(opinion, name, is_final=row.final)
        name.opinions[reviewer] = opinion
        name.was_merged |= target is not None
        _drop_needless_splits(name)
        if row.final or (name.settlement and _may_resettle(reviewer, name.settlement)):
            name.settlement = opinion
        elif name.settlement and (name.settlement.stance != opinion.stance or _is_unused_outline(opinion, name)):
            self._report_overruled(row, name)
        if row.action in ("accept", "add") and row.key not in (name.keys[0], self._new_term_keys.get(name)):
            self._report(
                row,
                ProblemKind.ONLY_A_SPELLING,
                f"“{row.term}” is a spelling of {name.term}, so that name is accepted.",
            )
        return name

    def _merge_target(self, name: ReviewedName, row: Any) -> ReviewedName | None:
        """Return the name that a merge is into, or None if the two are one name already."""
        target = self._name_for_approval(row.value_key, row.value)
        root = self.resolve_merges(target, unmerged=name)
        if root is name:
            self._report(row, ProblemKind.NO_CHANGE, f"“{row.term}” and “{row.value}” are one name already.")
            return None
        if not target.used:
            self._report(row, ProblemKind.UNUSED, self._unused(row.value), key=row.value_key)
        elif root.status == REJECTED:
            self._report(
                row, ProblemKind.TARGET_REJECTED, f"{root.term} is rejected, so “{row.term}” leaves the map with it."
            )
        # Merging into a name, and into one that it has since been merged into, come to the same.
        earlier = (opinion.target for opinion in name.opinions.values() if opinion.target)
        return next((other for other in earlier if self.resolve_merges(other, unmerged=name) is root), target)

    def _detach_if_minor_spelling(self, name: ReviewedName, row: Any) -> ReviewedName:
        """Return the name or, if the row's phrase is only a minor spelling of it, that phrase as a name of its own.

        A phrase that was a name where it was judged may be folded into a larger one here, which must not go with it.
        """
        if not name.is_distinct_spelling(row.key) or (name.detected and row.key == name.detected.best_key):
            return name
        message = (
            f"“{row.term}” is only a spelling of {name.term}, so it is split off and the decision is about it alone."
        )
        self._report(row, ProblemKind.ONLY_A_SPELLING, message)
        return self._detach(name, row.key)

    def _detach_districts_named_after(self, name: ReviewedName, key: str) -> None:
        """Split off the spellings that say they are a district's. Oosterpark is a park, and Oosterparkbuurt is not."""
        districts = [other for other in name.keys[1:] if without_joined_head(other) != other]
        if districts and without_joined_head(key) == key:
            self._detach(name, *districts)

    def _separate_opposite_verdicts(self, name: ReviewedName, row: Any) -> ReviewedName:
        """Return the name that a verdict is about, after splitting off any spelling with the opposite verdict."""
        opposites = ("reject",) if row.action in _APPROVALS else _APPROVALS
        opposed = {opinion.key for opinion in name.opinions.values() if opinion.action in opposites} - {row.key}
        minor = [key for key in (row.key, *sorted(opposed)) if name.is_distinct_spelling(key)] if opposed else []
        if minor:
            spelling = self.vocabulary.label(minor[0])
            self._report(
                row,
                ProblemKind.ONLY_A_SPELLING,
                f"{spelling} and {name.term} have opposite verdicts, so they are two names.",
            )
        if row.key in minor:
            return self._detach(name, row.key)
        for key in minor:
            if key in name.keys:
                self._detach(name, key)
        return name

    def _rename(self, name: ReviewedName, row: Any) -> ReviewedName:
        other = self.find(row.value_key)
        if other is not name:
            name = self._detach_if_minor_spelling(name, row)
        if other is not None and other.is_candidate:
            other = self.resolve_merges(other)
            if other is not self.resolve_merges(name):
                use = "a name" if row.value.casefold() == other.term.casefold() else f"a spelling of {other.term}"
                self._report(row, ProblemKind.NAME_TAKEN, f"“{row.value}” is already {use}.", other=other)
        if (root := self.resolve_merges(name)) is not name:
            self._report(
                row, ProblemKind.NO_CHANGE, f"“{row.term}” has been merged into {root.term}. Rename that instead."
            )
        name.new_term = " ".join(row.value.split())
        self._new_term_keys.pop(name, None)
        self._new_term_keys[name] = row.value_key
        return name

    def _split(self, name: ReviewedName, order: int, row: Any) -> ReviewedName:
        """Separate a phrase from whatever it has been joined to, by the model or by a merge."""
        others = [key for key in name.keys[1:] if key != f"{row.key}s"]
        if row.key in name.keys[1:]:
            return self._detach(name, row.key)
        if name.has_merge_opinion:
            self._unmerge(name, order, row)
        elif row.key == name.keys[0] and others and not name.was_merged:
            self._detach(name, *others)  # it was a minor spelling where it was split off, and here it is the label
        elif name.used:
            self._report(row, ProblemKind.NO_CHANGE, f"“{row.term}” is a name of its own already.")
        return name

    def _unmerge(self, name: ReviewedName, order: int, row: Any) -> None:
        """Take back one's own merge, or dispute another's. The owner's last word takes back everyone's."""
        reviewer = Reviewer.of(row.reviewer, row.link)
        own = name.opinions.get(reviewer)
        settled_merge = name.settlement if name.settlement and name.settlement.target else None
        if row.final or (settled_merge and _may_resettle(reviewer, settled_merge)):
            for other, opinion in list(name.opinions.items()):
                if opinion.target and opinion.replaced:
                    name.opinions[other] = opinion.replaced
                elif opinion.target:
                    del name.opinions[other]
            if settled_merge:
                name.settlement = None
        elif settled_merge:
            self._report_overruled(row, name)
        elif own is not None and own.target and own.replaced:
            name.opinions[reviewer] = own.replaced
        elif own is None or own.target:
            name.opinions[reviewer] = Opinion(row.id, order, reviewer, row.key, row.action, "", row.note)
        _drop_needless_splits(name)

    def _detach(self, name: ReviewedName, *keys: str) -> ReviewedName:
        """Make some spellings a name of their own, with their possessives and the verdicts that were given on them."""
        moved = [key for key in name.keys[1:] if key in keys or key.removesuffix("s") in keys]
        name.keys = [key for key in name.keys if key not in moved]
        detached = ReviewedName(moved, self.vocabulary.label(moved[0]))
        for reviewer in [reviewer for reviewer, opinion in name.opinions.items() if opinion.key in moved]:
            detached.opinions[reviewer] = name.opinions.pop(reviewer)
        if name.settlement and name.settlement.key in moved:
            detached.settlement = name.settlement
            name.settlement = None
        self._by_key |= dict.fromkeys(moved, detached)
        self.names.append(detached)
        return detached

    def _report_overruled(self, row: Any, name: ReviewedName) -> None:
        self._report(
            row, ProblemKind.OVERRULED, f"The owner has settled {name.term}, and only the owner can change that."
        )

    def _unused(self, phrase: str) -> str:
        indexed = self.vocabulary.indexed
        where = "that the filter leaves" if indexed is not None and indexed.corpus.narrowed_by else "in this corpus"
        return f"No text {where} uses “{phrase}”."

    def _report(
        self, row: Any, kind: ProblemKind, message: str, *, key: str = "", other: ReviewedName | None = None
    ) -> None:
        self.problems.setdefault(row.id, Problem(kind, message, key, other))


def _with_outlines(opinion: Opinion, name: ReviewedName, *, is_final: bool) -> Opinion:
    """Return a drawing with its outline. An acceptance keeps the reviewer's own, and any that was chosen alone."""
    earlier = name.opinions.get(opinion.reviewer)
    own = earlier.outline if earlier else ""
    if opinion.action != "draw":
        sole = name.settlement.sole_outline if name.settlement and opinion.value != DRAWN else ""
        return replace(opinion, outline=own, sole_outline=sole)
    if not is_final:
        return replace(opinion, outline=opinion.value)
    # To choose another's outline is not to draw it again.
    return replace(
        opinion, outline=own if opinion.value in name.all_outlines else opinion.value, sole_outline=opinion.value
    )


def _is_unused_outline(opinion: Opinion, name: ReviewedName) -> bool:
    return opinion.action == "draw" and opinion.outline not in name.outlines


def _may_resettle(reviewer: Reviewer, settlement: Opinion) -> bool:
    return reviewer in (settlement.reviewer, Reviewer(OWNER_NAME))


def _drop_needless_splits(name: ReviewedName) -> None:
    """Drop the name's splits if it has no merge, since a split is an opinion only while it opposes one."""
    if not name.has_merge_opinion:
        name.opinions = {reviewer: opinion for reviewer, opinion in name.opinions.items() if opinion.action != "split"}
