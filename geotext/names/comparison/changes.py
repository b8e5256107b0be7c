"""How names changed between two periods: the result, its k-anonymous form, and its GIS layer."""

from dataclasses import dataclass, replace

import geopandas as gpd
import numpy as np
import pandas as pd
import shapely

from geotext.arrays import Bools
from geotext.names.comparison import change_detection
from geotext.names.comparison.change_detection import SIDES
from geotext.names.comparison.snapshots import Periods
from geotext.names.detection.claims import CLAIM_THRESHOLD
from geotext.names.mapping.anonymous_gazetteer import WITHHELD, KAnonymousGazetteer
from geotext.names.mapping.gazetteer import Gazetteer
from geotext.names.thresholds import MIN_MAP_SCORE
from geotext.result_tables import Tables, shapes_from_wkb, shapes_to_wkb
from geotext.spatial.anonymity import MIN_AUTHORS_SHOWN
from geotext.spatial.space import Space
from geotext.spatial.surface import to_geoseries


@dataclass(frozen=True, eq=False)
class Changes:
    """The result of `compare_periods`.

    Attributes
    ----------
    space
        The plane that the table's shapes lie on.
    table
        A row per name, as from `change_detection.detect_changes`.
    carried_over
        The share of the words after that are in sentences which their author had already written before.
    documents, labels
        How many documents each side has, and what to call it: before, and then after.
    columns
        A row per text `column`: the share of documents that fill it `before` and `after`, and if it was `compared`.
    decided_on
        The name of the corpus whose review decisions apply, if any do.
    """

    space: Space
    table: pd.DataFrame
    carried_over: float
    documents: tuple[int, int]
    labels: tuple[str, str]
    columns: pd.DataFrame
    decided_on: str = ""

    def to_tables(self) -> Tables:
        """Return all but `space` and `decided_on` as plain tables."""
        sides = pd.DataFrame({"label": self.labels, "documents": self.documents, "carried": self.carried_over})
        return {"table": shapes_to_wkb(self.table, *SIDES), "sides": sides, "columns": self.columns}

    @classmethod
    def from_tables(cls, tables: Tables, space: Space) -> Changes:
        """Return the changes that `to_tables` wrote, whose shapes lie on this plane."""
        table = shapes_from_wkb(tables["table"], *SIDES)
        sides = tables["sides"]
        documents, labels = tuple(sides["documents"]), tuple(sides["label"])
        return cls(space, table, sides.at[0, "carried"], documents, labels, tables["columns"])


def compare_periods(
    gazetteer: Gazetteer,
    periods: Periods,
    *,
    labels: tuple[str, str] = SIDES,
    reverse: bool = False,
    threshold: float = MIN_MAP_SCORE,
) -> Changes:
    """Return which names are new, gone, grown, shrunk or moved between two periods of one city.

    See `change_detection.detect_changes` for the permutation test.

    Parameters
    ----------
    gazetteer
        The names found in `periods.corpus`, that is, in both periods together.
    periods
        From `snapshots.join_snapshots` or `snapshots.split_at_date`.
    labels
        What to call the sides before and after.
    reverse
        Whether to treat the later period as "before".
    threshold
        The score from which a name is compared.

    Returns
    -------
    The `table` of names, and what was compared. See `Changes`.

    Examples
    --------
    >>> import geotext
    >>> from geotext.names.comparison.snapshots import split_at_date
    >>> from geotext.names.finding import find_gazetteer
    >>> periods = split_at_date(geotext.load("example-saltmere").corpus.mapped(), pd.Timestamp("2025-01-01"))
    >>> changes = compare_periods(find_gazetteer(periods.corpus), periods)
    >>> changes.table.set_index("term").loc[["Gasworks", "Lantern Quarter"], "change"].tolist()
    ['gone', 'new']
    """
    if reverse:
        is_after = ~periods.later
        columns = periods.columns.rename(columns={"later": "before", "earlier": "after"})
    else:
        is_after = periods.later
        columns = periods.columns.rename(columns={"earlier": "before", "later": "after"})
    return Changes(
        space=gazetteer.indexed.space,
        table=change_detection.detect_changes(gazetteer, is_after, threshold),
        carried_over=change_detection.carried_over(gazetteer.indexed, is_after),
        documents=(int((~is_after).sum()), int(is_after.sum())),
        labels=labels,
        columns=columns,
    )


def anonymise_changes(changes: Changes, gazetteer: KAnonymousGazetteer, is_after: Bools) -> Changes:
    """Return the changes without what rests on too few authors. `gazetteer` is that of both periods together.

    `is_after` marks its documents on the side called "after". Withheld names are dropped. A side on which too few
    claim a name has no figures or shape, and a name with no shape left is dropped too. The labels are unchanged.
    """
    shown = gazetteer.names.loc[gazetteer.names["score"] > WITHHELD, "term"]
    table = changes.table[changes.table["term"].isin(shown)].copy()
    if table.empty:
        return replace(changes, table=table)
    rows = dict(zip(gazetteer.names["term"], gazetteer.names.index, strict=True))
    for side, in_period in zip(SIDES, (~is_after, is_after), strict=True):
        is_claimed = [_is_safely_claimed(gazetteer, rows[term], in_period) for term in table["term"]]
        too_few = (table[f"claimants_{side}"] < MIN_AUTHORS_SHOWN) | ~np.array(is_claimed)
        shapes = [
            None if shape is None else _safe_shape(gazetteer, rows[term], shape, in_period)
            for term, shape in zip(table["term"], table[side].mask(too_few, None), strict=True)
        ]
        table[side] = pd.Series(shapes, table.index, object)
        table = table.astype({f"claimants_{side}": "Int64", f"documents_{side}": "Int64"})
        for column in (f"claimants_{side}", f"documents_{side}", f"share_{side}", f"area_{side}_km2", "shift_m"):
            table[column] = table[column].mask(too_few)
    return replace(changes, table=table.dropna(subset=list(SIDES), how="all"))


def _is_safely_claimed(gazetteer: KAnonymousGazetteer, name: int, in_period: Bools) -> bool:
    documents, claim = gazetteer.claims_of(name)
    return gazetteer.anonymity.is_safe(documents[in_period[documents] & (claim >= CLAIM_THRESHOLD)])


def _safe_shape(
    gazetteer: KAnonymousGazetteer, name: int, shape: shapely.Geometry, in_period: Bools
) -> shapely.Geometry | None:
    """Return the parts of a name's shape that enough of one period's documents support, or None if none is left."""
    documents, support = gazetteer.support_of(name)
    safe = gazetteer.anonymity.safe_parts(shape, documents[in_period[documents] & (support > 0)])
    return None if safe.is_empty else safe


def changes_layer(changes: Changes) -> gpd.GeoDataFrame:
    """Return the changes as a GIS layer, whose geometry is each name's footprint after, or before if it has gone.

    Beside the table's figures it has `carried_over`, `corpus_before`, `corpus_after`, the text columns that it was
    `compared_on`, and `footprint_before` as WKT.
    """
    table = changes.table
    figures = table.drop(columns=list(SIDES)).assign(
        carried_over=changes.carried_over,
        corpus_before=changes.labels[0],
        corpus_after=changes.labels[1],
        compared_on="|".join(changes.columns.query("compared")["column"]),
        footprint_before=to_geoseries(changes.space, table["before"]).to_wkt(rounding_precision=6),
    )
    shapes = table["after"].where(table["after"].notna(), table["before"])
    return gpd.GeoDataFrame(figures, geometry=to_geoseries(changes.space, shapes))
