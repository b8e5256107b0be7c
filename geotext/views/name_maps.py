"""Names on the map."""

import copy
from functools import lru_cache

import geopandas as gpd
import numpy as np
import pandas as pd
import shapely

from geotext import earth
from geotext.arrays import Bools, Floats
from geotext.names.comparison import audit, official_areas
from geotext.names.mapping.footprints import Footprint
from geotext.names.mapping.name_map import NameMap
from geotext.service.analyses.names import NameEvidence
from geotext.spatial.contours import contour_polygons
from geotext.spatial.space import Space
from geotext.views import layers, wording
from geotext.views.layers import Layer, Style
from geotext.views.palette import BLUE, GREY, INK, LAND, ORANGE, PURPLE, VERMILION, ZONES

_SAME_SETTLEMENT_SCALES = 12  # shapes further apart than so many times the scale are not shown in one view
_PART = Style(line=INK, width=0.9, dashed=True)
_UNNAMED = Style(hatched=True, opacity=0.5)
_CHOSEN = Style(line=ORANGE, width=3.5)
_VERDICTS = {
    official_areas.FAR_AHEAD: Style(fill=PURPLE, opacity=0.7, line=GREY, width=0.7),
    official_areas.AHEAD: Style(fill=PURPLE, opacity=0.35, line=GREY, width=0.7),
    official_areas.HOLDS: Style(fill=BLUE, opacity=0.2, line=GREY, width=0.7),
    official_areas.UNCLEAR: Style(fill=GREY, opacity=0.1, line=GREY, width=0.7),
    official_areas.TOO_FEW: Style(line=GREY, width=0.5, dashed=True),
}
OUTCOME_COLOURS = {audit.FOUND: BLUE, audit.NEWLY_FOUND: ORANGE, audit.MISSED: GREY}


def city(space: Space, name_map: NameMap) -> list[Layer]:
    """Return the layers that show the dominant name at each spot."""
    return [copy.copy(layer) for layer in _city(space, name_map)]  # a layer can belong to one map only


@lru_cache(4)
def _city(space: Space, name_map: NameMap) -> list[Layer]:
    places = name_map.places.sort_values("footprint_authors", ascending=False, kind="stable").reset_index(drop=True)
    terms = name_map.areas["term"]
    wholes, parts = places[places["leads"]], places[places["part_of"] >= 0]
    rival = ~places["leads"] & (places["part_of"] < 0)
    zone = [space.shape_in_degrees(shape.simplify(space.scale_m / 400)) for shape in places["zone"]]
    colours = dict(zip(wholes.index, _colour_apart(wholes["zone"].to_numpy(), space.scale_m / 10), strict=True))

    def tip(place: int) -> str:
        row = places.loc[place]
        said = f"{row['term']}: used by {wording.count(row['authors'], 'author')}"
        if (count := (places["key"] == row["key"]).sum()) > 1:
            said += f" in {count} settlements"
        if row["part_of"] >= 0:
            return f"{said}, and part of {terms[row['part_of']]}"
        return f"{said}; shares ground with {', '.join(terms[row['rivals'][:3]])}" if row["rivals"] else said

    shapes = [(space.shape_in_degrees(name_map.unnamed), _UNNAMED, "People write here, but agree on no name")]
    shapes += [
        (zone[place], Style(fill=colour, opacity=0.6, line="#ffffff", width=1.2), tip(place))
        for place, colour in colours.items()
    ]
    shapes += [
        (zone[place], Style(fill="#ffffff", opacity=0.2, line=INK, width=0.9, dashed=True), tip(place))
        for place in parts.index
    ]
    most = places.groupby("settlement")["footprint_authors"].transform("max")
    weight = np.sqrt(places["footprint_authors"] / np.maximum(most, 1))
    # A name that leads nowhere still gets a label, in the lighter type, once there is room.
    is_hidden = shapely.area(places["zone"].to_numpy()) < 0.1 * shapely.area(places["outer"].to_numpy())
    minor = ~places["leads"] | is_hidden
    named = [
        (
            space.shape_in_degrees(places.at[place, "core"]) if minor[place] else zone[place],
            ("or " if rival[place] else "") + places.at[place, "term"],
            10 if minor[place] else 10 + 4.5 * weight[place],
            bool(minor[place]),
        )
        for place in minor.sort_values(kind="stable").index
    ]
    key: list[tuple[Style, str]] = [(Style(fill=ZONES[0], opacity=0.6), "the name most claimed here")]
    if len(parts):
        key.append((_PART, "part of a larger name"))
    key += [(_UNNAMED, "no agreed name"), (Style(fill=LAND, line="#d5d2c9"), "too little data")]
    return [layers.shapes(shapes), layers.labels(named, _settlement_titles(name_map.cores())), layers.legend(key)]


