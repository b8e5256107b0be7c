"""A filter on a corpus's documents."""

import hashlib
from collections.abc import Collection
from dataclasses import dataclass
from functools import cached_property

import geopandas as gpd
import pandas as pd
import shapely

from geotext.corpus.area_files import read_boundary
from geotext.corpus.times import to_timestamp
from geotext.errors import InputError


@dataclass(frozen=True, kw_only=True)
class Narrowing:
    """A filter for `Corpus.narrow`, which keeps the documents that meet every condition given.

    Parameters
    ----------
    column, values
        Keep the rows in which this column has one of these values.
    area
        Keep the documents inside this polygon in longitude and latitude, or inside a GeoSeries or GeoDataFrame in any
        CRS. It becomes the study area.
    area_name
        What captions call the area.
    author
        Keep this author's documents.
    since, before
        Keep the documents from one time on, and before another.

    Examples
    --------
    >>> Narrowing(column="room_type", values=("Private room",), since=pd.Timestamp("2024-06-01")).describe()
    'room_type is Private room; from 2024-06-01'
    """

    column: str | None = None
    values: tuple[str, ...] = ()
    area: shapely.Geometry | None = None
    area_name: str = ""
    author: str | None = None
    since: pd.Timestamp | None = None
    before: pd.Timestamp | None = None

    def __post_init__(self) -> None:
        """Put each condition in one form, so that equal filters are equal and can be part of a cache key."""
        values = self.values if pd.api.types.is_list_like(self.values) else [self.values]
        normalised = {
            "values": tuple(map(str, values)),
            "area": None if self.area is None else _area_in_degrees(self.area),
            "author": None if self.author is None else str(self.author),
            "since": None if self.since is None else to_timestamp(self.since),
            "before": None if self.before is None else to_timestamp(self.before),
        }
        for name, value in normalised.items():
            object.__setattr__(self, name, value)
        if (self.column is None) != (not self.values):
            raise InputError("To narrow by a column, give both the column and its values.")

    def __bool__(self) -> bool:
        return any(
            condition is not None for condition in (self.column, self.area, self.author, self.since, self.before)
        )

    @cached_property
    def digest(self) -> str:
        """A hash of the conditions, the same in every process."""
        area = None if self.area is None else self.area.wkb
        conditions = (self.column, sorted(self.values), area, self.area_name, self.author, self.since, self.before)
        return hashlib.sha256(repr(conditions).encode()).hexdigest()

    def describe(self, *, withheld_columns: Collection[str] = ()) -> str:
        """Return the conditions in words, or an empty string if there are none.

        The values of `withheld_columns` are not given, and "author" among them withholds `author` too.
        """
        conditions = []
        if self.column is not None:
            values = "withheld" if self.column in withheld_columns else " or ".join(self.values)
            conditions.append(f"{self.column} is {values}")
        if self.area is not None:
            conditions.append(f"within {self.area_name or 'a given area'}")
        if self.author is not None:
            conditions.append("by one author" if "author" in withheld_columns else f"by the author {self.author}")
        if self.since is not None:
            conditions.append(f"from {_format_time(self.since)}")
        if self.before is not None:
            conditions.append(f"before {_format_time(self.before)}")
        return "; ".join(conditions)


def _area_in_degrees(area: shapely.Geometry | gpd.GeoSeries | gpd.GeoDataFrame) -> shapely.Geometry:
    if not isinstance(area, shapely.Geometry):
        return read_boundary(area)
    if max(map(abs, area.bounds)) > 360:
        raise InputError("The area is not in longitude and latitude. Give it as a GeoSeries with its CRS.")
    return area


def _format_time(time: pd.Timestamp) -> str:
    return f"{time:%Y-%m-%d %H:%M}".removesuffix(" 00:00")
