"""Names and their footprints, as viewers get them."""

from dataclasses import replace

import numpy as np
import pandas as pd

from geotext.earth import RADIUS_M
from geotext.names import export
from geotext.names.mapping.anonymous_gazetteer import WITHHELD, KAnonymousGazetteer
from geotext.names.mapping.footprints import Footprint
from geotext.names.mapping.name_map import NameMap
from geotext.names.mapping.places import Place
from geotext.names.mapping.shortfall import explain_shortfall
from geotext.names.thresholds import MIN_LIKELY_SCORE, MIN_MAP_SCORE
from geotext.result_tables import Tables, shapes_from_wkb, shapes_to_wkb
from geotext.service.analyses import (
    names,
    shortfall,
)
from geotext.service.analyses.documents import indexed
from geotext.service.cache import cached
from geotext.service.redaction.common import anonymity_of, safe_keys
from geotext.service.redaction.registry import replaces
from geotext.service.view import View
from geotext.spatial.surface import Surface


@cached()
def safe_gazetteer(view: View) -> KAnonymousGazetteer:
    """Return the reviewed names, without what rests on too few authors."""
    return KAnonymousGazetteer.over(names.gazetteer(view), anonymity_of(view), safe_keys(view))


def _shown_name(view: View, key: str) -> int | None:
    """The row of the name with this spelling, unless the name or the spelling is withheld."""
    name, shown = safe_gazetteer(view).find(key), _candidates(view)["keys"]
    return name if key in shown.get(name, ()) else None


def without_rare_keys(view: View, candidates: pd.DataFrame) -> pd.DataFrame:
    """Return candidates without the spellings that too few use."""
    safe = safe_keys(view)
    kept = [(own[0], *(key for key in own[1:] if key in safe)) for own in candidates["keys"]]
    return candidates.assign(keys=pd.Series(kept, candidates.index, object))


def _draw(view: View, threshold: float) -> NameMap:
    drawn = names.draw(safe_gazetteer(view), threshold)
    return replace(drawn, unnamed=anonymity_of(view).safe_parts(drawn.unnamed, np.arange(len(indexed(view)))))


@cached(on_disk=True, size=1)
def _usual_map(view: View) -> Tables:
    return _draw(view, MIN_MAP_SCORE).to_tables()


@replaces(names.city_map)
@cached(size=6)
def safe_city_map(view: View, threshold: float = MIN_MAP_SCORE) -> NameMap:
    """Return the map of the names that enough authors claim."""
    return NameMap.from_tables(_usual_map(view)) if threshold == MIN_MAP_SCORE else _draw(view, threshold)


@replaces(names.landmarks)
@cached(size=2)
def _landmarks(view: View) -> pd.DataFrame:
    return shapes_from_wkb(_landmark_tables(view)["landmarks"], "point")


@cached(on_disk=True, size=1)
def _landmark_tables(view: View) -> Tables:
    """Each has five authors around it already, but some of its spellings may be rare."""
    found, variants = names.landmarks(view), safe_gazetteer(view).names.set_index("key")["variants"]
    found = found.assign(variants=variants[found["key"]].array)
    return {"landmarks": shapes_to_wkb(found[found["key"].isin(safe_keys(view))], "point")}


@replaces(names.context_landmarks)
def _context_landmarks(view: View) -> pd.DataFrame:
    return _landmarks(view)


@replaces(names.context_labels)
def _context_labels(view: View) -> pd.DataFrame:
    return safe_city_map(view, MIN_LIKELY_SCORE).cores()


@replaces(shortfall.notice)
def _shortfall(view: View) -> str | None:
    return explain_shortfall(safe_city_map(view), indexed(view).corpus)


def shown_candidates(view: View, method: names.Method) -> pd.DataFrame:
    """Return a method's candidates that enough authors use."""
    if method == "default":
        return safe_gazetteer(view).names[safe_gazetteer(view).names["score"] > WITHHELD]
    ranked = names.candidates(view, method)
    return ranked[ranked["key"].isin(safe_keys(view))].drop(columns="hull").reset_index(drop=True)


@replaces(names.candidates)
@cached()
def _candidates(view: View, method: names.Method = "default") -> pd.DataFrame:
    return without_rare_keys(view, shown_candidates(view, method))


@replaces(names.table)
def _names_table(view: View, method: names.Method = "default", *, min_score: float = 0.0) -> pd.DataFrame:
    return export.candidate_table(_candidates(view, method), min_score=min_score).reset_index(drop=True)


@replaces(names.layer)
def _names_layer(view: View, *, shape: export.Shape = "outer", min_score: float = 0.0) -> pd.DataFrame:
    chosen = export.candidate_table(_candidates(view), min_score=min_score)
    return export.with_footprints(chosen, _footprints(view, shape, min_score))


@cached(on_disk=True, size=4)
def _footprints(view: View, shape: export.Shape, min_score: float) -> Tables:
    chosen = export.candidate_table(_candidates(view), min_score=min_score)
    return export.measure_footprints(
        safe_gazetteer(view), safe_city_map(view, export.map_threshold(shape, min_score)), chosen, shape
    )


@replaces(names.evidence)
def _evidence(view: View, key: str) -> names.NameEvidence | None:
    """The place that a reviewer clicked is not given, nor each one's outline, and a rare spelling finds nothing."""
    name = _shown_name(view, key)
    if name is None:
        return None
    whole, nobody = names.evidence_in(view, safe_gazetteer(view), name), np.empty((0, 2))
    correction = "a place" if whole.correction else whole.correction
    footprint = Footprint(tuple(map(_within_outline, whole.footprint.places))) if whole.footprint else None
    row = _candidates(view).loc[name]
    return replace(whole, row=row, footprint=footprint, correction=correction, claims=nobody, mentions=nobody)


def _within_outline(place: Place) -> Place:
    """Outside the outline, a lone claimant would show as a bump in the surfaces."""
    reach = place.outer.buffer(2 * place.grid.cell_m)
    return replace(place, share=place.share * place.grid.nodes_in(reach))


@replaces(names.membership_surface)
def _membership_surface(view: View, key: str) -> Surface | None:
    name = _shown_name(view, key)
    footprint = None if name is None else safe_gazetteer(view).footprint(name)
    if name is None or footprint is None:
        return None
    if all(place.drawn_by for place in footprint.places):
        return footprint.to_surface()
    used, support = safe_gazetteer(view).support_of(name)
    return footprint.to_surface().anonymised(anonymity_of(view), used[support > 0])


@replaces(names.used_at)
def _used_at(view: View, latitude: float, longitude: float, threshold: float = MIN_MAP_SCORE) -> names.NamesAtSpot:
    """The point is snapped to a grid, or many clicks would trace where each author comes into reach."""
    radius_m = names.spot_radius_m(view)
    step = float(np.degrees(radius_m / 4 / RADIUS_M))
    latitude, longitude = round(latitude / step) * step, round(longitude / step) * step
    found = names.used_at_in(view, safe_gazetteer(view), latitude, longitude, threshold)
    return (
        found
        if anonymity_of(view).is_safe(found.documents)
        else names.NamesAtSpot(found.shares[:0], 0, found.documents[:0])
    )
