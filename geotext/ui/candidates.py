"""The first tab of the Names page: the ranked candidates, on the map and one at a time."""

import streamlit as st

from geotext.errors import UnsuitableCorpusError
from geotext.names.mapping.gazetteer import MIN_MAP_SCORE
from geotext.service import names as service
from geotext.service import terms
from geotext.service.access import Role
from geotext.service.study import Study
from geotext.ui import audit, exports, maps, names, tables, text
from geotext.ui.waiting import for_words, wait
from geotext.views import name_maps, term_maps, wording
from geotext.views.palette import BLUE


def show(study: Study) -> None:
    with st.container(horizontal=True, vertical_alignment="center"):
        method = audit.choose_method()
        controls = st.container(horizontal=True, vertical_alignment="center")
    if method == "paper":
        _paper(study)
        return
    levels = {0.1: "Map even the doubtful names", MIN_MAP_SCORE: "Map the likely names", 0.6: "Map only the sure names"}
    threshold = controls.selectbox(
        "On the map",
        list(levels),
        1,
        levels.__getitem__,
        key="show",
        bind="query-params",
        label_visibility="collapsed",
        width=250,
    )
    gazetteer = names.found(study)
    found = service.candidates(study, "default")
    picked = found.index[[st.query_params.get("name") in keys for keys in found["keys"]]]
    if len(picked):
        controls.button(
            "Back to the whole city", icon=":material/arrow_back:", on_click=st.query_params.__delitem__, args=("name",)
        )
    left, right = st.columns([3, 2], gap="large")
    with left:
        if len(picked):
            maps.show(
                study, names.footprint_layers(study, gazetteer, picked[0], with_band=True), key="name", height=660
            )
        clicked = None if len(picked) else names.city_map(study, threshold, key="names", height=660)
    with right:
        if len(picked):
            names.describe(study, gazetteer, picked[0])
            if study.access.detail:
                names.sentences(study, gazetteer, picked[0], height=190)
        elif clicked:
            names.used_at(study, clicked, threshold)
        else:
            text.lead(
                f"{wording.count(len(names.atlas(study, threshold).areas), 'name')} are on the map. "
                "Click a row for its evidence, or the map for the names used there."
            )
        columns = {
            "term": st.column_config.TextColumn("Name", width=150),
            "score": names.SCORE,
            "authors": "Authors",
            "kind": "Suggested kind",
            "status": "Review",
            "variants": "Also written",
        }
        listed = found.assign(variants=found["variants"].str.replace("|", ", "))
        tables.pick(
            listed,
            columns,
            key="candidates",
            on_pick=lambda row: st.query_params.update(name=row["key"]),
            height=250 if len(picked) else 380 if clicked else 540,
        )
        names.downloads(study, threshold)
    with left, st.container(horizontal=True):
        if not len(picked):
            drawn = names.atlas(study, threshold)
            exports.figure(study, "names", wording.title(study.name), lambda: name_maps.city(study.space, drawn))
        elif surface := service.surface(study, picked[0]):
            exports.surface(study, "footprint", lambda: surface)


def _paper(study: Study) -> None:
    ranked = wait("Running the paper's method", (study.identity, "paper"), lambda: service.candidates(study, "paper"))
    if ranked.empty:
        raise UnsuitableCorpusError("No phrase is used by enough people to be shown.")
    for_words(study)
    picked = ranked[ranked["key"] == st.query_params.get("phrase")]
    term = terms.look_up(study, (picked if len(picked) else ranked)["spelling"].iloc[0])
    left, right = st.columns([3, 2], gap="large")
    with left:
        maps.show(
            study,
            term_maps.of_documents(study, [(term.text, BLUE, term.documents)]),
            key="paper",
            height=660,
        )
    with right:
        text.lead(
            "The paper's forest sees only where a phrase is used, "
            "so landmarks and fragments rank among the names. Click a row to map it."
        )
        columns = {
            "term": "Phrase",
            "score": tables.bar("Score", "The share of the 500 trees that vote for it."),
            "documents": "Texts",
            "status": "Review",
        }
        tables.pick(
            ranked, columns, key="phrases", on_pick=lambda row: st.query_params.update(phrase=row["key"]), height=520
        )
        if study.access.role >= Role.REVIEWER:
            tables.downloads("paper-names", lambda: service.table(study, "paper"), tables.LAYER_FORMATS)
        else:
            tables.downloads("paper-names", lambda: service.table(study, "paper", shape=None))
