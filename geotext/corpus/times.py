"""Parses dates and times: ISO, written out in several languages, Unix times and spreadsheet day numbers."""

import warnings
from collections.abc import Iterator

import numpy as np
import pandas as pd

from geotext.corpus.column_names import PLAIN_NUMERALS
from geotext.errors import AmbiguousInputError, InputError

_DAY_AND_MONTH = r"^(?:[A-Za-z]+,? )?(\d{1,2})[-/. ] ?(\d{1,2})[-/. ] ?(\d{4}|\d{2})\b,?(.*)$"
_COMMON_FORMATS = ("ISO8601", "%a %b %d %H:%M:%S %z %Y", "%Y-%m-%d %I:%M:%S %p", "%Y-%m-%d %I:%M %p")
_PARSED_AT_ONCE = 200_000  # since pandas makes a Python string of each
_UTC_OFFSET_HOURS = {
    "EDT": -4,
    "EST": -5,
    "CDT": -5,
    "MDT": -6,
    "MST": -7,
    "PDT": -7,
    "PST": -8,
    "CET": 1,
    "CEST": 2,
    "EET": 2,
    "EEST": 3,
}
_MONTHS = {
    "Jan": "janvier janv januar januari enero ene gennaio janeiro",
    "Feb": "février févr februar februari febrero febbraio fevereiro",
    "Mar": "mars märz maart marzo março",
    "Apr": "avril avr abril abr aprile",
    "May": "mai mei mayo maggio maio",
    "Jun": "juin juni junio giugno junho",
    "Jul": "juillet juil juli julio luglio julho",
    "Aug": "août augustus agosto",
    "Sep": "septembre septiembre settembre setembro",
    "Oct": "octobre oktober okt octubre ottobre outubro",
    "Nov": "novembre noviembre novembro",
    "Dec": "décembre déc dezember dez diciembre dic dicembre dezembro",
}


def read(name: str, values: pd.Series, *, day_first: bool | None) -> pd.Series:
    """Return times in UTC, NaT where a cell holds none. A time that names no zone is kept as written."""
    codes, distinct = pd.factorize(values.str.strip().str[:80])
    text = pd.Series(distinct, dtype="str")
    foreign = ~text.str.isascii()
    text = text.mask(foreign, text[foreign].str.translate(PLAIN_NUMERALS))
    times = _from_numbers(text)
    unparsed = text[times.isna() & text.str.contains(r"\d.*\d.*\d") & ~text.str.fullmatch(r"[-\d]?\d*\.?\d*")]
    unparsed = _year_first(name, unparsed, day_first)
    if unparsed.str.contains("[SDE]T").any():
        for zone, hours in _UTC_OFFSET_HOURS.items():
            unparsed = unparsed.str.replace(rf"\b{zone}\b", f"{hours:+03}00", regex=True)
    for first in range(0, len(unparsed), _PARSED_AT_ONCE):
        for parsed in _parse(unparsed.iloc[first : first + _PARSED_AT_ONCE]):
            times.iloc[parsed.index] = parsed
    return pd.Series(times.to_numpy()[codes], dtype="datetime64[us]")


def _parse(text: pd.Series) -> Iterator[pd.Series]:
    """Yield the times that each format reads, of those that the formats before it could not."""
    for form in (*_COMMON_FORMATS, "mixed"):
        if text.empty:
            return
        if form == "mixed":
            text = _in_english(text)
        with warnings.catch_warnings(action="ignore"):
            parsed = pd.to_datetime(text, format=form, utc=True, errors="coerce").dt.tz_localize(None)
        parsed = parsed[parsed.dt.year.between(1000, 2200)]
        yield parsed.astype("datetime64[us]")
        text = text.drop(parsed.index)


def to_timestamp(given: object) -> pd.Timestamp:
    """Return one date or time as the corpus holds them: in UTC if it names a zone, and otherwise as written."""
    try:
        time = pd.Timestamp(given)
    except TypeError, ValueError:
        time = pd.NaT
    if pd.isna(time):
        raise InputError(f"{given!r} is not a date. Write one as 2025-03-31.")
    return time if time.tz is None else time.tz_convert(None)


def _from_numbers(text: pd.Series) -> pd.Series:
    """Return the times written as numbers, and NaT for the rest.

    Their sizes tell apart years, spreadsheet days, 20240105, and seconds to nanoseconds since 1970.
    """
    number = (
        pd.to_numeric(text[~text.str.contains(":", regex=False)], errors="coerce").astype(float).reindex(text.index)
    )
    microseconds = pd.Series(np.nan, index=text.index)
    # 1 January 1970 is a spreadsheet's day 25,569.
    microseconds = microseconds.mask(number.between(10_000, 80_000), ((number - 25_569) * 86_400).round() * 1e6)
    for per_second in (1, 1e3, 1e6, 1e9):
        microseconds = microseconds.mask((number / per_second).between(1e8, 5e9), number * (1e6 / per_second))
    times = pd.to_datetime(microseconds.round().astype("Int64"), unit="us").astype("datetime64[us]")
    for digits, form in ((4, "%Y"), (8, "%Y%m%d"), (14, "%Y%m%d%H%M%S")):
        compact = text[text.str.fullmatch(rf"(1[89]|20)\d{{{digits - 2}}}")]
        times[compact.index] = pd.to_datetime(compact, format=form, errors="coerce").astype("datetime64[us]")
    return times


def _year_first(name: str, text: pd.Series, day_first: bool | None) -> pd.Series:
    """Return dates like 05/01/2024 in ISO order. The column as a whole shows whether the day comes first."""
    parts = text[text.str.match(_DAY_AND_MONTH)].str.extract(_DAY_AND_MONTH)
    if parts.empty:
        return text
    first, second = parts[0].astype(int), parts[1].astype(int)
    if day_first is None:
        days = first.between(13, 31) & (second <= 12)
        months = second.between(13, 31) & (first <= 12)
        if days.any() and months.any():
            both = f"{text[days.idxmax()]} and {text[months.idxmax()]}"
            raise InputError(f"{name} mixes day-first and month-first dates: {both}. Make them alike.")
        if not days.any() and not months.any() and (first != second).any():
            raise AmbiguousInputError(
                f"The dates in {name}, such as {text[(first != second).idxmax()]}, could be day-first or month-first.",
                flags="Say which with --day-first or --month-first.",
                option="day_first",
                choices={"The day comes first": True, "The month comes first": False},
            )
        day_first = bool(days.any())
    day, month = (parts[0], parts[1]) if day_first else (parts[1], parts[0])
    year = parts[2].astype(int)
    year = (year + np.select([year < 69, year < 100], [2000, 1900], 0)).astype("str")
    return text.mask(text.index.isin(parts.index), year + "-" + month.str.zfill(2) + "-" + day.str.zfill(2) + parts[3])


def _in_english(text: pd.Series) -> pd.Series:
    """Return the dates that have a year and a month, with the months' names in English."""
    for month, names in _MONTHS.items():
        text = text.str.replace(rf"(?i)(?:\.| de)? (?:{names.replace(' ', '|')})\.?(?: de)? ", f" {month} ", regex=True)
    text = text.str.replace(r"^(\d{4})[年.](\d{1,2})[月.](\d{1,2})日?", r"\1-\2-\3", regex=True)
    # Without a year and a month, the parser would fill in today's.
    return text[text.str.contains(r"^\d{4}[-/]\d|[A-Za-z]{3}.*\d{4}|\d[- ][A-Za-z]{3,}[- ]\d\d")]
