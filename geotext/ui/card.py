"""One candidate under review: its evidence, and every decision that can be made about it."""

import streamlit as st

from geotext.names.reasons import NOT_NEIGHBOURHOODS
from geotext.service import queue
from geotext.service.review import Decision
from geotext.service.study import Study
from geotext.ui import deciding, maps, names


def show(study: Study, name: int) -> None:
    found = names.found(study).names
    term = found.at[name, "spelling"]
    # Widgets are keyed by the candidate, so a key pressed twice never decides on a name that was not seen.
    suffix = f"{study.name} {found.at[name, 'key']}"

    def decide(action: str, value: str = "", *, subject: str = term, moves_on: bool = True) -> None:
        deciding.record(study, [Decision(action, subject, value, st.session_state.get(f"note {suffix}", ""))])
        st.session_state["name"] = None if moves_on else st.session_state.get("name")
        st.session_state["staying"] = None if moves_on else found.at[name, "key"]

    left, right = st.container(key="card").columns([5, 6], gap="large")
    with left:
        clicked = maps.show(study, names.footprint_layers(study, name), key="review", height=600, clicks=True)
    # The map remembers its last click, which must not pass to the next candidate.
    if st.session_state.get("click", (None,))[0] != suffix:
        st.session_state["click"] = (suffix, clicked)
    place = "" if clicked in (None, st.session_state["click"][1]) else "{:.5f}, {:.5f}".format(*clicked)
    with right:
        names.describe(study, name)
        with st.container(horizontal=True, gap="small"):
            st.button(
                "A neighbourhood",
                key=f"accept {suffix}",
                shortcut="A",
                type="primary",
                on_click=decide,
                args=("accept",),
            )
            st.button(
                "Right name, but it is where I clicked" if place else "Right name, wrong area",
                key=f"area {suffix}",
                shortcut="W",
                on_click=decide,
                args=("wrong_area", place),
                help="Click the right place on the map first, or the name is left without a footprint.",
            )
            st.button("Skip", key=f"skip {suffix}", shortcut="S", on_click=decide, args=("skip",))
            st.button("Undo", key="undo", shortcut="U", on_click=deciding.undo, args=(study,))
        with st.container(horizontal=True, gap="xsmall", vertical_alignment="center"):
            st.caption("No:", width="content")
            for number, category in enumerate(NOT_NEIGHBOURHOODS, 1):
                st.button(
                    category,
                    key=f"{category} {suffix}",
                    shortcut=str(number),
                    on_click=decide,
                    args=("reject", category),
                )
        with st.container(horizontal=True, gap="small", vertical_alignment="center"):
            targets = queue.merge_targets(study, name)
            target = st.selectbox(
                "Merge into", list(targets), key=f"target {suffix}", label_visibility="collapsed", width=200
            )
            st.button(
                "Merge into it",
                key=f"merge {suffix}",
                shortcut="M",
                disabled=not targets,
                on_click=decide,
                args=("merge", targets.get(target, "")),
            )
            st.text_input(
                "Note",
                key=f"note {suffix}",
                placeholder="A note, saved with your decision",
                label_visibility="collapsed",
            )
        sentences = names.sentences(study, name, height=215)
        with st.container(horizontal=True, gap="small"):
            with st.popover("Rename"):
                new = st.text_input("Show it as", found.at[name, "term"], key=f"rename {suffix}")
                st.button(
                    "Save the name",
                    on_click=lambda: decide("rename", st.session_state[f"rename {suffix}"], moves_on=False),
                    disabled=not new,
                )
            spellings = queue.spellings(study, name)
            with st.popover("Split", disabled=len(spellings) < 2):
                other = st.selectbox("This spelling is another place", spellings[1:], key=f"split {suffix}")
                st.button("Split it off", on_click=lambda: decide("split", subject=other, moves_on=False))
            with st.popover("Exclude a text", disabled=sentences.empty):
                labels = dict(
                    zip(
                        sentences["id"],
                        sentences["before"].str[-40:] + sentences["match"] + sentences["after"].str[:40],
                        strict=True,
                    )
                )
                document = st.selectbox(
                    "Leave it out of every footprint",
                    list(labels),
                    format_func=labels.__getitem__,
                    key=f"exclude {suffix}",
                    width=460,
                )
                st.button("Exclude it", on_click=lambda: decide("exclude", document, moves_on=False))
