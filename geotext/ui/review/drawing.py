"""A reviewer draws, edits or uploads a name's outline, and sees the result before saving it."""

from collections.abc import Callable

import shapely
import streamlit as st

from geotext.corpus import area_files
from geotext.errors import GeotextError, InputError
from geotext.review import outlines
from geotext.service import recording
from geotext.service.analyses import documents, review
from geotext.service.results import Results
from geotext.ui.widgets import decision_widgets, maps, name_widgets, reviewer_name, text, uploads
from geotext.views import outline_maps, wording

_MAX_EDITED_CORNERS = 80


def show(
    results: Results,
    card: review.Card,
    *,
    subject: str,
    map_key: str,
    save: Callable[[str], object],
    cancel: Callable[[], None],
) -> None:
    """Show the editor in place of a card. `subject` is the same for as long as one outline is being drawn."""
    space, row = results.get(documents.projection), card.evidence.row
    reviewer = recording.reviewer_of(results.access, reviewer_name.current(results.access))
    left, right = st.container(key="drawing").columns([5, 6], gap="large")
    with right:
        text.heading(row["term"])
        text.lead(
            "Tap or click the map at each corner of its outline. Drag a corner to move it, or tap it to remove it."
        )
        outcome, buttons = st.container(), st.container(horizontal=True)
        upload = uploads.uploader(
            "Or upload its outline",
            key=f"outline of {subject}",
            explanation="GeoJSON, KML, GeoPackage or a zipped shapefile. Of many polygons, this name's is taken.",
        )
    value, footprint, problem = "", None, ""
    start = results.get(review.own_outline, row["key"], reviewer)
    try:
        if upload:
            start = ""  # if the file cannot be read
            start = outlines.to_value(area_files.read_outline(upload.files[0], [*row["keys"], row["term"]]))
        corners = maps.last_outline(results, map_key, f"{subject} {upload.id}")
        value = _latest(start, corners)
        if value:
            footprint = results.get(review.drawn_footprint, row["key"], reviewer, value)
    except InputError as error:
        problem = str(error)

    with left:
        # A legend would hide corners.
        drawn = [own for own in name_widgets.footprint_layers(results, card.evidence) if own.spec["kind"] != "legend"]
        if footprint is not None:
            drawn.append(outline_maps.result(space, footprint))
        shape = outlines.from_value(start) if start else None
        # An outline of many corners or several rings is saved as it is, unless a new one is drawn.
        is_editable = shape is not None and _is_one_plain_ring(shape)
        drawn.append(
            outline_maps.editor(
                space, f"{subject} {upload.id}", shape if is_editable else None, card.evidence.footprint
            )
        )
        maps.show(results, drawn, key=map_key, height=600)
    with outcome:
        if problem:
            text.notice(problem, problem=True)
        elif footprint is not None:
            text.notice(wording.drawn_result(footprint, space.area_m2(footprint.outer) / 1e6))
        else:
            text.caption("The result appears in purple from the third corner. Nothing is saved until you say so.")

    def save_latest() -> None:
        """Read the map again, since the last corner may have moved after the page was made."""
        latest = maps.last_outline(results, map_key, f"{subject} {upload.id}")
        try:
            save(_latest(start, latest) or value)
        except GeotextError as error:
            decision_widgets.queue_message(problem=str(error))

    buttons.button("Save the outline", type="primary", disabled=footprint is None, on_click=save_latest)
    buttons.button("Cancel", on_click=cancel)


def _latest(start: str, corners: list[list[float]] | None) -> str:
    """Return the outline as it stands: the corners on the map or, until there are any, the one that it began as."""
    if corners is None or (not corners and start and not _is_one_plain_ring(outlines.from_value(start))):
        return start
    return outlines.to_value(shapely.Polygon(corners)) if len(corners) >= 3 else ""


def _is_one_plain_ring(shape: shapely.Geometry) -> bool:
    return (
        len(shapely.get_rings(shapely.get_parts(shape))) == 1
        and len(shapely.get_coordinates(shape)) <= _MAX_EDITED_CORNERS
    )
