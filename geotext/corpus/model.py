"""The Corpus class: documents with their texts, positions, times and authors."""

from __future__ import annotations

import hashlib
from collections.abc import Collection, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property

import geopandas as gpd
import numpy as np
import pandas as pd
import shapely

from geotext import paging
from geotext.arrays import Bools, Ints
from geotext.corpus import areas
from geotext.corpus.column_names import ROW_INDEX, headed_as, normalise_header
from geotext.corpus.doubts import DOUBTS, describe_doubts
from geotext.corpus.narrowing import Narrowing
from geotext.corpus.texts import Texts, join_fields
from geotext.errors import BoundaryError, InputError, UnsuitableCorpusError

ROLES = ("id", "latitude", "longitude", "time", "author", "label", "group")
_TEXT_ID_PREFIX = "text-"


@dataclass(frozen=True, eq=False, kw_only=True, repr=False)
class Corpus:
    """Documents with their texts, positions, times and authors, and the geography that came with them.

    Make one with `geotext.read`. A corpus never changes: its methods return new ones. It can be pickled, which
    reads all of its texts into memory.

    `documents`, `texts` and `attributes` each have a row per document. Absent strings are empty; absent positions and
    times are NaN and NaT.

    Attributes
    ----------
    documents
        `id`, `latitude`, `longitude`, `time` (in UTC), `author`, `label`, `group`, `source` (the file) and `doubt`:
        why the position is not trusted ("far", "shared" or "outside"), or empty.
    texts
        A column per text field, such as title and description, read only when needed.
    attributes
        Every other column of the files, as text.
    set_aside
        The rows that could not be used, each with its `reason`, `file` and `row`.
    boundary
        The study area, in longitude and latitude, if one was given.
    references
        Lists of known place names, by title.
    context
        Layers such as water, parks and streets, by title, which are drawn under every map.
    columns
        For each role (`text`, `lat`, `author` and so on), the columns of the files that it was read from.
    notes
        What the user should know about how the files were read.
    inputs
        The name and SHA-256 of each file that was read.
    read_with
        The options for reading that were given and not guessed, apart from columns and files, as "swap = True".
    invented
        Whether this is one of the example cities.
    narrowed_by, unnarrowed_size
        The filters that `narrow` has applied, and the number of documents before the first.

    Examples
    --------
    >>> import geotext
    >>> frame = pd.DataFrame({"text": ["A loft in Fenwick", "Near the pier"], "lat": [38.90, 38.91], "lon": -77.0})
    >>> corpus = geotext.read(frame)
    >>> corpus
    <Corpus of 2 documents>
    >>> corpus.columns["lat"]
    ['lat']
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
    narrowed_by: tuple[Narrowing, ...] = ()
    unnarrowed_size: int = 0
    context: Mapping[str, gpd.GeoDataFrame] = field(default_factory=dict)
    inputs: tuple[tuple[str, str], ...] = ()
    read_with: tuple[str, ...] = ()

    def __len__(self) -> int:
        return len(self.documents)

    def __repr__(self) -> str:
        return f"<Corpus of {len(self):,} documents>"

    def has(self, role: str) -> bool:
        """Return whether any document has a value for a role.

        Parameters
        ----------
        role
            "id", "latitude", "longitude", "time", "author", "label" or "group".

        Examples
        --------
        >>> import geotext
        >>> corpus = geotext.read(pd.DataFrame({"text": ["A loft in Fenwick"], "date": ["2024-06-01"]}))
        >>> corpus.has("time"), corpus.has("latitude")
        (True, False)
        """
        column = self.documents[role]
        if role in ("latitude", "longitude", "time"):
            return bool(column.notna().any())
        return bool((column != "").any())

    def text(self, rows: Ints | slice = slice(None)) -> pd.Series:
        """Return the documents' texts, with a line break between fields.

        Parameters
        ----------
        rows
            Row numbers or a slice; all by default. The result is in this order, and numbered from 0.

        Examples
        --------
        >>> import geotext
        >>> corpus = geotext.read(pd.DataFrame({"title": ["Loft", "Room"], "body": ["In Fenwick", "By the pier"]}))
        >>> corpus.text()[1].splitlines()
        ['Room', 'By the pier']
        """
        return join_fields(self.texts.rows(rows))

    def stable_ids(self, rows: Ints | slice = slice(None)) -> pd.Series:
        """Return ids that last from one import to the next: the file's own, or else a hash of the text.

        A column that only numbers a file's rows is no such id, since the next file numbers other texts.

        Parameters
        ----------
        rows
            Row numbers or a slice; all by default.

        Examples
        --------
        >>> import geotext
        >>> geotext.read(pd.DataFrame({"id": ["a7"], "text": ["A loft"]})).stable_ids().tolist()
        ['a7']
        >>> geotext.read(pd.DataFrame({"text": ["A loft"]})).stable_ids().tolist()
        ['text-...']
        """
        if any(normalise_header(column) not in ROW_INDEX for column in self.columns.get("id", ())):
            return self.documents["id"].iloc[rows].reset_index(drop=True)
        return self._text_ids(rows)

    def has_stable_id(self, ids: Collection[str]) -> Bools:
        """Return a mask of the documents that have one of these `stable_ids`, of either kind.

        Parameters
        ----------
        ids
            Ids from the file, hashes of texts, or both.

        Examples
        --------
        >>> import geotext
        >>> corpus = geotext.read(pd.DataFrame({"id": ["a7", "b2"], "text": ["A loft", "A room"]}))
        >>> corpus.has_stable_id(["b2"]).tolist()
        [False, True]
        """
        marked = self.documents["id"].isin(ids).to_numpy() & bool(self.columns.get("id"))
        if any(stable_id.startswith(_TEXT_ID_PREFIX) for stable_id in ids):
            marked |= self._all_text_ids.isin(ids).to_numpy()
        return np.asarray(marked)

    @cached_property
    def _all_text_ids(self) -> pd.Series:
        return self._text_ids(slice(None))

    def _text_ids(self, rows: Ints | slice) -> pd.Series:
        digests = (hashlib.sha256(text.encode()).hexdigest()[:16] for text in self.text(rows))
        return pd.Series([_TEXT_ID_PREFIX + digest for digest in digests], dtype="str")

    def to_frame(self) -> pd.DataFrame:
        """Return the documents as one DataFrame.

        Returns
        -------
        pandas.DataFrame
            A row per document: `id`, `text`, `latitude`, `longitude`, `time`, `author`, `label` and `group`.
            `with_attributes` adds the file's other columns.

        Examples
        --------
        >>> import geotext
        >>> corpus = geotext.read(pd.DataFrame({"comment": ["A <b>loft</b>"], "y": [38.9], "x": [-77.1]}))
        >>> corpus.to_frame()[["id", "text", "latitude", "longitude"]]
          id    text  latitude  longitude
        0  1  A loft      38.9      -77.1
        """
        return self.documents.assign(text=self.text())[["id", "text", *ROLES[1:]]]

    def with_attributes(self, table: pd.DataFrame) -> pd.DataFrame:
        """Return a table joined to the file's other columns. One whose name is taken gains " (file)".

        Parameters
        ----------
        table
            Indexed by the documents' row numbers, as the result of `to_frame` is.

        Examples
        --------
        >>> import geotext
        >>> corpus = geotext.read(pd.DataFrame({"text": ["A loft"], "price": [80]}))
        >>> corpus.with_attributes(corpus.to_frame()[["text"]])
             text price
        0  A loft    80
        """
        return table.join(self.attributes.rename(columns=lambda name: f"{name} (file)" if name in table else name))

    @cached_property
    def author_ids(self) -> Ints:
        """A number per document, the same for one author's. Identical anonymous texts count as one author."""
        anonymous = (self.documents["author"] == "").to_numpy()
        if not anonymous.any():
            return self.author_codes
        parts = (join_fields(part.frame()).to_numpy(object) for part in self.texts.take(anonymous).partitions())
        digests = np.concatenate([pd.util.hash_array(part, categorize=False) for part in parts])
        author_ids = self.author_codes.astype(np.int64)
        author_ids[anonymous] = len(self) + pd.factorize(digests)[0]
        numbered: Ints = pd.factorize(author_ids)[0].astype(np.int32)
        return numbered

    @cached_property
    def author_codes(self) -> Ints:
        """A number per document, the same where the `author` column is. So all anonymous documents share one."""
        return paging.factorize_column(self.documents["author"])

    @cached_property
    def documents_by_author(self) -> pd.Series:
        """How many documents each named author has, indexed by the row number of the first."""
        codes = self.author_codes
        firsts = np.flatnonzero(np.diff(np.maximum.accumulate(codes), prepend=np.int32(-1)))
        return pd.Series(np.bincount(codes), firsts)[(self.documents["author"] != "").to_numpy()[firsts]]

    def take(self, keep: Bools) -> Corpus:
        """Return a corpus of some of the documents.

        Parameters
        ----------
        keep
            A boolean array with an entry per document.

        Examples
        --------
        >>> import geotext
        >>> corpus = geotext.read(pd.DataFrame({"text": ["A loft", "A room"]}))
        >>> corpus.take(corpus.text().str.contains("room").to_numpy()).text().tolist()
        ['A room']
        """
        if keep.all():
            return self
        documents, attributes = paging.take(self.documents, keep), paging.take(self.attributes, keep)
        return replace(self, documents=documents, texts=self.texts.take(keep), attributes=attributes)

    @property
    def is_mapped(self) -> Bools:
        """For each document, whether it has a position that is trusted."""
        return np.asarray(self.documents["latitude"].notna() & (self.documents["doubt"] == ""))

    def mapped(self) -> Corpus:
        """Return a corpus of the documents whose positions are trusted, which spatial analyses use.

        Raises
        ------
        UnsuitableCorpusError
            If there are none.

        Examples
        --------
        >>> import geotext
        >>> frame = pd.DataFrame({"text": "A loft", "lat": [38.90, 38.91] * 10 + [48.85], "lon": -77.0})
        >>> corpus = geotext.read(frame)
        >>> len(corpus), len(corpus.mapped())
        (21, 20)
        """
        keep = self.is_mapped
        if not keep.any():
            raise UnsuitableCorpusError("This needs positions, and the corpus has none.", "Load it with their columns.")
        return self.take(keep)

    def with_boundary(self, boundary: shapely.Geometry | None) -> Corpus:
        """Return the corpus with another boundary, or with none.

        Documents more than 1 km outside stay in the corpus, but `mapped` leaves them out.

        Parameters
        ----------
        boundary
            A polygon in longitude and latitude, or None.

        Raises
        ------
        BoundaryError
            If no document lies within it.

        Examples
        --------
        >>> import geotext
        >>> corpus = geotext.read(pd.DataFrame({"text": ["A loft", "A room"], "lat": [38.9, 39.0], "lon": -77.0}))
        >>> corpus.with_boundary(shapely.box(-77.1, 38.85, -76.9, 38.95)).documents["doubt"].tolist()
        ['', 'outside']
        """
        latitude, longitude = (self.documents[axis].to_numpy() for axis in ("latitude", "longitude"))
        doubt = self.documents["doubt"].replace("outside", "")
        if boundary is not None:
            inside = areas.within(boundary, latitude, longitude, buffer_m=areas.BUFFER_M)
            if not inside[doubt == ""].any():
                raise BoundaryError("No text lies within that boundary. Is it for another city?")
            doubt = doubt.mask((doubt == "") & ~inside, "outside")
        notes = [note for note in self.notes if DOUBTS["outside"] not in note]
        notes += describe_doubts(doubt[doubt == "outside"])
        return replace(self, documents=self.documents.assign(doubt=doubt), boundary=boundary, notes=tuple(notes))

    def column(self, name: str) -> pd.Series:
        """Return a column's values as text, one per document.

        Parameters
        ----------
        name
            "author", "label", "group", "source", the file's own name for one of those, or a column of `attributes`.

        Raises
        ------
        InputError
            If there is no such column. The message lists those that there are.

        Examples
        --------
        >>> import geotext
        >>> geotext.read(pd.DataFrame({"text": ["A loft", "A room"], "beds": [2, 1]})).column("beds").tolist()
        ['2', '1']
        """
        roles = {role: role for role in ("author", "label", "group")}
        roles |= {column: role for role in roles for column in self.columns.get(role, ())}
        roles["source"] = "source"
        if name in self.attributes:
            return self.attributes[name]
        if name in roles:
            return self.documents[roles[name]]
        raise InputError(f"The corpus has no column {name!r}. It has: {', '.join([*self.attributes, *roles])}.")

    def narrow(self, to: Narrowing) -> Corpus:
        """Return a corpus of the documents that pass a filter.

        Parameters
        ----------
        to
            The conditions. Its `area`, if it has one, becomes the new corpus's boundary.

        Raises
        ------
        UnsuitableCorpusError
            If no document passes, or the filter is by time and the corpus has no dates.

        Examples
        --------
        >>> import geotext
        >>> corpus = geotext.read(pd.DataFrame({"text": ["A loft", "A room"], "kind": ["entire", "private"]}))
        >>> corpus.narrow(geotext.Narrowing(column="kind", values=("private",))).text().tolist()
        ['A room']
        """
        documents = self.documents
        keep = np.ones(len(self), bool)
        if to.column is not None:
            keep &= self.column(to.column).isin(to.values).to_numpy()
        if to.author is not None:
            keep &= (documents["author"] == to.author).to_numpy()
        if to.area is not None:
            keep &= areas.within(to.area, documents["latitude"].to_numpy(), documents["longitude"].to_numpy())
        if (to.since is not None or to.before is not None) and not self.has("time"):
            raise UnsuitableCorpusError("This needs dates, and the corpus has none.", "Load it with a time column.")
        if to.since is not None:
            keep &= (documents["time"] >= to.since).to_numpy()
        if to.before is not None:
            keep &= (documents["time"] < to.before).to_numpy()
        if not keep.any():
            raise UnsuitableCorpusError("No document is left after narrowing the corpus. Widen the selection.")
        if not to:
            return self
        narrowed = replace(
            self.take(keep), narrowed_by=(*self.narrowed_by, to), unnarrowed_size=self.unnarrowed_size or len(self)
        )
        return narrowed if to.area is None else replace(narrowed, boundary=to.area)

    @property
    def author_columns(self) -> tuple[str, ...]:
        """Every name that the column of authors goes by: "author", its header in each file, and any other such."""
        return ("author", *self.columns.get("author", ()), *headed_as(self.attributes.columns, "author"))

    @property
    def named_inputs(self) -> tuple[tuple[str, str], ...]:
        """The `inputs`, or else the documents' sources with no hash, as for a DataFrame."""
        return self.inputs or tuple((name, "") for name in self.documents["source"].unique())

    def describe_scope(self, *, name_author: bool = True) -> str:
        """Return a sentence on how the corpus has been narrowed, for a caption. It is empty for a whole corpus.

        Examples
        --------
        >>> import geotext
        >>> corpus = geotext.read(pd.DataFrame({"text": ["A loft", "A room"], "kind": ["flat", "room"]}), text="text")
        >>> corpus.narrow(Narrowing(column="kind", values=("room",))).describe_scope()
        'Narrowed to 1 of 2 texts: kind is room.'
        """
        if not self.narrowed_by:
            return ""
        withheld = () if name_author else self.author_columns
        conditions = "; ".join(narrowing.describe(withheld_columns=withheld) for narrowing in self.narrowed_by)
        return f"Narrowed to {len(self):,} of {self.unnarrowed_size:,} texts: {conditions}."
