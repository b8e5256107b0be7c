"""Recognises the documents that a corpus already has, by their ids or else by their content."""

from typing import NamedTuple

import numpy as np
import pandas as pd

from geotext import earth
from geotext.arrays import Bools, Ints
from geotext.corpus.texts import Texts, join_fields

_SAME_PLACE_M = 500  # sites move a listing by some hundred metres from one snapshot to the next
_DEGREE_DECIMALS = 5


class Repeats(NamedTuple):
    """Masks of the new documents that are known `by_id` or `by_content`, and of the first that have `changed`.

    `renumbered` says that the new ids are another source's, so that an id which both have means nothing.
    """

    by_id: Bools
    by_content: Bools
    changed: Bools
    renumbered: bool


def text_hashes(texts: Texts) -> Ints:
    """Return a hash of each document's text, whatever its fields are called and however it is spaced."""
    parts = (join_fields(part.frame()).str.replace(r"\s+", " ", regex=True).str.strip() for part in texts.partitions())
    hashes = [pd.util.hash_array(part.to_numpy(object), categorize=False) for part in parts]
    return np.concatenate([np.empty(0, np.uint64), *hashes])


def find_repeats(old: pd.DataFrame, new: pd.DataFrame) -> Repeats:
    """Return which new documents are among the old. Both have a `text` hash, and an empty `id` where they have none.

    Two sources may both number their rows from 1. So ids count only if most of the rows that share one also agree on
    their text, position or author. Content is the text with the position, and the time and author where both have
    them. Each old document accounts for one new one, since strangers do write the same words at one spot.
    """
    matches = new[["id"]].reset_index(names="new").merge(old[["id"]].reset_index(names="old").query("id != ''"))
    ours, theirs = old.loc[matches["old"]].reset_index(), new.loc[matches["new"]].reset_index()
    is_near = _distance_m(ours, theirs) <= _SAME_PLACE_M
    agrees = (ours["text"] == theirs["text"]) | (is_near & (ours["author"] == theirs["author"]))
    agrees = agrees.groupby(matches["new"]).any()
    renumbered = bool(len(agrees) and agrees.mean() < 0.5)
    by_id = new.index.isin(agrees.index) & (not renumbered)
    is_same = _same_content(old, new)
    if (old["id"] == "").all() or renumbered:
        return Repeats(by_id, is_same, by_id, renumbered)
    # Rows with ids of their own are distinct even if they read alike, as a hotel's rooms do, unless most of them are
    # the old rows under new ids.
    has_id = (new["id"] != "").to_numpy()
    is_export = not by_id.any() and 2 * is_same.sum() > min(len(old), len(new))
    unclaimed = old[~old["id"].isin(new.loc[by_id, "id"])]
    by_content = np.zeros(len(new), bool)
    for candidates, among in ((~has_id | is_export, unclaimed), (has_id & (not is_export), old[old["id"] == ""])):
        by_content[candidates & ~by_id] = _same_content(among, new[candidates & ~by_id])
    return Repeats(by_id, by_content, by_id & ~is_same, renumbered)


def repeats_of_earlier_files(documents: pd.DataFrame, file_sizes: list[int], texts: Texts) -> Bools:
    """Return a mask of the documents that an earlier file has too, alike in every role and in their text.

    A row with neither an id nor a time may well be someone else's, and counts only if its whole file is repeated.
    """
    repeated = np.zeros(len(documents), bool)
    if len(file_sizes) < 2:
        return repeated
    file = np.repeat(np.arange(len(file_sizes)), file_sizes)
    hashes = pd.util.hash_pandas_object(documents.drop(columns="source"), index=False)
    rows = pd.DataFrame({"file": file, "roles": hashes.to_numpy()})
    by_roles = rows.groupby("roles")["file"]
    is_candidate = (by_roles.transform("min") < by_roles.transform("max")).to_numpy()
    rows = rows[is_candidate].assign(text=text_hashes(texts.take(is_candidate)))
    rows["copy"] = rows.groupby(["file", "roles", "text"]).cumcount()
    repeated[rows.index[rows.duplicated(["roles", "text", "copy"])]] = True
    is_whole = np.bincount(file, repeated, len(file_sizes)) == file_sizes
    return np.asarray(repeated & (is_whole[file] | (documents["id"] != "") | documents["time"].notna()))


def _distance_m(first: pd.DataFrame, second: pd.DataFrame) -> pd.Series:
    """Return the distances between rows, near enough for short ones. It is NaN where there is no position."""
    north = first["latitude"] - second["latitude"]
    east = earth.wrap((first["longitude"] - second["longitude"]).to_numpy()) * np.cos(np.radians(first["latitude"]))
    return np.radians(np.hypot(north, east)) * earth.RADIUS_M


def _same_content(old: pd.DataFrame, new: pd.DataFrame) -> Bools:
    roles = ["text", "latitude", "longitude"]
    if old["time"].notna().any() and new["time"].notna().any():
        roles.append("time")
    if (old["author"] != "").any() and (new["author"] != "").any():
        roles.append("author")

    def numbered(rows: pd.DataFrame) -> pd.MultiIndex:
        content = rows[roles].round({"latitude": _DEGREE_DECIMALS, "longitude": _DEGREE_DECIMALS})
        if "time" in roles:
            content["time"] = content["time"].dt.floor("s").dt.as_unit("s")
        hashes = pd.util.hash_pandas_object(content, index=False)
        return pd.MultiIndex.from_arrays([hashes, hashes.groupby(hashes).cumcount()])

    return np.asarray(numbered(new).isin(numbered(old)))
