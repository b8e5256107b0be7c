"""The Places page's choice of areas, and of how they are compared."""

from dataclasses import replace

import pandas as pd
import shapely
import streamlit as st

from geotext.places.areas import DRAWN
from geotext.review import outlines
from geotext.service import themes
from geotext.service.analyses import documents, name_lists, places
from geotext.service.analyses.places import AreaQuery
from geotext.service.lru import LruCache
from geotext.service.results import Results
from geotext.ui import address
from geotext.ui.widgets import choices, layout, maps, text, uploads
from geotext.views import outline_maps

_FOUND, _DRAW, _UPLOAD, _NOTHING = "Names that people use", "Draw a shape", "Upload polygons", "Nothing"
_OF_THE_AREAS = ("place", "versus", "said", "number", "shape")


def show(results: Results) -> AreaQuery:
    """Show the controls, and return the query that the address asks for. The page stops while areas are awaited."""
    columns = results.get(places.column_choices)
    options = {_FOUND: AreaQuery()}
    options |= {f"List: {title}": AreaQuery(list=title) for title in results.get(name_lists.polygon_lists)}
    options |= {f"Column: {column}": AreaQuery(column=column) for column in columns.areas}
    options |= dict.fromkeys([_DRAW, _UPLOAD] if results.access.is_owner else [_DRAW], AreaQuery())
    with st.container(horizontal=True, vertical_alignment="bottom"):
        kind = choices.from_address("Areas", list(options), "areas", clears=_OF_THE_AREAS)
        hold = _NOTHING
        if columns.held:
            explanation = "Compare only authors who are alike in a column, such as the type of room."
            hold = choices.from_address(
                "Hold constant", [_NOTHING, *columns.held], "hold", width=200, explanation=explanation
            )
        place_names = st.toggle("Count place names as words", key="names", bind="query-params")
        if kind == _DRAW and st.query_params.get("shape"):
            st.button("Draw another", type="tertiary", on_click=lambda: address.select(areas=_DRAW, shape=None))
        if results.access.is_owner and (columns.areas or columns.held):
            st.space("stretch")
            _sharing(results, columns)
    query = replace(options[kind], hold=None if hold == _NOTHING else hold, place_names=place_names)
    if kind == _UPLOAD:
        return _uploaded(query)
    if kind == _DRAW:
        return replace(query, drawn=st.query_params.get("shape") or _draw(results))
    return query


def _sharing(results: Results, columns: places.ColumnChoices) -> None:
    key = f"shared columns {results.view.name} {columns.shared}"
    offered = list(dict.fromkeys([*columns.shared, *columns.numbers, *columns.areas, *columns.held]))
    with st.popover("Columns for viewers", icon=":material/visibility:"):
        text.caption(
            "Viewers and the report can use only these of your columns, and see no value that few authors have."
        )
        chosen = st.multiselect(
            "Shared columns", offered, list(columns.shared), key=key, placeholder="None", select_all=False
        )
        if st.button("Save the columns", disabled=tuple(chosen) == columns.shared):
            themes.share_columns(results, chosen)
            st.rerun()


def _uploaded(query: AreaQuery) -> AreaQuery:
    upload = uploads.uploader(
        "Polygons, such as council districts",
        key="areas to describe",
        explanation="To keep them, and to let viewers see them, add them as a name list on the Load page.",
    )
    if not upload:
        st.stop()
    held: LruCache = st.session_state.setdefault("uploaded areas", LruCache(1))
    return replace(query, file=held.get(upload.id, lambda: AreaQuery().with_polygons(upload.files[0]).file))


def _draw(results: Results) -> str:
    """Show the editor and stop the page. Its button puts the shape in the address."""
    subject = "a shape to describe"

    def describe() -> None:
        with layout.explain_errors():
            corners = maps.last_outline(results, "shape", subject) or []
            shape = outlines.to_value(shapely.Polygon(corners if len(corners) >= 3 else None))
            address.select(shape=shape, place=DRAWN)

    with st.container(horizontal=True, vertical_alignment="center"):
        text.lead("Tap or click the map at each corner of the area that you mean.")
        corners = maps.last_outline(results, "shape", subject) or []
        st.button("Describe this shape", type="primary", disabled=len(corners) < 3, on_click=describe)
    maps.show(results, [outline_maps.editor(results.get(documents.projection), subject, None, None)], key="shape")
    return st.stop()


def clicked_area(results: Results, shapes: pd.DataFrame, key: str) -> str | None:
    """Return the area under a new click on the map of this key: the one shaded there, or else the smallest."""
    point, seen = maps.last_click(results, key), f"area click on {key} {results.view.documents_digest}"
    is_new = point != st.session_state.get(seen)
    st.session_state[seen] = point
    if point is None or not is_new:
        return None
    for column in ("shade", "shape"):
        outlines_there = shapes[column][shapely.contains_xy(shapes[column].to_numpy(object), *point[::-1])]
        if len(outlines_there):
            return str(shapes.at[outlines_there.map(shapely.area).idxmin(), "area"])
    return None
