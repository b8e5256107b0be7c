"""Compares the names that people use with a list of official areas, area by area and name by name."""

from collections.abc import Mapping
from dataclasses import dataclass

import geopandas as gpd
import numpy as np
import pandas as pd
import shapely

from geotext.arrays import Floats
from geotext.corpus import areas
from geotext.errors import InputError, UnsuitableCorpusError
from geotext.names.comparison import audit, name_lists
from geotext.names.mapping.gazetteer import Gazetteer
from geotext.names.spelling import string_similarity
from geotext.names.thresholds import MIN_MAP_SCORE, MIN_PLAUSIBLE_SCORE
from geotext.result_tables import Tables, shapes_from_wkb, shapes_to_wkb
from geotext.spatial.anonymity import MIN_AUTHORS_SHOWN, KAnonymity
from geotext.spatial.population import author_weights
from geotext.spatial.space import Space
from geotext.spatial.surface import to_geoseries

MIN_AUTHORS_PER_AREA = 5  # an area with fewer gets no difference or verdict
# The verdicts on an area.
FAR_AHEAD = "another name is far ahead"
AHEAD = "another name is ahead"
HOLDS = "the official name holds"
UNCLEAR = "no name is clearly ahead"
TOO_FEW = "too few authors"
DIFFERING = (FAR_AHEAD, AHEAD)

_MIN_CLAIMANTS = 2.5  # authors' worth of claims, below which the official name is not said to hold
_HALF_TRUSTED = 20  # the claimants at which half of a footprint's difference from the lines is believed
_SHAPES = ("shared", "spill", "unclaimed")


@dataclass(frozen=True, eq=False)
class _MatchedAreas:
    """A list's `polygons`, the `entries` of their titles, and the `pairs` of a `polygon` and a found `name` of it."""

    polygons: gpd.GeoDataFrame
    entries: pd.DataFrame
    pairs: pd.DataFrame


@dataclass(frozen=True, eq=False)
class OfficialComparison:
    """The result of `compare_with_official`. Shares are of authors, from 0 to 1.

    Attributes
    ----------
    space
        The plane that the shapes of `names` lie on.
    areas
        A row per official `area`, largest difference first, with its polygon in degrees and its number of `authors`.
        `says_official` is the share who use any of its names at all, and `claims_official` the share who say that
        they are in one. `says_top` and `claims_top` are the same for the most claimed name, `top_name`. `difference`
        is how far that name leads, times authors / (authors + 10), and `verdict` puts it in words.
    shares
        A row per `area` and `term` that 2% or more claim there: `authors`, `claim_share` and `mention_share`.
    names
        A row per found name (`term`), largest difference first, and then those on no polygon. `official` lists the
        polygons that have the name, and `overlap` is its footprint's intersection over union with them. `difference` is
        1 - overlap, times n / (n + 20) for n `footprint_authors`. `spill_share` is the part of the footprint outside
        them, and `unclaimed_share` the part of them that neither it nor their other names cover. `shared`, `spill` and
        `unclaimed` are those shapes. A name on no polygon is all spill.
    columns
        The list's own columns, by area.
    """

    space: Space
    areas: gpd.GeoDataFrame
    shares: pd.DataFrame
    names: pd.DataFrame
    columns: pd.DataFrame

    def to_tables(self) -> Tables:
        """Return the results in a form that can be stored."""
        by_area = shapes_to_wkb(pd.DataFrame(self.areas), "geometry")
        return {"areas": by_area, "shares": self.shares, "names": shapes_to_wkb(self.names, *_SHAPES)}

    @classmethod
    def from_tables(cls, space: Space, polygons: gpd.GeoDataFrame, tables: Tables) -> OfficialComparison:
        """Return the comparison with these polygons that `to_tables` stored."""
        by_area = gpd.GeoDataFrame(shapes_from_wkb(tables["areas"], "geometry"), crs=polygons.crs)
        by_name = shapes_from_wkb(tables["names"], *_SHAPES)
        return cls(space, by_area, tables["shares"], by_name, areas.columns_by_name(polygons))


