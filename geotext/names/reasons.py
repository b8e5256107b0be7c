"""Says what kind of thing each candidate is, and in plain words why it scored as it did."""

import re

import numpy as np
import pandas as pd

NEIGHBOURHOOD = "neighbourhood"
NOT_NEIGHBOURHOODS = ("landmark", "street", "station", "institution", "company", "broad region", "other")
_LIKELY = 0.5
_WORTH_SAYING = 0.25  # log-odds

# Each kind of evidence: the features that it covers, and what to say when it helps and when it hurts.
_EVIDENCE = (
    (
        r"claim|claim_share|claimants|sole_claimants|inside.*|directly_inside|near|early|subject",
        "Its writers say that they are in it, not just near it",
        "Few of its writers say that they are in it",
    ),
    (r"title.*", "People put it in their titles", "People seldom put it in their titles"),
    (r"head.*", "People call it a neighbourhood or district", "People seldom call it a neighbourhood or district"),
    (
        r"(said_inside_|claimed_)?(locality|excess|circle_.*)",
        "It is used in one compact part of the map",
        "It is not tied to one area of a neighbourhood's size",
    ),
    (
        r".*prevalence|heartland_.*|.*claims?_another",
        "Many of the people there use it for where they are",
        "The people there mostly use another name, or none",
    ),
    (
        r"capital_(first|last|any)|.*_capitals|shouted",
        "It is written with capitals, like a name",
        "It is not written like a name",
    ),
    (
        r"bound_.*|freedom_.*|share_of_.*|within_longer|beaten_.*|holds_shorter|free_authors|capital_.*|hyphen_.*|touches_names",
        "It stands by itself, not as a piece of another phrase",
        "It is mostly a piece of another phrase, or built on one",
    ),
    (
        r"learned_.*|.*_names|listed",
        "It turns up in the same turns of phrase as other names",
        "The words around it are unlike those around other names",
    ),
    (r".*zipf|.*_in_corpus", "Its words are rare in everyday language", "Its words are everyday ones"),
    (r"is_.*|(street|station|landmark|institution|company)_.*", "", "It reads like a street, building or business"),
    (r"authors.*|author_share|documents", "Many different people use it", "Few different people use it"),
)


def reasons(contributions: pd.DataFrame) -> list[str]:
    """For each row of the features' pulls on the score, the strongest for and against, as sentences."""
    theme = {name: next((i for i, e in enumerate(_EVIDENCE) if re.fullmatch(e[0], name)), -1) for name in contributions}
    pulls = contributions.T.groupby(theme).sum().reindex(range(len(_EVIDENCE)), fill_value=0).T.to_numpy()
    # Against the best-placed candidates, since next to an average phrase every one of these looks like a name.
    pulls = pulls - np.quantile(pulls[:200], 0.3, axis=0)
    told = []
    for row, order in zip(pulls, np.argsort(-pulls, axis=1), strict=True):
        helped = [_EVIDENCE[i][1] for i in order[:3] if row[i] > _WORTH_SAYING]
        hurt = [_EVIDENCE[i][2] for i in order[::-1][:2] if row[i] < -_WORTH_SAYING]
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
            + 0.26 * (proper & (f["claim_share"] < 0.15)),
            NEIGHBOURHOOD: np.where(score >= _LIKELY, 9, 2 * score + 0.3 * f["claim_share"]) * (score > 0.03),
            "other": np.where(proper, 0.2, 0.95),
        }
    )
    return np.asarray(strengths.idxmax(axis=1))
