"""Reads files and frames into a Corpus. The dashboard, the commands and Python all use this reader."""

import os
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import asdict, dataclass, replace
from pathlib import Path

import geopandas as gpd
import numpy as np
import pandas as pd
import shapely

from geotext.arrays import Floats
from geotext.corpus import (
    area_files,
    areas,
    context,
    header_detection,
    limits,
    markup,
    place_boxes,
    positions,
    repeats,
    suspect_positions,
    tables,
    times,
)
from geotext.corpus import columns as guessing
from geotext.corpus.column_names import normalise_header
from geotext.corpus.model import DOUBTS, Corpus, describe_doubt
from geotext.corpus.options import Columns, ReadOptions, Source
from geotext.corpus.texts import Texts
from geotext.errors import BoundaryError, InputError, OptionError
from geotext.progress import report

# In some snapshots Airbnb replaced titles with "Rental unit in Montréal · ★4.8 · 1 bedroom": no one's words.
_MACHINE_TITLE = r" in .* · (?:★|\d+ bed|Studio)"
_CAMERA_TITLE = r"(?i)_?(?:IMG|DSC[FN]?|PXL|DJI|GOPR|MVI)[-_ ]?\d[\d_-]*(?:\.\w{3,4})?"
_RECORDED_OPTIONS = ("crs", "encoding", "separator", "layer", "header_row", "day_first", "swap", "trust_positions")
_HELD_BYTES = 100_000_000  # past this much in memory, texts move to a temporary file


@dataclass(frozen=True)
class _Part:
    """What one table contributes to a corpus, apart from its texts."""

    documents: pd.DataFrame
    attributes: pd.DataFrame
    set_aside: pd.DataFrame
    columns: Columns
    notes: list[str]


def read(sources: Sequence[Source], options: ReadOptions) -> Corpus:
    """Return one corpus from files or frames, read one at a time so that together they can be larger than memory."""
    return assemble(parse(sources, options), options)


def parse(sources: Sequence[Source], options: ReadOptions) -> Iterator[tuple[str, pd.DataFrame]]:
    """Yield each file's name and table of text. A folder stands for the Parquet files in it."""
    files = [file for source in sources for file in _expand_folder(source)]
    for done, file in enumerate(files):
        report("Reading the file" if done == 0 else None, done / len(files))
        yield from tables.read(file, options)


def _expand_folder(source: Source) -> Sequence[Source]:
    if not isinstance(source, str | Path):
        return [source]
    folder = Path(source).expanduser()
    if not os.path.isdir(folder):  # noqa: PTH112
        return [source]
    if files := sorted(file for file in folder.glob("[!._]*.parquet") if file.is_file()):
        return files
    raise InputError(f"{source} is a folder with no Parquet files. Name the files in it.")


def assemble(found: Iterable[tuple[str, pd.DataFrame]], options: ReadOptions) -> Corpus:
    """Return one corpus from the tables that `parse` yields."""
    boundary = None if options.boundary is None else area_files.read_boundary(options.boundary)
    places = None if options.places is None else _read_places(options.places, options)
    parts: list[_Part] = []
    spilled: list[Texts] = []
    held: list[Texts] = []
    inputs = []
    for name, table in found:
        inputs += table.attrs.get(tables.INPUTS, [])
        if sum(texts.size for texts in held) > _HELD_BYTES:
            spilled.append(Texts.stack(held).spilled())
            held = []
        part, texts = _read_table(name, table, options, boundary, places)
        parts.append(part)
        held.append(texts)
    if not parts:
        raise InputError("There is no file to read.")
    set_aside = tables.stack([part.set_aside for part in parts])
    documents = tables.stack([part.documents for part in parts])
    if documents.empty:
        reasons = "; ".join(f"{count:,} {reason}" for reason, count in set_aside["reason"].value_counts().items())
        error = BoundaryError if (set_aside["reason"] == DOUBTS["outside"]).any() else InputError
        raise error(f"There are no rows that can be used: {reasons}.")
    attributes = tables.stack([part.attributes for part in parts])
    texts, notes = Texts.stack([*spilled, *held]), [note for part in parts for note in part.notes]
    repeated = repeats.repeats_of_earlier_files(documents, [len(part.documents) for part in parts], texts)
    if repeated.any():
        for file, count in documents.loc[repeated, "source"].value_counts(sort=False).items():
            notes.append(f"{count:,} rows of {file} are in an earlier file too, and are read once.")
        documents, attributes = (table[~repeated].reset_index(drop=True) for table in (documents, attributes))
        texts = texts.take(~repeated)
    numbers = pd.Series(np.arange(1, len(documents) + 1)).astype("str")
    if any(part.columns.id for part in parts):
        numbers = "row-" + numbers  # so that a row's number is not taken for another row's id
    documents["id"] = documents["id"].where(documents["id"] != "", numbers)
    if options.trust_positions:
        documents["doubt"] = ""
    else:
        documents["doubt"] = suspect_positions.doubts(documents, attributes, joined=places is not None)
    notes += [describe_doubt(doubt, count) for doubt, count in documents["doubt"].value_counts().items() if doubt]
    corpus = Corpus(
        documents=documents,
        texts=texts,
        attributes=attributes,
        set_aside=set_aside,
        boundary=boundary,
        columns=_columns_by_role(parts),
        notes=tuple(notes),
        read_with=tuple(
            f"{name} = {value}"
            for name in _RECORDED_OPTIONS
            if (value := getattr(options, name)) != getattr(ReadOptions, name)
        ),
        inputs=tuple(dict.fromkeys(inputs)),
    )
    lists, layers = read_references(corpus, options.references), read_context(corpus, options.context)
    return replace(corpus, references=lists, context=layers)


