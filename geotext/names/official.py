"""People's names against the official lines."""

import geopandas as gpd
import numpy as np
import pandas as pd
import shapely

from geotext.errors import UnsuitableCorpusError
from geotext.names import audit, lists
from geotext.names.gazetteer import Gazetteer
from geotext.spatial.locality import voice_weights

MIN_AUTHORS = 5


def _polygons(official: gpd.GeoDataFrame) -> gpd.GeoDataFrame:
    polygons = official[shapely.area(official.geometry.to_numpy()) > 0]
    if polygons.empty:
        raise UnsuitableCorpusError("This needs a name list with polygons, and that one has only names or points.")
    return polygons[["name", "geometry"]].dissolve("name", sort=False).reset_index()


def _own_names(gazetteer: Gazetteer, polygons: gpd.GeoDataFrame) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Each polygon's names, and the pairs of a `polygon` and the gazetteer's `name` that spells one of them."""
    parts = lists.entries(polygons)
    distinct = parts.drop_duplicates("form").reset_index(drop=True)
    matches = audit.listed_as(gazetteer.names, distinct)
    pairs = pd.DataFrame({"name": matches.index, "form": distinct["form"].to_numpy()[matches]})
    return parts, pairs.merge(parts["form"].reset_index(name="form").set_axis(["polygon", "form"], axis=1))


def by_area(
    gazetteer: Gazetteer, official: gpd.GeoDataFrame, threshold: float
) -> tuple[gpd.GeoDataFrame, pd.DataFrame]:
    """What the authors within each polygon call it, largest `difference` first; and every name's share in each.

    `says_*` is the share who use a name at all, and `claims_*` the share who say that they are in it.
    The difference is how far the most claimed name leads the official one, discounted where authors are few.
    """
    city, polygons = gazetteer.city, _polygons(official)
    parts, own = _own_names(gazetteer, polygons)
    rows, used = [], []
    for row, (title, shape) in enumerate(zip(polygons["name"], polygons.geometry, strict=True)):
        inside = np.flatnonzero(shapely.contains_xy(city.space.project_shape(shape), *city.space.xy.T))
        weights = np.zeros(len(city.voices))
        weights[inside] = voice_weights(city.voices[inside])
        authors, shares = round(weights.sum()), gazetteer.shares(weights, 0)
        is_own = shares.index.isin(own.loc[own["polygon"] == row, "name"])
        spoken = [city.stream.document[city.stream.find(key)] for key in parts.loc[parts.index == row, "key"]]
        says_own = weights[np.unique(np.concatenate([np.empty(0, int), *spoken]))].sum() / max(authors, 1)
        claims_own = shares.loc[is_own, "claim_share"].max() if is_own.any() else 0.0
        names = shares[(gazetteer.names.loc[shares.index, "score"] >= threshold) & (shares["claim_share"] >= 0.02)]
        top = names.iloc[0] if len(names) else pd.Series({"term": "", "claim_share": 0.0, "mention_share": 0.0})
        lead = max(top["claim_share"] - claims_own, 0) * authors / (authors + 10) if authors >= MIN_AUTHORS else np.nan
        says_own = max([says_own, *shares.loc[is_own, "mention_share"]])
        rows.append((title, authors, says_own, claims_own, top["term"], top["mention_share"], top["claim_share"], lead))
        used.append(names.assign(area=title, authors=authors))
    columns = [
        "area",
        "authors",
        "says_official",
        "claims_official",
        "top_name",
        "says_top",
        "claims_top",
        "difference",
    ]
    table = gpd.GeoDataFrame(pd.DataFrame(rows, columns=columns), geometry=polygons.geometry)
    shares = pd.concat(used, ignore_index=True)[["area", "authors", "term", "claim_share", "mention_share"]]
    return table.sort_values("difference", ascending=False, kind="stable", ignore_index=True), shares


def by_name(gazetteer: Gazetteer, official: gpd.GeoDataFrame, threshold: float) -> pd.DataFrame:
    """Each found name against the polygons that bear it, least `overlap` (intersection over union) first.

    `spill_share` is the part of its footprint outside them and `unclaimed_share` the part of them that it leaves.
    `shared`, `spill` and `unclaimed` are those grounds, on the space's plane. A name on no polygon is all spill.
    """
    space, polygons = gazetteer.city.space, _polygons(official)
    own = _own_names(gazetteer, polygons)[1]
    rows = []
    for name in gazetteer.names.index[gazetteer.names["score"] >= threshold]:
        if footprint := gazetteer.footprint(name):
            bearing = polygons.loc[own.loc[own["name"] == name, "polygon"].unique()]
            lines = shapely.union_all([space.project_shape(shape) for shape in bearing.geometry] or [shapely.Polygon()])
            shapes = (footprint.outer & lines, footprint.outer - lines, lines - footprint.outer)
            shared, spill, unclaimed = (space.area_m2(shape) for shape in shapes)
            figures = (
                shared / (shared + spill + unclaimed),
                spill / (shared + spill),
                unclaimed / (shared + unclaimed or np.nan),
            )
            rows.append(
                (gazetteer.names.at[name, "term"], "; ".join(bearing["name"]), footprint.authors, *figures, *shapes)
            )
    columns = [
        "term",
        "official",
        "authors",
        "overlap",
        "spill_share",
        "unclaimed_share",
        "shared",
        "spill",
        "unclaimed",
    ]
    return pd.DataFrame(rows, columns=columns).sort_values(
        ["overlap", "authors"], ascending=[True, False], ignore_index=True
    )
