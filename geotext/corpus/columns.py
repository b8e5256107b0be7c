"""Guesses which column holds the text, the position, the time, the author and so on."""

from dataclasses import fields, replace
from typing import Any

import geopandas as gpd
import pandas as pd

from geotext.corpus import positions
from geotext.corpus.column_names import NAMES, ROW_INDEX, normalise_header
from geotext.corpus.header_detection import OVERFLOW
from geotext.corpus.options import Columns
from geotext.errors import InputError

_AIRBNB_TEXT = ("name", "description", "neighborhood_overview")
_SAMPLE_ROWS = 500


def is_inside_airbnb(table: pd.DataFrame) -> bool:
    """Return whether the table holds listings from Inside Airbnb, even if it has lost its coordinates or its ids."""
    headers = set(table)
    return {"name", "host_id"} <= headers and bool({"room_type", "neighborhood_overview"} & headers)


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
    sample = {}
    for column in headers:
        if column not in columns.named():
            filled = table[column][table[column] != ""]
            if len(filled):
                sample[column] = filled.iloc[:: len(filled) // _SAMPLE_ROWS + 1]
    columns = _with_position(name, columns, sample, has_geometry=isinstance(table, gpd.GeoDataFrame))
    for role in ("id", "time", "author", "label", "group"):
        if getattr(columns, role) is None:
            free = _without_role(sample, columns)
            guess: dict[str, Any] = {
                role: _guess_time(free) if role == "time" else next(iter(_headed_as(free, role)), "")
            }
            columns = replace(columns, **guess)
    if headers and given.id is None and not columns.id:
        first = headers[0]
        if first not in columns.named() and _is_row_index(table[first]):
            columns = replace(columns, id=first)
    if columns.text is None:
        columns = replace(columns, text=_guess_text(_without_role(sample, columns)))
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


def _headed_as(sample: dict[str, pd.Series], role: str) -> list[str]:
    """Return the columns whose headers are usual for a role, best first."""
    return [column for name in NAMES[role] for column in sample if normalise_header(column) == name]


def _with_position(name: str, columns: Columns, sample: dict[str, pd.Series], *, has_geometry: bool) -> Columns:
    """Return the columns with `lat`, `lon` and `position` settled."""

    def guess_axis(role: str) -> str:
        usual = NAMES[role][:4]
        anywhere = set(usual) - {"long"}  # "long" is a coordinate only at the end: geo_long, but not long_term
        candidates = _headed_as(sample, role)
        for column in sample:
            words = normalise_header(column).split("_")
            if anywhere & set(words) or words[-1] in usual:
                candidates.append(column)
        return next((c for c in candidates if positions.numbers(sample[c]).notna().any()), "")

    if columns.position or (has_geometry and not (columns.lat or columns.lon)):
        return replace(columns, lat="", lon="", position=columns.position or "")
    lat = guess_axis("lat") if columns.lat is None else columns.lat
    lon = guess_axis("lon") if columns.lon is None else columns.lon
    if lat and lon:
        return replace(columns, lat=lat, lon=lon, position="")
    if columns.position is None and columns.lat is None and columns.lon is None:
        shapes = [c for c, values in sample.items() if values.str.match(positions.SHAPE).mean() > 0.5]
        pairs = [c for c, values in sample.items() if values.str.fullmatch(positions.PAIR).mean() > 0.5]
        if found := [c for c in (*_headed_as(sample, "position"), *shapes, *pairs) if c in shapes or c in pairs]:
            return replace(columns, lat="", lon="", position=found[0])
    if lat or lon:
        problem = f"{name} has readable numbers for only one of latitude and longitude ({lat or lon})"
        raise InputError(f"{problem}. Name both with --lat and --lon.")
    precise = [c for c, values in sample.items() if values.str.fullmatch(r"\s*-?\d{1,3}[.,]\d{4,}\s*").mean() > 0.8]
    if len(precise) > 1 and columns.lat is None:
        pair = " and ".join(precise[:2])
        problem = f"Columns {pair} of {name} look like coordinates, but no header says which is which"
        raise InputError(f'{problem}. Name them with --lat and --lon, or give --lat "" --lon "" for no positions.')
    return replace(columns, lat="", lon="", position="")


def _guess_time(sample: dict[str, pd.Series]) -> str:
    """Return the first column that has the header and the values of a time, or ""."""
    date_pattern = r".*(\d{1,4}[-/.]\d{1,2}[-/.]\d{1,4}|\d.*[A-Za-z]{3}.*\d{2}|[A-Za-z]{3}.*\d.*\d{2}).*|[\d.]{4,20}"
    words = {"date", "time", "datetime", "timestamp", "at", "dt", "datum", "fecha"}
    candidates = (*_headed_as(sample, "time"), *(c for c in sample if words & set(normalise_header(c).split("_"))))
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


def _guess_text(sample: dict[str, pd.Series]) -> tuple[str, ...]:
    """Return the text columns: titles and bodies by their headers, or else the wordiest column."""
    words = {
        column: values.str[:2000].str.count(r"[^\s\d_.,:;/-]{2,}").mean()
        for column, values in sample.items()
        if values.str.match(r'https?://\S+$|[\[{]["{\[]').mean() < 0.5
    }
    titles, bodies = _headed_as(sample, "title"), _headed_as(sample, "body")
    # Beside other text, a short "name" is a person's.
    titles += [column for column in _headed_as(sample, "name") if words.get(column, 0) > 2.5]
    if not bodies:
        others = {column: count for column, count in words.items() if column not in titles}
        longest = max(others, key=others.__getitem__, default="")
        addresses = [
            column
            for column in others
            if "address" in normalise_header(column) and "mail" not in normalise_header(column)
        ]
        if others.get(longest, 0) >= (6 if titles else 0.5):
            bodies = [longest]
        elif titles:  # an advertisement that is only a title says where it is in its address line
            bodies = addresses[:1]
    return (*titles, *bodies)
