"""The tabs of the Review page in which decisions are made."""

from pathlib import Path

import streamlit as st

from geotext.review.decisions import Decision
from geotext.service import queue
from geotext.service.study import Study
from geotext.text.stream import keys
from geotext.ui import card, deciding, identity, names, text
from geotext.ui.waiting import for_words

_KEYS = Path(__file__).with_name("keys.js").read_text(encoding="utf-8")


def one_at_a_time(study: Study) -> None:
    found = names.found(study).names
    for_words(study)
    with st.container(horizontal=True, vertical_alignment="center"):
        identity.ask_name(study.access)
        second = st.toggle(
            "Second opinions",
            key="second",
            bind="query-params",
            on_change=card.move_on,
            help="Go through the names that others have judged.",
        )
        waiting = queue.of(study, identity.reviewer(study.access), second_opinions=second)
        total = waiting.done + len(waiting.waiting)
        st.progress(waiting.done / max(total, 1), f"{waiting.done} decided, {len(waiting.waiting)} to go")
        _go_to(dict(zip(found["term"], found["key"], strict=True)))
        _add(study)
    deciding.confirmation()
    wanted = [st.query_params.get("name", ""), *waiting.waiting["key"].head(1)]
    shown = next(filter(None, (queue.card(study, key) for key in wanted)), None)
    if shown is None:
        text.lead("No name is waiting for you. The doubtful rest are under “All candidates”.")
        card.undo_button(study)
    else:
        card.show(study, *shown)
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


def _add(study: Study) -> None:
    def add() -> None:
        typed = st.session_state["missed"].strip()
        if not deciding.attempt(study, [Decision("add", typed)]):
            card.stay_on(keys([typed])[0])
        st.session_state["adding"] = False

    with (
        st.popover("Add a missed name", key="adding", on_change="rerun"),
        st.form("add", clear_on_submit=True, border=False),
    ):
        st.text_input("As people write it", key="missed")
        st.form_submit_button("Add it", on_click=add)


def all_candidates(study: Study) -> None:
    found = names.found(study).names
    with st.container(horizontal=True, vertical_alignment="center"):
        identity.ask_name(study.access)
        kinds = st.multiselect(
            "Kind",
            sorted(set(found["kind"])),
            key="kind",
            bind="query-params",
            placeholder="Every kind",
            label_visibility="collapsed",
            width=280,
        )
        statuses = st.multiselect(
            "Review",
            sorted(set(found["status"])),
            key="status",
            bind="query-params",
            placeholder="Reviewed or not",
            label_visibility="collapsed",
            width=280,
        )
    shown = found[found["kind"].isin(kinds or found["kind"]) & found["status"].isin(statuses or found["status"])]
    deciding.in_bulk(study, shown, key="all", height=520)
