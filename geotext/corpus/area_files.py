"""Reads boundaries and lists of place names from files."""

import re
from collections.abc import Iterable, Set
from pathlib import PurePosixPath

import geopandas as gpd
import numpy as np
import pandas as pd
import shapely

from geotext.corpus import columns as guessing
from geotext.corpus import delimited, positions, tables
from geotext.corpus.areas import polygonal
from geotext.corpus.batched import stack
from geotext.corpus.column_names import KNOWN, NAMES, normalise_header
from geotext.corpus.header_detection import OVERFLOW
from geotext.corpus.options import Boundary, Columns, ReadOptions, Source
from geotext.errors import AmbiguousInputError, InputError

_NAME_HEADERS = (*NAMES["area"], "term", "place", "area", "名称", "名稱", "名前", "地名")
_PLAIN_HEADERS = ("name", "term", "neighbourhood", "neighborhood")
_AREA_WORDS = frozenset({"district", "ward", "tract", "precinct", "bezirk", "distrito", "comuna", "arrondissement"})
_CODE_WORDS = frozenset({*_AREA_WORDS, "geoid", "fips", "zip", "postcode", "code", "number", "id"})
_PLAIN_NUMBER = r"(-?(0|[1-9]\d{0,14})(\.\d+)?)?"
_VARIANTS = ("variants", "variant")
_MAX_TITLE_ROWS = 4
# What shows a text file to be a table, rather than a name to a line.
_SEPARATED = {
    ".txt": re.compile(rb"\A[^\n\t]+\t[^\s]|\A[^\n]+[,;] ?(?i:variants?)\s"),
    ".csv": re.compile(rb'[,;\t"]|\A[^\n]*\|'),
}


def read_boundary(source: Boundary) -> shapely.Geometry:
    """Return the union of a file's or a layer's polygons, in longitude and latitude."""
    if isinstance(source, shapely.Geometry):
        source = gpd.GeoSeries([source])
    if isinstance(source, gpd.GeoSeries):
        source = source.to_frame("geometry")
    name = tables.source_name(source)
    polygons = polygonal(read_features(source).geometry.to_numpy())
    boundary = shapely.union_all(polygons)
    if boundary.is_empty:
        raise InputError(f"{name} holds no polygon, so it cannot be a boundary.")
    return boundary


def read_outline(source: Source, spellings: Iterable[str]) -> shapely.Geometry:
    """Return one place's polygons from a file: those that go by one of its spellings, or else the only shape."""
    features = read_features(source)
    polygons = features[shapely.area(features.geometry.to_numpy()) > 0]
    if polygons.empty:
        raise InputError(f"{tables.source_name(source)} holds no polygon, so it cannot be an outline.")
    wanted = {normalise_header(spelling) for spelling in spellings} - {""}
    is_named = polygons.select_dtypes("str").map(normalise_header).isin(wanted).any(axis=1)
    if not is_named.any() and len(polygons) > 1:
        raise InputError(
            f"{tables.source_name(source)} holds {len(polygons):,} polygons, and none has this name. "
            "Save the one that you mean as a file of its own."
        )
    return shapely.union_all(polygons.geometry[is_named | ~is_named.any()].to_numpy())


def read_names(source: Source, *, with_variants: bool = False) -> gpd.GeoDataFrame:
    """Return a list of place names: `name`, the file's numeric columns, and a polygon, a point or no geometry.

    `with_variants` adds the file's column `variants`, which is empty if it has none.
    """
    file = tables.source_name(source)
    features = _read_name_features(source)
    text = _stripped(features)
    variants = next((text.pop(column) for column in list(text) if normalise_header(column) in _VARIANTS), "")
    if with_variants and not isinstance(variants, str) and OVERFLOW in text:
        stray = text[OVERFLOW].max()
        raise InputError(f"In {file}, “{stray}” lies past the last column. Join a name's variants with vertical bars.")
    numbers = text.apply(parse_amounts).astype(float)
    wordy = _wordy_columns(text, numbers)
    column = _name_column(text, wordy)
    if column is None:
        raise InputError(f"{file} has no column of names.")
    numeric = [c for c in text if c not in (*wordy, column, "name", "geometry") and numbers[c].notna().any()]
    names = gpd.GeoDataFrame(numbers[numeric].assign(name=text[column], variants=variants), geometry=features.geometry)
    wanted = ["name", "variants"] if with_variants else ["name"]
    return names.loc[names["name"] != "", [*wanted, *numeric, "geometry"]].reset_index(drop=True)


