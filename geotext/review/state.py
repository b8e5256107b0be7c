"""Replays the log of decisions over the model's names, to find what stands for each.

Decisions are about phrases, not rows, so they outlast new data and settings.
"""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from enum import Enum, auto
from typing import Any

import pandas as pd

from geotext.names.mapping.gazetteer import THRESHOLD
from geotext.names.spelling import spellings
from geotext.names.spelling.spellings import Vocabulary
from geotext.names.status import REJECTED
from geotext.review.decisions import ABOUT_A_NAME, OWNER_NAME, VERDICTS, Reviewer, in_force, is_place
from geotext.review.verdicts import Name, Opinion

_APPROVALS = ("accept", "add", "wrong_area")


class Trouble(Enum):
    UNUSED = auto()  # no text uses the phrase
    UNPROPOSED = auto()  # texts use it, but it was no candidate
    TAKEN = auto()  # a new name that another already has
    POINTLESS = auto()  # there is nothing for it to change
    OVERRULED = auto()  # the owner has settled the name otherwise
    FALLS = auto()  # it is merged into a rejected name
    SPELLING = auto()  # the phrase is only a spelling of some name


@dataclass(frozen=True)
class Problem:
    """Why a decision does not do what it says. It is about the phrase `key`, or about the name `other`."""

    trouble: Trouble
    message: str
    key: str = ""
    other: Name | None = None


