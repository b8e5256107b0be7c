"""People's names against the official lines, and against the past."""

from dataclasses import dataclass, replace

import geopandas as gpd
import numpy as np
import pandas as pd
import shapely

from geotext import earth
from geotext.corpus import tables
from geotext.corpus.areas import split_at_antimeridian
from geotext.corpus.model import Corpus
from geotext.corpus.texts import Texts
from geotext.errors import InputError, UnsuitableCorpusError
from geotext.names import change, official
from geotext.names.discreet import WITHHELD
from geotext.names.gazetteer import THRESHOLD
from geotext.results import Tables, packed, unpacked
from geotext.service import evaluation, names, review
from geotext.service.access import Access, Role
from geotext.service.study import Study
from geotext.spatial.crowd import LEAST
from geotext.spatial.space import Space

_LATEST = "latest changes"
_SIDES = ("before", "after")


@dataclass(frozen=True, eq=False)
class Lines:
    """The results of `official.by_area` and `official.by_name`."""

    areas: gpd.GeoDataFrame
    shares: pd.DataFrame
    names: pd.DataFrame


@dataclass(frozen=True, eq=False)
class Changes:
    """`table` is that of `change.compare`, with shapes on the plane of `study`, which holds both periods."""

    study: Study
    table: pd.DataFrame
    carried_over: float
    documents: tuple[int, int]


def against_lines(study: Study, title: str | None = None) -> Lines:
    choices = evaluation.polygon_lists(study)
    if not choices:
        raise UnsuitableCorpusError(
            "This needs a name list with polygons. Add one on the Load page, or with --reference."
        )
    if title is not None and title not in choices:
        raise InputError(f"There is no list with polygons named {title!r}. The corpus has: {', '.join(choices)}.")
    found, polygons = names.gazetteer(study), study.corpus.references[title or choices[0]]

    def build() -> Lines:
        areas, shares = official.by_area(found, polygons, THRESHOLD)
        if not study.access.detail:
            insides = (
                shapely.contains_xy(study.space.project_shape(shape), *study.space.xy.T) for shape in areas.geometry
            )
            areas = areas[[study.crowd.enough(np.flatnonzero(inside)) for inside in insides]]
            if areas.empty:
                raise UnsuitableCorpusError("No official area holds enough authors to be shown.")
        return Lines(areas, shares[shares["area"].isin(areas["area"])], official.by_name(found, polygons, THRESHOLD))

    return study.recent(("lines", found, title), build)


def between(earlier: Study, later: Study) -> Changes:
    """Two corpora of one city, read as one so that they share names, spellings and settings.

    The later corpus's decisions apply, or the earlier one's if only that is stored.
    """
    lead = later if later.workspace else earlier

    def join() -> Study:
        parts = (earlier.mapped, later.mapped)
        centres = [earth.centre(*part.documents[["latitude", "longitude"]].to_numpy().T) for part in parts]
        latitude, longitude = np.array(centres[0])[:, None]
        if earth.great_circle_m(latitude, longitude, centres[1])[0] > 3 * (earlier.space.scale_m + later.space.scale_m):
            raise UnsuitableCorpusError("These two corpora are of different places. Compare two snapshots of one city.")
        alike = parts[0].texts.fields == parts[1].texts.fields
        both = Corpus(
            documents=tables.stack([part.documents for part in parts]),
            texts=Texts.stack(part.texts if alike else Texts.of(part.text().to_frame("text")) for part in parts),
            attributes=pd.DataFrame(index=range(sum(map(len, parts)))),
            boundary=later.corpus.boundary,
            columns=lead.corpus.columns,
        )
        return lead.derive(both, tuple((study.fingerprint or study.identity, study.part) for study in (earlier, later)))

    both = replace(lead.once(("joined", earlier.identity, later.identity), join), access=lead.access)
    return _changes(both, np.arange(len(both.corpus)) >= len(earlier.mapped), None)


def across(study: Study, date: pd.Timestamp) -> Changes:
    """The documents before a date against those from it on."""
    if not study.corpus.has("time"):
        raise UnsuitableCorpusError(
            "Comparing two periods needs dates, and this corpus has none. Compare two corpora instead."
        )
    dated = study.mapped.documents["time"].notna().to_numpy()
    if not dated.all():
        study = replace(
            study.once("dated", lambda: study.derive(study.mapped.take(dated), "dated")), access=study.access
        )
    later = (study.mapped.documents["time"] >= date).to_numpy()
    if later.all() or not later.any():
        raise UnsuitableCorpusError(
            f"All of the documents are on one side of {date:%Y-%m-%d}, so there is nothing to compare."
        )
    return _changes(study, later, date)