def compare_with_official(
    gazetteer: Gazetteer,
    polygons: gpd.GeoDataFrame,
    *,
    threshold: float = MIN_MAP_SCORE,
    anonymity: KAnonymity | None = None,
) -> OfficialComparison:
    """Return how the names that people use differ from one list of official areas, by area and by name.

    Parameters
    ----------
    gazetteer
        The found names of a corpus.
    polygons
        The official areas: a name list, with `name` and polygons in longitude and latitude.
    threshold
        The score from which a found name counts.
    anonymity
        If given, areas with too few authors are left out, and shares that rest on too few are NaN. The gazetteer
        should then be a `KAnonymousGazetteer`.

    Returns
    -------
    The tables `areas`, `shares` and `names`. See `OfficialComparison` for their columns.

    Examples
    --------
    >>> import geotext
    >>> from geotext.names.finding import find_gazetteer
    >>> city = geotext.load("example-saltmere")
    >>> comparison = compare_with_official(find_gazetteer(city), city.corpus.references["Official districts"])
    >>> comparison.areas.set_index("area").loc["Saint Aldric", ["top_name", "verdict"]].tolist()
    ['Marrowgate', 'another name is far ahead']
    """
    official = _match_names(gazetteer, polygons)
    by_polygon, shares = _by_area(gazetteer, official, threshold, anonymity)
    by_name = _by_name(gazetteer, official, threshold)
    return OfficialComparison(gazetteer.indexed.space, by_polygon, shares, by_name, areas.columns_by_name(polygons))


def choose_list(lists: Mapping[str, gpd.GeoDataFrame], title: str | None = None) -> str:
    """Return the title if it is that of a name list with polygons, or without one the first such list's."""
    choices = areas.polygon_lists(lists)
    if not choices:
        raise UnsuitableCorpusError(
            "This needs a name list with polygons.", "Add one on the Load page, or with --reference."
        )
    if title is None:
        return choices[0]
    if title not in choices:
        raise InputError(f"There is no list with polygons named {title!r}. The corpus has: {', '.join(choices)}.")
    return title


def official_layer(comparison: OfficialComparison, *, by_name: bool = False) -> gpd.GeoDataFrame:
    """Return a GIS layer of the official areas with the `names_used` in each, or of each name's spill outside them.

    The areas keep the list's own columns. By name, the `unclaimed` shape is a column of WKT.
    """
    if by_name:
        names = comparison.names
        unclaimed = to_geoseries(comparison.space, names["unclaimed"]).to_wkt(rounding_precision=6)
        figures = names.drop(columns=list(_SHAPES)).assign(unclaimed=unclaimed)
        return gpd.GeoDataFrame(figures, geometry=to_geoseries(comparison.space, names["spill"]))
    used: dict[str, list[str]] = {area: [] for area in comparison.areas["area"]}
    for row in comparison.shares.itertuples():
        used[row.area].append(f"{row.term} {row.claim_share:.0%}")
    layer = comparison.areas.assign(names_used=["|".join(shares) for shares in used.values()])
    return areas.with_own_columns(layer, comparison.columns)


def _match_names(gazetteer: Gazetteer, official: gpd.GeoDataFrame) -> _MatchedAreas:
    """Return the polygons of a list, each paired with the gazetteer's names that its title spells.

    A piece of a compound such as Au-Haidhausen counts too, and so does a name that the list misspells, if over a tenth
    of that name's claims lie in the polygon.
    """
    polygons = areas.dissolve_by_name(official)
    if polygons.empty:
        raise UnsuitableCorpusError("This needs a name list with polygons, and that one has only names or points.")
    entries = name_lists.entries(polygons)
    names = gazetteer.names
    pairs = [(polygon, name) for name, polygon in audit.match_entries(names, entries).items()]
    plausible = names[names[["score", "model_score"]].max(axis=1) >= MIN_PLAUSIBLE_SCORE]
    titles = _hyphenated(entries, set(plausible["keys"].explode()))
    for name, polygon in [*audit.part_of_listed(plausible, titles).items(), *_misspelt(plausible, entries)]:
        documents, claim = gazetteer.claims_of(name)
        shape = gazetteer.indexed.space.project_shape(polygons.geometry[polygon])
        if claim @ shapely.contains_xy(shape, *gazetteer.indexed.space.xy[documents].T) > 0.1 * claim.sum():
            pairs.append((polygon, name))
    return _MatchedAreas(polygons, entries, pd.DataFrame(pairs, columns=["polygon", "name"]).drop_duplicates())


