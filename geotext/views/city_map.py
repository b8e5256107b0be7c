"""The map of a whole city's names, and its labels on other maps."""

import copy
import unicodedata
from collections.abc import Iterator
from functools import lru_cache

import numpy as np
import pandas as pd
import shapely

from geotext.errors import UnsuitableCorpusError
from geotext.names.mapping.name_map import NameMap
from geotext.service.analyses.documents import Backdrop, projection
from geotext.service.analyses.names import context_labels
from geotext.service.results import Results
from geotext.spatial.extent import Bounds
from geotext.spatial.space import Space
from geotext.views import layers, wording
from geotext.views.layers import Label, Layer, Style
from geotext.views.palette import FAINTEST, FEW_CLAIMANTS, FULLEST, INK, LAND, MANY_CLAIMANTS, SIENNA, ZONES

UNNAMED = Style(hatched=True, opacity=0.5)
_PART = Style(fill="#ffffff", opacity=0.2, line=INK, width=0.9, dashed=True)
_FIRST_NAMES, _FIRST_LANDMARKS = 25, 6
_SIGNPOSTS = 70


def city(space: Space, name_map: NameMap, landmarks: pd.DataFrame | None = None) -> list[Layer]:
    """Return the layers that show the dominant name at each spot, and any `landmarks` where there is room."""
    shapes, named, key = _city(space, name_map)
    labels = layers.labels(_in_turn(named, space, landmarks), _settlement_titles(name_map.cores()))
    if landmarks is not None and len(landmarks):
        key = [*key, (SIENNA, "about where a landmark or street is")]
    return [copy.copy(shapes), labels, layers.legend(key)]  # a layer can belong to one map only


def whole_city(backdrop: Backdrop, space: Space, name_map: NameMap) -> Layer:
    """Return a view of each settlement that is wide enough for all of its names."""
    places = pd.concat([name_map.places.rename(columns={"zone": "point"}), name_map.points])

    def widened(number: int, bounds: Bounds) -> Bounds:
        shapes = space.shape_in_degrees(places.loc[places["settlement"] == number, "point"].to_numpy(object))
        return tuple(shapely.total_bounds([shapely.box(*bounds), *shapes]))

    if backdrop.settlements:
        each = {number: widened(number, bounds) for number, bounds in backdrop.settlements.items()}
        return layers.focus_in_settlements(each, margin=0)
    return layers.focus(widened(0, backdrop.bounds))


def context(space: Space, labelled: pd.DataFrame, landmarks: pd.DataFrame | None = None, *, without: str = "") -> Layer:
    """Return the other names and any landmarks, as light labels to steer by."""
    others = labelled[labelled["key"] != without]
    cores = space.shape_in_degrees(others["core"].to_numpy(object))
    named = [Label(core, term, 10.5, "minor") for core, term in zip(cores, others["term"], strict=True)]
    return layers.labels(_in_turn(named, space, landmarks), _settlement_titles(labelled))


def signposts(results: Results) -> list[Layer]:
    """Return any names that there are to steer by, for a figure of something else, which has no tiles."""
    try:
        labelled = results.get(context_labels)
    except UnsuitableCorpusError:
        return []
    layer = context(results.get(projection), labelled.head(_SIGNPOSTS))
    layer.spec["optional"] = True  # those that find no room call for no inset
    return [layer]


def _fill_opacity(claimants: float) -> float:
    """Return how strongly to fill an area, so that one that rests on few people looks faint."""
    return float(np.interp(np.log(max(claimants, 1)), np.log([FEW_CLAIMANTS, MANY_CLAIMANTS]), [FAINTEST, FULLEST]))