def read_areas(source: Source) -> gpd.GeoDataFrame:
    """Return a file's polygons with a `name` each, and all of its other columns. Codes stay as they are written.

    Areas that have no names go by the first column that tells them apart, or else by their rows' numbers.
    """
    features = read_features(source)
    features = features[shapely.area(features.geometry.to_numpy()) > 0]
    if features.empty:
        raise InputError(f"{tables.source_name(source)} holds no polygon, so it cannot give the areas.")
    text = _stripped(features)
    wordy = _wordy_columns(text, text.apply(parse_amounts).astype(float))
    column = _name_column(text, wordy)
    numbered_districts = [header for header in text if _is_about(header, _AREA_WORDS) and text[header].is_unique]
    if numbered_districts and not (column and _is_about(column, {*_AREA_WORDS, *_NAME_HEADERS})):
        column = numbered_districts[0]  # and not its councillor
    elif column is None or (text[column].nunique() <= len(text) / 2 and not _is_name_header(column)):
        headed = [header for header in text if _is_about(header, _CODE_WORDS)]
        column = next((header for header in (*headed, *text) if text[header].is_unique), column)
    numbered = "Area " + pd.Series(features.index + 1, features.index).astype("str")
    names = numbered if column is None else text[column].where(text[column] != "", numbered)
    if column == "name":
        text = text.drop(columns="name")
    for header in text:
        # A code keeps its zeros, and an amount becomes a number that a GIS can shade by.
        if not _is_about(header, _CODE_WORDS) and text[header].str.fullmatch(_PLAIN_NUMBER).all():
            text[header] = pd.to_numeric(text[header].where(text[header] != ""))
    others = text.rename(columns=lambda header: f"{header} (file)" if header in ("name", "geometry") else header)
    return gpd.GeoDataFrame(others.assign(name=names), geometry=features.geometry).reset_index(drop=True)


def _is_about(header: str, words: Set[str]) -> bool:
    return not words.isdisjoint(normalise_header(header).split("_"))


def _stripped(features: gpd.GeoDataFrame) -> pd.DataFrame:
    return pd.DataFrame(features.select_dtypes("str").apply(lambda column: column.str.strip()))


def _wordy_columns(text: pd.DataFrame, numbers: pd.DataFrame) -> list[str]:
    return [column for column in text if (numbers[column].isna() & (text[column] != "")).mean() > 0.5]


def _name_column(text: pd.DataFrame, wordy: list[str]) -> str | None:
    """Return the column that holds the names: of the likely ones, the first whose values are mostly distinct."""
    headed_as_names = [column for name in _NAME_HEADERS for column in wordy if normalise_header(column) == name]
    headed_as_names += [column for column in wordy if _is_name_header(column)]
    # Districts may go by numbers.
    only_numbers = [column for column in text if normalise_header(column) in _NAME_HEADERS]
    return max(
        headed_as_names or wordy or only_numbers,
        key=lambda column: text[column].nunique() > len(text) / 2,
        default=None,
    )


def _read_name_features(source: Source) -> gpd.GeoDataFrame:
    """Return a name list's rows. Where nothing shows the first to be a header, it is a row too."""
    if isinstance(source, pd.DataFrame):
        return read_features(source)
    file = tables.source_name(source)
    if separated := _SEPARATED.get(PurePosixPath(file).suffix.lower()):
        data = tables.load(source)[file]
        if not separated.search(data):
            return _bare_column(file, delimited.decode(file, data, None).splitlines())
    features = read_features(source, headers=("term", *_VARIANTS))
    cells = features.drop(columns="geometry")
    if features.geometry.notna().any() or cells.empty:
        return features
    if OVERFLOW in cells and len(cells.columns) == 2:  # one column, with commas in some names
        rest = cells.pop(OVERFLOW)
        cells.iloc[:, 0] += (", " + rest).where(rest != "", "")
    first_row = ["" if header.isdecimal() else header for header in cells]
    if len(first_row) == 1:
        return _bare_column(file, ["name" if _is_name_header(first_row[0]) else first_row[0], *cells.iloc[:, 0]])
    has_header = any(_is_name_header(header) or normalise_header(header) in (*KNOWN, *_VARIANTS) for header in cells)
    if has_header or cells.apply(parse_amounts).notna().any(axis=None):
        return features
    rows = pd.DataFrame([first_row, *cells.to_numpy()], columns=cells.columns, dtype="str")
    return gpd.GeoDataFrame(rows, geometry=[None] * len(rows), crs=4326)


