"""What a reviewer is shown: the queue, one candidate's card, and disputes."""

from dataclasses import dataclass
from functools import partial

import numpy as np
import pandas as pd

from geotext.errors import InputError
from geotext.names.mapping.consensus import drawn_places
from geotext.names.mapping.footprints import Footprint
from geotext.names.mapping.gazetteer import Gazetteer
from geotext.review import disputes, outlines, queue
from geotext.review.card import ReviewCard, find_card, merge_targets, splittable_spellings, why_misplaced
from geotext.review.decisions import Reviewer
from geotext.service.analyses import decisions, names
from geotext.service.cache import cached
from geotext.service.view import View


@dataclass(frozen=True, eq=False)
class Card:
    """All that a reviewer needs to judge one candidate.

    `merge_targets` has the spelling of each name that it might be merged into, by the name as shown. `spellings`
    could be split off it. `merged_into` is the name that it has been merged into, if any.
    """

    evidence: names.NameEvidence
    sentences: pd.DataFrame
    merge_targets: dict[str, str]
    spellings: list[str]
    merged_into: str | None
    is_settled: bool


@dataclass(frozen=True, eq=False)
class Disagreements:
    """The `agreement` of each pair of reviewers, and the `opinions` on the names still in dispute."""

    agreement: pd.DataFrame
    opinions: pd.DataFrame


@dataclass(frozen=True, eq=False)
class DrawnOutlines:
    """`each` outline with its reviewer, and `by_name` the number of `outlines`, their `agreement` and the `status`."""

    each: pd.DataFrame
    by_name: pd.DataFrame


def waiting(view: View, reviewer: Reviewer, *, second_opinions: bool = False) -> queue.ReviewQueue:
    """Return the names that wait for a reviewer, the most informative first."""
    state = decisions.review_state(view)
    return queue.review_queue(names.gazetteer(view), state, reviewer, second_opinions=second_opinions)


def card(view: View, key: str) -> Card | None:
    """Return the card of the name with this spelling, even if it has been merged. None if it is no candidate."""
    found, state = _find(view, key), decisions.review_state(view)
    reviewed = state.find(key)
    if found is None or reviewed is None:
        return None
    whole = state.resolve_merges(reviewed)
    return Card(
        evidence=names.evidence_in(view, found.gazetteer, found.name),
        sentences=names.sentences_in(view, found.gazetteer, found.name),
        merge_targets=merge_targets(found.gazetteer, state, found.name),
        spellings=splittable_spellings(found.gazetteer, state, found.name),
        merged_into=None if whole is reviewed else whole.term,
        is_settled=reviewed.settlement is not None,
    )


def corrected_footprint(view: View, key: str, place: str) -> Footprint | None:
    """Return the footprint that a name would have around a "latitude, longitude", or None if it would have none."""
    found = _find(view, key)
    if found is None or not found.gazetteer.can_be_at(found.name, place):
        return None
    return found.gazetteer.footprint_at(found.name, place)


def why_not_there(view: View, action: str, key: str, value: str) -> str:
    """Return why a name cannot be where a decision puts it, or an empty string if it can."""
    return why_misplaced(decisions.review_state(view), action, key, value, partial(gazetteer_with_unmerged, view))


def own_outline(view: View, key: str, reviewer: Reviewer) -> str:
    """Return the outline of a name that a reviewer has saved, or an empty string."""
    name = decisions.review_state(view).find(key)
    return name.opinions[reviewer].outline if name and reviewer in name.opinions else ""


def drawn_footprint(view: View, key: str, reviewer: Reviewer, outline: str) -> Footprint | None:
    """Return the consensus that a name's outlines would have, with this one as a reviewer's."""
    found, name = _find(view, key), decisions.review_state(view).find(key)
    if found is None or name is None:
        return None
    if refusal := why_not_there(view, "draw", key, outline):
        raise InputError(refusal)
    others = [opinion.outline for who, opinion in name.opinions.items() if who != reviewer and opinion.outline]
    return found.gazetteer.footprint_with(found.name, list(map(outlines.from_value, [*others, outline])))


@cached()
def drawn_outlines(view: View) -> DrawnOutlines:
    """Return the outlines that reviewers drew, and how well they agree on each name."""
    state = decisions.review_state(view)
    each, settlements = disputes.outline_table(decisions.history(view), state), names.gazetteer(view).pools.settlements
    rows = []
    for name in (name for name in state.names if name.is_candidate and name.all_outlines):
        consensus = Footprint.of(drawn_places(list(map(outlines.from_value, name.all_outlines)), settlements))
        agreement = consensus.most_drawn.agreement if consensus else np.nan
        status = f"merged into {name.merged_into.term}" if name.merged_into else name.status
        rows.append((name.keys[0], name.term, name.spelling, len(name.all_outlines), agreement, status))
    by_name = pd.DataFrame(rows, columns=["key", "term", "spelling", "outlines", "agreement", "status"])
    return DrawnOutlines(each, by_name.sort_values("outlines", ascending=False, kind="stable", ignore_index=True))


def disagreements(view: View) -> Disagreements:
    """Return how well reviewers agree, and where they do not."""
    opinions = disputes.opinion_table(decisions.history(view), decisions.review_state(view))
    return Disagreements(disputes.reviewer_agreement(opinions), disputes.disputed_opinions(opinions))


def gazetteer_with_unmerged(view: View, key: str | None) -> Gazetteer:
    """Return the view's gazetteer, with the name of this key as it was before any merge."""
    return names.gazetteer(view, unmerged=key)


def _find(view: View, key: str) -> ReviewCard | None:
    return find_card(decisions.review_state(view), key, partial(gazetteer_with_unmerged, view))
