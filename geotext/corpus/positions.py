"""Parses latitude and longitude from numbers, degrees and minutes, pairs, WKT or geometry in any CRS."""

import re

import geopandas as gpd
import numpy as np
import pandas as pd
import pyarrow as pa
import shapely
from pyproj import CRS, Transformer
from pyproj.exceptions import CRSError, ProjError

from geotext import earth
from geotext.arrays import Floats
from geotext.corpus.column_names import PLAIN_NUMERALS, normalise_header
from geotext.corpus.options import Columns, ReadOptions
from geotext.errors import AmbiguousInputError, InputError, OptionError

# A line or an outline from ODK or Kobo: points of latitude, longitude, altitude and accuracy, with semicolons between.
_TRACE = r"(?:-?\d+\.\d+ -?\d+\.\d+(?: [-\d.E]+){0,2}; ?)+-?\d+\.\d+ -?\d"
_STANDARD_SHAPE = (
    r'(?i)\s*((SRID=\d+;)?(MULTI)?(POINT|POLYGON|LINESTRING)\s*[ZM]*\s*\(|\{.*"coordinates"|0[01]0[0-9A-F]{39})'
)
SHAPE = f"{_STANDARD_SHAPE}|{_TRACE}"
# One half of a pair has a decimal point or a degree sign, or "2, 3" would be a position.
_HALF = r"[NSEW]?\s?[-−+]?\d+(?:\.\d+\s*[°º]?|\s*[°º](?:[\d\s.'′’\"″”]*['′’\"″”])?)\s?[NSEW]?"
# It may be an array, a vector of R or a geo: address, and may go on with an altitude and an accuracy.
_PAIR_START = rf"""(?s)^(?:.*\n)?\s*(?:c?\(|\[|geo:)?\s*["']?({_HALF})["']?\s*[,; ]\s*["']?({_HALF})["']?"""
BARE_PAIR = rf"{_PAIR_START}\s*[)\]]?\s*$"
PAIR = rf"{_PAIR_START}(?:\s*[, ]\s*(?:-?\d+(?:\.\d+)?|null)){{0,2}}(?:;\w+=.*)?\s*[)\]]?\s*$"
# What programs write where there is no value, once or for each part of a position.
MISSING = r"(?i)(?:c\(|[\s,;()\[\]{}]|n/?a|nan|null|none)*"
_LAT, _LON = r"lat(?:itude)?", r"(?:lng|lon(?:g(?:itude)?)?)"
# These are matched against a header's words, in lower case with a space between them.
_LATITUDE_FIRST = re.compile(rf"\b{_LAT} ?{_LON}\b|^{_LAT}\b|^geo (?:coords|coordinates)$|geo point 2d$")
_LONGITUDE_FIRST = re.compile(rf"\b{_LON} ?{_LAT}\b|^(?:lon|lng|longitude)\b|^coords coords$")
_AS_IN_GEOJSON = re.compile(r"\b(?:coordinates|geom|geometry)$")
_KOBO_POSITION = "_geolocation"
_DEGREES_MINUTES_SECONDS = re.compile(
    r"(?P<before>[NSEW])?\s*(?P<sign>[-+])?(?P<d>\d+(\.\d+)?)\s*[°º˚D:]?"
    r"(\s*(?<![\d.])(?P<m>\d+(\.\d+)?)\s*['′’:]?(\s*(?<![\d.])(?P<s>\d+(\.\d+)?)\s*(\"|″|”|'')?)?)?\s*(?P<after>[NSEW])?"
)
_WITH_THOUSANDS_SEPARATORS = re.compile(
    r"-?\d{1,3}(?:(?:[ ,]\d{3})+\.\d+|(?:[ ,]\d{3}){2,})|(?P<comma>-?\d{1,3}(?:[ .]\d{3})+,\d+)"
)
_POLAR = (-60, 80)  # hardly anyone lives beyond these latitudes
_MAX_OFF_GLOBE = 0.1  # a larger share is a mistake about the whole table, not some bad rows