def _changes(study: Study, later: np.ndarray, key: object) -> Changes:
    study.require(Role.OWNER, "start a comparison")
    study = review.frozen(study)
    state, sizes = names.state(study), (int((~later).sum()), int(later.sum()))

    def compare() -> Tables:
        table = packed(change.compare(names.gazetteer(study), later, THRESHOLD), *_SIDES)
        return {"table": table, "carried": pd.DataFrame({"over": [change.carried_over(study.city, later)]})}

    def fetch() -> Changes:
        tables = study.latest("changes", f"{key} {state}", compare)
        return Changes(study, unpacked(tables["table"], *_SIDES), tables["carried"].at[0, "over"], sizes)

    return study.recent(("changes", state, key), fetch)


def publish(study: Study, changes: Changes) -> Changes:
    """Makes this the comparison that `latest` gives, less what rests on too few authors."""

    def build() -> Tables:
        both, table = changes.study, changes.table
        seen = names.gazetteer(replace(both, access=Access(Role.VIEWER, both.name))).names
        table = table[table["term"].isin(seen.loc[seen["score"] > WITHHELD, "term"])].copy()
        for when in _SIDES if len(table) else ():
            shapes = [
                None if shape is None or claimants < LEAST else both.crowd.crowded(shape, np.arange(len(both.space)))
                for shape, claimants in zip(table[when], table[f"claimants_{when}"], strict=True)
            ]
            table[when] = shapely.to_wkb([both.space.shape_in_degrees(shape) or None for shape in shapes])
        figures = {"carried_over": changes.carried_over, "earlier": changes.documents[0], "later": changes.documents[1]}
        return {"table": table.dropna(subset=["before", "after"], how="all"), "figures": pd.DataFrame([figures])}

    study.publish(_LATEST, study.recent(("to publish", changes), build))
    return changes


def latest(study: Study) -> Changes:
    """The comparison with the past that the owner last looked at."""
    tables = study.published(_LATEST)
    table, figures = tables["table"].copy(), tables["figures"].iloc[0]
    for when in _SIDES:
        table[when] = [
            study.space.project_shape(shapely.from_wkb(wkb)) if isinstance(wkb, bytes) else None for wkb in table[when]
        ]
    return Changes(study, table, figures["carried_over"], (int(figures["earlier"]), int(figures["later"])))


def changes_layer(changes: Changes) -> gpd.GeoDataFrame:
    """For export: each name's later footprint, or its earlier one if it has gone, and the earlier one as WKT."""
    table, space = changes.table, changes.study.space
    before = _in_degrees(space, table["before"])
    figures = table.drop(columns=["before", "after"]).assign(
        carried_over=changes.carried_over, footprint_before=before.to_wkt(rounding_precision=6)
    )
    return gpd.GeoDataFrame(
        figures, geometry=_in_degrees(space, table["after"].where(table["after"].notna(), table["before"]))
    )


def lines_layer(study: Study, lines: Lines, *, by_name: bool) -> gpd.GeoDataFrame:
    """For export: a row per polygon with the names used inside it, or per name with its spill-over."""
    if by_name:
        figures = lines.names.drop(columns=["shared", "spill", "unclaimed"])
        unclaimed = _in_degrees(study.space, lines.names["unclaimed"]).to_wkt(rounding_precision=6)
        return gpd.GeoDataFrame(
            figures.assign(unclaimed=unclaimed), geometry=_in_degrees(study.space, lines.names["spill"])
        )
    used: dict[str, list[str]] = {area: [] for area in lines.areas["area"]}
    for row in lines.shares.itertuples():
        used[row.area].append(f"{row.term} {row.claim_share:.0%}")
    return lines.areas.assign(names_used=["|".join(shares) for shares in used.values()])


def _in_degrees(space: Space, shapes: pd.Series) -> gpd.GeoSeries:
    return gpd.GeoSeries(
        [split_at_antimeridian(space.shape_in_degrees(shape)) for shape in shapes], index=shapes.index, crs=4326
    )
