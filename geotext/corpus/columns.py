"""Guesses which column holds the text, the position, the time, the author and so on."""

from dataclasses import fields, replace
from typing import Any

import geopandas as gpd
import pandas as pd

from geotext.corpus import place_boxes, positions, text_columns
from geotext.corpus.batched import is_filled
from geotext.corpus.column_names import NAMES, ROW_INDEX, headed_as, normalise_header
from geotext.corpus.header_detection import OVERFLOW
from geotext.corpus.options import Columns
from geotext.errors import CORRECTIONS, InputError, OptionError

_AIRBNB_TEXT = ("name", "description", "neighborhood_overview")
_SAMPLE_ROWS = 500
CHOOSE_AXES = f"Choose “Latitude” and “Longitude” under “{CORRECTIONS}”"


def is_inside_airbnb(table: pd.DataFrame) -> bool:
    """Return whether the table holds listings from Inside Airbnb, even if it has lost its coordinates or its ids."""
    headers = set(table)
    return "host_id" in headers and len({"name", "room_type", "neighborhood_overview"} & headers) > 1


def is_twarc(table: pd.DataFrame) -> bool:
    """Return whether the table holds tweets from twarc-csv, which writes a line break as a backslash and n."""
    return {"conversation_id", "author.username"} <= set(table)


