"""Shows a map, with everything that it needs served from this machine."""

from collections.abc import Sequence
from contextlib import suppress
from typing import Any

import folium
import streamlit as st
from streamlit.components.v1 import declare_component
from streamlit_folium import st_folium

from geotext.service import documents
from geotext.service.study import Study
from geotext.views import basemap
from geotext.views.layers import Layer


def show(
    study: Study, layers: Sequence[Layer], *, key: str, height: int = 620, clicks: bool = False
) -> tuple[float, float] | None:
    """Gives the latitude and longitude last clicked. Only the layers change between runs, so the zoom stays."""
    # Declaring a folder as a component is how Streamlit is made to serve it.
    leaflet = declare_component("leaflet", path=basemap.LEAFLET_FOLDER)
    assets = declare_component("assets", path=basemap.ASSETS_FOLDER)
    base = basemap.basemap(documents.backdrop(study), leaflet_url=f"../{leaflet.name}", assets_url=f"../{assets.name}")
    group = folium.FeatureGroup()
    for layer in [*layers, *[Layer("clicks")] * clicks]:
        layer.add_to(group)
    state = st_folium(
        base,
        key=key,
        height=height,
        use_container_width=True,
        feature_group_to_add=group,
        render=False,
        returned_objects=[],
    )
    return _point(state)


def last_click(key: str) -> tuple[float, float] | None:
    """The spot that the reader means, which the address holds too."""
    if clicked := _point(st.session_state.get(key)):
        st.query_params["spot"] = "{:.5f},{:.5f}".format(*clicked)
    with suppress(ValueError):
        latitude, longitude = map(float, st.query_params.get("spot", "").split(","))
        return (latitude, longitude) if abs(latitude) <= 90 and abs(longitude) <= 720 else None
    return None


def _point(state: dict[str, Any] | None) -> tuple[float, float] | None:
    clicked = (state or {}).get("last_clicked")
    return (clicked["lat"], clicked["lng"]) if clicked else None
