"""The Load page's controls for how a file is read. Each answer to a question stays here, where it can be changed."""

from collections.abc import Mapping, Sequence
from typing import Any

import pandas as pd
import streamlit as st

from geotext.corpus import tables as file_tables
from geotext.corpus.options import Columns
from geotext.corpus.reading import Parsed
from geotext.errors import CORRECTIONS, AmbiguousInputError
from geotext.ui.widgets import tables, text

ROLES = {
    "lat": "Latitude",
    "lon": "Longitude",
    "position": "Or one column of positions",
    "id": "Id",
    "time": "Date or time",
    "author": "Author",
    "label": "Label",
    "group": "Group",
}
KEPT: dict[str, Any] = {"persist_state": "session"}  # a choice outlasts a look at another page, as the files do
_GUESS, _NONE = "(as guessed)", "(none)"
_TYPED = {
    "separator": ("Separator", "; or tab"),
    "encoding": ("Encoding", "windows-1252"),
    "crs": ("CRS", "EPSG:26918"),
}
_EITHER = {
    "day_first": ("Dates such as 05/01/2024", {True: "The day comes first", False: "The month comes first"}),
    "swap": ("Latitude and longitude", {True: "Exchanged", False: "Not exchanged"}),
}
_SAMPLE_ROWS, _SAMPLE_COLUMNS = 5, 100


class Corrections:
    """The controls for one upload. `settings` are the read options that they give, apart from the columns."""

    def __init__(self, upload: str) -> None:
        self._upload = upload
        with st.expander(CORRECTIONS):
            places = [*st.columns(4), *st.columns(4)]
            self._rest = st.container()
        self.settings = {
            "header_row": places[0].number_input(
                "Header row",
                min_value=0,
                max_value=10_000,
                value=None,
                placeholder=_GUESS,
                help="The row that holds the columns' names, as a spreadsheet numbers it. 0 says that there is none.",
                key=self._key("header_row"),
                **KEPT,
            )
        }
        for place, (option, (label, example)) in zip(places[1:], _TYPED.items(), strict=False):
            typed = place.text_input(label, placeholder=example, key=self._key(option), **KEPT)
            self.settings[option] = typed.strip() or None
        for place, (option, (label, answers)) in zip(places[4:], _EITHER.items(), strict=False):
            self.settings[option] = place.selectbox(
                label, list(answers), None, answers.__getitem__, self._key(option), placeholder=_GUESS, **KEPT
            )
        layers = st.session_state.get(self._key("layers"))
        self.settings["layer"] = layers and places[6].selectbox(
            "Sheet or layer", layers, None, key=self._key("layer"), placeholder=_GUESS, **KEPT
        )

    def _key(self, option: str) -> str:
        return f"{option} {self._upload}"

    def _offer_layers(self, layers: list[str]) -> None:
        """Which layers a file has is known only once it has been opened, and the control is drawn before that."""
        if layers and self._key("layers") not in st.session_state:
            st.session_state[self._key("layers")] = layers
            st.rerun()

    def columns(self, parsed: Sequence[Parsed]) -> Columns:
        """Show the first rows of the files' tables and a choice for each role, and return the choices."""
        found = [(name, table.sample) for name, table in parsed]
        self._offer_layers([layer for _, table in found for layer in table.attrs.get(file_tables.LAYERS, ())])
        headers = list(dict.fromkeys(column for _, table in found for column in table.select_dtypes("str")))
        with self._rest:
            _sample(*found[0])
            fields = st.multiselect(
                "Text", headers, placeholder=_GUESS, key=self._key("text"), select_all=False, **KEPT
            )
            chosen: dict[str, Any] = {"text": tuple(fields) or None}
            for (role, label), place in zip(ROLES.items(), st.columns(4) * 2, strict=True):
                choice = place.selectbox(label, [_GUESS, _NONE, *headers], key=self._key(role), **KEPT)
                chosen[role] = {_GUESS: None, _NONE: ""}.get(choice, choice)
        return Columns(**chosen)

    def ask(self, error: AmbiguousInputError) -> None:
        """Ask the reader's question, and pass the answer on to its control."""
        if error.option == "layer":
            self._offer_layers(list(error.choices))
        text.notice(error.question)
        if not error.choices:
            text.caption(f"Give its code as “CRS”, under “{CORRECTIONS}”.")
            return
        key = self._key(f"answer {error.question}")
        arguments = (key, error.option, error.choices)
        st.selectbox(
            "Your answer", list(error.choices), None, key=key, on_change=self._answer, args=arguments, width=360
        )

    def _answer(self, key: str, option: str, choices: Mapping[str, object]) -> None:
        st.session_state[self._key(option)] = choices[st.session_state[key]]


def _sample(name: str, table: pd.DataFrame) -> None:
    cells = pd.DataFrame(table.select_dtypes("str")).iloc[:_SAMPLE_ROWS, :_SAMPLE_COLUMNS]
    text.caption(f"The first rows of {name}, as they are written:")
    numbered = cells.set_axis([str(number) for number in range(cells.shape[1])], axis=1).reset_index(names="row")
    tables.show(numbered, {"row": "Row", **{str(number): header for number, header in enumerate(cells)}})
