"""Neighbourhood names: finding them, labelling points, and comparing them."""

from pathlib import Path

import geopandas as gpd
import pandas as pd

from geotext.api.reading import view_of
from geotext.corpus import areas, reading, times
from geotext.corpus.inputs import CorpusLike
from geotext.corpus.name_files import NamesLike, read_own_names
from geotext.errors import InputError
from geotext.names.comparison.changes import changes_layer
from geotext.names.comparison.official_areas import compare_with_official, official_layer
from geotext.names.export import Shape
from geotext.names.query_positions import PositionsLike, read_points
from geotext.service.analyses import (
    changes,
    documents,
    name_lists,
    names,
    own_names,
)
from geotext.service.analyses.names import Method, spatial_export
from geotext.service.view import View


def find_names(
    data: CorpusLike,
    *,
    names: NamesLike | None = None,
    method: Method = "default",
    shape: Shape = "outer",
    min_score: float | None = None,
) -> gpd.GeoDataFrame:
    """Return the neighbourhood names that the texts use, with their footprints, as `geotext names` does.

    No list of names is needed. Each phrase is scored by how it is written and where it is used, and its footprint is
    where a good share of the local authors say that they are in it.

    Parameters
    ----------
    data
        A DataFrame, a GeoDataFrame in any CRS, a path or a corpus.
    names
        Your own names, to draw footprints for with no ranking: a list, a DataFrame or a path. Other spellings of a
        name follow it after vertical bars, or stand in a column `variants`.
    method
        "default", or "paper" for the random forest of McKenzie et al. (2018), whose shapes are convex hulls.
    shape
        "outer" for the whole footprint, "core" for its middle, "band" for its uncertain edge, "exclusive" for its
        area on the map, which overlaps no other, or "point" for where its label goes.
    min_score
        Return every candidate from this score, with a footprint or without; 0 gives them all. By default only the
        names on the map are returned: those with a place that score 0.25 or more (0.35 by the paper's method),
        and any that reviewers accepted.

    Returns
    -------
    A row per name that was not rejected, best first, in EPSG:4326: `term`, `score`, `variants` (joined by a
    vertical bar), `kind`, `status`, `authors` (who use it), `claimants` (who say that they are in it), `documents`,
    `model_score`, `reasons` and `note`. A footprint adds `footprint_authors` (who claim it from within), `area_km2`,
    its `expected_overlap` with an outline that people would draw, and the name that it is `part_of`. The names on the
    map and the best 400 can have one. `shape_source` is "estimated"; "drawn", by `drawn_by` reviewers with some
    `agreement`; or "point" for a name that too few claim for a footprint.

    With `names`, a row for each in their order: `term` and `variants` as given, a `score` of 1, the spellings that were
    `also_counted`, the counts and measures above, and the `reason` if it has no footprint.

    Examples
    --------
    >>> import geotext
    >>> city = geotext.load("example-saltmere")
    >>> names = geotext.find_names(city).set_index("term")
    >>> names.at["North Bellcote", "variants"], names.crs.to_epsg()
    ('NoBe', 4326)
    >>> geotext.find_names(city, names=["Fenwick", "Atlantis"])["reason"].tolist()
    ['', 'never mentioned']
    """
    if names is None:
        return spatial_export(view_of(data), method, shape=shape, min_score=min_score)
    if method != "default" or min_score is not None:
        raise InputError("Your own names are not ranked, so `names` cannot go with `method` or `min_score`.")
    given = read_own_names(names)
    return own_names.layer(view_of(data), given, shape=shape)


