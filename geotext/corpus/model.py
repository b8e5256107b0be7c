"""The Corpus: texts, and what is known about each."""

from __future__ import annotations

import hashlib
from collections.abc import Collection, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property

import geopandas as gpd
import numpy as np
import pandas as pd
import shapely

from geotext.arrays import Bools, Ints
from geotext.corpus import areas
from geotext.corpus.column_names import ROW_INDEX, plain
from geotext.corpus.narrowing import Narrowing
from geotext.corpus.texts import Texts, join_fields
from geotext.errors import BoundaryError, InputError, UnsuitableCorpusError

ROLES = ("id", "latitude", "longitude", "time", "author", "label", "group")
_DIGEST = "text-"
DOUBTS = {
    "far": "far from all the others",
    "shared": "at a position that looks like a default, such as a city hall",
    "outside": "more than 1 km outside the boundary",
}


def describe_doubt(doubt: str, count: int) -> str:
    return f"{count:,} documents are {DOUBTS[doubt]}. They stay in the corpus, but out of maps and spatial statistics."


@dataclass(frozen=True, eq=False, kw_only=True, repr=False)
class Corpus:
    """Three tables with a row per document, and the geography that came with them.

    `documents` has the columns of `ROLES`, `source` (the file) and `doubt` (a key of `DOUBTS`, or empty).
    `texts` has a column per text field, and `attributes` every other column of the files, as text.
    Absent strings are empty; absent positions and times are NaN and NaT. Times are in UTC.
    """

    documents: pd.DataFrame
    texts: Texts
    attributes: pd.DataFrame
    set_aside: pd.DataFrame = field(default_factory=lambda: pd.DataFrame({"reason": pd.Series(dtype="str")}))
    boundary: shapely.Geometry | None = None
    references: Mapping[str, gpd.GeoDataFrame] = field(default_factory=dict)
    columns: Mapping[str, list[str]] = field(default_factory=dict)
    notes: tuple[str, ...] = ()
    invented: bool = False

    def __len__(self) -> int:
        return len(self.documents)

    def __repr__(self) -> str:
        return f"<Corpus of {len(self):,} documents>"

    def has(self, role: str) -> bool:
        column = self.documents[role]
        return bool((column.notna() if role in ("latitude", "longitude", "time") else column != "").any())

    def text(self, rows: Ints | slice = slice(None)) -> pd.Series:
        return join_fields(self.texts.rows(rows))

    def stable_ids(self, rows: Ints | slice = slice(None)) -> pd.Series:
        """What names a document from one import to the next: the file's id or else a digest of its text.

        A file's numbering of its rows is no such id, since the next file numbers other texts.
        """
        if any(plain(column) not in ROW_INDEX for column in self.columns.get("id", ())):
            return self.documents["id"].iloc[rows].reset_index(drop=True)
        return self._digests(rows)

    def has_stable_id(self, handles: Collection[str]) -> Bools:
        """Mark the documents that these handles name, whether by id or by text."""
        marked = self.documents["id"].isin(handles).to_numpy() & bool(self.columns.get("id"))
        if any(handle.startswith(_DIGEST) for handle in handles):
            marked |= self._every_digest.isin(handles).to_numpy()
        return np.asarray(marked)

    @cached_property
    def _every_digest(self) -> pd.Series:
        return self._digests(slice(None))

    def _digests(self, rows: Ints | slice) -> pd.Series:
        digests = (hashlib.sha256(text.encode()).hexdigest()[:16] for text in self.text(rows))
        return pd.Series([_DIGEST + digest for digest in digests], dtype="str")

    def to_frame(self) -> pd.DataFrame:
        """The documents as read."""
        return self.documents.assign(text=self.text())[["id", "text", *ROLES[1:]]]

    def with_attributes(self, table: pd.DataFrame) -> pd.DataFrame:
        """A table of the documents with the file's other columns. One whose name is taken gains " (file)"."""
        return table.join(self.attributes.rename(columns=lambda name: f"{name} (file)" if name in table else name))

    @cached_property
    def author_ids(self) -> Ints:
        """A number per document, the same for documents of one author. Anonymous copies of a text are one voice."""
        author_ids, _ = pd.factorize(self.documents["author"])
        anonymous = (self.documents["author"] == "").to_numpy()
        if anonymous.any():
            parts = (join_fields(part.frame()).to_numpy(object) for part in self.texts.take(anonymous).partitions())
            digests = np.concatenate([pd.util.hash_array(part, categorize=False) for part in parts])
            author_ids[anonymous] = len(self) + pd.factorize(digests)[0]
        numbered: Ints = pd.factorize(author_ids)[0].astype(np.int32)
        return numbered

    def take(self, keep: Bools) -> Corpus:
        if keep.all():
            return self
        documents, attributes = (table[keep].reset_index(drop=True) for table in (self.documents, self.attributes))
        return replace(self, documents=documents, texts=self.texts.take(keep), attributes=attributes)

    def mapped(self) -> Corpus:
        """The documents whose positions can be relied on, which are the ones that spatial analyses use."""
        keep = (self.documents["latitude"].notna() & (self.documents["doubt"] == "")).to_numpy()
        if not keep.any():
            raise UnsuitableCorpusError("This needs positions, and the corpus has none. Load it with their columns.")
        return self.take(keep)

    def with_boundary(self, boundary: shapely.Geometry | None) -> Corpus:
        """The corpus under another boundary, or none. What lies outside leaves the maps, and stays in the corpus."""
        latitude, longitude = (self.documents[axis].to_numpy() for axis in ("latitude", "longitude"))
        doubt = self.documents["doubt"].replace("outside", "")
        if boundary is not None:
            inside = areas.within(boundary, latitude, longitude, buffer_m=areas.BUFFER_M)
            if not inside[doubt == ""].any():
                raise BoundaryError("No text lies within that boundary. Is it for another city?")
            doubt = doubt.mask((doubt == "") & ~inside, "outside")
        notes = [note for note in self.notes if DOUBTS["outside"] not in note]
        if count := int((doubt == "outside").sum()):
            notes.append(describe_doubt("outside", count))
        return replace(self, documents=self.documents.assign(doubt=doubt), boundary=boundary, notes=tuple(notes))

    def column(self, name: str) -> pd.Series:
        """The values of `label`, `group`, `source`, or a column of the file."""
        roles = {role: role for role in ("author", "label", "group")}
        roles |= {column: role for role in roles for column in self.columns.get(role, ())} | {"source": "source"}
        if name in self.attributes:
            return self.attributes[name]
        if name in roles:
            return self.documents[roles[name]]
        raise InputError(f"The corpus has no column {name!r}. It has: {', '.join([*self.attributes, *roles])}.")

    def narrow(self, to: Narrowing) -> Corpus:
        documents = self.documents
        keep = np.ones(len(self), bool)
        if to.column is not None:
            keep &= self.column(to.column).isin(to.values).to_numpy()
        if to.author is not None:
            keep &= (documents["author"] == to.author).to_numpy()
        if to.area is not None:
            keep &= areas.within(to.area, documents["latitude"].to_numpy(), documents["longitude"].to_numpy())
        if (to.since is not None or to.before is not None) and not self.has("time"):
            raise UnsuitableCorpusError("This needs dates, and the corpus has none. Load it with a time column.")
        if to.since is not None:
            keep &= (documents["time"] >= to.since).to_numpy()
        if to.before is not None:
            keep &= (documents["time"] < to.before).to_numpy()
        if not keep.any():
            raise UnsuitableCorpusError("No document is left after narrowing the corpus. Widen the selection.")
        return self.take(keep) if to.area is None else replace(self.take(keep), boundary=to.area)
