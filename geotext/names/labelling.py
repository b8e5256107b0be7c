"""Says what the user's own positions are called."""

import numpy as np
import pandas as pd
import shapely
from scipy import ndimage

from geotext.arrays import Floats
from geotext.errors import InputError
from geotext.names.mapping.gazetteer import Gazetteer
from geotext.names.mapping.name_map import NameMap

_MIN_SECOND_SHARE = 0.05


def label_positions(gazetteer: Gazetteer, drawn: NameMap, degrees: Floats) -> pd.DataFrame:
    """Return the two names on a map that are most claimed at each row of latitude and longitude.

    The first is the most claimed of those whose footprint, or area on the map, holds the position. One that reviewers
    drew comes before any estimate. The second is the next of those, or any name with a share of 5% there.

    Returns
    -------
    A row per position: `name`, `share`, `second_name` and `second_share`. A share is that of the local authors who
    claim the name or, for a drawn one, of the reviewers who drew the spot in. All four are empty where no name is
    agreed, and where a row has no position.

    Examples
    --------
    >>> import geotext
    >>> from geotext.names.finding import find_gazetteer
    >>> from geotext.names.mapping.name_map import draw
    >>> city = geotext.load("example-saltmere")
    >>> middle = geotext.find_names(city, shape="point").set_index("term").geometry["Fenwick"]
    >>> gazetteer = find_gazetteer(city)
    >>> degrees = np.array([[middle.y, middle.x], [48.1, 11.6]])
    >>> label_positions(gazetteer, draw(gazetteer, 0.25), degrees)["name"].tolist()
    ['Fenwick', '']
    """
    claims = _claims_at(gazetteer, drawn, degrees)
    if claims.empty and len(_claims_at(gazetteer, drawn, degrees[np.abs(degrees[:, 1]) <= 90, ::-1])):
        raise InputError(
            "None of the positions is in this city, but they would be with latitude and longitude exchanged."
        )
    claims = claims.sort_values(["row", "is_drawn", "share"], ascending=[True, False, False], kind="stable")
    first = claims[claims["is_inside"]].drop_duplicates("row")
    others = claims.drop(first.index)
    # A name that is more claimed than the first, and yet ends short of the position, is not said to be there.
    rank = others["row"].map(first.set_index("row")["share"])
    is_second = others["is_inside"] | others["share"].between(_MIN_SECOND_SHARE, rank)
    second = others[is_second].drop_duplicates("row")
    table = pd.DataFrame(index=range(len(degrees)))
    for prefix, chosen in (("", first), ("second_", second)):
        chosen = chosen.set_index("row").reindex(table.index)
        table[f"{prefix}name"] = chosen["name"].map(gazetteer.names["term"]).astype("str").fillna("")
        table[f"{prefix}share"] = chosen["share"].round(3)
    return table


def _claims_at(gazetteer: Gazetteer, drawn: NameMap, degrees: Floats) -> pd.DataFrame:
    """Return each `name`'s `share` at each `row` near it, whether it `is_inside` the name, and if that `is_drawn`."""
    placed = np.flatnonzero(~np.isnan(degrees[:, 0]))
    xy = gazetteer.indexed.space.project(*degrees[placed].T) if len(placed) else np.empty((0, 2))
    west_to_east = np.argsort(xy[:, 0])
    placed, xy = placed[west_to_east], xy[west_to_east]
    tables = [pd.DataFrame({"row": placed[:0], "name": 0, "share": 0.0, "is_inside": False, "is_drawn": False})]
    for name, settlement, zone in drawn.places[["settlement", "zone"]].itertuples():
        footprint = gazetteer.footprint(name)
        for place in (own for own in footprint.places if own.settlement == settlement) if footprint else ():
            near = np.arange(*np.searchsorted(xy[:, 0], place.grid.x[[0, -1]]))
            near = near[(place.grid.south <= xy[near, 1]) & (xy[near, 1] <= place.grid.y[-1])]
            is_inside = shapely.intersects_xy(place.outer | zone, *xy[near].T)
            share = ndimage.map_coordinates(place.share, place.grid.place(xy[near])[::-1], order=1)
            if place.drawn_by:  # whose edges are sharper than the grid
                share = np.where(is_inside, ndimage.maximum_filter(place.share, 3)[place.grid.nearest(xy[near])], 0)
            own = {"row": placed[near], "name": name, "share": share, "is_inside": is_inside}
            tables.append(
                pd.DataFrame(own).assign(is_drawn=place.drawn_by > 0)[is_inside | (share >= _MIN_SECOND_SHARE)]
            )
    return pd.concat(tables, ignore_index=True)
