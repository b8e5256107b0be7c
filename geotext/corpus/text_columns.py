"""Guesses which columns hold people's own words."""

from collections.abc import Mapping

import pandas as pd

from geotext.corpus.column_names import NAMES, field_name, headed_as

_TEXT_WORDS = {"text", "comment", "comments", "description", "message", "review", "answer"}
_GEOCODED_WORDS = {"formatted", "geocoded", "geocode", "geocoder", "matched", "match", "display"}
_NEARLY_EMPTY = 0.3  # filled so seldom, beside a column of free text, a column is not the body whatever its header
_MIN_WORDS_BESIDE_TITLE = 6
_MAX_ADDRESS_HEADER_WORDS = 3
_MAX_OPTIONS = 12
_NUMBER_AND_POSTCODE = r"[0-9] .*\b(?:[0-9]{4,6}|[0-9][A-Z]{2})\b"
_OF_THE_AUTHOR = ("user.", "author.", "owner.")  # such as a biography


def guess(sample: Mapping[str, pd.Series], filled: Mapping[str, float]) -> tuple[str, ...]:
    """Return the text columns: titles and bodies by their headers, or else the column with the most free text.

    `sample` has some of each column's filled cells, and `filled` the share of its cells that are.
    """
    words = {
        column: _mean_words(values)
        for column, values in sample.items()
        if values.str.match(r'https?://\S+$|[\[{]["{\[]').mean() < 0.5
    }
    titles, bodies = headed_as(sample, "title"), headed_as(sample, "body")
    # Beside other text, a short "name" is a person's.
    titles += [column for column in headed_as(sample, "name") if words.get(column, 0) > 2.5]
    others = [
        column
        for column in words
        if column not in (*titles, *bodies) and words[column] >= 0.5 and not column.startswith(_OF_THE_AUTHOR)
    ]
    addresses = [column for column in others if _is_address(column, sample[column])]

    def amount(column: str) -> float:
        variety = sample[column].nunique() / len(sample[column])
        is_headed_as_text = not _TEXT_WORDS.isdisjoint(field_name(column).split("_")) or column.endswith("?")
        return float(words[column] * filled[column] * variety**0.5 * (3 if is_headed_as_text else 1))

    candidates = [column for column in others if column not in addresses]
    # However long a survey's options are, they are not the words of those who chose them.
    if any(_is_free_text(sample[column], words[column]) and filled[column] >= _NEARLY_EMPTY for column in candidates):
        candidates = [column for column in candidates if not _is_choice(sample[column])]
    best = max(candidates, key=amount, default=None)
    if bodies:
        most_filled = max(filled[column] for column in bodies)
        if best and most_filled < _NEARLY_EMPTY * filled[best] and _is_free_text(sample[best], words[best]):
            bodies = [best]
    elif best and (not titles or words[best] >= _MIN_WORDS_BESIDE_TITLE):
        bodies = [best]
    elif titles:
        # An advertisement that is only a title says where it is in its address line, if a person typed that.
        bodies = [column for column in addresses if not _is_geocoded(column, sample[column])][:1]
    else:
        bodies = addresses[:1]
    # A GPS unit may write one text in two fields.
    return tuple({tuple(sample[column]): column for column in reversed([*titles, *bodies])}.values())[::-1]


def _mean_words(values: pd.Series) -> float:
    """A code with a digit in it, such as half of a postcode, is no word."""
    without_codes = values.str[:2000].str.replace(r"[A-Za-z:]*\d[A-Za-z\d-]*", " ", regex=True)
    return float(without_codes.str.count(r"[^\s\d_.,:;/-]{2,}").mean())


def _is_free_text(values: pd.Series, words: float) -> bool:
    return words >= _MIN_WORDS_BESIDE_TITLE - 1 and values.nunique() > len(values) / 2


def _is_choice(values: pd.Series) -> bool:
    return bool(values.nunique() <= min(_MAX_OPTIONS, len(values) / 2))


def _is_address(column: str, values: pd.Series) -> bool:
    words = field_name(column).split("_")
    if len(words) <= _MAX_ADDRESS_HEADER_WORDS and not set(NAMES["address"]).isdisjoint(words):
        return "mail" not in field_name(column) and "?" not in column
    # Under any header, a geocoder's lines are names, in several parts or with a postcode, and end alike.
    is_sentence = values.str.count(r" \p{Ll}") > values.str.count(" ") / 2
    has_parts = (values.str.count(", ") >= 2) | values.str.contains(_NUMBER_AND_POSTCODE)
    endings = values[has_parts & ~is_sentence].str.replace(r"\S*\d\S*", "", regex=True).str.split().str[-1].dropna()
    return bool(len(endings) > 1 and endings.value_counts().iloc[0] > 0.7 * len(values))


def _is_geocoded(column: str, values: pd.Series) -> bool:
    """Return whether an address line is a geocoder's or a register's, and so holds official names."""
    is_formal = (values.str.count(",") >= 2) | values.str.contains(r"^[0-9]|[0-9]{4}|[0-9][A-Z]{2}\b")
    return not _GEOCODED_WORDS.isdisjoint(field_name(column).split("_")) or bool(is_formal.mean() > 0.5)
