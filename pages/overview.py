import streamlit as st

from geotext.errors import UnsuitableCorpusError
from geotext.service import documents
from geotext.ui import context, loading, maps, names, shell, tables, text
from geotext.views import wording

study = context.header("What people call their city")
summary = documents.summary(study)
answer, search = st.container(), st.container()
left, right = st.columns([7, 3], gap="large")
clicked, areas, spot = None, None, None
with left, context.explained():
    documents.backdrop(study)
    try:
        areas = names.atlas(study).areas.sort_values("authors", ascending=False, kind="stable")
        with search:
            spot = names.search(study)
        clicked = names.city_map(study, key="overview", spot=spot)
    except UnsuitableCorpusError as error:
        text.notice(str(error))
        maps.show(study, [], key="overview")

with answer:
    corpus = wording.size(summary)
    if summary.period:
        corpus += " from {:%B %Y} to {:%B %Y}".format(*summary.period)
    if areas is not None and len(areas):
        text.lead(
            f"In {corpus}, people name {wording.count(len(areas), 'neighbourhood')}, "
            f"led by {', '.join(areas['term'].head(3))}."
        )
    else:
        text.lead(f"This corpus has {corpus}. No neighbourhood name stands out in it.")

with right:
    if clicked and not spot:
        names.used_at(study, clicked)
    elif areas is not None and len(areas):
        text.quiet("Click the map to see what people call that spot. Zoom in for more names.")
    if areas is not None and len(areas):
        columns = {
            "term": "Name",
            "authors": tables.figure("Authors", "%d", "Those within it who say that they are in it."),
        }
        tables.show(areas, columns, height=250 if clicked else 330, csv="names")
    for page, label in (
        ("names", "See the evidence for each name"),
        ("terms", "Map any word or phrase"),
        ("review", "Check the names yourself"),
        ("compare", "Compare with official lines or the past"),
        ("time", "See which words are local, and when"),
        ("locate", "Find where a text is from"),
        ("classify", "Find the posts that report incidents"),
        ("share", "Send it to someone"),
        ("load", "Load your own city"),
    ):
        if shell.is_for(page, study.access.role):
            st.page_link(shell.page(page), label=label)
    if study.access.is_owner:
        loading.remarks(study, key="overview")
