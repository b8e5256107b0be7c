"""Figures in plain words."""

from collections.abc import Sequence

import pandas as pd

from geotext.names.comparison import official_areas, snapshots
from geotext.service.comparison import Changes
from geotext.service.documents import Summary
from geotext.service.terms import Term
from geotext.spatial.predictors import PREDICTORS

_LOCAL, _LEANING = 0.4, 0.12
_ORDINALS = ("nearest", "2nd nearest", "3rd nearest")
PREDICTOR_NAMES = dict(
    zip(
        PREDICTORS,
        (
            "Count",
            "Standard distance",
            *(f"{average} distance to {ordinal}" for average in ("Mean", "Median") for ordinal in _ORDINALS),
            "Mean pair distance",
            "Median pair distance",
            *(f"Ripley's L, {km / 2:g} to {km / 2 + 0.5:g} km" for km in range(10)),
            "Kurtosis of L",
            "Skewness of L",
            "Hull area",
            "Hull density",
        ),
        strict=True,
    )
)


def length(metres: float) -> str:
    rounded = float(f"{metres:.2g}")
    return f"{rounded:g} m" if rounded < 1000 else f"{rounded / 1000:,g} km"


def count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def size(summary: Summary) -> str:
    return count(summary.documents, "text") + (f" by {count(summary.authors, 'author')}" if summary.authors else "")


def percent(share: float) -> str:
    return "under 1%" if 0 < share < 0.005 else f"{share:.0%}"


def verdict(term: Term, curve: pd.DataFrame | None) -> str:
    """One sentence on how local a term is, to follow its name."""
    circle = term.circle
    if circle is None or curve is None:
        return (
            "is not used by enough people to be shown." if term.withheld else "is not used in any text of this corpus."
        )
    authors = int(circle["authors"])
    if authors < 5:
        return (
            f"is used in {count(len(term.documents), 'text')} by {count(authors, 'author')}: "
            "too few voices to say where it belongs."
        )
    where = (
        f"{percent(circle['share'])} of its {authors:,} authors are within {length(circle['radius_m'])} of one spot, "
        f"against {percent(circle['corpus_share'])} of all authors."
    )
    if circle["locality"] >= _LOCAL:
        return f"belongs to one area: {where}"
    if circle["locality"] >= _LEANING:
        return f"leans towards one area: {where}"
    if (curve["authors_l_m"] > curve["high_m"]).iloc[1:31].mean() > 0.6:
        return f"has no single home, but its {authors:,} authors bunch together more than chance would have them."
    return f"is not tied to a place: its {authors:,} authors are spread much like everyone else."


def title(corpus: str) -> str:
    return "What people call their city" + f": {corpus}" * bool(corpus)


def term_title(texts: Sequence[str]) -> str:
    return "Where people write " + ", ".join(f"“{text}”" for text in texts)


def claims(name: pd.Series, area_km2: float | None) -> str:
    where = "It has no footprint." if area_km2 is None else f"Its footprint covers {area_km2:,.1f} km²."
    claimants = "fewer than five" if pd.isna(name["claimants"]) else f"{name['claimants']:,}"
    return f"Used by {count(name['authors'], 'author')}, of whom {claimants} say that they are in it. {where}"


def official_area(row: pd.Series) -> str:
    """A share that is NaN rests on too few authors to be shown."""
    share, authors = row["says_official"], count(row["authors"], "author")
    says = "fewer than five" if pd.isna(share) else "none" if share == 0 else percent(share)
    said = f"In the area officially called {row['area']}, {says} of the {authors} use that name"
    if row["verdict"] in official_areas.DIFFERING:
        return f"{said}, and {percent(row['says_top'])} say “{row['top_name']}”."
    return f"{said}, and no name is clearly ahead." if row["verdict"] == official_areas.UNCLEAR else f"{said}."


def changes(found: Changes) -> str:
    table, span = found.table, "From {} to {}".format(*found.labels)
    if table.empty:
        return "No name has a footprint in {} or in {}, so there is nothing to compare.".format(*found.labels)
    changed = table.loc[table["change"] != "none", "change"]
    if changed.empty:
        return f"{span}, there is no detectable change in any of the {len(table)} names."
    kinds = ", ".join(f"{number} {change}" for change, number in changed.value_counts().items())
    return f"{span}, {len(changed)} of {len(table)} names changed beyond what chance explains: {kinds}."


def what_was_compared(found: Changes) -> list[str]:
    """Sentences on the texts of each side, any column that was left out, and whose decisions apply."""
    (before, after), columns = found.labels, found.columns
    sentences = [
        f"There are {count(found.documents[0], 'document')} in {before}, and {found.documents[1]:,} in {after}.",
        f"{percent(found.carried_over).capitalize()} of the wording in {after} "
        f"was carried over unchanged by its authors from {before}.",
    ]
    reasons = [
        f"{row.column} is filled in {percent(row.before)} of {before} and {percent(row.after)} of {after}"
        for row in columns[~columns["compared"]].itertuples()
    ]
    if reasons:
        compared = " and ".join(columns.loc[columns["compared"], "column"])
        sentences.append(f"They are compared on {compared} only, because {'; '.join(reasons)}.")
    if columns["column"].tolist() == [snapshots.WHOLE]:
        sentences.append("Their columns differ, so whole texts are compared.")
    if found.decided_on:
        sentences.append(f"The reviewers' decisions are those made on {found.decided_on}.")
    return sentences


def name_change(row: pd.Series, labels: tuple[str, str]) -> str:
    """One name's change, to follow the name."""
    verdicts = {"none": "shows no detectable change", "new": "is new"}
    shares = row[["share_before", "share_after"]]
    before, after = (percent(share) if share >= 0 else "fewer than five" for share in shares)
    return (
        f"{verdicts.get(row['change'], 'has ' + row['change'])}. "
        f"Of the authors on its ground, {before} claim it in {labels[0]}, and {after} in {labels[1]}."
    )
