"""The Review page's first tab: the queue of names, one card at a time."""

from pathlib import Path

import streamlit as st

from geotext.review.decisions import Decision
from geotext.service import recording
from geotext.service.analyses import review
from geotext.service.results import Results
from geotext.text.stream import keys
from geotext.ui.review import card, next_cards
from geotext.ui.widgets import decision_widgets, name_widgets, reviewer_name, text
from geotext.ui.widgets.progress import wait_for_texts
from geotext.views import wording

_KEYS = Path(__file__).with_name("keys.js").read_text(encoding="utf-8")


def show(results: Results) -> None:
    """Show the tab, on the name in the address or else the next in the queue."""
    found = name_widgets.candidates(results)
    wait_for_texts(results)
    with st.container(horizontal=True, vertical_alignment="center"):
        reviewer_name.ask(results.access)
        second = st.toggle(
            "Second opinions",
            key="second",
            bind="query-params",
            on_change=card.move_on,
            help="Go through the names that others have judged.",
        )
        reviewer = recording.reviewer_of(results.access, reviewer_name.current(results.access))
        queue = results.get(review.waiting, reviewer, second_opinions=second)
        total = queue.done + len(queue.waiting)
        st.progress(queue.done / max(total, 1), f"{queue.done} decided, {len(queue.waiting)} to go")
        _go_to(dict(zip(found["term"], found["key"], strict=True)))
        _add(results)
    asked = st.query_params.get("name", "")
    shown, remark = results.get(review.card, asked), ""
    if shown is None and asked:
        remark = wording.missing_name(asked, narrowed=bool(results.view.narrowing))
    if shown is None and len(queue.waiting):
        shown = results.get(review.card, queue.waiting["key"].iloc[0])
    decision_widgets.show_message(otherwise=remark)
    if shown is None:
        text.lead("No name is waiting for you. The doubtful rest are under “All candidates”.")
        card.undo_button(results)
    else:
        coming = [key for key in queue.waiting["key"] if key != shown.evidence.row["key"]][: next_cards.CARDS_AHEAD]
        card.show(results, shown, coming[0] if coming else None)
        next_cards.prepare(results, coming)
    st.html(f"<script>{_KEYS}</script>", unsafe_allow_javascript=True)


def _go_to(key_of: dict[str, str]) -> None:
    def go() -> None:
        if chosen := st.session_state["go to"]:
            card.stay_on(key_of[chosen])
        st.session_state["go to"] = None

    st.selectbox(
        "Go to",
        sorted(key_of, key=str.casefold),
        None,
        key="go to",
        on_change=go,
        placeholder="Go to a name",
        label_visibility="collapsed",
        width=200,
    )


def _add(results: Results) -> None:
    def add() -> None:
        typed = st.session_state["missed"].strip()
        if not decision_widgets.attempt(results, [Decision("add", typed)]):
            card.stay_on(keys([typed])[0])
        st.session_state["adding"] = False

    with (
        st.popover("Add a missed name", key="adding", on_change="rerun"),
        st.form("add", clear_on_submit=True, border=False),
    ):
        st.text_input("As people write it", key="missed")
        st.form_submit_button("Add it", on_click=add)
