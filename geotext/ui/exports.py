"""Downloads of what a map shows."""

from collections.abc import Callable, Sequence
from functools import partial

import streamlit as st

from geotext.service import documents, forewords, surfaces
from geotext.service.study import Study
from geotext.service.surfaces import Surface
from geotext.ui import tables
from geotext.views import basemap
from geotext.views.layers import Layer


def figure(study: Study, stem: str, title: str, build: Callable[[], Sequence[Layer]]) -> None:
    def contents(suffix: str) -> bytes:
        from geotext.views import figures  # slow to import

        drawn = [*basemap.ground(documents.backdrop(study)), *build()]
        return figures.render(drawn, title=title, credit=forewords.credit(study), suffix=suffix)

    with st.container(horizontal=True, width="content"):
        for suffix in (".png", ".pdf"):
            tables.download(suffix[1:].upper(), partial(contents, suffix), f"{stem}{suffix}")


def surface(study: Study, stem: str, build: Callable[[], Surface]) -> None:
    with st.container(horizontal=True, width="content"):
        tables.downloads(stem, lambda: surfaces.layer(study, build()), (".gpkg", ".geojson"))
        tables.download("GeoTIFF", lambda: surfaces.geotiff(study, build()), f"{stem}.tif")
