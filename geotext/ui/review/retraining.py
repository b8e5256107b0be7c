"""The Review page's tab for retraining the model on the decisions."""

import streamlit as st

from geotext.review.decisions import Decision
from geotext.review.retraining import CAME_ONTO_MAP, LEFT_MAP, NO_FOOTPRINT
from geotext.service.access import Role
from geotext.service.analyses import names
from geotext.service.results import Results
from geotext.ui.widgets import decision_widgets, tables, text
from geotext.ui.widgets.progress import wait_for
from geotext.views import wording


def show(results: Results) -> None:
    """Show the tab."""
    results.access.require(Role.OWNER, "retrain")
    text.lead(
        "Decisions already override the model. "
        "Retraining also lets it learn from them about the names that nobody has judged."
    )
    with st.container(horizontal=True, vertical_alignment="center"):
        button = st.container(width="content")
        lists = st.checkbox("Learn from the name lists too", disabled=not results.view.name_lists)
        made = [Decision("retrain", value="lists" if lists else "")]
        button.button("Retrain", type="primary", on_click=decision_widgets.record, args=(results, made))
    decision_widgets.show_message()
    effect = wait_for("Retraining", results, names.retraining_effect)
    if effect is None:
        return
    effects = effect["effect"].value_counts()
    text.lead(
        f"The last retraining moved {wording.count(len(effect), 'score')}: "
        f"{wording.count(effects.get(CAME_ONTO_MAP, 0), 'name')} came onto the map, "
        f"and {effects.get(LEFT_MAP, 0)} left it."
    )
    if undrawn := effects.get(NO_FOOTPRINT):
        text.caption(f"Other names now score as likely ({undrawn}), but too few people claim them to draw a footprint.")
    columns = {
        "term": "Name",
        "before": tables.bar_column("Before"),
        "after": tables.bar_column("After"),
        "effect": "Effect",
    }
    tables.show(effect, columns, csv="retraining")