def _hyphenated(entries: pd.DataFrame, candidates: set[str]) -> pd.Series:
    """Return the titles, with a hyphen in each that is two candidates side by side, as Dunbar Southlands is."""

    def hyphenate(title: str, key: str) -> str:
        words = key.split(" ")
        for cut in range(1, len(words)):
            halves = " ".join(words[:cut]), " ".join(words[cut:])
            if all(half in candidates and not name_lists.is_ordinary(half) for half in halves):
                return "-".join(halves)
        return title

    return pd.Series(map(hyphenate, entries["name"], entries["key"], strict=True), entries.index, dtype="str")


def _misspelt(names: pd.DataFrame, entries: pd.DataFrame) -> list[tuple[int, int]]:
    """Return the pairs of a name and a polygon whose title, or a piece of it, is one letter off, as Tudering is."""
    listed = pd.concat([entries["key"], name_lists.components(entries["name"])["key"]])
    listed = listed[(listed.str.len() > 7) & ~listed.isin(names["keys"].explode())]
    return [
        (name, polygon)
        for polygon, key in listed.items()
        for name, found in names["key"].items()
        if found[0] == key[0]
        and string_similarity.misspelt(
            string_similarity.core_words(found), string_similarity.core_words(key), max_edits=1
        )
    ]


def _by_area(
    gazetteer: Gazetteer, official: _MatchedAreas, threshold: float, anonymity: KAnonymity | None = None
) -> tuple[gpd.GeoDataFrame, pd.DataFrame]:
    """Return the `areas` and `shares` of `OfficialComparison`."""
    indexed = gazetteer.indexed
    polygons, entries, pairs = official.polygons, official.entries, official.pairs
    rows = {}
    used = []
    for row, (title, shape) in enumerate(zip(polygons["name"], polygons.geometry, strict=True)):
        inside = indexed.space.inside(indexed.space.project_shape(shape))
        if anonymity is not None and not anonymity.is_safe(inside):
            continue
        weights = np.zeros(len(indexed.author_ids))
        weights[inside] = author_weights(gazetteer.pools.author_ids[inside]) * gazetteer.pools.source_weights[inside]
        authors = round(weights.sum())
        if anonymity is not None and authors < MIN_AUTHORS_SHOWN:  # most are of a source that counts for little
            continue
        names = gazetteer.shares(weights, threshold).query("claim_share >= 0.02")
        says, claims = _official_use(
            gazetteer, entries.loc[entries.index == row, "key"], pairs.loc[pairs["polygon"] == row, "name"]
        )
        top = names.iloc[0] if len(names) else pd.Series({"term": "", "claim_share": 0.0, "mention_share": 0.0})
        shown = _share(claims, weights, anonymity)
        # A withheld share counts as none, or it could be worked out from the difference.
        claims_official = np.nan_to_num(shown)
        lead = max(top["claim_share"] - claims_official, 0)
        difference = round(lead * authors / (authors + 10), 9) if authors >= MIN_AUTHORS_PER_AREA else np.nan
        rows[row] = {
            "area": title,
            "authors": authors,
            "says_official": _share(says, weights, anonymity),
            "claims_official": shown,
            "top_name": top["term"],
            "says_top": top["mention_share"],
            "claims_top": top["claim_share"],
            "difference": difference,
            "verdict": _verdict(authors, difference, claims_official, top["claim_share"]),
        }
        used.append(names.assign(area=title, authors=authors))
    if not rows:
        raise UnsuitableCorpusError("No official area holds enough authors to be shown.")
    table = gpd.GeoDataFrame(pd.DataFrame.from_dict(rows, "index"), geometry=polygons.geometry[list(rows)])
    shares = pd.concat(used, ignore_index=True)[["area", "authors", "term", "claim_share", "mention_share"]]
    order = table.assign(differs=table["verdict"].isin(DIFFERING))
    order = order.sort_values(["differs", "difference"], ascending=False, kind="stable").index
    return table.loc[order].reset_index(drop=True), shares


