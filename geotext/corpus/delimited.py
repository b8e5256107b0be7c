"""Reads CSV, TSV and other delimited text, detecting the encoding and the separator."""

import csv
import io
import re
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import replace
from itertools import chain, islice
from pathlib import PurePosixPath
from statistics import median_low
from typing import IO

import chardet
import pandas as pd

from geotext.corpus import formats, header_detection, limits
from geotext.corpus.options import Columns, ReadOptions
from geotext.errors import CORRECTIONS, InputError, OptionError

TABLE_SUFFIXES = (".csv", ".tsv", ".tab")
LINE_SUFFIXES = (".txt", ".text", "")
_CODE = re.compile(r"\s*[!-~]*\d[!-~]*\s*")  # a number or an id
_GOES_ON = re.compile("[ \u0e00-\u0e7f\u3040-\u9fff]")
_SEPARATORS = "\t;,|"
_QUOTED = re.compile(r'"(?:[^"]|"")*+"')
csv.field_size_limit(max(csv.field_size_limit(), limits.TEXT_CHARACTERS))


def detect_encoding(data: bytes) -> str | None:
    """Return the encoding of some bytes, or None if they are not text."""
    era = chardet.EncodingEra.MODERN_WEB
    return chardet.detect(data, encoding_era=era, prefer_superset=True, max_bytes=len(data))["encoding"]


def wrong_encoding(name: str, encoding: str, cause: Exception) -> OptionError:
    """Return the error for a file whose bytes are not in the encoding that was tried."""
    return OptionError(
        f"{name} cannot be read as {encoding} ({cause}).",
        flags="Name its encoding with --encoding.",
        controls=f"Name its “Encoding” under “{CORRECTIONS}”.",
    )


def encoding_of(name: str, data: bytes) -> str:
    """Return the encoding of a file's bytes, or raise InputError if they are not text."""
    if encoding := detect_encoding(data):
        return encoding
    raise InputError(f"{name} is not text, nor a format that geotext reads.")


@contextmanager
def decoding(name: str, open_file: Callable[[], IO[bytes]], encoding: str) -> Iterator[Callable[[], Iterator[str]]]:
    """Yield a function that iterates over the lines, since a large file as one string takes four times the room."""

    def lines() -> Iterator[str]:
        stream = opened.enter_context(io.TextIOWrapper(open_file(), encoding, newline=""))
        return chain([stream.readline().removeprefix("\ufeff")], stream)

    try:
        with ExitStack() as opened:
            yield lines
    except (UnicodeError, LookupError) as error:
        raise wrong_encoding(name, encoding, error) from None


def decode(name: str, data: bytes, encoding: str | None) -> str:
    """Return a file's bytes as text, in the given encoding or a detected one."""
    if not data:
        return ""
    with decoding(name, lambda: io.BytesIO(data), encoding or encoding_of(name, data)) as lines:
        return "".join(lines())


def read(name: str, data: bytes, options: ReadOptions) -> pd.DataFrame:
    """Return a delimited file as a DataFrame of text."""
    options = replace(options, encoding=options.encoding or encoding_of(name, data))
    return header_detection.join(batches(name, lambda: io.BytesIO(data), options))


def batches(name: str, open_file: Callable[[], IO[bytes]], options: ReadOptions) -> Iterator[pd.DataFrame]:
    """Yield a delimited file's rows, some at a time. The options must give its encoding."""
    separator = {"tab": "\t", "\\t": "\t"}.get(options.separator or "", options.separator)
    if separator is not None and (len(separator) != 1 or separator in '"\r\n'):
        raise InputError(f"The separator must be one character, or the word tab, not {separator!r}.")
    with decoding(name, open_file, str(options.encoding)) as lines:
        sample = "".join(line[:200_000] for line in islice(lines(), 5_000))[:200_000]
        if separator is None:
            separator = max(_SEPARATORS, key=lambda candidate: _separator_score(sample, candidate))
            suffix = PurePosixPath(name).suffix.lower()
            if suffix not in TABLE_SUFFIXES and not _is_table(sample, separator):
                if suffix not in LINE_SUFFIXES:
                    raise formats.refusal(name, f"a {suffix} file")
                yield from _read_lines(name, lines(), options)
                return
        # Most programs write TSV with no quoting. Where every line is a whole row, an odd quotation mark is only text.
        widths = Counter(line.count("\t") for line in lines() if line.strip()) if separator == "\t" else Counter()
        line_by_line = len(widths) == 1 and widths.total() > 1
        rows = map(_tab_cells, lines()) if line_by_line else _csv_rows(name, lines(), separator)
        yield from header_detection.batches(name, rows, options)


def _is_table(sample: str, separator: str) -> bool:
    """Return whether a separator parts a sample into columns, and is not just the punctuation of its sentences."""
    rows = _sample_rows(sample, separator)
    width = median_low(map(len, rows or [[]]))
    if any(len(row) == width and header_detection.has_known_headers(row, Columns(), at_least=2) for row in rows[:30]):
        return True
    if _separator_score(sample, separator)[0] < 0.9:
        return False
    if separator == "\t" or any(all(map(_CODE.fullmatch, column)) for column in zip(*rows[1:], strict=False)):
        return True
    # A sentence's comma has a space after it, except in the scripts that have no spaces.
    return sum(bool(_GOES_ON.match(cell)) for row in rows for cell in row[1:]) <= len(rows) / 2


def _read_lines(name: str, lines: Iterator[str], options: ReadOptions) -> Iterator[pd.DataFrame]:
    """Return the batches of a file with one text to a line. Its first line is a header only if usual or named."""
    first = next(lines)
    if options.header_row is None:
        options = replace(options, header_row=int(header_detection.has_known_headers([first], options.columns)))
    return header_detection.batches(name, ([line.rstrip("\r\n")] for line in chain([first], lines)), options)


def _sample_rows(sample: str, separator: str) -> list[list[str]]:
    return [row for row in islice(csv.reader(io.StringIO(sample, newline=""), delimiter=separator), 200) if row]


def _separator_score(sample: str, separator: str) -> tuple[float, bool]:
    """Return a separator's score: the share of the first rows that it cuts into the usual number of cells.

    The second item breaks the tie in favour of the comma when no separator cuts anything.
    """
    rows = _sample_rows(sample, separator)
    width, count = Counter(len(row) for row in rows or [[]]).most_common(1)[0]
    if width > 1:
        return count / len(rows), False
    return 0, separator == ","


def _tab_cells(line: str) -> list[str]:
    cells = line.rstrip("\r\n").split("\t")
    return [cell[1:-1].replace('""', '"') if _QUOTED.fullmatch(cell) else cell for cell in cells]


def _csv_rows(name: str, lines: Iterator[str], separator: str) -> Iterator[list[str]]:
    # Strict, because a lenient reader lets one open quotation mark swallow the rows that follow it.
    reader = csv.reader(lines, delimiter=separator, strict=True, skipinitialspace=separator != " ")
    line = 0
    try:
        for row in reader:
            line = reader.line_num
            yield row
    except csv.Error as error:
        if "field limit" in str(error):
            problem = f"a cell is longer than the limit of {limits.TEXT_CHARACTERS:,} characters"
        elif "end of data" in str(error):
            problem = "a quotation mark is never closed, so the file may be incomplete"
        else:
            problem = 'a cell opens with a quotation mark but does not end with one. Write marks inside a cell as ""'
        raise InputError(f"{name}, line {line + 1}: {problem}.") from None
