"""Recognises the documents that a corpus already has, by their ids or else by their content."""

from typing import NamedTuple

import numpy as np
import pandas as pd

from geotext import earth, paging
from geotext.arrays import Bools, Ints, row_ids, to_indptr
from geotext.corpus.texts import Texts, join_fields

_SAME_PLACE_M = 500  # sites move a listing by some hundred metres from one snapshot to the next
_SAME_SPOT_M = 2
_TRUSTED_SHARE = 0.9  # if so many of the rows that share an id agree, the others have only been rewritten
_DEGREE_DECIMALS = 5


class Repeats(NamedTuple):
    """Masks of the new documents that are known `by_id` or `by_content`, and of the first that have `changed`.

    `renumbered` says that some new ids are another source's, and only happen to be those of old documents.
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

    Two sources may both number their rows from 1. So an id counts only if most of the rows that share one also agree
    on their text, or on their place and author. Content is the text with the position, and the time and author where
    both have them. Each old document accounts for one new one, since strangers do write the same words at one spot.
    """
    agrees = _agreement_by_id(old, new)
    share = agrees.mean() if len(agrees) else 1.0
    by_id = new.index.isin(agrees.index[(agrees & (share >= 0.5)) | (share >= _TRUSTED_SHARE)])
    renumbered = bool(by_id.sum() < len(agrees))
    unclaimed, rest = old[~old["id"].isin(new.loc[by_id, "id"])], new[~by_id]
    is_same = _same_content(unclaimed, rest)
    # Rows with ids of their own are distinct even if they read alike, as a hotel's rooms do, unless most of them are
    # the old rows under new ids.
    if not renumbered and 2 * is_same.sum() <= min(len(unclaimed), len(rest)):
        has_id = (rest["id"] != "").to_numpy()
        is_same[has_id] = _same_content(unclaimed[unclaimed["id"] == ""], rest[has_id])
    by_content = new.index.isin(rest.index[is_same])
    return Repeats(by_id, by_content, by_id & ~_same_content(old, new), renumbered)


def _agreement_by_id(old: pd.DataFrame, new: pd.DataFrame) -> pd.Series:
    """Return, for each new row with an id that an old one has, whether the two look like one document."""
    matches = new[["id"]].reset_index(names="new").merge(old[["id"]].reset_index(names="old").query("id != ''"))
    ours, theirs = old.loc[matches["old"]].reset_index(), new.loc[matches["new"]].reset_index()
    distance_m, same_author = _distance_m(ours, theirs), ours["author"] == theirs["author"]
    by_author = (distance_m <= _SAME_PLACE_M) & (ours["author"] != "")
    by_spot = (distance_m <= _SAME_SPOT_M) & ~((ours["time"] - theirs["time"]).abs() > pd.Timedelta(0))
    agrees = (ours["text"] == theirs["text"]) | (same_author & (by_author | by_spot))
    return agrees.groupby(matches["new"]).any()


def repeats_of_earlier_files(documents: pd.DataFrame, file_sizes: list[int], texts: Texts) -> Bools:
    """Return a mask of the documents that an earlier file has too, alike in every role and in their text.

    A row with neither an id nor a time may well be someone else's, and counts only if its whole file is repeated.
    """
    repeated = np.zeros(len(documents), bool)
    if len(file_sizes) < 2:
        return repeated
    file = row_ids(to_indptr(np.array(file_sizes)))
    batches = paging.batches(documents.drop(columns="source"))
    hashes = np.concatenate([pd.util.hash_pandas_object(own, index=False, categorize=False) for own in batches])
    in_order = np.sort(hashes)
    alike = np.flatnonzero(pd.Series(hashes, copy=False).isin(in_order[1:][in_order[1:] == in_order[:-1]]))
    rows = pd.DataFrame({"file": file[alike], "roles": hashes[alike]}, index=alike)
    rows = rows[rows.groupby("roles")["file"].transform("nunique") > 1]
    if rows.empty:
        return repeated
    is_candidate = np.zeros(len(documents), bool)
    is_candidate[rows.index] = True
    rows["text"] = text_hashes(texts.take(is_candidate))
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

    return np.array(numbered(new).isin(numbered(old)))
