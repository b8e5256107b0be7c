"""Says in plain words why each candidate scored as it did."""

import re
from dataclasses import dataclass

import numpy as np
import pandas as pd

from geotext.names.thresholds import MIN_LIKELY_SCORE

_MIN_CONTRIBUTION = 0.25  # log-odds


@dataclass(frozen=True)
class _Reason:
    """One reason for a score, which sums the features whose names match the pattern `covers`.

    `good` is an expression over the features. Where it is true, `helps` may be said, and elsewhere `hurts`.
    """

    covers: str
    good: str
    helps: str
    hurts: str


_REASONS = (
    _Reason(
        r"claim_share|(sole_)?claimants|inside.*|(.*_)?(claim|inside|near)|early.*|subject",
        "claim_share >= 0.25 or claimed_home_claim >= 0.5",
        "Its writers say that they are in it, not just near it",
        "Few of its writers say that they are in it",
    ),
    _Reason(
        r"title.*|.*_title", "title >= 0.08", "People put it in their titles", "People seldom put it in their titles"
    ),
    _Reason(
        r"(home_)?head.*|is_numbered_district",
        "head >= 0.08 or is_numbered_district > 0",
        "People call it a neighbourhood or district",
        "People seldom call it a neighbourhood or district",
    ),
    _Reason(
        r"(said_inside_|claimed_)?(locality|excess|circle_.*)",
        "excess >= 0.6 or claimed_locality >= 0.5",
        "It is used in one compact part of the map",
        "It is not tied to one compact area",
    ),
    _Reason(
        r".*home_(on_.*_line|elongation|width_m)",
        "not home_on_narrow_line >= 0.5",
        "",
        "Its writers lie along one line, as on a street",
    ),
    _Reason(
        r".*home_(at_address|at_block|.*_pairs?_m)",
        "not home_at_address >= 0.5",
        "",
        "Its writers are mostly at one address, as in a building",
    ),
    _Reason(
        r".*prevalence|heartland_.*|.*claims?_another",
        "heartland_dominance >= 0.25 and claim_share >= 0.1",
        "Many of the people there use it for where they are",
        "The people there mostly use another name, or none",
    ),
    _Reason(
        r"capital_(first|last|any)|.*_capitals|shouted",
        "not capital_last < 0.7",
        "It is written like a name",
        "It is often written without capitals",
    ),
    _Reason(
        r"bound_.*|freedom_.*|share_of_.*|within_longer|beaten_.*|holds_shorter|free_authors|capital_.*|hyphen_.*|touches_names",
        "bound_to_content_before < 0.4 and bound_to_content_after < 0.4 and holds_shorter < 0.3",
        "It stands by itself, not as a piece of another phrase",
        "It is mostly a piece of another phrase, or built on one",
    ),
    _Reason(
        r"learned_.*|.*_names|listed",
        "learned_around >= 0",
        "It turns up in the same turns of phrase as other names",
        "The words around it are unlike those around other names",
    ),
    _Reason(
        r".*zipf|.*_in_corpus",
        "rarest_zipf < 4",
        "Its words are rare in everyday language",
        "Its words are everyday ones",
    ),
    _Reason(
        r"is_.*|(street|station|landmark|structure|institution|company)_.*",
        "is_street + is_station + is_landmark + is_structure + is_institution + is_company"
        " + street_share + street_after + station_after < 0.2",
        "",
        "It reads like a street, building or business",
    ),
    _Reason(
        r"(.*home_)?authors.*|author_share|documents",
        "authors >= 15",
        "Many different people use it",
        "Few different people use it",
    ),
)


def reasons(features: pd.DataFrame, contributions: pd.DataFrame, score: np.ndarray) -> list[str]:
    """Return for each candidate the true statements that most raised and lowered its score, as one string.

    `contributions` is in log-odds, from `TreeEnsemble.contributions`.
    """
    theme = {feature: _reason_covering(feature) for feature in contributions}
    by_reason = contributions.T.groupby(theme).sum().reindex(range(len(_REASONS)), fill_value=0).T.to_numpy()
    good = np.column_stack([features.eval(reason.good) for reason in _REASONS])
    # Help is measured against an ordinary candidate, and harm against a likely name.
    likely = by_reason[np.argsort(-score)[: max(10, int((score >= MIN_LIKELY_SCORE).sum()))]]
    gains = (by_reason - np.median(by_reason, axis=0)) * good
    losses = (np.median(likely, axis=0) - by_reason) * ~good
    texts = []
    for gain, loss in zip(gains, losses, strict=True):
        helped = [_REASONS[i].helps for i in np.argsort(-gain)[:3] if gain[i] > _MIN_CONTRIBUTION]
        hurt = [_REASONS[i].hurts for i in np.argsort(-loss)[:3] if loss[i] > _MIN_CONTRIBUTION]
        sentences = [f"{sentence}." for sentence in (*helped, *hurt) if sentence]
        texts.append(" ".join(sentences) if sentences else "Nothing about it stands out.")
    return texts


def _reason_covering(feature: str) -> int:
    """Return the position of the first of `_REASONS` that covers a feature, or -1."""
    for position, reason in enumerate(_REASONS):
        if re.fullmatch(reason.covers, feature):
            return position
    return -1