def _columns_by_role(parts: Sequence[_Part]) -> dict[str, list[str]]:
    """Return the columns that played each role in any of the tables."""
    by_role: dict[str, list[str]] = {}
    for part in parts:
        for role, value in asdict(part.columns).items():
            known = by_role.setdefault(role, [])
            for column in value if role == "text" else [value]:
                if column and column not in known:
                    known.append(column)
    return by_role


def read_references(corpus: Corpus, sources: Sequence[Source] | Mapping[str, Source]) -> dict[str, gpd.GeoDataFrame]:
    """Return name lists by title, each cut to the corpus's area."""
    lists = {}
    for title, source in _by_title(sources).items():
        lists[title] = clip_to_corpus(corpus, area_files.read_names(source))
        if lists[title].empty:
            raise InputError(f"No place in {tables.source_name(source)} is near the documents. Is it for another city?")
    return lists


def read_context(corpus: Corpus, sources: Sequence[Source] | Mapping[str, Source]) -> dict[str, gpd.GeoDataFrame]:
    """Return context layers by title, each cut to the corpus's surroundings."""
    layers = {}
    for title, source in _by_title(sources).items():
        layers[title] = context.around(context.read_layer(source, title), *trusted_positions(corpus))
        if layers[title].empty:
            raise InputError(f"Nothing in {tables.source_name(source)} is near the documents. Is it for another city?")
    return layers


def _by_title(sources: Sequence[Source] | Mapping[str, Source]) -> Mapping[str, Source]:
    if isinstance(sources, Mapping):
        return sources
    return dict(zip(header_detection.unique_names(map(area_files.list_name, sources)), sources, strict=True))


def clip_to_corpus(corpus: Corpus, names: gpd.GeoDataFrame) -> gpd.GeoDataFrame:
    """Return the entries of a name list that are in or near the corpus's area."""
    return areas.near(names, *trusted_positions(corpus), corpus.boundary)


def trusted_positions(corpus: Corpus) -> tuple[Floats, Floats]:
    """Return the latitudes and longitudes of the documents that are on the maps."""
    placed = corpus.documents[corpus.documents["latitude"].notna() & (corpus.documents["doubt"] == "")]
    return placed["latitude"].to_numpy(), placed["longitude"].to_numpy()


