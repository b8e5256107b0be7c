"""The table of names that is exported: a row per candidate, with its footprint in longitude and latitude."""

from collections.abc import Iterable
from typing import Literal, get_args

import geopandas as gpd
import pandas as pd
import shapely

from geotext.corpus.areas import split_at_antimeridian
from geotext.errors import InputError
from geotext.names.mapping import name_map
from geotext.names.mapping.gazetteer import Gazetteer
from geotext.names.status import APPROVED, REJECTED
from geotext.names.thresholds import MIN_MAP_SCORE
from geotext.parallel import map_parts
from geotext.progress import report
from geotext.result_tables import Tables, shapes_from_wkb, shapes_to_wkb
from geotext.spatial.contours import label_point

Shape = Literal["outer", "core", "band", "exclusive", "point"]
ESTIMATED, DRAWN, POINT = "estimated", "drawn", "point"
MAX_FOOTPRINTS = 400
_COLUMNS = [
    "term",
    "score",
    "variants",
    "kind",
    "status",
    "authors",
    "claimants",
    "documents",
    "model_score",
    "reasons",
    "note",
]
_FOOTPRINT_COLUMNS = {
    "footprint_authors": "Int64",
    "area_km2": float,
    "expected_overlap": float,
    "part_of": "str",
    "shape_source": "str",
    "drawn_by": "Int64",
    "agreement": float,
}


def names_table(gazetteer: Gazetteer, *, shape: Shape = "outer", min_score: float = 0.0) -> gpd.GeoDataFrame:
    """Return the candidates that were not rejected, best first, with their footprints.

    A footprint is where the share of the local authors who claim to be in the name is high, against the share in the
    name's own heartland and against its neighbours. The names on the map and the best 400 have one, if enough
    authors agree on a place.

    Parameters
    ----------
    gazetteer
        From `finding.find_gazetteer`.
    shape
        "outer" for the whole footprint, "core" for its middle, "band" for the uncertain edge, "exclusive" for its
        area on the map, which overlaps no other, or "point" for where its label goes.
    min_score
        Candidates that score less are left out.

    Returns
    -------
    A GeoDataFrame in EPSG:4326 with `term`, `score`, `variants` (joined by a vertical bar), `kind`, `status`, the
    counts of `authors`, `claimants` and `documents`, `model_score`, `reasons` and `note`. A footprint adds
    `footprint_authors`, `area_km2`, `expected_overlap` (with an outline that people would draw), the name it is
    `part_of`, and its `shape_source`: "estimated", or "drawn" by `drawn_by` reviewers with some `agreement`. That is
    "point" for a name on the map that too few claim for a footprint.

    Examples
    --------
    >>> import geotext
    >>> from geotext.names.finding import find_gazetteer
    >>> table = names_table(find_gazetteer(geotext.load("example-saltmere")), min_score=0.5).set_index("term")
    >>> table.at["North Bellcote", "variants"], table.geometry["North Bellcote"].is_valid
    ('NoBe', True)
    """
    table = candidate_table(gazetteer.names, min_score=min_score)
    drawn = name_map.draw(gazetteer, map_threshold(shape, min_score))
    return with_footprints(table, measure_footprints(gazetteer, drawn, table, shape))


def candidate_table(candidates: pd.DataFrame, *, min_score: float = 0.0) -> pd.DataFrame:
    """Return the exported columns of either method's candidates, under their index, without the rejected ones."""
    kept = candidates[(candidates["score"] >= min_score) & (candidates["status"] != REJECTED)]
    return kept[[column for column in _COLUMNS if column in kept]].round({"score": 6, "model_score": 6})


def map_threshold(shape: Shape, min_score: float) -> float:
    """Return the threshold of the map that an export is taken from. Only areas and labels depend on it."""
    return min_score if min_score and shape in ("exclusive", "point") else MIN_MAP_SCORE