def _settlement_titles(cores: pd.DataFrame) -> dict[int, str]:
    """Return what to call each settlement: after its most claimed name that no other has, if there is one."""
    is_shared = cores["key"].duplicated(keep=False).to_numpy()
    leading = cores.iloc[np.argsort(is_shared, kind="stable")].drop_duplicates("settlement")
    return {number: f"Around {term}" for number, term in leading[["settlement", "term"]].itertuples(index=False)}


def _colour_apart(zones: np.ndarray, reach_m: float) -> list[str]:
    """Return for each zone in turn the least used colour that no near neighbour has."""
    chosen: list[str] = []
    for i, zone in enumerate(zones):
        near = [chosen[j] for j in np.flatnonzero(shapely.dwithin(zone, zones[:i], reach_m))]
        chosen.append(min(ZONES, key=lambda colour: (near.count(colour), chosen.count(colour))))
    return chosen


def footprint(space: Space, evidence: NameEvidence) -> list[Layer]:
    """Return one name's membership surface and outlines, over those who claim it and those who only mention it."""
    found, claims, mentions = evidence.footprint, evidence.claims, evidence.mentions
    key: list[tuple[Style | str | None, str]] = [(BLUE, "says it is here"), (ORANGE, "only mentions it")]
    key = key if len(claims) + len(mentions) else []
    drawn = [layers.points(mentions, ORANGE, radius=2, opacity=0.6), layers.points(claims, BLUE, radius=2.4)]
    if found is None:
        if not key:
            return []
        points = np.vstack([claims, mentions])
        points = points[_in_main_settlement(space, points)]
        low, high = np.quantile(points, [0.06, 0.94], axis=0)  # a stray would shrink the rest
        return [layers.focus([*low - 0.005, *high + 0.005], margin=0.3), *drawn, layers.legend(key)]
    outer, core = Style(line=BLUE, width=1.2, dashed=True), Style(line=BLUE, width=2)
    outlines = [(place, place.outer, outer) for place in found.places]
    outlines += [(place, place.core, core) for place in found.places]
    key += [(core, "core"), (outer, "outer edge")]
    if not found.band.is_empty:
        outlines.insert(0, (found.places[0], found.band, Style(hatched=True, opacity=0.35)))
        key.append((_UNNAMED, "the edge could be anywhere here"))
    key.append((None, "Local authors who claim it"))
    top = max(place.share.max() for place in found.places)
    for depth, level in enumerate((level for level in (0.1, 0.25, 0.5, 0.75) if level < top), 1):
        for place in found.places:
            band = contour_polygons(place.grid, place.share, level) & place.outer
            outlines.insert(0, (place, band, Style(fill=BLUE, opacity=0.11)))
        key.append((Style(fill=BLUE, opacity=1 - 0.89**depth), f"over {level:.0%}"))
    shapes = layers.shapes(
        (space.shape_in_degrees(shape.simplify(place.bandwidth_m / 40)), style, "") for place, shape, style in outlines
    )
    bounds = {place.settlement: space.shape_in_degrees(place.outer).bounds for place in found.places}
    return [layers.focus_in_settlements(bounds, margin=0.55), shapes, *drawn, layers.legend(key)]


