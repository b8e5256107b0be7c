"""The most that the reader takes. Each is far above what users bring, and stops a file from exhausting memory."""

import re

from geotext.errors import InputError

BYTES = 2 * 1024**3
UNPACKED_RATIO = 500  # real tables pack 3 to 30 times
ALWAYS_UNPACKED_BYTES = 64 * 1024**2
ROWS = 20_000_000
COLUMNS = 2_000
CELLS = 400_000_000
SHEET_CELLS = 30_000_000
TEXT_CHARACTERS = 10_000_000
NESTING = 32  # of JSON objects
ARCHIVE_NESTING = 2


def check_bytes(name: str, size: int, packed: int | None = None) -> None:
    """Raise InputError if a file is too large, or unpacks to too many times its `packed` size."""
    if size > BYTES:
        raise InputError(f"{name} holds more than {BYTES // 1024**3} GB, the limit for one file. Split it.")
    if packed is not None and size > unpacked_limit(packed):
        raise InputError(f"{name} unpacks to more than {UNPACKED_RATIO} times its size, which is past the limit.")


def unpacked_limit(packed: int) -> int:
    """Return the most bytes that an archive of this size may unpack to."""
    return min(BYTES, max(ALWAYS_UNPACKED_BYTES, packed * UNPACKED_RATIO))


def check_shape(name: str, rows: int, columns: int) -> None:
    """Raise InputError if a table has too many rows, columns or cells."""
    for count, limit, what in ((rows, ROWS, "rows"), (columns, COLUMNS, "columns"), (rows * columns, CELLS, "cells")):
        if count > limit:
            raise InputError(f"{name} has more than {limit:,} {what}, the limit for one file.")


def check_sheet(name: str, xml: bytes) -> None:
    """Raise InputError if an Excel sheet's XML spans too many cells.

    A sheet is read as a full rectangle, so one stray cell in its far corner would take all memory.
    """
    letters = b"  A"  # the last column's, padded so that "Z" sorts before "AA"
    rows = 0
    for cell in re.finditer(rb'c r="([A-Z]{1,3})(\d{1,9})"[^>/]*>', xml):
        letters = max(letters, cell[1].rjust(3))
        rows = int(cell[2])
    columns = sum((letter - 64) * 26**place for place, letter in enumerate(letters.strip()[::-1]))
    if rows * columns > SHEET_CELLS:
        raise InputError(f"A sheet of {name} spans more than {SHEET_CELLS:,} cells, the limit. Look for stray cells.")
