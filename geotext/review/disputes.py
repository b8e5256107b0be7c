"""Where reviewers disagree, and how well each pair of them agrees."""

from itertools import combinations

import geopandas as gpd
import pandas as pd

from geotext.corpus.areas import split_at_antimeridian
from geotext.names.status import DISPUTED
from geotext.review import decisions, outlines
from geotext.review.state import ReviewState

_COLUMNS = ["id", "key", "term", "spelling", "reviewer", "action", "value", "note", "stance", "disputed"]


def opinion_table(log: pd.DataFrame, state: ReviewState) -> pd.DataFrame:
    """Return a row per name and reviewer who judged it, with the reviewer's `stance` and whether it is `disputed`.

    A row's `action`, `spelling` and `value` are those of the decision that would settle the name its way.
    """
    display_names = decisions.display_names(log)
    rows = []
    for name in state.names:
        for opinion in name.opinions.values():
            action, value = opinion.action, opinion.value
            if opinion.correction is not None:
                action, value = "accept" if opinion.correction == decisions.DRAWN else "wrong_area", opinion.correction
            rows.append(
                {
                    "id": opinion.id,
                    "key": name.keys[0],
                    "term": name.term,
                    "spelling": name.spelling,
                    "reviewer": display_names[opinion.reviewer],
                    "action": action,
                    "value": value,
                    "note": opinion.note,
                    "stance": opinion.stance,
                    "disputed": name.status == DISPUTED,
                }
            )
    return pd.DataFrame(rows, columns=_COLUMNS).astype({"disputed": bool})


def outline_table(log: pd.DataFrame, state: ReviewState) -> gpd.GeoDataFrame:
    """Return a row per name and reviewer who drew it: `key`, `term`, `reviewer`, `note`, and the outline."""
    display_names = decisions.display_names(log)
    rows = [
        (name.keys[0], name.term, display_names[opinion.reviewer], opinion.note, opinion.outline)
        for name in state.names
        if name.is_candidate
        for opinion in name.opinions.values()
        if opinion.outline
    ]
    table = pd.DataFrame(rows, columns=["key", "term", "reviewer", "note", "value"], dtype="str")
    shapes = [split_at_antimeridian(outlines.from_value(value)) for value in table["value"]]
    return gpd.GeoDataFrame(table, geometry=shapes, crs=4326)


def disputed_opinions(opinions: pd.DataFrame) -> pd.DataFrame:
    """Return the rows of `opinion_table` on the names still in dispute, in the names' alphabetical order."""
    return opinions[opinions["disputed"]].sort_values("term", kind="stable")


def reviewer_agreement(opinions: pd.DataFrame) -> pd.DataFrame:
    """Return a row per pair of reviewers: how many `names` both judged, the share `agreed`, and Cohen's `kappa`.

    Kappa is (agreed - chance) / (1 - chance), where chance is the agreement expected from how often each reviewer takes
    each stance. It is NaN if both always take the same one.

    Examples
    --------
    >>> stances = ["accept", "accept", "accept", "reject"]
    >>> reviewer_agreement(pd.DataFrame({"key": list("xxyy"), "reviewer": ["Ana", "Bo"] * 2, "stance": stances}))
      reviewer other  names  agreed  kappa
    0      Ana    Bo      2     0.5    0.0
    """
    stances = opinions.pivot(index="key", columns="reviewer", values="stance")
    rows = []
    for reviewer, other in combinations(stances.columns, 2):
        both = stances[[reviewer, other]].dropna()
        if both.empty:
            continue
        agreed = (both[reviewer] == both[other]).mean()
        chance = (both[reviewer].value_counts(normalize=True) * both[other].value_counts(normalize=True)).sum()
        kappa = (agreed - chance) / (1 - chance) if chance < 1 else float("nan")
        rows.append((reviewer, other, len(both), agreed, kappa))
    return pd.DataFrame(rows, columns=["reviewer", "other", "names", "agreed", "kappa"])
