"""People's names against the past."""

from dataclasses import dataclass, replace

import geopandas as gpd
import numpy as np
import pandas as pd

from geotext import earth
from geotext.errors import UnsuitableCorpusError
from geotext.names.comparison import change_detection, snapshots
from geotext.names.mapping.anonymous_gazetteer import WITHHELD
from geotext.names.mapping.gazetteer import THRESHOLD
from geotext.result_tables import Tables, shapes_from_wkb, shapes_to_wkb
from geotext.review import decisions
from geotext.service import names, review
from geotext.service.access import Role
from geotext.service.study import Study
from geotext.service.surfaces import in_degrees
from geotext.spatial.anonymity import MIN_AUTHORS_SHOWN

ANOTHER = "another snapshot"
_LATEST = "latest changes"
_SIDES = ("before", "after")


@dataclass(frozen=True, eq=False)
class Changes:
    """`table` is that of `change.compare`, with shapes on the plane of `study`, which holds both periods.

    `labels` name the two sides, and `documents` count them. `columns` has each text `column`, the shares that fill
    it `before` and `after`, and whether it was `compared`. `decided_on` names the corpus whose decisions apply.
    """

    study: Study
    table: pd.DataFrame
    carried_over: float
    documents: tuple[int, int]
    labels: tuple[str, str]
    columns: pd.DataFrame
    decided_on: str = ""


def is_later(first: Study, second: Study) -> bool:
    """Whether their dates show the first to be the later."""
    return first.once(("later than", second.identity), lambda: snapshots.is_later(first.corpus, second.corpus))


def between(first: Study, second: Study, *, keep_order: bool = False, labels: tuple[str, str] | None = None) -> Changes:
    """Two corpora of one city, read as one so that they share names, spellings and settings.

    The earlier by date is "before", unless the order is to be kept. The decisions are those of the later, or of the
    earlier if only that has any.
    """
    labels = labels or (first.name or "the first corpus", second.name or "the second corpus")
    backwards = is_later(first, second)
    earlier, later = (second, first) if backwards else (first, second)
    lead = max((later, earlier), key=lambda study: (_is_reviewed(study), study.workspace is not None))

    def join() -> tuple[Study, snapshots.Periods]:
        _check_same_place(earlier, later)
        stacked, is_after = snapshots.stack(earlier.mapped, later.mapped)
        periods = snapshots.comparable(stacked, is_after, snapshots.filled_columns(stacked))
        part = tuple((study.fingerprint or study.identity, study.part) for study in (earlier, later))
        return lead.derive(replace(periods.corpus, columns=lead.corpus.columns), part), periods

    both, periods = lead.once(("joined", earlier.identity, later.identity), join)
    changes = _changes(replace(both, access=lead.access), periods, None, reverse=backwards and keep_order)
    return replace(
        changes,
        labels=(labels[1], labels[0]) if backwards and not keep_order else labels,
        decided_on=lead.name if _is_reviewed(lead) else "",
    )


def _is_reviewed(study: Study) -> bool:
    return bool((decisions.in_force(review.history(study))["action"] != "skip").any())


def _check_same_place(first: Study, second: Study) -> None:
    centres = [
        earth.centre(*study.mapped.documents[["latitude", "longitude"]].to_numpy().T) for study in (first, second)
    ]
    latitude, longitude = np.array(centres[0])[:, None]
    if earth.great_circle_m(latitude, longitude, centres[1])[0] > 3 * (first.space.scale_m + second.space.scale_m):
        raise UnsuitableCorpusError("These two corpora are of different places. Compare two snapshots of one city.")


def across(study: Study, date: pd.Timestamp) -> Changes:
    """The documents before a date against those from it on."""
    if not study.corpus.has("time"):
        raise UnsuitableCorpusError(
            "Comparing two periods needs dates, and this corpus has none. Compare two corpora instead."
        )
    day = f"{date:%Y-%m-%d}"

    def divide() -> tuple[Study, snapshots.Periods]:
        dated = study.once("dated", lambda: study.mapped.take(study.mapped.documents["time"].notna().to_numpy()))
        later = (dated.documents["time"] >= date).to_numpy()
        if later.all() or not later.any():
            raise UnsuitableCorpusError(
                f"All of the documents are on one side of {day}, so there is nothing to compare."
            )
        periods = snapshots.comparable(dated, later, study.once("filled", lambda: snapshots.filled_columns(dated)))
        if periods.corpus is study.mapped:
            return study, periods
        part = ("dated", periods.corpus.texts.fields)
        return study.once(part, lambda: study.derive(periods.corpus, part)), periods

    both, periods = study.recent(("divided", date), divide)
    changes = _changes(replace(both, access=study.access, decisions=study.decisions), periods, date, reverse=False)
    return replace(changes, labels=(f"the period before {day}", f"the period since {day}"))


