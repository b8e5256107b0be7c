"""Maps of one name, and of names against lists and the past."""

import geopandas as gpd
import numpy as np
import pandas as pd
import shapely

from geotext import earth
from geotext.arrays import Bools, Floats
from geotext.names.comparison import audit, official_areas
from geotext.names.mapping.footprints import Footprint
from geotext.service.analyses.names import NameEvidence
from geotext.spatial.contours import contour_polygons
from geotext.spatial.space import Space
from geotext.views import layers, outline_maps
from geotext.views.city_map import UNNAMED
from geotext.views.layers import Label, Layer, Style
from geotext.views.palette import BLUE, GREY, INK, ORANGE, PURPLE, VERMILION

_SAME_SETTLEMENT_SCALES = 12  # shapes further apart than so many times the scale are not shown in one view
_CHOSEN = Style(line=ORANGE, width=3.5)
_VERDICTS = {
    official_areas.FAR_AHEAD: Style(fill=PURPLE, opacity=0.7, line=GREY, width=0.7),
    official_areas.AHEAD: Style(fill=PURPLE, opacity=0.35, line=GREY, width=0.7),
    official_areas.HOLDS: Style(fill=BLUE, opacity=0.2, line=GREY, width=0.7),
    official_areas.UNCLEAR: Style(fill=GREY, opacity=0.1, line=GREY, width=0.7),
    official_areas.TOO_FEW: Style(line=GREY, width=0.5, dashed=True),
}
OUTCOME_COLOURS = {audit.FOUND: BLUE, audit.NEWLY_FOUND: ORANGE, audit.MISSED: GREY}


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
        named = [Label(space.shape_in_degrees(point), evidence.row["term"], 12, "point") for point in evidence.points]
        focus = layers.focus([*low - 0.005, *high + 0.005], margin=0.3)
        return [focus, *drawn, layers.labels(named), layers.legend(key)]
    outer, core = Style(line=BLUE, width=1.2, dashed=True), Style(line=BLUE, width=2)
    outlines = [(place, place.outer, outer) for place in found.places]
    outlines += [(place, place.core, core) for place in found.places]
    key += [(core, "core"), (outer, "outer edge")]
    if not found.band.is_empty:
        outlines.insert(0, (found.places[0], found.band, Style(hatched=True, opacity=0.35)))
        key.append((UNNAMED, "the edge could be anywhere here"))
    top = max((place.share.max() for place in found.places if place.drawn_by != 1), default=0)
    if top:
        key.append((None, "Reviewers who drew it in" if found.places[0].drawn_by else "Local authors who claim it"))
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
    click = shapely.Point(space.project(np.array([latitude]), np.array([longitude]))[0])
    nearest = min(found.places, key=lambda own: click.distance(own.outer))
    label = Label(space.shape_in_degrees(nearest.outer), "It would be here", 12)
    return [outline_maps.result(space, Footprint((nearest,))), dot, layers.labels([label])]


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
    shapes, outline, named = [], [], list[Label]()
    for shape, row in zip(_polygons(space, areas), areas.itertuples(), strict=True):
        share = "under five" if pd.isna(row.says_official) else f"{row.says_official:.0%}"
        other = f"; {row.says_top:.0%} say {row.top_name}" if row.top_name else ""
        shapes.append((shape, _VERDICTS[row.verdict], f"{row.area}: {share} of {row.authors} authors say so{other}"))
        if row.verdict in official_areas.DIFFERING:
            named.insert(0 if row.area == chosen else len(named), Label(shape, row.top_name, 11))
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
