"""One name as a reviewer sees it, with the merges and splits that are offered for it."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from geotext.names.mapping.consensus import drawn_places
from geotext.names.mapping.gazetteer import Gazetteer
from geotext.names.status import REJECTED
from geotext.names.thresholds import MIN_PLAUSIBLE_SCORE
from geotext.review import outlines
from geotext.review.state import ReviewState

_STRONGEST_CLAIMS = 30
_NEIGHBOURS_PER_CLAIM = 15

# Gives the reviewed gazetteer. If it is passed a key, the name with that key is shown as before any merge.
type GazetteerWithUnmerged = Callable[[str | None], Gazetteer]


class ReviewCard(NamedTuple):
    """One name to be reviewed: a gazetteer in which it stands by itself, and its row there."""

    gazetteer: Gazetteer
    name: int


def find_card(state: ReviewState, key: str, gazetteer_with: GazetteerWithUnmerged) -> ReviewCard | None:
    """Return the card of the name with this spelling, even if it has been merged. None if it is no candidate."""
    name = state.find(key)
    if name is None or not name.is_candidate:
        return None
    is_merged = state.resolve_merges(name) is not name
    gazetteer = gazetteer_with(name.keys[0] if is_merged else None)
    rows = gazetteer.names.index[gazetteer.names["key"] == name.keys[0]]
    return ReviewCard(gazetteer, int(rows[0]))


def why_misplaced(state: ReviewState, action: str, key: str, value: str, gazetteer_with: GazetteerWithUnmerged) -> str:
    """Return why a name cannot be where a decision puts it, or an empty string if it can."""
    if action not in ("wrong_area", "draw") or not value or not state.vocabulary.detected_names:
        return ""
    if (card := find_card(state, key, gazetteer_with)) is None:
        return ""
    gazetteer, term = card.gazetteer, card.gazetteer.names.at[card.name, "term"]
    if action == "draw":
        if not drawn_places([outlines.from_value(value)], gazetteer.pools.settlements):
            return f"That outline of {term} is far from the texts. Is it of another city, or has it latitude first?"
    elif not gazetteer.can_be_at(card.name, value):
        return f"Too few texts mention {term} around latitude, longitude {value} to draw it there."
    return ""


def merge_targets(gazetteer: Gazetteer, state: ReviewState, name: int) -> dict[str, str]:
    """Return the names that this one might be merged into, likeliest first: each one's `spelling` by its `term`.

    First comes any that a reviewer has merged it into, and then those that its own users' neighbours claim.
    """
    names = gazetteer.names
    others = names[(names["status"] != REJECTED) & (names.index != name)]
    shares = gazetteer.shares(_neighbour_weights(gazetteer, name), MIN_PLAUSIBLE_SCORE)
    claimed_nearby = shares["claim_share"].reindex(others.index, fill_value=0)

    reviewed = state.find(names.at[name, "key"])
    opinions = reviewed.opinions.values() if reviewed else ()
    chosen = [state.resolve_merges(opinion.target, unmerged=reviewed) for opinion in opinions if opinion.target]
    already_chosen = others["key"].isin([target.keys[0] for target in chosen])

    likelihood = claimed_nearby * others["score"] + already_chosen
    likelihood = likelihood[already_chosen | (others["score"] >= MIN_PLAUSIBLE_SCORE)]
    others = others.loc[likelihood.sort_values(ascending=False, kind="stable").index]
    return dict(zip(others["term"], others["spelling"], strict=True))


def _neighbour_weights(gazetteer: Gazetteer, name: int) -> np.ndarray:
    """Return each document's weight if it is near one of the name's strongest claims, and 0 if not."""
    indexed = gazetteer.indexed
    documents, claim = gazetteer.claims_of(name)
    weights = np.zeros(len(indexed))
    if len(documents):
        strongest = documents[np.argsort(-claim)[:_STRONGEST_CLAIMS]]
        neighbours = indexed.space.nearest(indexed.space.xy[strongest], _NEIGHBOURS_PER_CLAIM)
        weights[neighbours] = indexed.weights[neighbours]
    return weights


def splittable_spellings(gazetteer: Gazetteer, state: ReviewState, name: int) -> list[str]:
    """Return the spellings that could be split off a name, as people wrote them."""
    return state.vocabulary.variants(gazetteer.names.at[name, "keys"])
