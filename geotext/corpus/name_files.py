"""Reads the names that a user wants footprints for, from a file, a table or a list."""

import os
from collections.abc import Iterable, Mapping
from typing import NamedTuple, TypeAlias

import pandas as pd

from geotext.corpus import area_files
from geotext.corpus.options import Source, Upload
from geotext.errors import InputError

NamesLike: TypeAlias = Source | Iterable[str]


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
    spellings_by_term: dict[str, list[str]] = {}
    for entry in entries:
        if not isinstance(entry, str):
            raise TypeError(f"Each name must be a string, not {type(entry).__name__}.")
        if spellings := [" ".join(spelling.split()) for spelling in entry.split("|") if spelling.strip()]:
            spellings_by_term.setdefault(spellings[0], []).extend(spellings)
    if not spellings_by_term:
        raise InputError("The list of names is empty.")
    return tuple(OwnName(term, tuple(dict.fromkeys(spellings))[1:]) for term, spellings in spellings_by_term.items())