def _read_table(
    name: str, table: pd.DataFrame, options: ReadOptions, boundary: shapely.Geometry | None, places: pd.DataFrame | None
) -> tuple[_Part, Texts]:
    """Return one table's documents and their texts, with the rows that cannot be used set aside."""
    row_numbers = table.index.to_numpy()
    table = table.reset_index(drop=True)
    table.attrs = {}
    given = options.columns if places is None else replace(options.columns, lat="", lon="", position="")
    columns = guessing.resolve(name, table, given)
    if not columns.text:
        raise OptionError(
            f"No column of {name} looks like text.",
            flags=f"Name one with --text: {', '.join(table.columns)}.",
            controls="Choose “Text” under “Correct how it is read”.",
        )
    notes = []
    reason = pd.Series("", index=table.index, dtype="str")

    def set_aside(rows: object, why: str) -> None:
        reason[(reason == "") & rows] = why

    if header_detection.OVERFLOW in table:
        set_aside(
            table[header_detection.OVERFLOW] != "", "with more cells than the header (a separator in unquoted text?)"
        )
    for column in columns.text:
        if table[column].str.len().max() > limits.TEXT_CHARACTERS:
            raise InputError(f"A text in {name} is longer than the limit of {limits.TEXT_CHARACTERS:,} characters.")
    texts = pd.DataFrame({column: markup.strip(table[column]) for column in columns.text})
    if guessing.is_twarc(table):
        texts = texts.apply(lambda cells: cells.str.replace("\\n", "\n", regex=False))
    if len(columns.text) > 1:
        texts = texts.apply(lambda cells: cells.mask(cells.str.fullmatch(_CAMERA_TITLE), ""))
    set_aside((texts == "").all(axis=1), "with no text")
    if guessing.is_inside_airbnb(table) and "name" in texts:
        generated = texts["name"].str.contains(_MACHINE_TITLE)
        if generated.any():
            texts["name"] = texts["name"].mask(generated, "")
            notes.append(f"{generated.sum():,} titles were written by Airbnb, not by hosts, and are not read as text.")
            set_aside((texts == "").all(axis=1), "with no text but a machine-made title")

    place = (
        positions.read(name, table, columns, options) if places is None else _join_places(name, table, columns, places)
    )
    if given.position is None and given.lat is None and (boxes := place_boxes.read(table)):
        exact = np.full((2, len(table)), np.nan) if place is None else np.array(place)
        has_none = np.isnan(exact.sum(axis=0))
        place = tuple(np.where(has_none, [boxes.latitude, boxes.longitude], exact))
        set_aside(has_none & boxes.is_large, f"tagged only with a place over {place_boxes.MAX_DIAGONAL_KM} km across")
        if at_middle := (has_none & np.isfinite(boxes.latitude) & (reason == "")).sum():
            notes.append(f"{at_middle:,} rows of {name} are tagged only with a small place, and are put at its middle.")
    if place is None:
        latitude, longitude = np.full((2, len(table)), np.nan)
    else:
        latitude, longitude = place
        set_aside(np.isnan(latitude + longitude), "with no position" if places is None else "with no matching place")
        set_aside((latitude == 0) & (longitude == 0), "at 0, 0, which stands for no position")
        set_aside((np.abs(latitude) > 90) | (np.abs(longitude) > 180), "with a position off the globe")
    if boundary is not None:
        if place is None:
            raise BoundaryError(f"A boundary needs positions, and {name} has none. Say which columns hold them.")
        usable = np.where(reason == "", latitude, np.nan)
        set_aside(~areas.within(boundary, usable, longitude, buffer_m=areas.BUFFER_M), DOUBTS["outside"])

    empty = pd.Series("", index=table.index, dtype="str")
    written_times = table[columns.time] if columns.time else empty
    time = times.read(name, written_times.where(reason == "", ""), day_first=options.day_first)
    unread = written_times[time.isna() & (written_times.str.strip() != "") & (reason == "")]
    if len(unread):
        if time.isna().all() and options.columns.time:
            raise InputError(
                f"Column {columns.time!r} of {name} holds no dates that can be read, such as {unread.iloc[0][:40]!r}."
            )
        notes.append(
            f"{len(unread):,} dates in {name} could not be read, such as {unread.iloc[0][:40]!r}, and are left empty."
        )
    roles = {}
    for role in ("id", "author", "label", "group"):
        header = getattr(columns, role)
        roles[role] = identifiers(table[header]) if header else empty
    for role in ("id", "author"):
        rounded = roles[role][roles[role].str.fullmatch(r"\d\.\d+[eE]\+\d\d")]
        if len(rounded):
            notes.append(
                f"{len(rounded):,} {role} values in {name} were rounded before it was saved, such as {rounded.iloc[0]}."
            )
    documents = pd.DataFrame({"latitude": latitude, "longitude": longitude, "time": time, **roles, "source": name})

    keep = reason == ""
    cells = pd.DataFrame(table.select_dtypes("str"))
    others = cells.drop(columns=[*columns.named(), header_detection.OVERFLOW], errors="ignore")
    rejected = pd.concat([pd.DataFrame({"reason": reason, "file": name, "row": row_numbers}), cells], axis=1)[~keep]
    if isinstance(table, gpd.GeoDataFrame):
        rejected.insert(len(rejected.columns), "geometry", table.geometry[~keep].to_wkt(), allow_duplicates=True)
    rejected.columns = header_detection.unique_names(rejected.columns)
    return _Part(documents[keep], others[keep], rejected, columns, notes), Texts.of(texts).take(keep.to_numpy())


def identifiers(values: pd.Series) -> pd.Series:
    """Return ids without spaces around them, and without the ".0" that a program may have added to 12."""
    return values.str.strip().str.replace(r"^(\d+)[.,]0$", r"\1", regex=True)


def _read_places(source: Source, options: ReadOptions) -> pd.DataFrame:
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


def _join_places(name: str, table: pd.DataFrame, columns: Columns, places: pd.DataFrame) -> tuple[Floats, Floats]:
    """Return each row's latitude and longitude, by joining on the column that holds the places' ids."""
    shares = {c: identifiers(values).isin(places.index).mean() for c, values in table.select_dtypes("str").items()}
    words = {"listing", "place", "venue", "business", "property", "location", "site"}
    # Small numbers match by chance, so a column's header counts for more than its share of matches.
    key = max(
        (column for column, share in shares.items() if share > 0 and column != columns.author),
        key=lambda c: (bool(words & set(normalise_header(c).split("_"))), c != columns.id, shares[c]),
        default=None,
    )
    if key is None:
        raise InputError(f"No column of {name} holds the ids of the places, such as {next(iter(places.index), '')!r}.")
    joined = places.reindex(identifiers(table[key]))
    return joined["latitude"].to_numpy(), joined["longitude"].to_numpy()
