"""What people say about areas, in plain words."""

from collections.abc import Iterable

import pandas as pd

from geotext.places.areas import MIN_AREA_AUTHORS
from geotext.places.association import HIGHER, LOWER, NO_LINK, Association
from geotext.places.pairs import AreaPair
from geotext.places.portraits import TOO_FEW, TOO_FEW_ELSEWHERE, Portraits
from geotext.places.themes import ThemeShares
from geotext.views import wording

NOT_CAUSE = "This is association, not cause."
FEW = "under five"


def share(value: float) -> str:
    """Return a share as a percentage, or what stands for one that is withheld."""
    return f"{FEW} authors" if pd.isna(value) else wording.percent(value)


def amount(value: float) -> str:
    """Return one of the user's numbers, with no more figures than a sentence needs."""
    return f"{value:,.0f}" if abs(value) >= 100 else f"{value:.3g}"


def listed(items: Iterable[str], *, quoted: bool = True) -> str:
    """Return some words as a list in a sentence: “a”, “b” and “c”."""
    *rest, last = [f"“{item}”" if quoted else item for item in items]
    return f"{', '.join(rest)} and {last}" if rest else last


def coverage(portraits: Portraits) -> str:
    """Return how many areas have something that sets them apart, and how many could not be described."""
    areas = portraits.areas
    said = f"Words stand out in {(areas['findings'] > 0).sum():,} of {wording.count(len(areas), 'area')}."
    if few := int((areas["reason"] == TOO_FEW).sum()):
        said += f" Not described, for having under {MIN_AREA_AUTHORS} authors: {few:,}."
    if whole := int((areas["reason"] == TOO_FEW_ELSEWHERE).sum()):
        said += f" Not described, for want of authors elsewhere to compare with: {whole:,}."
    return said


def portrait(area: pd.Series, words: pd.DataFrame) -> str:
    """Return a sentence on one row of `Portraits.areas`, to follow its name."""
    if area["reason"] == TOO_FEW:
        count = FEW if pd.isna(area["authors"]) else area["authors"]
        return f"has too few authors to describe: {count}, where it takes {MIN_AREA_AUTHORS}."
    if area["reason"] == TOO_FEW_ELSEWHERE:
        return "holds nearly all of the authors, so there is nowhere else to compare it with."
    if words.empty:
        return f"is described much as anywhere else is. No word stands out among its {area['authors']:,} authors."
    top = words.iloc[0]
    return (
        f"stands out for {listed(words['term'].head(3))}. Of its {area['authors']:,} authors, {share(top['share'])} "
        f"say “{top['term']}”, against {share(top['share_elsewhere'])} elsewhere."
    )


def pair(found: AreaPair) -> str:
    """Return a sentence that sums up how two areas differ."""
    said = [
        f"in {name} more people write {listed(own.head(3))}"
        for name in found.names
        if len(own := found.terms.loc[found.terms["said_more_in"] == name, "term"])
    ]
    if not said:
        return f"People describe {found.names[0]} and {found.names[1]} much alike. No word differs beyond chance."
    return f"Side by side, {'; '.join(said)}."


def theme(found: ThemeShares) -> str:
    """Return a sentence on where a theme is used, to follow its name."""
    if pd.isna(found.overall):
        return "is used by too few authors to be shown."
    if not found.overall:
        return "is in none of the texts. Try other words."
    areas = found.areas[~found.areas["thin"]].sort_values("share", ascending=False)
    said = f"is mentioned by {wording.percent(found.overall)} of authors."
    sides = {
        "more": areas[areas["share_low"] > areas["share_expected"]],
        "less": areas[areas["share_high"] < areas["share_expected"]].iloc[::-1],
    }
    clauses = [
        f"{side} in " + listed((f"{row.area} ({share(row.share)})" for row in own.head(3).itertuples()), quoted=False)
        for side, own in sides.items()
        if len(own)
    ]
    return f"{said} It comes up {'; '.join(clauses)}." if clauses else f"{said} No area stands out."


def association(found: Association, column: str) -> str:
    """Return a sentence on which words go with a column."""
    said = [
        f"where {column} is {side}, more people write {listed(own.head(3))}"
        for side in (HIGHER, LOWER)
        if len(own := found.words.loc[found.words["goes_with"] == side, "term"])
    ]
    if not said:
        return f"Among {found.authors:,} authors, no word goes with {column} more than the lie of the city explains."
    return f"Among neighbours, {'; '.join(said)}."


def edges(found: Association, column: str) -> str:
    """Return a sentence on the names that are claimed more at one edge."""
    if found.names.empty:
        return "No name has enough authors around its edge, with values that differ, to be tested."
    said = [
        f"{listed(own.head(4), quoted=False)} where {column} is {side}"
        for side in (HIGHER, LOWER)
        if len(own := found.names.loc[found.names["goes_with"] == side, "term"])
    ]
    if (found.names["goes_with"] == NO_LINK).all():
        return f"Of {wording.count(len(found.names), 'name')}, none is clearly claimed more at one edge."
    return f"Around their edges, people more often claim {'; and '.join(said)}."