def _changes(study: Study, periods: snapshots.Periods, key: object, *, reverse: bool) -> Changes:
    study.require(Role.OWNER, "start a comparison")
    study = review.frozen(study)
    state, after = names.state(study), periods.later != reverse
    sides = dict(zip(("later", "earlier") if reverse else ("earlier", "later"), _SIDES, strict=True))

    def compare() -> Tables:
        table = shapes_to_wkb(change_detection.compare(names.gazetteer(study), after, THRESHOLD), *_SIDES)
        return {
            "table": table,
            "carried": pd.DataFrame({"over": [change_detection.carried_over(study.indexed, after)]}),
        }

    def fetch() -> Changes:
        tables = study.latest("changes", f"{key} {reverse} {state}", compare)
        table, sizes = shapes_from_wkb(tables["table"], *_SIDES), (int((~after).sum()), int(after.sum()))
        return Changes(
            study, table, tables["carried"].at[0, "over"], sizes, _SIDES, periods.columns.rename(columns=sides)
        )

    return study.recent(("changes", state, key, reverse), fetch)


def publish(study: Study, changes: Changes, *, other: str = "") -> Changes:
    """Make this what `latest` gives, less what rests on too few authors and the name of the `other` corpus."""

    def build() -> Tables:
        labels = [ANOTHER if label == other else label for label in changes.labels]
        return {
            "table": _for_outsiders(changes),
            "sides": pd.DataFrame({"label": labels, "documents": changes.documents, "carried": changes.carried_over}),
            "columns": changes.columns,
        }

    key = ("to publish", changes.study.identity, names.state(changes.study), changes.labels)
    study.publish(_LATEST, study.recent(key, build))
    return changes


def _for_outsiders(changes: Changes) -> pd.DataFrame:
    """The table with its shapes in degrees, as WKB. A side on which too few claim a name has no figures."""
    both, table = changes.study, changes.table
    seen = names.gazetteer(both.as_viewer()).names
    table = table[table["term"].isin(seen.loc[seen["score"] > WITHHELD, "term"])].copy()
    if table.empty:
        return table
    everyone = np.arange(len(both.space))
    for when in _SIDES:
        few = table[f"claimants_{when}"] < MIN_AUTHORS_SHOWN
        shapes = [
            None if shape is None else both.anonymity.safe_parts(shape, everyone)
            for shape in table[when].mask(few, None)
        ]
        table[when] = pd.Series([both.space.shape_in_degrees(shape) or None for shape in shapes], table.index, object)
        table = table.astype({f"claimants_{when}": "Int64", f"documents_{when}": "Int64"})
        for column in (f"claimants_{when}", f"documents_{when}", f"share_{when}", f"area_{when}_km2", "shift_m"):
            table[column] = table[column].mask(few)
    return shapes_to_wkb(table.dropna(subset=list(_SIDES), how="all"), *_SIDES)


def latest(study: Study) -> Changes:
    """The comparison with the past that the owner last looked at."""
    tables = study.published(_LATEST)
    table, sides = shapes_from_wkb(tables["table"], *_SIDES), tables["sides"]
    for when in _SIDES:
        table[when] = pd.Series(
            [shape and study.space.project_shape(shape) for shape in table[when]], table.index, object
        )
    return Changes(
        study, table, sides.at[0, "carried"], tuple(sides["documents"]), tuple(sides["label"]), tables["columns"]
    )


def changes_layer(changes: Changes) -> gpd.GeoDataFrame:
    """For export: each name's later footprint, or its earlier one if it has gone, and the earlier one as WKT."""
    table, space = changes.table, changes.study.space
    figures = table.drop(columns=list(_SIDES)).assign(
        carried_over=changes.carried_over,
        corpus_before=changes.labels[0],
        corpus_after=changes.labels[1],
        compared_on="|".join(changes.columns.query("compared")["column"]),
        footprint_before=in_degrees(space, table["before"]).to_wkt(rounding_precision=6),
    )
    shapes = table["after"].where(table["after"].notna(), table["before"])
    return gpd.GeoDataFrame(figures, geometry=in_degrees(space, shapes))
