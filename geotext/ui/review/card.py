"""One candidate under review: its evidence, and every decision that can be made about it."""

import uuid
from dataclasses import dataclass

import numpy as np
import pandas as pd
import streamlit as st

from geotext import earth
from geotext.errors import GeotextError, NameTakenError
from geotext.names.detection.kinds import NOT_NEIGHBOURHOODS
from geotext.review.decisions import Decision
from geotext.service.analyses import documents, review
from geotext.service.results import Results
from geotext.ui import address
from geotext.ui.review import drawing, next_cards
from geotext.ui.widgets import decision_widgets, maps, name_widgets, text
from geotext.views import layers, name_maps

_MAP = "review"


def stay_on(key: str) -> None:
    """Show this name until it is decided, whatever the queue has next."""
    address.select(name=key)


def move_on() -> None:
    """Show whichever name the queue has next."""
    address.select(name=None)
    st.session_state.pop("placed", None)


def undo_button(results: Results) -> None:
    """Show a button that takes back the last step, and returns to its name."""

    def undo() -> None:
        undone = decision_widgets.undo(results)
        st.session_state.pop("placed", None)
        if undone is not None and len(undone) == 1 and undone["key"].iloc[0]:
            stay_on(undone["key"].iloc[0])

    st.button("Undo", key="undo", shortcut="U", on_click=undo)


@dataclass(frozen=True)
class _ShownCard:
    """A card on the page, whose methods are its widgets' callbacks."""

    results: Results
    details: review.Card

    @property
    def row(self) -> pd.Series:
        return self.details.evidence.row

    @property
    def is_decided(self) -> bool:
        """Whether the card has stayed after this reviewer gave its name a place."""
        return st.session_state.get("placed") == self.key("next")

    def key(self, widget: str) -> str:
        """Widgets are keyed by the candidate, so a key pressed twice never decides on a name that was not seen."""
        return f"{widget} {self.results.view.name} {self.row['key']}"

    def decide(self, action: str, value: str = "") -> None:
        self.attempt(action, value, moves_on=True)

    def move(self, place: str) -> None:
        """The card stays, to show what came of it."""
        if self.attempt("wrong_area", place) is None:
            self._stay_to_show()

    def start_drawing(self) -> None:
        stay_on(self.row["key"])
        st.session_state["drawing"] = (self.key("draw"), uuid.uuid4().hex)

    def save_outline(self, outline: str) -> None:
        if self.attempt("draw", outline) is None:
            self._stay_to_show()

    def _stay_to_show(self) -> None:
        _stop_drawing()
        st.session_state["placed"] = self.key("next")

    def attempt(
        self, action: str, value: str = "", *, subject: str = "", moves_on: bool = False
    ) -> GeotextError | None:
        note = st.session_state.get(self.key("note"), "") if not subject else ""
        refusal = decision_widgets.attempt(
            self.results, [Decision(action, subject or self.row["spelling"], value, note)]
        )
        st.session_state.pop("renaming", None)
        if refusal is None and moves_on:
            st.session_state.pop("click", None)
            move_on()
        else:
            stay_on(self.row["key"])
        return refusal


def show(results: Results, details: review.Card, next_key: str | None = None) -> None:
    """Show a candidate's map, evidence and buttons, and put it in the address. A verdict leads to `next_key`."""
    card = _ShownCard(results, details)
    if st.query_params.get("name") != card.row["key"]:
        stay_on(card.row["key"])
    if st.session_state.get("drawing", ("",))[0] == card.key("draw"):
        subject = " ".join(st.session_state["drawing"])
        drawing.show(results, details, subject=subject, map_key=_MAP, save=card.save_outline, cancel=_stop_drawing)
        return
    place, drawn = _clicked_place(card), name_widgets.footprint_layers(results, details.evidence)
    corrected = results.get(review.corrected_footprint, card.row["key"], place) if place else None
    if place:
        drawn += name_maps.correction(results.get(documents.projection), corrected, place)
    drawn.append(layers.ahead(next_cards.map_if_ready(results, next_key) if next_key else ()))
    left, right = st.container(key="card").columns([5, 6], gap="large")
    with left:
        maps.show(results, drawn, key=_MAP, height=600, clicks=True)
    with right:
        name_widgets.describe(details.evidence)
        with st.container(gap="xsmall"):
            _status(card)
            if place and corrected is None:
                text.notice(
                    "Too few texts mention it around your click to draw it there. Click nearer the dots, or draw it."
                )
        _verdicts(card, place, drawable=corrected is not None)
        _merge_and_note(card)
        name_widgets.show_sentences(details.sentences, height=215)
        with st.container():
            _rename(card)
        with st.container(horizontal=True, gap="small"):
            st.button("Rename", key=card.key("rename"), shortcut="N", on_click=_start_renaming, args=(card,))
            _split(card)
            _exclude(card, details.sentences)


def _stop_drawing() -> None:
    for state in ("drawing", "click"):
        st.session_state.pop(state, None)


