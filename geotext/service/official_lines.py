"""People's names against the official lines."""

from dataclasses import dataclass

import geopandas as gpd
import pandas as pd

from geotext.errors import InputError, UnsuitableCorpusError
from geotext.names.comparison import official_areas
from geotext.names.mapping.gazetteer import THRESHOLD
from geotext.service import evaluation, names
from geotext.service.study import Study
from geotext.service.surfaces import in_degrees


@dataclass(frozen=True, eq=False)
class Lines:
    """The results of `official.by_area` and `official.by_name`."""

    areas: gpd.GeoDataFrame
    shares: pd.DataFrame
    names: pd.DataFrame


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
        matched = official_areas.match(found, polygons)
        areas, shares = official_areas.by_area(
            found, matched, THRESHOLD, None if study.access.detail else study.anonymity
        )
        return Lines(areas, shares, official_areas.by_name(found, matched, THRESHOLD))

    return study.recent(("lines", found, title), build)


def lines_layer(study: Study, lines: Lines, *, by_name: bool) -> gpd.GeoDataFrame:
    """For export: a row per polygon with the names used inside it, or per name with its spill-over."""
    if by_name:
        figures = lines.names.drop(columns=["shared", "spill", "unclaimed"])
        unclaimed = in_degrees(study.space, lines.names["unclaimed"]).to_wkt(rounding_precision=6)
        return gpd.GeoDataFrame(
            figures.assign(unclaimed=unclaimed), geometry=in_degrees(study.space, lines.names["spill"])
        )
    used: dict[str, list[str]] = {area: [] for area in lines.areas["area"]}
    for row in lines.shares.itertuples():
        used[row.area].append(f"{row.term} {row.claim_share:.0%}")
    return lines.areas.assign(names_used=["|".join(shares) for shares in used.values()])
