"""The tabs of the Review page that look at decisions together: disputes, retraining and history."""

import streamlit as st

from geotext.corpus.options import Upload
from geotext.errors import AmbiguousInputError
from geotext.review import decisions
from geotext.review.decisions import Decision
from geotext.review.retraining import CAME_ONTO_MAP, LEFT_MAP, NO_FOOTPRINT
from geotext.service import annotations, names, queue, review
from geotext.service.access import Role
from geotext.service.study import Study
from geotext.ui import context, deciding, tables, text
from geotext.ui.names import found
from geotext.ui.waiting import wait
from geotext.views import wording


def disputes(study: Study) -> None:
    found(study)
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
    for _, views in list(opinions.groupby("key", sort=False))[:20]:
        with st.container(border=True):
            for view in views.itertuples():
                with st.container(horizontal=True, vertical_alignment="center"):
                    settled = [Decision(view.action, view.spelling, view.value, final=True)]
                    if study.access.is_owner:
                        st.button(
                            "Settle this way", key=f"settle {view.id}", on_click=deciding.record, args=(study, settled)
                        )
                    text.lead(
                        deciding.in_words(study, view.action, view.spelling, view.value)
                        + (f": {view.note}" if view.note else ""),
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
    effects = effect["effect"].value_counts()
    text.lead(
        f"The last retraining moved {wording.count(len(effect), 'score')}: "
        f"{wording.count(effects.get(CAME_ONTO_MAP, 0), 'name')} came onto the map, "
        f"and {effects.get(LEFT_MAP, 0)} left it."
    )
    if undrawn := effects.get(NO_FOOTPRINT):
        text.quiet(f"Other names now score as likely ({undrawn}), but too few people claim them to draw a footprint.")
    columns = {"term": "Name", "before": tables.bar("Before"), "after": tables.bar("After"), "effect": "Effect"}
    tables.show(effect, columns, csv="retraining")


def history(study: Study) -> None:
    log, shelf = review.history(study).iloc[::-1], context.library()
    wait("Finding names", (study.identity, "ledger", study.decisions), lambda: review.ledger(study))
    text.lead(f"Every decision is kept, with who made it and when. There are {len(log):,}.")
    called = decisions.display_names(log)
    shown = log.assign(
        said=deciding.describe(study, log),
        time=log["time"].str[:19].str.replace("T", " "),
        reviewer=[called[decisions.Reviewer(*row)] for row in zip(log["reviewer"], log["link"], strict=True)],
    )
    tables.show(
        shown,
        {
            "time": "When (UTC)",
            "reviewer": "Reviewer",
            "said": "Decision",
            "note": "Note",
            "final": "Settles a dispute",
        },
        csv=None if study.access.is_owner else "history",
    )
    if not study.access.is_owner:
        return
    tables.downloads("decisions", lambda: annotations.export(shelf, study.name))
    left, right = st.columns(2, gap="large")
    with left, context.explained():
        file = st.file_uploader(
            "Import decisions from a file",
            help="As exported here, edited or not. Only the columns action and term are needed.",
        )
        order = _date_order(file.file_id) if file else None
        if file and st.button("Import"):
            try:
                _tell(
                    "Imported", annotations.load(shelf, study.name, Upload(file.name, file.getvalue()), day_first=order)
                )
            except AmbiguousInputError as error:
                if error.option != "day_first":
                    raise
                st.session_state[f"doubt {file.file_id}"] = error
            st.rerun()
    with right, context.explained():
        others = shelf.catalogue().query("decisions > 0")["title"].drop(study.name, errors="ignore").to_dict()
        other = st.selectbox("Or apply those of another corpus of this city", list(others), None, others.__getitem__)
        if other and st.button("Apply"):
            _tell("Applied", annotations.load(shelf, study.name, annotations.export(shelf, other)))
            st.rerun()
    deciding.confirmation()


def _date_order(file_id: str) -> bool | None:
    """Once a file's times have proved ambiguous, asks whether the day comes first."""
    doubt: AmbiguousInputError | None = st.session_state.get(f"doubt {file_id}")
    if doubt is None:
        return None
    text.notice(doubt.question)
    answer = st.selectbox("Your answer", list(doubt.choices), None, key=f"order {file_id}")
    return bool(doubt.choices[answer]) if answer else None


def _tell(verb: str, imported: annotations.Imported) -> None:
    deciding.tell(f"{verb} {wording.count(imported.added, 'new decision')}.", remarks=imported.remarks)