def _official_use(gazetteer: Gazetteer, keys: pd.Series, names: pd.Series) -> tuple[Floats, Floats]:
    """Return by document whether it uses any of an area's names, and its strongest claim to one of them."""
    stream = gazetteer.indexed.stream
    says, claims = np.zeros((2, stream.documents))
    for key in keys:
        says[stream.documents_of(stream.find(key))] = 1
    for name in names:
        documents, claim = gazetteer.claims_of(name)
        says[documents] = 1
        claims[documents] = np.maximum(claims[documents], claim)
    return says, claims


def _share(values: Floats, weights: Floats, anonymity: KAnonymity | None) -> float:
    if anonymity is not None and not anonymity.is_safe(np.flatnonzero(values * weights)):
        return np.nan
    return float(values @ weights / np.maximum(weights.sum(), 1e-9))


def _verdict(authors: int, difference: float, claims_official: float, claims_top: float) -> str:
    if authors < MIN_AUTHORS_PER_AREA:
        return TOO_FEW
    standard_error = np.sqrt((claims_top + claims_official) / authors)
    if difference >= 0.05 and claims_top - claims_official >= 2 * standard_error:
        return FAR_AHEAD if difference >= 0.35 else AHEAD
    if difference == 0 and claims_official >= max(0.1, _MIN_CLAIMANTS / authors):
        return HOLDS
    return UNCLEAR


def _by_name(gazetteer: Gazetteer, official: _MatchedAreas, threshold: float) -> pd.DataFrame:
    """Return the `names` of `OfficialComparison`."""
    space = gazetteer.indexed.space
    polygons, pairs = official.polygons, official.pairs
    likely = gazetteer.names.index[gazetteer.names["score"] >= threshold]
    footprints = {name: footprint for name in likely if (footprint := gazetteer.footprint(name))}
    rows = []
    for name, footprint in footprints.items():
        named_for_it = polygons.loc[pairs.loc[pairs["name"] == name, "polygon"]]
        projected = [space.project_shape(shape) for shape in named_for_it.geometry]
        official_shape = shapely.union_all(projected) if projected else shapely.Polygon()
        names_there = pairs.loc[pairs["polygon"].isin(named_for_it.index), "name"]
        claimed = shapely.union_all([footprint.outer, *(footprints[n].outer for n in names_there if n in footprints)])
        shapes = {
            "shared": footprint.outer & official_shape,
            "spill": footprint.outer - official_shape,
            "unclaimed": official_shape - claimed,
        }
        shared, spill, unclaimed = map(space.area_m2, shapes.values())
        overlap = shared / (shared + spill + unclaimed)
        trust = footprint.authors / (footprint.authors + _HALF_TRUSTED)
        rows.append(
            (
                gazetteer.names.at[name, "term"],
                "; ".join(named_for_it["name"]),
                footprint.authors,
                overlap,
                spill / (shared + spill),
                unclaimed / (shared + unclaimed) if shared + unclaimed else np.nan,
                (1 - overlap) * trust if len(named_for_it) else np.nan,
                *shapes.values(),
            )
        )
    figures = ["term", "official", "footprint_authors", "overlap", "spill_share", "unclaimed_share", "difference"]
    table = pd.DataFrame(rows, columns=[*figures, *_SHAPES])
    return table.sort_values(["difference", "footprint_authors"], ascending=False, ignore_index=True)
