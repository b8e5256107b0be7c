"""Turns one table's rows into documents, and sets aside those that cannot be used."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace

import geopandas as gpd
import numpy as np
import pandas as pd
import shapely

from geotext.arrays import Bools, Floats, Ints
from geotext.corpus import areas, limits, markup, place_boxes, positions, tables, times
from geotext.corpus import columns as guessing
from geotext.corpus.batched import BatchedTable
from geotext.corpus.column_names import normalise_header
from geotext.corpus.doubts import DOUBTS
from geotext.corpus.header_detection import OVERFLOW, unique_names
from geotext.corpus.options import Columns, ReadOptions, Source
from geotext.corpus.texts import Texts
from geotext.errors import CORRECTIONS, BoundaryError, InputError, OptionError

# In some snapshots Airbnb replaced titles with "Rental unit in Montréal · ★4.8 · 1 bedroom": no one's words.
_MACHINE_TITLE = r" in .* · (?:★|\d+ bed|Studio)"
_CAMERA_TITLE = r"(?i)_?(?:IMG|DSC[FN]?|PXL|DJI|GOPR|MVI)[-_ ]?\d[\d_-]*(?:\.\w{3,4})?"


@dataclass(frozen=True)
class TablePart:
    """What one table contributes to a corpus, apart from its rows."""

    set_aside: pd.DataFrame
    columns: Columns
    notes: list[str]


@dataclass
class _Remarks:
    """The `notes` on a table, and for each row the number in `reasons` of why it is set aside, or else 0."""

    codes: Ints
    reasons: list[str] = field(default_factory=lambda: [""])
    notes: list[str] = field(default_factory=list)

    @property
    def kept(self) -> Bools:
        return np.asarray(self.codes == 0)

    def set_aside(self, rows: Bools | pd.Series, why: str) -> None:
        """Mark the rows that have no reason yet. A Series may be of one batch."""
        if why not in self.reasons:
            self.reasons.append(why)
        numbers = rows.index[rows].to_numpy() if isinstance(rows, pd.Series) else np.flatnonzero(rows)
        self.codes[numbers[self.codes[numbers] == 0]] = self.reasons.index(why)


def read(
    name: str, table: BatchedTable, options: ReadOptions, boundary: shapely.Geometry | None, places: pd.DataFrame | None
) -> tuple[TablePart, pd.DataFrame, pd.DataFrame, Texts]:
    """Return one table's part, documents, attributes and texts, with the rows that cannot be used set aside.

    Texts and attributes go through a batch at a time. Positions and dates are read whole, since any row may be the one
    that shows how they are written.
    """
    given = options.columns if places is None else replace(options.columns, lat="", lon="", position="")
    columns = guessing.resolve(name, table.sample, given)
    if not columns.text:
        raise OptionError(
            f"No column of {name} looks like text.",
            flags=f"Name one with --text: {', '.join(table.sample.columns)}.",
            controls=f"Choose “Text” under “{CORRECTIONS}”.",
        )
    remarks = _Remarks(np.zeros(len(table.row_numbers), np.int8))
    if OVERFLOW in table.sample:
        remarks.set_aside(
            table.column(OVERFLOW) != "", "with more cells than the header (a separator in unquoted text?)"
        )
    texts = Texts.gather(_texts(name, table, columns.text, remarks))
    if places is None:
        place = _positions(name, table, columns, options, remarks)
    else:
        place = _join_places(name, table, columns, places)
    latitude, longitude = np.full((2, len(texts)), np.nan) if place is None else place
    if place is not None:
        remarks.set_aside(
            np.isnan(latitude + longitude), "with no position" if places is None else "with no matching place"
        )
        remarks.set_aside((latitude == 0) & (longitude == 0), "at 0, 0, which stands for no position")
        remarks.set_aside((np.abs(latitude) > 90) | (np.abs(longitude) > 180), "with a position off the globe")
    if boundary is not None:
        if place is None:
            raise BoundaryError(f"A boundary needs positions, and {name} has none. Say which columns hold them.")
        usable = np.where(remarks.kept, latitude, np.nan)
        remarks.set_aside(~areas.within(boundary, usable, longitude, buffer_m=areas.BUFFER_M), DOUBTS["outside"])
    keep = remarks.kept
    documents = {
        "latitude": latitude[keep],
        "longitude": longitude[keep],
        "time": _times(name, table, columns, options, remarks),
    }
    documents |= _identities(name, table, columns, remarks)
    attributes, set_aside = _other_cells(name, table, columns, remarks)
    part = TablePart(set_aside, columns, remarks.notes)
    return part, pd.DataFrame(documents | {"source": name}, copy=False), attributes, texts.take(keep)


def _texts(name: str, table: BatchedTable, fields: tuple[str, ...], remarks: _Remarks) -> Iterator[Texts]:
    """Yield each batch's texts, without markup and without titles that a machine made."""
    machine_made = 0
    for batch in table.batches(fields):
        if any(cells.str.len().max() > limits.TEXT_CHARACTERS for _, cells in batch.items()):
            raise InputError(f"A text in {name} is longer than the limit of {limits.TEXT_CHARACTERS:,} characters.")
        texts = pd.DataFrame({column: markup.strip(cells) for column, cells in batch.items()})
        if guessing.is_twarc(table.sample):
            texts = texts.apply(lambda cells: cells.str.replace("\\n", "\n", regex=False))
        if len(fields) > 1:
            texts = texts.apply(lambda cells: cells.mask(cells.str.fullmatch(_CAMERA_TITLE), ""))
        remarks.set_aside((texts == "").all(axis=1), "with no text")
        if guessing.is_inside_airbnb(table.sample) and "name" in texts:
            generated = texts["name"].str.contains(_MACHINE_TITLE)
            texts["name"] = texts["name"].mask(generated, "")
            machine_made += generated.sum()
            remarks.set_aside((texts == "").all(axis=1), "with no text but a machine-made title")
        if len(texts):
            yield Texts.of(texts)
    if machine_made:
        remarks.notes.append(f"{machine_made:,} titles were written by Airbnb, not by hosts, and are not read as text.")


