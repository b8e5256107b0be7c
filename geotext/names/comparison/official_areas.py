"""People's names against the official lines."""

from dataclasses import dataclass

import geopandas as gpd
import numpy as np
import pandas as pd
import shapely

from geotext.arrays import Floats
from geotext.corpus import areas
from geotext.corpus.model import Corpus
from geotext.errors import InputError, UnsuitableCorpusError
from geotext.names.comparison import audit, name_lists
from geotext.names.mapping.gazetteer import THRESHOLD, Gazetteer
from geotext.names.spelling import string_similarity
from geotext.spatial.anonymity import KAnonymity
from geotext.spatial.locality import author_weights
from geotext.spatial.space import Space
from geotext.spatial.surface import to_geoseries

MIN_AUTHORS = 5
FAR_AHEAD, AHEAD = "another name is far ahead", "another name is ahead"
DIFFERING = (FAR_AHEAD, AHEAD)
HOLDS, UNCLEAR, TOO_FEW = "the official name holds", "no name is clearly ahead", "too few authors"
_LEAST_CLAIMANTS = 2.5  # authors' worth of claims, below which the official name is not said to hold
_PLAUSIBLE = 0.03  # the score from which a piece of an official name counts, since the list vouches for it too
_HALF_TRUSTED = 20  # the claimants at which half of a footprint's difference from the lines is believed


@dataclass(frozen=True, eq=False)
class OfficialAreas:
    """A list's `polygons`, the `entries` of their titles, and the pairs of a `polygon` and a `name` that it `bears`."""

    polygons: gpd.GeoDataFrame
    entries: pd.DataFrame
    bears: pd.DataFrame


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
        polygons that have the name, and `overlap` is its footprint's intersection over union with them. `difference`
        is 1 - overlap, times `authors` / (authors + 20). `spill_share` is the part of the footprint outside them, and
        `unclaimed_share` the part of them that neither it nor their other names cover. `shared`, `spill` and
        `unclaimed` are those shapes. A name on no polygon is all spill.
    """

    space: Space
    areas: gpd.GeoDataFrame
    shares: pd.DataFrame
    names: pd.DataFrame


def compare_with_official(
    gazetteer: Gazetteer,
    title: str | None = None,
    *,
    threshold: float = THRESHOLD,
    anonymity: KAnonymity | None = None,
) -> OfficialComparison:
    """Return how the names that people use differ from one list of official areas, by area and by name.

    Parameters
    ----------
    gazetteer
        The found names of a corpus that has a name list with polygons.
    title
        Which of those lists to use. By default the first.
    threshold
        The score from which a found name counts.
    anonymity
        If given, areas with too few authors are left out, and shares that rest on too few are NaN. The gazetteer
        should then be a `KAnonymousGazetteer`.

    Returns
    -------
    The tables `areas`, `shares` and `names`. See `OfficialComparison` for their columns.
    """
    corpus = gazetteer.indexed.corpus
    official = match(gazetteer, corpus.references[choose_list(corpus, title)])
    by_polygon, shares = by_area(gazetteer, official, threshold, anonymity)
    return OfficialComparison(gazetteer.indexed.space, by_polygon, shares, by_name(gazetteer, official, threshold))


def choose_list(corpus: Corpus, title: str | None = None) -> str:
    """Return the title if it is that of a name list with polygons, or without one the first such list's."""
    choices = name_lists.polygon_lists(corpus)
    if not choices:
        raise UnsuitableCorpusError(
            "This needs a name list with polygons. Add one on the Load page, or with --reference."
        )
    if title is None:
        return choices[0]
    if title not in choices:
        raise InputError(f"There is no list with polygons named {title!r}. The corpus has: {', '.join(choices)}.")
    return title


