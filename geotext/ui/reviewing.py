"""The tabs of the Review page in which decisions are made."""

import streamlit as st

from geotext.service import queue
from geotext.service.review import Decision
from geotext.service.study import Study
from geotext.ui import card, deciding, names, text
from geotext.ui.waiting import for_words


def _reviewer(study: Study) -> None:
    if not study.access.owns:
        with st.container(width="content"):
            text.quiet(f"Reviewing as {study.access.name}")
        return
    st.text_input(
        "Your name",
        study.access.name or deciding.DEFAULT_REVIEWER,
        key="reviewer",
        bind="query-params",
        persist_state="session",
        icon=":material/person:",
        placeholder="Your name",
        label_visibility="collapsed",
        width=170,
    )


def one_at_a_time(study: Study) -> None:
    found = names.found(study).names
    for_words(study)
    with st.container(horizontal=True, vertical_alignment="center"):
        _reviewer(study)
        second = st.toggle(
            "Second opinions", key="second", bind="query-params", help="Go through the names that others have judged."
        )
        waiting = queue.of(study, deciding.reviewer(study), second_opinions=second)
        total = waiting.done + len(waiting.waiting)
        st.progress(waiting.done / max(total, 1), f"{waiting.done} decided, {len(waiting.waiting)} to go")
        asked = st.selectbox(
            "Go to",
            sorted(set(found["spelling"])),
            None,
            key="name",
            placeholder="Go to a name",
            label_visibility="collapsed",
            width=200,
        )
        with st.popover("Add a missed name"):
            st.text_input("As people write it", key="missed")
            st.button(
                "Add it", on_click=lambda: deciding.record(study, [Decision("add", st.session_state["missed"].strip())])
            )
    deciding.confirmation()
    # After a rename or a split, the candidate stays in view for its verdict.
    staying = found.index[found["key"] == st.session_state.get("staying")]
    name = next(iter([*found.index[found["spelling"] == asked], *staying, *waiting.waiting.index[:1]]), None)
    if name is None:
        text.lead("No name is waiting for you. The doubtful rest are under “All candidates”.")
        st.button("Undo", key="undo", shortcut="U", on_click=deciding.undo, args=(study,))
    else:
        card.show(study, name)


def all_candidates(study: Study) -> None:
    found = names.found(study).names
    with st.container(horizontal=True, vertical_alignment="center"):
        _reviewer(study)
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