def numbers(values: pd.Series) -> pd.Series:
    """Return coordinates as numbers, NaN where there is none: 38.9, "38,9", "38.9° N" and "38°54'N" are all 38.9."""
    parsed = pd.Series(np.nan, values.index)
    if values.dtype == "str":  # pandas would make a Python string of each
        plain = values.where(values.str.fullmatch(r"-?[0-9]+(?:\.[0-9]+)?"))
        parsed[:] = pa.chunked_array(plain).cast(pa.float64()).to_numpy()
    parsed[parsed.isna()] = pd.to_numeric(values[parsed.isna()], errors="coerce").astype(float).to_numpy()
    unparsed = parsed.isna() & (values != "")
    parsed[unparsed] = [_parse_coordinate(value) for value in values[unparsed]]
    return parsed.where(np.isfinite(parsed))


def _parse_coordinate(value: str) -> float:
    """Return the number for a coordinate that is not a plain decimal, or NaN."""
    value = " ".join(value[:60].translate(PLAIN_NUMERALS).upper().split()).lstrip("'")
    if negative := re.fullmatch(r"\(([\d.,]+)\)|([\d.,]+)-", value):  # as accountants' formats write it
        value = f"-{negative[1] or negative[2]}"
    if grouped := _WITH_THOUSANDS_SEPARATORS.fullmatch(value):
        value = re.sub("[ .]" if grouped["comma"] else "[ ,]", "", value)
    parts = _DEGREES_MINUTES_SECONDS.fullmatch(value.replace(",", "."))
    if parts is None or max(float(parts["m"] or 0), float(parts["s"] or 0)) >= 60:
        return np.nan
    size = float(parts["d"]) + float(parts["m"] or 0) / 60 + float(parts["s"] or 0) / 3600
    hemisphere = parts["before"] or parts["after"]
    return -size if parts["sign"] == "-" or hemisphere in ("S", "W") else size


def shapes(values: pd.Series) -> gpd.GeoSeries:
    """Return geometry parsed from WKT, GeoJSON, hexadecimal WKB or ODK's traces; None where a cell holds none."""
    text = values.str.strip().str.replace(r"(?i)^SRID=\d+;", "", regex=True)
    if text.str.match(_TRACE).any():
        text = text.mask(is_points := text.str.match(r"-?\d+\."), text[is_points].map(_trace_as_wkt))
    result = np.full(len(text), None, object)
    for start, parse in (("[A-Za-z]", shapely.from_wkt), (r"\{", shapely.from_geojson), ("0", shapely.from_wkb)):
        rows = text.str.match(start).to_numpy()
        result[rows] = parse(text[rows].to_numpy(object), on_invalid="ignore")
    srid = re.match(r"(?i)\s*SRID=(\d+);", next(filter(None, values), ""))
    return gpd.GeoSeries(result, crs=parse_crs(f"EPSG:{srid[1]}") if srid else None)


def _trace_as_wkt(trace: str) -> str:
    """One that ends where it began is an outline."""
    points = [" ".join(point.split()[1::-1]) for point in trace.split(";") if point.strip()]
    joined = ", ".join(points)
    return f"POLYGON (({joined}))" if len(points) > 3 and points[0] == points[-1] else f"MULTIPOINT ({joined})"


def make_valid(geometry: np.ndarray) -> np.ndarray:
    """Return the shapes made valid and two-dimensional, or None where a coordinate is not a number."""
    coordinates, row_ids = shapely.get_coordinates(geometry, return_index=True)
    broken = np.isin(np.arange(len(geometry)), row_ids[~(np.abs(coordinates) < 1e12).all(axis=1)])
    flat = shapely.force_2d(geometry)
    flat[broken] = None
    return np.asarray(shapely.make_valid(flat))


