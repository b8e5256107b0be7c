"""Says what kind of thing each candidate is, and in plain words why it scored as it did."""

import re
from dataclasses import dataclass

import numpy as np
import pandas as pd

NEIGHBOURHOOD = "neighbourhood"
NOT_NEIGHBOURHOODS = ("landmark", "street", "station", "institution", "company", "broad region", "other")
_LIKELY = 0.5
_WORTH_SAYING = 0.25  # log-odds


@dataclass(frozen=True)
class _Evidence:
    """The features that match `covers`, and what to say when they help or hurt. `good` tells which is true."""

    covers: str
    good: str
    helps: str
    hurts: str


_EVIDENCE = (
    _Evidence(
        r"claim|claim_share|claimants|sole_claimants|inside.*|directly_inside|near|early|subject",
        "claim_share >= 0.25",
        "Its writers say that they are in it, not just near it",
        "Few of its writers say that they are in it",
    ),
    _Evidence(r"title.*", "title >= 0.08", "People put it in their titles", "People seldom put it in their titles"),
    _Evidence(
        r"head.*",
        "head >= 0.08",
        "People call it a neighbourhood or district",
        "People seldom call it a neighbourhood or district",
    ),
    _Evidence(
        r"(said_inside_|claimed_)?(locality|excess|circle_.*)",
        "excess >= 0.6 or claimed_locality >= 0.5",
        "It is used in one compact part of the map",
        "It is not tied to one compact area",
    ),
    _Evidence(
        r".*prevalence|heartland_.*|.*claims?_another",
        "heartland_dominance >= 0.25 and claim_share >= 0.1",
        "Many of the people there use it for where they are",
        "The people there mostly use another name, or none",
    ),
    _Evidence(
        r"capital_(first|last|any)|.*_capitals|shouted",
        "not capital_last < 0.7",
        "It is written like a name",
        "It is often written without capitals",
    ),
    _Evidence(
        r"bound_.*|freedom_.*|share_of_.*|within_longer|beaten_.*|holds_shorter|free_authors|capital_.*|hyphen_.*|touches_names",
        "bound_to_content_before < 0.4 and bound_to_content_after < 0.4 and holds_shorter < 0.3",
        "It stands by itself, not as a piece of another phrase",
        "It is mostly a piece of another phrase, or built on one",
    ),
    _Evidence(
        r"learned_.*|.*_names|listed",
        "learned_around >= 0",
        "It turns up in the same turns of phrase as other names",
        "The words around it are unlike those around other names",
    ),
    _Evidence(
        r".*zipf|.*_in_corpus",
        "rarest_zipf < 4",
        "Its words are rare in everyday language",
        "Its words are everyday ones",
    ),
    _Evidence(
        r"is_.*|(street|station|landmark|institution|company)_.*",
        "is_street + is_station + is_landmark + is_institution + is_company + street_after + station_after < 0.2",
        "",
        "It reads like a street, building or business",
    ),
    _Evidence(
        r"authors.*|author_share|documents",
        "authors >= 15",
        "Many different people use it",
        "Few different people use it",
    ),
)


def reasons(features: pd.DataFrame, contributions: pd.DataFrame, score: np.ndarray) -> list[str]:
    """For each candidate, best first: the true statements that pulled its score furthest up and down."""
    theme = {
        name: next((i for i, e in enumerate(_EVIDENCE) if re.fullmatch(e.covers, name)), -1) for name in contributions
    }
    pulls = contributions.T.groupby(theme).sum().reindex(range(len(_EVIDENCE)), fill_value=0).T.to_numpy()
    good = np.column_stack([features.eval(evidence.good) for evidence in _EVIDENCE])
    # Help is measured against an ordinary candidate, and harm against a likely name.
    likely = pulls[: max(10, int((score >= _LIKELY).sum()))]
    gains, losses = (pulls - np.median(pulls, axis=0)) * good, (np.median(likely, axis=0) - pulls) * ~good
    told = []
    for gain, loss in zip(gains, losses, strict=True):
        helped = [_EVIDENCE[i].helps for i in np.argsort(-gain)[:3] if gain[i] > _WORTH_SAYING]
        hurt = [_EVIDENCE[i].hurts for i in np.argsort(-loss)[:3] if loss[i] > _WORTH_SAYING]
        told.append(
            " ".join(f"{sentence}." for sentence in (*helped, *hurt) if sentence) or "Nothing about it stands out."
        )
    return told


def kinds(features: pd.DataFrame, score: np.ndarray) -> np.ndarray:
    """The paper's categories of false positive, suggested from the words in and around each phrase."""
    f = features.fillna({"capital_last": 0.5, "claim_share": 0, "claimed_circle_corpus_share": 1}).fillna(0)
    proper = f["capital_last"] >= 0.5
    strengths = pd.DataFrame(
        {
            "broad region": 1.05
            * (
                proper
                & (f["claimants"] >= 10)
                & ((f["claimed_circle_corpus_share"] > 0.3) | (f["claimed_excess"] < 0.25))
            ),
            "station": 1.2 * f["is_station"] + f["station_after"] + f["station_before"],
            "street": f["is_street"] + 2 * (f["street_after"] + f["street_before"]),
            "institution": 1.1 * f["is_institution"] + 2 * f["institution_after"],
            "company": f["is_company"] + 2 * f["company_after"] + 0.3 * (proper & (f["authors_per_document"] < 0.2)),
            "landmark": 0.9 * f["is_landmark"]
            + f["landmark_after"]
            + f["landmark_before"]
            + 0.26 * (proper & (f["claim_share"] < 0.25)),
            NEIGHBOURHOOD: np.where(score >= _LIKELY, 9, 2 * score + 0.3 * f["claim_share"]) * (score > 0.03),
            "other": np.where(proper, 0.2, 0.95),
        }
    )
    return np.asarray(strengths.idxmax(axis=1))