def _clicked_place(card: _ShownCard) -> str:
    """The map remembers its last click, which must not pass to the next candidate."""
    clicked = maps.last_click(card.results, _MAP)
    if st.session_state.get("click", (None,))[0] != card.key("map"):
        st.session_state["click"] = (card.key("map"), clicked)
    if clicked is None or clicked == st.session_state["click"][1]:
        return ""
    return f"{clicked[0]:.5f}, {earth.wrap(np.array(clicked[1])):.5f}"


def _status(card: _ShownCard) -> None:
    if card.details.merged_into:
        text.notice(
            f"It has been merged into {card.details.merged_into}. Press M if you agree, or give your own verdict."
        )
    if card.details.is_settled:
        text.caption("The owner has settled the verdict on this name, and only the owner can change it.")


def _verdicts(card: _ShownCard, place: str, *, drawable: bool) -> None:
    with st.container(horizontal=True, gap="small", key="verdicts"):
        st.button(
            "A neighbourhood",
            key=card.key("accept"),
            shortcut="A",
            type="primary",
            on_click=card.decide,
            args=("accept",),
        )
        st.button(
            "Right name, but it is where I clicked" if place else "Right name, wrong area",
            key=card.key("area"),
            shortcut="W",
            disabled=bool(place) and not drawable,
            on_click=card.move,
            args=(place,),
            help="Click the right place on the map first, or the name is left without a footprint.",
        )
        st.button("Draw it", key=card.key("draw"), shortcut="D", on_click=card.start_drawing)
        if card.is_decided:
            st.button("Next", key=card.key("next"), shortcut="S", on_click=move_on)
        else:
            st.button("Skip", key=card.key("skip"), shortcut="S", on_click=card.decide, args=("skip",))
        undo_button(card.results)
    with st.container(horizontal=True, gap="xsmall", vertical_alignment="center", key="rejections"):
        st.caption("No:", width="content")
        for number, category in enumerate(NOT_NEIGHBOURHOODS, 1):
            st.button(
                category, key=card.key(category), shortcut=str(number), on_click=card.decide, args=("reject", category)
            )


def _merge_and_note(card: _ShownCard) -> None:
    targets = card.details.merge_targets
    with st.container(horizontal=True, gap="small", vertical_alignment="center"):
        target = st.selectbox(
            "Merge into", list(targets), key=card.key("target"), label_visibility="collapsed", width=200
        )
        st.button(
            "Merge into it",
            key=card.key("merge"),
            shortcut="M",
            disabled=not targets,
            # Read at the press, which may come before the page has run again with a new choice.
            on_click=lambda: card.decide("merge", targets.get(st.session_state.get(card.key("target"), target), "")),
        )
        st.text_input(
            "Note",
            key=card.key("note"),
            placeholder="A note for your decision; then Enter",
            label_visibility="collapsed",
        )


def _start_renaming(card: _ShownCard) -> None:
    stay_on(card.row["key"])
    st.session_state["renaming"] = (card.key("rename"), None)


def _rename(card: _ShownCard) -> None:
    """The box for a new name or, if another has that name, the offer to merge the two."""
    subject, taken = st.session_state.get("renaming", (None, None))
    if subject != card.key("rename"):
        return

    def save() -> None:
        refusal = card.attempt("rename", st.session_state[card.key("new name")].strip())
        if isinstance(refusal, NameTakenError):
            st.session_state["renaming"] = (subject, refusal)

    def cancel() -> None:
        del st.session_state["renaming"]

    if taken:
        with st.container(horizontal=True, vertical_alignment="center", border=True):
            text.lead(f"Is {card.row['term']} the same place as {taken.term}?")
            st.button(
                "Merge the two", shortcut="Y", type="primary", on_click=card.decide, args=("merge", taken.spelling)
            )
            st.button("Cancel", on_click=cancel)
        return
    with st.form(card.key("renaming")), st.container(horizontal=True, vertical_alignment="bottom", key="focus"):
        st.text_input("Show it as", card.row["term"], key=card.key("new name"))
        st.form_submit_button("Save the name", type="primary", on_click=save)
        st.form_submit_button("Cancel", on_click=cancel)


def _split(card: _ShownCard) -> None:
    spellings = card.details.spellings

    def split() -> None:
        card.attempt("split", subject=st.session_state[card.key("split")])
        st.session_state["splitting"] = False

    with st.popover("Split", disabled=not spellings, key="splitting", on_change="rerun"):
        st.selectbox("This spelling is another place", spellings, key=card.key("split"))
        st.button("Split it off", on_click=split)


def _exclude(card: _ShownCard, sentences: pd.DataFrame) -> None:
    excerpts = sentences["before"].str[-40:] + sentences["match"] + sentences["after"].str[:40]
    labels = dict(zip(sentences["id"], excerpts, strict=True))

    def exclude() -> None:
        card.attempt("exclude", st.session_state[card.key("exclude")])
        st.session_state["excluding"] = False

    with st.popover("Exclude a text", disabled=sentences.empty, key="excluding", on_change="rerun"):
        st.selectbox(
            "Leave it out of every footprint",
            list(labels),
            format_func=labels.__getitem__,
            key=card.key("exclude"),
            width=460,
        )
        st.button("Exclude it", on_click=exclude)
