"""The Names page's tab that draws footprints for a list of the user's own."""

from functools import partial

import pandas as pd
import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from geotext.corpus.name_files import read_own_names
from geotext.service.analyses import documents, own_names
from geotext.service.analyses.own_names import OwnNames
from geotext.service.lru import LruCache
from geotext.service.results import Results
from geotext.ui import address
from geotext.ui.widgets import downloads, maps, name_widgets, tables, text, uploads
from geotext.ui.widgets.progress import prepared_download, wait_for
from geotext.views import city_map, name_maps, qgis, wording

_COLUMNS = {
    "term": st.column_config.TextColumn("Name", width=140),
    "authors": name_widgets.AUTHORS,
    "claimants": tables.number_column("Claim it", "%d", "How many of them say that they are in it."),
    "reason": "Why it has no footprint",
    "also_counted": "Also counted",
}


def show(results: Results) -> None:
    """Show the tab."""
    given = _ask()
    if not given:
        text.caption(
            "Type or upload the names that you know, and see where people say that they are in each. Nothing is "
            "ranked, so this also works where no names are found. The file is not stored."
        )
        return
    drawn = wait_for("Drawing your names", results, own_names.city_map, given)
    table = results.get(own_names.table, given)
    chosen = table.index[table["term"] == st.query_params.get("own_name")]
    left, right = st.columns([3, 2], gap="large")
    if len(chosen):
        _one_name(results, given, table.loc[chosen[0]], left, right)
    else:
        with left:
            space = results.get(documents.projection)
            whole = city_map.whole_city(results.get(documents.backdrop), space, drawn)
            maps.show(results, [whole, *city_map.city(space, drawn)], key="own names", height=600)
        with right:
            text.lead(
                f"On the map: {drawn.size:,} of your {wording.count(len(table), 'name')}. Click a row for its evidence."
            )
    with right:
        tables.pick(
            table.assign(also_counted=table["also_counted"].str.replace("|", ", ")),
            _COLUMNS,
            key="own names table",
            on_pick=lambda row: address.select(own_name=row["term"]),
            height=230 if len(chosen) else 480,
        )
        if fetch := prepared_download("your names", results, own_names.layer, given):
            extras = partial(qgis.extras, lambda shape: results.get(own_names.layer, given, shape=shape))
            downloads.table("own-names", fetch, downloads.LAYER_FORMATS, extras=extras)


def _ask() -> OwnNames:
    """Show the two ways of giving names, and return the file's names followed by the typed ones."""
    left, right = st.columns([3, 2], gap="large")
    typed = left.text_area(
        "Type names, one to a line",
        key="own_names",
        bind="query-params",
        help="Put a name's other spellings after it, with vertical bars between: Capitol Hill | Cap Hill",
    )
    with right:
        upload = uploads.uploader(
            "Or upload a list",
            key="own names file",
            explanation="A .txt with a name to a line, or a table or layer with a column of names. "
            "A column `variants` may hold other spellings, joined by vertical bars.",
        )
    lines = [line for line in typed.splitlines() if line.strip()]
    if upload:
        held: LruCache = st.session_state.setdefault("own names read", LruCache(1))
        from_file: OwnNames = held.get(upload.id, lambda: read_own_names(upload.files[0]))
        lines = ["|".join((name.term, *name.variants)) for name in from_file] + lines
    return read_own_names(lines) if lines else ()


def _one_name(results: Results, given: OwnNames, row: pd.Series, left: DeltaGenerator, right: DeltaGenerator) -> None:
    evidence = wait_for("Drawing the footprint", results, own_names.evidence, given, row.name)
    with left:
        maps.show(results, name_maps.footprint(results.get(documents.projection), evidence), key="own name", height=600)
    with right:
        st.button("Back to all your names", icon=":material/arrow_back:", on_click=_forget_name)
        if row["reason"]:
            text.lead(f"has no footprint: {row['reason']}.", subject=row["term"])
        else:
            text.heading(row["term"])
            text.lead(wording.name_summary(evidence.row, evidence.area_km2))
        if row["documents"]:
            name_widgets.show_sentences(results.get(own_names.sentences, given, row.name), height=170)


def _forget_name() -> None:
    address.select(own_name=None)
