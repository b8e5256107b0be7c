"""Getting a corpus: from files or frames, or from the workspace."""

import os
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from pyproj import CRS

from geotext.corpus import reading
from geotext.corpus.inputs import CorpusLike, as_corpus
from geotext.corpus.model import Corpus
from geotext.corpus.narrowing import Narrowing
from geotext.corpus.options import Boundary, ReadOptions, Source
from geotext.errors import InputError
from geotext.names.mapping.gazetteer import Gazetteer
from geotext.service.analyses import documents, names
from geotext.service.catalogue import Catalogue
from geotext.service.view import View
from geotext.workspace.database import Workspace

Column = str | int


class StoredCorpus:
    """A corpus of the workspace, as `load` returns it.

    Analyses of it use its reviewers' decisions as they stand at the time, and share their results with the dashboard
    and the commands.

    Attributes
    ----------
    name
        What the workspace calls it.
    corpus
        A copy of its documents, name lists and boundary.

    Examples
    --------
    >>> import geotext
    >>> geotext.load("example-saltmere").name
    'example-saltmere'
    """

    def __init__(self, view: View) -> None:
        self._view = view

    def __repr__(self) -> str:
        return f"<StoredCorpus {self.name!r} of {len(self.corpus):,} documents>"

    def __reduce__(self) -> tuple[object, ...]:
        return _reopen, (self._view.dataset.workspace, self.name, self._view.narrowing)

    @property
    def name(self) -> str:
        return self._view.name

    @property
    def corpus(self) -> Corpus:
        shared = self._view.dataset.corpus.narrow(self._view.narrowing)
        # pandas copies on write, so these cost nothing until they are changed.
        return replace(
            shared,
            documents=shared.documents.copy(deep=False),
            attributes=shared.attributes.copy(deep=False),
            set_aside=shared.set_aside.copy(deep=False),
            references={title: table.copy() for title, table in shared.references.items()},
            context={title: layer.copy() for title, layer in shared.context.items()},
        )

    def narrow(self, to: Narrowing) -> StoredCorpus:
        """Return the documents that pass a filter, with the same decisions, as the dashboard and `--where` do.

        Parameters
        ----------
        to
            All of the filter's conditions. A stored corpus is narrowed once.

        Examples
        --------
        >>> import geotext
        >>> city = geotext.load("example-saltmere")
        >>> rooms = city.narrow(geotext.Narrowing(column="room_type", values=("Private room",)))
        >>> len(rooms.corpus) < len(city.corpus)
        True
        """
        if self._view.narrowing:
            raise InputError("This corpus is narrowed already. Give all of the conditions in one Narrowing.")
        narrowed = replace(self._view, narrowing=to)
        documents.corpus(narrowed)  # a filter that leaves nothing is refused now
        return StoredCorpus(narrowed)

    def reviewed_names(self) -> Gazetteer:
        """Return the gazetteer as the reviewers have left it, for the library's own functions."""
        return names.gazetteer(view_of(self))


def _reopen(workspace: Workspace, name: str, narrowing: Narrowing) -> StoredCorpus:
    return StoredCorpus(Catalogue(workspace).open(name, narrowing))


def view_of(data: CorpusLike) -> View:
    """Return the view of a stored corpus as it stands now, or a new view of any other data."""
    if isinstance(data, StoredCorpus):
        return data._view.refreshed()
    if isinstance(data, str) and not os.path.lexists(data) and data in Catalogue(Workspace.at()).table().index:
        raise InputError(f"There is no file named {data!r}. For the stored corpus, pass geotext.load({data!r}).")
    return View.of(as_corpus(data))