def official_layer(comparison: OfficialComparison, *, by_name: bool = False) -> gpd.GeoDataFrame:
    """Return a GIS layer of the official areas with the `names_used` in each, or of each name's spill outside them.

    By name, the `unclaimed` shape is a column of WKT.
    """
    if by_name:
        names = comparison.names
        unclaimed = to_geoseries(comparison.space, names["unclaimed"]).to_wkt(rounding_precision=6)
        figures = names.drop(columns=["shared", "spill", "unclaimed"]).assign(unclaimed=unclaimed)
        return gpd.GeoDataFrame(figures, geometry=to_geoseries(comparison.space, names["spill"]))
    used: dict[str, list[str]] = {area: [] for area in comparison.areas["area"]}
    for row in comparison.shares.itertuples():
        used[row.area].append(f"{row.term} {row.claim_share:.0%}")
    return comparison.areas.assign(names_used=["|".join(shares) for shares in used.values()])


def match(gazetteer: Gazetteer, official: gpd.GeoDataFrame) -> OfficialAreas:
    """Find the gazetteer's names that each polygon of a list bears.

    It also bears a piece of a compound such as Au-Haidhausen, and a name that the list misspells, if people claim
    that name on this very ground.
    """
    polygons = areas.by_name(official)
    if polygons.empty:
        raise UnsuitableCorpusError("This needs a name list with polygons, and that one has only names or points.")
    parts, names = name_lists.entries(polygons), gazetteer.names
    own = [(polygon, name) for name, polygon in audit.match_entries(names, parts).items()]
    plausible = names[names[["score", "model_score"]].max(axis=1) >= _PLAUSIBLE]
    titles = _hyphenated(parts, set(plausible["keys"].explode()))
    for name, polygon in [*audit.part_of_listed(plausible, titles).items(), *_misspelt(plausible, parts)]:
        documents, claim = gazetteer.claims_of(name)
        shape = gazetteer.indexed.space.project_shape(polygons.geometry[polygon])
        if claim @ shapely.contains_xy(shape, *gazetteer.indexed.space.xy[documents].T) > 0.1 * claim.sum():
            own.append((polygon, name))
    return OfficialAreas(polygons, parts, pd.DataFrame(own, columns=["polygon", "name"]).drop_duplicates())


def _hyphenated(parts: pd.DataFrame, candidates: set[str]) -> pd.Series:
    """The titles, with a hyphen in each that is only two candidates side by side, as Dunbar Southlands is."""

    def hyphenate(title: str, key: str) -> str:
        words = key.split(" ")
        for cut in range(1, len(words)):
            halves = " ".join(words[:cut]), " ".join(words[cut:])
            if all(half in candidates and not name_lists.is_ordinary(half) for half in halves):
                return "-".join(halves)
        return title

    return pd.Series(map(hyphenate, parts["name"], parts["key"]), parts.index, dtype="str")


def _misspelt(names: pd.DataFrame, parts: pd.DataFrame) -> list[tuple[int, int]]:
    """The pairs of a name and a polygon whose title, or a piece of it, is one letter off, as Tudering is."""
    listed = pd.concat([parts["key"], name_lists.components(parts["name"])["key"]])
    listed = listed[(listed.str.len() > 7) & ~listed.isin(names["keys"].explode())]
    return [
        (name, polygon)
        for polygon, key in listed.items()
        for name, own in names["key"].items()
        if own[0] == key[0]
        and string_similarity.misspelt(string_similarity.core(own), string_similarity.core(key), most=1)
    ]