def parse_crs(given: str | int | CRS) -> CRS:
    """Return the CRS that the user names, by EPSG code or in any form that pyproj takes."""
    try:
        return CRS.from_user_input(int(given) if isinstance(given, str) and given.isdecimal() else given)
    except CRSError:
        raise OptionError(
            f"{given!r} is not a known CRS.",
            flags="Give --crs a code such as EPSG:26918.",
            controls="Give “CRS” a code such as EPSG:26918.",
        ) from None


def read(name: str, table: pd.DataFrame, columns: Columns, options: ReadOptions) -> tuple[Floats, Floats] | None:
    """Return each row's latitude and longitude, or None if the table has no positions.

    A line or a polygon stands for a point on it. Bad rows are NaN or out of range.
    """
    geometry = crs = None
    if columns.lat and columns.lon:
        y, x = numbers(table[columns.lat]).to_numpy(), numbers(table[columns.lon]).to_numpy()
    elif columns.position and not table[columns.position].str.match(SHAPE).any():
        y, x = _parse_pairs(name, table[columns.position], order_is_given=options.swap is not None)
    elif columns.position or isinstance(table, gpd.GeoDataFrame):
        column = shapes(table[columns.position]) if columns.position else table.geometry
        crs = column.crs
        geometry = make_valid(column.to_numpy())
        x, y = _points_on_surface(geometry)
    else:
        return None
    if options.swap:
        y, x = x, y
    if options.crs:
        crs = parse_crs(options.crs)
    known = np.isfinite(x) & np.isfinite(y) & ((x != 0) | (y != 0))
    if crs is not None and not crs.equals(CRS("EPSG:4326"), ignore_axis_order=True):
        if crs.is_projected and known.any() and np.all((np.abs(x[known]) <= 180) & (np.abs(y[known]) <= 90)):
            raise OptionError(
                f"The positions in {name} are degrees, but the CRS {crs.name} is not.",
                flags="Use --crs EPSG:4326.",
                controls="Set “CRS” to EPSG:4326.",
            )
        transformer = _transformer_to_degrees(name, crs)
        # Multiplying by zero leaves both kinds of missing position as they are: NaN, and 0, 0.
        x, y = np.where(known, transformer.transform(x, y), [x * 0, y * 0])
        if geometry is not None and not options.swap:
            _choose_points_in_degrees(geometry, transformer, x, y)
    elif known.any():
        lacks_crs = crs is None and geometry is not None and not columns.position
        _check_degrees(name, y[known], x[known], order_is_given=options.swap is not None, lacks_crs=lacks_crs)
    # Some sources count longitude from 0 to 360.
    if not np.any(x < 0) and np.mean(x > 180) > 0.1:
        x = np.where((x > 180) & (x <= 360), x - 360, x)
    return y, x


def _points_on_surface(geometry: np.ndarray) -> tuple[Floats, Floats]:
    points = shapely.point_on_surface(geometry)
    points[shapely.is_empty(points)] = None
    return shapely.get_x(points), shapely.get_y(points)


def _transformer_to_degrees(name: str, crs: CRS) -> Transformer:
    try:
        return Transformer.from_crs(crs, 4326, always_xy=True)
    except ProjError:
        raise InputError(
            f"The CRS of {name}, {crs.name}, cannot be converted to latitude and longitude. "
            "Give the positions in one that can, such as a UTM zone."
        ) from None


def _choose_points_in_degrees(geometry: np.ndarray, transformer: Transformer, x: Floats, y: Floats) -> None:
    """Overwrite `x` and `y` for lines and polygons, since the point that stands for one depends on its projection."""
    rows = np.flatnonzero(shapely.get_num_coordinates(geometry) > 1)
    in_degrees = make_valid(shapely.transform(geometry[rows], transformer.transform, interleaved=False))
    west, _, east, _ = shapely.bounds(in_degrees).T
    whole = east - west < 180  # a shape across the antimeridian is torn in degrees, and keeps its first point
    x[rows[whole]], y[rows[whole]] = _points_on_surface(in_degrees[whole])