def _bare_column(file: str, cells: list[str]) -> gpd.GeoDataFrame:
    """Return one column's cells as names, without its header and any title above that."""
    cells = [cell for cell in cells if cell.strip()]
    headers = [normalise_header(cell.partition("|")[0]).removesuffix("s") for cell in cells[: _MAX_TITLE_ROWS + 1]]
    # Below the first row, a word such as Barrio is more likely a name.
    row = next((row for row, header in enumerate(headers) if header in _PLAIN_HEADERS), 0)
    if cells and headers[row] in _NAME_HEADERS:
        cells = [cell for cell in cells[row:] if cell != cells[row]]
    if not cells:
        raise InputError(f"{file} has no names.")
    return gpd.GeoDataFrame({"name": cells}, geometry=[None] * len(cells), crs=4326)


def parse_amounts(column: pd.Series) -> pd.Series:
    """Return amounts such as $31,000 and 31.000,5 as numbers. Commas mark thousands if all in the column could."""
    bare = column.str.replace("[\\s\xa0\u202f$€£%]", "", regex=True)
    if bare[bare.str.contains(",")].str.fullmatch(r"-?[1-9]\d{0,2}(,\d{3})+(\.\d+)?").all():
        return pd.to_numeric(bare.str.replace(",", ""), errors="coerce")
    return pd.to_numeric(bare.str.replace(r"\.(\d{3})", r"\1", regex=True).str.replace(",", "."), errors="coerce")


def _is_name_header(header: str) -> bool:
    """Return whether a header is one that a column of names would have."""
    words = normalise_header(header).removesuffix("s")
    return words in (*_NAME_HEADERS, "text", "1") or bool({*NAMES["name"]} & {*words.split("_")})


def list_name(source: Source) -> str:
    """Return a name list's default title: its file's name without the suffixes."""
    return PurePosixPath(tables.source_name(source).removesuffix(".gz")).stem


def _read_tables(source: Source, headers: tuple[str, ...]) -> list[tuple[str, pd.DataFrame]]:
    try:
        return list(tables.read(source, ReadOptions(columns=Columns(text=headers))))
    except AmbiguousInputError as error:
        if error.option != "layer":
            raise
        # The option --layer is for the file of texts, and does not reach this one.
        raise InputError(f"{error.question} Save that one as a file of its own.") from None


def read_features(source: Source, *, headers: tuple[str, ...] = ()) -> gpd.GeoDataFrame:
    """Return a file's rows with valid, two-dimensional geometry in degrees, or None where a row has none.

    `headers` help to find the header row, beside the usual ones.
    """
    options = ReadOptions(columns=Columns(text=()))
    frames = []
    for name, numbered in _read_tables(source, headers):
        table = numbered.reset_index(drop=True)
        if isinstance(table, gpd.GeoDataFrame):
            geometry = table.geometry
        else:
            roles = guessing.resolve(name, table, options.columns)
            if roles.position and table[roles.position].str.match(positions.SHAPE).any():
                geometry = positions.shapes(table[roles.position])
            elif place := positions.read(name, table, roles, options):
                geometry = gpd.GeoSeries.from_xy(place[1], place[0]).where(np.isfinite(place[0] + place[1]))
            else:
                geometry = gpd.GeoSeries([None] * len(table))
            table = table.drop(columns=[c for c in (roles.lat, roles.lon, roles.position) if c])
        geometry = geometry.to_crs(4326) if geometry.crs else geometry.set_crs(4326)
        if np.nan_to_num(np.abs(geometry.bounds.to_numpy())).max() > 360:
            raise InputError(f"The coordinates in {name} are not degrees, and it names no CRS. Save it with its CRS.")
        shapes = positions.make_valid(geometry.to_numpy())
        shapes = np.where(shapely.area(shapes) > 0, polygonal(shapes), shapes)
        shapes[shapely.is_empty(shapes)] = None
        frames.append(gpd.GeoDataFrame(table.select_dtypes("str"), geometry=shapes, crs=4326))
    return stack(frames)
