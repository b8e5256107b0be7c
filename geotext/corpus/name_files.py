"""Reads the names that a user wants footprints for, from a file, a table or a list."""

import os
import re
import unicodedata
from collections.abc import Iterable, Mapping
from typing import NamedTuple

import pandas as pd

from geotext.corpus import area_files
from geotext.corpus.options import Source, Upload
from geotext.errors import InputError

type NamesLike = Source | Iterable[str]
_BAR = re.compile("[|\uff5c]")  # a Chinese keyboard types the wide one
_BULLET = re.compile(r"[-*•–·] ")
_NUMBER = re.compile(r"(\d+)[.)] (.+)")


class OwnName(NamedTuple):
    """A name as the user writes it, and the other spellings that they give for it."""

    term: str
    variants: tuple[str, ...] = ()


def read_own_names(source: NamesLike) -> tuple[OwnName, ...]:
    """Return the names in a list, in its order. One that is repeated letter for letter is returned once.

    Parameters
    ----------
    source
        The names themselves, or any file or table that `area_files.read_names` takes. A name's other spellings
        follow it after vertical bars, or stand in a column `variants`, joined in the same way.

    Examples
    --------
    >>> read_own_names(["Tanner Hill | Tan Hill", "", "Fenwick"])
    (OwnName(term='Tanner Hill', variants=('Tan Hill',)), OwnName(term='Fenwick', variants=()))
    """
    if isinstance(source, str | os.PathLike | Upload | pd.DataFrame):
        table = area_files.read_names(source, with_variants=True)
        entries = (table["name"] + "|" + table["variants"]).tolist()
    elif isinstance(source, Iterable) and not isinstance(source, Mapping):
        entries = pd.Series(list(source), dtype=object).dropna().tolist()
    else:
        raise TypeError(f"Expected a list of names, a DataFrame or a path, not {type(source).__name__}.")
    rows = [spellings for spellings in map(_spellings, entries) if spellings]
    spellings_by_term: dict[str, list[str]] = {}
    for term, (_, *variants) in zip(_without_numbering([row[0] for row in rows]), rows, strict=True):
        spellings_by_term.setdefault(term, [term]).extend(variants)
    if not spellings_by_term:
        raise InputError("The list of names is empty.")
    return tuple(OwnName(term, tuple(dict.fromkeys(spellings))[1:]) for term, spellings in spellings_by_term.items())


def _spellings(entry: object) -> list[str]:
    """Return the spellings in one entry, without the bullet or the code fence of a list that was pasted."""
    if not isinstance(entry, str):
        raise TypeError(f"Each name must be a string, not {type(entry).__name__}.")
    line = " ".join(unicodedata.normalize("NFC", entry).split())
    if line.startswith("```"):
        return []
    if bullet := _BULLET.match(line):
        line = line[bullet.end() :]
    return [spelling for part in _BAR.split(line) if (spelling := part.strip(" ,;"))]


def _without_numbering(terms: list[str]) -> list[str]:
    """Return the terms without numbers that only count them. Those of "1. Bezirk" and "2. Bezirk" are their names."""
    found = [match for match in map(_NUMBER.fullmatch, terms) if match]
    counts_them = [int(match[1]) for match in found] == list(range(1, len(terms) + 1))
    return [match[2] for match in found] if counts_them and len({match[2] for match in found}) > 1 else terms