def _positions(
    name: str, table: BatchedTable, columns: Columns, options: ReadOptions, remarks: _Remarks
) -> tuple[Floats, Floats] | None:
    """Return each row's latitude and longitude: its own, or else the middle of a small place that it is tagged with."""
    cells = table.select([*filter(None, (columns.lat, columns.lon, columns.position)), *table.geometry])
    place = positions.read(name, cells, columns, options)
    is_guessed = options.columns.position is None and options.columns.lat is None
    boxes = place_boxes.read(table.select(filter(place_boxes.is_box, table.sample))) if is_guessed else None
    if boxes is None:
        return place
    exact = np.full((2, len(cells)), np.nan) if place is None else np.array(place)
    has_none = np.isnan(exact.sum(axis=0))
    remarks.set_aside(
        has_none & boxes.is_large, f"tagged only with a place over {place_boxes.MAX_DIAGONAL_KM} km across"
    )
    if at_middle := (has_none & np.isfinite(boxes.latitude) & remarks.kept).sum():
        remarks.notes.append(
            f"{at_middle:,} rows of {name} are tagged only with a small place, and are put at its middle."
        )
    latitude, longitude = np.where(has_none, [boxes.latitude, boxes.longitude], exact)
    return latitude, longitude


def _kept_cells(table: BatchedTable, header: str | None, remarks: _Remarks) -> pd.Series:
    """Return a column's cells in the rows that are kept. With no header they are empty."""
    if not header:
        return pd.Series("", pd.RangeIndex(remarks.kept.sum()), "str")
    cells = table.column(header)
    return cells if remarks.kept.all() else cells[remarks.kept].reset_index(drop=True)


def _times(name: str, table: BatchedTable, columns: Columns, options: ReadOptions, remarks: _Remarks) -> pd.Series:
    written = _kept_cells(table, columns.time, remarks)
    time = times.read(name, written, day_first=options.day_first)
    unread = written[time.isna()]
    if len(unread := unread[unread.str.strip() != ""]):
        example = unread.iloc[0][:40]
        if time.isna().all() and options.columns.time:
            raise InputError(f"Column {columns.time!r} of {name} holds no dates that can be read, such as {example!r}.")
        remarks.notes.append(
            f"{len(unread):,} dates in {name} could not be read, such as {example!r}, and are left empty."
        )
    return time