def read(
    source: Source | Sequence[Source],
    *,
    text: Column | Sequence[Column] | None = None,
    lat: Column | None = None,
    lon: Column | None = None,
    position: Column | None = None,
    id: Column | None = None,  # noqa: A002
    time: Column | None = None,
    author: Column | None = None,
    label: Column | None = None,
    group: Column | None = None,
    crs: str | int | CRS | None = None,
    boundary: Boundary | None = None,
    references: Source | Sequence[Source] | Mapping[str, Source] = (),
    context: Source | Sequence[Source] | Mapping[str, Source] = (),
    places: Source | None = None,
    encoding: str | None = None,
    separator: str | None = None,
    layer: str | None = None,
    header_row: int | None = None,
    day_first: bool | None = None,
    swap: bool | None = None,
    trust_positions: bool = False,
) -> Corpus:
    """Read a corpus from a file, a DataFrame, a GeoDataFrame, or a list of those.

    Whatever is not given is worked out from the data. A column goes by its name or its number from 1, and "" says
    that there is none.

    Parameters
    ----------
    source
        CSV, Excel, JSON, Parquet, GeoJSON, GeoPackage, KML or a zipped shapefile, or a frame.
    text
        The column of text, or several.
    lat, lon, position
        The position, in two columns or in one, such as WKT. A GeoDataFrame's geometry is used by default.
    id, time, author, label, group
        The columns that play these roles.
    crs
        The coordinate system of the position columns, such as "EPSG:26918", 26918 or a pyproj CRS.
    boundary
        Polygons, as a file, a layer or one shape in degrees. What lies more than 1 km outside them is set aside.
    references
        Lists of neighbourhood names, as polygons, points or plain names. A mapping gives them titles.
    context
        Layers of water, parks or streets, to draw under every map. A mapping gives them titles.
    places
        A table of ids and positions to join, such as the listings that some reviews are of.
    encoding, separator, layer
        A text file's encoding and separator, and a workbook's sheet or a GeoPackage's layer.
    header_row
        The row that holds the headers, as a spreadsheet numbers it, or 0 if none does.
    day_first
        Whether 05/01/2024 is in January, where the dates themselves do not tell.
    swap
        Whether to exchange latitude and longitude.
    trust_positions
        Whether to also map positions that are far off or look like a default.

    Returns
    -------
    The corpus. Rows that could not be used are in its `set_aside`, with the reasons.

    Examples
    --------
    >>> import pandas as pd
    >>> import geotext
    >>> frame = pd.DataFrame({"title": ["A flat in Old Wharf", ""], "y": [38.9, 38.8], "x": [-77.0, -77.1]})
    >>> corpus = geotext.read(frame, text="title", lat="y", lon="x")
    >>> len(corpus), corpus.set_aside["reason"].tolist()
    (1, ['with no text'])
    """
    options = {
        "text": text,
        "lat": lat,
        "lon": lon,
        "position": position,
        "id": id,
        "time": time,
        "author": author,
        "label": label,
        "group": group,
        "crs": crs,
        "boundary": boundary,
        "references": references,
        "context": context,
        "places": places,
        "encoding": encoding,
        "separator": separator,
        "layer": layer,
        "header_row": header_row,
        "day_first": day_first,
        "swap": swap,
        "trust_positions": trust_positions,
    }
    return reading.read(source if isinstance(source, list | tuple) else [source], ReadOptions.of(options))


def load(name: str, *, workspace: str | Path | None = None) -> StoredCorpus:
    """Open a stored corpus or an example city, with its decisions and its kept results.

    Parameters
    ----------
    name
        As `geotext list` shows it. The example cities are "example-saltmere" and "example-tarnholm".
    workspace
        The workspace's folder, by default that of GEOTEXT_WORKSPACE or else the user's data folder.

    Returns
    -------
    A corpus for any analysis. Its documents are in `.corpus`.

    Examples
    --------
    >>> import geotext
    >>> list(geotext.load("example-saltmere").corpus.to_frame())
    ['id', 'text', 'latitude', 'longitude', 'time', 'author', 'label', 'group']
    """
    return StoredCorpus(Catalogue(Workspace.at(workspace)).open(name))