class ReviewState:
    """Every name with its decisions, the ids of the `excluded` documents, and the `problems` by decision's id.

    The log needs `key` and `value_key`, which are the keys of `term` and `value`.
    """

    def __init__(self, vocabulary: Vocabulary, log: pd.DataFrame) -> None:
        self.vocabulary = vocabulary
        self.names = [Name(list(p.keys), vocabulary.label(p.keys[0]), p) for p in vocabulary.proposals]
        self.excluded: set[str] = set()
        self.problems: dict[str, Problem] = {}
        self._by_key = {key: name for name in self.names for key in name.keys}
        self._title_keys: dict[Name, str] = {}
        for order, row in enumerate(in_force(log).itertuples()):
            self._apply(order, row)

    def find(self, key: str) -> Name | None:
        """The name that has this spelling, or else that has been renamed to it."""
        name = self._by_key.get(key)
        if name is not None and name.is_candidate:
            return name
        return next((other for other, title in self._title_keys.items() if title == key), name)

    def whole(self, name: Name, *, apart: Name | None = None) -> Name:
        """The name that this one has been merged into, however indirectly, or itself. `apart` counts as unmerged."""
        path = [name]
        while path[-1] is not apart and (target := path[-1].merged_into):
            if target in path:  # of merges in a circle, the last has no effect
                return max(path[path.index(target) :], key=lambda other: other.verdict.order if other.verdict else 0)
            path.append(target)
        return path[-1]

    def standing(self, *, apart: Name | None = None) -> dict[Name, list[Name]]:
        """The names to be shown, each with its parts: itself first, and then those merged into it."""
        present = [name for name in self.names if name.is_candidate]
        wholes = {name: self.whole(name, apart=apart) for name in present}
        parts = {name: [name] for name in present if wholes[name] is name}
        for name in present:
            if wholes[name] is not name:
                parts[wholes[name]].append(name)
        return parts

    def labels(self, parts: dict[Name, list[Name]]) -> dict[Name, str]:
        """What each standing name is shown as. A new name that another has come to bear gains the old in brackets."""
        bearers = {key: name for name, own in parts.items() for part in own for key in part.keys}
        labels = {name: name.spelling for name in parts}
        for name, key in self._title_keys.items():
            if name in parts:
                labels[name] = (
                    name.title if bearers.setdefault(key, name) is name else f"{name.title} ({name.spelling})"
                )
        return labels

    def _apply(self, order: int, row: Any) -> None:
        name = self.find(row.key)
        if row.action == "exclude":
            self.excluded.add(row.value)
        elif row.action in ABOUT_A_NAME:
            name = self._subject(row)
            if row.action in VERDICTS:
                name = self._judge(name, order, row)
            elif row.action == "skip":
                name.skipped[Reviewer.of(row.reviewer, row.link)] = order
            elif row.action == "rename":
                name = self._rename(name, row)
            else:
                name = self._split(name, order, row)
        if name is not None and row.note:
            name.note = row.note

    def _subject(self, row: Any) -> Name:
        """The name that a decision is about. A phrase that no name has becomes one."""
        known = self.find(row.key)
        name = (
            self._approved(row.key, row.term) if row.action in _APPROVALS else known or self._create(row.key, row.term)
        )
        if row.action in ("merge", "split"):
            name.listed = True
        if not name.used:
            self._report(row, Trouble.UNUSED, f"No text in this corpus uses “{row.term}”.", key=row.key)
        elif row.action != "add" and name.proposal is None and not (known and known.listed):
            self._report(row, Trouble.UNPROPOSED, f"“{row.term}” is not among the candidates.", key=row.key)
        return name

    def _approved(self, key: str, term: str) -> Name:
        """The name that a phrase stands for when someone calls it one. It joins any that is spelt all but the same."""
        known = self.find(key)
        if known is not None and known.listed:
            return known
        name, forms = next(self._spelt_alike(key), None), self.vocabulary.in_use(key)
        if name is None:
            name = known or self._create(key, term)
            name.listed = True
        else:
            forms = [form for form in forms if form == key]
        self._by_key[key] = name
        for form in forms:
            other = self._by_key.get(form, name)
            # The uses of "the Wharf" are among those of "Wharf" already.
            counted = any(spellings.holds(form, own) for own in name.keys)
            if not counted and (other is name or not other.listed):
                name.keys.append(form)
                self._by_key[form] = name
        return name

    def _spelt_alike(self, key: str) -> Iterator[Name]:
        listed = [name for name in self.names if name.is_candidate]
        likely = [name for name in listed if name.proposal and name.proposal.score >= THRESHOLD]
        for form, names in ((key, listed), (spellings.without_head_word(key), likely)):
            wanted = spellings.skeleton(form)
            yield from (name for name in names if spellings.skeleton(name.keys[0]) == wanted)
            yield from (name for name in names if wanted in map(spellings.skeleton, name.keys))

    def _create(self, key: str, term: str) -> Name:
        used = key in self.vocabulary.terms or bool(self.vocabulary.in_use(key))
        self._by_key[key] = name = Name([key], self.vocabulary.label(key, term), listed=False, used=used)
        self.names.append(name)
        return name

    def _judge(self, name: Name, order: int, row: Any) -> Name:
        reviewer, area, target = Reviewer.of(row.reviewer, row.link), None, None
        if row.action == "merge" and (target := self._merge_target(name, row)) is None:
            return name
        if row.action in ("accept", "add"):
            name = self._apart_from_opposites(name, row)
            area = row.value if is_place(row.value) else name.area
        elif row.action == "wrong_area":
            name, area = self._apart_from_opposites(self._alone(name, row), row), row.value
            # To give a place is to agree with those who only said that the area was wrong.
            name.opinions |= {who: replace(said, area=area) for who, said in name.opinions.items() if said.area == ""}
        elif row.action == "reject":
            name = self._apart_from_opposites(self._alone(name, row), row)
        else:
            name = self._alone(name, row)
        earlier = name.opinions.get(reviewer) if target else None
        replaced = earlier.replaced if earlier and earlier.action in ("merge", "split") else earlier
        opinion = Opinion(row.id, order, reviewer, row.key, row.action, row.value, row.note, area, target, replaced)
        name.opinions[reviewer] = opinion
        name.was_merged |= target is not None
        _drop_idle_splits(name)
        if row.final or (name.settlement and _may_resettle(reviewer, name.settlement)):
            name.settlement = opinion
        elif name.settlement and name.settlement.stance != opinion.stance:
            self._overrule(row, name)
        if row.action in ("accept", "add") and row.key not in (name.keys[0], self._title_keys.get(name)):
            self._report(row, Trouble.SPELLING, f"“{row.term}” is a spelling of {name.term}, so that name is accepted.")
        return name

    def _merge_target(self, name: Name, row: Any) -> Name | None:
        target = self._approved(row.value_key, row.value)
        whole = self.whole(target, apart=name)
        if whole is name:
            self._report(row, Trouble.POINTLESS, f"“{row.term}” and “{row.value}” are one name already.")
            return None
        if not target.used:
            self._report(row, Trouble.UNUSED, f"No text in this corpus uses “{row.value}”.", key=row.value_key)
        elif whole.status == REJECTED:
            self._report(row, Trouble.FALLS, f"{whole.term} is rejected, so “{row.term}” leaves the map with it.")
        # Merging into a name, and into one that it has since been merged into, come to the same.
        earlier = (opinion.target for opinion in name.opinions.values() if opinion.target)
        return next((other for other in earlier if self.whole(other, apart=name) is whole), target)

    def _alone(self, name: Name, row: Any) -> Name:
        """The name, or the row's phrase by itself if that is only a minor spelling.

        A phrase that was a name where it was judged may be folded into a larger one here, which must not go with it.
        """
        if not name.could_be_another(row.key) or (name.proposal and row.key == name.proposal.best_key):
            return name
        message = (
            f"“{row.term}” is only a spelling of {name.term}, so it is split off and the decision is about it alone."
        )
        self._report(row, Trouble.SPELLING, message)
        return self._detach(name, row.key)

    def _apart_from_opposites(self, name: Name, row: Any) -> Name:
        """The name that a verdict is about. An accepted spelling and a rejected one cannot be one name."""
        opposites = ("reject",) if row.action in _APPROVALS else _APPROVALS
        opposed = {said.key for said in name.opinions.values() if said.action in opposites} - {row.key}
        minor = [key for key in (row.key, *sorted(opposed)) if name.could_be_another(key)] if opposed else []
        if minor:
            spelling = self.vocabulary.label(minor[0])
            self._report(
                row, Trouble.SPELLING, f"{spelling} and {name.term} have opposite verdicts, so they are two names."
            )
        if row.key in minor:
            return self._detach(name, row.key)
        for key in minor:
            if key in name.keys:
                self._detach(name, key)
        return name

    def _rename(self, name: Name, row: Any) -> Name:
        other = self.find(row.value_key)
        if other is not name:
            name = self._alone(name, row)
        if other is not None and other.is_candidate and (other := self.whole(other)) is not self.whole(name):
            bearer = "a name" if row.value.casefold() == other.term.casefold() else f"a spelling of {other.term}"
            self._report(row, Trouble.TAKEN, f"“{row.value}” is already {bearer}.", other=other)
        if (whole := self.whole(name)) is not name:
            self._report(
                row, Trouble.POINTLESS, f"“{row.term}” has been merged into {whole.term}. Rename that instead."
            )
        name.title = " ".join(row.value.split())
        self._title_keys.pop(name, None)
        self._title_keys[name] = row.value_key
        return name

    def _split(self, name: Name, order: int, row: Any) -> Name:
        """Part a phrase from whatever it has been joined to, by the model or by a merge."""
        others = [key for key in name.keys[1:] if key != f"{row.key}s"]
        if row.key in name.keys[1:]:
            return self._detach(name, row.key)
        if any(opinion.target for opinion in name.opinions.values()):
            self._unmerge(name, order, row)
        elif row.key == name.keys[0] and others and not name.was_merged:
            self._detach(name, *others)  # it was a minor spelling where it was split off, and here it is the label
        elif name.used:
            self._report(row, Trouble.POINTLESS, f"“{row.term}” is a name of its own already.")
        return name

    def _unmerge(self, name: Name, order: int, row: Any) -> None:
        """Take back one's own merge, or dispute another's. The owner's last word takes back everyone's."""
        reviewer, settled = Reviewer.of(row.reviewer, row.link), name.settlement
        if row.final or (settled and settled.target and _may_resettle(reviewer, settled)):
            restored = {who: said.replaced if said.target else said for who, said in name.opinions.items()}
            name.opinions = {who: said for who, said in restored.items() if said}
            name.settlement = None if settled and settled.target else settled
        elif settled and settled.target:
            self._overrule(row, name)
        elif (own := name.opinions.get(reviewer)) is None or own.target:
            opposing = Opinion(row.id, order, reviewer, row.key, row.action, "", row.note)
            name.opinions[reviewer] = (own and own.replaced) or opposing
        _drop_idle_splits(name)

    def _detach(self, name: Name, *keys: str) -> Name:
        """Make some spellings a name of their own, with their possessives and the verdicts that were given on them."""
        moved = [key for key in name.keys[1:] if key in keys or key.removesuffix("s") in keys]
        name.keys = [key for key in name.keys if key not in moved]
        detached = Name(moved, self.vocabulary.label(moved[0]))
        for reviewer in [reviewer for reviewer, opinion in name.opinions.items() if opinion.key in moved]:
            detached.opinions[reviewer] = name.opinions.pop(reviewer)
        if name.settlement and name.settlement.key in moved:
            detached.settlement, name.settlement = name.settlement, None
        self._by_key |= dict.fromkeys(moved, detached)
        self.names.append(detached)
        return detached

    def _overrule(self, row: Any, name: Name) -> None:
        self._report(row, Trouble.OVERRULED, f"The owner has settled {name.term}, and only the owner can change that.")

    def _report(self, row: Any, trouble: Trouble, message: str, *, key: str = "", other: Name | None = None) -> None:
        self.problems.setdefault(row.id, Problem(trouble, message, key, other))


def _may_resettle(reviewer: Reviewer, settlement: Opinion) -> bool:
    return reviewer in (settlement.reviewer, Reviewer(OWNER_NAME))


def _drop_idle_splits(name: Name) -> None:
    """A split is an opinion only while there is a merge for it to oppose."""
    if not any(opinion.target for opinion in name.opinions.values()):
        name.opinions = {who: opinion for who, opinion in name.opinions.items() if opinion.action != "split"}