def _in_main_settlement(space: Space, degrees: Floats) -> Bools:
    """Return a mask of the points that are in one settlement with the middle one."""
    xy = space.project(degrees[:, 1], degrees[:, 0])
    middle = xy[np.argsort(xy[:, 0])[len(xy) // 2]]
    return space.distance_m(xy, middle[None]) <= _SAME_SETTLEMENT_SCALES * space.scale_m


def correction(space: Space, found: Footprint | None, place: str) -> list[Layer]:
    """Return a reviewer's click, given as "latitude, longitude", and the footprint that the name would have there."""
    latitude, longitude = map(float, place.split(","))
    dot = layers.points(np.array([[earth.wrap(np.array(longitude), space.meridian), latitude]]), INK, radius=5, z=500)
    if found is None:
        return [dot]
    style = Style(fill=PURPLE, opacity=0.25, line=PURPLE, width=2.5)
    click = shapely.Point(space.project(np.array([latitude]), np.array([longitude]))[0])
    shape = space.shape_in_degrees(min((own.outer for own in found.places), key=click.distance))
    return [
        layers.shapes([(shape, style, "")], z=410),
        dot,
        layers.labels([(shape, "Press W to put it here", 12, False)]),
    ]


def context(space: Space, labelled: pd.DataFrame, *, without: str = "") -> Layer:
    """Return the other names, as light labels to steer by."""
    others = labelled[labelled["key"] != without]
    cores = space.shape_in_degrees(others["core"].to_numpy(object))
    named = ((core, term, 10.5, True) for core, term in zip(cores, others["term"], strict=True))
    return layers.labels(named, _settlement_titles(labelled))


def _polygons(space: Space, areas: gpd.GeoDataFrame) -> list[shapely.Geometry]:
    return [
        space.shape_in_degrees(space.project_shape(shape).simplify(space.scale_m / 400)) for shape in areas.geometry
    ]


def bias(space: Space, areas: gpd.GeoDataFrame) -> list[Layer]:
    """Return a list's polygons, coloured by whether their names were found."""
    styles = {outcome: Style(fill=colour, opacity=0.5, line="#ffffff") for outcome, colour in OUTCOME_COLOURS.items()}
    tips = [
        f"{row.name}: {row.outcome}{f' ({row.cause})' if row.cause else ''}, "
        + ("few texts" if pd.isna(row.documents_per_km2) else f"{row.documents_per_km2:,.0f} texts per km²")
        for row in areas.itertuples()
    ]
    shapes = zip(_polygons(space, areas), areas["outcome"].map(styles), tips, strict=True)
    meanings = ("found, and on most lists", "newly found: on fewer lists", "missed")
    return [layers.shapes(shapes), layers.legend(list(zip(styles.values(), meanings, strict=True)))]


def area_verdicts(space: Space, areas: gpd.GeoDataFrame, *, chosen: str | None = None) -> list[Layer]:
    """Return the official polygons by their verdicts, labelled where people's name is another. One may be `chosen`."""
    shapes, outline, named = [], [], list[tuple[shapely.Geometry, str, float, bool]]()
    for shape, row in zip(_polygons(space, areas), areas.itertuples(), strict=True):
        share = "under five" if pd.isna(row.says_official) else f"{row.says_official:.0%}"
        other = f"; {row.says_top:.0%} say {row.top_name}" if row.top_name else ""
        shapes.append((shape, _VERDICTS[row.verdict], f"{row.area}: {share} of {row.authors} authors say so{other}"))
        if row.verdict in official_areas.DIFFERING:
            named.insert(0 if row.area == chosen else len(named), (shape, row.top_name, 11, False))
        if row.area == chosen:
            outline.append((shape, _CHOSEN, ""))
    key = [(style, verdict) for verdict, style in _VERDICTS.items() if verdict in set(areas["verdict"])]
    if chosen is not None:
        key.insert(0, (_CHOSEN, chosen))
    return [layers.shapes([*shapes, *outline]), layers.labels(named), layers.legend(key)]


def _overlay(space: Space, parts: list[tuple[shapely.Geometry | None, Style, str]]) -> list[Layer]:
    drawn = [(space.shape_in_degrees(shape), style, text) for shape, style, text in parts if shape is not None]
    # A name may have a place in several settlements, and the view is of the one with its largest polygon.
    pieces = shapely.get_parts([shape for shape, _, _ in parts if shape is not None])
    if len(pieces):
        pieces = pieces[shapely.dwithin(pieces, max(pieces, key=shapely.area), _SAME_SETTLEMENT_SCALES * space.scale_m)]
    extent = layers.focus(shapely.total_bounds(space.shape_in_degrees(pieces)), margin=0.4)
    return [extent, layers.shapes(drawn), layers.legend([(style, text) for _, style, text in parts])]


def official_name(space: Space, row: pd.Series) -> list[Layer]:
    """Return where one name's footprint and its official area agree, and where each goes beyond the other."""
    meanings = (
        ("shared", BLUE, "official, and claimed"),
        ("spill", ORANGE, "claimed beyond the line"),
        ("unclaimed", GREY, "official, but not claimed"),
    )
    return _overlay(space, [(row[part], Style(fill=colour, line="#ffffff"), text) for part, colour, text in meanings])


def change(space: Space, row: pd.Series, labels: tuple[str, str]) -> list[Layer]:
    """Return one name's footprints before and after."""
    before = Style(fill=VERMILION, opacity=0.18, line=VERMILION, width=2, dashed=True)
    return _overlay(
        space,
        [
            (row["before"], before, f"in {labels[0]}"),
            (row["after"], Style(fill=BLUE, opacity=0.25, line=BLUE, width=2), f"in {labels[1]}"),
        ],
    )