@lru_cache(4)
def _city(space: Space, name_map: NameMap) -> tuple[Layer, list[Label], list[tuple[Style | str | None, str]]]:
    places = name_map.places.fillna({"claimants": 0})
    places = places.sort_values("claimants", ascending=False, kind="stable").reset_index(names="name")
    places["shown"] = [space.shape_in_degrees(zone.simplify(space.scale_m / 400)) for zone in places["zone"]]
    places["tip"] = list(_tips(places, name_map.areas["term"]))
    wholes, parts = places[places["leads"]], places[places["part_of"] >= 0]
    shapes = [(space.shape_in_degrees(name_map.unnamed), UNNAMED, "People write here, but agree on no name")]
    for row in wholes.itertuples():
        shapes.append((row.shown, _fill(ZONES[row.colour], row.claimants, row.drawn_by), row.tip))
    shapes += [(row.shown, _PART, row.tip) for row in parts.itertuples()]
    points = space.shape_in_degrees(name_map.points["point"].to_numpy(object))
    thin = [Label(point, term, 10, "point") for point, term in zip(points, name_map.points["term"], strict=True)]

    key: list[tuple[Style | str | None, str]] = [
        (_fill(ZONES[0], MANY_CLAIMANTS), "claimed by many"),
        (_fill(ZONES[0], FEW_CLAIMANTS), "claimed by few"),
    ]
    if thin:
        key.append((INK, "too few for an area"))
    if wholes["drawn_by"].any():
        key.append((_fill(ZONES[0], 0, drawn_by=1), "drawn by reviewers"))
    if len(parts):
        key.append((_PART, "part of a larger name"))
    key += [(UNNAMED, "no agreed name"), (Style(fill=LAND, line="#d5d2c9"), "too little data")]
    return layers.shapes(shapes), [*_name_labels(space, places), *thin], key


def _fill(colour: str, claimants: int, drawn_by: int = 0) -> Style:
    if drawn_by:
        return Style(fill=colour, opacity=FULLEST, line=INK, width=1.4)
    return Style(fill=colour, opacity=_fill_opacity(claimants), line="#ffffff", width=1.2)


def _tips(places: pd.DataFrame, terms: pd.Series) -> Iterator[str]:
    settlements = places["key"].value_counts()
    for row in places.itertuples():
        said = f"{row.term}: used by {wording.count(row.authors, 'author')}"
        if settlements[row.key] > 1:
            said += f" in {settlements[row.key]} settlements"
        if row.drawn_by:
            said += f", and drawn by {wording.count(row.drawn_by, 'reviewer')}"
        if row.part_of >= 0:
            said += f"; part of {terms[row.part_of]}"
        elif row.rivals:
            said += f"; shares ground with {', '.join(terms[row.rivals[:3]])}"
        yield said


def _name_labels(space: Space, places: pd.DataFrame) -> Iterator[Label]:
    """Yield a label for each place, in their order. One that leads nowhere is in the lighter type."""
    most = places.groupby("settlement")["claimants"].transform("max").clip(lower=1)
    for row, weight in zip(places.itertuples(), np.sqrt(places["claimants"] / most), strict=True):
        if row.leads and row.zone.area >= 0.1 * row.outer.area:
            yield Label(row.shown, row.term, 10 + 4.5 * weight)
        else:
            rivals = places[places["name"].isin(row.rivals) & places["leads"] & (places["claimants"] >= row.claimants)]
            main = "" if row.leads or row.part_of >= 0 or rivals.empty else rivals["term"].iloc[0]
            text = _as_rival(row.term) if main else row.term
            yield Label(space.shape_in_degrees(row.core), text, 10 + 1.5 * weight, "minor", main)


def _as_rival(term: str) -> str:
    """An English word would jar beside another script, and land on the wrong side of one that runs leftwards."""
    return f"or {term}" if unicodedata.name(term[0], "").startswith(("LATIN", "DIGIT")) else f"({term})"


def _in_turn(names: list[Label], space: Space, landmarks: pd.DataFrame | None) -> list[Label]:
    """Return labels in the order that they get room: the best-known landmarks come after the leading names."""
    if landmarks is None:
        return names
    points = space.shape_in_degrees(landmarks["point"].to_numpy(object))
    others = [Label(point, term, 9.5, "landmark") for point, term in zip(points, landmarks["term"], strict=True)]
    return [*names[:_FIRST_NAMES], *others[:_FIRST_LANDMARKS], *names[_FIRST_NAMES:], *others[_FIRST_LANDMARKS:]]


def _settlement_titles(cores: pd.DataFrame) -> dict[int, str]:
    """Return what to call each settlement: after its most claimed name that no other has, if there is one."""
    is_shared = cores["key"].duplicated(keep=False).to_numpy()
    leading = cores.iloc[np.argsort(is_shared, kind="stable")].drop_duplicates("settlement")
    return {number: f"Around {term}" for number, term in leading[["settlement", "term"]].itertuples(index=False)}
