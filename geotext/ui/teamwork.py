"""The tabs of the Review page that look at decisions together: disputes, retraining and history."""

import streamlit as st

from geotext.corpus.options import Upload
from geotext.names.gazetteer import THRESHOLD
from geotext.service import annotations, names, queue, review
from geotext.service.access import Role
from geotext.service.review import Decision
from geotext.service.study import Study
from geotext.ui import context, deciding, tables, text
from geotext.ui.waiting import wait


def disputes(study: Study) -> None:
    agreement, opinions = queue.disagreements(study)
    if agreement.empty:
        text.lead("No name has been judged by two reviewers yet.")
        text.quiet(
            "Each reviewer has a link in their name, from the Share page. "
            "“Second opinions” offers them the names that others have judged."
        )
        return
    text.lead(f"Names in dispute: {opinions['key'].nunique()}. Until one is settled, the model's own score stands.")
    kappa = tables.figure(
        "Beyond chance", "%.2f", "Cohen's kappa: 1 is full agreement, and 0 is what guessing would give."
    )
    tables.show(
        agreement,
        {
            "reviewer": "Reviewer",
            "other": "With",
            "names": "Names both judged",
            "agreed": tables.share("Agreed"),
            "kappa": kappa,
        },
        csv="agreement",
    )
    for _, views in list(opinions.groupby("key"))[:20]:
        with st.container(border=True):
            for view in views.itertuples():
                with st.container(horizontal=True, vertical_alignment="center"):
                    settled = [Decision(view.action, view.term, view.value, final=True)]
                    if study.access.owns:
                        st.button(
                            "Settle this way", key=f"settle {view.id}", on_click=deciding.record, args=(study, settled)
                        )
                    text.lead(
                        deciding.in_words(view.action, view.term, view.value) + (f": {view.note}" if view.note else ""),
                        subject=view.reviewer,
                    )
    deciding.confirmation()


def retraining(study: Study) -> None:
    study.require(Role.OWNER, "retrain")
    text.lead(
        "Decisions already override the model. "
        "Retraining also lets it learn from them about the names that nobody has judged."
    )
    with st.container(horizontal=True, vertical_alignment="center"):
        button = st.container(width="content")
        lists = st.checkbox("Learn from the name lists too", disabled=not study.corpus.references)
        made = [Decision("retrain", value="lists" if lists else "")]
        button.button("Retrain", type="primary", on_click=deciding.record, args=(study, made))
    deciding.confirmation()
    key = (study.identity, "effect", study.decisions)
    effect = wait("Retraining", key, lambda: names.retraining_effect(study))
    if effect is None:
        return
    onto, off = (
        (effect[a] >= THRESHOLD) & (effect[b] < THRESHOLD) for a, b in (("after", "before"), ("before", "after"))
    )
    text.lead(
        f"The last retraining moved {len(effect):,} scores: {onto.sum()} names came onto the map, "
        f"and {off.sum()} left it."
    )
    moves = effect.assign(
        move=["came onto the map" if up else "left the map" if down else "" for up, down in zip(onto, off, strict=True)]
    )
    tables.show(
        moves,
        {"term": "Name", "before": tables.bar("Before"), "after": tables.bar("After"), "move": "Effect"},
        csv="retraining",
    )


def history(study: Study) -> None:
    log, shelf = review.history(study).iloc[::-1], context.library()
    text.lead(f"Every decision is kept, with who made it and when. There are {len(log):,}.")
    said = [deciding.in_words(*row) for row in log[["action", "term", "value"]].itertuples(index=False)]
    shown = log.assign(said=said, time=log["time"].str[:19].str.replace("T", " "))
    tables.show(
        shown,
        {
            "time": "When (UTC)",
            "reviewer": "Reviewer",
            "said": "Decision",
            "note": "Note",
            "final": "Settles a dispute",
        },
        csv=None if study.access.owns else "history",
    )
    if not study.access.owns:
        return
    tables.downloads("decisions", lambda: annotations.export(shelf, study.name))
    left, right = st.columns(2, gap="large")
    with left, context.explained():
        file = st.file_uploader(
            "Import decisions from a file",
            help="As exported here, edited or not. Only the columns action and term are needed.",
        )
        if file and st.button("Import"):
            st.session_state["outcome"] = (
                f"Imported {annotations.load(shelf, study.name, Upload(file.name, file.getvalue()))} new decisions.",
                False,
            )
            st.rerun()
    with right, context.explained():
        others = shelf.catalogue().query("decisions > 0")["title"].drop(study.name, errors="ignore").to_dict()
        other = st.selectbox("Or apply those of another corpus of this city", list(others), None, others.__getitem__)
        if other and st.button("Apply"):
            st.session_state["outcome"] = (
                f"Applied {annotations.load(shelf, study.name, annotations.export(shelf, other))} new decisions.",
                False,
            )
            st.rerun()
    deciding.confirmation()