def _parse_pairs(name: str, values: pd.Series, *, order_is_given: bool) -> tuple[Floats, Floats]:
    """Return latitude and longitude from cells that hold both.

    People write the latitude first. Arrays, and triples with commas as in KML, come in both orders.
    """
    parts = values.str.extract(PAIR).fillna("")
    first, second = numbers(parts[0]).to_numpy(), numbers(parts[1]).to_numpy()
    written = str(values.name)
    header = normalise_header(re.sub(r"[()\[\]]", " ", written)).replace("_", " ")
    if _LONGITUDE_FIRST.search(header) or parts[0].str.contains("[EW]").any():
        return second, first
    is_array = values.str.startswith("[") & (parts[0] != "")
    is_either = is_array | values.str.fullmatch(r"(?:[-\d.]+,){2}[-\d.]+")
    is_stated = _LATITUDE_FIRST.search(header) or written == _KOBO_POSITION or parts[0].str.contains("[NS]").any()
    if is_stated or not is_either.any():
        return first, second
    if order_is_given or (is_array.any() and _AS_IN_GEOJSON.search(header)) or _is_uninhabited(first[is_either]):
        return second, first
    if _is_uninhabited(second[is_either]):
        return first, second
    raise AmbiguousInputError(
        f"Column {values.name!r} of {name} has positions such as {values[is_either].iloc[0][:60]}, which programs "
        "write in both orders. Which comes first?",
        flags="Add --swap if the latitude does, or --no-swap if the longitude does.",
        option="swap",
        choices={"The latitude": True, "The longitude": False},
    )


def _is_uninhabited(latitude: Floats) -> bool:
    """Return whether many of some supposed latitudes are polar, or off the globe."""
    return bool(np.mean((latitude < _POLAR[0]) | (latitude > _POLAR[1])) > _MAX_OFF_GLOBE)


def _check_degrees(name: str, latitude: Floats, longitude: Floats, *, order_is_given: bool, lacks_crs: bool) -> None:
    """Raise a question if the coordinates are not degrees, or look swapped. `lacks_crs` is for a layer without one."""
    if np.mean((np.abs(latitude) > 180) | (np.abs(longitude) > 360)) > 0.5:
        raise _which_crs(name, longitude[0], latitude[0], lacks_crs=lacks_crs)
    off_globe = np.abs(latitude) > 90
    impossible = np.mean(off_globe) > _MAX_OFF_GLOBE
    middle = earth.centre(latitude, longitude)[0]
    polar = (middle < _POLAR[0] or middle > _POLAR[1]) and not order_is_given
    if (impossible or polar) and np.mean(np.abs(longitude) <= 90) > 0.9:
        choices = {"Exchange them": True}
        flags = "Add --swap to exchange them."
        if impossible:
            where = "off the globe"
        else:
            where = "in Antarctica" if middle < 0 else "near the North Pole"
            choices["Keep them as written"] = False
            flags = "Add --swap to exchange them, or --no-swap to keep them."
        question = f"Latitude and longitude look swapped in {name}: as written, its places are {where}."
        raise AmbiguousInputError(question, flags=flags, option="swap", choices=choices)
    # Small coordinates, such as a site plan's, would otherwise be read as degrees wherever they happen to fit.
    off_globe |= (longitude < -180) | (longitude > 360)
    if lacks_crs and np.mean(off_globe) > _MAX_OFF_GLOBE:
        raise _which_crs(name, longitude[off_globe][0], latitude[off_globe][0], lacks_crs=True)


def _which_crs(name: str, x: float, y: float, *, lacks_crs: bool) -> AmbiguousInputError:
    problem = f"The positions in {name} are not degrees (one is {x:.0f}, {y:.0f})"
    flags = "Name it with --crs, for example --crs EPSG:26918."
    if lacks_crs:
        problem += ", and it has no CRS"
        flags += " For a GeoDataFrame, use its set_crs method."
    return AmbiguousInputError(f"{problem}. Which CRS are they in?", flags=flags, option="crs")
