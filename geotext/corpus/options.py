"""Options for reading files. Whatever is not given is worked out from the data."""

from collections.abc import Mapping
from dataclasses import dataclass, field, fields
from pathlib import Path
from typing import Any, TypeAlias

import geopandas as gpd
import pandas as pd
import shapely
from pyproj import CRS


@dataclass(frozen=True)
class Upload:
    """A file that came as bytes. Its name tells the format and is never used as a path."""

    name: str
    data: bytes = field(repr=False)


Source: TypeAlias = str | Path | Upload | pd.DataFrame  # noqa: UP040  isinstance cannot take a type statement
type Boundary = Source | gpd.GeoSeries | shapely.Geometry


@dataclass(frozen=True, kw_only=True)
class Columns:
    """The column that plays each role, by name or by number from 1. None is "guess"; "" is "there is none"."""

    text: tuple[str, ...] | None = None
    lat: str | None = None
    lon: str | None = None
    position: str | None = None
    id: str | None = None
    time: str | None = None
    author: str | None = None
    label: str | None = None
    group: str | None = None

    def named(self) -> list[str]:
        """Return the names of all the columns that have a role."""
        singles = (self.lat, self.lon, self.position, self.id, self.time, self.author, self.label, self.group)
        return [name for name in (*(self.text or ()), *singles) if name]


@dataclass(frozen=True, kw_only=True)
class ReadOptions:
    """How files are to be read. None means "work it out from the data".

    Attributes
    ----------
    columns
        The column that plays each role.
    crs
        The CRS of the positions, such as "EPSG:26918". It overrides the file's own.
    encoding, separator
        Of a text file.
    layer
        The sheet of a workbook, or the layer of a GeoPackage.
    header_row
        The row that holds the headers, as a spreadsheet numbers it, or 0 if none does.
    day_first
        Whether 05/01/2024 is in January.
    swap
        Whether to exchange latitude and longitude.
    trust_positions
        Keep far-off and default positions on the maps.
    places
        A table of ids and positions, which the rows are joined to.
    boundary
        A file or a layer of polygons, or one polygon in degrees. Rows more than 1 km outside them are set aside.
    references
        Files of known place names, with or without titles.
    context
        Files of water, parks, streets and the like, with or without titles.
    """

    columns: Columns = Columns()
    crs: str | int | CRS | None = None
    encoding: str | None = None
    separator: str | None = None
    layer: str | None = None
    header_row: int | None = None
    day_first: bool | None = None
    swap: bool | None = None
    trust_positions: bool = False
    places: Source | None = None
    boundary: Boundary | None = None
    references: tuple[Source, ...] | Mapping[str, Source] = ()
    context: tuple[Source, ...] | Mapping[str, Source] = ()

    @classmethod
    def of(cls, given: Mapping[str, Any]) -> ReadOptions:
        """Return options from flat keywords: these fields and those of `Columns`, which may be numbers."""
        roles = {role.name for role in fields(Columns)}
        columns: dict[str, Any] = {
            role: str(value) for role, value in given.items() if role in roles - {"text"} and value is not None
        }
        if (text := given.get("text")) is not None:
            if isinstance(text, str | int):
                text = [text]
            columns["text"] = tuple(map(str, text))
        others = {key: value for key, value in given.items() if key not in roles and value is not None}
        for files in ("references", "context"):
            if isinstance(others.get(files), str | Path | pd.DataFrame):
                others[files] = (others[files],)
            elif isinstance(others.get(files), list):
                others[files] = tuple(others[files])
        return cls(columns=Columns(**columns), **others)