def _identities(name: str, table: BatchedTable, columns: Columns, remarks: _Remarks) -> dict[str, pd.Series]:
    """Return the kept rows' ids, authors, labels and groups."""
    roles = {}
    for role in ("id", "author", "label", "group"):
        roles[role] = cells = identifiers(_kept_cells(table, getattr(columns, role), remarks))
        if role in ("id", "author") and len(rounded := cells[cells.str.fullmatch(r"\d\.\d+[eE]\+\d\d")]):
            remarks.notes.append(
                f"{len(rounded):,} {role} values in {name} were rounded before it was saved, such as {rounded.iloc[0]}."
            )
    return roles


def _other_cells(
    name: str, table: BatchedTable, columns: Columns, remarks: _Remarks
) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Return the kept rows' columns that have no role, and the whole of each row that is set aside."""
    headers = list(table.sample.select_dtypes("str"))
    others = [header for header in headers if header not in (*columns.named(), OVERFLOW)]
    keep, attributes, rejected = remarks.kept, [], []
    for batch in table.batches([*headers, *table.geometry]):
        attributes.append(batch.loc[keep[batch.index], others])
        rejected.append(batch[~keep[batch.index]])
    cells = pd.concat(rejected, ignore_index=True)
    for geometry in table.geometry:
        cells[geometry] = gpd.GeoSeries(cells[geometry]).to_wkt()
    reasons = pd.array(remarks.reasons, "str")[remarks.codes[~keep]]
    about = pd.DataFrame({"reason": reasons, "file": name, "row": table.row_numbers[~keep]})
    set_aside = pd.concat([about, cells], axis=1)
    return pd.concat(attributes, ignore_index=True), set_aside.set_axis(unique_names(set_aside.columns), axis=1)


def identifiers(values: pd.Series) -> pd.Series:
    """Return ids without spaces around them, and without the ".0" that a program may have added to 12."""
    return values.str.strip().str.replace(r"^(\d+)[.,]0$", r"\1", regex=True)


def read_places(source: Source, options: ReadOptions) -> pd.DataFrame:
    """Return the positions in a file of places, by id. Position columns that the user named are this file's."""
    given = Columns(text=(), lat=options.columns.lat, lon=options.columns.lon, position=options.columns.position)
    frames = []
    for name, table in tables.read(source, ReadOptions()):
        columns = guessing.resolve(name, table, given)
        key = columns.id or next((column for column in table if normalise_header(column).endswith("_id")), None)
        place = positions.read(name, table, columns, options)
        if place is None or key is None:
            raise InputError(f"{name} needs an id column and positions to serve as the file of places.")
        frames.append(pd.DataFrame({"id": identifiers(table[key]), "latitude": place[0], "longitude": place[1]}))
    places = pd.concat(frames).query("id != ''").dropna().drop_duplicates().set_index("id")
    if places.index.has_duplicates:
        raise InputError(f"Place {places.index[places.index.duplicated()][0]} has two different positions. Keep one.")
    return places


def _join_places(name: str, table: BatchedTable, columns: Columns, places: pd.DataFrame) -> tuple[Floats, Floats]:
    """Return each row's latitude and longitude, by joining on the column that holds the places' ids."""
    shares = {
        c: identifiers(values).isin(places.index).mean() for c, values in table.sample.select_dtypes("str").items()
    }
    words = {"listing", "place", "venue", "business", "property", "location", "site"}
    # Small numbers match by chance, so a column's header counts for more than its share of matches.
    key = max(
        (column for column, share in shares.items() if share > 0 and column != columns.author),
        key=lambda c: (bool(words & set(normalise_header(c).split("_"))), c != columns.id, shares[c]),
        default=None,
    )
    if key is None:
        raise InputError(f"No column of {name} holds the ids of the places, such as {next(iter(places.index), '')!r}.")
    joined = places.reindex(identifiers(table.column(key)))
    return joined["latitude"].to_numpy(), joined["longitude"].to_numpy()
