"""Shows a map, with everything that it needs served from this machine."""

from collections.abc import Sequence
from contextlib import suppress

import folium
import streamlit as st
from streamlit.components.v1 import declare_component
from streamlit_folium import st_folium

from geotext.service.analyses import documents
from geotext.service.results import Results
from geotext.ui import address
from geotext.views import basemap
from geotext.views.layers import Layer


def show(results: Results, layers: Sequence[Layer], *, key: str, height: int = 620, clicks: bool = False) -> None:
    """Show layers over the view's base map. While the documents stay the same only the layers change, not the zoom."""
    # Declaring a folder as a component is how Streamlit is made to serve it.
    leaflet = declare_component("leaflet", path=basemap.LEAFLET_FOLDER)
    assets = declare_component("assets", path=basemap.ASSETS_FOLDER)
    base = basemap.basemap(
        results.get(documents.backdrop), leaflet_url=f"../{leaflet.name}", assets_url=f"../{assets.name}"
    )
    group = folium.FeatureGroup()
    for layer in layers:
        layer.add_to(group)
    if clicks:
        Layer("clicks").add_to(group)
    st_folium(
        base,
        key=_widget_key(results, key),
        height=height,
        use_container_width=True,
        feature_group_to_add=group,
        render=False,
        returned_objects=[],
    )


def chosen_spot(results: Results, key: str) -> tuple[float, float] | None:
    """Return the latitude and longitude in the address, having first put any new click on a map there."""
    point, seen = last_click(results, key), f"click on {_widget_key(results, key)}"
    if point and point != st.session_state.get(seen):  # the map repeats its last click, also after Back
        address.select(spot="{:.5f},{:.5f}".format(*point))
    st.session_state[seen] = point
    with suppress(ValueError):
        latitude, longitude = map(float, st.query_params.get("spot", "").split(","))
        return (latitude, longitude) if abs(latitude) <= 90 and abs(longitude) <= 720 else None
    return None


def last_click(results: Results, key: str) -> tuple[float, float] | None:
    """Return the latitude and longitude last clicked on the map of this key."""
    point = (st.session_state.get(_widget_key(results, key)) or {}).get("last_clicked")
    return (point["lat"], point["lng"]) if point else None


def last_outline(results: Results, key: str, subject: str) -> list[list[float]] | None:
    """Return the longitude and latitude of each corner drawn on a map, or None if this subject's is untouched."""
    outline = (st.session_state.get(_widget_key(results, key)) or {}).get("outline")
    return list(outline["corners"]) if outline and outline["subject"] == subject else None


def _widget_key(results: Results, key: str) -> str:
    return f"{key} {results.view.documents_digest}"
