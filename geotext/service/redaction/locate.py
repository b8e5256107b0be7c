"""Located texts and topics, as viewers get them."""

from dataclasses import replace

import numpy as np
import pandas as pd

from geotext.arrays import Ints
from geotext.errors import NotAllowedError
from geotext.locate import explanation
from geotext.locate.methods import Kind
from geotext.result_tables import Tables
from geotext.service.analyses import (
    locate,
    terms,
    topics,
)
from geotext.service.analyses.documents import indexed
from geotext.service.cache import cached
from geotext.service.redaction.common import anonymity_of, are_safe, every_nth, on_safe_grid
from geotext.service.redaction.names import safe_city_map
from geotext.service.redaction.registry import replaces
from geotext.service.view import View
from geotext.spatial.surface import Surface

_SAME_POSITION_M = 1.0


@replaces(locate.explain)
@cached(size=16)
def _explain_location(view: View, text: str) -> explanation.LocationExplanation:
    found = explanation.explain_location(locate.locator(view), text, safe_city_map(view).areas, widely_used_only=True)
    surface = on_safe_grid(view, found.surface).anonymised(anonymity_of(view), every_nth(view, 20_000))
    return _at_safe_point(view, replace(found, surface=surface))


def _at_safe_point(view: View, found: explanation.LocationExplanation) -> explanation.LocationExplanation:
    """Move a best guess that is someone's position, or near too few, to the top of the surface that is shown."""
    space, surface = indexed(view).space, found.surface
    near, distance_m = space.within(found.xy, 4 * surface.grid.cell_m)
    if anonymity_of(view).is_safe(near) and distance_m.min() > _SAME_POSITION_M:
        return found
    if np.isnan(surface.values).all():
        found = replace(found, informative=False, reasons=found.reasons.head(0))
        xy = surface.grid.nodes.mean(axis=0)
    else:
        xy = surface.grid.nodes[np.nanargmax(surface.values)]
    longitude, latitude = space.to_lonlat(xy[None])[0].tolist()
    return replace(found, xy=xy, latitude=latitude, longitude=longitude)


@cached(on_disk=True, size=1)
def _region_members(view: View) -> Tables:
    models = topics.models(view)
    return {"members": pd.DataFrame({"document": models.documents, "region": models.rcs.region})}


def _in_region(view: View, number: int) -> Ints:
    members = _region_members(view)["members"]
    return np.asarray(members.loc[members["region"] == number, "document"])


@replaces(topics.table)
def _topics(view: View, kind: Kind) -> pd.DataFrame:
    """Rare words are left out, with the regions that too few wrote and whatever is of a single document."""
    table = topics.table(view, kind)
    if kind == "regions":
        table = table[np.array([anonymity_of(view).is_safe(_in_region(view, number)) for number in table.index], bool)]
    listed = table["words"].str.split(", ").explode()
    safe = listed[are_safe(view, listed)].groupby(level=0).agg(", ".join)
    table = table.assign(words=safe).dropna(subset="words")
    return table.drop(columns=["document", "prototype_from_hot_spot_m"], errors="ignore")


@replaces(topics.surface)
def _topic_surface(view: View, kind: Kind, number: int, *, idw: bool = False) -> Surface:
    """A cell has five authors, but only one of them may use the word or have written in the region."""
    table = _topics(view, kind)
    if number not in table.index:
        raise NotAllowedError("That rests on too few people to be shown.")
    if kind == "words":
        behind = terms.find(view, table.at[number, "words"]).documents
    elif kind == "regions":
        behind = _in_region(view, number)
    else:
        behind = every_nth(view, 20_000)
    return topics.surface(view, kind, number, idw=idw).anonymised(anonymity_of(view), behind)


@replaces(topics.experiment)
def _locating_experiment(view: View) -> Tables:
    return {name: table for name, table in topics.experiment(view).items() if name != "errors"}
