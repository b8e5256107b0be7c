"""Shows a map, with everything that it needs served from this machine."""

from collections.abc import Sequence
from contextlib import suppress

import folium
import streamlit as st
from streamlit.components.v1 import declare_component
from streamlit_folium import st_folium

from geotext.service import documents
from geotext.service.study import Study
from geotext.views import basemap
from geotext.views.layers import Layer


def show(study: Study, layers: Sequence[Layer], *, key: str, height: int = 620, clicks: bool = False) -> None:
    """Only the layers change between runs, so the zoom stays."""
    # Declaring a folder as a component is how Streamlit is made to serve it.
    leaflet = declare_component("leaflet", path=basemap.LEAFLET_FOLDER)
    assets = declare_component("assets", path=basemap.ASSETS_FOLDER)
    base = basemap.basemap(documents.backdrop(study), leaflet_url=f"../{leaflet.name}", assets_url=f"../{assets.name}")
    group = folium.FeatureGroup()
    for layer in [*layers, *[Layer("clicks")] * clicks]:
        layer.add_to(group)
    st_folium(
        base,
        key=key,
        height=height,
        use_container_width=True,
        feature_group_to_add=group,
        render=False,
        returned_objects=[],
    )


def last_click(key: str) -> tuple[float, float] | None:
    """The spot that the reader means, which the address holds too."""
    if point := clicked(key):
        st.query_params["spot"] = "{:.5f},{:.5f}".format(*point)
    with suppress(ValueError):
        latitude, longitude = map(float, st.query_params.get("spot", "").split(","))
        return (latitude, longitude) if abs(latitude) <= 90 and abs(longitude) <= 720 else None
    return None


def clicked(key: str) -> tuple[float, float] | None:
    """The latitude and longitude last clicked on the map of this key."""
    point = (st.session_state.get(key) or {}).get("last_clicked")
    return (point["lat"], point["lng"]) if point else None
