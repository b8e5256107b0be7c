"""The Names page's tab that says what the positions in a file of the user's are called."""

import numpy as np
import streamlit as st

from geotext import earth
from geotext.names.query_positions import QueryPoints, read_points
from geotext.service.analyses import documents, names
from geotext.service.lru import LruCache
from geotext.service.results import Results
from geotext.ui.widgets import downloads, maps, name_widgets, tables, text, uploads
from geotext.ui.widgets.progress import run_job, wait_for
from geotext.views import layers, wording
from geotext.views.palette import INK, VERMILION

_ROWS_SHOWN = 2_000
_POINTS_SHOWN = 20_000


def show(results: Results) -> None:
    """Show the tab."""
    text.lead("Upload a table of positions, and download it with what people call each one.")
    upload = uploads.uploader("A table with positions", key="points to label", show_label=False)
    if not upload:
        text.caption(
            "CSV, Excel, Parquet, GeoJSON, GeoPackage or a zipped shapefile, with a geometry or with columns of "
            "latitude and longitude. The file is not stored."
        )
        return
    crs = st.text_input(
        "CRS, if the positions are not in degrees", placeholder="EPSG:26918", key=f"crs of {upload.id}", width=320
    ).strip()
    held: LruCache = st.session_state.setdefault("points read", LruCache(1))
    choice = (upload.id, crs)
    points: QueryPoints = run_job(
        "Reading the file", choice, lambda: held.get(choice, lambda: read_points(upload.files[0], crs=crs or None))
    )
    answers = wait_for("Naming the positions", results, names.labels, points)
    is_named = (answers["name"] != "").to_numpy()
    left, right = st.columns([3, 2], gap="large")
    with left:
        meridian = results.get(documents.projection).meridian
        lonlat = np.column_stack([earth.wrap(points.degrees[:, 1], meridian), points.degrees[:, 0]])
        step, is_placed = len(lonlat) // _POINTS_SHOWN + 1, ~np.isnan(lonlat[:, 0])
        dots = [
            layers.points(lonlat[chosen][::step], colour, radius=2.4 if len(lonlat) < 2_000 else 1, opacity=0.6)
            for chosen, colour in ((is_named, INK), (is_placed & ~is_named, VERMILION))
        ]
        city = name_widgets.city_layers(results, name_widgets.name_map(results))
        key = layers.legend([(INK, "your position, with a name"), (VERMILION, "with too little data for one")])
        maps.show(results, [*(own for own in city if own.spec["kind"] != "legend"), *dots, key], key="points")
    with right:
        text.caption(wording.labelled(answers, points.degrees))
        columns = {
            "name": "Name",
            "share": tables.percent_column("Claimed by"),
            "second_name": "Or",
            "second_share": tables.percent_column("Claimed by"),
        }
        shown = points.with_answers(answers).head(_ROWS_SHOWN)
        own = [column for column in shown if column not in columns and shown[column].dtype != "geometry"][:2]
        tables.show(shown, {column: column for column in own} | columns, height=520)
        with st.container(horizontal=True):
            downloads.table("labelled", lambda: points.for_file(answers, ".csv"))
            downloads.table("labelled", lambda: points.for_file(answers, ".gpkg"), (".gpkg", ".geojson"))
