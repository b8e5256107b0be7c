"""Download buttons. A file is built only on a click, and its name says how the corpus was narrowed."""

import re
from collections.abc import Callable, Mapping, Sequence
from functools import partial

import pandas as pd
import streamlit as st

from geotext.corpus import writing
from geotext.corpus.geopackage import Extras
from geotext.service import report_metadata
from geotext.service.analyses import documents
from geotext.service.results import Results
from geotext.service.view import View
from geotext.spatial.surface import Surface, to_geotiff, to_layer
from geotext.views import basemap
from geotext.views.layers import Layer

LAYER_FORMATS = (".csv", ".gpkg", ".geojson")
_LABELS = {".csv": "CSV", ".gpkg": "GeoPackage", ".geojson": "GeoJSON"}
_SUFFIX = "suffix of downloads"
_MAX_CHARACTERS = 80


def set_view(view: View | None) -> None:
    """Say which view the downloads of this run of the page are of."""
    words = re.findall(r"\w+", view.describe_filter()) if view else []
    st.session_state[_SUFFIX] = "".join(f"-{word}" for word in words)[:_MAX_CHARACTERS]


def file_name(stem: str, extension: str, *, narrowed: bool = True) -> str:
    """Return a download's name, with the view's filter in it unless the file is not `narrowed` with the view."""
    return f"{stem}{st.session_state[_SUFFIX] if narrowed else ''}{extension}"


def table(
    stem: str,
    build: Callable[[], pd.DataFrame],
    formats: Sequence[str] = (".csv",),
    *,
    label: str = "",
    key: str = "",
    narrowed: bool = True,
    extras: Callable[[], Extras] = Extras,
) -> None:
    """Offer a table in each format. Give `narrowed=False` for one that the view's filter does not apply to."""

    def contents(extension: str) -> bytes:
        return writing.to_bytes(build(), extension, layer=stem, extras=extras() if extension == ".gpkg" else None)

    with st.container(horizontal=True, width="content"):
        for extension in formats:
            name = file_name(stem, extension, narrowed=narrowed)
            _button(f"{label} {_LABELS[extension]}".strip(), partial(contents, extension), name, key)


def each_table(tables: Mapping[str, pd.DataFrame], *, narrowed: bool = True) -> None:
    """Offer each of an experiment's tables as CSV."""
    with st.container(horizontal=True):
        for name, rows in tables.items():
            table(name, rows.copy, label=name.replace("_", " ").capitalize(), narrowed=narrowed)


def figure(
    results: Results, stem: str, title: str, build: Callable[[], Sequence[Layer]], *, notice: str | None = None
) -> None:
    """Offer a map's layers as a PNG and a PDF, with the view's scope and credit, and any `notice`."""

    def contents(extension: str) -> bytes:
        from geotext.views import figures  # slow to import

        drawn = [*basemap.base_layers(results.get(documents.backdrop)), *build()]
        credit = report_metadata.credit(results.view)
        scope = results.for_the_public().get(documents.summary).scope
        return figures.render(drawn, title=title, credit=credit, scope=scope, notice=notice, suffix=extension)

    with st.container(horizontal=True, width="content"):
        for extension in (".png", ".pdf"):
            _button(extension[1:].upper(), partial(contents, extension), file_name(stem, extension))


def surfaces(results: Results, stem: str, build: Callable[[], Mapping[str, Surface]], *, column: str = "term") -> None:
    """Offer surfaces of one grid for a GIS: as one layer whose `column` has their keys, or as a GeoTIFF's bands."""
    space = results.get(documents.projection)
    with st.container(horizontal=True, width="content"):
        table(stem, lambda: to_layer(space, build(), column), (".gpkg", ".geojson"))
        _button("GeoTIFF", lambda: to_geotiff(space, build()), file_name(stem, ".tif"))


def _button(label: str, build: Callable[[], bytes], file: str, key: str = "") -> None:
    st.download_button(
        label, build, file, key=f"download {key}{file}", on_click="ignore", icon=":material/download:", type="tertiary"
    )