def label_points(
    data: CorpusLike,
    points: PositionsLike,
    *,
    lat: str | None = None,
    lon: str | None = None,
    crs: str | int | None = None,
) -> pd.DataFrame:
    """Return your own rows with what people call each position, as `geotext label` does.

    Parameters
    ----------
    data
        The texts that the names come from: a DataFrame, a GeoDataFrame in any CRS, a path or a corpus.
    points
        A GeoDataFrame or GeoSeries in any CRS, a DataFrame, an (n, 2) array of latitude and longitude, a path or a
        corpus. A shape that is not a point stands for a point on its surface.
    lat, lon, crs
        The columns of `points` that hold the position, if they cannot be guessed, and their coordinate system.

    Returns
    -------
    The rows, in order and under their own index, with `name`, `share`, `second_name` and `second_share`. A share is
    that of the local authors who claim the name. All four are empty where there is too little data. A column of yours
    that has one of these names gains " (file)".

    Examples
    --------
    >>> import geotext
    >>> city = geotext.load("example-saltmere")
    >>> middle = geotext.find_names(city, shape="point").set_index("term").geometry["Fenwick"]
    >>> geotext.label_points(city, [[middle.y, middle.x], [48.14, 11.58]])["name"].tolist()
    ['Fenwick', '']
    """
    asked = read_points(points, lat=lat, lon=lon, crs=crs)
    return asked.with_answers(names.labels(view_of(data), asked))


def compare(
    earlier: CorpusLike,
    later: CorpusLike | None = None,
    *,
    at: str | pd.Timestamp | None = None,
    keep_order: bool = False,
) -> gpd.GeoDataFrame:
    """Return how each name changed between two snapshots of a city, or across a date, as `geotext compare` does.

    A permutation test deals authors between the periods within small blocks of the map, so that more texts in one
    place are no change. The false-discovery rate is held to 5%.

    Parameters
    ----------
    earlier, later
        Each a DataFrame, a GeoDataFrame in any CRS, a path or a corpus.
    at
        A date at which to divide `earlier`, in place of `later`.
    keep_order
        Whether to keep the two as they were given, even if their dates show that the first is the later.

    Returns
    -------
    A row per name, the surest change first: `term`, `change` (new, gone, grown, shrunk, moved or none), `p_value`,
    `q_value`, and for each side its share, claimants, documents and area. The geometry is the later footprint.

    Examples
    --------
    >>> import geotext
    >>> city = geotext.load("example-saltmere")
    >>> changes = geotext.compare(city, at="2025-01-01").set_index("term")["change"]
    >>> changes[["Gasworks", "Lantern Quarter"]].tolist()
    ['gone', 'new']
    """
    if (later is None) == (at is None):
        raise TypeError("Give either a later corpus or a date.")
    if later is None:
        return changes_layer(changes.across_date(view_of(earlier), times.to_timestamp(at)).changes)
    return changes_layer(changes.between_corpora(view_of(earlier), view_of(later), keep_order=keep_order).changes)


def against_official(
    data: CorpusLike, *, reference: str | Path | gpd.GeoDataFrame | None = None, by_name: bool = False
) -> gpd.GeoDataFrame:
    """Return how people's names differ from some official areas, as `geotext official` does.

    Parameters
    ----------
    data
        A DataFrame, a GeoDataFrame in any CRS, a path or a corpus.
    reference
        The official areas: the title of one of the corpus's name lists, or else a file or a GeoDataFrame of named
        polygons. By default the corpus's first list that has polygons.
    by_name
        Whether to give a row per found name, and not per area.

    Returns
    -------
    A row per `area`, the largest difference first: its `authors`, the shares who use (`says_official`) and claim
    (`claims_official`) its own name, the same for the `top_name`, a `verdict`, and all the `names_used`. By name:
    `term`, `official`, the `overlap` (intersection over union), `spill_share` and `unclaimed_share`.

    Examples
    --------
    >>> import geotext
    >>> city = geotext.load("example-saltmere")
    >>> geotext.against_official(city).set_index("area").at["Saint Aldric", "top_name"]
    'Marrowgate'
    """
    view = view_of(data)
    if reference is None or (isinstance(reference, str) and _is_title(reference, view)):
        return official_layer(name_lists.against_official(view, reference), by_name=by_name)
    # Kept out of the view's lists, which a retrained model learns from.
    polygons = reading.read_references(documents.corpus(view), {"given": reference})["given"]
    if not areas.polygon_lists({"given": polygons}):
        raise InputError("The reference holds no polygon near the corpus, so it cannot be its official areas.")
    return official_layer(compare_with_official(names.gazetteer(view), polygons), by_name=by_name)


def _is_title(reference: str, view: View) -> bool:
    """Return whether a string is meant as the title of a name list, and not as a path."""
    path = Path(reference).expanduser()
    return reference in view.name_lists or not (path.suffix or path.exists())