def resolve(name: str, table: pd.DataFrame, given: Columns) -> Columns:
    """Return the column for every role, guessing those not given. A role that no column plays is ""."""
    headers = [column for column in table.select_dtypes("str") if column != OVERFLOW]
    chosen: dict[str, Any] = {}
    for setting in fields(given):
        value = getattr(given, setting.name)
        if value is None:
            continue
        if setting.name == "text":
            chosen["text"] = tuple(_find(name, headers, column) for column in value)
        else:
            chosen[setting.name] = _find(name, headers, value)
    columns = replace(Columns(), **chosen)
    if is_inside_airbnb(table):
        # Its dates tell when it was collected, and its neighbourhood columns are the answer, not the hosts' words.
        text = tuple(column for column in _AIRBNB_TEXT if column in table)
        preset: dict[str, Any] = {"text": text, "author": "host_id", "time": "", "label": "", "group": ""}
        columns = replace(columns, **{role: value for role, value in preset.items() if role not in chosen})
    sample, filled_share = {}, {}
    for column in headers:
        if column not in columns.named():
            filled = table[column][is_filled(table[column])]
            if len(filled):
                filled_share[column] = len(filled) / len(table)
                sample[column] = filled.iloc[:: len(filled) // _SAMPLE_ROWS + 1]
    columns = _with_position(name, columns, sample, filled_share, has_geometry=isinstance(table, gpd.GeoDataFrame))
    for role in ("id", "time", "author", "label", "group"):
        if getattr(columns, role) is None:
            free = _without_role(sample, columns)
            guess: dict[str, Any] = {
                role: _guess_time(free) if role == "time" else next(iter(headed_as(free, role)), "")
            }
            columns = replace(columns, **guess)
    if headers and given.id is None and not columns.id:
        first = headers[0]
        if first not in columns.named() and _is_row_index(table[first]):
            columns = replace(columns, id=first)
    if columns.text is None:
        columns = replace(columns, text=text_columns.guess(_without_role(sample, columns), filled_share))
    has_no_header = all(map(str.isdecimal, headers))
    if not columns.label and given.label is None and has_no_header:
        columns = replace(columns, label=_guess_label(_without_role(sample, columns)))
    return columns


def _without_role(sample: dict[str, pd.Series], columns: Columns) -> dict[str, pd.Series]:
    return {column: values for column, values in sample.items() if column not in columns.named()}


def _find(name: str, headers: list[str], wanted: str) -> str:
    """Return the header that the user means by a name, in any case, or by a number from 1."""
    alike = [header for header in headers if normalise_header(header) == normalise_header(wanted)]
    if not wanted or wanted in headers:
        return wanted
    if alike:
        return alike[0]
    if wanted.isdecimal() and 0 < int(wanted) <= len(headers):
        return headers[int(wanted) - 1]
    raise InputError(f"{name} has no column {wanted!r}. Its columns are: {', '.join(headers)}.")


def _with_position(
    name: str, columns: Columns, sample: dict[str, pd.Series], filled: dict[str, float], *, has_geometry: bool
) -> Columns:
    """Return the columns with `lat`, `lon` and `position` settled."""

    def guess_axis(role: str) -> str:
        usual = NAMES[role][:4]
        anywhere = set(usual) - {"long"}  # "long" is a coordinate only at the end: geo_long, but not long_term
        candidates = headed_as(sample, role)
        for column in sample:
            words = normalise_header(column).split("_")
            if anywhere & set(words) or words[-1] in usual:
                candidates.append(column)
        return next((c for c in candidates if positions.numbers(sample[c]).notna().any()), "")

    if columns.position or (has_geometry and not (columns.lat or columns.lon)):
        return replace(columns, lat="", lon="", position=columns.position or "")
    lat = guess_axis("lat") if columns.lat is None else columns.lat
    lon = guess_axis("lon") if columns.lon is None else columns.lon
    is_open = columns.position is None and columns.lat is None and columns.lon is None
    placed = filled.get(lat, 0) if lat and lon else 0
    # Of two ways to give a position, one that is mostly empty does not displace the other.
    if is_open and (position := _guess_position({c: own for c, own in sample.items() if filled[c] > 2 * placed})):
        return replace(columns, lat="", lon="", position=position)
    if lat and lon:
        return replace(columns, lat=lat, lon=lon, position="")
    if lat or lon:
        problem = f"{name} has readable numbers for only one of latitude and longitude ({lat or lon})"
        raise OptionError(f"{problem}.", flags="Name both with --lat and --lon.", controls=f"{CHOOSE_AXES}.")
    precise = [c for c, values in sample.items() if values.str.fullmatch(r"\s*-?\d{1,3}[.,]\d{4,}\s*").mean() > 0.8]
    north, east = ([c for c in precise if way in normalise_header(c).split("_")] for way in ("north", "east"))
    if north and east and columns.lat is None:
        return replace(columns, lat=north[0], lon=east[0], position="")
    if len(precise) > 1 and columns.lat is None:
        pair = " and ".join(precise[:2])
        problem = f"Columns {pair} of {name} look like coordinates, but no header says which is which"
        raise OptionError(
            f"{problem}.",
            flags='Name them with --lat and --lon, or give --lat "" --lon "" for no positions.',
            controls=f"{CHOOSE_AXES}, or “(none)” for both.",
        )
    return replace(columns, lat="", lon="", position="")


def _guess_position(sample: dict[str, pd.Series]) -> str:
    """Return the column that holds whole positions, as shapes or as numbers, or ""."""
    sample = {column: values for column, values in sample.items() if not place_boxes.is_box(column)}
    headed = headed_as(sample, "position")

    def mostly(column: str, pattern: str) -> bool:
        return bool(sample[column].str.match(pattern).mean() > 0.5)

    def is_pair(column: str) -> bool:
        # Three or four numbers under any other header are a position only if they are as precise as one.
        is_plausible = column in headed or mostly(column, r"\D*\d+\.\d{3,}\D+\d+\.\d{3}")
        return mostly(column, positions.PAIR if is_plausible else positions.BARE_PAIR)

    found = [column for column in sample if mostly(column, positions.SHAPE)] + list(filter(is_pair, sample))
    return next((column for column in (*headed, *found) if column in found), "")


def _guess_time(sample: dict[str, pd.Series]) -> str:
    """Return the first column that has the header and the values of a time, or ""."""
    date_pattern = r".*(\d{1,4}[-/.]\d{1,2}[-/.]\d{1,4}|\d.*[A-Za-z]{3}.*\d{2}|[A-Za-z]{3}.*\d.*\d{2}).*|[\d.]{4,20}"
    words = {"date", "time", "datetime", "timestamp", "at", "dt", "datum", "fecha"}
    candidates = (*headed_as(sample, "time"), *(c for c in sample if words & set(normalise_header(c).split("_"))))
    return next((c for c in candidates if sample[c].str[:60].str.fullmatch(date_pattern).mean() > 0.5), "")


def _is_row_index(column: pd.Series) -> bool:
    """Return whether a column has no real name and numbers the rows, as pandas and R write the first one."""
    unnamed = normalise_header(str(column.name)) in ROW_INDEX
    return bool(unnamed and column.str.fullmatch(r"\s*\d+\s*").all() and column.is_unique)


def _guess_label(sample: dict[str, pd.Series]) -> str:
    """Return the only column of a few short words, or "". This is for a file with no header."""
    few = [
        column
        for column, values in sample.items()
        if 2 <= values.nunique() <= min(12, len(values) // 4) and values.str.fullmatch(r"\D{1,30}").all()
    ]
    return few[0] if len(few) == 1 else ""
