"""Prepares the cards that come next in the queue, while the reviewer reads this one."""

import time
from collections.abc import Sequence

import streamlit as st

from geotext.service import jobs
from geotext.service.analyses import review
from geotext.service.results import Results
from geotext.ui.widgets import name_widgets
from geotext.views.layers import Layer

CARDS_AHEAD = 2
_PAINTING_S = 0.15  # for the page to be sent first
_PREPARED = "prepared cards"


def prepare(results: Results, keys: Sequence[str]) -> None:
    """Start drawing some cards' footprints and finding their sentences, which outlast a decision, and their maps."""
    ready = _ready(results) or {}

    def work() -> dict[str, list[Layer]]:
        time.sleep(_PAINTING_S)
        return {key: ready.get(key) or _map(results, key) for key in keys}

    job = jobs.start((results.view, results.access, _PREPARED, *keys), work)
    st.session_state[_PREPARED] = (results.view.documents_digest, job.future)


def map_if_ready(results: Results, key: str) -> list[Layer]:
    """Return the map of a card if it has been prepared, or else nothing. Only the first is waited for."""
    ready = _ready(results)
    return _map(results, key) if ready is None else ready.get(key, [])


def _ready(results: Results) -> dict[str, list[Layer]] | None:
    """Return the maps that have been prepared by now, or None if none has been asked for."""
    digest, future = st.session_state.get(_PREPARED, ("", None))
    if digest != results.view.documents_digest:
        return None
    return future.result() if future.done() and not future.exception() else {}


def _map(results: Results, key: str) -> list[Layer]:
    card = results.get(review.card, key)
    return [] if card is None else name_widgets.footprint_among_others(results, card.evidence)
