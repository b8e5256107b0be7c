"""Download buttons. A file is built only on a click, and its name says how the corpus was narrowed."""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from functools import partial

import pandas as pd
import streamlit as st

from geotext.corpus import writing
from geotext.corpus.geopackage import Extras
from geotext.service import report_metadata
from geotext.service.analyses import documents, provenance
from geotext.service.results import Results
from geotext.spatial.surface import Surface, to_geotiff, to_layer
from geotext.ui import address
from geotext.ui.widgets import figure_form
from geotext.views import basemap
from geotext.views.figure_options import FORMATS as FIGURE_FORMATS
from geotext.views.figure_options import FigureOptions
from geotext.views.layers import Layer

type Command = tuple[str, Mapping[str, object]]  # the verb and options of one that writes the same file
LAYER_FORMATS = (".csv", ".gpkg", ".geojson")
_LABELS = {".csv": "CSV", ".gpkg": "GeoPackage", ".geojson": "GeoJSON"}
_SUFFIX = "suffix of downloads"
_RESULTS = "results of downloads"
_MAX_CHARACTERS = 80


def set_results(results: Results | None) -> None:
    """Say which view the downloads of this run of the page are of, and for whom."""
    words = re.findall(r"\w+", results.view.describe_filter()) if results else []
    st.session_state[_RESULTS] = results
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
    command: Command | None = None,
) -> None:
    """Offer a table in each format. Give `narrowed=False` for one that the view's filter does not apply to."""
    results, settings = st.session_state[_RESULTS], address.settings()

    def contents(extension: str) -> bytes:
        if extension != ".gpkg":
            return writing.to_bytes(build(), extension, layer=stem)
        record = results and _record(results, settings, command, stem + extension).entries()
        return writing.to_bytes(build(), extension, layer=stem, extras=extras(), record=record)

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
    results: Results,
    stem: str,
    title: str,
    build: Callable[[], Sequence[Layer]],
    *,
    notice: str | None = None,
    map_options: Mapping[str, object] | None = None,
) -> None:
    """Offer a map's layers as a figure, with the view's scope and credit, any `notice`, and a choice of its form.

    `map_options` are those with which `geotext map` draws the same, if it can.
    """
    settings = address.settings()

    def contents(options: FigureOptions, extension: str) -> bytes:
        from geotext.views import figures  # slow to import

        drawn = [*basemap.base_layers(results.get(documents.backdrop)), *build()]
        chosen = {name: value for name, value in vars(options).items() if value != getattr(FigureOptions, name)}
        exact = {"exact": results.offers(documents.openings)}
        command = None if map_options is None else ("map", {**map_options, **exact, **chosen})
        return figures.render(
            drawn,
            title=title,
            credit=report_metadata.credit(results.view),
            scope=results.for_the_public().get(documents.summary).scope,
            notice=notice,
            suffix=extension,
            record=_record(
                results, settings | {name: str(own) for name, own in chosen.items()}, command, stem + extension
            ),
            options=options,
        )

    with st.container(horizontal=True, width="content", vertical_alignment="center"):
        buttons = st.container(horizontal=True, width="content")
        options = figure_form.ask(stem)
        if options is None:
            return
        with buttons:
            for extension in FIGURE_FORMATS:
                _button(extension[1:].upper(), partial(contents, options, extension), file_name(stem, extension))


def _record(results: Results, settings: Mapping[str, str], command: Command | None, file: str) -> provenance.RunRecord:
    record = results.get(provenance.record)
    return record.made_by(command[0], file, **command[1]) if command else replace(record, settings=settings)


def surfaces(results: Results, stem: str, build: Callable[[], Mapping[str, Surface]], *, column: str = "term") -> None:
    """Offer surfaces of one grid for a GIS: as one layer whose `column` has their keys, or as a GeoTIFF's bands."""
    space, settings = results.get(documents.projection), address.settings()

    def geotiff() -> bytes:
        return to_geotiff(space, build(), _record(results, settings, None, "").entries())

    with st.container(horizontal=True, width="content"):
        table(stem, lambda: to_layer(space, build(), column), (".gpkg", ".geojson"))
        _button("GeoTIFF", geotiff, file_name(stem, ".tif"))


def _button(label: str, build: Callable[[], bytes], file: str, key: str = "") -> None:
    st.download_button(
        label, build, file, key=f"download {key}{file}", on_click="ignore", icon=":material/download:", type="tertiary"
    )
