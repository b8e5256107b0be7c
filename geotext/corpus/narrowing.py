"""A filter on a corpus's documents."""

import hashlib
from dataclasses import dataclass
from functools import cached_property

import pandas as pd
import shapely


@dataclass(frozen=True, kw_only=True)
class Narrowing:
    """A filter for `Corpus.narrow`, which keeps the documents that meet every condition given.

    Parameters
    ----------
    column, values
        Keep the rows in which this column has one of these values.
    area
        Keep the documents inside this polygon, in longitude and latitude. It becomes the study area.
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

    def describe(self, *, name_author: bool = True) -> str:
        """Return the conditions in words, or an empty string if there are none."""
        conditions = []
        if self.column is not None:
            conditions.append(f"{self.column} is {' or '.join(self.values)}")
        if self.area is not None:
            conditions.append(f"within {self.area_name or 'a given area'}")
        if self.author is not None:
            conditions.append(f"by the author {self.author}" if name_author else "by one author")
        if self.since is not None:
            conditions.append(f"from {_format_time(self.since)}")
        if self.before is not None:
            conditions.append(f"before {_format_time(self.before)}")
        return "; ".join(conditions)


def _format_time(time: pd.Timestamp) -> str:
    return f"{pd.Timestamp(time):%Y-%m-%d %H:%M}".removesuffix(" 00:00")
