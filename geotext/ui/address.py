"""Reads the view from the page's address, and writes the address from the view.

The address is the one record of which corpus and filter a tab shows. Streamlit empties it on a move to another page,
so the session remembers the last one, to put it back. Pages change it only through this module.
"""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from datetime import date

import pandas as pd
import shapely
import streamlit as st

from geotext.corpus.narrowing import Narrowing
from geotext.errors import InputError
from geotext.service.view import View

Parameters = dict[str, list[str]]
_Values = tuple[str, ...]
FILTER = ("column", "values", "area", "author", "since", "until")
EARLIEST, LATEST = date(1700, 1, 1), date(2200, 12, 31)
_VIEW = ("corpus", *FILTER)
_SELECTIONS: tuple[str, ...] = (
    "spot",
    "name",
    "phrase",
    "within",
    "item",
    "drawn",
)  # picked on a page, and so of one corpus
_SELECTIONS += ("areas", "hold", "shape", "place", "versus", "said", "theme", "number")
# These tell of the visitor, or are words that they asked about, which a file has only if it is of them.
_PRIVATE = ("as", "reviewer", "text", "near", "spot", "drawn", "shape", "item", "phrase")
_REMEMBERED = "last address"
_HISTORY = "earlier addresses"
_DAY = pd.Timedelta(days=1)


def read() -> Parameters:
    """Return the corpus and the filter that the address asks for or, if it has neither, the last that it did."""
    given = {name: values for name in _VIEW if (values := list(filter(None, st.query_params.get_all(name))))}
    remembered: Parameters = st.session_state.get(_REMEMBERED, {})
    if not given:
        return dict(remembered)
    return {name: remembered[name] for name in ("corpus",) if name in remembered} | given


def write(parameters: Parameters, others: Mapping[str, Sequence[str]] | None = None) -> None:
    """Make the address hold this corpus and filter, and any `others`, as one step of the browser's history."""
    st.session_state[_REMEMBERED] = parameters
    wanted = {name: parameters.get(name, []) for name in _VIEW} | dict(others or {})
    if "corpus" in parameters and "corpus" not in st.query_params:
        for name in wanted:  # so that they are written in order, and one view has one address
            st.query_params.pop(name, None)
    _change(wanted)


def select(**choices: str | Sequence[str] | None) -> None:
    """Put choices in the address, or with None take them out. A widget that is bound to it does this for itself."""
    _change({name: [choice] if isinstance(choice, str) else choice or [] for name, choice in choices.items()})


def _change(wanted: Mapping[str, Sequence[str]]) -> None:
    """Set some parameters in one message to the browser, and note what they were for `catch_up`."""
    history: dict[str, tuple[set[_Values], _Values]] = st.session_state.setdefault(_HISTORY, {})
    changed: dict[str, Sequence[str]] = {}
    for name, values in wanted.items():
        given = tuple(st.query_params.get_all(name))
        earlier, latest = history.get(name, (set(), given))
        history[name] = (earlier | {given, latest}, tuple(values))
        if not given == latest == tuple(values):
            changed[name] = values
    if changed:
        st.query_params.update(changed)
    for name, values in changed.items():
        if not values:
            del st.query_params[name]


def catch_up(*, has_navigated: bool) -> None:
    """Put back the changes that the browser had not yet heard of when it asked for this run.

    Each request brings the browser's address, so a quick second action would otherwise undo the first. Only a visitor
    who `has_navigated`, by a link or by Back, means an earlier address. Callbacks run before this, so they should
    `select` only what they change, and not write back what they have read.
    """
    if has_navigated or "corpus" not in st.query_params:  # the link to the open page empties the address
        st.session_state.pop(_HISTORY, None)
    history = st.session_state.get(_HISTORY, {}).items()
    _change({name: latest for name, (earlier, latest) in history if tuple(st.query_params.get_all(name)) in earlier})


def switch_corpus(name: str | None) -> None:
    """Show the whole of another corpus, or with None the newest, and drop what was picked in the last."""
    write({"corpus": [name]} if name else {}, {selection: [] for selection in _SELECTIONS})


def first(parameters: Parameters, name: str) -> str | None:
    """Return a parameter's one value, or None if it has none."""
    return next(iter(parameters.get(name, [])), None)


def day(parameters: Parameters, name: str) -> date | None:
    """Return a parameter as a date, or raise InputError if it is something else."""
    text = first(parameters, name)
    if text is None:
        return None
    with suppress(ValueError):
        if EARLIEST <= (given := date.fromisoformat(text)) <= LATEST:
            return given
    raise InputError(
        f"The address has {name}={text}, which is not a date from {EARLIEST.year} to {LATEST.year}, such as 2025-03-31."
    )


def narrowing_of(parameters: Parameters, areas: Mapping[str, shapely.Geometry]) -> Narrowing:
    """Return the filter that some parameters ask for, given the corpus's named areas. `until` includes its own day."""
    column, values, area = first(parameters, "column"), parameters.get("values", []), first(parameters, "area")
    if values and column is None:
        raise InputError("The address has values to narrow by, but no column.")
    if area is not None and area not in areas:
        raise InputError(f"The address narrows to “{area}”, which is not an area of this corpus's name lists.")
    since, until = day(parameters, "since"), day(parameters, "until")
    return Narrowing(
        column=column if values else None,
        values=tuple(values),
        area=None if area is None else areas[area],
        area_name=area or "",
        author=first(parameters, "author"),
        since=None if since is None else pd.Timestamp(since),
        before=None if until is None else pd.Timestamp(until) + _DAY,
    )


def parameters_of(view: View) -> Parameters:
    """Return the parameters that ask for a view."""
    narrowing = view.narrowing
    singles = {
        "corpus": view.name,
        "column": narrowing.column,
        "area": narrowing.area_name,
        "author": narrowing.author,
        "since": None if narrowing.since is None else narrowing.since.date().isoformat(),
        "until": None if narrowing.before is None else (narrowing.before - _DAY).date().isoformat(),
    }
    parameters = {name: [value] for name, value in singles.items() if value}
    return parameters | {"values": list(narrowing.values)} if narrowing.values else parameters


def settings() -> dict[str, str]:
    """Return the page's own choices in the address, for the record of a run: all but the view and what was typed."""
    return {
        name: ", ".join(st.query_params.get_all(name)) for name in st.query_params if name not in (*_VIEW, *_PRIVATE)
    }
