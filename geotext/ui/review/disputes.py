"""The Review page's tab of how well reviewers agree, and of the names that they disagree on."""

import streamlit as st

from geotext.review.decisions import Decision
from geotext.service.analyses import review
from geotext.service.results import Results
from geotext.ui.widgets import decision_widgets, tables, text
from geotext.ui.widgets.progress import wait_for


def show(results: Results) -> None:
    """Show the tab."""
    found = wait_for("Finding names", results, review.disagreements)
    agreement, opinions = found.agreement, found.opinions
    if agreement.empty:
        text.lead("No name has been judged by two reviewers yet.")
        text.caption(
            "The owner gives each reviewer a link in their name. "
            "“Second opinions” offers them the names that others have judged."
        )
        return
    text.lead(f"Names in dispute: {opinions['key'].nunique()}. Until one is settled, the model's own score stands.")
    kappa = tables.number_column(
        "Beyond chance", "%.2f", "Cohen's kappa: 1 is full agreement, and 0 is what guessing would give."
    )
    tables.show(
        agreement,
        {
            "reviewer": "Reviewer",
            "other": "With",
            "names": "Names both judged",
            "agreed": tables.percent_column("Agreed"),
            "kappa": kappa,
        },
        csv="agreement",
    )
    for _, on_one_name in list(opinions.groupby("key", sort=False))[:20]:
        with st.container(border=True):
            for opinion in on_one_name.itertuples():
                with st.container(horizontal=True, vertical_alignment="center"):
                    settled = [Decision(opinion.action, opinion.spelling, opinion.value, final=True)]
                    if results.access.is_owner:
                        st.button(
                            "Settle this way",
                            key=f"settle {opinion.id}",
                            on_click=decision_widgets.record,
                            args=(results, settled),
                        )
                    text.lead(
                        decision_widgets.in_words(results, opinion.action, opinion.spelling, opinion.value)
                        + (f": {opinion.note}" if opinion.note else ""),
                        subject=opinion.reviewer,
                    )
    decision_widgets.show_message()