def measure_footprints(gazetteer: Gazetteer, drawn: name_map.NameMap, table: pd.DataFrame, shape: Shape) -> Tables:
    """Return the footprints for a `candidate_table` and their measures, in a form that can be stored.

    This is the slow part of `names_table`. `drawn` is the map at the `map_threshold`.
    """
    if shape not in get_args(Shape):
        raise InputError(f"The shape must be one of {', '.join(get_args(Shape))}, not {shape!r}.")
    space = gazetteer.indexed.space
    chosen = table.index[: max(MAX_FOOTPRINTS, (table["score"] >= MIN_MAP_SCORE).sum())].tolist()

    report("Drawing the footprints")
    footprints = {name: own for name, own in zip(chosen, map_parts(gazetteer.footprint, chosen), strict=True) if own}
    if shape in ("exclusive", "point"):
        shapes = dict((drawn.exclusive() if shape == "exclusive" else drawn.label_points()).items())
    else:
        shapes = {name: getattr(footprint, shape) for name, footprint in footprints.items()}
    rows: dict[int, dict[str, object]] = {
        name: {"shape_source": POINT} for name in drawn.points.index.intersection(chosen)
    }
    for name, footprint in footprints.items():
        if shape == "point":
            shapes.setdefault(name, label_point(footprint.outer))
        parent, most_drawn = drawn.areas["part_of"].get(name, -1), footprint.most_drawn
        area = shapes.get(name, shapely.Polygon()) if shape == "exclusive" else footprint.outer
        rows[name] = {
            "footprint_authors": footprint.authors or None,
            "area_km2": round(space.area_m2(area) / 1e6, 3),
            "expected_overlap": round(footprint.expected_overlap, 2),
            "part_of": gazetteer.names.at[parent, "term"] if parent >= 0 else "",
            "shape_source": DRAWN if most_drawn.drawn_by else ESTIMATED,
            "drawn_by": most_drawn.drawn_by,
            "agreement": round(most_drawn.agreement, 2),
        }
    measures = pd.DataFrame(rows.values(), list(rows), list(_FOOTPRINT_COLUMNS)).astype(_FOOTPRINT_COLUMNS)
    in_degrees = pd.Series([space.shape_in_degrees(shapes.get(name)) for name in rows], list(rows), object)
    if shape == "exclusive":
        measures["colour"] = drawn.areas["colour"].astype("Int64")
    return {"footprints": shapes_to_wkb(measures.assign(shape=in_degrees), "shape")}


def with_footprints(table: pd.DataFrame, footprints: Tables) -> gpd.GeoDataFrame:
    """Return a `candidate_table` joined to the result of `measure_footprints`."""
    measures = shapes_from_wkb(footprints["footprints"], "shape")
    shapes = measures.pop("shape")
    return _with_geometry(table.join(measures), [shapes.get(name) for name in table.index])


def with_hulls(table: pd.DataFrame, candidates: pd.DataFrame) -> gpd.GeoDataFrame:
    """Return the `candidate_table` of the paper's candidates with their convex hulls, whose corners are documents."""
    return _with_geometry(table, shapely.from_wkb(candidates.loc[table.index, "hull"].to_numpy()))


def on_the_map(layer: gpd.GeoDataFrame) -> gpd.GeoDataFrame:
    """Return the rows of either method's layer that have a place, and any others that reviewers approved."""
    # A name can have a footprint and yet no core or band to show.
    has_footprint = layer["shape_source"].notna() if "shape_source" in layer else layer.geometry.notna()
    return layer[has_footprint | layer["status"].isin(APPROVED)].reset_index(drop=True)


def _with_geometry(table: pd.DataFrame, shapes: Iterable[shapely.Geometry | None]) -> gpd.GeoDataFrame:
    geometry = [split_at_antimeridian(shape) for shape in shapes]
    return gpd.GeoDataFrame(table, geometry=geometry, crs=4326).reset_index(drop=True)