def by_area(
    gazetteer: Gazetteer, official: OfficialAreas, threshold: float, anonymity: KAnonymity | None = None
) -> tuple[gpd.GeoDataFrame, pd.DataFrame]:
    """What the authors within each polygon call it, largest `difference` first; and every name's share in each.

    `says_*` is the share who use a name at all, and `claims_*` the share who say that they are in it.
    The difference is how far the most claimed name leads the official ones, discounted where authors are few.
    With a `anonymity`, areas with too few authors are left out, and shares that rest on too few are NaN.
    """
    indexed, polygons, parts, own = gazetteer.indexed, official.polygons, official.entries, official.bears
    rows, used = {}, []
    for row, (title, shape) in enumerate(zip(polygons["name"], polygons.geometry, strict=True)):
        inside = np.flatnonzero(shapely.contains_xy(indexed.space.project_shape(shape), *indexed.space.xy.T))
        if anonymity is not None and not anonymity.is_safe(inside):
            continue
        weights = np.zeros(len(indexed.author_ids))
        weights[inside] = author_weights(indexed.author_ids[inside])
        authors, names = round(weights.sum()), gazetteer.shares(weights, threshold).query("claim_share >= 0.02")
        says, claims = _official_use(
            gazetteer, parts.loc[parts.index == row, "key"], own.loc[own["polygon"] == row, "name"]
        )
        top = names.iloc[0] if len(names) else pd.Series({"term": "", "claim_share": 0.0, "mention_share": 0.0})
        shown = _share(claims, weights, anonymity)
        # A withheld share counts as none, or it could be worked out from the difference.
        claims_official = np.nan_to_num(shown)
        lead = max(top["claim_share"] - claims_official, 0)
        difference = round(lead * authors / (authors + 10), 9) if authors >= MIN_AUTHORS else np.nan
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
    """By document: whether it uses any of an area's names, and how much it claims the one that it claims most."""
    stream = gazetteer.indexed.stream
    says, claims = np.zeros((2, stream.documents))
    for key in keys:
        says[stream.document[stream.find(key)]] = 1
    for name in names:
        documents, claim = gazetteer.claims_of(name)
        says[documents], claims[documents] = 1, np.maximum(claims[documents], claim)
    return says, claims


def _share(values: Floats, weights: Floats, anonymity: KAnonymity | None) -> float:
    if anonymity is not None and not anonymity.is_safe(np.flatnonzero(values * weights)):
        return np.nan
    return float(values @ weights / max(weights.sum(), 1e-9))


def _verdict(authors: int, difference: float, claims_official: float, claims_top: float) -> str:
    if authors < MIN_AUTHORS:
        return TOO_FEW
    standard_error = np.sqrt((claims_top + claims_official) / authors)
    if difference >= 0.05 and claims_top - claims_official >= 2 * standard_error:
        return FAR_AHEAD if difference >= 0.35 else AHEAD
    if difference == 0 and claims_official >= max(0.1, _LEAST_CLAIMANTS / authors):
        return HOLDS
    return UNCLEAR


def by_name(gazetteer: Gazetteer, official: OfficialAreas, threshold: float) -> pd.DataFrame:
    """Each found name against the polygons that bear it, largest `difference` first, and then those on no polygon.

    `overlap` is intersection over union, and the difference is the rest, discounted where claimants are few.
    `spill_share` is the part of its footprint outside the polygons and `unclaimed_share` the part of them that it
    leaves, apart from the ground of their other names. `shared`, `spill` and `unclaimed` are those grounds, on the
    space's plane. A name on no polygon is all spill.
    """
    space, polygons, own = gazetteer.indexed.space, official.polygons, official.bears
    likely = gazetteer.names.index[gazetteer.names["score"] >= threshold]
    footprints = {name: footprint for name in likely if (footprint := gazetteer.footprint(name))}
    rows = []
    for name, footprint in footprints.items():
        bearing = polygons.loc[own.loc[own["name"] == name, "polygon"]]
        lines = shapely.union_all([space.project_shape(shape) for shape in bearing.geometry] or [shapely.Polygon()])
        fellows = own.loc[own["polygon"].isin(bearing.index), "name"]
        claimed = shapely.union_all([footprint.outer, *(footprints[n].outer for n in fellows if n in footprints)])
        shapes = {"shared": footprint.outer & lines, "spill": footprint.outer - lines, "unclaimed": lines - claimed}
        shared, spill, unclaimed = map(space.area_m2, shapes.values())
        overlap, trust = shared / (shared + spill + unclaimed), footprint.authors / (footprint.authors + _HALF_TRUSTED)
        rows.append(
            (
                gazetteer.names.at[name, "term"],
                "; ".join(bearing["name"]),
                footprint.authors,
                overlap,
                spill / (shared + spill),
                unclaimed / (shared + unclaimed or np.nan),
                (1 - overlap) * trust if len(bearing) else np.nan,
                *shapes.values(),
            )
        )
    figures = ["term", "official", "authors", "overlap", "spill_share", "unclaimed_share", "difference"]
    table = pd.DataFrame(rows, columns=[*figures, "shared", "spill", "unclaimed"])
    return table.sort_values(["difference", "authors"], ascending=False, ignore_index=True)
